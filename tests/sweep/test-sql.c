/* `query`: its tables are the JSON of the other commands, and it can only read. */
#include <json.h>

#include "pva/analysis/sql/statement.h"
#include "pva/analysis/sql/tables.h"
#include "pva/model/liveness.h"
#include "pva/model/memory.h"
#include "pva/model/trace/trace.h"
#include "support/support.h"

#define SMALL "tiles=8 layers=2 runs=3"

static json_object *rows_of(const char *path, const char *sql) {
  return json_object_object_get(test_cli_json("query", path, sql, NULL), "rows");
}

/* The first cell. */
static gint64 ask(PvaReport *report, const char *sql) {
  g_autoptr(GError) error = NULL;
  g_autoptr(PvaStatement) statement = pva_statement_new(report, sql, NULL, &error);
  sqlite3_stmt *row = statement ? pva_statement_next(statement, &error) : NULL;
  g_assert_no_error(error);
  return sqlite3_column_type(row, 0) == SQLITE_NULL ? PVA_MISSING : sqlite3_column_int64(row, 0);
}

static void assert_same_value(const char *key, json_object *stated, json_object *queried) {
  g_autofree char *where = g_strdup_printf("%s: %s", key, json_object_to_json_string(stated));
  if (json_object_is_type(stated, json_type_double))
    g_assert_cmpfloat_with_epsilon(json_object_get_double(queried), json_object_get_double(stated), 1e-6);
  else if (json_object_is_type(stated, json_type_boolean))
    g_assert_cmpint(json_object_get_int(queried), ==, json_object_get_boolean(stated));
  else if (!json_object_equal(stated, queried))
    g_error("%s in the JSON, but %s in SQL", where, json_object_to_json_string(queried));
}

/* Returns how many rows were compared. */
static guint assert_tables_are_the_json(const char *path) {
  static const struct {
    const char *from;
    const char *key;
    const char *command[3];
  } tables[] = {
      {"tiles", "tiles", {"memory"}},
      {"ipus", "ipus", {"memory"}},
      {"allocators", "allocators", {"memory"}},
      {"variables", "variables", {"memory", "--list=variables"}},
      {"tile_variables WHERE tile = 0", "variables", {"memory", "--list=variables", "--tile=0"}},
      {"compute_sets", "compute_sets", {"memory", "--list=compute-sets"}},
      {"vertices", "vertices", {"memory", "--list=vertices"}},
      {"exchanges", "exchanges", {"memory", "--list=exchanges"}},
      {"not_always_live_variables WHERE step = 3", "not_always_live_variables", {"liveness", "--step=3"}},
      {"programs", "programs", {"program"}},
      {"operations", "operations", {"operations"}},
      {"nodes", "nodes", {"graph"}},
      {"edges", "edges", {"graph"}},
      {"device_times", "devices", {"trace"}},
      {"runs", "runs", {"trace"}},
      {"runs", "run_list", {"summary"}},
      {"devices", "devices", {"summary"}},
      {"modules", "modules", {"summary"}},
      {"compilation_options", "compilation_options", {"summary"}},
      {"target_options", "target_options", {"summary"}},
      {"execution_options", "execution_options", {"summary"}},
  };
  guint n_compared = 0;
  for (guint t = 0; t < G_N_ELEMENTS(tables); t++) {
    const char *const *command = tables[t].command;
    g_autofree char *sql = g_strconcat("SELECT * FROM ", tables[t].from, NULL);
    g_test_message("%s: %s", path, sql);
    json_object *rows = rows_of(path, sql);
    json_object *output = json_tokener_parse(test_cli(command[0], path, "--json", command[1], command[2], NULL).out);
    json_object *stated = json_object_object_get(output, tables[t].key);
    gsize n_stated = json_object_is_type(stated, json_type_array) ? json_object_array_length(stated) : 0;
    if (n_stated > 0)
      g_assert_cmpuint(json_object_array_length(rows), ==, n_stated);
    for (gsize i = 0; i < n_stated; i++, n_compared++) {
      json_object_object_foreach(json_object_array_get_idx(stated, i), key, value) {
        json_object *queried;
        if (!json_object_object_get_ex(json_object_array_get_idx(rows, i), key, &queried))
          g_error("the table %s lacks the column %s", tables[t].from, key);
        assert_same_value(key, value, queried);
      }
    }
    json_object_put(output);
  }
  return n_compared;
}

static void test_the_tables_are_the_json(void) {
  g_assert_cmpuint(assert_tables_are_the_json(test_synthetic(SMALL)), >, 500);
  g_assert_cmpuint(assert_tables_are_the_json(TESTS_DIR "/xla/cases/cuda-trace"), >, 5);
}

