/* Paints a PvaPlot as areas, lines and bands. Where points share a pixel, the highest is drawn as it is and the range
 * down to the lowest is shaded, so that neither a spike nor a dip vanishes. A hit's `index` is the point's id. */
#pragma once

#include "pva/base/id-set.h"
#include "pva/base/plot-stacks.h"
#include "widgets/paint/painter.h"

typedef struct {
  TsPainter base;
  PvaPlotStacks *shape;
  PvaIdSet *selection;      /* ids of points; may be NULL */
  gboolean scale_to_limits; /* makes room for limits that are far above the data */
} TsSeriesPainter;

/* Takes time in proportion to the plot. `hidden` holds names of series, and may be NULL. */
TsSeriesPainter *ts_series_painter_new(const PvaPlot *plot, const char *const *hidden);
void ts_series_painter_select(TsSeriesPainter *painter, const PvaIdSet *ids);
