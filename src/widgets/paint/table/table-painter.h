/* Some rows of a table as a picture, with the columns that the window starts with. */
#pragma once

#include "pva/base/table.h"
#include "widgets/paint/painter.h"

/* Folded as the table says, except on the way to `row`. It lists up to `max_rows` around that row, which is marked
 * unless it is PVA_NONE, and says how many it leaves out. */
TsPainter *ts_table_painter_new(const char *title, const PvaTable *table, guint row, guint max_rows);
