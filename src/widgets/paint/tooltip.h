/* The box that describes what is under the pointer. */
#pragma once

#include "widgets/paint/painter.h"

/* Where the tooltip for a pointer at (x, y) goes, inside the frame. See TsHit for the text. */
TsRect ts_tooltip_bounds(TsCanvas *canvas, const TsFrame *frame, const char *text, double x, double y);
void ts_tooltip_paint(TsCanvas *canvas, TsRect box, const char *text);
