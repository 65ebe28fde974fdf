/* Finding a module in a dump's folder, and reading the files beside it. */
#include "dumps.h"
#include "pva/model/liveness.h"
#include "pva/model/memory.h"
#include "pva/model/trace/measured.h"

#define TRACE "plugins/profile/2026_01_02_03_04_05/host.trace.json"

static const char *folder_with(const char *name, const char *text) {
  const char *folder = test_folder();
  test_write(folder, FINAL ".txt", small_module, -1);
  test_write(folder, name, text, -1);
  return folder;
}

static const char *whole_assignment(void) {
  return dump_printf("%s%s", small_allocations, small_ranges);
}

static void test_picks_the_largest_final_graph(void) {
  const char *folder = folder_with("module_0001.step.before_optimizations.txt", dump_printf("%s\n\n\n", small_module));
  const char *tiny = "HloModule tiny\nENTRY e {\n  ROOT c = f32[] constant(1)\n}\n";
  const char *other = test_write(folder, "module_0002.tiny.sm_8.0_gpu_after_optimizations.txt", tiny, -1);
  const char *clutter = test_write(folder, "module_0001.step.ir-with-opt.ll", "; LLVM", -1);
  test_write(folder, FINAL "-memory-usage-report.txt", "Total bytes: 1", -1);
  const PvaOverview *overview = pva_report_overview(test_open(folder));
  g_assert_cmpstr(overview->path, ==, test_path(folder, FINAL ".txt"));
  g_assert_cmpuint(overview->siblings->len, ==, 3);
  g_assert_cmpstr(g_array_index(overview->siblings, PvaSibling, 2).path, ==, other);
  g_assert_cmpstr(pva_report_overview(test_open(clutter))->path, ==, overview->path);
  g_assert_cmpstr(pva_report_target(test_open(other))->type, ==, "GPU");
  g_assert_cmpstr(pva_report_target(test_open(other))->architecture, ==, "sm_8.0");
}

static void test_unfinished_compilation(void) {
  const char *folder = test_folder();
  test_write(folder, "module_0001.step.before_optimizations.txt", small_module, -1);
  const char *last = test_write(folder, "module_0001.step.0003.late.after_cse.before_dce.txt", small_module, -1);
  PvaReport *report = test_open(folder);
  g_assert_cmpstr(pva_report_overview(report)->path, ==, last);
  g_assert_true(test_has_warning(report, "no final graph"));
}

static void test_stages_of_a_tpu(void) {
  static const char *const titles[] = {"Before optimisation", "Final graph", "before_buffer_assignment",
                                       "after_buffer_assignment", "after_codegen"};
  PvaReport *report = test_open(CASE("tpu-dump"));
  const GArray *stages = dump_graph(report)->stages;
  g_assert_cmpint(test_find_fact(pva_report_overview(report)->extras, "Modules in the folder")->value.number, ==, 1);
  g_assert_cmpuint(stages->len, ==, G_N_ELEMENTS(titles));
  for (guint n = 0; n < stages->len; n++)
    g_assert_cmpstr(g_array_index(stages, PvaStage, n).title, ==, titles[n]);
  g_assert_true(g_str_has_suffix(pva_report_overview(report)->path, ".after_optimizations.txt"));
  g_assert_cmpstr(pva_report_overview(test_open(CASE("tpu-dump/module_0021.jit_step.tpu_comp_env.txt")))->path, ==,
                  pva_report_overview(report)->path);
}

static void test_fusions_are_no_modules(void) {
  const char *folder = folder_with("fusion.3.hlo", dump_read(CASE("bare-computation/bare-computation.hlo"), NULL));
  g_assert_cmpuint(pva_report_overview(test_open(folder))->siblings->len, ==, 0);
  g_assert_cmpint(dump_flops(test_open(test_path(folder, "fusion.3.hlo"))), ==, 4);
}

static void test_modules_of_a_profile(void) {
  const char *folder = test_folder();
  test_copy(LOOP_DUMP "/" FINAL ".hlo.pb", folder, "jit_step(7).hlo_proto.pb");
  g_assert_cmpint(pva_report_memory(test_open(folder), NULL)->totals[PVA_MEMORY_TOTAL_WITH_GAPS], ==,
                  pva_report_memory(test_open(LOOP_DUMP), NULL)->totals[PVA_MEMORY_TOTAL_WITH_GAPS]);
}

