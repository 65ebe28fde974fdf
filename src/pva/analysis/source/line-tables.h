/* What one source line made. Both read `ids`, which holds the index of the line, or nothing where the report lacks
 * it. */
#pragma once

#include "pva/analysis/query.h"

/* Also reads `mode` and `tiles`, as pva_lines_peak_bytes() does. */
PvaTable *pva_line_variables(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
PvaTable *pva_line_operations(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
