/* A profile with something missing or wrong: a message, and the rest still opens. */
#include <sqlite3.h>

#include "core/questions.h"
#include "core/tour.h"
#include "pva/model/figures.h"
#include "pva/model/memory.h"
#include "pva/model/programs.h"
#include "pva/model/variables.h"
#include "support/support.h"

#define TINY "tiles=4 layers=1 iterations=1 all-programs=1 framework=none"
#define EVERYTHING                                                                                                     \
  (PVA_HAS_MEMORY | PVA_HAS_CATEGORIES | PVA_HAS_VARIABLES | PVA_HAS_LIVENESS | PVA_HAS_PROGRAMS | PVA_HAS_TRACE)

/* What cannot do without a table. Any other table, or column of one, may cost no part at all. */
static guint needs(const char *table) {
  static const struct {
    guint feature;
    const char *tables;
  } features[] = {
      {PVA_HAS_MEMORY, " memory_by_tile "},
      {PVA_HAS_CATEGORIES, " memory_by_category "},
      {PVA_HAS_VARIABLES, " vars_info "},
      {PVA_HAS_PROGRAMS, " programs "},
      {PVA_HAS_TRACE, " steps steps_by_ipu "},
      {PVA_HAS_LIVENESS, " depth_first_steps eq_classes eq_class_step memory_not_always_live_by_step_and_ipu "
                         "unlowered_vars var_bytes_by_eq_class "},
  };
  g_autofree char *word = g_strdup_printf(" %s ", table);
  for (guint i = 0; i < G_N_ELEMENTS(features); i++)
    if (strstr(features[i].tables, word))
      return features[i].feature;
  return 0;
}

static int add_row(void *rows, int n, char **cells, char **names) {
  g_ptr_array_add(rows, g_strdup(cells[0]));
  return 0;
}

static GPtrArray *list(const char *path, const char *query, const char *table) {
  sqlite3 *db;
  GPtrArray *rows = g_ptr_array_new_with_free_func(g_free);
  char *sql = sqlite3_mprintf(query, table);
  sqlite3_open(path, &db);
  g_assert_cmpint(sqlite3_exec(db, sql, add_row, rows, NULL), ==, SQLITE_OK);
  sqlite3_close(db);
  sqlite3_free(sql);
  return rows;
}

static const char *tiny(void) {
  return test_path(test_synthetic(TINY), "profile.pop");
}

/* Where something may be lost, so may what it needs; nothing else. Whatever remains has the right figures. */
static void assert_costs_only(const char *path, const char *table, const char *change, gint64 total) {
  g_autoptr(GError) error = NULL;
  g_autoptr(PvaReport) report = pva_report_open(path, NULL, &error);
  if (!report)
    g_error("%s: %s", change, error->message);
  guint lost = EVERYTHING & ~tour_parts(report).loaded & ~needs(table);
  if (lost)
    g_error("%s costs the features %#x", change, lost);
  tour_details(report);
  const PvaMemory *memory = pva_report_memory(report, NULL);
  if (memory && memory->totals[PVA_MEMORY_TOTAL] != PVA_MISSING)
    g_assert_cmpint(memory->totals[PVA_MEMORY_TOTAL], ==, total);
}

static void test_any_table_can_be_missing_or_empty(void) {
  const char *source = tiny();
  gint64 total = test_sql_number(source, "SELECT sum(total) FROM memory_by_tile");
  g_autoptr(GPtrArray) tables = list(source, "SELECT name FROM sqlite_schema WHERE type = %Q", "table");
  g_assert_cmpuint(tables->len, ==, 67);
  const char *folder = test_folder();
  for (guint i = 0; i < tables->len * 2; i++) {
    g_autofree char *change = g_strconcat(i % 2 ? "DELETE FROM " : "DROP TABLE ", tables->pdata[i / 2], NULL);
    const char *path = test_copy(source, folder, "profile.pop");
    test_sql_run(path, "%s", change);
    assert_costs_only(path, tables->pdata[i / 2], change, total);
  }
}

