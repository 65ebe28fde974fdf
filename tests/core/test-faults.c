/* What goes on around an open report: writers, cancellation, threads, and the limits. */
#include <glib/gstdio.h>
#include <sqlite3.h>

#include "core/tour.h"
#include "pva/analysis/prefetch/prefetch.h"
#include "pva/analysis/trace/layout.h"
#include "pva/io/output.h"
#include "pva/model/index.h"
#include "pva/model/memory.h"
#include "pva/model/programs.h"
#include "pva/model/tensors.h"
#include "pva/model/variables.h"
#include "support/support.h"

#define SMALL "tiles=16 layers=2 iterations=1"
#define TOTAL "SELECT sum(total) FROM memory_by_tile"

static const char *new_profile(const char *settings) {
  return test_path(test_synthetic(settings), "profile.pop");
}

static gint64 total_of(PvaReport *report) {
  const PvaMemory *memory = pva_report_memory(report, NULL);
  return memory ? memory->totals[PVA_MEMORY_TOTAL] : PVA_MISSING;
}

static guint load_all(PvaReport *report) {
  Tour tour = tour_parts(report);
  return tour.loaded & ~tour.failed;
}

static void assert_all_loaded(guint loaded) {
  guint all = PVA_HAS_MEMORY | PVA_HAS_CATEGORIES | PVA_HAS_LIVENESS | PVA_HAS_PROGRAMS | PVA_HAS_DEBUG | PVA_HAS_TRACE;
  g_assert_cmphex(loaded & all, ==, all);
}

static gpointer visit(gpointer report) {
  guint loaded = load_all(report);
  tour_details(report);
  pva_report_unref(report);
  return GUINT_TO_POINTER(loaded);
}

static GThread *start_visit(PvaReport *report) {
  return g_thread_new("visit", visit, pva_report_ref(report));
}

static void test_deleted_or_replaced_report_stays_whole(void) {
  const char *path = new_profile(SMALL);
  gint64 total = test_sql_number(path, TOTAL);
  PvaReport *report = test_open(path);
  g_assert_cmpint(g_rename(new_profile("tiles=4"), path), ==, 0);
  g_autofree char *folder = g_path_get_dirname(path);
  g_assert_cmpint(g_unlink(test_path(folder, "debug.cbor")), ==, 0);
  assert_all_loaded(load_all(report));
  g_assert_cmpint(total_of(report), ==, total);
}

static void test_rewritten_report_keeps_what_was_read_and_reads_no_more(void) {
  for (int truncates = 0; truncates < 2; truncates++) {
    const char *path = new_profile(SMALL);
    gint64 total = test_sql_number(path, TOTAL);
    PvaReport *report = test_open(path);
    total_of(report);
    if (truncates)
      g_assert_cmpint(truncate(path, 8192), ==, 0);
    else
      test_sql_run(path, "UPDATE vars_info SET size_bytes = 1");
    g_assert_cmpint(total_of(report), ==, total);
    const PvaPart *parts[] = {&pva_tensors_part, &pva_programs_part, &pva_liveness_part, NULL};
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
      g_autoptr(GError) error = NULL;
      g_assert_null(parts[i] ? pva_report_get(report, parts[i], &error) : pva_report_read_variables(report, 0, &error));
      g_assert_error(error, PVA_ERROR, PVA_ERROR_CHANGED);
    }
  }
}

