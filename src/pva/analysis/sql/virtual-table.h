/* Gives SQLite the tables of tables.h, which it then reads in place. */
#pragma once

#include <sqlite3.h>

#include "pva/analysis/sql/tables.h"

/* `context` must outlive `db`. */
gboolean pva_sql_add_tables(sqlite3 *db, PvaSqlContext *context);
