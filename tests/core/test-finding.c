/* From a path to a report, or to a message that names the file, the cause and the way out. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <json.h>
#include <sys/fsuid.h>
#include <sys/stat.h>

#include "core/tour.h"
#include "pva/model/debug/debug.h"
#include "support/support.h"

#define TINY "tiles=4 ipus=1 layers=1 iterations=1"
#define NOBODY 65534

static const char *tiny(const char *name) {
  return test_path(test_synthetic(TINY), name);
}

static const char *copy_at(const char *source, const char *folder, const char *name, time_t seconds) {
  const char *path = test_copy(source, folder, name);
  g_assert_cmpint(utimensat(AT_FDCWD, path, (struct timespec[]){{seconds, 0}, {seconds, 0}}, 0), ==, 0);
  return path;
}

static const char *without_data(void) {
  const char *path = tiny("profile.pop");
  test_sql_run(path, "DELETE FROM target_info; DELETE FROM memory_by_tile");
  return path;
}

static const char *opened(const char *path) {
  return pva_report_overview(test_open(path))->path;
}

static const PvaSourceFile *file_of(PvaReport *report, const char *role) {
  const GArray *files = pva_report_overview(report)->files;
  for (guint i = 0; i < files->len; i++)
    if (g_str_equal(g_array_index(files, PvaSourceFile, i).role, role))
      return &g_array_index(files, PvaSourceFile, i);
  g_assert_not_reached();
}

static void assert_refused(const char *path, PvaError code, const char *file, const char *cause, const char *way_out) {
  g_autoptr(GError) error = NULL;
  g_assert_null(pva_report_open(path, NULL, &error));
  g_assert_error(error, PVA_ERROR, (int)code);
  assert_contains(error->message, file);
  assert_contains(error->message, cause);
  assert_contains(error->message, way_out);
}

static void test_folder_or_companion_leads_to_the_profile(void) {
  const char *folder = test_synthetic(TINY " archive=1");
  const char *profile = test_path(folder, "profile.pop");
  test_write(folder, "profile.pop-journal", "", 0);
  test_write(folder, "graph.json", "", 0);
  const char *names[] = {"",          ".",        "profile.pop",         "debug.cbor",
                         "archive.a", "app.json", "profile.pop-journal", "graph.json"};
  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    g_assert_cmpstr(opened(test_path(folder, names[i])), ==, profile);
}

static void test_named_file_never_becomes_its_neighbour(void) {
  const char *poplar = test_synthetic(TINY);
  const char *names[] = {"after.pop.gz",    "after.pop.7z", "after.zip",      "profile.pop.bak",
                         "after.pop_cache", "gone.pop-wal", "after.txt",      "archive.a",
                         "graph.json",      "after.hlo.pb", "host.trace.json"};
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    const char *path = test_write(poplar, names[i], "<html>", -1);
    g_autoptr(GError) error = NULL;
    g_assert_null(pva_report_open(path, NULL, &error));
    assert_contains(error->message, path);
    g_assert_cmpint(test_cli("check", path, "--baseline", test_path(poplar, "profile.pop"), NULL).status, ==, 2);
    g_assert_cmpint(g_unlink(path), ==, 0);
  }
  const char *xla = test_folder();
  const char *module = test_write(xla, "module_0001.f.cpu_after_optimizations.txt",
                                  "HloModule f\nENTRY e {\n  ROOT c = f32[] constant(1)\n}\n", -1);
  const char *others[] = {"module_0001.f.cpu_after_optimizations.txt.gz",
                          "module_0001.f.cpu_after_optimizations.txt.bak",
                          "module_0001.f.cpu_after_optimizations (1).txt",
                          "module_0002.g.cpu_after_optimizations-buffer-assignment.txt",
                          "module_0001.f.cpu_after_optimizations-buffer-assignment.txt",
                          "plugins/profile/1/host.trace.json",
                          "plugins/profile/2/host.xplane.pb",
                          "after.pop.7z"};
  for (guint i = 0; i < G_N_ELEMENTS(others); i++) {
    const char *path = test_write(xla, others[i], "<html>", -1);
    g_autoptr(GError) error = NULL;
    g_assert_null(pva_report_open(path, NULL, &error));
    assert_contains(error->message, path);
  }
  g_assert_cmpstr(opened(test_write(xla, "module_0001.f.debug_options", "", 0)), ==, module);
}

static void test_archive_or_cache_of_another_program_is_shown_alone(void) {
  const char *folder = test_synthetic(TINY);
  const char *other = test_synthetic("tiles=4 ipus=1 layers=2 iterations=1 archive=1");
  const char *archive = test_copy(test_path(other, "archive.a"), folder, "archive.a");
  g_assert_cmpstr(opened(archive), ==, archive);
  g_assert_true(test_has_warning(test_open(archive), "does not match the profile"));
  const char *sample = test_sample("ipu/mnist-pipeline/profile.pop_cache");
  if (!sample)
    return;
  const char *cache = test_copy(sample, folder, "profile.pop_cache");
  g_assert_cmpstr(opened(cache), ==, cache);
  g_assert_cmpint(test_json_number(test_cli_json("summary", cache, NULL), "/runs"), ==, PVA_MISSING);
  const char *empty = test_path(other, "profile.pop_cache");
  test_sql_run(empty, "CREATE TABLE options(name)");
  g_assert_cmpstr(opened(empty), ==, test_path(other, "profile.pop"));
}

static void test_debug_file_of_another_program_is_left_out(void) {
  const char *profiles[] = {"ipu/qr", "ipu/pi", "ipu/pi-earlier", "ipu/integrals"};
  const char *debug_files[] = {"ipu/qr", "ipu/qr-interrupted", "ipu/poptorch-yolo"};
  for (guint p = 0; test_sample("ipu") && p < G_N_ELEMENTS(profiles); p++) {
    const char *parent = test_folder();
    const char *profile = test_copy(test_path(test_sample(profiles[p]), "profile.pop"), parent, "engine/profile.pop");
    for (guint d = 0; d < 2 * G_N_ELEMENTS(debug_files); d++) {
      const char *debug = test_copy(test_path(test_sample(debug_files[d / 2]), "debug.cbor"), parent,
                                    d % 2 ? "debug.cbor" : "engine/debug.cbor");
      gboolean belongs = p == 0 && d / 2 < 2;
      PvaReport *report = test_open(profile);
      g_autoptr(PvaReport) given = pva_report_open_with_debug(profile, debug, NULL);
      g_assert_cmpint(pva_report_debug(report, NULL) != NULL, ==, belongs);
      g_assert_cmpint(file_of(report, "debug.cbor")->path != NULL, ==, belongs);
      g_assert_cmpint(test_has_warning(report, "another program"), ==, !belongs);
      g_assert_cmpint(given != NULL, ==, belongs);
      g_assert_cmpint(g_unlink(debug), ==, 0);
    }
  }
}

static void test_large_debug_file_is_checked_to_its_end(void) {
  const char *folder = test_synthetic("tiles=4 ipus=1 layers=60 execution=0");
  g_assert_nonnull(pva_report_debug(test_open(folder), NULL));
  test_sql_run(test_path(folder, "profile.pop"), "UPDATE compute_sets SET name = 'other' WHERE debug_id = "
                                                 "(SELECT max(debug_id) FROM compute_sets)");
  PvaReport *report = test_open(folder);
  g_assert_true(pva_report_has(report, PVA_HAS_DEBUG));
  g_assert_null(pva_report_debug(report, NULL));
  g_assert_true(test_has_warning(report, "another program"));
}

static void test_renamed_profile_opens_itself(void) {
  const char *folder = test_synthetic(TINY);
  const char *copy = test_copy(test_path(folder, "profile.pop"), folder, "before.db");
  g_assert_cmpstr(opened(copy), ==, copy);
  g_assert_cmpstr(pva_report_overview(test_open(copy))->title, ==, "before.db");
}

static void test_newest_temporary_profile_with_data_is_taken(void) {
  const char *folder = test_folder();
  copy_at(tiny("profile.pop"), folder, "profile_zzzzzzzz.pop", 100);
  const char *wanted = copy_at(tiny("profile.pop"), folder, "profile_mmmmmmmm.pop", 200);
  copy_at(without_data(), folder, "profile_aaaaaaaa.pop", 300);
  g_assert_cmpstr(opened(folder), ==, wanted);
  g_assert_true(test_has_warning(test_open(folder), "profile_mmmmmmmm.pop is the newest that has data"));
  g_assert_true(test_has_warning(test_open(folder), "temporary name"));

  const char *finished = copy_at(tiny("profile.pop"), folder, "profile.pop", 400);
  g_assert_cmpstr(opened(folder), ==, finished);
  g_assert_false(test_has_warning(test_open(folder), ""));
  copy_at(tiny("profile.pop"), folder, "profile_later123.pop", 500);
  g_assert_true(test_has_warning(test_open(folder), "profile_later123.pop” is newer"));
}

static void test_killed_run_opens(void) {
  const char *path = test_sample("ipu/qr-interrupted");
  if (path)
    g_assert_true(test_has_warning(test_open(path), "profile_me5mjvuv.pop has a temporary name"));
}

static void test_engines_are_offered_and_share_the_debug_file(void) {
  const char *folder = test_folder();
  const char *debug = test_copy(tiny("debug.cbor"), folder, "debug.cbor");
  const char *inference = copy_at(tiny("profile.pop"), folder, "inference/profile.pop", 100);
  const char *training = copy_at(tiny("profile.pop"), folder, "training/profile.pop", 200);
  copy_at(without_data(), folder, "unused/profile.pop", 300);
  const char *ways[] = {folder, debug};
  for (guint i = 0; i < G_N_ELEMENTS(ways); i++) {
    gboolean was_chosen = FALSE;
    g_autoptr(PvaReport) report = pva_report_open(ways[i], &was_chosen, NULL);
    const PvaOverview *overview = pva_report_overview(report);
    g_assert_true(was_chosen);
    g_assert_cmpstr(overview->path, ==, training);
  }
  gboolean was_chosen = TRUE;
  g_autoptr(PvaReport) named = pva_report_open(inference, &was_chosen, NULL);
  g_assert_false(was_chosen);
  g_assert_cmpstr(file_of(named, "debug.cbor")->path, ==, debug);
}

static void assert_listed(const char *location, const char *expected) {
  g_autoptr(GPtrArray) list = pva_reports_at(location, NULL);
  g_autoptr(GString) names = g_string_new("");
  for (guint i = 0; i < list->len; i++)
    g_string_append_printf(names, "[%s]", ((PvaFound *)list->pdata[i])->name);
  g_assert_cmpstr(names->str, ==, expected);
}

static void test_every_report_at_a_location_is_listed(void) {
  const char *folder = test_folder();
  const char *source = tiny("profile.pop");
  const char *blank = without_data();
  const char *old = copy_at(source, folder, "profile.pop", 100);
  copy_at(source, folder, "profile_newer123.pop", 200);
  copy_at(blank, folder, "profile_blank123.pop", 300);
  assert_listed(folder, "[][profile_newer123.pop]");
  assert_listed(old, "[]");

  copy_at(source, folder, "training/profile.pop", 100);
  test_write(folder, "training/profile_damaged1.pop", "<html>", -1);
  copy_at(blank, folder, "failed/profile_blank123.pop", 100);
  const char *all = "[][profile_newer123.pop][failed][training][training/profile_damaged1.pop]";
  assert_listed(folder, all);
  assert_listed(test_copy(tiny("debug.cbor"), folder, "debug.cbor"), all);
}

static void test_json_files_are_read_or_explained(void) {
  const char *folder = test_synthetic(TINY " framework=none");
  test_write(folder, "frameworks.json", "\xef\xbb\xbf{\"TensorFlow\": {\"version\": 2}}", -1);
  test_write(folder, "app.json", "{\n  \"a\": oops}", -1);
  PvaReport *report = test_open(folder);
  g_assert_cmpint(test_json_number(file_of(report, "framework.json")->json, "/TensorFlow/version"), ==, 2);
  g_assert_true(test_has_warning(report, "app.json” is not valid JSON (line 2, column 8"));
}

static void test_odd_paths_work(void) {
  const char *names[] = {"a b", "what?mode=rw", "#1", "100%20", "größe 報告", "file:x", "-dash", "not\xffutf8", "a\nb"};
  const char *source = tiny("profile.pop");
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    const char *folder = test_path(test_folder(), names[i]);
    const char *profile = test_copy(source, folder, "profile.pop");
    PvaReport *report = test_open(folder);
    g_assert_cmpstr(pva_report_overview(report)->path, ==, profile);
    g_assert_true(g_utf8_validate(pva_report_overview(report)->title, -1, NULL));
    g_assert_cmpuint(tour_parts(report).failed, ==, 0);
  }
}

static void test_link_to_a_profile_finds_the_files_beside_its_target(void) {
  const char *link = test_path(test_folder(), "latest.pop");
  g_assert_cmpint(symlink(tiny("profile.pop"), link), ==, 0);
  g_assert_true(pva_report_has(test_open(link), PVA_HAS_DEBUG));
}

/* Permissions do not bind root, who therefore acts as nobody meanwhile. */
static void obey_permissions(const char *folder, gboolean obey) {
  setfsuid(obey && getuid() == 0 ? NOBODY : getuid());
  if (obey && !g_file_test(test_path(folder, "."), G_FILE_TEST_IS_DIR))
    g_error("%s cannot be reached", folder);
}

