/* One cell of a table. It draws what the table holds at its position when it is drawn, and keeps nothing. */
#pragma once

#include <adwaita.h>

#include "pva/base/table-order.h"

/* What the cells of one table show. It belongs to the table's view. */
typedef struct {
  PvaTableOrder *order; /* may be NULL */
  guint8 *folded;       /* per row */
  GBytes *highlights;   /* a byte per row; may be NULL */
  void (*toggle_fold)(gpointer view, guint row);
  gpointer view;
} TsTableSource;

#define TS_TYPE_TABLE_CELL (ts_table_cell_get_type())
G_DECLARE_FINAL_TYPE(TsTableCell, ts_table_cell, TS, TABLE_CELL, GtkWidget)

GtkWidget *ts_table_cell_new(const TsTableSource *source, guint column, GtkListItem *item);
/* After the source has changed. */
void ts_table_cell_refresh(TsTableCell *self);
/* Its position in the list, or GTK_INVALID_LIST_POSITION. */
guint ts_table_cell_get_position(TsTableCell *self);
/* Handles a click on the cell's expander; FALSE if `x` is not on one. */
gboolean ts_table_cell_click(TsTableCell *self, double x);
