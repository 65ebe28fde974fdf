/* A table as a picture, for saving the pages that have no chart. */
#pragma once

#include "pva/base/table.h"
#include "widgets/paint/painter.h"

/* Shows the columns that are not optional, the totals, and the first `max_rows` rows outside folded ones; it says how
 * many more there are. */
TsPainter *ts_table_painter_new(const PvaTable *table, const char *title, guint max_rows);
