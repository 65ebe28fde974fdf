/* The Graph page as it first opens, for saving without a window. */
#pragma once

#include "pva/analysis/query.h"

/* An array of TsPainter: one for each graph. */
GPtrArray *ts_graph_pictures(const PvaQuestion *question, GError **error);
