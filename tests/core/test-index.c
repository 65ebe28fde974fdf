/* The indexes in the cache folder: when they are used, and that a bad one is never believed. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "pva/io/cache/cache.h"
#include "pva/model/index.h"
#include "pva/model/tensors.h"
#include "support/support.h"

#define TINY "tiles=4 ipus=1 layers=1 execution=0"
#define N_SQUARES 50

typedef struct {
  guint32 count;
  gint64 *squares;
  gint64 *absent;
  GArray *cubes;
  PvaStrings *strings;
  const char *title;
} Powers;

static guint n_builds;
static gboolean warns;

static Powers *powers_new(void) {
  return g_memdup2(&(Powers){.cubes = g_array_new(FALSE, FALSE, sizeof(gint64)), .strings = pva_strings_new()},
                   sizeof(Powers));
}

static void powers_free(gpointer data) {
  Powers *powers = data;
  g_free(powers->squares);
  g_free(powers->absent);
  g_array_unref(powers->cubes);
  pva_strings_free(powers->strings);
  g_free(powers);
}

static gpointer build(PvaReport *report, GError **error) {
  Powers *powers = powers_new();
  powers->count = N_SQUARES;
  powers->squares = g_new(gint64, N_SQUARES);
  for (gint64 i = 0; i < N_SQUARES; i++)
    powers->squares[i] = i * i;
  g_array_append_vals(powers->cubes, (gint64[]){1, 8, 27}, 3);
  powers->title = pva_strings_keep(powers->strings, "größe");
  if (warns)
    pva_report_warn(report, "a warning");
  n_builds++;
  return powers;
}

static gpointer serialize(PvaIndex *index, PvaReport *report, gpointer part) {
  Powers *powers = part ? part : powers_new();
  PVA_INDEX_VALUE(index, powers->count);
  PVA_INDEX_COLUMN(index, powers->squares, powers->count);
  PVA_INDEX_COLUMN(index, powers->absent, powers->count);
  pva_index_array(index, powers->cubes);
  pva_index_strings(index, powers->strings);
  pva_index_text(index, powers->strings, &powers->title);
  return powers;
}

/* Checks what is loaded, and returns whether it had to be built. */
static gboolean load_builds(PvaReport *report, const char *name) {
  guint before = n_builds;
  Powers *powers = pva_report_load_indexed(report, &(PvaIndexedPart){name, build, serialize, powers_free}, NULL);
  g_assert_cmpuint(powers->count, ==, N_SQUARES);
  for (gint64 i = 0; i < N_SQUARES; i++)
    g_assert_cmpint(powers->squares[i], ==, i * i);
  g_assert_null(powers->absent);
  g_assert_cmpmem(powers->cubes->data, powers->cubes->len * sizeof(gint64), ((gint64[]){1, 8, 27}), 3 * sizeof(gint64));
  g_assert_cmpstr(powers->title, ==, "größe");
  g_assert_cmpuint(pva_strings_find(powers->strings, "größe"), ==, 1);
  g_assert_cmpuint(pva_strings_add(powers->strings, "new"), ==, 2);
  powers_free(powers);
  return n_builds > before;
}

static const char *index_path(PvaReport *report, const char *name) {
  g_autofree char *key = g_strjoin(" ", name, pva_report_overview(report)->path, NULL);
  char *path = pva_cache_path(key);
  g_test_queue_free(path);
  return path;
}

static void test_second_open_builds_nothing(void) {
  const char *folder = test_synthetic(TINY);
  g_assert_true(load_builds(test_open(folder), "a"));
  g_assert_false(load_builds(test_open(folder), "a"));
  g_assert_true(load_builds(test_open(folder), "b"));
  g_assert_true(g_str_has_prefix(index_path(test_open(folder), "a"), g_get_user_cache_dir()));
}

static void test_small_report_gets_no_index(void) {
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
  load_builds(test_open(test_synthetic(TINY)), "a");
  pva_index_set_threshold(0);
  g_assert_cmpint(test_cache_size(), ==, 0);
}

static void test_changed_report_is_indexed_again(void) {
  const char *folder = test_synthetic(TINY);
  const char *path = test_path(folder, "profile.pop");
  load_builds(test_open(folder), "a");

  /* Only SQLite's change counter tells. */
  struct stat before;
  g_assert_cmpint(stat(path, &before), ==, 0);
  test_sql_run(path, "UPDATE graph_info SET num_edges = num_edges + 1");
  g_assert_cmpint(utimensat(AT_FDCWD, path, (struct timespec[]){before.st_atim, before.st_mtim}, 0), ==, 0);
  g_assert_true(load_builds(test_open(folder), "a"));

  g_assert_cmpint(utimensat(AT_FDCWD, path, (struct timespec[]){{1, 0}, {1, 0}}, 0), ==, 0);
  g_assert_true(load_builds(test_open(folder), "a"));
  test_write(folder, "debug.cbor", "other", -1);
  g_assert_true(load_builds(test_open(folder), "a"));
  g_assert_false(load_builds(test_open(folder), "a"));
}

static void test_report_that_changes_meanwhile_leaves_no_index(void) {
  const char *folder = test_synthetic(TINY);
  PvaReport *report = test_open(folder);
  test_sql_run(test_path(folder, "profile.pop"), "CREATE TABLE later(a)");
  load_builds(report, "a");
  g_assert_cmpint(test_cache_size(), ==, 0);
}

