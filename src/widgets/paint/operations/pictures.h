/* The Operations page as it first opens, for saving without a window. */
#pragma once

#include "pva/analysis/query.h"

/* An array of TsPainter: the costliest or the most changed operations, then the first one's cycles per tile where the
 * report has them. Reads `text` (the layer), `mode` (a PvaGrouping), `tiles` and `ipu_order`. */
GPtrArray *ts_operations_pictures(const PvaQuestion *question, GError **error);
