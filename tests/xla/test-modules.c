/* Which module of a folder opens, its memory spaces, and whether it fits. */
#include <utime.h>

#include "dumps.h"
#include "pva/io/json-file.h"
#include "pva/model/modules.h"
#include "pva/model/trace/measured.h"

#define TRACE "plugins/profile/2026_01_02_03_04_05/host.trace.json"

static const char *text_at(json_object *root, const char *pointer) {
  json_object *value = NULL;
  g_assert_cmpint(json_pointer_get(root, pointer, &value), ==, 0);
  return json_object_get_string(value);
}

static const char *module_of(const char *location) {
  return pva_report_overview(test_open(location))->module;
}

static void backdate(const char *path, int seconds) {
  time_t then = time(NULL) - seconds;
  g_assert_cmpint(utime(path, &(struct utimbuf){then, then}), ==, 0);
}

/* The small module under another name, with 200 bytes and `temporary_bytes` allocated. */
static void add_module(const char *folder, guint number, const char *name, guint temporary_bytes, int age_seconds) {
  const char *text = dump_replace(small_module, "HloModule step", dump_printf("HloModule %s", name));
  const char *allocations = dump_replace(small_allocations, "size 48,", dump_printf("size %u,", temporary_bytes));
  allocations = dump_replace(allocations, "dot.1 @0> (size=32,offset=16)",
                             dump_printf("dot.1 @0> (size=%u,offset=0)", temporary_bytes));
  const char *const files[][2] = {
      {"before_optimizations.txt", text},
      {"cpu_after_optimizations.txt", text},
      {"cpu_after_optimizations-buffer-assignment.txt",
       dump_printf("%s%s", dump_replace(allocations, "248 (248B)", dump_printf("%u", 200 + temporary_bytes)),
                   small_ranges)}};
  for (guint i = 0; i < G_N_ELEMENTS(files); i++)
    backdate(test_write(folder, dump_printf("module_%04u.%s.%s", number, name, files[i][0]), files[i][1], -1),
             age_seconds);
}

static const char *make_dump(guint step_bytes, guint init_bytes) {
  const char *folder = test_folder();
  add_module(folder, 0, "init_with_a_long_name", init_bytes, 0);
  add_module(folder, 2, "step", step_bytes, 0);
  return folder;
}

static void test_pick(void) {
  g_assert_cmpstr(module_of(make_dump(900, 100)), ==, "step");
  const char *folder = make_dump(100, 900);
  g_assert_cmpstr(module_of(folder), ==, "init_with_a_long_name");
  test_write(folder, TRACE, small_trace, -1);
  json_object *summary = test_cli_json("summary", folder, NULL);
  g_assert_cmpstr(text_at(summary, "/module"), ==, "step");
  g_assert_cmpint(test_json_number(summary, "/modules/0/bytes"), ==, 1100);
  g_assert_cmpint(test_json_number(summary, "/modules/0/runs"), ==, 0);
  g_assert_cmpint(test_json_number(summary, "/modules/1/id"), ==, 2);
  g_assert_cmpint(test_json_number(summary, "/modules/1/nanoseconds"), ==, 162250 - 110000);
  g_assert_cmpint(test_json_number(summary, "/modules/1/runs"), ==, 1);
}

static void test_module_option(void) {
  const char *folder = make_dump(100, 900);
  g_assert_cmpstr(text_at(test_cli_json("summary", folder, "--module", "step", NULL), "/module"), ==, "step");
  g_assert_cmpstr(text_at(test_cli_json("summary", folder, "--module", "2", NULL), "/module"), ==, "step");
  TestRun run = test_cli("memory", folder, "--module", "stop", NULL);
  g_assert_cmpint(run.status, ==, 2);
  assert_contains(run.err, "Choose from: step, init_with_a_long_name");
  g_assert_cmpint(
      test_cli("summary", dump_file(folder, "step.cpu_after_optimizations.txt"), "--module", "0", NULL).status, ==, 2);
  assert_contains(test_cli("summary", test_synthetic("preset=small"), "--module", "step", NULL).err, "no modules");
}

static void test_pairing(void) {
  const char *before = make_dump(500, 400);
  const char *after = make_dump(600, 900);
  g_assert_cmpint(test_json_number(test_cli_json("diff", before, after, NULL), "/bytes/delta"), ==, 100);
  const char *file = dump_file(before, "step.cpu_after_optimizations.txt");
  g_assert_cmpint(test_json_number(test_cli_json("diff", after, file, NULL), "/bytes/delta"), ==, -100);
  TestRun run = test_cli("check", make_dump(600, 900), "--baseline", make_dump(500, 900), NULL);
  g_assert_cmpint(run.status, ==, 1);
  assert_contains(run.out, "FAIL  step: ");
  assert_contains(run.out, "pass  init_with_a_long_name: ");
  g_assert_cmpint(test_cli("check", make_dump(500, 900), "--baseline", file, NULL).status, ==, 0);
}

