/* Real dumps against the compiler's own figures. */
#include "dumps.h"
#include "pva/io/json-file.h"
#include "pva/model/categories.h"
#include "pva/model/debug/describe.h"
#include "pva/model/memory.h"
#include "pva/model/programs.h"
#include "pva/model/tensors.h"
#include "pva/model/trace/runs.h"

/* NULL when the samples are not at hand. */
static const char *sample(const char *name) {
  return g_path_is_absolute(name) ? name : test_sample(strchr(name, '/') ? name : dump_printf("xla/%s", name));
}

/* Missing where the framework states none. */
static gint64 expected(const char *folder, const char *key) {
  g_autoptr(json_object) figures = pva_json_read(test_path(folder, "expected.json"), NULL);
  json_object *figure = json_object_object_get(figures, key);
  return figure ? json_object_get_int64(figure) : PVA_MISSING;
}

static gint64 category_bytes(PvaReport *report, const char *name) {
  const PvaCategories *categories = pva_report_categories(report, NULL);
  g_autoptr(PvaIdSet) first = pva_id_set_new_one(0);
  return pva_category_sum(&categories->categories[pva_categories_find(categories, name)], first);
}

/* The buffer assignment's text, whether it is in one file or two. */
static const char *assignment_text(const char *folder) {
  const char *path = dump_file(folder, "-buffer-assignment.txt");
  const char *ranges = dump_replace(path, "-buffer-assignment.txt", "-live-range.txt");
  return dump_printf("%s%s", dump_read(path, NULL),
                     g_file_test(ranges, G_FILE_TEST_EXISTS) ? dump_read(ranges, NULL) : "");
}

static gint64 number_after(const char *text, const char *label) {
  assert_contains(text, label);
  const char *rest = strstr(text, label);
  return g_ascii_strtoll(rest + strcspn(rest, "0123456789"), NULL, 10);
}

static PvaReport *open_lone_protobuf(const char *folder) {
  return test_open(test_copy(dump_file(folder, "after_optimizations.hlo.pb"), test_folder(), "step.xla_pb"));
}

static void test_bytes(gconstpointer name) {
  const char *folder = sample(name);
  if (!folder)
    return;
  PvaReport *reports[] = {test_open(folder), open_lone_protobuf(folder)};
  for (guint i = 0; i < G_N_ELEMENTS(reports); i++) {
    g_auto(GStrv) warnings = pva_report_warnings(reports[i]);
    g_assert_cmpstr(warnings[0], ==, NULL);
    if (expected(folder, "argument_size_in_bytes") != PVA_MISSING) {
      g_assert_cmpint(category_bytes(reports[i], "parameter"), ==, expected(folder, "argument_size_in_bytes"));
      g_assert_cmpint(category_bytes(reports[i], "temporary"), ==, expected(folder, "temp_size_in_bytes"));
    }
    if (expected(folder, "alias_size_in_bytes") != PVA_MISSING)
      g_assert_cmpint(category_bytes(reports[i], "output") + expected(folder, "alias_size_in_bytes"), ==,
                      expected(folder, "output_size_in_bytes"));
    g_assert_cmpint(pva_report_memory(reports[i], NULL)->bytes[PVA_MEMORY_ALWAYS_LIVE][0], >=,
                    category_bytes(reports[i], "parameter"));
    g_assert_cmpint(pva_report_memory(reports[i], NULL)->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][0], ==,
                    number_after(dump_read(dump_file(folder, "-memory-usage-report.txt"), NULL), "Total bytes"));
  }
  g_assert_cmpuint(pva_report_target(reports[0])->n_devices, ==, pva_report_target(reports[1])->n_devices);
  g_assert_cmpint(pva_report_listed_runs(reports[0])->len, ==, MAX(expected(folder, "runs"), 0));
}

static void test_stated_peak(gconstpointer name) {
  const char *folder = sample(name);
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  const char *list = strstr(assignment_text(folder), "Live ranges at ");
  g_autoptr(PvaIdSet) first = pva_id_set_new_one(0);
  guint32 step = number_after(list, "Live ranges at ");
  g_autofree gint64 *live = pva_tensors_live_bytes(tensors, liveness, first, step, PVA_ANY_LIVE);
  g_autoptr(GRegex) entry = g_regex_new("^    \\S+\\}: [1-9]\\d* bytes", G_REGEX_MULTILINE, 0, NULL);
  g_auto(GStrv) between_entries = g_regex_split(entry, list, 0);
  guint n_live = 0;
  /* Unlike XLA, Tilescope has the user's names for arguments, and keeps those that are donated live. */
  gboolean is_comparable = expected(folder, "alias_size_in_bytes") == 0;
  for (guint32 id = 0; is_comparable && id < tensors->tensors->len; id++) {
    const char *title = pva_debug_title(pva_report_debug(report, NULL), pva_tensors_get(tensors, id)->context);
    n_live += live[id] > 0;
    if (live[id])
      assert_contains(
          list, dump_printf(" %s%s: %" G_GINT64_FORMAT " bytes", title, strchr(title, '{') ? "" : "{}", live[id]));
  }
  if (is_comparable)
    g_assert_cmpuint(n_live, ==, g_strv_length(between_entries) - 1);

  gint64 always_live;
  g_autofree gint64 *curve = pva_tensors_curve(tensors, liveness, NULL, PVA_NONE, &always_live);
  g_assert_cmpmem(curve, liveness->n_steps * sizeof *curve, liveness->not_always_live,
                  liveness->n_steps * sizeof *curve);
  g_assert_cmpint(always_live + curve[liveness->peak_step], <=,
                  pva_report_memory(report, NULL)->totals[PVA_MEMORY_TOTAL]);
}

