/* The sizes, lives, names and origins of buffers. */
#include "dumps.h"
#include "pva/analysis/insights/advice.h"
#include "pva/analysis/plan/advice.h"
#include "pva/io/json-file.h"
#include "pva/model/categories.h"
#include "pva/model/debug/describe.h"
#include "pva/model/memory.h"
#include "pva/model/tensors.h"
#include "pva/model/variables.h"

#define ASYNC_FILE(ending) CASE("gpu-async-text/module_0001.jit_step.sm_9.0a_gpu_after_optimizations" ending)

static const PvaTensor *find_tensor(PvaReport *report, const char *name) {
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  for (guint32 id = 0; id < tensors->tensors->len; id++)
    if (g_str_equal(pva_tensors_title(tensors, id), name))
      return pva_tensors_get(tensors, id);
  g_error("there is no buffer %s", name);
}

static void test_layouts(void) {
  static const struct {
    const char *shape;
    gint64 bytes;
  } cases[] = {
      {"f32[1024,3]{0,1:T(8,128)}", 32768},
      {"f32[]{:T(128)}", 512},
      {"bf16[3,5,130]{2,1,0:T(8,128)(2,1)S(1)}", 12288},
      {"pred[600]{0:T(512)(128)(4,1)}", 1024},
      {"pred[7]{0:E(32)}", 28},
      {"s4[7]{0}", 7},
      {"s4[7]{0:E(4)}", 4},
      {"f32[10]{0:L(64)}", 256},
      {"f32[2,7,8]{2,1,0:T(*,4,3)}", 576},
      {"f32[5]{0:S(1)SC(0:2)}", 20},
      {"(f32[9]{0:T(128)}, (s32[], token[]))", 516},
      {"f32[<=4]", 16},
      {"(f32[?], f32[2])", PVA_MISSING},
      {"f32[4,4]{7,0:T(8,128)}", PVA_MISSING},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    PvaReport *report = dump_open_text(dump_printf("ENTRY e {\n ROOT p = %s parameter(0)\n}", cases[i].shape));
    g_assert_cmpint(dump_node(dump_graph(report), "p")->output_bytes, ==, cases[i].bytes);
  }
  const PvaGraph *graph = dump_graph(test_open(CASE("layout-bytes.hlo")));
  g_assert_cmpint(dump_node(graph, "copy.packed")->output_bytes, ==, 524288);
  g_assert_cmpint(dump_node(graph, "copy.padded")->output_bytes, ==, 524288);
}

static void test_padding(void) {
  PvaReport *report = test_open(CASE("padding"));
  const PvaAdviceList *advice = pva_report_advice(report, NULL);
  g_assert_cmpstr(pva_advice_kind_key(pva_advice_nth(advice, 0)->kind), ==, "padding");
  g_assert_cmpint(pva_advice_nth(advice, 0)->saving, ==, (gint64)2 * (33554432 - 262144));
  assert_contains(pva_advice_nth(advice, 0)->reason, "256 KiB of data takes 32.0 MiB, as dimension 1 ");
  g_autoptr(PvaFacts) facts = pva_debug_details(report, find_tensor(report, "neg")->context);
  assert_contains(test_find_fact(facts, "padding")->value.text, "from 1 to 128");
}

static void assert_async_peak(const char *folder) {
  json_object *insights = test_cli_json("insights", folder, NULL);
  g_assert_cmpint(test_json_number(insights, "/worst_tile/peak_bytes"), ==, 4194332);
  g_assert_cmpint(test_json_number(insights, "/worst_tile/peak_step"), ==, 6);
}

static void test_async(void) {
  assert_async_peak(CASE("gpu-async-text"));
  assert_async_peak(CASE("gpu-async-proto"));
  const PvaLiveness *stated = pva_report_liveness(test_open(CASE("gpu-async-text")), NULL);
  const PvaLiveness *derived = pva_report_liveness(test_open(CASE("gpu-async-proto")), NULL);
  g_assert_cmpuint(derived->n_steps, ==, stated->n_steps);
  /* Only the text says that there are two devices. */
  for (guint32 step = 0; step < stated->n_steps; step++)
    g_assert_cmpint(2 * derived->not_always_live[step], ==, stated->not_always_live[step]);
}

static void test_unprinted_async(void) {
  const char *folder = test_folder();
  const char *text = dump_printf("HloModule m\n%s", strstr(dump_read(ASYNC_FILE(".txt"), NULL), "ENTRY"));
  text = dump_replace(text, "async-start(%sent), calls=%wrapped", "all-to-all-start(%sent), dimensions={0}");
  test_write(folder, FINAL ".txt", dump_replace(text, "async-done", "all-to-all-done"), -1);
  test_copy(ASYNC_FILE("-buffer-assignment.txt"), folder, FINAL "-buffer-assignment.txt");
  test_copy(ASYNC_FILE("-live-range.txt"), folder, FINAL "-live-range.txt");
  assert_async_peak(folder);
  PvaReport *report = test_open(folder);
  g_assert_false(test_has_warning(report, ""));
  g_assert_cmpstr(pva_debug_shape(pva_report_debug(report, NULL), find_tensor(report, "swap")->context), ==,
                  "[262144]");
}

