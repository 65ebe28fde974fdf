#include "synth/database.h"

#include "synth/blob.h"
#include "synth/schema.h"
#include "synth/synth.h"

#include <sqlite3.h>

/* One statement for many rows saves most of SQLite's cost per row. */
enum { BATCH_ROWS = 32 };

typedef struct {
  const char *name;
  guint columns;
  guint pending_rows;
  SynthValue *pending; /* its texts are in `texts` */
  GStringChunk *texts;
  sqlite3_stmt *insert_batch;
  GHashTable *ids_by_digest;
} Table;

struct SynthDatabase {
  sqlite3 *connection;
  GCancellable *cancellable;
  GError *error;
  GHashTable *tables;
  Table *last_table;
};

static void check(SynthDatabase *database, int status) {
  if (status != SQLITE_OK && status != SQLITE_DONE && database->error == NULL)
    database->error = g_error_new(G_IO_ERROR, status == SQLITE_FULL ? G_IO_ERROR_NO_SPACE : G_IO_ERROR_FAILED, "%s",
                                  sqlite3_errmsg(database->connection));
}

static void execute(SynthDatabase *database, const char *sql) {
  if (database->error == NULL)
    check(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
}

static void drop_pending(Table *table) {
  for (guint i = 0; i < table->pending_rows * table->columns; i++) {
    if (table->pending[i].type == SYNTH_VALUE_BLOB)
      g_clear_pointer(&table->pending[i].blob, g_byte_array_unref);
  }
  g_string_chunk_clear(table->texts);
  table->pending_rows = 0;
}

static void table_free(gpointer data) {
  Table *table = data;
  drop_pending(table);
  sqlite3_finalize(table->insert_batch);
  g_string_chunk_free(table->texts);
  g_hash_table_unref(table->ids_by_digest);
  g_free(table->pending);
  g_free(table);
}

SynthDatabase *synth_database_new(const char *path, GCancellable *cancellable) {
  SynthDatabase *database = g_new0(SynthDatabase, 1);
  database->cancellable = cancellable;
  database->tables = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, table_free);

  /* An absolute path cannot be taken for a URI. */
  g_autofree char *absolute_path = g_canonicalize_filename(path, NULL);
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  check(database, sqlite3_open_v2(absolute_path, &database->connection, flags, NULL));

  g_autoptr(GString) sql = g_string_new("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;");
  g_string_append_printf(sql, "PRAGMA application_id = %d;", SYNTH_APPLICATION_ID);
  for (const SynthTableDefinition *table = synth_tables; table->name != NULL; table++)
    g_string_append_printf(sql, "CREATE TABLE %s (%s);", table->name, table->columns_sql);
  execute(database, sql->str);
  return database;
}

void synth_database_free(SynthDatabase *database) {
  g_hash_table_unref(database->tables);
  sqlite3_close(database->connection);
  g_clear_error(&database->error);
  g_free(database);
}

static Table *find_table(SynthDatabase *database, const char *name, guint columns) {
  if (database->last_table != NULL && database->last_table->name == name)
    return database->last_table;

  Table *table = g_hash_table_lookup(database->tables, name);
  if (table == NULL) {
    table = g_new0(Table, 1);
    table->name = name;
    table->columns = columns;
    table->pending = g_new0(SynthValue, (gsize)BATCH_ROWS * columns);
    table->texts = g_string_chunk_new(512);
    table->ids_by_digest = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_hash_table_insert(database->tables, (gpointer)name, table);
  }
  database->last_table = table;
  return table;
}

/* OR FAIL spares SQLite the journal that it would keep to undo half a statement. */
static sqlite3_stmt *prepare_insert(SynthDatabase *database, const Table *table) {
  g_autoptr(GString) sql = g_string_new(NULL);
  g_string_printf(sql, "INSERT OR FAIL INTO %s VALUES ", table->name);
  for (guint row = 0; row < table->pending_rows; row++) {
    g_string_append(sql, row > 0 ? ",(?" : "(?");
    for (guint column = 1; column < table->columns; column++)
      g_string_append(sql, ",?");
    g_string_append_c(sql, ')');
  }
  sqlite3_stmt *statement = NULL;
  check(database, sqlite3_prepare_v2(database->connection, sql->str, -1, &statement, NULL));
  return statement;
}

