/* Which reports a folder holds, and what `list` says of each. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <json.h>
#include <sys/stat.h>

#include "pva/analysis/sweep/table.h"
#include "pva/open/sweep.h"
#include "support/support.h"

#define TINY "tiles=4 ipus=1 layers=1 iterations=1"
#define CASES TESTS_DIR "/xla/cases/"
#define TRACE "{\"traceEvents\": [{\"ph\": \"X\", \"name\": \"a\", \"pid\": 1, \"tid\": 1, \"ts\": 0, \"dur\": 5}]}"
#define RANK(n) "{\"distributedInfo\": {\"rank\": " #n "}, \"traceEvents\": []}"

/* Only to the test's own folders: what a link leads to is emptied when the test ends. */
static void link_to(const char *target, const char *folder, const char *name) {
  g_assert_true(g_str_has_prefix(target, g_get_user_runtime_dir()));
  g_autofree char *parent = g_path_get_dirname(test_path(folder, name));
  g_mkdir_with_parents(parent, 0700);
  g_assert_cmpint(symlink(target, test_path(folder, name)), ==, 0);
}

static void copy_files(const char *source, const char *folder, const char *name) {
  g_autoptr(GDir) dir = g_dir_open(source, 0, NULL);
  for (const char *file; (file = g_dir_read_name(dir));)
    test_copy(test_path(source, file), test_path(folder, name), file);
}

static const char *copy_profile(const char *settings, const char *folder, const char *name, time_t seconds) {
  const char *path = test_copy(test_path(test_synthetic(settings), "profile.pop"), folder, name);
  g_assert_cmpint(utimensat(AT_FDCWD, path, (struct timespec[]){{seconds, 0}, {seconds, 0}}, 0), ==, 0);
  return path;
}

static void pack(const char *folder, const char *archive) {
  int status;
  g_assert_true(g_spawn_sync(folder, (char *[]){"tar", "czf", (char *)archive, ".", NULL}, NULL, G_SPAWN_SEARCH_PATH,
                             NULL, NULL, NULL, NULL, &status, NULL));
  g_assert_cmpint(status, ==, 0);
}

static json_object *at(json_object *root, const char *pointer) {
  json_object *value = NULL;
  g_assert_cmpint(json_pointer_get(root, pointer, &value), ==, 0);
  return value;
}

static const char *text_at(json_object *root, const char *pointer) {
  return json_object_get_string(at(root, pointer));
}

static void assert_found(const char *location, const char *expected) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) found = pva_sweep_find(location, &error);
  g_assert_no_error(error);
  g_autoptr(GString) names = g_string_new("");
  for (guint i = 0; i < found->len; i++)
    g_string_append_printf(names, "[%s]", ((PvaFound *)found->pdata[i])->name);
  g_assert_cmpstr(names->str, ==, expected);
}

/* "sweep", "report", or "newest" where it is one of several. */
static const char *opens_as(const char *location, gboolean prefers_report) {
  PvaOpened opened = {0};
  g_autoptr(GError) error = NULL;
  pva_open_report_or_sweep(location, prefers_report, &opened, &error);
  g_assert_no_error(error);
  g_autoptr(PvaReport) report = opened.report;
  g_autoptr(GPtrArray) found = opened.found;
  g_autofree char *folder = opened.folder;
  g_assert_cmpint(folder != NULL, ==, found || opened.was_chosen);
  return found ? "sweep" : opened.was_chosen ? "newest" : "report";
}

