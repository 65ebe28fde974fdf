/* The columns that say where a row's variable, program or compute set came from. */
#pragma once

#include "pva/base/table.h"
#include "pva/model/debug/debug.h"

typedef struct {
  PvaTable *table;
  const PvaDebug *debug; /* NULL when the report has none; then there are no columns */
  guint first_column;
  gboolean has_shape;
} PvaSourceColumns;

/* Appends `type` and `shape` (if `has_shape`), `source` and `scope`. Blocks until the debug information is read. */
PvaSourceColumns pva_source_columns_add(PvaTable *table, PvaReport *report, gboolean has_shape);
/* Fills them in the last row. */
void pva_source_columns_fill_row(const PvaSourceColumns *source_columns, guint32 context);
