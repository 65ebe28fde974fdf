/* What the parts of one table view share. It belongs to the view. */
#pragma once

#include "widgets/paint/table/column-geometry.h"

typedef struct {
  PvaTableOrder *order; /* NULL until the first answer */
  GArray *geometries;   /* TsColumnGeometry, per column */
  guint8 *folded;       /* per row */
  GBytes *highlights;   /* a TsHighlight per row; may be NULL */
  guint selected;       /* a position in `order`, or PVA_NONE */
  char *sort_key;       /* NULL for the table's own order */
  gboolean is_descending;
  double scroll; /* how far the columns have moved to the left */
} TsTableSource;

static inline guint ts_table_source_sorted(const TsTableSource *source) {
  return source->order && source->sort_key ? pva_table_find_column(source->order->table, source->sort_key) : PVA_NONE;
}
