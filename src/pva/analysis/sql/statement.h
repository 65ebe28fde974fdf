/* One SQL statement over the tables of a report. It runs in a database that exists only in memory, and can only read:
 * it cannot write, attach a file, load an extension or use a pragma. docs/query.md is its manual. */
#pragma once

#include <sqlite3.h>

#include "pva/model/report.h"

typedef struct PvaStatement PvaStatement;

/* `layer` is that of the table `operations`, or NULL for the first. No table is loaded until a row of it is needed. It
 * limits the memory of SQLite in the whole process. */
PvaStatement *pva_statement_new(PvaReport *report, const char *sql, const char *layer, GError **error);
void pva_statement_free(PvaStatement *statement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaStatement, pva_statement_free)

/* The names of the result's columns, of which no two are equal. */
const char *const *pva_statement_columns(const PvaStatement *statement);
/* The next row, for sqlite3_column_*(). NULL at the end, and with an error. Blocks. */
sqlite3_stmt *pva_statement_next(PvaStatement *statement, GError **error);
