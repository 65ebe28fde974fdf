/* Ticks, labels and grid lines. */
#pragma once

#include "pva/base/units.h"
#include "widgets/paint/painter.h"

/* The margins that the axes need, in ems. */
#define TS_Y_AXIS_MARGIN 6.2
#define TS_X_AXIS_MARGIN 3.2

/* A round distance between ticks, at least 1, for at most `max_ticks` in `span`. KiB go by powers of two. */
double ts_axis_step(PvaUnit unit, double span, double max_ticks);

/* Below the area. Ticks mark the middle of whole numbers, which are tiles or steps; `ids` (or NULL) renames them. */
void ts_paint_index_axis(TsCanvas *canvas, const TsFrame *frame, const char *title, const guint32 *ids, guint32 n_ids);
/* Left of the area, with grid lines across it. */
void ts_paint_value_axis(TsCanvas *canvas, const TsFrame *frame, PvaUnit unit);
/* A dashed line across the area, with its label. */
void ts_paint_limit(TsCanvas *canvas, const TsFrame *frame, double value, const char *label, TsColor color);