static void test_every_kind_of_report_is_found(void) {
  const char *folder = test_folder();
  const char *const files[][2] = {
      {"run-10/profile.pop"},
      {"run-10/checkpoint.zip"},
      {"run-2/debug.cbor"},
      {"run-2/inference/profile.pop"},
      {"run-2/training/profile.pop"},
      {"cache/profile.pop_cache"},
      {"debug/debug.cbor"},
      {"deep/er/dump/module_0001.f.cpu_after_optimizations.txt"},
      {"deep/er/dump/module_0002.g.cpu_after_optimizations.txt"},
      {"deep/er/dump/plugins/profile/2026_01_01_00_00_00/host.xplane.pb"},
      {"executables/1.popef"},
      {"logs/plugins/profile/2026_01_01_00_00_00/host.xplane.pb"},
      {"logs/plugins/profile/2026_01_02_00_00_00/host.xplane.pb"},
      {"loose.pop"},
      {"packed.tar.gz"},
      {"ranks/0.json", RANK(0)},
      {"ranks/1.json", RANK(1)},
      {"traces/a.json", TRACE},
      {"traces/b.json", TRACE},
      {"traces/results.json", "{}"},
      {"notes/todo.txt", "more layers"},
      {".trash/profile.pop"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(files); i++)
    test_write(folder, files[i][0], files[i][1] ? files[i][1] : "x", -1);
  link_to(folder, folder, "deep/circle");
  assert_found(folder, "[cache][debug][deep/er/dump][executables][logs][loose.pop][packed.tar.gz][ranks]"
                       "[run-2/inference][run-2/training][run-10][traces/a.json][traces/b.json]");
  g_remove(test_path(folder, "deep/circle"));
  assert_found(test_path(folder, "logs"), "[plugins/profile/2026_01_01_00_00_00][plugins/profile/2026_01_02_00_00_00]");
  assert_found(test_path(folder, "run-2/debug.cbor"), "[inference][training]");
  assert_found(test_path(folder, "loose.pop"), "[loose.pop]");
  TestRun run = test_cli("list", test_path(folder, "notes"), NULL);
  g_assert_cmpint(run.status, ==, 2);
  assert_contains(run.err, "There is no report in");
}

static void test_one_program_opens_as_a_report(void) {
  const char *folder = test_folder();
  copy_profile(TINY, folder, "engines/training/profile.pop", 200);
  copy_profile(TINY, folder, "engines/inference/profile.pop", 100);
  copy_profile(TINY, folder, "runs/a/profile.pop", 100);
  copy_profile(TINY, folder, "runs/b/profile.pop", 200);
  copy_profile(TINY, folder, "lone/deep/down/profile.pop", 100);
  test_write(folder, "captures/host.1700000000.pt.trace.json", TRACE, -1);
  test_write(folder, "captures/host.1700000009.pt.trace.json", TRACE, -1);
  test_write(folder, "traces/small.json", TRACE, -1);
  test_write(folder, "traces/large.json", TRACE, -1);
  copy_files(CASES "capacity-gpu", folder, "dumps/a");
  copy_files(CASES "padding", folder, "dumps/b");
  g_assert_cmpstr(opens_as(folder, FALSE), ==, "sweep");
  g_assert_cmpstr(opens_as(test_path(folder, "engines"), FALSE), ==, "newest");
  g_assert_cmpstr(opens_as(test_path(folder, "runs"), FALSE), ==, "sweep");
  g_assert_cmpstr(opens_as(test_path(folder, "runs"), TRUE), ==, "newest");
  g_assert_cmpstr(opens_as(test_path(folder, "lone"), FALSE), ==, "report");
  g_assert_cmpstr(opens_as(test_path(folder, "captures"), FALSE), ==, "report");
  g_assert_cmpstr(opens_as(test_path(folder, "traces"), FALSE), ==, "sweep");
  g_assert_cmpstr(opens_as(test_path(folder, "dumps"), TRUE), ==, "sweep");
  g_assert_cmpstr(opens_as(CASES "tpu-dump", FALSE), ==, "report");
  test_copy(test_path(test_synthetic(TINY), "debug.cbor"), folder, "runs/debug.cbor");
  g_assert_cmpstr(opens_as(test_path(folder, "runs"), FALSE), ==, "newest");
  assert_contains(test_cli("summary", test_path(folder, "runs"), NULL).err, "several reports here (a, b)");
}

static void test_a_folder_past_the_limit_is_refused(void) {
  const char *folder = test_folder();
  const char *wide = test_folder();
  /* Each of 150 links leads to 150 folders. */
  for (guint i = 0; i < 150; i++) {
    g_autofree char *name = g_strdup_printf("%u", i);
    g_mkdir(test_path(wide, name), 0700);
    link_to(wide, folder, name);
  }
  TestRun run = test_cli("list", folder, NULL);
  g_assert_cmpint(run.status, ==, 2);
  assert_contains(run.err, "more than 20,000 folders");
  copy_profile(TINY, folder, "engine/profile.pop", 100);
  g_assert_cmpstr(opens_as(folder, FALSE), ==, "report");
}

/* "true", "false" or NULL, from the lines of `check`. */
static const char *fit_by_check(const char *path) {
  TestRun run = test_cli("check", path, "--csv", NULL);
  if (strstr(run.out, "\nfits,failed"))
    return "false";
  return run.status == 0 && !strstr(run.out, "\nfits,skipped") ? "true" : NULL;
}

/* Returns the rows. */
static json_object *assert_agrees(const char *folder) {
  json_object *reports = at(test_cli_json("list", folder, NULL), "/reports");
  for (gsize i = 0; i < json_object_array_length(reports); i++) {
    json_object *row = json_object_array_get_idx(reports, i);
    const char *path = text_at(row, "/path");
    g_test_message("%s", path);
    g_assert_cmpstr(text_at(row, "/fits"), ==, fit_by_check(path));
    if (at(row, "/error")) {
      g_assert_cmpint(test_cli("check", path, NULL).status, ==, 2);
      continue;
    }
    json_object *summary = test_cli_json("summary", path, NULL);
    g_assert_cmpint(test_json_number(row, "/run_cycles"), ==, test_json_number(summary, "/run_cycles"));
    g_assert_cmpint(test_json_number(row, "/run_nanoseconds"), ==, test_json_number(summary, "/run_nanoseconds"));
  }
  return reports;
}

static void test_real_reports_agree_with_check_and_summary(void) {
  static const struct {
    const char *name;
    gsize n_reports;
  } folders[] = {{"ipu", 12}, {"gpu", 6}, {"tpu", 5}, {"pytorch", 5}, {"jax", 17}};
  for (guint i = 0; i < G_N_ELEMENTS(folders); i++) {
    const char *folder = test_sample(folders[i].name);
    if (folder)
      g_assert_cmpuint(json_object_array_length(assert_agrees(folder)), >=, folders[i].n_reports);
  }
}

static void test_a_trace_cache_alone_is_a_row(void) {
  const char *cache = test_sample("ipu/mnist-pipeline");
  const char *folder = test_folder();
  if (!cache)
    return;
  copy_files(cache, folder, "cached");
  copy_profile(TINY, folder, "whole/profile.pop", 100);
  json_object *reports = assert_agrees(folder);
  g_assert_cmpstr(text_at(reports, "/0/name"), ==, "cached");
  g_assert_cmpint(test_json_number(reports, "/0/run_cycles"), >, 0);
  g_assert_null(at(reports, "/0/fits"));
}

/* The main module is small, and another needs 16 GiB of a device that has 8. */
static const char *make_dump_whose_other_module_is_over(const char *folder, const char *name) {
  static const char *const endings[] = {"gpu_target_config.pbtxt", "sm_9.0_gpu_after_optimizations.txt",
                                        "sm_9.0_gpu_after_optimizations-buffer-assignment.txt"};
  const char *dump = test_path(folder, name);
  for (guint i = 0; i < G_N_ELEMENTS(endings); i++) {
    g_autofree char *source = g_strconcat(CASES "capacity-gpu/module_0001.jit_step.", endings[i], NULL);
    g_autofree char *large = g_strconcat("module_0001.jit_init.", endings[i], NULL);
    g_autofree char *small = g_strconcat("module_0002.jit_step.", endings[i], NULL);
    g_autofree char *contents = NULL;
    g_assert_true(g_file_get_contents(source, &contents, NULL, NULL));
    g_autoptr(GString) text = g_string_new(contents);
    g_string_replace(text, "jit_step", "jit_init", 0);
    test_write(dump, large, text->str, -1);
    g_string_assign(text, contents);
    g_string_replace(text, i ? "8589934592" : "(none)", "1024", 0);
    g_string_replace(text, "17179869184", "2048", 0);
    test_write(dump, small, text->str, -1);
  }
  test_write(dump, "plugins/profile/2026_01_01_00_00_00/host.trace.json",
             "{\"traceEvents\": [{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": 1, \"args\": {\"name\": "
             "\"/device:GPU:0\"}}, {\"ph\": \"X\", \"name\": \"neg\", \"pid\": 1, \"tid\": 1, \"ts\": 0, \"dur\": 5, "
             "\"args\": {\"hlo_module\": \"jit_step\", \"hlo_op\": \"neg\"}}]}",
             -1);
  return dump;
}

static void test_a_row_fits_only_if_all_its_parts_do(void) {
  const char *folder = test_folder();
  const char *engines = test_folder();
  make_dump_whose_other_module_is_over(folder, "dump");
  copy_profile("tiles=16 oom=1", engines, "training/profile.pop", 100);
  copy_profile(TINY, engines, "inference/profile.pop", 200);
  link_to(engines, folder, "engines");
  pack(engines, test_path(folder, "packed.tar.gz"));
  json_object *reports = assert_agrees(folder);
  const char *const expected[][3] = {{"dump", "false", "jit_init"},
                                     {"engines/inference", "true"},
                                     {"engines/training", "false"},
                                     {"packed.tar.gz", "false", "training"}};
  g_assert_cmpuint(json_object_array_length(reports), ==, G_N_ELEMENTS(expected));
  for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
    json_object *row = json_object_array_get_idx(reports, i);
    g_assert_cmpstr(text_at(row, "/name"), ==, expected[i][0]);
    g_assert_cmpstr(text_at(row, "/fits"), ==, expected[i][1]);
    g_assert_cmpstr(text_at(row, "/fullest_module"), ==, expected[i][2]);
  }
  g_assert_cmpstr(text_at(reports, "/0/module"), ==, "jit_step");
  g_assert_cmpint(test_json_number(reports, "/0/bytes_with_gaps"), ==, (gint64)16 << 30);
  g_assert_cmpstr(text_at(reports, "/1/modified"), ==, "1970-01-01T00:03:20Z");
  g_assert_cmpstr(text_at(test_cli_json("list", folder, "--capacity=20GiB", NULL), "/reports/0/fits"), ==, "true");
  g_assert_cmpstr(text_at(test_cli_json("list", folder, "--module=jit_step", NULL), "/reports/0/fits"), ==, "true");
  g_assert_cmpint(test_cli("list", engines, "--capacity=20GiB", NULL).status, ==, 2);
}