static void test_change_during_loading_gives_old_data_or_none(void) {
  const char *old = new_profile(SMALL);
  const char *new = new_profile(SMALL " batch=2 seed=2");
  const PvaTensors *expected = pva_report_tensors(test_open(old), NULL);
  for (guint round = 0; round < 60; round++) {
    const char *folder = test_folder();
    const char *path = test_copy(old, folder, "profile.pop");
    g_autoptr(PvaReport) report = pva_report_open(path, NULL, NULL);
    GThread *thread = start_visit(report);
    if (round >= 57) /* one round of each kind changes the file only once the part is there */
      g_assert_nonnull(pva_report_tensors(report, NULL));
    g_usleep((gulong)round * 75);
    if (round % 3 == 0)
      test_copy(new, folder, "profile.pop");
    else
      g_assert_cmpint(round % 3 == 1 ? truncate(path, 8192) : g_unlink(path), ==, 0);
    g_thread_join(thread);
    g_autoptr(GError) error = NULL;
    const PvaTensors *tensors = pva_report_tensors(report, &error);
    if (!tensors) {
      g_assert_true(round < 57 && round % 3 != 2); /* a deleted file can still be read */
      g_assert_error(error, PVA_ERROR, PVA_ERROR_CHANGED);
      continue;
    }
    g_assert_cmpuint(tensors->tensors->len, ==, expected->tensors->len);
    for (guint32 id = 0; id < expected->tensors->len; id++)
      g_assert_cmpint(g_array_index(tensors->tensors, PvaTensor, id).bytes, ==,
                      g_array_index(expected->tensors, PvaTensor, id).bytes);
  }
}