/* A column is hidden by giving it another name of the same length in the file, as SQLite will not drop a key. */
static void hide_column(char *bytes, gsize length, const char *definition, const char *column) {
  g_autofree char *pattern = g_strdup_printf("\\b%s\\b", column);
  g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
  g_autofree char *other = g_strnfill(strlen(column), 'z');
  const char *body = strchr(definition, '(');
  g_autofree char *hidden = g_regex_replace_literal(regex, body, -1, 0, other, 0, NULL);
  char *found = memmem(bytes, length, definition, strlen(definition));
  g_assert_nonnull(found);
  memmove(found + (body - definition), hidden, strlen(body));
}

static void test_any_column_can_be_missing(void) {
  const char *source = tiny();
  gint64 total = test_sql_number(source, "SELECT sum(total) FROM memory_by_tile");
  g_autoptr(GPtrArray) indexes = list(source, "SELECT name FROM sqlite_schema WHERE type = %Q AND sql > ''", "index");
  for (guint i = 0; i < indexes->len; i++)
    test_sql_run(source, "DROP INDEX %s", (char *)indexes->pdata[i]);
  test_sql_run(source, "VACUUM");
  g_autofree char *whole = NULL;
  gsize length;
  g_assert_true(g_file_get_contents(source, &whole, &length, NULL));
  const char *folder = test_folder();
  g_autoptr(GPtrArray) tables = list(source, "SELECT name FROM sqlite_schema WHERE type = %Q", "table");
  for (guint t = 0; t < tables->len; t++) {
    const char *table = tables->pdata[t];
    g_autoptr(GPtrArray) definition = list(source, "SELECT sql FROM sqlite_schema WHERE name = %Q", table);
    g_autoptr(GPtrArray) columns = list(source, "SELECT name FROM pragma_table_info(%Q)", table);
    for (guint c = 0; c < columns->len; c++) {
      g_autofree char *bytes = g_memdup2(whole, length);
      g_autofree char *change = g_strdup_printf("dropping %s.%s", table, (char *)columns->pdata[c]);
      hide_column(bytes, length, definition->pdata[0], columns->pdata[c]);
      assert_costs_only(test_write(folder, "profile.pop", bytes, length), table, change, total);
    }
  }
}

typedef struct {
  const char *name;
  const char *table;
  const char *change;
} Harm;

static const Harm harms[] = {
    {"child-out-of-range", "programs", "children = x'7f7fff' WHERE id = 0"},
    {"program-contains-itself", "programs", "children = x'80' WHERE id = 0"},
    {"calls-form-a-cycle", "function_programs", "program = (SELECT program FROM control_programs WHERE id = 0)"},
    {"call-of-no-function", "program_type_call", "function_id = 99999"},
    {"absurd-program-id", "programs", "id = 4000000000000 WHERE id = 3"},
    {"compute-set-out-of-range", "program_type_on_tile_execute", "compute_set = 99999 WHERE id = 0"},
    {"step-is-its-own-parent", "depth_first_steps", "parent_step_id = id WHERE id = 2"},
    {"absurd-class-id", "eq_classes", "id = 2000000000 WHERE id = 2"},
    {"range-runs-backwards", "eq_class_step", "step_id_from = 9, step_id_to = 1 WHERE rowid = 1"},
    {"tile-out-of-range", "var_bytes_by_eq_class", "tile = 8 WHERE rowid = 3"},
    {"negative-size", "vars_info", "size_bytes = -1 WHERE tile = 0"},
    {"variable-on-the-wrong-tile", "vars_info", "tile = 5 WHERE var_id = 2"},
    {"text-for-a-number", "memory_by_tile", "total_including_gaps = 'lots' WHERE tile = 1"},
    {"null-for-a-size", "vars_info", "size_bytes = NULL WHERE tile = 0"},
    {"null-for-a-class", "var_bytes_by_eq_class", "eq_class_id = NULL WHERE rowid = 3"},
    {"short-blob", "memory_by_category", "interleaved_overlapped = x'81' WHERE rowid = 1"},
    {"blob-of-endless-repeats", "memory_by_compute_set", "padding_bytes = x'7f7f7f7f7f7ffe81'"},
    {"text-for-a-blob", "memory_by_compute_set", "padding_bytes = 'none'"},
    {"ipu-out-of-range", "steps_by_ipu", "ipu = 77 WHERE rowid = (SELECT min(rowid) FROM steps_by_ipu WHERE cycles)"},
};

