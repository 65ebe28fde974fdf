/* Where the time went, by name. */
#pragma once

#include "pva/analysis/trace/selection.h"

/* For a scope (see selection.h). Each moment of a lane counts for one step (see exclusive-time.h), so self times add
 * up. Names form a tree by their paths; with nested lanes they are a list, and a total includes the steps within. */
PvaTable *pva_trace_time_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
