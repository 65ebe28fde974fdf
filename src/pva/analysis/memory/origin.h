/* The columns that say where a row's variable, program or compute set came from. */
#pragma once

#include "pva/base/table.h"
#include "pva/model/debug/debug.h"

typedef struct {
  PvaTable *table;
  const PvaDebug *debug; /* NULL when the report has none; then there are no columns */
  guint first_column;
  gboolean has_shape;
} PvaOrigin;

/* Appends `type` and `shape` (if `has_shape`), `source` and `scope`. Blocks until the debug information is read. */
PvaOrigin pva_origin_add_columns(PvaTable *table, PvaReport *report, gboolean has_shape);
/* Fills them in the last row. */
void pva_origin_fill_row(const PvaOrigin *origin, guint32 context);
