/* The titles and totals over a table. A click on one sorts by it, and a drag at its edge sets the column's width.
 * Emits "sort" (guint column) and "resized" (). */
#pragma once

#include <adwaita.h>

#include "widgets/table/table-source.h"

#define TS_TYPE_TABLE_HEADER (ts_table_header_get_type())
G_DECLARE_FINAL_TYPE(TsTableHeader, ts_table_header, TS, TABLE_HEADER, GtkWidget)

TsTableHeader *ts_table_header_new(TsTableSource *source);
/* After the source has changed. */
void ts_table_header_update(TsTableHeader *self);