static int bind(sqlite3_stmt *statement, int index, const SynthValue *value) {
  if (value->type == SYNTH_VALUE_INT)
    return sqlite3_bind_int64(statement, index, value->integer);
  if (value->type == SYNTH_VALUE_REAL)
    return sqlite3_bind_double(statement, index, value->real);
  if (value->type == SYNTH_VALUE_TEXT)
    return sqlite3_bind_text(statement, index, value->text, -1, SQLITE_STATIC);
  if (value->type == SYNTH_VALUE_NULL || value->blob == NULL)
    return sqlite3_bind_null(statement, index);
  if (value->blob->len == 0)
    return sqlite3_bind_zeroblob(statement, index, 0);
  return sqlite3_bind_blob(statement, index, value->blob->data, value->blob->len, SQLITE_STATIC);
}

static void flush(SynthDatabase *database, Table *table) {
  if (table->pending_rows > 0 && synth_database_is_ok(database)) {
    if (table->pending_rows < BATCH_ROWS)
      g_clear_pointer(&table->insert_batch, sqlite3_finalize);
    if (table->insert_batch == NULL)
      table->insert_batch = prepare_insert(database, table);
    for (guint i = 0; database->error == NULL && i < table->pending_rows * table->columns; i++)
      check(database, bind(table->insert_batch, i + 1, &table->pending[i]));
    if (database->error == NULL)
      check(database, sqlite3_step(table->insert_batch));
    sqlite3_reset(table->insert_batch);
  }
  drop_pending(table);
}

void synth_database_insert(SynthDatabase *database, const char *table, const SynthValue *row, guint columns) {
  Table *target = find_table(database, table, columns);
  g_assert(columns == target->columns);
  SynthValue *pending = target->pending + (gsize)target->pending_rows++ * columns;
  for (guint i = 0; i < columns; i++) {
    pending[i] = row[i];
    if (row[i].type == SYNTH_VALUE_TEXT && row[i].text != NULL)
      pending[i].text = g_string_chunk_insert(target->texts, row[i].text);
  }
  if (target->pending_rows == BATCH_ROWS)
    flush(database, target);
}

guint synth_database_intern_cycles(SynthDatabase *database, const char *table, const guint64 *cycles, guint tiles) {
  /* Keeping digests rather than rows bounds the memory; 64 bits are ample for some million rows. */
  guint64 digest = tiles;
  for (guint tile = 0; tile < tiles; tile++) {
    digest = (digest ^ cycles[tile]) * 0x9e3779b97f4a7c15U;
    digest ^= digest >> 29;
  }

  GHashTable *ids = find_table(database, table, 2)->ids_by_digest;
  gpointer known_id = NULL;
  if (g_hash_table_lookup_extended(ids, &digest, NULL, &known_id))
    return GPOINTER_TO_UINT(known_id);
  guint id = g_hash_table_size(ids);
  g_hash_table_insert(ids, g_memdup2(&digest, sizeof digest), GUINT_TO_POINTER(id));
  SYNTH_INSERT(database, table, V_INT(id), V_BLOB(synth_blob_rle(cycles, tiles)));
  return id;
}

gboolean synth_database_is_ok(SynthDatabase *database) {
  return database->error == NULL && !g_cancellable_set_error_if_cancelled(database->cancellable, &database->error);
}

gboolean synth_database_finish(SynthDatabase *database, GError **error) {
  for (const SynthTableDefinition *definition = synth_tables; definition->name != NULL; definition++) {
    Table *table = g_hash_table_lookup(database->tables, definition->name);
    if (table != NULL)
      flush(database, table);
  }
  execute(database, synth_indexes_sql);
  execute(database, "COMMIT");
  if (database->error == NULL)
    return TRUE;
  g_propagate_error(error, g_error_copy(database->error));
  return FALSE;
}
