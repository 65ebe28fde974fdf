/* What each source line costs, its call stack and its instruction, in every format. */
#include "pages/link-targets.h"
#include "pva/analysis/insights/largest.h"
#include "pva/analysis/operations/operations.h"
#include "pva/analysis/source/line-tables.h"
#include "pva/analysis/source/listing.h"
#include "pva/model/debug/describe.h"
#include "source/module.h"

#define DOT_FLOPS ((gint64)128) /* a multiplication and an addition for each of 4 x 4 x 4 */

static PvaListing *list_lines(const char *a, const char *b) {
  g_autoptr(PvaQuestion) question = pva_question_new(test_open(a), NULL, b ? test_open(b) : NULL, NULL);
  g_autoptr(GError) error = NULL;
  PvaListing *listing = pva_listing_new(question, &error);
  g_assert_no_error(error);
  return listing;
}

static gint64 figure_of(const PvaListing *listing, const char *line, const char *key) {
  return test_table_number(listing->table, test_table_row(listing->table, line), key);
}

static gint64 sum_of(const PvaTable *table, const char *key) {
  gint64 sum = PVA_MISSING;
  for (guint row = 0; row < table->n_rows; row++)
    sum = pva_add(sum, test_table_number(table, row, key));
  return sum;
}

static PvaLink link_of(const PvaListing *listing, const char *line) {
  return listing->table->rows[test_table_row(listing->table, line)].link;
}

static void assert_stack(const PvaListing *listing, const char *line, const char *expected) {
  g_autoptr(PvaStack) stack = pva_stack_new(listing->question->reports[0], link_of(listing, line));
  g_autoptr(GString) text = g_string_new("");
  for (guint i = 0; i < stack->frames->len; i++) {
    PvaText buffer;
    g_string_append_printf(text, "%s%s ", i == stack->own ? "*" : "",
                           pva_source_text(pva_stack_frame(stack, i)->file, pva_stack_frame(stack, i)->line, &buffer));
  }
  assert_contains(text->str, expected);
}

static void test_a_line_has_the_flops_of_its_instructions(void) {
  g_autoptr(PvaListing) listing = list_lines(test_module(test_folder(), "/src/net.py", "dot:3 dot:3 dot:7"), NULL);
  g_assert_cmpint(figure_of(listing, "net.py:3", "flops"), ==, 2 * DOT_FLOPS);
  g_assert_cmpint(figure_of(listing, "net.py:7", "flops"), ==, DOT_FLOPS);
  g_assert_cmpuint(pva_table_find_column(listing->table, "nanoseconds"), ==, PVA_NONE);
  g_autofree char *text = pva_link_instruction(listing->question->reports[0], link_of(listing, "net.py:7"));
  g_assert_cmpstr(text, ==,
                  "%x.3 = f32[4,4] dot(%x.2, %x.0), lhs_contracting_dims={1}, rhs_contracting_dims={0}, "
                  "metadata={op_name=\"f/dot\"}\n");
}

/* The lines add up to the other pages' totals, and what a line made adds up to the line. */
static void assert_sums(const char *path, const char *time_key) {
  g_autoptr(PvaListing) listing = list_lines(path, NULL);
  PvaReport *report = listing->question->reports[0];
  g_assert_cmpuint(listing->rows->len, >, 1);
  g_assert_cmpint(sum_of(listing->table, time_key), ==, pva_report_operations(report, NULL, NULL)->total.time);
  g_autoptr(GPtrArray) scopes = pva_ranking_scopes(report, NULL);
  g_autoptr(PvaTable) ranking =
      pva_ranking_find("by_source")->func(report, PVA_QUERY(.tiles = scopes->pdata[0]), NULL, NULL);
  g_assert_cmpint(sum_of(listing->table, "peak_bytes"), ==, sum_of(ranking, "bytes"));
  for (guint row = 0; row < listing->rows->len; row++) {
    g_autoptr(PvaIdSet) line = pva_id_set_new_one(pva_listing_row(listing, row)->lines[0]);
    g_autoptr(PvaTable) variables = pva_line_variables(report, PVA_QUERY(.ids = line), NULL, NULL);
    g_autoptr(PvaTable) operations = pva_line_operations(report, PVA_QUERY(.ids = line), NULL, NULL);
    g_assert_cmpint(sum_of(variables, "peak_bytes"), ==, test_table_number(listing->table, row, "peak_bytes"));
    g_assert_cmpint(sum_of(operations, time_key), ==, test_table_number(listing->table, row, time_key));
    PvaFrame frame = pva_link_source(report, listing->table->rows[row].link);
    g_assert_cmpstr(frame.file, ==, pva_listing_line(listing, row, 0)->at.file);
    g_assert_cmpuint(frame.line, ==, pva_listing_line(listing, row, 0)->at.line);
  }
}

static void test_poplar_lines_add_up(void) {
  assert_sums(test_synthetic("tiles=16 layers=2"), "cycles");
}

