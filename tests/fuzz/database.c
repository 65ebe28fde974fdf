/* The readers of SQLite files. An input is a list of edits to a sound database, as random bytes would never get past
 * SQLite itself. */
#include <glib/gstdio.h>
#include <sqlite3.h>

#include "fuzz/target.h"
#include "pva/model/overview.h"

#define MAX_EDITS 12

typedef struct {
  guint8 column[2];
  guint8 row; /* 0 for all */
  guint8 value;
  guint8 bytes[4];
} Edit;

/* `@` is the column, ?1 a small number and ?2 the edit's bytes. After these come deleting the row and changing a byte
 * of the file. */
static const char *const values[] = {
    "NULL",
    "?1",
    "-?1",
    "@ + ?1",
    "@ - ?1",
    "0",
    "1 << ?1 % 64",
    "(1 << ?1 % 63) - 1",
    "9223372036854775807",
    "?1 / 7.0",
    "''",
    "CAST(?2 AS TEXT)",
    "?2",
    "x''",
    "CAST(@ || ?2 AS BLOB)",
    "CAST(?2 || substr(@, 5) AS BLOB)",
    "substr(@, 1, ?1)",
    "rowid",
    "@ || '/' || @",
    "CAST(substr(@, 1, ?1) || substr(?2, 2, 1) || substr(@, ?1 + 2) AS BLOB)",
};
enum { DELETE_ROW = G_N_ELEMENTS(values), CHANGE_BYTE, N_KINDS };

typedef struct {
  GBytes *image;
  GPtrArray *columns; /* a table's name, then a column's, for every column of the tables that have rows */
} Original;

static Original originals[3];

static int add_column(void *columns, int n, char **cells, char **names) {
  g_ptr_array_add(columns, g_strdup(cells[0]));
  g_ptr_array_add(columns, g_strdup(cells[1]));
  return 0;
}

static int add_table(void *columns, int n, char **cells, char **names) {
  g_autofree char *sql = g_strdup_printf(
      "SELECT '%s', name FROM pragma_table_info('%s') WHERE EXISTS (SELECT 1 FROM %s)", cells[0], cells[0], cells[0]);
  return sqlite3_exec(g_ptr_array_index((GPtrArray *)columns, 0), sql, add_column, columns, NULL);
}

/* Takes the database out of the folder, without the constraints that would refuse an edit. */
static void keep(Original *original, const char *folder, const char *name, const char *sql) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  sqlite3 *db;
  sqlite3_open(path, &db);
  g_assert_cmpint(sqlite3_exec(db, sql, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_exec(db,
               "PRAGMA page_size = 1024; VACUUM; PRAGMA writable_schema = ON; "
               "UPDATE sqlite_schema SET sql = replace(sql, 'NOT NULL', '')",
               NULL, NULL, NULL);
  original->columns = g_ptr_array_new();
  g_ptr_array_add(original->columns, db);
  sqlite3_exec(db, "SELECT name FROM sqlite_schema WHERE type = 'table'", add_table, original->columns, NULL);
  sqlite3_close(g_ptr_array_steal_index(original->columns, 0));
  original->image = fuzz_read(folder, name);
  g_unlink(path);
}

static void apply(sqlite3 *db, const GPtrArray *columns, const Edit *edit) {
  guint index = (edit->column[0] << 8 | edit->column[1]) % (columns->len / 2) * 2;
  const char *table = columns->pdata[index];
  guint kind = edit->value % N_KINDS;
  g_autoptr(GString) sql = g_string_new(NULL);
  if (kind < DELETE_ROW)
    g_string_printf(sql, "UPDATE OR REPLACE %s SET @ = %s", table, values[kind]);
  else
    g_string_printf(sql, "DELETE FROM %s", table);
  if (edit->row > 0)
    g_string_append_printf(sql, " WHERE rowid = (SELECT rowid FROM %s LIMIT 1 OFFSET %d %% (SELECT count(*) FROM %s))",
                           table, edit->row - 1, table);
  g_autofree char *quoted = g_strdup_printf("`%s`", (char *)columns->pdata[index + 1]);
  g_string_replace(sql, "@", quoted, 0);
  sqlite3_stmt *statement;
  g_assert_cmpint(sqlite3_prepare_v2(db, sql->str, -1, &statement, NULL), ==, SQLITE_OK);
  sqlite3_bind_int(statement, 1, edit->bytes[0]);
  sqlite3_bind_blob(statement, 2, edit->bytes, sizeof edit->bytes, SQLITE_STATIC);
  sqlite3_step(statement);
  sqlite3_finalize(statement);
}

static void write_edited(const Original *original, const char *folder, const char *name, const guint8 *data,
                         gsize length) {
  const Edit *edits = (const Edit *)data;
  gsize n_edits = MIN(length / sizeof(Edit), MAX_EDITS);
  sqlite3_int64 size = g_bytes_get_size(original->image);
  sqlite3 *db;
  sqlite3_open(":memory:", &db);
  sqlite3_deserialize(db, "main", memcpy(sqlite3_malloc64(size), g_bytes_get_data(original->image, NULL), size), size,
                      size, SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE);
  for (gsize i = 0; i < n_edits; i++)
    if (edits[i].value % N_KINDS != CHANGE_BYTE)
      apply(db, original->columns, &edits[i]);
  guint8 *image = sqlite3_serialize(db, "main", &size, SQLITE_SERIALIZE_NOCOPY);
  for (gsize i = 0; i < n_edits; i++)
    if (edits[i].value % N_KINDS == CHANGE_BYTE)
      image[((edits[i].column[0] << 8 | edits[i].column[1]) * 1024 + edits[i].row) % size] = edits[i].bytes[0];
  fuzz_write(folder, name, image, size);
  sqlite3_close(db);
}

static void add_random_edits(GPtrArray *seeds) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (guint seed = 0; seed < 32; seed++) {
    guint32 words[4 * sizeof(Edit) / sizeof(guint32)];
    for (guint i = 0; i < G_N_ELEMENTS(words); i++)
      words[i] = g_rand_int(random);
    g_ptr_array_add(seeds, g_bytes_new(words, sizeof words));
  }
}

