/* A list model of positions. A row object says only where it is, and is made when a widget asks for it; so sorting,
 * filtering or replacing the data changes nothing here but the length. */
#pragma once

#include <gio/gio.h>

#define TS_TYPE_TABLE_ROWS (ts_table_rows_get_type())
G_DECLARE_FINAL_TYPE(TsTableRows, ts_table_rows, TS, TABLE_ROWS, GObject)

void ts_table_rows_set_length(TsTableRows *self, guint length);