static void test_the_tables_of_real_reports_are_the_json(void) {
  static const char *const names[] = {"ipu/qr",
                                      "ipu/pi",
                                      "ipu/mnist-pipeline",
                                      "ipu/mmcv-cache",
                                      "jax/cond",
                                      "xla/cnn-4-devices",
                                      "tpu/v4-matmul",
                                      "gpu/v100-tensorflow",
                                      "pytorch/h100-bert"};
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    const char *path = test_sample(names[i]);
    if (path)
      g_assert_cmpuint(assert_tables_are_the_json(path), >, 0);
  }
}

static void test_the_manual_names_every_column(void) {
  g_autofree char *manual = NULL;
  g_assert_true(g_file_get_contents(TESTS_DIR "/../docs/query.md", &manual, NULL, NULL));
  for (const PvaSqlTable *table = pva_sql_tables; table->name; table++) {
    g_autofree char *start = g_strdup_printf("\n| `%s` |", table->name);
    assert_contains(manual, start);
    g_autoptr(GArray) columns = pva_sql_columns(table);
    for (guint c = 0; c < columns->len; c++) {
      g_autofree char *name = g_strdup_printf("`%s`", g_array_index(columns, PvaSqlColumn, c).name);
      if (!strstr(manual, name))
        g_error("docs/query.md lacks %s of %s", name, table->name);
    }
  }
  g_auto(GStrv) blocks = g_strsplit(manual, "```sql\n", -1);
  g_assert_cmpuint(g_strv_length(blocks), >, 3);
  const char *path = test_synthetic(SMALL);
  for (GStrv block = blocks + 1; *block; block++) {
    *strstr(*block, "```") = '\0';
    g_assert_cmpint(test_cli("query", path, *block, NULL).status, ==, 0);
  }
}

static void test_events_are_those_of_the_file(void) {
  const char *path = test_write(
      test_folder(), "a.json",
      "{\"traceEvents\": [{\"ph\": \"X\", \"name\": \"=outer\", \"pid\": 1, \"tid\": 1, \"ts\": 10, \"dur\": 9},"
      "{\"ph\": \"X\", \"name\": \"in\\u001bner\", \"pid\": 1, \"tid\": 1, \"ts\": 12, \"dur\": 2, \"args\": {\"n\": "
      "7}}]}",
      -1);
  const char *sql = "SELECT name, start, end, nanoseconds, cycles, json_extract(arguments, '$.n') AS n, -0.5 AS n "
                    "FROM events";
  g_assert_cmpstr(test_cli("query", path, sql, "--csv", NULL).out, ==,
                  "name,start,end,nanoseconds,cycles,n,n_2\n'=outer,0,9000,9000,,,-0.5\n"
                  "in\\x1bner,2000,4000,2000,,7,-0.5\n");
  g_assert_cmpstr(test_cli("query", path, "SELECT name, start FROM events", "--rows=1", NULL).out, ==,
                  "name    start\n=outer      0\n… and more rows, which --rows 0 lists\n");
}

static void test_events_add_up_to_the_programs_and_the_runs(void) {
  const char *path = test_synthetic(SMALL " ipus=1");
  PvaReport *report = test_open(path);
  g_assert_cmpint(ask(report, "SELECT count(*) FROM events"), ==,
                  test_json_number(test_cli_json("trace", path, NULL), "/steps"));
  g_assert_cmpint(ask(report, "SELECT sum(cycles) FROM events WHERE kind = 'compute'"), ==,
                  ask(report, "SELECT sum(cycles) FROM programs WHERE type = 'OnTileExecute' AND rowid < (SELECT "
                              "min(rowid) FROM programs WHERE root = 'function')"));
  gint64 n_in_run = ask(report, "SELECT count(*) FROM events WHERE run = 1");
  g_assert_cmpint(n_in_run, >, 0);
  g_assert_cmpint(
      test_json_number(test_cli_json("query", path, "SELECT count(*) AS n FROM events", "--run=1", NULL), "/rows/0/n"),
      ==, n_in_run);
}

