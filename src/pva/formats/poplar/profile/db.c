#include "pva/formats/poplar/profile/db.h"

#include "pva/formats/poplar/profile/file-vfs.h"

#define HEADER_BYTES 100
#define ROWS_PER_PROGRESS 8192

typedef struct PopConnection {
  sqlite3 *handle;
  GHashTable *statements; /* "table columns tail" → sqlite3_stmt */
} PopConnection;

struct PopDb {
  PvaFile *file;
  guint32 application_id;
  GHashTable *tables; /* name → set of column names */
  GAsyncQueue *idle;  /* PopConnection */
};

static void finalize_statement(gpointer statement) {
  sqlite3_finalize(statement);
}

static void free_connection(gpointer data) {
  PopConnection *connection = data;
  g_hash_table_unref(connection->statements);
  sqlite3_close(connection->handle);
  g_free(connection);
}

static gboolean fail_with_result(PopDb *db, int result, const char *table, GError **error) {
  if (!pva_file_check(db->file, error))
    return FALSE;
  if (result == SQLITE_IOERR && pva_file_last_failure(db->file))
    return pva_file_fail(db->file, pva_file_last_failure(db->file), error);
  if (result == SQLITE_TOOBIG || result == SQLITE_NOMEM)
    return pva_fail(error, PVA_ERROR_LIMIT,
                    _("“%s” holds a value in table %s that is too large (the limit is 256 MB)."),
                    pva_file_name(db->file), table);
  return pva_fail(error, PVA_ERROR_DAMAGED,
                  _("Cannot read table %s of “%s”: %s. Copy the report again, or run the program again to rewrite it."),
                  table, pva_file_name(db->file), sqlite3_errstr(result));
}

gboolean pop_db_fail_damaged(PopDb *db, const char *table, GError **error) {
  return pva_file_check(db->file, error) &&
         pva_fail(error, PVA_ERROR_DAMAGED,
                  _("Table %s of “%s” holds values that make no sense, so what needs them is left out. Run the program "
                    "again to rewrite the report."),
                  table, pva_file_name(db->file));
}

static PopConnection *take_connection(PopDb *db, GError **error) {
  PopConnection *connection = g_async_queue_try_pop(db->idle);
  if (connection)
    return connection;
  connection = g_new0(PopConnection, 1);
  connection->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize_statement);
  int result = pop_vfs_connect(db->file, &connection->handle);
  if (result == SQLITE_OK)
    return connection;
  free_connection(connection);
  fail_with_result(db, result, "sqlite_schema", error);
  return NULL;
}

static guint32 big_endian(const guint8 *bytes, guint length) {
  guint32 value = 0;
  for (guint i = 0; i < length; i++)
    value = value << 8 | bytes[i];
  return value;
}

static gboolean check_header(PopDb *db, GError **error) {
  static const char magic[] = "SQLite format 3";
  const char *name = pva_file_name(db->file);
  guint8 header[HEADER_BYTES] = {0};
  gssize got = pva_file_read(db->file, 0, header, sizeof header, error);
  if (got < 0)
    return FALSE;
  if (got == 0)
    return pva_fail(error, PVA_ERROR_NOT_A_REPORT,
                    _("“%s” is empty. Wait until the program has compiled, or copy the file again."), name);
  if (memcmp(header, magic, MIN((gsize)got, sizeof magic)) != 0)
    return pva_fail(error, PVA_ERROR_NOT_A_REPORT,
                    _("“%s” is not an SQLite database, so it is not a Poplar profile. Open the profile.pop that Poplar "
                      "wrote, or its folder."),
                    name);
  gint64 page_bytes = big_endian(header + 16, 2) == 1 ? 65536 : big_endian(header + 16, 2);
  gboolean states_size = big_endian(header + 24, 4) == big_endian(header + 92, 4);
  gint64 expected = MAX(HEADER_BYTES, page_bytes * (states_size ? big_endian(header + 28, 4) : 1));
  if (pva_file_size(db->file) < expected)
    return pva_fail(error, PVA_ERROR_DAMAGED,
                    _("“%s” is cut short: it has %s of %s. Copy it again, or wait until it has been written."), name,
                    pva_exact(PVA_UNIT_BYTES, pva_file_size(db->file)).text, pva_exact(PVA_UNIT_BYTES, expected).text);
  db->application_id = big_endian(header + 68, 4);
  return TRUE;
}

