/* The part of a table that scrolls: its header, and a widget for each row that fits on screen.
 *
 * GtkColumnView keeps 200 rows of widgets with two for each cell, hidden columns included, and building or moving
 * those stalls the window. Here the cost follows the rows in view. */
#pragma once

#include "widgets/table/table-header.h"

#define TS_TYPE_TABLE_LIST (ts_table_list_get_type())
G_DECLARE_FINAL_TYPE(TsTableList, ts_table_list, TS, TABLE_LIST, GtkWidget)

TsTableList *ts_table_list_new(TsTableSource *source);
TsTableHeader *ts_table_list_get_header(TsTableList *self);
/* After the rows or the columns have changed. */
void ts_table_list_update(TsTableList *self);
/* After the highlights have changed. */
void ts_table_list_redraw(TsTableList *self);
/* Selects a position, or none with PVA_NONE. */
void ts_table_list_select(TsTableList *self, guint position);
/* Scrolls to the selection if it is out of view: as little as need be, or to put it in the middle. */
void ts_table_list_reveal(TsTableList *self, gboolean centres);
gboolean ts_table_list_is_being_allocated(TsTableList *self);
/* The position at a height of the widget, or PVA_NONE. */
guint ts_table_list_position_at(TsTableList *self, double y);
/* The height at which a position ends, kept within the widget. */
double ts_table_list_bottom_of(TsTableList *self, guint position);
guint ts_table_list_count_in_view(TsTableList *self);
