/* Ways to ask two reports about their memory, with the signatures of the askers in query.h. With one report they
 * give its plain answer. */
#pragma once

#include "pva/analysis/query.h"

/* Joins a flat table by name, ignoring the counters in the names. Among rows that are named alike, those with the same
 * bytes pair first. Only a change in a figure marks a row. */
PvaTable *pva_ask_matched_table(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                                GError **error);
/* The first query's `subject` is in the report that its `side` names; the other is asked about its counterpart. */
PvaFacts *pva_ask_matched_facts(const PvaQuestion *question, PvaFactsFunc func, GCancellable *cancellable,
                                GError **error);
/* The same thing in another report, going by names, scopes and sizes; no link if there is none. */
PvaLink pva_counterpart(PvaReport *from, PvaLink link, PvaReport *to);
/* A copy in which both queries are about the same things: `subject` as above, and if `ids_are_tensors`, the tensors in
 * either query's `ids`. A subject without a counterpart keeps its kind, with the id PVA_NONE. */
PvaQuestion *pva_question_matched(const PvaQuestion *question, gboolean ids_are_tensors);

typedef enum {
  PVA_COMPARE_OVERLAID,
  PVA_COMPARE_SIDE_BY_SIDE,
  PVA_COMPARE_DIFFERENCE,
} PvaCompareMode;

/* A's series, with each of B's over them as a line; of a stack in B, only its top. Either may be NULL. */
PvaPlot *pva_plots_overlaid(const PvaPlot *a, const PvaPlot *b);
/* B less A, series by series. It is missing where either report has no such point. */
PvaPlot *pva_plots_difference(const PvaPlot *a, const PvaPlot *b);

/* Whether there are two reports and both answer. The caller releases `a` and `b` either way. */
gboolean pva_question_both_plots(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, PvaPlot **a,
                                 PvaPlot **b);

/* The overlay and the difference of the answers to a question, whose `ids` are tensors. */
PvaPlot *pva_ask_overlaid(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error);
PvaPlot *pva_ask_difference(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error);
/* One report's answer, under its letter, on a scale that also fits the other's. */
PvaPlot *pva_ask_side_a(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error);
PvaPlot *pva_ask_side_b(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error);
