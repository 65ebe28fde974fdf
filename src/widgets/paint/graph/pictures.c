#include "widgets/paint/graph/pictures.h"

#include "pva/analysis/graph/request.h"
#include "widgets/paint/graph/graph-painter.h"

GPtrArray *ts_graph_pictures(const PvaQuestion *question, GError **error) {
  PvaDrawingRequest request = {.options = PVA_USUAL_DRAWING, .selected = PVA_NONE};
  g_autoptr(PvaDrawing) drawing = pva_drawing_request_run(&request, question, NULL, error);
  pva_drawing_request_clear(&request);
  if (!drawing)
    return NULL;
  PvaShading shadings[PVA_MAX_SHADINGS];
  GPtrArray *pictures = g_ptr_array_new_with_free_func((GDestroyNotify)ts_painter_free);
  pva_shadings_list(drawing->diagram, shadings);
  for (guint side = 0; side < drawing->diagram->merge->n_sides; side++)
    g_ptr_array_add(pictures, ts_graph_painter_new(drawing, side, shadings[0]));
  return pictures;
}