static void test_xla_lines_add_up(void) {
  const char *sample = test_sample("xla/transformer");
  if (!sample)
    return;
  assert_sums(sample, "nanoseconds");
  g_autoptr(PvaListing) listing = list_lines(sample, NULL);
  assert_stack(listing, "make-xla-report.py:69",
               "*make-xla-report.py:69 make-xla-report.py:89 make-xla-report.py:94 make-xla-report.py:106");
}

static void test_a_fusion_is_printed_with_its_contents(void) {
  const char *path = test_write(test_folder(), "model.hlo",
                                "HloModule m\n\n%inner {\n  %p = f32[2]{0} parameter(0)\n"
                                "  ROOT %n = f32[2]{0} negate(%p)\n}\n\n"
                                "ENTRY main {\n  %x = f32[2]{0} parameter(0)\n"
                                "  ROOT %f = f32[2]{0} fusion(%x), kind=kLoop, calls=%inner\n}\n",
                                -1);
  g_autofree char *text = pva_link_instruction(test_open(path), PVA_LINK(CONTEXT, 2));
  g_assert_cmpstr(text, ==,
                  "%f = f32[2]{0} fusion(%x), kind=kLoop, calls=%inner\n\n"
                  "%inner {\n  %p = f32[2]{0} parameter(0)\n  ROOT %n = f32[2]{0} negate(%p)\n}\n");
}

static void test_a_path_in_a_library_is_no_source_line(void) {
  const char *sample = test_sample("ipu/qr");
  if (!sample)
    return;
  PvaReport *report = test_open(sample);
  const PvaDebug *debug = pva_report_debug(report, NULL);
  guint n_in_library = 0;
  for (guint32 context = 1; context < debug->n_contexts; context++) {
    PvaText buffer;
    const char *source = pva_debug_source(debug, context, &buffer);
    const char *file = pva_debug_get(debug, context).file;
    g_assert_true(!source || g_str_has_prefix(source, "firehose_ipu.cpp:"));
    g_assert_cmpint(ts_page_has_target(&ts_source_page, report, PVA_LINK(CONTEXT, context)), ==, source != NULL);
    if (source || !file)
      continue;
    g_autoptr(PvaFacts) facts = pva_debug_details(report, context);
    assert_contains(test_find_fact(facts, "Source line")->value.text, "a library made this");
    assert_contains(test_find_fact(facts, "Made at")->value.text, file);
    n_in_library++;
  }
  g_assert_cmpuint(n_in_library, >, 20);
}