static void test_check_needs_some_module(void) {
  const char *folder = make_dump(100, 900);
  g_assert_cmpint(test_cli("check", folder, "--max-run-time", "1ms", NULL).status, ==, 2);
  test_write(folder, TRACE, small_trace, -1);
  g_assert_cmpint(test_cli("check", folder, "--max-run-time", "1ms", NULL).status, ==, 0);
  g_assert_cmpint(test_cli("check", folder, "--max-run-time", "1us", NULL).status, ==, 1);
}

static void test_real_script(void) {
  if (!test_sample("jax"))
    return;
  g_assert_cmpstr(module_of(test_sample("jax/train-3-steps")), ==, "jit_train_step");
  TestRun run =
      test_cli("check", test_sample("jax/train-large-batch"), "--baseline", test_sample("jax/train-3-steps"), NULL);
  g_assert_cmpint(run.status, ==, 1);
  assert_contains(run.out, "FAIL  jit_train_step: ");
  PvaReport *report = test_open(test_sample("jax/two-shapes/plugins/profile/2026_12_31_03_40_49/vm.trace.json.gz"));
  pva_report_trace(report, NULL);
  g_assert_true(test_has_warning(report, "does not say which of them ran"));
}

static void test_dumped_twice(void) {
  const char *folder = make_dump(100, 50);
  add_module(folder, 4, "step", 900, 600);
  backdate(test_write(folder, TRACE, small_trace, -1), 590);
  PvaReport *report = test_open(folder);
  assert_contains(pva_report_overview(report)->path, "module_0002");
  g_assert_true(test_has_warning(report, "3 files are from an earlier run"));
  g_assert_false(pva_report_has(report, PVA_HAS_TRACE));
  g_assert_true(pva_report_has(test_open(dump_file(folder, "0004.step.cpu_after_optimizations.txt")), PVA_HAS_MEMORY));
  /* A module that one run compiles much later is no other run. */
  folder = test_folder();
  add_module(folder, 0, "init", 100, 600);
  add_module(folder, 2, "step", 50, 0);
  g_assert_cmpuint(pva_report_modules(test_open(folder), NULL)->modules->len, ==, 2);
}

static gboolean has_times(const char *trace) {
  const char *folder = make_dump(900, 100);
  test_write(folder, TRACE, trace, -1);
  return pva_report_measured(test_open(dump_file(folder, "step.cpu_after_optimizations.txt")), NULL) != NULL;
}

static void test_other_compilation(void) {
  g_assert_true(has_times(dump_replace(small_trace, "\"run_id\"", "\"program_id\":\"2\",\"run_id\"")));
  g_assert_false(has_times(dump_replace(small_trace, "\"run_id\"", "\"program_id\":\"8\",\"run_id\"")));
  g_assert_false(has_times(dump_replace(small_trace, "\"neg\"", "\"fusion.9\"")));
}

static void test_spaces(void) {
  json_object *memory = test_cli_json("memory", CASE("gpu-host-offload"), NULL);
  g_assert_cmpint(test_json_number(memory, "/tiles/0/bytes_with_gaps"), ==, 1024);
  g_assert_cmpint(test_json_number(memory, "/spaces/1/bytes"), ==, 4 << 20);
  g_assert_cmpstr(text_at(memory, "/spaces/1/on_host"), ==, "true");
  g_assert_null(strstr(test_cli("insights", CASE("gpu-host-offload"), NULL).out, "offload state"));
  memory = test_cli_json("memory", CASE("tpu-dump"), NULL);
  g_assert_cmpint(test_json_number(memory, "/tiles/0/bytes_with_gaps"), ==, 8192);
  g_assert_cmpint(test_json_number(memory, "/spaces/1/bytes"), ==, 4096);
  g_assert_cmpstr(text_at(memory, "/spaces/1/on_host"), ==, "false");
}

