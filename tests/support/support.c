#include "support/support.h"

#include <glib/gstdio.h>
#include <json.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "synth/synth.h"

static char *until_the_end(char *text) {
  g_test_queue_free(text);
  return text;
}

void test_init(int *argc, char ***argv) {
  g_test_init(argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
}

void test_assert_contains(const char *location, const char *text, const char *part) {
  if (!text || !strstr(text, part))
    g_error("%s: “%s” is not in “%s”", location, part, text ? text : "(nothing)");
}

const char *test_path(const char *folder, const char *name) {
  return until_the_end(g_build_filename(folder, name, NULL));
}

static gboolean is_empty_folder(const char *path) {
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  return folder && !g_dir_read_name(folder);
}

const char *test_sample(const char *name) {
  const char *path = test_path(SAMPLES_DIR, name);
  g_autofree char *parent = g_path_get_dirname(path);
  if (g_file_test(SAMPLES_DIR, G_FILE_TEST_IS_DIR) && !is_empty_folder(path) && !is_empty_folder(parent))
    return path;
  g_test_skip("the real samples are not beside this checkout");
  return NULL;
}

const char *test_folder(void) {
  g_assert_cmpint(g_mkdir_with_parents(g_get_user_runtime_dir(), 0700), ==, 0);
  char *folder = g_mkdtemp(until_the_end(g_build_filename(g_get_user_runtime_dir(), "XXXXXX", NULL)));
  g_assert_nonnull(folder);
  return folder;
}

const char *test_synthetic(const char *settings) {
  const char *folder = test_folder();
  g_autoptr(GError) error = NULL;
  synth_write_report(folder, settings, NULL, &error);
  g_assert_no_error(error);
  return folder;
}

const char *test_write(const char *folder, const char *name, const void *contents, gssize length) {
  const char *path = test_path(folder, name);
  g_assert_cmpint(g_mkdir_with_parents(until_the_end(g_path_get_dirname(path)), 0700), ==, 0);
  gsize size = length < 0 ? strlen(contents) : (gsize)length;
  FILE *file = fopen(path, "wb");
  g_assert_nonnull(file);
  g_assert_cmpuint(size ? fwrite(contents, 1, size, file) : 0, ==, size);
  g_assert_cmpint(fclose(file), ==, 0);
  return path;
}

const char *test_read(const char *path) {
  char *contents;
  g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
  g_test_queue_free(contents);
  return contents;
}

const char *test_copy(const char *source, const char *folder, const char *name) {
  g_autofree char *contents = NULL;
  gsize length;
  g_assert_true(g_file_get_contents(source, &contents, &length, NULL));
  return test_write(folder, name, contents, length);
}

PvaReport *test_open(const char *path) {
  g_autoptr(GError) error = NULL;
  PvaReport *report = pva_report_open(path, NULL, &error);
  g_assert_no_error(error);
  g_test_queue_destroy((GDestroyNotify)pva_report_unref, report);
  return report;
}

static int keep_first_cell(void *result, int n_columns, char **cells, char **names) {
  *(gint64 *)result = cells[0] ? g_ascii_strtoll(cells[0], NULL, 10) : PVA_MISSING;
  return 1;
}

static gint64 run_sql(const char *database, int flags, const char *sql) {
  sqlite3 *connection;
  gint64 first = PVA_MISSING;
  g_assert_cmpint(sqlite3_open_v2(database, &connection, flags, NULL), ==, SQLITE_OK);
  sqlite3_exec(connection, "PRAGMA synchronous = OFF", NULL, NULL, NULL);
  int result = sqlite3_exec(connection, sql, flags == SQLITE_OPEN_READONLY ? keep_first_cell : NULL, &first, NULL);
  if (result != SQLITE_OK && result != SQLITE_ABORT)
    g_error("%s: %s", sql, sqlite3_errmsg(connection));
  sqlite3_close(connection);
  return first;
}

void test_sql_run(const char *database, const char *format, ...) {
  va_list args;
  va_start(args, format);
  run_sql(database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, until_the_end(g_strdup_vprintf(format, args)));
  va_end(args);
}

gint64 test_sql_number(const char *database, const char *format, ...) {
  va_list args;
  va_start(args, format);
  gint64 number = run_sql(database, SQLITE_OPEN_READONLY, until_the_end(g_strdup_vprintf(format, args)));
  va_end(args);
  return number;
}

gint64 test_cache_size(void) {
  g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "tilescope", "indexes", NULL);
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  gint64 bytes = 0;
  GStatBuf status;
  for (const char *name; dir && (name = g_dir_read_name(dir));)
    bytes += g_stat(test_path(folder, name), &status) == 0 ? MIN(status.st_size, status.st_blocks * 512) : 0;
  return bytes;
}

