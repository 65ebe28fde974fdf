/* The times of a dump's operations and runs, on each kind of device. */
#include "../xla/dumps.h"
#include "pva/analysis/insights/changes.h"
#include "pva/model/trace/measured.h"

#define CASES TESTS_DIR "/xla/cases/"

static gint64 time_of(PvaReport *report, const char *name) {
  return pva_measured_get(pva_report_measured(report, NULL), dump_node(dump_graph(report), name)->program).time;
}

static void test_gpus(void) {
  for (const char *const *path = (const char *const[]){CASES "cuda-trace", CASES "rocm-trace-launches", NULL}; *path;
       path++) {
    PvaReport *report = test_open(*path);
    g_assert_cmpint(time_of(report, "negate.1"), ==, 4000);
    g_assert_cmpuint(pva_report_runs(report, NULL)->spans->len, ==, 2);
    g_assert_cmpstr(pva_trace_lane(pva_report_trace(report, NULL), 1)->title, ==, "Device 1: Stream #25(Compute)");
  }
  g_assert_cmpint(time_of(test_open(CASES "gpu-command-buffer"), "neg"), ==, 50000);
}

static void test_tpu(void) {
  PvaReport *report = test_open(CASES "tpu-dump");
  g_assert_cmpint(time_of(report, "copy.1"), ==, 10000);
  g_assert_cmpint(time_of(report, "negate.2"), ==, 20000);
  g_assert_cmpuint(pva_report_runs(report, NULL)->spans->len, ==, 1);
}

static void test_late_end(void) {
  const char *folder = test_folder();
  test_write(folder, FINAL ".txt", small_module, -1);
  test_write(folder, "host.trace.json", dump_replace(small_trace, "150.5", "900"), -1);
  /* It starts at 110 µs, and the negation of its result at 160. */
  g_assert_cmpint(time_of(test_open(folder), "dot.1"), ==, 50000);
  if (!(folder = test_sample("xla/transformer")))
    return;
  const char *json = test_path(folder, "plugins/profile/2026_12_25_04_25_13/vm.trace.json.gz");
  gint64 time = time_of(test_open(folder), "subtract_exponential_fusion.1");
  g_assert_cmpint(time, >, 100000);
  g_assert_cmpint(time, <, 250000);
  g_assert_cmpint(ABS(time_of(test_open(json), "subtract_exponential_fusion.1") - time), <, 10);
}

static PvaReport *open_runs(const guint *microseconds) {
  const char *folder = test_folder();
  const char *events = "";
  for (guint i = 0; microseconds[i]; i++)
    events = dump_printf(
        "%s{\"ph\":\"X\",\"ts\":%u,\"dur\":%u,\"args\":{\"hlo_op\":\"neg\",\"hlo_module\":\"step\",\"run_id\":%u}},",
        events, 1000 * i, microseconds[i], i);
  test_write(folder, FINAL ".txt", small_module, -1);
  test_write(folder, "host.trace.json", dump_printf("[%s]", events), -1);
  return test_open(folder);
}

static PvaTone tone_of(PvaReport *a, PvaReport *b) {
  g_autoptr(PvaChanges) changes = pva_changes_new(a, b, NULL, NULL);
  return changes->accounts[PVA_ACCOUNT_RUN].story.tone;
}

static void test_spread(void) {
  PvaReport *warming_up = open_runs((guint[]){900, 10, 11, 10, 12, 11, 10, 11, 0});
  g_assert_cmpint(tone_of(warming_up, open_runs((guint[]){800, 20, 22, 21, 20, 22, 21, 20, 0})), ==, PVA_TONE_BAD);
  g_assert_cmpint(tone_of(open_runs((guint[]){7, 10, 15, 9, 12, 0}), open_runs((guint[]){11, 6, 6, 0})), ==,
                  PVA_TONE_NEUTRAL);
  if (test_sample("jax/train-3-steps"))
    g_assert_cmpint(tone_of(test_open(test_sample("jax/train-10-steps")), test_open(test_sample("jax/train-3-steps"))),
                    ==, PVA_TONE_NEUTRAL);
}

static void test_recomputation(void) {
  static const struct {
    const char *old, *new;
    gint64 time;
  } cases[] = {{"(layer_0))/neg", "(layer_0))/checkpoint/rematted_computation/neg", 2250},
               {"dot.1", "dot.1.remat", 40500},
               {"(layer_0))/neg", "(layer_0))/checkpoint/neg", 0}};
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GString) module = g_string_new(small_module);
    g_autoptr(GString) trace = g_string_new(small_trace);
    const char *folder = test_folder();
    g_string_replace(module, cases[i].old, cases[i].new, 0);
    g_string_replace(trace, cases[i].old, cases[i].new, 0);
    test_write(folder, FINAL ".txt", module->str, -1);
    g_assert_cmpint(test_json_number(test_cli_json("operations", folder, NULL), "/recomputed_nanoseconds"), ==,
                    PVA_MISSING);
    test_write(folder, "host.trace.json", trace->str, -1);
    g_assert_cmpint(test_json_number(test_cli_json("operations", folder, NULL), "/recomputed_nanoseconds"), ==,
                    cases[i].time);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/trace/times/a-gpu-counts-kernels-and-not-launches", test_gpus);
  g_test_add_func("/trace/times/a-tpu-operation-is-of-the-module-around-it", test_tpu);
  g_test_add_func("/trace/times/an-operation-ends-before-its-result-is-read", test_late_end);
  g_test_add_func("/trace/times/a-difference-within-the-spread-is-no-change", test_spread);
  g_test_add_func("/trace/times/recomputed-instructions-are-summed", test_recomputation);
  return g_test_run();
}