static void test_a_module_that_was_never_finished_leaves_the_fit_unknown(void) {
  const char *folder = test_folder();
  const char *dump = make_dump_whose_other_module_is_over(folder, "dump");
  g_remove(test_path(dump, "module_0001.jit_init.sm_9.0_gpu_after_optimizations-buffer-assignment.txt"));
  json_object *reports = assert_agrees(folder);
  g_assert_null(at(reports, "/0/fits"));
  g_assert_null(at(reports, "/0/error"));
  assert_contains(test_cli("list", folder, NULL).err, "dump: jit_init: No buffer assignment");
  test_write(dump, "module_0002.jit_step.sm_9.0_gpu_after_optimizations-buffer-assignment.txt",
             "BufferAssignment:\nallocation 0: size 8, maybe-live-out:\n\nTotal bytes used: 9\n", -1);
  assert_contains(text_at(assert_agrees(folder), "/0/error"), "buffer-assignment.txt");
}

static void test_a_damaged_report_is_a_row_with_its_error(void) {
  const char *folder = test_folder();
  test_write(folder, "a-text/profile.pop", "not a database", -1);
  test_sql_run(copy_profile(TINY, folder, "b-no-totals/profile.pop", 100), "DELETE FROM memory_by_tile WHERE tile = 2");
  copy_profile(TINY, folder, "c-\x1b[31msound/profile.pop", 100);
  json_object *reports = assert_agrees(folder);
  assert_contains(text_at(reports, "/0/error"), "a-text/profile.pop");
  g_assert_nonnull(at(reports, "/1/error"));
  g_assert_null(at(reports, "/1/fits"));
  g_assert_cmpstr(text_at(reports, "/2/fits"), ==, "true");
  TestRun run = test_cli("list", folder, NULL);
  assert_contains(run.out, "3 reports · 1 fits · 2 have errors");
  assert_contains(run.out, "c-\\x1b[31msound");
}

