/* The chart of the tiles' timelines. Whenever its view changes, a loader thread makes it a new picture. */
#pragma once

#include "widgets/chart/chart.h"
#include "widgets/paint/trace/bsp-painter.h"

TsChart *ts_bsp_chart_new(void);
/* Hides the chart unless the scene, which may be NULL, has timelines to show. */
void ts_bsp_chart_show(TsChart *chart, const PvaScene *scene);
/* NULL while it is hidden. */
TsBspPainter *ts_bsp_chart_get_painter(TsChart *chart);
