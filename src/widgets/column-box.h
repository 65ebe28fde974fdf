/* Lays its children out like a newspaper: in as many columns as fit, each child under the shortest column so far.
 * Add a child with gtk_widget_set_parent(). */
#pragma once

#include <adwaita.h>

#define TS_TYPE_COLUMN_BOX (ts_column_box_get_type())
G_DECLARE_FINAL_TYPE(TsColumnBox, ts_column_box, TS, COLUMN_BOX, GtkWidget)

/* The narrowest that a column gets while there are several, in ems. */
void ts_column_box_set_width(TsColumnBox *self, int ems);