static void assert_small_memory(const char *folder) {
  PvaReport *report = test_open(folder);
  const PvaMemory *memory = pva_report_memory(report, NULL);
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  /* At step 3 `neg` overwrites `dot.1`, and their 32 bytes count once. */
  const gint64 curve[] = {0, 0, 32, 32, 36, 40};
  g_assert_cmpint(memory->totals[PVA_MEMORY_TOTAL_WITH_GAPS], ==, 248);
  g_assert_cmpint(memory->totals[PVA_MEMORY_TOTAL], ==, 232);
  g_assert_cmpint(memory->totals[PVA_MEMORY_ALWAYS_LIVE], ==, 192);
  g_assert_cmpmem(liveness->not_always_live, liveness->n_steps * sizeof *curve, curve, sizeof curve);
}

static void test_assignment(void) {
  assert_small_memory(folder_with(FINAL "-buffer-assignment.txt", whole_assignment()));
  assert_small_memory(folder_with(FINAL "-buffer-assignment.txt",
                                  dump_printf("\xef\xbb\xbf%s", dump_replace(whole_assignment(), "\n", "\r\n"))));
  const char *split = folder_with(FINAL "-buffer-assignment.txt", small_allocations);
  g_assert_false(pva_report_has(test_open(split), PVA_HAS_LIVENESS));
  test_write(split, FINAL "-live-range.txt", small_ranges, -1);
  assert_small_memory(split);
}

static void test_damaged_assignment(void) {
  static const char *const cases[][3] = {
      {"size 48", "size 64", "line 14"},
      {"(size=32,offset=16)", "(size=32,offset=17)", "line 11"},
      {"    3:neg\n", "", "expected step 3"},
      {"    zero{}:4-5\n    total{}:5-6\n", "", "cut off"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    PvaReport *report = test_open(
        folder_with(FINAL "-buffer-assignment.txt", dump_replace(whole_assignment(), cases[i][0], cases[i][1])));
    g_assert_true(test_has_warning(report, cases[i][2]));
    g_assert_false(pva_report_has(report, PVA_HAS_MEMORY));
    g_assert_cmpint(dump_node(dump_graph(report), "dot.1")->flops, ==, 128);
  }
}

static void test_assignment_of_another_module(void) {
  if (!test_sample("jax"))
    return;
  const char *folder = test_folder();
  test_copy(dump_file(test_sample("jax/adam"), "after_optimizations.txt"), folder, FINAL ".txt");
  test_copy(dump_file(test_sample("jax/adam+donate"), "-buffer-assignment.txt"), folder,
            FINAL "-buffer-assignment.txt");
  g_assert_false(pva_report_has(test_open(folder), PVA_HAS_MEMORY));
  g_assert_true(test_has_warning(test_open(folder), "another module"));
}

static gint64 time_of(PvaReport *report, const char *name) {
  return pva_measured_get(pva_report_measured(report, NULL), dump_node(dump_graph(report), name)->program).time;
}

static void test_trace(void) {
  const char *folder = folder_with(TRACE, small_trace);
  PvaReport *report = test_open(folder);
  const PvaTrace *trace = pva_report_trace(report, NULL);
  /* The product ends with its "end:" event, on another thread. */
  g_assert_cmpint(time_of(report, "dot.1"), ==, 40500);
  g_assert_cmpint(time_of(report, "neg"), ==, 2250);
  g_assert_cmpuint(trace->lanes->len, ==, 3);
  g_assert_cmpstr(pva_trace_lane(trace, 0)->title, ==, "Device 0: worker");
  g_assert_cmpuint(pva_report_listed_runs(report)->len, ==, 1);
  g_assert_null(trace->note);
  g_assert_cmpint(time_of(test_open(folder_with(TRACE, dump_replace(small_trace, "2.25", "\"2.25\""))), "neg"), ==,
                  2250);
  g_assert_cmpint(time_of(test_open(test_path(folder, TRACE)), "neg"), ==, 2250);
}

static void test_damaged_trace(void) {
  const char *cut = dump_printf("%.*s", (int)(strstr(small_trace, "\"neg\"") - small_trace), small_trace);
  PvaReport *report = test_open(folder_with(TRACE, cut));
  /* Opening does not read the trace. */
  g_assert_false(test_has_warning(report, "cut off"));
  g_assert_cmpint(time_of(report, "dot.1"), ==, 40500);
  g_assert_true(test_has_warning(report, "cut off"));
  report = test_open(folder_with(TRACE, "<html>"));
  g_assert_null(pva_report_runs(report, NULL));
  g_assert_true(test_has_warning(report, "line 1, column 1"));
  assert_contains(dump_refusal(test_path(folder_with(TRACE, "<html>"), TRACE), PVA_ERROR_DAMAGED), "line 1, column 1");
  g_assert_false(
      pva_report_was_traced(test_open(folder_with(TRACE, dump_replace(small_trace, "\"step\"", "\"other\"")))));
  g_assert_cmpint(pva_trace_length(test_open(test_write(test_folder(), TRACE, small_trace, -1))), ==, 80000);
}

static const char *write_gzip(const char *folder, const char *text, gsize length) {
  g_autoptr(GConverter) gzip = G_CONVERTER(g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 9));
  g_autofree char *out = g_malloc(length);
  gsize n_read;
  gsize n_written;
  g_assert_cmpint(
      g_converter_convert(gzip, text, length, out, length, G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL), ==,
      G_CONVERTER_FINISHED);
  test_write(folder, "host.trace.json.gz", out, n_written);
  return folder;
}

