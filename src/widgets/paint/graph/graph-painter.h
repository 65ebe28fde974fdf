/* Paints one side of a drawing: boxes, edges, their labels and a key to the colours. Its coordinates are the drawing's.
 */
#pragma once

#include "pva/analysis/graph/costs.h"
#include "widgets/paint/painter.h"

typedef struct TsGraphPainter TsGraphPainter;

typedef enum { TS_GRAPH_NOTHING, TS_GRAPH_BOX, TS_GRAPH_EXPANDER, TS_GRAPH_EDGE, TS_N_GRAPH_PARTS } TsGraphPart;

typedef struct {
  TsGraphPart part;
  guint32 id; /* a box or an edge */
} TsGraphTarget;

TsPainter *ts_graph_painter_new(const PvaDrawing *drawing, guint side, PvaShading shading);
/* Returns whether that changes the colours. */
gboolean ts_graph_painter_shade(TsPainter *painter, PvaShading shading);
/* A box is marked together with its producers and consumers. */
void ts_graph_painter_select(TsPainter *painter, TsGraphTarget target);
/* Rings these items, or the closed boxes that they are in. `items` may be NULL. */
void ts_graph_painter_set_matches(TsPainter *painter, const GArray *items);
/* What a hit of this painter is on. `hit` may be NULL. */
TsGraphTarget ts_graph_target(const TsHit *hit);
