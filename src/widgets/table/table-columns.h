/* The columns of a GtkColumnView that shows a PvaTable: their cells, widths, totals, chooser and sort order. */
#pragma once

#include "widgets/table/table-cell.h"

/* Makes the view's columns match the table's. Those that match already keep their width and visibility.
 * Returns whether any changed. */
gboolean ts_table_columns_update(GtkColumnView *view, const TsTableSource *source, const PvaTableOrder *order);
/* Which column the user sorted by. GTK 4.8 has no getter for it. */
void ts_table_columns_read_sort(GtkColumnView *view, PvaTableView *sort);
/* A menu that shows and hides columns. Its actions are installed on `owner`, an ancestor of the menu's button. */
GMenuModel *ts_table_columns_make_chooser(GtkColumnView *view, const PvaTable *table, GtkWidget *owner);
/* Redraws every cell that has a widget. */
void ts_table_columns_refresh(GtkWidget *view);