/* As XLA adds up: a loop goes round once, a conditional has its largest branch, and a custom call counts as -1. */
static gint64 sum_as_xla(const PvaGraph *graph, guint32 computation, gsize figure) {
  PvaRange members = pva_graph_computation(graph, computation)->members;
  gint64 sum = 0;
  for (guint32 m = members.first; m < members.end; m++) {
    const PvaNode *node = pva_graph_node(graph, graph->members[m]);
    gint64 below = 0;
    for (guint32 c = node->calls.first; c < node->calls.end; c++) {
      const PvaCall *call = pva_graph_call(graph, c);
      gint64 callee = call->kind >= PVA_CALL_BODY ? sum_as_xla(graph, call->computation, figure) : 0;
      below = call->kind == PVA_CALL_BRANCH ? MAX(below, callee) : below + callee;
    }
    gboolean is_custom = g_str_has_prefix(pva_graph_text(graph, node->type), "custom-call");
    sum = pva_add_known(sum + below, is_custom ? -1 : G_STRUCT_MEMBER(gint64, node, figure));
    g_assert_cmpint(sum, !=, PVA_MISSING);
  }
  return sum;
}

static void assert_cost(const char *name, const char *key, gsize figure) {
  const char *folder = sample(name);
  gint64 stated = folder ? expected(folder, key) : PVA_MISSING;
  if (folder && stated == PVA_MISSING)
    g_test_skip("The framework states none");
  if (stated == PVA_MISSING)
    return;
  const PvaGraph *graph = dump_graph(test_open(folder));
  gint64 counted = sum_as_xla(graph, graph->entry, figure);
  g_test_message("%s: %" G_GINT64_FORMAT " counted, %" G_GINT64_FORMAT " stated", key, counted, stated);
  /* XLA adds in 32-bit floats. */
  if (ABS(counted - stated) > ABS(stated) / 50000)
    g_test_fail();
}

static void test_flops(gconstpointer name) {
  assert_cost(name, "flops", offsetof(PvaNode, flops));
}

static void test_bytes_accessed(gconstpointer name) {
  assert_cost(name, "bytes accessed", offsetof(PvaNode, bytes_accessed));
}

static void assert_same_lines(const char *a, const char *b) {
  g_auto(GStrv) left = g_strsplit(a, "\n", -1);
  g_auto(GStrv) right = g_strsplit(b, "\n", -1);
  for (guint i = 0; left[i] || right[i]; i++)
    g_assert_cmpstr(left[i], ==, right[i]);
}

static void test_text_equals_protobuf(gconstpointer name) {
  const char *folder = sample(name);
  if (!folder)
    return;
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  guint n_pairs = 0;
  for (const char *file; (file = g_dir_read_name(dir));) {
    if (!g_str_has_suffix(file, ".hlo.pb"))
      continue;
    PvaReport *proto = test_open(test_path(folder, file));
    PvaReport *text = test_open(test_path(folder, dump_replace(file, ".hlo.pb", ".txt")));
    assert_same_lines(dump_describe(dump_graph(text)), dump_describe(dump_graph(proto)));
    n_pairs++;
  }
  g_assert_cmpuint(n_pairs, >, 0);
}

static void test_derived_liveness(gconstpointer name) {
  const char *folder = sample(name);
  if (!folder)
    return;
  const PvaLiveness *stated = pva_report_liveness(test_open(folder), NULL);
  const PvaLiveness *derived = pva_report_liveness(open_lone_protobuf(folder), NULL);
  g_assert_cmpmem(derived->not_always_live, derived->n_steps * sizeof(gint64), stated->not_always_live,
                  stated->n_steps * sizeof(gint64));
}

/* A drawing moves a fusion's constant operands inside it. */
static guint count_operands(const PvaGraph *graph, const PvaNode *node) {
  guint n = 0;
  for (guint32 e = node->inputs.first; e < node->inputs.end; e++)
    n += pva_graph_node(graph, pva_graph_edge(graph, e)->from)->kind != PVA_NODE_CONSTANT;
  return n;
}

static void test_drawing(void) {
  const char *folder = sample("mlp-passes");
  if (!folder)
    return;
  const PvaGraph *text = dump_graph(test_open(folder));
  const PvaGraph *drawn = dump_graph(test_open(dump_file(folder, "after_optimizations.dot")));
  for (guint32 id = 0; id < text->nodes->len; id++) {
    const PvaNode *node = pva_graph_node(text, id);
    if (!node->context || node->kind == PVA_NODE_CONSTANT)
      continue;
    const PvaNode *other = dump_node(drawn, pva_graph_text(text, node->name));
    g_assert_cmpstr(pva_graph_text(drawn, other->type), ==, pva_graph_text(text, node->type));
    g_assert_cmpint(other->flops, ==, node->flops);
    g_assert_cmpuint(count_operands(drawn, other), ==, count_operands(text, node));
  }
}

