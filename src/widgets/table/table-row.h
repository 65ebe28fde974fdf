/* One row on screen. It draws what the source holds at its position, and keeps nothing. */
#pragma once

#include <adwaita.h>

#include "widgets/table/table-source.h"

#define TS_TYPE_TABLE_ROW (ts_table_row_get_type())
G_DECLARE_FINAL_TYPE(TsTableRow, ts_table_row, TS, TABLE_ROW, GtkWidget)

GtkWidget *ts_table_row_new(const TsTableSource *source);
/* Redraws it if the position is another, or if it became or ceased to be the selected one. */
void ts_table_row_set_position(TsTableRow *self, guint position);
/* After the source has changed. */
void ts_table_row_refresh(TsTableRow *self);
/* A row as it is read aloud: each cell that shows, after its title. */
char *ts_table_row_describe(const TsTableSource *source, guint position);
