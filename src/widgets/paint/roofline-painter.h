/* A roofline. Both axes are logarithmic: the painter's coordinates are powers of ten. A point's area is its time. */
#pragma once

#include "pva/analysis/operations/roofline.h"
#include "widgets/paint/scatter-painter.h"

/* A TsScatter. Takes `roofline`. */
TsPainter *ts_roofline_painter_new(PvaRoofline *roofline);