static void test_only_the_options_that_differ_are_listed(void) {
  const char *folder = test_folder();
  const char *const apps[] = {
      "{\"lr\": 0.001, \"net\": {\"drop\": 0.25, \"depth\": 10, \"name\": \"x\"}}",
      "{\"lr\": 0.002, \"net\": {\"drop\": 0.5, \"depth\": 9, \"name\": \"x\"}, \"new\": true}"};
  const char *changed = copy_profile(TINY, folder, "b/profile.pop", 100);
  copy_profile(TINY, folder, "a/profile.pop", 100);
  test_write(folder, "a/app.json", apps[0], -1);
  test_write(folder, "b/app.json", apps[1], -1);
  test_sql_run(changed, "UPDATE compilation_parameters SET value = 'false' WHERE name = 'debug.allowOutOfMemory'");
  copy_files(CASES "capacity-gpu", folder, "other-kind");
  json_object *list = test_cli_json("list", folder, NULL);
  g_assert_cmpstr(json_object_to_json_string_ext(at(list, "/reports/0/options"), JSON_C_TO_STRING_PLAIN), ==,
                  "{\"app.lr\":\"0.001\",\"app.net.depth\":\"10\",\"app.net.drop\":\"0.25\",\"app.new\":null,"
                  "\"debug.allowOutOfMemory\":\"true\"}");

  g_autoptr(GPtrArray) found = pva_sweep_find(folder, NULL);
  g_autoptr(PvaSweep) sweep = pva_sweep_new(found, PVA_SWEEP_DEFAULTS);
  g_assert_true(pva_sweep_read_next(sweep, NULL) && pva_sweep_read_next(sweep, NULL));
  g_autoptr(PvaTable) table = pva_sweep_table(sweep, FALSE);
  g_assert_cmpstr(test_table_text(table, 2, "fits"), ==, "…");
  g_assert_cmpstr(test_table_text(table, 0, "option:app.lr"), ==, "0.001");
  g_assert_cmpint(test_table_number(table, 0, "option:app.net.depth"), ==, 10);
  g_assert_cmpint(test_table_number(table, 0, "option:app.net.drop"), ==, PVA_RATIO_ONE / 4);
}