static void test_loops(void) {
  const char *folder = sample("rnn-loops");
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  const PvaGraph *graph = dump_graph(report);
  const PvaProgram *loop = pva_programs_get(programs, dump_node(graph, "while.6")->program);
  g_assert_cmpint(loop->type, ==, PVA_PROGRAM_REPEAT);
  g_assert_cmpint(loop->repeat_count, ==, 16);
  const PvaProgram *body = pva_programs_get(programs, pva_programs_child(programs, loop, 1));
  g_assert_cmpint(pva_graph_find_program(graph, pva_programs_child(programs, body, 0))->executions, ==, 16);
}

static void test_scopes_and_lines(void) {
  const char *folder = sample("transformer");
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const PvaDebug *debug = pva_report_debug(report, NULL);
  const PvaGraph *graph = dump_graph(report);
  guint n_dots = 0;
  for (guint32 id = 0; id < graph->nodes->len; id++) {
    const PvaNode *node = pva_graph_node(graph, id);
    if (!node->context || node->flops < 16000000)
      continue;
    PvaText buffer;
    g_assert_true(g_pattern_match_simple("layer_?/*", pva_debug_scope(debug, node->context)));
    g_assert_true(g_pattern_match_simple("make-xla-report.py:*", pva_debug_source(debug, node->context, &buffer)));
    n_dots++;
  }
  /* Four weights in each of four layers, forward and twice backward, but for the gradient of the input. */
  g_assert_cmpuint(n_dots, >=, 4 * 4 * 3 - 1);
}

static void assert_no_memory(const char *path, const char *reason) {
  g_autoptr(GError) error = NULL;
  g_assert_null(pva_report_memory(test_open(path), &error));
  assert_contains(error->message, reason);
}

static void test_reasons(void) {
  assert_no_memory(dump_file(LOOP_DUMP, ".dot"), "A drawing has no buffer assignment");
  assert_no_memory(test_write(test_folder(), "module_0001.step.before_optimizations.txt", small_module, -1),
                   "Open its final graph");
}

static void add_sample(const char *name, const char *label) {
  static const struct {
    const char *behaviour;
    GTestDataFunc test;
  } tests[] = {
      {"bytes-equal-the-compilers", test_bytes},
      {"the-stated-peak-has-the-listed-buffers", test_stated_peak},
      {"flops-equal-the-compilers", test_flops},
      {"bytes-accessed-equal-the-compilers", test_bytes_accessed},
      {"text-and-protobuf-give-one-graph", test_text_equals_protobuf},
      {"a-lone-protobuf-has-the-same-liveness", test_derived_liveness},
  };
  for (guint i = 0; i < G_N_ELEMENTS(tests); i++) {
    g_autofree char *path = g_strdup_printf("/xla/%s/%s", label, tests[i].behaviour);
    g_test_add_data_func(path, name, tests[i].test);
  }
}

/* The absolute paths of other dumps with an expected.json, as arguments, are checked in place of the samples. */
int main(int argc, char **argv) {
  static const char *const names[] = {"cnn-4-devices", "mlp-passes", "rnn-loops", "transformer", "transformer-remat"};
  test_init(&argc, &argv);
  for (int i = 1; i < argc; i++)
    add_sample(argv[i], argv[i] + 1);
  if (argc > 1)
    return g_test_run();
  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    add_sample(names[i], names[i]);
  add_sample(LOOP_DUMP, "loop");
  g_test_add_data_func("/xla/transformer-24/bytes-equal-the-compilers", "transformer-24", test_bytes);
  for (const char *const *name = (const char *const[]){"xla/transformer-24", "jax/adam", "jax/adam+donate", "jax/cond",
                                                       "jax/lm", "jax/lm+micro", "jax/shard", NULL};
       *name; name++) {
    g_autofree char *flops = g_strdup_printf("/%s/flops-equal-the-compilers", *name);
    g_autofree char *bytes = g_strdup_printf("/%s/bytes-accessed-equal-the-compilers", *name);
    g_test_add_data_func(flops, *name, test_flops);
    g_test_add_data_func(bytes, *name, test_bytes_accessed);
  }
  g_test_add_data_func("/xla/transformer-24/the-stated-peak-has-the-listed-buffers", "transformer-24",
                       test_stated_peak);
  g_test_add_func("/xla/a-drawing-has-the-operations-of-its-text", test_drawing);
  g_test_add_func("/xla/missing-memory-has-its-own-reason", test_reasons);
  g_test_add_func("/xla/a-loop-repeats-its-body", test_loops);
  g_test_add_func("/xla/large-products-have-a-scope-and-a-line", test_scopes_and_lines);
  return g_test_run();
}
