#include "pva/analysis/sql/virtual-table.h"

#define WHOLE_TABLE (-1)

/* SQLite makes no index for a virtual table, and a join without one takes the product of its tables' lengths. */
typedef struct {
  guint n_lookups;
  guint32 *first; /* row, by the hash of its value modulo the number of rows */
  guint32 *next;  /* by row */
} Index;

typedef struct {
  sqlite3_vtab base;
  const PvaSqlTable *spec;
  PvaSqlContext *context;
  GArray *columns;  /* PvaSqlColumn */
  PvaSqlRows *rows; /* of a table without parts, once it is loaded */
  Index *indexes;   /* by column */
} Table;

typedef struct {
  sqlite3_vtab_cursor base;
  PvaSqlRows *rows; /* the table's, or one part */
  guint32 row;      /* PVA_NONE at the end */
  const Index *index;
  PvaRange parts; /* that are left, the one in `rows` included */
} Cursor;

static int connect_table(sqlite3 *db, void *context, int argc, const char *const *argv, sqlite3_vtab **made,
                         char **message) {
  const PvaSqlTable *spec = pva_sql_find_table(argv[0]);
  g_autoptr(GArray) columns = pva_sql_columns(spec);
  g_autoptr(GString) declaration = g_string_new("CREATE TABLE x(");
  for (guint c = 0; c < columns->len; c++) {
    const PvaSqlColumn *column = &g_array_index(columns, PvaSqlColumn, c);
    g_string_append_printf(declaration, "\"%s\" %s%s", column->name, pva_sql_type_name(column->type),
                           c + 1 < columns->len ? ", " : ")");
  }
  int code = sqlite3_declare_vtab(db, declaration->str);
  if (code == SQLITE_OK)
    *made =
        g_memdup2(&(Table){{0}, spec, context, g_array_ref(columns), NULL, g_new0(Index, columns->len)}, sizeof(Table));
  return code;
}

static void free_rows(PvaSqlRows *rows) {
  rows->free(rows);
}

static int disconnect_table(sqlite3_vtab *base) {
  Table *table = (Table *)base;
  for (guint c = 0; c < table->columns->len; c++) {
    g_free(table->indexes[c].first);
    g_free(table->indexes[c].next);
  }
  g_free(table->indexes);
  g_clear_pointer(&table->rows, free_rows);
  g_array_unref(table->columns);
  g_free(table);
  return SQLITE_OK;
}

static PvaSqlType type_of(const Table *table, int column) {
  return g_array_index(table->columns, PvaSqlColumn, column).type;
}

/* How many rows are likely to have one value. SQLite takes the constraint with the fewest. */
static double guess_matches(const Table *table, int column) {
  static const char *const coarse[] = {"lane",  "device", "ipu",      "kind",  "type",       "run", "depth",
                                       "layer", "bank",   "category", "bound", "is_summary", NULL};
  return g_strv_contains(coarse, g_array_index(table->columns, PvaSqlColumn, column).name) ? 1e4 : 10;
}

/* The plan's number is the column that is looked up. SQLite still tests each row, so a lookup may give too many. */
static int plan(sqlite3_vtab *base, sqlite3_index_info *info) {
  const Table *table = (Table *)base;
  int best = -1;
  double n_rows = table->spec->count_parts ? 1e8 : table->spec->is_large ? 1e7 : 1e5;
  for (int i = 0; i < info->nConstraint; i++) {
    int column = info->aConstraint[i].iColumn;
    if (!info->aConstraint[i].usable || info->aConstraint[i].op != SQLITE_INDEX_CONSTRAINT_EQ || column < 0 ||
        (table->spec->count_parts && column != 0) || type_of(table, column) == PVA_SQL_REAL ||
        g_ascii_strcasecmp(sqlite3_vtab_collation(info, i), "BINARY") != 0)
      continue;
    double n_matches = table->spec->count_parts ? 1e5 : guess_matches(table, column);
    best = n_matches < n_rows ? i : best;
    n_rows = MIN(n_rows, n_matches);
  }
  info->idxNum = best < 0 ? WHOLE_TABLE : info->aConstraint[best].iColumn;
  if (best >= 0)
    info->aConstraintUsage[best].argvIndex = 1;
  info->estimatedCost = n_rows;
  info->estimatedRows = (sqlite3_int64)n_rows;
  return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor) {
  Cursor *self = g_new0(Cursor, 1);
  *cursor = &self->base;
  return SQLITE_OK;
}

static Table *table_of(const Cursor *cursor) {
  return (Table *)cursor->base.pVtab;
}

static void drop_part(Cursor *cursor) {
  if (table_of(cursor)->spec->count_parts)
    g_clear_pointer(&cursor->rows, free_rows);
}

static int close_cursor(sqlite3_vtab_cursor *base) {
  drop_part((Cursor *)base);
  g_free(base);
  return SQLITE_OK;
}

static guint32 hash_of(PvaSqlValue value) {
  guint64 key = value.type == PVA_SQL_TEXT ? g_str_hash(value.text) : (guint64)value.integer;
  return key * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32;
}

static void build_index(Index *index, PvaSqlRows *rows, guint column) {
  index->first = pva_nones_new(rows->n_rows);
  index->next = g_new(guint32, rows->n_rows);
  for (guint32 row = rows->n_rows; row-- > 0;) {
    PvaSqlValue value = rows->get(rows, row, column);
    if (value.type == PVA_SQL_NULL)
      continue;
    guint32 *first = &index->first[hash_of(value) % rows->n_rows];
    index->next[row] = *first;
    *first = row;
  }
}

