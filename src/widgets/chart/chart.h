/* A whole chart: the viewport, with the minimap and the zoom controls above it and the legend below.
 * Pages connect to the viewport's signals, and to the legend's "changed" if hiding takes more than a repaint. */
#pragma once

#include "widgets/chart/legend.h"
#include "widgets/chart/viewport.h"
#include "widgets/view-state.h"

#define TS_TYPE_CHART (ts_chart_get_type())
G_DECLARE_FINAL_TYPE(TsChart, ts_chart, TS, CHART, GtkBox)

TsChart *ts_chart_new(void);
/* Keeps its zoom and its legend under `key`. Among charts with the same key, each has its own `number`. */
void ts_chart_bind(TsChart *self, TsViewState *state, const char *key, guint number);
/* Takes the painter, which may be NULL. The range in view and what the legend hides are kept. */
void ts_chart_set_painter(TsChart *self, TsPainter *painter);
TsViewport *ts_chart_get_viewport(TsChart *self);
TsLegend *ts_chart_get_legend(TsChart *self);
/* For a chart that shares its zoom or its legend with a neighbour. Both show to begin with. */
void ts_chart_set_decorations(TsChart *self, gboolean navigation, gboolean legend);