static guint count_open_files(void) {
  g_autoptr(GDir) dir = g_dir_open("/proc/self/fd", 0, NULL);
  guint count = 0;
  while (g_dir_read_name(dir))
    count++;
  return count;
}

static void test_no_report_stays_open_and_a_cancelled_one_is_read_again(void) {
  const char *folder = test_folder();
  copy_profile(TINY, folder, "a/profile.pop", 100);
  copy_profile(TINY, folder, "b/profile.pop", 100);
  g_autoptr(GPtrArray) found = pva_sweep_find(folder, NULL);
  g_autoptr(PvaSweep) sweep = pva_sweep_new(found, PVA_SWEEP_DEFAULTS);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  guint n_files = count_open_files();
  g_assert_true(pva_sweep_read_next(sweep, NULL));
  g_cancellable_cancel(cancellable);
  g_cancellable_push_current(cancellable);
  g_assert_false(pva_sweep_read_next(sweep, &error));
  g_cancellable_pop_current(cancellable);
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_null(pva_sweep_row(sweep, 1));
  g_assert_true(pva_sweep_read_next(sweep, NULL));
  g_assert_cmpint(pva_sweep_row(sweep, 1)->fit, ==, PVA_FIT_YES);
  g_assert_cmpuint(count_open_files(), ==, n_files);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/sweep/every-kind-of-report-is-found", test_every_kind_of_report_is_found);
  g_test_add_func("/sweep/one-program-opens-as-a-report", test_one_program_opens_as_a_report);
  g_test_add_func("/sweep/a-folder-past-the-limit-is-refused", test_a_folder_past_the_limit_is_refused);
  g_test_add_func("/sweep/real-reports-agree-with-check-and-summary", test_real_reports_agree_with_check_and_summary);
  g_test_add_func("/sweep/a-trace-cache-alone-is-a-row", test_a_trace_cache_alone_is_a_row);
  g_test_add_func("/sweep/a-row-fits-only-if-all-its-parts-do", test_a_row_fits_only_if_all_its_parts_do);
  g_test_add_func("/sweep/a-module-that-was-never-finished-leaves-the-fit-unknown",
                  test_a_module_that_was_never_finished_leaves_the_fit_unknown);
  g_test_add_func("/sweep/a-damaged-report-is-a-row-with-its-error", test_a_damaged_report_is_a_row_with_its_error);
  g_test_add_func("/sweep/only-the-options-that-differ-are-listed", test_only_the_options_that_differ_are_listed);
  g_test_add_func("/sweep/no-report-stays-open-and-a-cancelled-one-is-read-again",
                  test_no_report_stays_open_and_a_cancelled_one_is_read_again);
  return g_test_run();
}