/* A plus sign keeps SQLite from looking a column up. */
static void test_lookups_find_what_a_scan_does(void) {
  static const char *const joins[] = {
      "events a JOIN events b ON %sa.step = %sb.step",
      "programs p LEFT JOIN events e ON %se.name = %sp.name",
      "programs p CROSS JOIN events e ON %se.name = upper(%sp.name) COLLATE NOCASE",
      "programs p CROSS JOIN events e ON %se.program = %sp.id + 0.0",
      "tiles t CROSS JOIN tile_variables v ON %sv.tile = %st.tile - 1",
      "tiles t CROSS JOIN tile_variables v ON %sv.tile = %st.ipu",
      "tile_variables WHERE %stile IN (1, 3, 99) OR %stile = 3",
  };
  PvaReport *report = test_open(test_synthetic("tiles=4 layers=1 iterations=1"));
  for (guint i = 0; i < G_N_ELEMENTS(joins); i++) {
    g_autofree char *format = g_strconcat("SELECT count(*) FROM ", joins[i], NULL);
    g_autofree char *looked_up = g_strdup_printf(format, "", "");
    g_autofree char *scanned = g_strdup_printf(format, "+", "+");
    g_assert_cmpint(ask(report, looked_up), ==, ask(report, scanned));
    g_assert_cmpint(ask(report, looked_up), >, 0);
  }
  g_assert_cmpint(ask(report, "SELECT count(*) FROM tile_variables WHERE tile = '2'"), ==,
                  ask(report, "SELECT count(*) FROM tile_variables WHERE tile = 2"));
}

static void test_a_join_of_events_takes_steps_in_proportion(void) {
  PvaReport *report = test_open(test_synthetic(SMALL));
  g_autoptr(PvaStatement) statement =
      pva_statement_new(report, "SELECT count(*) FROM events a JOIN events b USING (step)", NULL, NULL);
  sqlite3_stmt *row = pva_statement_next(statement, NULL);
  gint64 n_events = (gint64)pva_report_trace(report, NULL)->n_events;
  g_assert_cmpint(n_events, >, 1000);
  g_assert_cmpint(sqlite3_stmt_status(row, SQLITE_STMTSTATUS_VM_STEP, FALSE), <, n_events * 60);
}

static void test_only_the_named_tables_are_loaded(void) {
  PvaReport *report = test_open(test_synthetic(SMALL));
  g_assert_cmpint(ask(report, "SELECT count(*) FROM devices"), ==, 2);
  g_assert_null(pva_report_peek(report, &pva_memory_part));
  g_assert_cmpint(ask(report, "SELECT count(*) FROM tiles"), ==, 16);
  g_assert_nonnull(pva_report_peek(report, &pva_memory_part));
  g_assert_null(pva_report_peek(report, &pva_trace_part));
  g_assert_null(pva_report_peek(report, &pva_liveness_part));
}

static void test_a_long_result_is_whole(void) {
  json_object *rows =
      rows_of(test_synthetic(SMALL), "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60000) "
                                     "SELECT i, x'00ff' AS blob, 1e999 AS huge, char(34, 10) AS text FROM n");
  g_assert_cmpuint(json_object_array_length(rows), ==, 60000);
  g_assert_cmpstr(json_object_to_json_string_ext(json_object_array_get_idx(rows, 59999), JSON_C_TO_STRING_PLAIN), ==,
                  "{\"i\":60000,\"blob\":\"00ff\",\"huge\":null,\"text\":\"\\\"\\n\"}");
}

static void test_what_was_not_recorded_is_empty_and_damage_fails(void) {
  const char *path = test_synthetic(SMALL " execution=0");
  json_object *result = test_cli_json("query", path, "SELECT * FROM events", NULL);
  g_assert_cmpuint(json_object_array_length(json_object_object_get(result, "rows")), ==, 0);
  assert_contains(json_object_to_json_string(json_object_object_get(result, "warnings")), "outputExecutionProfile");
  test_sql_run(test_path(path, "profile.pop"), "ALTER TABLE memory_by_tile RENAME COLUMN tile TO other");
  TestRun run = test_cli("query", path, "SELECT count(*) FROM tiles", "--json", NULL);
  g_assert_cmpint(run.status, ==, 2);
  g_assert_cmpstr(run.out, ==, "");
}

static void test_mistakes_are_explained(void) {
  static const char *const mistakes[][2] = {
      {"SELECT * FROM tile", "The tables are tiles,"},
      {"SELECT \"byte\" FROM tiles", "no such column: byte"},
      {"SELEKT 1", "syntax error"},
      {"/* nothing */", "empty"},
      {"SELECT 1; SELECT 2", "one statement"},
      {"SELECT ?", "no parameters"},
      {"SELECT zeroblob(300000000)", "too big"},
  };
  const char *path = test_synthetic(SMALL);
  for (guint i = 0; i < G_N_ELEMENTS(mistakes); i++) {
    TestRun run = test_cli("query", path, mistakes[i][0], NULL);
    g_assert_cmpint(run.status, ==, 2);
    assert_contains(run.err, mistakes[i][1]);
  }
  g_assert_cmpint(test_cli("query", path, "SELECT 1; -- done", NULL).status, ==, 0);
  assert_contains(test_cli("query", path, NULL).err, "query REPORT SQL");
  g_assert_cmpint(test_cli("query", path, "SELECT 1", "--layer=none", NULL).status, ==, 2);
}

