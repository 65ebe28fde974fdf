/* Reading a report on another host: the same answers as at home, from as few bytes as can be. */
#include <glib/gstdio.h>
#include <json.h>
#include <utime.h>

#include "pva/analysis/operations/operations.h"
#include "pva/analysis/program/times.h"
#include "pva/io/cache/cache.h"
#include "pva/io/file.h"
#include "pva/io/path.h"
#include "pva/io/remote/host.h"
#include "pva/model/memory.h"
#include "pva/model/programs.h"
#include "pva/open/complete.h"
#include "pva/open/download.h"
#include "remote/server.h"

#define MIB ((gint64)1 << 20)

static void assert_same_answers(const char *path) {
  static const char *const commands[] = {"memory", "liveness", "program", "operations", "trace"};
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
    TestRun local = test_cli(commands[i], path, "--csv", NULL);
    TestRun remote = test_cli(commands[i], test_remote("box", path), "--csv", NULL);
    g_assert_cmpint(remote.status, ==, local.status);
    g_assert_cmpstr(remote.out, ==, local.out);
    if (g_str_equal(commands[i], "program"))
      g_assert_cmpint(remote.status, ==, 0);
  }
}

static void test_answers_equal_local_ones(void) {
  if (!test_server_start())
    return;
  const char *folder = test_synthetic("tiles=8 archive=1");
  assert_same_answers(folder);
  g_assert_cmpint(test_cli("verify", test_remote("box", folder), NULL).status, ==, 0);
}

