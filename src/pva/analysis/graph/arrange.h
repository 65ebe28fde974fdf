/* Lays out a drawing whose boxes and edges are listed. */
#pragma once

#include "pva/analysis/graph/drawing.h"

/* Sets the boxes' areas and the edges' routes, and adds the lines and labels. */
gboolean pva_drawing_arrange(PvaDrawing *drawing, GCancellable *cancellable, GError **error);