static void test_files_are_told_apart_by_their_owners(void) {
  static const struct {
    const char *file;
    PvaFileOwner owner;
  } cases[] = {
      {"/home/a/examples/tensorflow/cnn/train.py", PVA_OWNER_USER},
      {"/home/a/poptorch/model.py", PVA_OWNER_USER},
      {"/home/a/mypoplibs/main.cpp", PVA_OWNER_USER},
      {"/venv/site-packages/flax/linen/linear.py", PVA_OWNER_PACKAGE},
      {"/venv/site-packages/torchvision/models/resnet.py", PVA_OWNER_PACKAGE},
      {"/venv/site-packages/torch/nn/modules/module.py", PVA_OWNER_LIBRARY},
      {"/venv/site-packages/tensorflow/python/framework/ops.py", PVA_OWNER_LIBRARY},
      {"/build/poplibs/lib/poplin/MatMul.cpp", PVA_OWNER_LIBRARY},
      {"/build/poptorch/popart_compiler/source/Compiler.cpp", PVA_OWNER_LIBRARY},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpint(pva_file_owner(cases[i].file), ==, cases[i].owner);
}

static void test_lines_that_an_edit_moved_have_no_change(void) {
  g_autoptr(PvaListing) listing =
      list_lines(test_module(test_folder(), "/old/net.py", "dot:3 tanh:4 dot:5 negate:6 sine:7"),
                 test_module(test_folder(), "/new/net.py", "dot:3 dot:4 dot:4 tanh:5 dot:6 negate:7 sine:8"));
  g_assert_cmpint(figure_of(listing, "net.py:3", "flops_delta"), ==, 0);
  g_assert_cmpint(figure_of(listing, "net.py:4", "flops_delta"), ==, 2 * DOT_FLOPS);
  g_assert_cmpint(figure_of(listing, "net.py:4", "flops_a"), ==, PVA_MISSING);
  g_assert_cmpint(figure_of(listing, "net.py:5 (was 4)", "flops_delta"), ==, 0);
  g_assert_cmpint(figure_of(listing, "net.py:6 (was 5)", "flops_delta"), ==, 0);
  g_assert_cmpint(sum_of(listing->table, "flops_delta"), ==, 2 * DOT_FLOPS);
}

static void test_lines_that_stayed_are_not_moved_to_a_likeness(void) {
  g_autoptr(PvaListing) listing = list_lines(test_module(test_folder(), "net.py", "dot:3 tanh:4 sine:5 negate:6"),
                                             test_module(test_folder(), "net.py", "cosine:3 tanh:4 dot:5 negate:6"));
  g_assert_cmpuint(listing->rows->len, ==, 5);
  g_assert_cmpint(figure_of(listing, "net.py:3", "flops_a"), ==, DOT_FLOPS);
  g_assert_cmpint(figure_of(listing, "net.py:5", "flops_b"), ==, DOT_FLOPS);
}

static void test_a_report_without_lines_gives_no_change(void) {
  const char *whole = test_synthetic("tiles=8 layers=1");
  g_autoptr(PvaListing) listing =
      list_lines(test_copy(test_path(whole, "profile.pop"), test_folder(), "profile.pop"), whole);
  g_assert_cmpint(sum_of(listing->table, "peak_bytes_b"), >, 0);
  g_assert_cmpint(sum_of(listing->table, "peak_bytes_delta"), ==, PVA_MISSING);
  assert_contains(listing->table->note, "A: This report has no debug.cbor");
}

static void test_profiles_add_up(gconstpointer name) {
  const char *sample = test_sample(name);
  if (!sample)
    return;
  g_autoptr(PvaListing) listing = list_lines(sample, NULL);
  PvaReport *report = listing->question->reports[0];
  g_assert_cmpint(sum_of(listing->table, "nanoseconds"), ==, pva_report_operations(report, NULL, NULL)->total.time);
  for (guint row = 0; row + 1 < listing->rows->len; row++)
    g_assert_cmpint(pva_file_owner(pva_listing_line(listing, row, 0)->at.file), !=, PVA_OWNER_LIBRARY);
  g_autoptr(PvaStack) stack = pva_stack_new(report, listing->table->rows[0].link);
  g_assert_cmpuint(stack->frames->len, >, 1);
  g_assert_cmpuint(pva_stack_frame(stack, stack->own)->line, ==, pva_listing_line(listing, 0, 0)->at.line);
}

static void test_operators_on_a_cpu_have_the_python_around_them(void) {
#define EVENT(category, name, from, length)                                                                            \
  "{\"ph\":\"X\",\"cat\":\"" category "\",\"name\":\"" name "\",\"pid\":1,\"tid\":1,\"ts\":" #from ",\"dur\":" #length \
  "}"
  static const char *const events[] = {
      EVENT("python_function", "train.py(1): main", 0, 100),
      EVENT("python_function", "net.py(8): forward", 10, 40),
      EVENT("python_function", "torch/nn/linear.py(99): forward", 11, 30),
      EVENT("cpu_op", "aten::linear", 12, 20),
      EVENT("cpu_op", "aten::addmm", 13, 10),
      EVENT("cpu_op", "aten::sum", 60, 5),
      NULL,
  };
  g_autofree char *list = g_strjoinv(",", (char **)events);
  g_autofree char *json = g_strdup_printf("{\"schemaVersion\":1,\"traceEvents\":[%s]}", list);
  g_autoptr(PvaListing) listing = list_lines(test_write(test_folder(), "a.pt.trace.json", json, -1), NULL);
  g_assert_cmpint(figure_of(listing, "net.py:8", "nanoseconds"), ==, 20000);
  g_assert_cmpint(figure_of(listing, "train.py:1", "nanoseconds"), ==, 5000);
  assert_stack(listing, "net.py:8", "linear.py:99 *net.py:8 train.py:1");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/lines/have-the-flops-of-their-instructions", test_a_line_has_the_flops_of_its_instructions);
  g_test_add_func("/lines/add-up/poplar", test_poplar_lines_add_up);
  g_test_add_func("/lines/add-up/xla", test_xla_lines_add_up);
  g_test_add_data_func("/lines/add-up/pytorch", "pytorch/h100-bert", test_profiles_add_up);
  g_test_add_data_func("/lines/add-up/pytorch-of-2021", "pytorch/resnet50", test_profiles_add_up);
  g_test_add_data_func("/lines/add-up/tpu-trace", "tpu/vllm-trace", test_profiles_add_up);
  g_test_add_func("/lines/operators-on-a-cpu", test_operators_on_a_cpu_have_the_python_around_them);
  g_test_add_func("/lines/a-fusion-is-printed-with-its-contents", test_a_fusion_is_printed_with_its_contents);
  g_test_add_func("/lines/a-path-in-a-library-is-none", test_a_path_in_a_library_is_no_source_line);
  g_test_add_func("/lines/files-are-told-apart-by-their-owners", test_files_are_told_apart_by_their_owners);
  g_test_add_func("/lines/compared/moved-by-an-edit", test_lines_that_an_edit_moved_have_no_change);
  g_test_add_func("/lines/compared/not-moved-to-a-likeness", test_lines_that_stayed_are_not_moved_to_a_likeness);
  g_test_add_func("/lines/compared/with-a-report-without", test_a_report_without_lines_gives_no_change);
  return g_test_run();
}