static char *new_public_report(void) {
  char *folder = g_mkdtemp_full(g_strdup("/tmp/tilescope-XXXXXX"), 0755);
  g_chmod(test_copy(tiny("profile.pop"), folder, "profile.pop"), 0444);
  g_chmod(folder, 0555);
  return folder;
}

static void remove_public_report(const char *folder) {
  obey_permissions(folder, FALSE);
  g_chmod(folder, 0700);
  g_unlink(test_path(folder, "profile.pop"));
  g_assert_cmpint(g_rmdir(folder), ==, 0);
}

static void test_read_only_folder_works(void) {
  g_autofree char *folder = new_public_report();
  obey_permissions(folder, TRUE);
  g_assert_cmpint(g_mkdir(test_path(folder, "new"), 0700), ==, -1);
  g_assert_cmpuint(tour_parts(test_open(folder)).failed, ==, 0);
  remove_public_report(folder);
}

static void test_unreadable_file_and_folder_are_explained(void) {
  g_autofree char *folder = new_public_report();
  g_chmod(test_path(folder, "profile.pop"), 0);
  obey_permissions(folder, TRUE);
  assert_refused(folder, PVA_ERROR_UNREADABLE, "profile.pop", "Permission denied", "Ask its owner");
  obey_permissions(folder, FALSE);
  g_chmod(folder, 0111);
  obey_permissions(folder, TRUE);
  assert_refused(folder, PVA_ERROR_UNREADABLE, folder, "Permission denied", "Ask its owner");
  remove_public_report(folder);
}

