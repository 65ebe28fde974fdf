/* The tables that SQL sees. They have the same columns for every report, which are the keys of the command line's JSON;
 * a column that a report has no figures for is null. */
#pragma once

#include "pva/analysis/query.h"
#include "pva/analysis/sql/rows.h"

typedef struct {
  PvaReport *report;
  char *layer;     /* of the operations; NULL for the first */
  GError *failure; /* of the table that could not be loaded */
} PvaSqlContext;

typedef struct {
  const char *name;
  const char *columns; /* names with spaces between. Each is an integer, or ends in ":t" for text or ":r" for a real */
  PvaTableFunc func;   /* NULL for the events */
  PvaQuery query;
  /* For a table that is too large to hold whole, and is asked for a tile or a step at a time. Its first column is the
   * number of that part, which `func` gets as both `tiles` and `ids`. PVA_NONE on failure. */
  guint32 (*count_parts)(PvaReport *report, GError **error);
  gboolean is_large;
} PvaSqlTable;

typedef struct {
  char *name;
  PvaSqlType type;
} PvaSqlColumn;

/* Ends with one that has no name. */
extern const PvaSqlTable pva_sql_tables[];
const PvaSqlTable *pva_sql_find_table(const char *name);
/* Of PvaSqlColumn. */
GArray *pva_sql_columns(const PvaSqlTable *table);
/* "INTEGER", "REAL" or "TEXT". */
const char *pva_sql_type_name(PvaSqlType type);
/* A sentence that names them all. */
char *pva_sql_describe_tables(void);

/* Both block. What the report did not record has no rows, and gets the report a warning that says how to record it. On
 * any other failure they set the context's, and give NULL and PVA_NONE. */
PvaSqlRows *pva_sql_load(const PvaSqlTable *table, PvaSqlContext *context, guint32 part);
guint32 pva_sql_count_parts(const PvaSqlTable *table, PvaSqlContext *context);