static void prepare_profile(const char *folder, GPtrArray *seeds) {
  fuzz_synthesize(folder, "lightweight=1 framework=none");
  keep(&originals[0], folder, "profile.pop", "");
  fuzz_synthesize(folder, "all-programs=1 framework=none");
  keep(&originals[1], folder, "profile.pop", "");
  add_random_edits(seeds);
}

/* One in eight is a lightweight profile. */
static gboolean run_profile(const char *folder, const guint8 *data, gsize length) {
  write_edited(&originals[length % 8 != 7], folder, "profile.pop", data, length);
  return fuzz_visit(folder, "profile.pop", PVA_HAS_TRACE | PVA_HAS_LIVENESS);
}

static void prepare_cache(const char *folder, GPtrArray *seeds) {
  keep(&originals[2], folder, "profile.pop_cache",
       "CREATE TABLE execution_trace_blocks_v3(id INTEGER PRIMARY KEY, parent_id, tag, ipu, row, name, cycles_from, "
       "cycles_to, step_ids, stream_copy_destination); INSERT INTO execution_trace_blocks_v3 VALUES "
       "(1, NULL, 'FlameGraphNode', 0, 0, 'layer', 0, 30, x'', NULL), "
       "(2, 1, 'OnTileExecute', 0, 1, 'add', 0, 10, x'80', NULL), "
       "(3, 1, 'InternalSync', 0, 1, '', 8, 12, x'81', NULL), "
       "(4, 1, 'DoExchange', 0, 1, 'a/b', 12, 30, x'8283', NULL), "
       "(5, NULL, 'StreamCopyBegin', 1, 0, 'in', 5, 9, x'84', 'Host'), "
       "(6, NULL, 'StreamCopy', 1, 0, 'in', 9, 50, x'85', 'RemoteBuffer')");
  add_random_edits(seeds);
}

static gboolean run_cache(const char *folder, const guint8 *data, gsize length) {
  write_edited(&originals[2], folder, "profile.pop_cache", data, length);
  return fuzz_visit(folder, "profile.pop_cache", PVA_HAS_TRACE);
}

const FuzzTarget fuzz_database_targets[] = {
    {"profile", prepare_profile, run_profile},
    {"popvision-cache", prepare_cache, run_cache},
    {NULL},
};
