/* The whole of a chart in small, with a window on the part in view that can be dragged. */
#pragma once

#include "widgets/chart/viewport.h"

#define TS_TYPE_MINIMAP (ts_minimap_get_type())
G_DECLARE_FINAL_TYPE(TsMinimap, ts_minimap, TS, MINIMAP, GtkWidget)

GtkWidget *ts_minimap_new(TsViewport *viewport);
