#include "pva/analysis/graph/drawing-request.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaDrawingRequest, pva_drawing_request_clear)

void pva_drawing_request_retain(PvaDrawingRequest *request) {
  pva_diagram_ref(request->diagram);
  if (request->options.open)
    g_bytes_ref(request->options.open);
}

void pva_drawing_request_clear(PvaDrawingRequest *request) {
  g_clear_pointer(&request->diagram, pva_diagram_unref);
  g_clear_pointer(&request->options.open, g_bytes_unref);
}

static guint32 carry_item(const PvaDiagram *from, guint32 item, const PvaDiagram *to) {
  return from && item != PVA_NONE ? pva_diagram_find_key(to, pva_diagram_item(from, item)->key) : PVA_NONE;
}

/* The diagram of a compiler pass starts with its changes expanded, and carries nothing over. */
static gboolean reopen(PvaDrawingRequest *request, const PvaQuestion *question, GError **error) {
  PvaDiagram *diagram = pva_diagram_open(question, request->choice, error);
  if (!diagram)
    return FALSE;
  const PvaDiagram *old = diagram->pass || (request->diagram && request->diagram->pass) ? NULL : request->diagram;
  GBytes *open = old ? pva_expansion_carry(old, request->options.open, diagram)
                     : pva_expansion_new(diagram, diagram->pass ? PVA_EXPAND_CHANGES : PVA_EXPAND_OVERVIEW);
  guint32 focus = carry_item(old, request->options.focus, diagram);
  request->options.focus = focus == PVA_NONE ? 0 : focus;
  request->selected = carry_item(old, request->selected, diagram);
  pva_drawing_request_clear(request);
  request->diagram = diagram;
  request->options.open = open;
  request->is_new_choice = FALSE;
  return TRUE;
}

static void reveal(PvaDrawingRequest *request, guint32 item) {
  g_autoptr(GBytes) old = request->options.open;
  request->options.open = pva_expansion_reveal(request->diagram, old, item);
}

PvaDrawing *pva_drawing_request_run(PvaDrawingRequest *request, const PvaQuestion *question, GCancellable *cancellable,
                                    GError **error) {
  g_auto(PvaDrawingRequest) next = *request;
  pva_drawing_request_retain(&next);
  if ((next.is_new_choice || !next.diagram) && !reopen(&next, question, error))
    return NULL;
  guint32 linked = pva_diagram_find_link(next.diagram, next.link);
  if (linked != PVA_NONE) {
    next.selected = linked;
    next.options.focus = next.options.focus ? linked : 0;
    next.link = PVA_NO_LINK;
  }
  next.options.shown = next.selected == PVA_NONE ? 0 : next.selected;
  reveal(&next, next.options.shown);
  reveal(&next, next.options.focus);
  PvaDrawing *drawing = pva_drawing_new(next.diagram, &next.options, cancellable, error);
  if (drawing) {
    pva_drawing_request_clear(request);
    *request = next;
    pva_drawing_request_retain(request);
  }
  return drawing;
}

guint32 pva_drawing_costliest(const PvaDrawing *drawing, PvaShading shading) {
  guint32 best = PVA_NONE;
  guint32 most = 0;
  for (guint32 id = 1; id < drawing->boxes->len; id++) {
    const guint32 *n_marked = drawing->diagram->sums[pva_drawing_box(drawing, id)->item].n_marked;
    guint32 count = 0;
    for (guint mark = PVA_MARK_CHANGED; mark < PVA_N_MARKS; mark++)
      count += n_marked[mark];
    if (!pva_drawing_box(drawing, id)->is_open && count > most) {
      most = count;
      best = id;
    }
  }
  return best != PVA_NONE ? best : pva_shading_peak(drawing, shading, &(gint64){0});
}
