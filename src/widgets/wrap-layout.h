/* Lays a widget's children out in a row, and starts another row when their least widths no longer fit. */
#pragma once

#include <gtk/gtk.h>

#define TS_TYPE_WRAP_LAYOUT (ts_wrap_layout_get_type())
G_DECLARE_FINAL_TYPE(TsWrapLayout, ts_wrap_layout, TS, WRAP_LAYOUT, GtkLayoutManager)
