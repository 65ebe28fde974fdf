#include "pva/analysis/sql/statement.h"

#include "pva/analysis/sql/virtual-table.h"

#define MAX_HEAP_BYTES ((gint64)2 << 30)

struct PvaStatement {
  PvaSqlContext context;
  sqlite3 *db;
  sqlite3_stmt *prepared;
  GStrv columns;
  gboolean was_denied;
};

static int authorize(void *data, int action, const char *first, const char *second, const char *database,
                     const char *view) {
  static const char *const unsafe_functions[] = {"load_extension", "fts3_tokenizer", NULL};
  if (action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE ||
      (action == SQLITE_FUNCTION && !g_strv_contains(unsafe_functions, second)))
    return SQLITE_OK;
  /* SQLite asks this while it declares a virtual table, and then changes nothing. */
  if (action == SQLITE_UPDATE && g_str_equal(first, "sqlite_master"))
    return SQLITE_IGNORE;
  ((PvaStatement *)data)->was_denied = TRUE;
  return SQLITE_DENY;
}

/* Sorting stays in memory, so no file is ever made. A name in double quotes is never taken for a text, which would hide
 * a mistyped column. */
static gboolean open_database(PvaStatement *self) {
  static const char *modules[] = {"json_each", "json_tree", NULL};
  sqlite3_hard_heap_limit64(MAX_HEAP_BYTES);
  if (sqlite3_open_v2(":memory:", &self->db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
    return FALSE;
  sqlite3_limit(self->db, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_limit(self->db, SQLITE_LIMIT_LENGTH, PVA_MAX_STRING_BYTES);
  return sqlite3_exec(self->db, "PRAGMA temp_store = MEMORY; PRAGMA query_only = ON", NULL, NULL, NULL) == SQLITE_OK &&
         sqlite3_db_config(self->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL) == SQLITE_OK &&
         sqlite3_db_config(self->db, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL) == SQLITE_OK &&
         sqlite3_db_config(self->db, SQLITE_DBCONFIG_DQS_DML, 0, NULL) == SQLITE_OK &&
         sqlite3_drop_modules(self->db, modules) == SQLITE_OK && pva_sql_add_tables(self->db, &self->context) &&
         sqlite3_set_authorizer(self->db, authorize, self) == SQLITE_OK;
}

static gboolean refuse_change(GError **error) {
  return pva_fail(error, PVA_ERROR_USAGE,
                  _("A query can only read, with SELECT. It cannot write, attach, load an extension or use a pragma."));
}

static gboolean explain(PvaStatement *self, GError **error) {
  const char *message = sqlite3_errmsg(self->db);
  if (self->context.failure) {
    g_propagate_error(error, g_steal_pointer(&self->context.failure));
    return FALSE;
  }
  if (self->was_denied || g_str_has_suffix(message, "may not be modified"))
    return refuse_change(error);
  if (sqlite3_errcode(self->db) == SQLITE_NOMEM)
    return pva_fail(error, PVA_ERROR_LIMIT,
                    _("The query needs more than 2 GiB to sort or group its rows. Narrow it with WHERE or LIMIT."));
  g_autofree char *tables = g_str_has_prefix(message, "no such table") ? pva_sql_describe_tables() : NULL;
  const char *columns = g_str_has_prefix(message, "no such column")
                            ? _("“SELECT * FROM columns” lists the columns. Write a text in single quotes.")
                            : NULL;
  g_autofree char *hint = g_strchomp(g_strconcat(" ", tables ? tables : columns, NULL));
  return pva_fail(error, PVA_ERROR_USAGE, _("The query has an error: %s.%s"), message, hint);
}

static gboolean prepare(PvaStatement *self, const char *sql, GError **error) {
  const char *rest;
  sqlite3_stmt *second = NULL;
  if (sqlite3_prepare_v2(self->db, sql, -1, &self->prepared, &rest) != SQLITE_OK)
    return explain(self, error);
  if (!self->prepared)
    return pva_fail(error, PVA_ERROR_USAGE, _("The query is empty. Try “SELECT * FROM tiles”."));
  /* VACUUM does not ask the authorizer until it runs. */
  if (!sqlite3_stmt_readonly(self->prepared) || sqlite3_column_count(self->prepared) == 0)
    return refuse_change(error);
  gboolean is_alone = sqlite3_prepare_v2(self->db, rest, -1, &second, NULL) == SQLITE_OK && !second;
  sqlite3_finalize(second);
  if (!is_alone)
    return pva_fail(error, PVA_ERROR_USAGE, _("A query is one statement. Leave out what follows the semicolon."));
  return sqlite3_bind_parameter_count(self->prepared) == 0 ||
         pva_fail(error, PVA_ERROR_USAGE, _("A query takes no parameters. Write their values in their places."));
}

static GStrv name_columns(sqlite3_stmt *prepared) {
  GStrv names = g_new0(char *, sqlite3_column_count(prepared) + 1);
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  for (int c = 0; c < sqlite3_column_count(prepared); c++) {
    g_autofree char *own = g_utf8_make_valid(sqlite3_column_name(prepared, c), -1);
    names[c] = g_strdup(own);
    for (guint n = 2; g_hash_table_contains(taken, names[c]); n++) {
      g_free(names[c]);
      names[c] = g_strdup_printf("%s_%u", own, n);
    }
    g_hash_table_add(taken, names[c]);
  }
  return names;
}

PvaStatement *pva_statement_new(PvaReport *report, const char *sql, const char *layer, GError **error) {
  g_autoptr(PvaStatement) self = g_new0(PvaStatement, 1);
  self->context = (PvaSqlContext){pva_report_ref(report), g_strdup(layer)};
  if (!(open_database(self) || explain(self, error)) || !prepare(self, sql, error))
    return NULL;
  self->columns = name_columns(self->prepared);
  return g_steal_pointer(&self);
}

void pva_statement_free(PvaStatement *statement) {
  sqlite3_finalize(statement->prepared);
  sqlite3_close(statement->db);
  g_strfreev(statement->columns);
  g_clear_error(&statement->context.failure);
  g_free(statement->context.layer);
  pva_report_unref(statement->context.report);
  g_free(statement);
}

const char *const *pva_statement_columns(const PvaStatement *statement) {
  return (const char *const *)statement->columns;
}

sqlite3_stmt *pva_statement_next(PvaStatement *statement, GError **error) {
  int code = sqlite3_step(statement->prepared);
  if (code != SQLITE_ROW && code != SQLITE_DONE)
    explain(statement, error);
  return code == SQLITE_ROW ? statement->prepared : NULL;
}