static void test_chosen_space(void) {
  json_object *memory = test_cli_json("memory", CASE("tpu-dump"), "--space", "vmem", "--list", "variables", NULL);
  g_assert_cmpint(test_json_number(memory, "/tiles/0/bytes_with_gaps"), ==, 4096);
  g_assert_cmpstr(text_at(memory, "/variables/0/name"), ==, "copy.1");
  assert_contains(test_cli("memory", CASE("tpu-dump"), "--space", "host", NULL).err, "Choose from: main, vmem");
  const GArray *siblings = pva_report_overview(test_open(CASE("gpu-host-offload")))->siblings;
  g_assert_cmpuint(pva_report_target(test_open(g_array_index(siblings, PvaSibling, 1).path))->space, ==, 1);
}

static void test_fit(void) {
  json_object *insights = test_cli_json("insights", CASE("capacity-gpu"), NULL);
  g_assert_cmpstr(text_at(insights, "/fits"), ==, "false");
  g_assert_cmpstr(text_at(insights, "/headline"), ==, "Does not fit: it needs 16.0 GiB, and a device has 8.00 GiB");
  g_assert_cmpint(test_cli("check", CASE("capacity-gpu"), NULL).status, ==, 1);
  g_assert_cmpint(test_cli("check", CASE("capacity-gpu"), "--capacity", "16GiB", NULL).status, ==, 0);
  g_assert_cmpstr(text_at(test_cli_json("insights", CASE("tpu-dump"), "--capacity", "8191", NULL), "/fits"), ==,
                  "false");
  g_assert_cmpstr(text_at(test_cli_json("insights", CASE("tpu-dump"), NULL), "/fits"), ==, NULL);
  g_assert_cmpint(test_cli("insights", CASE("tpu-dump"), "--capacity", "much", NULL).status, ==, 2);
}

static void test_fit_of_two(void) {
  const char *out = test_cli("diff", make_dump(500, 100), make_dump(900, 100), "--capacity", "1000", NULL).out;
  assert_contains(out, "B no longer fits");
  assert_contains(out, "A needs 700 B of a device’s 1,000 B");
}

static void test_largest_pod(void) {
  const char *folders[] = {make_dump(500, 100), make_dump(600, 100)};
  for (guint side = 0; side < 2; side++)
    test_write(folders[side], "module_0002.step.cpu_after_optimizations.txt",
               dump_replace(small_module, "is_scheduled=true", "num_partitions=65536"), -1);
  json_object *diff = test_cli_json("diff", folders[0], folders[1], NULL);
  g_assert_cmpint(test_json_number(diff, "/bytes/delta"), ==, (gint64)100 * 65536);
  g_assert_cmpint(test_json_number(diff, "/changes/0/delta"), ==, (gint64)100 * 65536);
}

static void test_real_capacities(void) {
  static const struct {
    const char *sample;
    const char *kind;
    gint64 bytes;
  } cases[] = {{"gpu/h100-maxtext", "GPU", 84929478656},
               {"gpu/rtx4060-tiny", "GPU", 8585216000},
               {"tpu/tiny-2023", "TPU", 33014415360}};
  for (guint i = 0; i < G_N_ELEMENTS(cases) && test_sample(cases[i].sample); i++) {
    json_object *summary = test_cli_json("summary", test_sample(cases[i].sample), NULL);
    g_assert_cmpstr(text_at(summary, "/devices/0/kind"), ==, cases[i].kind);
    g_assert_cmpint(test_json_number(summary, "/devices/0/capacity_bytes"), ==, cases[i].bytes);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/xla/modules/the-one-with-most-time-or-else-memory-opens", test_pick);
  g_test_add_func("/xla/modules/one-is-chosen-by-name-or-id", test_module_option);
  g_test_add_func("/xla/modules/diff-and-check-pair-them-by-name", test_pairing);
  g_test_add_func("/xla/modules/a-budget-must-apply-to-some-module", test_check_needs_some_module);
  g_test_add_func("/xla/modules/an-ordinary-script-opens-at-its-step", test_real_script);
  g_test_add_func("/xla/modules/only-the-newest-run-counts", test_dumped_twice);
  g_test_add_func("/xla/modules/the-trace-of-another-compilation-is-not-used", test_other_compilation);
  g_test_add_func("/xla/modules/other-spaces-are-apart-from-the-main-memory", test_spaces);
  g_test_add_func("/xla/modules/another-space-can-be-chosen", test_chosen_space);
  g_test_add_func("/xla/modules/the-capacity-decides-the-fit", test_fit);
  g_test_add_func("/xla/modules/a-comparison-says-which-fits", test_fit_of_two);
  g_test_add_func("/xla/modules/a-change-counts-on-all-65536-devices", test_largest_pod);
  g_test_add_func("/xla/modules/real-dumps-state-their-capacity", test_real_capacities);
  return g_test_run();
}