static char *checksum_of(const char *path) {
  g_autofree char *contents = NULL;
  gsize length;
  g_assert_true(g_file_get_contents(path, &contents, &length, NULL));
  return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)contents, length);
}

/* NEW is a file that is not there, and REPORT the report's own. */
static void test_it_cannot_write_attach_or_load(void) {
  static const char *const statements[] = {
      "CREATE TABLE t(a)",
      "CREATE TEMP TABLE t AS SELECT * FROM tiles",
      "CREATE TEMP VIEW v AS SELECT 1",
      "CREATE VIRTUAL TABLE temp.t USING tiles",
      "INSERT INTO tiles(tile) VALUES (1) RETURNING *",
      "WITH t AS (SELECT 1) DELETE FROM tiles",
      "UPDATE tiles SET bytes = 0",
      "UPDATE sqlite_master SET sql = ''",
      "ATTACH 'NEW' AS other",
      "ATTACH 'REPORT' AS other",
      "ATTACH 'file:NEW?mode=rwc' AS other",
      "VACUUM",
      "VACUUM INTO 'NEW'",
      "VACUUM main INTO 'REPORT'",
      "PRAGMA query_only = OFF",
      "PRAGMA journal_mode = WAL",
      "PRAGMA temp_store_directory = 'NEW'",
      "EXPLAIN PRAGMA writable_schema = ON",
      "SELECT * FROM pragma_database_list",
      "SELECT load_extension('NEW')",
      "SELECT LOAD_EXTENSION('NEW', 'start')",
      "BEGIN EXCLUSIVE",
      "SAVEPOINT s",
      "ANALYZE",
      "REINDEX",
  };
  const char *path = test_path(test_synthetic(SMALL), "profile.pop");
  const char *folder = test_folder();
  g_autofree char *before = checksum_of(path);
  for (guint i = 0; i < 2 * G_N_ELEMENTS(statements); i++) {
    g_autoptr(GString) sql = g_string_new(i % 2 ? "SELECT 1; " : "");
    g_string_append(sql, statements[i / 2]);
    g_string_replace(sql, "NEW", test_path(folder, "new"), 0);
    g_string_replace(sql, "REPORT", path, 0);
    g_test_message("%s", sql->str);
    TestRun run = test_cli("query", path, sql->str, NULL);
    g_assert_cmpint(run.status, ==, 2);
    g_assert_true(strstr(run.err, "can only read") || (i % 2 && strstr(run.err, "one statement")));
  }
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  g_autofree char *after = checksum_of(path);
  g_assert_null(g_dir_read_name(dir));
  g_assert_cmpstr(after, ==, before);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/sql/the-tables-are-the-json", test_the_tables_are_the_json);
  g_test_add_func("/sql/the-tables-of-real-reports-are-the-json", test_the_tables_of_real_reports_are_the_json);
  g_test_add_func("/sql/the-manual-names-every-column", test_the_manual_names_every_column);
  g_test_add_func("/sql/events-are-those-of-the-file", test_events_are_those_of_the_file);
  g_test_add_func("/sql/events-add-up-to-the-programs-and-the-runs", test_events_add_up_to_the_programs_and_the_runs);
  g_test_add_func("/sql/lookups-find-what-a-scan-does", test_lookups_find_what_a_scan_does);
  g_test_add_func("/sql/a-join-of-events-takes-steps-in-proportion", test_a_join_of_events_takes_steps_in_proportion);
  g_test_add_func("/sql/only-the-named-tables-are-loaded", test_only_the_named_tables_are_loaded);
  g_test_add_func("/sql/a-long-result-is-whole", test_a_long_result_is_whole);
  g_test_add_func("/sql/what-was-not-recorded-is-empty-and-damage-fails",
                  test_what_was_not_recorded_is_empty_and_damage_fails);
  g_test_add_func("/sql/mistakes-are-explained", test_mistakes_are_explained);
  g_test_add_func("/sql/it-cannot-write-attach-or-load", test_it_cannot_write_attach_or_load);
  return g_test_run();
}
