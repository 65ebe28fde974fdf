/* Paints a pipeline's stages over the model's layers, each with its memory and its time. The x axis counts layers. */
#pragma once

#include "pva/analysis/pipeline/split.h"
#include "widgets/paint/painter.h"

typedef struct {
  TsPainter base;
  PvaSplit *split;
  guint32 selection; /* the stage whose first boundary is marked, or 0 */
} TsSplitPainter;

/* Takes `split`. */
TsSplitPainter *ts_split_painter_new(PvaSplit *split);
/* The stage whose first boundary is within reach of a pixel, or 0. */
guint32 ts_split_painter_boundary_at(const TsSplitPainter *painter, const TsFrame *frame, double x);
