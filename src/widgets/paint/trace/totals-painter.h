/* Paints PvaTotals as a flame graph: coloured by kind for one report, and by the change for two. A hit's `index` is
 * the node. */
#pragma once

#include "pva/analysis/trace/totals.h"
#include "widgets/paint/painter.h"

typedef struct {
  TsPainter base;
  PvaTotals *totals;
  char *search; /* names that do not hold it are dimmed; may be NULL */
} TsTotalsPainter;

/* Takes `totals`. */
TsTotalsPainter *ts_totals_painter_new(PvaTotals *totals);