static void add_table(PopDb *db, sqlite3 *handle, const char *table) {
  char *sql = sqlite3_mprintf("SELECT * FROM \"%w\"", table);
  sqlite3_stmt *statement = NULL;
  if (sqlite3_prepare_v2(handle, sql, -1, &statement, NULL) == SQLITE_OK) {
    GHashTable *columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < sqlite3_column_count(statement); i++)
      g_hash_table_add(columns, g_strdup(sqlite3_column_name(statement, i)));
    g_hash_table_insert(db->tables, g_strdup(table), columns);
  }
  sqlite3_finalize(statement);
  sqlite3_free(sql);
}

static gboolean read_schema(PopDb *db, GError **error) {
  PopConnection *connection = take_connection(db, error);
  if (!connection)
    return FALSE;
  sqlite3_stmt *statement = NULL;
  int result = sqlite3_prepare_v2(connection->handle,
                                  "SELECT name FROM sqlite_schema WHERE type = 'table' AND typeof(name) = 'text'", -1,
                                  &statement, NULL);
  if (result == SQLITE_OK)
    while ((result = sqlite3_step(statement)) == SQLITE_ROW)
      add_table(db, connection->handle, (const char *)sqlite3_column_text(statement, 0));
  sqlite3_finalize(statement);
  g_async_queue_push(db->idle, connection);
  return result == SQLITE_DONE || fail_with_result(db, result, "sqlite_schema", error);
}

PopDb *pop_db_open(const char *path, GError **error) {
  g_autoptr(PopDb) db = g_new0(PopDb, 1);
  db->tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
  db->idle = g_async_queue_new_full(free_connection);
  db->file = pva_file_open(path, error);
  return db->file && check_header(db, error) && read_schema(db, error) ? g_steal_pointer(&db) : NULL;
}

void pop_db_free(PopDb *db) {
  if (!db)
    return;
  g_async_queue_unref(db->idle);
  g_hash_table_unref(db->tables);
  pva_file_unref(db->file);
  g_free(db);
}

PvaFile *pop_db_file(PopDb *db) {
  return db->file;
}

guint32 pop_db_application_id(PopDb *db) {
  return db->application_id;
}

gboolean pop_db_has(PopDb *db, const char *table, const char *column) {
  GHashTable *columns = g_hash_table_lookup(db->tables, table);
  return columns && (!column || g_hash_table_contains(columns, column));
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char **pop_db_tables(PopDb *db) {
  guint n;
  gpointer *names = g_hash_table_get_keys_as_array(db->tables, &n);
  qsort(names, n, sizeof *names, compare_names);
  return (const char **)names;
}

gboolean pop_db_has_rows(PopDb *db, const char *table) {
  g_autoptr(PopRows) rows = pop_db_select(db, table, "1", "LIMIT 1", NULL);
  /* A table that cannot be read counts as having rows, so that whatever needs it reports the damage. */
  return pop_rows_next(rows) || !pop_rows_finish(rows, NULL);
}

guint32 pop_db_id_limit(PopDb *db, const char *table, const char *column) {
  g_autofree char *highest = g_strdup_printf("max(%s)", column);
  g_autoptr(PopRows) last = pop_db_select(db, table, highest, NULL, NULL);
  gint64 limit = pop_rows_next(last) ? pva_add(MAX(pop_rows_number(last, 0), -1), 1) : 0;
  if (limit <= 4096)
    return limit;
  g_autoptr(PopRows) count = pop_db_select(db, table, "count(*)", NULL, NULL);
  return pop_rows_next(count) ? MIN(MIN(limit, pop_rows_number(count, 0) * 4 + 4096), G_MAXINT32) : 0;
}

static char *compose(PopDb *db, const char *table, const char *columns, const char *tail) {
  GString *sql = g_string_new("SELECT ");
  g_auto(GStrv) names = g_strsplit(columns, ",", -1);
  for (GStrv name = names; *name; name++) {
    g_string_append(sql, name == names ? "" : ",");
    if (pop_db_has(db, table, *name))
      g_string_append_printf(sql, "`%s`", *name);
    else
      g_string_append(sql, strpbrk(*name, "(*") || g_str_equal(*name, "rowid") ? *name : "NULL");
  }
  char *rest = sqlite3_mprintf(" FROM \"%w\" %s", table, tail);
  g_string_append(sql, rest);
  sqlite3_free(rest);
  return g_string_free(sql, FALSE);
}

PopRows *pop_db_select(PopDb *db, const char *table, const char *columns, const char *tail, GError **error) {
  gpointer table_name;
  if (!g_hash_table_lookup_extended(db->tables, table, &table_name, NULL)) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("“%s” has no table %s. A newer Poplar SDK may record it."),
             pva_file_name(db->file), table);
    return NULL;
  }
  PopConnection *connection = take_connection(db, error);
  if (!connection)
    return NULL;
  g_autoptr(PopRows) rows = g_new(PopRows, 1);
  g_autofree char *key = g_strjoin(" ", table, columns, tail, NULL);
  *rows = (PopRows){g_hash_table_lookup(connection->statements, key), db, connection, table_name, .result = SQLITE_ROW};
  if (!rows->statement) {
    g_autofree char *sql = compose(db, table, columns, tail ? tail : "");
    int result = sqlite3_prepare_v3(connection->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &rows->statement, NULL);
    if (result != SQLITE_OK) {
      fail_with_result(db, result, table, error);
      return NULL;
    }
    g_hash_table_insert(connection->statements, g_steal_pointer(&key), rows->statement);
  }
  return g_steal_pointer(&rows);
}