static char *describe_folder(const char *folder) {
  GString *text = g_string_new("");
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  for (const char *name = "."; name; name = g_dir_read_name(dir)) {
    struct stat status;
    g_assert_cmpint(stat(test_path(folder, name), &status), ==, 0);
    g_string_append_printf(text, "%s %ld %ld.%ld\n", name, (long)status.st_size, (long)status.st_ctim.tv_sec,
                           status.st_ctim.tv_nsec);
  }
  return g_string_free(text, FALSE);
}

static void test_no_file_is_changed_or_added(void) {
  const char *folder = test_synthetic(TINY " archive=1");
  /* SQLite itself would put a -shm and a -wal file beside such a database, even to read it. */
  test_sql_run(test_path(folder, "profile.pop"), "PRAGMA journal_mode = WAL");
  g_autofree char *before = describe_folder(folder);
  PvaReport *report = test_open(folder);
  g_assert_cmpuint(tour_parts(report).failed, ==, 0);
  tour_details(report);
  g_autofree char *after = describe_folder(folder);
  g_assert_cmpstr(after, ==, before);
}

static void test_what_is_no_profile_is_explained(void) {
  const char *folder = test_folder();
  assert_refused(test_path(folder, "gone"), PVA_ERROR_UNREADABLE, "gone", "No such file", "Check the path");
  assert_refused(folder, PVA_ERROR_NOT_A_REPORT, folder, "holds no report", "autoReport.all");
  assert_refused(test_write(folder, "a.txt", "x", -1), PVA_ERROR_NOT_A_REPORT, "a.txt", "not a report", "autoReport");
  assert_refused(test_write(folder, "empty.pop", "", 0), PVA_ERROR_NOT_A_REPORT, "empty.pop", "is empty", "Wait until");
  assert_refused(test_write(folder, "text.pop", "<html>", -1), PVA_ERROR_NOT_A_REPORT, "text.pop", "not an SQLite",
                 "Open the profile.pop");
  test_sql_run(test_path(folder, "other.pop"), "CREATE TABLE recipes(name)");
  assert_refused(test_path(folder, "other.pop"), PVA_ERROR_NOT_A_REPORT, "other.pop", "not a Poplar profile",
                 "Open the profile.pop");
  g_assert_cmpint(mkfifo(test_path(folder, "pipe.pop"), 0600), ==, 0);
  assert_refused(test_path(folder, "pipe.pop"), PVA_ERROR_UNREADABLE, "pipe.pop", "not a regular file", "Save");
}

