/* The Insights page, or for two reports What Changed, as pictures for a file. */
#pragma once

#include "pva/analysis/query.h"
#include "widgets/paint/painter.h"

/* An array of TsPainter. Blocks. */
GPtrArray *ts_insights_pictures(const PvaQuestion *question, GError **error);