static void test_harm_is_reported(gconstpointer data) {
  const Harm *harm = data;
  const char *path = tiny();
  test_sql_run(path, "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, 'NOT NULL', '')");
  test_sql_run(path, "UPDATE %s SET %s", harm->table, harm->change);
  assert_costs_only(path, harm->table, harm->change, test_sql_number(path, "SELECT sum(total) FROM memory_by_tile"));
  PvaReport *report = test_open(path);
  Tour tour = tour_parts(report);
  tour_details(report);
  g_assert_cmpuint(tour_questions(report, test_open(tiny()), 3, NULL), >, 0);
  tour_pictures(report, NULL);
  g_assert_true(tour.failed || test_has_warning(report, ""));
}

static void test_misplaced_variable_hides_no_other(void) {
  const char *path = tiny();
  test_sql_run(path, "UPDATE vars_info SET tile = 7 - tile WHERE var_id = (SELECT (max(var_id) + 1) / 2 FROM vars_info)"
                     " OR var_id = 2");
  PvaReport *report = test_open(path);
  for (guint32 tile = 0; tile < 8; tile++) {
    g_autoptr(PvaVariables) variables = pva_report_read_variables(report, tile, NULL);
    g_assert_cmpint(variables->variables->len + 2, >=,
                    test_sql_number(path, "SELECT count(*) FROM vars_info WHERE bitset & 1 AND tile = %u", tile));
  }
}

static void test_invalid_utf8_is_repaired(void) {
  const char *path = tiny();
  test_sql_run(path, "UPDATE programs SET name = CAST(x'61ff' AS TEXT)");
  g_assert_cmpstr(pva_programs_title(pva_report_programs(test_open(path), NULL), 0), ==, "a\uFFFD");
}

static void test_newer_format_opens_with_a_warning(void) {
  const char *path = tiny();
  test_sql_run(path, "UPDATE version_info SET major = 4, minor = 0");
  PvaReport *report = test_open(path);
  g_assert_true(test_has_warning(report, "4.0.0, is newer"));
  g_assert_cmphex(tour_parts(report).loaded & EVERYTHING, ==, EVERYTHING);
}

static void test_view_in_place_of_a_table_is_not_run(void) {
  const char *path = tiny();
  test_sql_run(path, "DROP TABLE memory_by_tile; CREATE VIEW memory_by_tile AS WITH RECURSIVE endless(tile) AS "
                     "(SELECT 0 UNION ALL SELECT tile + 1 FROM endless) SELECT tile FROM endless");
  g_assert_cmphex(tour_parts(test_open(path)).loaded & EVERYTHING, ==, EVERYTHING & ~PVA_HAS_MEMORY);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/damage/any-table-can-be-missing-or-empty", test_any_table_can_be_missing_or_empty);
  g_test_add_func("/damage/any-column-can-be-missing", test_any_column_can_be_missing);
  g_test_add_func("/damage/misplaced-variable-hides-no-other", test_misplaced_variable_hides_no_other);
  g_test_add_func("/damage/invalid-utf8-is-repaired", test_invalid_utf8_is_repaired);
  g_test_add_func("/damage/newer-format-opens-with-a-warning", test_newer_format_opens_with_a_warning);
  g_test_add_func("/damage/view-in-place-of-a-table-is-not-run", test_view_in_place_of_a_table_is_not_run);
  for (guint i = 0; i < G_N_ELEMENTS(harms); i++) {
    g_autofree char *name = g_strconcat("/damage/is-reported/", harms[i].name, NULL);
    g_test_add_data_func(name, &harms[i], test_harm_is_reported);
  }
  return g_test_run();
}
