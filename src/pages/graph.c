/* The Graph page. */
#include "pages/pages.h"
#include "pva/analysis/graph/details.h"
#include "pva/analysis/graph/drawing-request.h"
#include "widgets/paint/graph/graph-painter.h"

static gboolean add_charts(GPtrArray *charts, PvaQuestion *question, GError **error) {
  PvaDrawingRequest request = {.options = PVA_USUAL_DRAWING, .selected = PVA_NONE};
  g_autoptr(PvaDrawing) drawing = pva_drawing_request_run(&request, question, NULL, error);
  pva_drawing_request_clear(&request);
  if (!drawing)
    return FALSE;
  PvaShading shadings[PVA_MAX_SHADINGS];
  pva_shadings_list(drawing->diagram, shadings);
  for (guint side = 0; side < drawing->diagram->merge->n_sides; side++)
    g_ptr_array_add(charts, ts_graph_painter_new(drawing, side, shadings[0]));
  return TRUE;
}

static PvaTable *ask_nodes(const PvaQuestion *question, PvaTableFunc unused, GCancellable *cancel, GError **error) {
  g_autoptr(PvaDiagram) diagram = pva_diagram_open(question, (PvaGraphChoice){0}, error);
  if (!diagram)
    return NULL;
  PvaShading shadings[PVA_MAX_SHADINGS];
  pva_shadings_list(diagram, shadings);
  return pva_items_table(diagram, NULL, shadings[0]);
}

static const TsPageTable tables[] = {{"operations", N_("Operations"), .asker = ask_nodes}, {NULL}};

const TsPage ts_graph_page = {"graph",
                              {N_("Graph")},
                              {"graph.md"},
                              PVA_HAS_GRAPH,
                              {PVA_LINK_TENSOR, PVA_LINK_PROGRAM, PVA_LINK_CONTEXT},
                              .add_charts = add_charts,
                              .tables = tables,
                              .brief_table = ""};
