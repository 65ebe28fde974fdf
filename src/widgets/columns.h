/* Lays its children out like a newspaper: in as many columns as fit, each child under the shortest column so far.
 * Add a child with gtk_widget_set_parent(). */
#pragma once

#include <adwaita.h>

#define TS_TYPE_COLUMNS (ts_columns_get_type())
G_DECLARE_FINAL_TYPE(TsColumns, ts_columns, TS, COLUMNS, GtkWidget)

/* The narrowest that a column gets while there are several, in ems. */
void ts_columns_set_width(TsColumns *self, int ems);
