/* Paints a bar for each lane of some statistics, divided by kind of step. */
#pragma once

#include "pva/analysis/trace/stats.h"
#include "widgets/paint/painter.h"

/* Either side may be NULL. With `is_comparison`, the bars say which report they are of. Keeps nothing of `sides`. */
TsPainter *ts_shares_painter_new(PvaTraceStats *const sides[2], gboolean is_comparison);
