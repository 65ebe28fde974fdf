/* Some rows of a table as a picture, with the columns that the window starts with. */
#pragma once

#include "pva/base/table-order.h"
#include "widgets/paint/painter.h"

/* Folded as the table says, except on the way to `row`. It lists up to `max_rows` around that row, which is marked
 * unless it is PVA_NONE, and says how many it leaves out. */
TsPainter *ts_table_painter_new(const char *title, const PvaTable *table, guint row, guint max_rows);
/* What it was made with; NULL for any other kind of painter. */
const PvaTable *ts_painter_get_table(const TsPainter *painter, guint *row);

/* The rows that such a painter lists, and the sentences below them. */
PvaTableOrder *ts_table_excerpt(const PvaTable *table, guint row, guint max_rows, guint *n_left_out);
char *ts_table_describe_rest(const PvaTable *table, guint n_left_out);
