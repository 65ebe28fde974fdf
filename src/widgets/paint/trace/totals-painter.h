/* Paints PvaTotals as a flame graph: coloured by kind for one report, and by the change for two. A hit's `index` is
 * the node. */
#pragma once

#include "pva/analysis/trace/totals.h"
#include "widgets/paint/painter.h"

typedef struct {
  TsPainter base;
  PvaTotals *totals;
  char *search;      /* names that do not hold it are dimmed; may be NULL */
  guint32 selection; /* a node, or PVA_NONE */
} TsTotalsPainter;

/* Takes `totals`. */
TsTotalsPainter *ts_totals_painter_new(PvaTotals *totals);
/* Where a node is in the painter's coordinates. */
TsView ts_totals_painter_bounds(const TsTotalsPainter *painter, guint32 node);
/* The node `dx` further along the selection's row, or its parent or widest child; itself where there is none. */
guint32 ts_totals_painter_neighbour(const TsTotalsPainter *painter, int dx, int dy);