static void test_gzip(void) {
  const char *folder = folder_with("notes.txt", "");
  g_assert_cmpint(time_of(test_open(write_gzip(folder, small_trace, strlen(small_trace))), "neg"), ==, 2250);
  const char *marked = dump_printf("\xef\xbb\xbf%s", small_trace);
  g_assert_cmpint(time_of(test_open(write_gzip(folder, marked, strlen(marked))), "neg"), ==, 2250);
  g_autofree char *spaces = g_strnfill(20 << 20, ' ');
  const char *bomb = write_gzip(folder, spaces, 20 << 20);
  test_cap_memory(TRUE);
  PvaReport *report = test_open(bomb);
  g_assert_null(pva_report_runs(report, NULL));
  g_assert_true(test_has_warning(report, "thousandfold"));
  test_cap_memory(FALSE);
}

static void test_damaged_protobuf_and_drawing(void) {
  assert_contains(dump_refusal(test_write(test_folder(), "step.hlo.pb", "\x0a\x7f\x0a", -1), PVA_ERROR_DAMAGED),
                  "step.hlo.pb");
  assert_contains(dump_refusal(test_write(test_folder(), FINAL ".dot", "digraph G {\n a -> [", -1), PVA_ERROR_DAMAGED),
                  "line 2");
}

static void test_protobuf_stands_in(void) {
  const char *sample = test_sample("xla/mlp-passes");
  if (!sample)
    return;
  const char *folder = test_folder();
  test_write(folder, FINAL ".txt", small_module, 100);
  test_copy(dump_file(sample, "after_optimizations.hlo.pb"), folder, FINAL ".hlo.pb");
  PvaReport *report = test_open(folder);
  g_assert_true(test_has_warning(report, "cut off"));
  g_assert_cmpint(pva_report_memory(report, NULL)->totals[PVA_MEMORY_TOTAL_WITH_GAPS], ==, 284768);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/xla/folder/the-largest-final-graph-is-picked", test_picks_the_largest_final_graph);
  g_test_add_func("/xla/folder/an-unfinished-compilation-opens-at-its-last-stage", test_unfinished_compilation);
  g_test_add_func("/xla/folder/a-tpu-compilation-is-one-module-with-late-stages", test_stages_of_a_tpu);
  g_test_add_func("/xla/folder/the-files-of-fusions-are-no-modules", test_fusions_are_no_modules);
  g_test_add_func("/xla/folder/the-modules-that-xprof-cuts-out-open", test_modules_of_a_profile);
  g_test_add_func("/xla/folder/live-memory-counts-each-address-once", test_assignment);
  g_test_add_func("/xla/folder/a-damaged-assignment-costs-only-memory", test_damaged_assignment);
  g_test_add_func("/xla/folder/another-modules-assignment-is-left-out", test_assignment_of_another_module);
  g_test_add_func("/xla/folder/an-operation-lasts-until-its-end-event", test_trace);
  g_test_add_func("/xla/folder/a-damaged-trace-keeps-what-came-before", test_damaged_trace);
  g_test_add_func("/xla/folder/gzip-is-read-and-a-bomb-is-not", test_gzip);
  g_test_add_func("/xla/folder/a-damaged-protobuf-or-drawing-is-named", test_damaged_protobuf_and_drawing);
  g_test_add_func("/xla/folder/the-protobuf-stands-in-for-a-damaged-text", test_protobuf_stands_in);
  return g_test_run();
}
