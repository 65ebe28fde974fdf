/* The horizontal range that is in view. Charts that share one zoom and pan together. Emits "changed". */
#pragma once

#include <glib-object.h>

#include "widgets/paint/painter.h"

#define TS_TYPE_ZOOM (ts_zoom_get_type())
G_DECLARE_FINAL_TYPE(TsZoom, ts_zoom, TS, ZOOM, GObject)

TsZoom *ts_zoom_new(void);
/* FALSE, leaving both alone, while everything is in view. */
gboolean ts_zoom_get(TsZoom *self, double *from, double *to);
void ts_zoom_set(TsZoom *self, double from, double to);

/* For charts: the painters that share it, whose extents together are the whole. */
void ts_zoom_attach(TsZoom *self, const TsPainter *painter);
void ts_zoom_detach(TsZoom *self, const TsPainter *painter);
/* Widens `extent` to the whole. */
void ts_zoom_widen(TsZoom *self, TsView *extent);
