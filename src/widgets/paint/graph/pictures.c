#include "widgets/paint/graph/pictures.h"

#include "pva/analysis/graph/request.h"
#include "widgets/paint/graph/graph-painter.h"

GPtrArray *ts_graph_pictures(const PvaQuestion *question, GError **error) {
  PvaSceneRequest request = {.options = PVA_USUAL_SCENE, .selected = PVA_NONE};
  g_autoptr(PvaScene) scene = pva_scene_request_run(&request, question, NULL, error);
  pva_scene_request_clear(&request);
  if (!scene)
    return NULL;
  PvaShading shadings[PVA_MAX_SHADINGS];
  GPtrArray *pictures = g_ptr_array_new_with_free_func((GDestroyNotify)ts_painter_free);
  pva_shadings_list(scene->diagram, shadings);
  for (guint side = 0; side < scene->diagram->merge->n_sides; side++)
    g_ptr_array_add(pictures, ts_graph_painter_new(scene, side, shadings[0]));
  return pictures;
}