/* The expected figure is that of the protobuf's own heap trace, which leaves out tuples' tables of pointers. */
static void test_real_async(void) {
  const char *folder = test_sample("gpu/h100-maxtext");
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  g_autoptr(PvaVariables) variables = pva_report_read_variables(report, 0, NULL);
  guint32 temporary = pva_categories_find(pva_report_categories(report, NULL), "temporary");
  gint64 peak = 0;
  for (guint32 step = 0; step < liveness->n_steps; step++) {
    gint64 covered = 0;
    gint64 end = 0;
    for (guint n = 0; n < variables->variables->len; n++) {
      const PvaVariable *variable = pva_variables_nth(variables, n);
      guint32 context = pva_tensors_get(pva_report_tensors(report, NULL), variable->tensor)->context;
      if (variable->category != temporary || !pva_debug_type(pva_report_debug(report, NULL), context) ||
          !pva_liveness_is_live(liveness, variable->live_class, step))
        continue;
      covered += MAX(variable->offset + variable->bytes - MAX(variable->offset, end), 0);
      end = MAX(end, variable->offset + variable->bytes);
    }
    peak = MAX(peak, covered);
  }
  g_assert_cmpint(peak, ==, 3810169096);
}

static void test_second_list_of_colours(void) {
  g_assert_cmpint(pva_report_memory(test_open(CASE("gpu-colour-reuse")), NULL)->totals[PVA_MEMORY_TOTAL_WITH_GAPS], ==,
                  3072);
}

static void test_no_ranges_recorded(void) {
  g_autoptr(GError) error = NULL;
  g_assert_null(pva_report_liveness(test_open(CASE("live-range-not-available")), &error));
  assert_contains(error->message, "XLA recorded no live ranges");
}

static void test_loop_variables(void) {
  const char *folder = test_sample("jax/scan");
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const PvaDebug *debug = pva_report_debug(report, NULL);
  guint32 context = find_tensor(report, "while.18{3}")->context;
  PvaText buffer;
  g_assert_cmpstr(pva_debug_type(debug, context), ==, "f32");
  g_assert_cmpstr(pva_debug_shape(debug, context), ==, "[12,1024,256]");
  g_assert_cmpstr(pva_debug_scope(debug, context), ==, "while/body/Mlp");
  g_assert_cmpstr(pva_debug_source(debug, context, &buffer), ==, "small.py:15");
  /* The CPU would convert 16 bits back. */
  const PvaAdviceList *advice = pva_report_advice(report, NULL);
  for (guint n = 0; n < advice->items->len; n++)
    g_assert_cmpint(pva_advice_nth(advice, n)->kind, !=, PVA_ADVICE_HALVE);
}

static void test_argument_names(void) {
  static const char *const cases[][3] = {
      {"op_name=\"p[\\'a/b\\']\"", "op_name=\"batch\"", "p['a/b']"},
      {"op_name=\"XLA_Args\"", "", "x"},
      {"op_name=\"same\"", "op_name=\"same\"", "x"},
      {"op_name=\"jit(step)/sub\"", "", "x"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *folder = test_folder();
    const char *text =
        dump_replace(small_module, "} parameter(0)", dump_printf("} parameter(0), metadata={%s}", cases[i][0]));
    test_write(folder, FINAL ".txt",
               dump_replace(text, "} parameter(1)", dump_printf("} parameter(1), metadata={%s}", cases[i][1])), -1);
    test_write(folder, FINAL "-buffer-assignment.txt", dump_printf("%s%s", small_allocations, small_ranges), -1);
    g_assert_cmpint(find_tensor(test_open(folder), cases[i][2])->bytes, ==, 128);
  }
}

static void test_donation(void) {
  const char *folder = test_sample("jax/adam+donate");
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  g_autoptr(json_object) figures = pva_json_read(test_path(folder, "expected.json"), NULL);
  const PvaMemory *memory = pva_report_memory(report, NULL);
  g_assert_cmpint(memory->totals[PVA_MEMORY_ALWAYS_LIVE], ==, test_json_number(figures, "/argument_size_in_bytes"));
  g_assert_cmpint(find_tensor(report, "p[0]")->bytes, ==, 1 << 20);
  /* It overwrites an argument. */
  g_assert_cmpint(find_tensor(report, "divide_subtract_fusion")->bytes, ==, 0);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/xla/buffers/sizes-follow-layouts", test_layouts);
  g_test_add_func("/xla/buffers/large-padding-is-shown-with-its-cause", test_padding);
  g_test_add_func("/xla/buffers/an-asynchronous-operation-holds-its-buffers", test_async);
  g_test_add_func("/xla/buffers/a-short-asynchronous-start-has-the-buffers-of-what-it-runs", test_unprinted_async);
  g_test_add_func("/xla/buffers/a-real-gpu-step-peaks-as-its-heap-trace", test_real_async);
  g_test_add_func("/xla/buffers/values-of-another-colour-count-once", test_second_list_of_colours);
  g_test_add_func("/xla/buffers/ranges-that-xla-did-not-record-are-no-damage", test_no_ranges_recorded);
  g_test_add_func("/xla/buffers/a-loop-variable-has-its-own-shape-scope-and-line", test_loop_variables);
  g_test_add_func("/xla/buffers/an-argument-has-the-users-name", test_argument_names);
  g_test_add_func("/xla/buffers/a-donated-argument-is-always-live", test_donation);
  return g_test_run();
}