/* A null for a value that the column's own cannot be looked up by, as SQLite would convert one of them first. */
static PvaSqlValue key_of(const Table *table, int column, sqlite3_value *value) {
  if (sqlite3_value_type(value) == SQLITE_INTEGER && type_of(table, column) == PVA_SQL_INTEGER)
    return pva_sql_integer(sqlite3_value_int64(value));
  gboolean is_text = sqlite3_value_type(value) == SQLITE_TEXT && type_of(table, column) == PVA_SQL_TEXT;
  return pva_sql_text(is_text ? (const char *)sqlite3_value_text(value) : NULL);
}

/* Goes to the first row of the parts that are left. */
static int enter_parts(Cursor *cursor) {
  Table *table = table_of(cursor);
  for (cursor->row = PVA_NONE; cursor->parts.first < cursor->parts.end; cursor->parts.first++) {
    drop_part(cursor);
    if (!(cursor->rows = pva_sql_load(table->spec, table->context, cursor->parts.first)))
      return SQLITE_ERROR;
    if (cursor->rows->n_rows > 0) {
      cursor->row = 0;
      break;
    }
  }
  return SQLITE_OK;
}

static int start_parts(Cursor *cursor, PvaSqlValue key) {
  guint32 n_parts = pva_sql_count_parts(table_of(cursor)->spec, table_of(cursor)->context);
  if (n_parts == PVA_NONE)
    return SQLITE_ERROR;
  if (key.type == PVA_SQL_NULL)
    cursor->parts = (PvaRange){0, n_parts};
  else if (key.integer >= 0 && key.integer < n_parts)
    cursor->parts = (PvaRange){key.integer, key.integer + 1};
  else
    return SQLITE_OK;
  gboolean is_held =
      cursor->rows && cursor->rows->n_rows > 0 && cursor->rows->get(cursor->rows, 0, 0).integer == cursor->parts.first;
  cursor->row = 0;
  return is_held ? SQLITE_OK : enter_parts(cursor);
}

static int start(sqlite3_vtab_cursor *base, int column, const char *unused, int argc, sqlite3_value **argv) {
  Cursor *cursor = (Cursor *)base;
  Table *table = table_of(cursor);
  cursor->row = PVA_NONE;
  cursor->index = NULL;
  if (column != WHOLE_TABLE && sqlite3_value_type(argv[0]) == SQLITE_NULL)
    return SQLITE_OK;
  PvaSqlValue key = column == WHOLE_TABLE ? pva_sql_text(NULL) : key_of(table, column, argv[0]);
  if (table->spec->count_parts)
    return start_parts(cursor, key);
  if (!table->rows && !(table->rows = pva_sql_load(table->spec, table->context, 0)))
    return SQLITE_ERROR;
  cursor->rows = table->rows;
  if (cursor->rows->n_rows == 0)
    return SQLITE_OK;
  cursor->row = 0;
  /* For one lookup, a pass through the rows is quicker than an index. */
  if (key.type == PVA_SQL_NULL || table->indexes[column].n_lookups++ == 0)
    return SQLITE_OK;
  if (!table->indexes[column].first)
    build_index(&table->indexes[column], table->rows, column);
  cursor->index = &table->indexes[column];
  cursor->row = cursor->index->first[hash_of(key) % cursor->rows->n_rows];
  return SQLITE_OK;
}

static int advance(sqlite3_vtab_cursor *base) {
  Cursor *cursor = (Cursor *)base;
  if (cursor->index) {
    cursor->row = cursor->index->next[cursor->row];
  } else if (++cursor->row == cursor->rows->n_rows) {
    cursor->parts.first++;
    return enter_parts(cursor);
  }
  return SQLITE_OK;
}

static int is_at_end(sqlite3_vtab_cursor *cursor) {
  return ((Cursor *)cursor)->row == PVA_NONE;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column) {
  const Cursor *cursor = (Cursor *)base;
  PvaSqlValue value = cursor->rows->get(cursor->rows, cursor->row, column);
  gboolean lasts = !value.is_transient && !table_of(cursor)->spec->count_parts;
  if (value.type == PVA_SQL_INTEGER)
    sqlite3_result_int64(result, value.integer);
  else if (value.type == PVA_SQL_REAL)
    sqlite3_result_double(result, value.real);
  else if (value.type == PVA_SQL_TEXT)
    sqlite3_result_text(result, value.text, -1, lasts ? SQLITE_STATIC : SQLITE_TRANSIENT); /* NOLINT(*-int-to-ptr) */
  return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
  const Cursor *cursor = (Cursor *)base;
  *rowid = (table_of(cursor)->spec->count_parts ? (gint64)cursor->parts.first << 32 : 0) + cursor->row;
  return SQLITE_OK;
}

gboolean pva_sql_add_tables(sqlite3 *db, PvaSqlContext *context) {
  static const sqlite3_module module = {.xConnect = connect_table,
                                        .xBestIndex = plan,
                                        .xDisconnect = disconnect_table,
                                        .xOpen = open_cursor,
                                        .xClose = close_cursor,
                                        .xFilter = start,
                                        .xNext = advance,
                                        .xEof = is_at_end,
                                        .xColumn = read_column,
                                        .xRowid = read_rowid};
  for (const PvaSqlTable *spec = pva_sql_tables; spec->name; spec++)
    if (sqlite3_create_module(db, spec->name, &module, context) != SQLITE_OK)
      return FALSE;
  return TRUE;
}
