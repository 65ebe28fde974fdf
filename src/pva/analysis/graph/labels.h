/* The room that a drawing's texts take, and where the edges' labels go. Widths are estimated, since the core has no
 * fonts; a painter shortens what does not fit. */
#pragma once

#include "pva/analysis/graph/drawing.h"

/* Of a closed box, or of an open one's header. */
float pva_box_text_width(const PvaDrawing *drawing, guint32 box);
/* Of the widest label of the edges that leave a box; 0 if there is none. */
float pva_box_label_width(const PvaDrawing *drawing, guint32 box);
/* Once the lines are drawn: labels each tensor just past a box, leaving out those that would cover another label. */
void pva_drawing_add_labels(PvaDrawing *drawing);
