#include "pva/analysis/graph/details.h"
#include "widgets/paint/graph/graph-painter-private.h"

/* A small graph is given this much room, so that fitting it to the window does not blow it up. */
#define MIN_WIDTH 420
#define MIN_HEIGHT 560
#define BORDER 12
#define MIN_SPAN 260

static TsGraphPass make_pass(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  TsGraphPainter *self = (TsGraphPainter *)painter;
  return (TsGraphPass){self,
                       self->drawing,
                       canvas,
                       frame->theme,
                       frame->area,
                       frame->area.width / (frame->view.x1 - frame->view.x0),
                       ts_frame_x(frame, 0),
                       ts_frame_y(frame, 0),
                       canvas && ts_canvas_keeps_vectors(canvas)};
}

static void paint(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  TsGraphPass pass = make_pass(painter, canvas, frame);
  g_autoptr(GObject) context = G_OBJECT(pass.text_context = ts_scaled_text_context_new(frame->theme));
  ts_canvas_push_clip(canvas, frame->area);
  cairo_set_line_join(canvas->cr, CAIRO_LINE_JOIN_BEVEL);
  ts_graph_paint_groups(&pass);
  ts_graph_paint_edges(&pass);
  ts_graph_paint_selected_edges(&pass);
  cairo_set_line_join(canvas->cr, CAIRO_LINE_JOIN_MITER);
  ts_graph_paint_boxes(&pass);
  ts_graph_paint_labels(&pass);
  ts_graph_paint_rings(&pass);
  ts_graph_paint_names(&pass);
  if (pass.drawing->boxes->len == 1)
    ts_canvas_message(canvas, frame->area, _("There is nothing to draw: the graph is empty, or all of it is hidden."));
  cairo_restore(canvas->cr);
  ts_graph_paint_key(&pass, frame);
}

static void paint_minimap(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  TsGraphPass pass = make_pass(painter, canvas, frame);
  ts_graph_paint_groups(&pass);
  ts_graph_paint_edges(&pass);
  ts_graph_paint_boxes(&pass);
}

static void describe_box(const TsGraphPainter *self, guint32 box, TsHit *hit) {
  const PvaDiagram *diagram = self->drawing->diagram;
  guint32 item = pva_drawing_box(self->drawing, box)->item;
  const PvaItemSums *sums = &diagram->sums[item];
  const PvaNode *node = pva_diagram_node(diagram, self->side, item);
  PvaText buffer;
  hit->link = pva_diagram_link(diagram, self->side, item);
  ts_hit_add(hit, pva_diagram_name(diagram, self->side, item), NULL);
  ts_hit_add(hit, pva_diagram_caption(diagram, self->side, item, &buffer),
             node ? pva_graph_text(diagram->merge->sides[self->side], node->shape) : NULL);
  for (PvaMetric metric = 0; metric < PVA_N_METRICS; metric++)
    if (sums->costs[self->side][metric] > 0)
      ts_hit_add(hit, pva_metric_title(diagram, metric),
                 pva_short(pva_metric_unit(diagram, metric), sums->costs[self->side][metric]).text);
  if (sums->mark != PVA_MARK_SAME) {
    g_autofree char *changes = pva_item_changes(diagram, item);
    ts_hit_add(hit, node ? pva_mark_title(sums->mark) : changes, NULL);
  }
  if (pva_nesting_can_open(diagram->nesting, item))
    ts_hit_add(
        hit, pva_drawing_box(self->drawing, box)->is_open ? _("Double-click to collapse") : _("Double-click to expand"),
        NULL);
}

static void describe_edge(const TsGraphPainter *self, guint32 id, TsHit *hit) {
  const PvaDrawing *drawing = self->drawing;
  const PvaDrawingEdge *edge = pva_drawing_edge(drawing, id);
  PvaText buffer;
  const char *label = pva_drawing_edge_label(drawing, self->side, id, &buffer);
  ts_hit_add(hit, *label ? label : _("Edge"), NULL);
  ts_hit_add(hit, _("From"),
             pva_diagram_name(drawing->diagram, self->side, pva_drawing_box(drawing, edge->from)->item));
  ts_hit_add(hit, _("To"), pva_diagram_name(drawing->diagram, self->side, pva_drawing_box(drawing, edge->to)->item));
}

/* The innermost of this side's, or 0. */
static guint32 box_at(const TsGraphPass *pass, double x, double y) {
  guint32 found = 0;
  for (guint32 id = 1; id < pva_drawing_box(pass->drawing, found)->end;) {
    const PvaBox *box = pva_drawing_box(pass->drawing, id);
    if (ts_rect_contains(ts_graph_rect(pass, box->area), x, y) &&
        pva_diagram_has(pass->drawing->diagram, pass->painter->side, box->item))
      found = id++;
    else
      id = box->end;
  }
  return found;
}

