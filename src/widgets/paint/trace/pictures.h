/* The charts of the Trace page as it first opens, for saving without a window. */
#pragma once

#include "pva/analysis/query.h"

/* An array of TsPainter, from top to bottom: for each report its flame graph and, where it has them, its tiles'
 * timelines; then, for two reports, the change by name. Reads `devices` and `ipu_order`. */
GPtrArray *ts_trace_pictures(const PvaQuestion *question, GError **error);
