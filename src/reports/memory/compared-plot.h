/* The chart of one report, or of two: overlaid, side by side or as their difference.
 * Emits "selected" (const PvaIdSet *ids, guint side); the side is 0 unless the charts are side by side. */
#pragma once

#include "pva/analysis/memory/compare.h"
#include "reports/session.h"
#include "widgets/chart/plot-view.h"

#define TS_TYPE_COMPARED_PLOT (ts_compared_plot_get_type())
G_DECLARE_FINAL_TYPE(TsComparedPlot, ts_compared_plot, TS, COMPARED_PLOT, GtkBox)

/* The two askers combine two reports' plots. Charts side by side share their zoom if `shares_zoom`. */
TsComparedPlot *ts_compared_plot_new(PvaPlotAsker overlaid, PvaPlotAsker difference, gboolean shares_zoom);
void ts_compared_plot_bind(TsComparedPlot *self, TsViewState *state, const char *key);
/* Takes `question`. With one report, `mode` is ignored. */
void ts_compared_plot_ask(TsComparedPlot *self, PvaCompareMode mode, PvaPlotFunc func, PvaQuestion *question);
/* `ids_b` is for B's own chart. Emits nothing. */
void ts_compared_plot_select(TsComparedPlot *self, const PvaIdSet *ids, const PvaIdSet *ids_b);
/* The option that scales its charts up to the capacity. It is hidden where that is not known. */
GtkCheckButton *ts_compared_plot_make_capacity_option(TsComparedPlot *self, const PvaTarget *target);

/* A drop-down whose position is a PvaCompareMode, hidden for one report. See ts_choice_new(). */
GtkDropDown *ts_compare_choice_new(TsSession *session, GCallback changed, gpointer data);