static void test_any_damaged_byte_or_length_is_noticed(void) {
  PvaReport *report = test_open(test_synthetic(TINY));
  const char *path = index_path(report, "a");
  load_builds(report, "a");
  g_autofree char *good = NULL;
  gsize length;
  g_assert_true(g_file_get_contents(path, &good, &length, NULL));
  for (gsize i = 0; i < length; i++) {
    good[i] ^= 1 << i % 8;
    test_write("/", path, good, length);
    good[i] ^= 1 << i % 8;
    g_assert_true(load_builds(report, "a"));
    g_assert_cmpint(truncate(path, i), ==, 0);
    g_assert_true(load_builds(report, "a"));
  }
  test_write("/", path, good, length + 1);
  g_assert_true(load_builds(report, "a"));
  g_assert_false(load_builds(report, "a"));
}

static void test_index_of_another_version_is_not_opened(void) {
  g_assert_true(pva_index_close(pva_index_create("key", "version 1")));
  g_assert_null(pva_index_open("key", "version 2"));
  g_assert_true(pva_index_close(pva_index_open("key", "version 1")));
}

static void test_index_appears_only_when_whole(void) {
  PvaIndex *index = pva_index_create("key", "stamp");
  g_assert_null(pva_index_open("key", "stamp"));
  g_assert_true(pva_index_close(index));
}

static void test_part_that_warns_is_not_kept(void) {
  PvaReport *report = test_open(test_synthetic(TINY));
  warns = TRUE;
  load_builds(report, "a");
  g_assert_true(load_builds(report, "a"));
  warns = FALSE;
  g_assert_cmpint(test_cache_size(), ==, 0);
}

static void test_least_recently_used_goes_first(void) {
  PvaReport *report = test_open(test_synthetic(TINY));
  load_builds(report, "a");
  gint64 one = test_cache_size();
  pva_cache_set_limit(one * 2);
  load_builds(report, "b");
  utimensat(AT_FDCWD, index_path(report, "a"), (struct timespec[]){{1, 0}, {1, 0}}, 0);
  utimensat(AT_FDCWD, index_path(report, "b"), (struct timespec[]){{2, 0}, {2, 0}}, 0);
  g_assert_false(load_builds(report, "a"));
  load_builds(report, "c");
  g_assert_cmpint(test_cache_size(), ==, one * 2);
  g_assert_false(load_builds(report, "a"));
  g_assert_true(load_builds(report, "b"));

  g_assert_cmpint(pva_cache_clear(), ==, one * 2);
  pva_cache_set_limit(one - 1);
  load_builds(report, "a");
  g_assert_cmpint(test_cache_size(), ==, 0);
  pva_cache_set_limit(PVA_CACHE_DEFAULT_LIMIT);
}

static void test_unusable_or_full_folder_costs_only_speed(void) {
  PvaReport *report = test_open(test_synthetic(TINY));
  const char *obstacle = test_write(g_get_user_cache_dir(), "tilescope", "", 0);
  load_builds(report, "a");
  g_assert_true(load_builds(report, "a"));
  g_unlink(obstacle);

  struct rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){300, usual.rlim_max});
  load_builds(report, "a");
  setrlimit(RLIMIT_FSIZE, &usual);
  g_assert_cmpint(test_cache_size(), ==, 0);
}

static void test_indexed_tensors_equal_those_read(void) {
  const char *folder = test_synthetic("tiles=16 layers=2");
  const PvaTensors *read = pva_report_tensors(test_open(folder), NULL);
  PvaReport *again = test_open(folder);
  /* With the report emptied, only the index can answer. */
  g_assert_cmpint(truncate(test_path(folder, "profile.pop"), 0), ==, 0);
  const PvaTensors *loaded = pva_report_tensors(again, NULL);
  g_assert_cmpuint(loaded->profiler_buffer, ==, read->profiler_buffer);
  g_assert_cmpuint(loaded->tensors->len, ==, read->tensors->len);
  for (guint32 id = 0; id < read->tensors->len; id++)
    g_assert_cmpstr(pva_tensors_title(loaded, id), ==, pva_tensors_title(read, id));
  for (guint32 tile = 0; tile <= read->n_tiles; tile++) {
    guint n[2];
    const PvaHolding *a = pva_tensors_holdings(loaded, tile < read->n_tiles ? tile : PVA_NONE, &n[0]);
    const PvaHolding *b = pva_tensors_holdings(read, tile < read->n_tiles ? tile : PVA_NONE, &n[1]);
    g_assert_cmpmem(a, n[0] * sizeof *a, b, n[1] * sizeof *b);
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_unsetenv("TILESCOPE_CACHE_MB");
  pva_index_set_threshold(0);
  g_test_add_func("/index/second-open-builds-nothing", test_second_open_builds_nothing);
  g_test_add_func("/index/small-report-gets-no-index", test_small_report_gets_no_index);
  g_test_add_func("/index/changed-report-is-indexed-again", test_changed_report_is_indexed_again);
  g_test_add_func("/index/report-that-changes-meanwhile-leaves-no-index",
                  test_report_that_changes_meanwhile_leaves_no_index);
  g_test_add_func("/index/any-damaged-byte-or-length-is-noticed", test_any_damaged_byte_or_length_is_noticed);
  g_test_add_func("/index/index-of-another-version-is-not-opened", test_index_of_another_version_is_not_opened);
  g_test_add_func("/index/index-appears-only-when-whole", test_index_appears_only_when_whole);
  g_test_add_func("/index/part-that-warns-is-not-kept", test_part_that_warns_is_not_kept);
  g_test_add_func("/index/least-recently-used-goes-first", test_least_recently_used_goes_first);
  g_test_add_func("/index/unusable-or-full-folder-costs-only-speed", test_unusable_or_full_folder_costs_only_speed);
  g_test_add_func("/index/indexed-tensors-equal-those-read", test_indexed_tensors_equal_those_read);
  return g_test_run();
}