static gboolean hit_test(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit) {
  TsGraphPass pass = make_pass(painter, NULL, frame);
  if (!ts_rect_contains(frame->area, x, y))
    return FALSE;
  guint32 id = box_at(&pass, x, y);
  const PvaBox *box = pva_drawing_box(pass.drawing, id);
  TsRect expander = id ? ts_graph_expander(&pass, id) : (TsRect){0};
  expander = (TsRect){expander.x - 3, expander.y - 3, expander.width ? expander.width + 5 : 0, expander.height + 5};
  gboolean is_on_expander = ts_rect_contains(expander, x, y);
  guint32 edge = box->is_open && !is_on_expander ? ts_graph_edge_at(&pass, x, y) : PVA_NONE;
  if (edge != PVA_NONE) {
    hit->index = (gint64)edge * TS_N_GRAPH_PARTS + TS_GRAPH_EDGE;
    describe_edge(pass.painter, edge, hit);
  } else if (id != 0) {
    hit->index = (gint64)id * TS_N_GRAPH_PARTS + (is_on_expander ? TS_GRAPH_EXPANDER : TS_GRAPH_BOX);
    hit->rect = is_on_expander ? expander : ts_graph_rect(&pass, box->area);
    if (box->is_open && !is_on_expander)
      hit->rect.height = MAX(PVA_HEADER_HEIGHT * pass.scale, 2);
    describe_box(pass.painter, id, hit);
  }
  return edge != PVA_NONE || id != 0;
}

TsGraphTarget ts_graph_target(const TsHit *hit) {
  return hit ? (TsGraphTarget){hit->index % TS_N_GRAPH_PARTS, hit->index / TS_N_GRAPH_PARTS} : (TsGraphTarget){0};
}

static void clear(TsPainter *painter) {
  TsGraphPainter *self = (TsGraphPainter *)painter;
  pva_drawing_unref(self->drawing);
  g_free(self->roles);
  for (guint i = 0; i < G_N_ELEMENTS(self->lit_edges); i++)
    g_array_unref(self->lit_edges[i]);
}

TsPainter *ts_graph_painter_new(const PvaDrawing *drawing, guint side, PvaShading shading) {
  static const TsPainterClass klass = {paint, paint_minimap, hit_test, clear};
  TsGraphPainter *self = ts_painter_new(&klass, sizeof *self, _("Operations graph"));
  PvaArea all = pva_drawing_box(drawing, 0)->area;
  double spare_x = MAX((MIN_WIDTH - all.width) / 2, BORDER);
  double spare_y = MAX(((drawing->options.is_horizontal ? MIN_WIDTH / 2.0 : MIN_HEIGHT) - all.height) / 2, BORDER);
  self->base.extent = (TsView){-spare_x, all.width + spare_x, -spare_y, all.height + spare_y};
  self->base.y_mode = TS_Y_UNIFORM;
  self->base.min_x_span = MIN_SPAN;
  self->base.margins = (TsMargins){.top = drawing->diagram->titles[side] ? 2 : 0,
                                   .bottom = drawing->diagram->merge->n_sides == 2 ? 2.9 : 1.8};
  self->drawing = pva_drawing_ref(drawing);
  self->side = side;
  self->roles = g_new0(guint8, drawing->boxes->len);
  for (guint i = 0; i < G_N_ELEMENTS(self->lit_edges); i++)
    self->lit_edges[i] = g_array_new(FALSE, FALSE, sizeof(guint32));
  ts_graph_painter_shade(&self->base, shading);
  return &self->base;
}

gboolean ts_graph_painter_shade(TsPainter *painter, PvaShading shading) {
  TsGraphPainter *self = (TsGraphPainter *)painter;
  if (self->shading.kind == shading.kind && self->shading.metric == shading.metric)
    return FALSE;
  self->shading = shading;
  pva_shading_peak(self->drawing, shading, &self->extreme);
  return TRUE;
}

static void keep_roles(TsGraphPainter *self, guint8 roles) {
  for (guint32 id = 0; id < self->drawing->boxes->len; id++)
    self->roles[id] &= roles;
}

void ts_graph_painter_select(TsPainter *painter, TsGraphTarget target) {
  TsGraphPainter *self = (TsGraphPainter *)painter;
  self->selected = target;
  keep_roles(self, TS_BOX_MATCHES);
  g_array_set_size(self->lit_edges[2], 0);
  for (guint is_out = 0; is_out < 2; is_out++) {
    g_array_set_size(self->lit_edges[is_out], 0);
    for (guint32 id = 0; target.part == TS_GRAPH_BOX && id < self->drawing->edges->len; id++) {
      const PvaDrawingEdge *edge = pva_drawing_edge(self->drawing, id);
      if (edge->n_tensors[self->side] == 0 || !pva_drawing_edge_crosses(self->drawing, id, target.id, !is_out))
        continue;
      g_array_append_val(self->lit_edges[edge->is_directed ? is_out : 2], id);
      self->roles[is_out ? edge->to : edge->from] |= !edge->is_directed ? TS_BOX_IS_JOINED
                                                     : is_out           ? TS_BOX_CONSUMES
                                                                        : TS_BOX_PRODUCES;
    }
  }
}

void ts_graph_painter_set_matches(TsPainter *painter, const GArray *items) {
  TsGraphPainter *self = (TsGraphPainter *)painter;
  keep_roles(self, TS_BOX_PRODUCES | TS_BOX_CONSUMES | TS_BOX_IS_JOINED);
  for (guint i = 0; items && i < items->len; i++) {
    guint32 box = self->drawing->box_of[g_array_index(items, guint32, i)];
    if (box != PVA_NONE)
      self->roles[box] |= TS_BOX_MATCHES;
  }
}