static void test_writer_is_never_locked_out_nor_waited_for(void) {
  const char *path = new_profile(SMALL);
  gint64 total = test_sql_number(path, TOTAL);
  tour_parts(test_open(path));
  sqlite3 *writer;
  sqlite3_open(path, &writer);
  g_assert_cmpint(sqlite3_exec(writer, "BEGIN EXCLUSIVE; UPDATE memory_by_tile SET total = 1", NULL, NULL, NULL), ==,
                  SQLITE_OK);
  PvaReport *meanwhile = test_open(path);
  g_assert_cmpint(total_of(meanwhile), ==, total);
  g_assert_true(test_has_warning(meanwhile, "still being written"));
  g_assert_cmpint(sqlite3_exec(writer, "COMMIT", NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close(writer);
}

static void test_journal_of_a_killed_writer_is_left_alone(void) {
  const char *folder = test_synthetic(SMALL);
  const char *left = test_folder();
  sqlite3 *writer;
  sqlite3_open(test_path(folder, "profile.pop"), &writer);
  sqlite3_exec(writer, "PRAGMA cache_size = 1; BEGIN; UPDATE vars_info SET name_suffix = name_suffix || 'longer'", NULL,
               NULL, NULL);
  test_copy(test_path(folder, "profile.pop"), left, "profile.pop");
  const char *journal = test_copy(test_path(folder, "profile.pop-journal"), left, "profile.pop-journal");
  sqlite3_close(writer);
  PvaReport *report = test_open(left);
  g_assert_true(tour_parts(report).loaded & PVA_HAS_MEMORY);
  g_assert_true(test_has_warning(report, "its writer was killed"));
  g_assert_true(g_file_test(journal, G_FILE_TEST_EXISTS));
}

static gpointer prefetch(gpointer question) {
  pva_prefetch(question, ((PvaQuestion *)question)->queries[0].mode, NULL);
  pva_question_free(question);
  return NULL;
}

static GThread *start_prefetch(PvaReport *report, guint group) {
  return g_thread_new("prefetch", prefetch, pva_question_new(report, PVA_QUERY(.mode = group), NULL, NULL));
}

static void test_load_cancelled_at_any_point_can_be_resumed(void) {
  const char *path = new_profile(SMALL);
  for (guint round = 0; round < 40; round++) {
    pva_index_set_threshold(round % 2 ? 0 : PVA_INDEX_DEFAULT_THRESHOLD);
    g_autoptr(PvaReport) report = pva_report_open(path, NULL, NULL);
    GThread *threads[] = {start_visit(report), start_visit(report), start_prefetch(report, 0),
                          start_prefetch(report, 1)};
    g_usleep((gulong)round * 200);
    pva_report_cancel(report);
    g_thread_join(threads[0]);
    pva_report_resume(report);
    for (guint i = 1; i < G_N_ELEMENTS(threads); i++)
      g_thread_join(threads[i]);
    g_assert_nonnull(pva_report_get(report, &pva_plain_layout_part, NULL));
    assert_all_loaded(load_all(report));
    g_assert_false(test_has_warning(report, ""));
  }
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
}

static guint count_descriptors(void) {
  g_autoptr(GDir) dir = g_dir_open("/proc/self/fd", 0, NULL);
  guint count = 0;
  while (g_dir_read_name(dir))
    count++;
  return count;
}

/* TILESCOPE_TEST_REPORT names a large report to use instead. */
static void test_hundred_quick_opens_leave_nothing_behind(void) {
  const char *path = g_getenv("TILESCOPE_TEST_REPORT") ? g_getenv("TILESCOPE_TEST_REPORT") : new_profile(SMALL);
  assert_all_loaded(GPOINTER_TO_UINT(visit(pva_report_open(path, NULL, NULL))));
  guint n_descriptors = count_descriptors();
  gint64 sqlite_bytes = sqlite3_memory_used();
  GThread *threads[100];
  for (guint i = 0; i < G_N_ELEMENTS(threads); i++) {
    g_autoptr(PvaReport) report = pva_report_open(path, NULL, NULL);
    threads[i] = start_visit(report);
    g_usleep((gulong)i * 50);
    pva_report_cancel(report);
  }
  for (guint i = 0; i < G_N_ELEMENTS(threads); i++)
    g_thread_join(threads[i]);
  g_assert_cmpuint(count_descriptors(), ==, n_descriptors);
  g_assert_cmpint(sqlite3_memory_used(), ==, sqlite_bytes);
}

static void test_threads_share_one_report(void) {
  PvaReport *report = test_open(new_profile(SMALL));
  GThread *threads[6];
  for (guint i = 0; i < G_N_ELEMENTS(threads); i++)
    threads[i] = start_visit(report);
  for (guint i = 0; i < G_N_ELEMENTS(threads); i++)
    assert_all_loaded(GPOINTER_TO_UINT(g_thread_join(threads[i])));
}

static void test_too_many_ipus_are_refused(void) {
  const char *path = new_profile(SMALL);
  const char *counts[] = {"num_ipus = 1025", "num_ipus = 1 << 40", "num_ipus = 2, tiles_per_ipu = 1 << 40"};
  for (guint i = 0; i < G_N_ELEMENTS(counts); i++) {
    test_sql_run(path, "UPDATE target_info SET %s", counts[i]);
    g_autoptr(GError) error = NULL;
    test_cap_memory(TRUE);
    g_assert_null(pva_report_open(path, NULL, &error));
    test_cap_memory(FALSE);
    g_assert_error(error, PVA_ERROR, PVA_ERROR_LIMIT);
  }
}

static void test_tiles_that_the_file_cannot_hold_cost_no_memory(void) {
  const char *path = new_profile(SMALL);
  test_sql_run(path, "UPDATE target_info SET num_ipus = 1024, tiles_per_ipu = 16384, num_tiles = 1024 * 16384");
  g_autoptr(GError) error = NULL;
  test_cap_memory(TRUE);
  g_assert_null(pva_report_open(path, NULL, &error));
  test_cap_memory(FALSE);
  assert_contains(error->message, "16,777,216 tiles");
}

static void test_deep_nesting_is_cut(void) {
  const char *path = new_profile(SMALL);
  guint32 first = test_sql_number(path, "SELECT count(*) FROM programs");
  g_autoptr(GString) sql = g_string_new("BEGIN;");
  for (guint32 id = first; id < first + 5000; id++)
    g_string_append_printf(sql, "INSERT INTO programs(id, variant, children) VALUES (%u, 0, x'%02x%02x');", id,
                           (id + 1) >> 7, ((id + 1) & 0x7f) | 0x80);
  test_sql_run(path, "%s INSERT INTO programs(id, variant) VALUES (%u, 0); COMMIT", sql->str, first + 5000);
  PvaReport *report = test_open(path);
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  guint depth = 1;
  for (const PvaProgram *program = &programs->programs[first]; program->n_children; depth++)
    program = &programs->programs[pva_programs_child(programs, program, 0)];
  g_assert_cmpuint(depth, ==, 1000);
  g_assert_true(test_has_warning(report, "1,000 deep"));
}

static void test_huge_strings_are_refused_unread(void) {
  const char *folder = test_synthetic(SMALL);
  test_sql_run(test_path(folder, "profile.pop"), "PRAGMA journal_mode = OFF; UPDATE programs SET "
                                                 "control_code_bytes_by_tile = zeroblob((256 << 20) + 1) WHERE id = 1");
  g_assert_cmpint(truncate(test_path(folder, "app.json"), (256 << 20) + 1), ==, 0);
  g_autoptr(GError) error = NULL;
  test_cap_memory(TRUE);
  PvaReport *report = test_open(folder);
  g_assert_null(pva_report_programs(report, &error));
  g_assert_cmphex(tour_parts(report).failed, ==, PVA_HAS_PROGRAMS);
  test_cap_memory(FALSE);
  g_assert_error(error, PVA_ERROR, PVA_ERROR_LIMIT);
  g_assert_true(test_has_warning(report, "app.json” is larger than 256 MB"));
}

static void test_open_report_is_not_saved_over(void) {
  const char *profile = new_profile(SMALL);
  const char *alias = test_path(test_folder(), "picture.png");
  g_autoptr(GFile) file = g_file_new_for_path(alias);
  g_autoptr(GBytes) bytes = g_bytes_new_static("new", 3);
  g_autoptr(GError) error = NULL;
  gint64 total = test_sql_number(profile, TOTAL);
  g_assert_true(g_file_make_symbolic_link(file, profile, NULL, NULL));
  PvaReport *report = pva_report_open(profile, NULL, NULL);
  g_assert_false(pva_write_bytes(file, bytes, &error));
  assert_contains(error->message, "is part of the report");
  g_assert_cmpint(test_sql_number(profile, TOTAL), ==, total);
  pva_report_unref(report);
  g_assert_true(pva_write_bytes(file, bytes, NULL));
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/faults/deleted-or-replaced-report-stays-whole", test_deleted_or_replaced_report_stays_whole);
  g_test_add_func("/faults/rewritten-report-keeps-what-was-read-and-reads-no-more",
                  test_rewritten_report_keeps_what_was_read_and_reads_no_more);
  g_test_add_func("/faults/change-during-loading-gives-old-data-or-none",
                  test_change_during_loading_gives_old_data_or_none);
  g_test_add_func("/faults/writer-is-never-locked-out-nor-waited-for", test_writer_is_never_locked_out_nor_waited_for);
  g_test_add_func("/faults/journal-of-a-killed-writer-is-left-alone", test_journal_of_a_killed_writer_is_left_alone);
  g_test_add_func("/faults/load-cancelled-at-any-point-can-be-resumed",
                  test_load_cancelled_at_any_point_can_be_resumed);
  g_test_add_func("/faults/hundred-quick-opens-leave-nothing-behind", test_hundred_quick_opens_leave_nothing_behind);
  g_test_add_func("/faults/open-report-is-not-saved-over", test_open_report_is_not_saved_over);
  g_test_add_func("/faults/threads-share-one-report", test_threads_share_one_report);
  g_test_add_func("/faults/too-many-ipus-are-refused", test_too_many_ipus_are_refused);
  g_test_add_func("/faults/tiles-that-the-file-cannot-hold-cost-no-memory",
                  test_tiles_that_the_file_cannot_hold_cost_no_memory);
  g_test_add_func("/faults/deep-nesting-is-cut", test_deep_nesting_is_cut);
  g_test_add_func("/faults/huge-strings-are-refused-unread", test_huge_strings_are_refused_unread);
  return g_test_run();
}