const PvaFact *test_find_fact(const PvaFacts *facts, const char *label) {
  for (guint i = 0; i < facts->facts->len; i++)
    if (g_strcmp0(pva_facts_nth(facts, i)->label, label) == 0)
      return pva_facts_nth(facts, i);
  return NULL;
}

guint test_table_row(const PvaTable *table, const char *name) {
  PvaText buffer;
  for (guint row = 0; row < table->n_rows; row++)
    if (g_str_equal(pva_table_format(table, row, 0, &buffer), name))
      return row;
  g_error("the table has no row “%s”", name);
}

static guint column_of(const PvaTable *table, guint row, const char *key) {
  guint column = pva_table_find_column(table, key);
  if (column == PVA_NONE || row >= table->n_rows)
    g_error("the table has no column “%s” in row %u", key, row);
  return column;
}

gint64 test_table_number(const PvaTable *table, guint row, const char *key) {
  return pva_table_number(table, row, column_of(table, row, key));
}

const char *test_table_text(const PvaTable *table, guint row, const char *key) {
  return pva_table_text(table, row, column_of(table, row, key));
}

gboolean test_has_warning(PvaReport *report, const char *text) {
  g_auto(GStrv) warnings = pva_report_warnings(report);
  for (GStrv warning = warnings; warning && *warning; warning++)
    if (strstr(*warning, text))
      return TRUE;
  return FALSE;
}

static const char *cli_locale;

void test_cli_set_locale(const char *locale) {
  cli_locale = locale;
}

static TestRun run_cli(const char *first, va_list args, const char *last) {
  g_autoptr(GPtrArray) argv = g_ptr_array_new_null_terminated(8, NULL, TRUE);
  g_ptr_array_add(argv, CLI_PATH);
  for (const char *argument = first; argument; argument = va_arg(args, const char *))
    g_ptr_array_add(argv, (gpointer)argument);
  g_ptr_array_add(argv, (gpointer)last);
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "XDG_CACHE_HOME", g_get_user_cache_dir(), TRUE);
  environment = g_environ_setenv(environment, "LC_ALL", cli_locale ? cli_locale : "C.UTF-8", TRUE);
  environment = g_environ_unsetenv(environment, "LANGUAGE");
  char *out;
  char *err;
  int status;
  g_autoptr(GError) error = NULL;
  g_spawn_sync(NULL, (char **)argv->pdata, environment, 0, NULL, NULL, &out, &err, &status, &error);
  g_assert_no_error(error);
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 2)
    g_error("tilescope-cli crashed: %s", err);
  return (TestRun){WEXITSTATUS(status), until_the_end(out), until_the_end(err)};
}

TestRun test_cli(const char *first, ...) {
  va_list args;
  va_start(args, first);
  TestRun run = run_cli(first, args, NULL);
  va_end(args);
  return run;
}

static void release_json(gpointer root) {
  json_object_put(root);
}

json_object *test_cli_json(const char *first, ...) {
  va_list args;
  va_start(args, first);
  TestRun run = run_cli(first, args, "--json");
  va_end(args);
  json_object *root = json_tokener_parse(run.out);
  if (run.status != 0 || !root)
    g_error("tilescope-cli gave status %d and no JSON: %s", run.status, run.err);
  g_test_queue_destroy(release_json, root);
  return root;
}

gint64 test_json_number(json_object *root, const char *pointer) {
  json_object *value = NULL;
  if (json_pointer_get(root, pointer, &value) != 0 || (value && !json_object_is_type(value, json_type_int)))
    g_error("there is no integer at %s", pointer);
  return value ? json_object_get_int64(value) : PVA_MISSING;
}

/* Sanitizers reserve more address space than any cap. */
void test_cap_memory(gboolean capped) {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  g_autofree char *pages = NULL;
  struct rlimit limit;
  g_assert_true(g_file_get_contents("/proc/self/statm", &pages, NULL, NULL) && getrlimit(RLIMIT_AS, &limit) == 0);
  limit.rlim_cur = capped ? g_ascii_strtoull(pages, NULL, 10) * getpagesize() + (128 << 20) : limit.rlim_max;
  setrlimit(RLIMIT_AS, &limit);
#endif
}
