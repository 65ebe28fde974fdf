/* A chart of the PvaPlot that answers a question, with points that can be selected by click and by arrow key.
 *
 * Signals:
 *   "selected" (const PvaIdSet *ids)   the user chose points; the view already shows them
 */
#pragma once

#include "pva/analysis/query.h"
#include "widgets/chart/chart.h"

#define TS_TYPE_PLOT_VIEW (ts_plot_view_get_type())
G_DECLARE_FINAL_TYPE(TsPlotView, ts_plot_view, TS, PLOT_VIEW, AdwBin)

TsPlotView *ts_plot_view_new(void);
/* Takes `question`. */
void ts_plot_view_ask(TsPlotView *self, PvaPlotFunc func, PvaQuestion *question);
/* Shows a plot that is at hand. */
void ts_plot_view_show(TsPlotView *self, const PvaPlot *plot);
/* How later questions are answered; NULL for pva_question_plot(). */
void ts_plot_view_set_asker(TsPlotView *self, PvaPlotAsker asker);
/* NULL until the first answer. */
const PvaPlot *ts_plot_view_get_plot(TsPlotView *self);
TsChart *ts_plot_view_get_chart(TsPlotView *self);
/* Marks points, and pans to them if need be. Emits nothing. */
void ts_plot_view_select(TsPlotView *self, const PvaIdSet *ids);
/* Whether the scale reaches limits that are far above the data. Those near it are always shown. */
void ts_plot_view_set_scale_to_limits(TsPlotView *self, gboolean scale);