static void test_cut_off_profile_is_explained(void) {
  const char *path = tiny("profile.pop");
  const off_t lengths[] = {100000, 4096, 99, 7};
  for (guint i = 0; i < G_N_ELEMENTS(lengths); i++) {
    g_assert_cmpint(truncate(path, lengths[i]), ==, 0);
    assert_refused(path, PVA_ERROR_DAMAGED, path, "cut short", "Copy it again");
  }
}

static void test_never_compiled_and_old_formats_are_explained(void) {
  if (!test_sample("ipu"))
    return;
  assert_refused(test_sample("ipu/never-compiled"), PVA_ERROR_NOT_A_REPORT, "profile_tvsri9nv.pop",
                 "before its graph was compiled", "Run it until");
  assert_refused(test_sample("ipu/legacy-json"), PVA_ERROR_NOT_A_REPORT, "execution.json", "old JSON", "Profile again");
}

static void test_report_that_was_not_run_names_the_option(void) {
  PvaReport *report = test_open(test_synthetic(TINY " execution=0"));
  g_autoptr(GError) error = NULL;
  g_assert_false(pva_report_require(report, PVA_HAS_TRACE, &error));
  g_assert_error(error, PVA_ERROR, PVA_ERROR_NOT_RECORDED);
  assert_contains(error->message, "autoReport.outputExecutionProfile");
  g_assert_cmpuint(tour_parts(report).failed, ==, 0);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/finding/folder-or-companion-leads-to-the-profile", test_folder_or_companion_leads_to_the_profile);
  g_test_add_func("/finding/named-file-never-becomes-its-neighbour", test_named_file_never_becomes_its_neighbour);
  g_test_add_func("/finding/archive-or-cache-of-another-program-is-shown-alone",
                  test_archive_or_cache_of_another_program_is_shown_alone);
  g_test_add_func("/finding/debug-file-of-another-program-is-left-out", test_debug_file_of_another_program_is_left_out);
  g_test_add_func("/finding/large-debug-file-is-checked-to-its-end", test_large_debug_file_is_checked_to_its_end);
  g_test_add_func("/finding/renamed-profile-opens-itself", test_renamed_profile_opens_itself);
  g_test_add_func("/finding/newest-temporary-profile-with-data-is-taken",
                  test_newest_temporary_profile_with_data_is_taken);
  g_test_add_func("/finding/killed-run-opens", test_killed_run_opens);
  g_test_add_func("/finding/engines-are-offered-and-share-the-debug-file",
                  test_engines_are_offered_and_share_the_debug_file);
  g_test_add_func("/finding/every-report-at-a-location-is-listed", test_every_report_at_a_location_is_listed);
  g_test_add_func("/finding/json-files-are-read-or-explained", test_json_files_are_read_or_explained);
  g_test_add_func("/finding/odd-paths-work", test_odd_paths_work);
  g_test_add_func("/finding/link-to-a-profile-finds-the-files-beside-its-target",
                  test_link_to_a_profile_finds_the_files_beside_its_target);
  g_test_add_func("/finding/read-only-folder-works", test_read_only_folder_works);
  g_test_add_func("/finding/unreadable-file-and-folder-are-explained", test_unreadable_file_and_folder_are_explained);
  g_test_add_func("/finding/no-file-is-changed-or-added", test_no_file_is_changed_or_added);
  g_test_add_func("/finding/what-is-no-profile-is-explained", test_what_is_no_profile_is_explained);
  g_test_add_func("/finding/cut-off-profile-is-explained", test_cut_off_profile_is_explained);
  g_test_add_func("/finding/never-compiled-and-old-formats-are-explained",
                  test_never_compiled_and_old_formats_are_explained);
  g_test_add_func("/finding/report-that-was-not-run-names-the-option", test_report_that_was_not_run_names_the_option);
  return g_test_run();
}
