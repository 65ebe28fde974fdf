/* How some variables are spread across the tiles. */
#pragma once

#include "pva/analysis/query.h"

/* A series for each tensor in `ids`, and for each line of `text`, which is the name of variables up to any '#'.
 * With PVA_USAGE_AT_ADDRESSES, a band from the lowest to the highest offset that it takes on each tile. Reads the
 * other `flags` and `ipu_order` as pva_usage_plot() does. */
PvaPlot *pva_spread_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);

/* What there is to choose from: the tensors, or where the report has none, what its fullest tile holds. */
PvaTable *pva_spread_candidates(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* Makes a question about some rows (an array of guint) of that table, which may be joined from two. */
void pva_spread_choose(PvaQuestion *question, const PvaTable *candidates, const GArray *rows);
