/* The Program Tree page as it first opens, for saving without a window. */
#pragma once

#include "pva/analysis/query.h"

/* An array of TsPainter: the tree around its costliest step or its largest difference, then that step's cycles per tile
 * where the report has them. Reads `tiles` and `ipu_order`. */
GPtrArray *ts_program_pictures(const PvaQuestion *question, GError **error);

/* Adds a chart of the details of `subject`, a name, unless `plot` is NULL. */
void ts_pictures_add_detail(GPtrArray *pictures, const PvaPlot *plot, const char *subject);
