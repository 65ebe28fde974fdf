/* Someone else's SQLite database, read defensively from any thread. What it has is decided by looking: a missing
 * table is PVA_ERROR_NOT_RECORDED, and a missing column reads as null. */
#pragma once

#include <sqlite3.h>

#include "pva/formats/poplar/profile/blob.h"
#include "pva/io/file.h"
#include "pva/model/report.h"

typedef struct PopDb PopDb;

/* Fails, saying what the file is instead, unless it is a whole SQLite database. */
PopDb *pop_db_open(const char *path, GError **error);
void pop_db_free(PopDb *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PopDb, pop_db_free)

PvaFile *pop_db_file(PopDb *db);
guint32 pop_db_application_id(PopDb *db);
/* With a NULL column, whether it has the table. */
gboolean pop_db_has(PopDb *db, const char *table, const char *column);
gboolean pop_db_has_rows(PopDb *db, const char *table);
/* The names of all tables, sorted. Free the array only. */
const char **pop_db_tables(PopDb *db);
/* How long an array must be to be indexed by `column`, the table's INTEGER PRIMARY KEY (or "rowid"): one more than the
 * highest, but never much more than the number of rows, so that a damaged id cannot exhaust memory. 0 on failure. */
guint32 pop_db_id_limit(PopDb *db, const char *table, const char *column);
/* Fails with PVA_ERROR_DAMAGED, naming the file and the table. */
gboolean pop_db_fail_damaged(PopDb *db, const char *table, GError **error);

/* A query in progress. Each has a connection to itself, so they may nest. */
typedef struct {
  sqlite3_stmt *statement; /* bind its parameters before the first row */
  /* private */
  PopDb *db;
  struct PopConnection *connection;
  const char *table;
  PvaReport *report;
  GCancellable *cancellable;
  int result;
  guint32 n_read;
  guint32 n_expected;
} PopRows;

/* SELECT `columns` (bare names and commas, without spaces) FROM `table` `tail` (which may be NULL). */
PopRows *pop_db_select(PopDb *db, const char *table, const char *columns, const char *tail, GError **error);
/* For a long read: the report's cancellable interrupts it, and it sets the progress of the part being loaded. */
PopRows *pop_db_scan(PopDb *db, PvaReport *report, const char *table, const char *columns, const char *tail,
                     GError **error);
/* The one row with this rowid, already stepped to; PVA_ERROR_NOT_RECORDED if there is none. */
PopRows *pop_db_lookup(PopDb *db, const char *table, const char *columns, gint64 rowid, GError **error);
/* Takes NULL, which has no rows, so that an optional table needs no test. */
gboolean pop_rows_next(PopRows *rows);
/* Runs the query again with another value for its one parameter, and steps to the first row. Takes NULL. */
gboolean pop_rows_seek(PopRows *rows, gint64 parameter);
/* After the rows: whether they were read soundly, from a file that has not changed. NULL was. */
gboolean pop_rows_finish(PopRows *rows, GError **error);
void pop_rows_free(PopRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PopRows, pop_rows_free)

/* Missing unless the cell is an integer. */
static inline gint64 pop_rows_number(PopRows *rows, int column) {
  sqlite3_value *value = sqlite3_column_value(rows->statement, column);
  return sqlite3_value_type(value) == SQLITE_INTEGER ? sqlite3_value_int64(value) : PVA_MISSING;
}
/* Missing unless it is plausible as a size or a count. */
static inline gint64 pop_rows_size(PopRows *rows, int column) {
  gint64 number = pop_rows_number(rows, column);
  return pva_is_plausible(number) ? number : PVA_MISSING;
}
/* PVA_NONE unless it is an integer from 0 to below that. */
static inline guint32 pop_rows_id(PopRows *rows, int column) {
  gint64 number = pop_rows_number(rows, column);
  return number >= 0 && number < PVA_NONE ? number : PVA_NONE;
}
static inline gboolean pop_rows_is_null(PopRows *rows, int column) {
  return sqlite3_column_type(rows->statement, column) == SQLITE_NULL;
}
/* NULL for a null. Valid until the next row, and perhaps not UTF-8. */
const char *pop_rows_text(PopRows *rows, int column);
/* Valid until the next row. */
PopBlob pop_rows_blob(PopRows *rows, int column);