static void test_an_archive_reads_the_same(void) {
  if (!test_server_start())
    return;
  const char *folder = test_synthetic("tiles=8 layers=1");
  const char *archive = test_path(test_folder(), "run.tar.gz");
  const char *tar[] = {"tar", "-czf", archive, "-C", folder, ".", NULL};
  g_assert_true(g_spawn_sync(NULL, (char **)tar, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
  g_autoptr(GPtrArray) found = pva_reports_at(test_remote("box", archive), NULL);
  g_assert_cmpuint(found->len, ==, 1);
  g_assert_cmpstr(test_cli("memory", ((PvaFound *)found->pdata[0])->path, "--csv", NULL).out, ==,
                  test_cli("memory", folder, "--csv", NULL).out);
}

static void test_real_reports_read_the_same(gconstpointer name) {
  const char *sample = test_sample(name);
  if (sample && test_server_start())
    assert_same_answers(sample);
}

static gint64 size_of(const char *folder, const char *name) {
  GStatBuf status;
  g_assert_cmpint(g_stat(test_path(folder, name), &status), ==, 0);
  return status.st_size;
}

static const char *large_report(void) {
  return test_synthetic("ipus=2 tiles=512 layers=6");
}

static PvaDownloadState finish(PvaDownload *download) {
  while (pva_download_state(download).is_running)
    g_usleep(2000);
  return pva_download_state(download);
}

static void test_the_summary_comes_first_and_the_rest_is_kept(void) {
  if (!test_server_start())
    return;
  const char *folder = large_report();
  const char *location = test_remote("box", folder);
  gint64 bytes = size_of(folder, "profile.pop") + size_of(folder, "debug.cbor");
  g_assert_cmpint(test_json_number(test_cli_json("summary", location, NULL), "/tiles"), ==, 1024);
  g_test_message("the summary took %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " bytes", test_server_bytes_sent(),
                 bytes);
  g_assert_cmpint(test_server_bytes_sent(), <, bytes / 4);
  g_autoptr(PvaDownload) download = pva_download_start(test_open(location));
  PvaDownloadState state = finish(download);
  g_assert_no_error(state.error);
  g_assert_cmpint(state.bytes, ==, bytes);
  g_assert_cmpint(state.bytes_held, ==, bytes);
  gint64 sent = test_server_bytes_sent();
  g_assert_cmpint(sent, >, bytes);
  g_assert_cmpint(test_cli("verify", location, NULL).status, ==, 0);
  g_assert_cmpint(test_server_bytes_sent() - sent, <, size_of(folder, "debug.cbor") + MIB / 4);
}

static void wait_for_loss(void) {
  while (pva_host_is_connected("box:"))
    g_usleep(1000);
}

static void test_a_lost_connection_keeps_what_is_loaded(void) {
  if (!test_server_start())
    return;
  g_autoptr(GError) error = NULL;
  PvaReport *report = test_open(test_remote("box", large_report()));
  gconstpointer memory = pva_report_get(report, &pva_memory_part, NULL);
  g_assert_nonnull(memory);
  test_server_set_link(TEST_LINK_DOWN);
  wait_for_loss();
  g_assert_true(pva_report_get(report, &pva_memory_part, NULL) == memory);
  g_assert_null(pva_report_get(report, &pva_programs_part, &error));
  assert_contains(error->message, "The connection to box was lost");
  test_server_set_link(TEST_LINK_UP);
  g_assert_true(pva_host_connect("box:", NULL, NULL));
  g_assert_nonnull(pva_report_get(report, &pva_programs_part, NULL));
  g_assert_false(test_has_warning(report, "lost"));
}

static void test_a_command_that_loses_its_host_prints_nothing(void) {
  if (!test_server_start())
    return;
  const char *location = test_remote("box", test_synthetic("tiles=64"));
  g_assert_cmpint(test_cli("operations", location, NULL).status, ==, 0);
  gint64 needed = test_server_bytes_sent();
  for (int fifths = 1; fifths < 5; fifths++) {
    pva_cache_clear();
    test_server_set_link(TEST_LINK_UP);
    test_server_fail_after(TEST_LINK_DOWN, needed * fifths / 5);
    TestRun run = test_cli("operations", location, NULL);
    g_assert_cmpint(run.status, ==, 2);
    g_assert_cmpstr(run.out, ==, "");
    assert_contains(run.err, "The connection to box was lost");
  }
}

static void restore_patience(gpointer unused) {
  sftp_set_timeout((gint64)30 * G_USEC_PER_SEC);
}

static void test_a_transfer_notices_silence_and_resumes(void) {
  if (!test_server_start())
    return;
  PvaReport *report = test_open(test_remote("box", large_report()));
  test_server_fail_after(TEST_LINK_SILENT, MIB);
  g_autoptr(PvaDownload) first = pva_download_start(report);
  sftp_set_timeout(G_USEC_PER_SEC);
  g_test_queue_destroy(restore_patience, NULL);
  PvaDownloadState state = finish(first);
  assert_contains(state.error->message, "was lost");
  g_assert_cmpint(state.bytes_held, <, state.bytes);
  restore_patience(NULL);
  test_server_set_link(TEST_LINK_UP);
  g_assert_true(pva_host_connect("box:", NULL, NULL));
  g_autoptr(PvaDownload) second = pva_download_start(report);
  g_assert_cmpint(finish(second).bytes_held, ==, state.bytes);
}

static const char *write_filled(const char *folder, char filling, time_t modified) {
  g_autofree char *contents = g_strnfill(4 * MIB, filling);
  memset(contents, '#', 1024);
  const char *path = test_write(folder, "data", contents, -1);
  g_assert_cmpint(g_utime(path, &(struct utimbuf){modified, modified}), ==, 0);
  return path;
}

static PvaFile *open_remote(const char *path) {
  g_autofree char *resolved = pva_path_resolve(test_remote("box", path), NULL);
  PvaFile *file = pva_file_open(resolved, NULL);
  g_assert_nonnull(file);
  return file;
}

static char byte_at(PvaFile *file, gint64 offset, GError **error) {
  char byte = '\0';
  pva_file_read(file, offset, &byte, 1, error);
  return byte;
}

static void test_two_versions_are_never_mixed(void) {
  if (!test_server_start())
    return;
  const char *folder = test_folder();
  g_autoptr(GError) error = NULL;
  g_autoptr(PvaFile) old = open_remote(write_filled(folder, 'a', 1000));
  g_assert_cmpint(byte_at(old, MIB, NULL), ==, 'a');
  g_autoptr(PvaFile) new = open_remote(write_filled(folder, 'b', 2000));
  g_assert_cmpint(byte_at(new, MIB, NULL), ==, 'b');
  g_assert_cmpint(byte_at(old, MIB, NULL), ==, 'a');
  byte_at(old, 3 * MIB, &error);
  g_assert_error(error, PVA_ERROR, PVA_ERROR_CHANGED);
}

static void test_a_damaged_copy_is_fetched_again(void) {
  if (!test_server_start())
    return;
  const char *path = write_filled(test_folder(), 'a', 1000);
  PvaFile *first = open_remote(path);
  int copy = pva_file_descriptor(first, NULL);
  g_assert_cmpint(pwrite(copy, "x", 1, 2 * MIB), ==, 1);
  pva_file_unref(first);
  g_assert_cmpint(test_cache_size(), >=, 4 * MIB);
  gint64 sent = test_server_bytes_sent();
  g_autoptr(PvaFile) second = open_remote(path);
  g_assert_cmpint(byte_at(second, 2 * MIB, NULL), ==, 'a');
  g_assert_cmpint(pva_file_descriptor(second, NULL), >=, 0);
  g_assert_cmpint(test_server_bytes_sent() - sent, <, MIB / 4);
}

static void test_reads_without_a_cache(void) {
  if (!test_server_start())
    return;
  pva_cache_set_limit(0);
  g_autoptr(PvaFile) file = open_remote(write_filled(test_folder(), 'a', 1000));
  g_assert_cmpint(byte_at(file, 3 * MIB, NULL), ==, 'a');
  g_assert_cmpint(test_cache_size(), ==, 0);
  pva_cache_set_limit(PVA_CACHE_DEFAULT_LIMIT);
}

static void assert_completes(const char *folder, const char *start, const char *const *expected) {
  g_autofree char *typed = g_strconcat(folder, start, NULL);
  g_autoptr(GArray) completions = pva_complete(typed, NULL);
  g_assert_cmpuint(completions->len, ==, g_strv_length((GStrv)expected));
  for (guint i = 0; expected[i]; i++) {
    g_autofree char *whole = g_strconcat(folder, expected[i], NULL);
    g_assert_cmpstr(g_array_index(completions, PvaCompletion, i).text, ==, whole);
  }
}

static void test_paths_complete_here_and_there(void) {
  if (!test_server_start())
    return;
  const char *home = test_server_home();
  test_write(home, "run-ä/profile.pop", "", 0);
  test_write(home, "run-ö", "", 0);
  test_write(home, ".hidden", "", 0);
  g_autofree char *local = g_strconcat(home, "/", NULL);
  g_autofree char *uri = g_strconcat("sftp://box", local, NULL);
  const char *folders[] = {local, uri, "box:", "box:~/", test_remote("box", local)};
  for (guint i = 0; i < G_N_ELEMENTS(folders); i++) {
    assert_completes(folders[i], "", (const char *[]){"run-ä/", "run-ö", NULL});
    assert_completes(folders[i], ".", (const char *[]){".hidden", NULL});
    assert_completes(folders[i], "run-ä/p", (const char *[]){"run-ä/profile.pop", NULL});
    assert_completes(folders[i], "absent/", (const char *[]){NULL});
  }
  g_assert_false(pva_complete_needs_host("sftp://bo"));
  g_assert_cmpint(utime(test_path(home, "run-ä"), &(struct utimbuf){1700000000, 1700000000}), ==, 0);
  g_autoptr(GArray) completions = pva_complete("box:r", NULL);
  g_autofree char *common = pva_complete_common(completions);
  g_assert_cmpstr(common, ==, "box:run-");
  g_assert_cmpint(g_array_index(completions, PvaCompletion, 0).modified, ==, (gint64)1700000000 * 1000000000);
  const char *parents[][2] = {{"box:a/b/c", "box:a/"},
                              {"box:a/", "box:"},
                              {"box:", "box:../"},
                              {"box:../", "box:../../"},
                              {"box:/a/", "box:/"},
                              {"box:/", NULL},
                              {"sftp://box/a/", "sftp://box/"},
                              {"sftp://box/", NULL},
                              {"/a/", "/"},
                              {"/", NULL}};
  for (guint i = 0; i < G_N_ELEMENTS(parents); i++) {
    g_autofree char *parent = pva_complete_parent(parents[i][0]);
    g_assert_cmpstr(parent, ==, parents[i][1]);
  }
}

static void test_operations_summed_during_an_outage_are_not_kept(void) {
  if (!test_server_start())
    return;
  const char *folder = large_report();
  PvaReport *report = test_open(test_remote("box", folder));
  g_assert_nonnull(pva_report_tree_times(report, NULL));
  g_assert_nonnull(pva_report_debug(report, NULL));
  test_server_set_link(TEST_LINK_DOWN);
  wait_for_loss();
  g_assert_null(pva_report_operations(report, NULL, NULL));
  test_server_set_link(TEST_LINK_UP);
  g_assert_true(pva_host_connect("box:", NULL, NULL));
  g_assert_nonnull(pva_report_operations(report, NULL, NULL));
}

int main(int argc, char **argv) {
  test_server_init(argc, argv);
  test_init(&argc, &argv);
  g_test_add_func("/reading/answers-equal-local-ones", test_answers_equal_local_ones);
  g_test_add_func("/reading/an-archive-reads-the-same", test_an_archive_reads_the_same);
  g_test_add_data_func("/reading/a-real-profile-reads-the-same", "ipu/integrals", test_real_reports_read_the_same);
  g_test_add_data_func("/reading/a-real-dump-reads-the-same", "xla/rnn-loops", test_real_reports_read_the_same);
  g_test_add_func("/reading/the-summary-comes-first-and-the-rest-is-kept",
                  test_the_summary_comes_first_and_the_rest_is_kept);
  g_test_add_func("/reading/a-lost-connection-keeps-what-is-loaded", test_a_lost_connection_keeps_what_is_loaded);
  g_test_add_func("/reading/a-transfer-notices-silence-and-resumes", test_a_transfer_notices_silence_and_resumes);
  g_test_add_func("/reading/a-command-that-loses-its-host-prints-nothing",
                  test_a_command_that_loses_its_host_prints_nothing);
  g_test_add_func("/reading/two-versions-are-never-mixed", test_two_versions_are_never_mixed);
  g_test_add_func("/reading/a-damaged-copy-is-fetched-again", test_a_damaged_copy_is_fetched_again);
  g_test_add_func("/reading/reads-without-a-cache", test_reads_without_a_cache);
  g_test_add_func("/reading/paths-complete-here-and-there", test_paths_complete_here_and_there);
  g_test_add_func("/reading/operations-summed-during-an-outage-are-not-kept",
                  test_operations_summed_during_an_outage_are_not_kept);
  return g_test_run();
}