static int is_cancelled(void *cancellable) {
  return g_cancellable_is_cancelled(cancellable);
}

PopRows *pop_db_scan(PopDb *db, PvaReport *report, const char *table, const char *columns, const char *tail,
                     GError **error) {
  PopRows *rows = pop_db_select(db, table, columns, tail, error);
  if (!rows)
    return NULL;
  g_autoptr(PopRows) last = pop_db_select(db, table, "max(rowid)", NULL, NULL);
  rows->n_expected = pop_rows_next(last) ? pop_rows_id(last, 0) : PVA_NONE;
  rows->report = report;
  rows->cancellable = pva_report_cancellable(report);
  sqlite3_progress_handler(rows->connection->handle, 20000, is_cancelled, rows->cancellable);
  return rows;
}

PopRows *pop_db_lookup(PopDb *db, const char *table, const char *columns, gint64 rowid, GError **error) {
  g_autoptr(PopRows) rows = pop_db_select(db, table, columns, "WHERE rowid = ?", error);
  if (!rows)
    return NULL;
  sqlite3_bind_int64(rows->statement, 1, rowid);
  gboolean found = pop_rows_next(rows);
  if (!pop_rows_finish(rows, error))
    return NULL;
  if (!found)
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report does not record this in table %s."), table);
  return found ? g_steal_pointer(&rows) : NULL;
}

gboolean pop_rows_next(PopRows *rows) {
  if (!rows || rows->result != SQLITE_ROW)
    return FALSE;
  rows->result = sqlite3_step(rows->statement);
  if (++rows->n_read % ROWS_PER_PROGRESS == 0 && rows->report)
    pva_report_set_progress(rows->report, (double)rows->n_read / MAX(rows->n_expected, 1));
  return rows->result == SQLITE_ROW;
}

gboolean pop_rows_seek(PopRows *rows, gint64 parameter) {
  if (!rows || (rows->result != SQLITE_ROW && rows->result != SQLITE_DONE))
    return FALSE;
  sqlite3_reset(rows->statement);
  sqlite3_bind_int64(rows->statement, 1, parameter);
  rows->result = SQLITE_ROW;
  return pop_rows_next(rows);
}

gboolean pop_rows_finish(PopRows *rows, GError **error) {
  if (!rows)
    return TRUE;
  if (g_cancellable_set_error_if_cancelled(rows->cancellable, error))
    return FALSE;
  if (rows->result != SQLITE_ROW && rows->result != SQLITE_DONE)
    return fail_with_result(rows->db, rows->result, rows->table, error);
  return pva_file_check(rows->db->file, error);
}

void pop_rows_free(PopRows *rows) {
  if (!rows)
    return;
  sqlite3_reset(rows->statement);
  sqlite3_progress_handler(rows->connection->handle, 0, NULL, NULL);
  g_async_queue_push(rows->db->idle, rows->connection);
  g_free(rows);
}

const char *pop_rows_text(PopRows *rows, int column) {
  return (const char *)sqlite3_column_text(rows->statement, column);
}

PopBlob pop_rows_blob(PopRows *rows, int column) {
  if (sqlite3_column_type(rows->statement, column) != SQLITE_BLOB)
    return (PopBlob){NULL, 0};
  const guint8 *data = sqlite3_column_blob(rows->statement, column);
  return data ? (PopBlob){data, sqlite3_column_bytes(rows->statement, column)} : (PopBlob){(const guint8 *)"", 0};
}
