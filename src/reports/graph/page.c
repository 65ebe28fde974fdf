/* The Graph page: what is wanted, what is shown and what is selected. */
#include "reports/graph/page.h"

#include "widgets/bindings.h"
#include "widgets/controls.h"

typedef struct {
  PvaQuestion *question;
  PvaDrawingRequest request;
} Job;

static void free_job(gpointer data) {
  Job *self = data;
  pva_question_free(self->question);
  pva_drawing_request_clear(&self->request);
  g_free(self);
}

static gpointer compute(gpointer data, GCancellable *cancellable, GError **error) {
  Job *self = data;
  return pva_drawing_request_run(&self->request, self->question, cancellable, error);
}

PvaLink ts_graph_link(const TsGraphPage *page) {
  if (page->target.part != TS_GRAPH_BOX)
    return PVA_NO_LINK;
  guint32 item = pva_drawing_box(page->drawing, page->target.id)->item;
  PvaLink link = pva_diagram_link(page->drawing->diagram, page->side, item);
  return link.kind != PVA_LINK_NONE ? link : pva_diagram_link(page->drawing->diagram, !page->side, item);
}

static void show_selection(TsGraphPage *page) {
  ts_graph_charts_mark(page);
  ts_graph_tools_update(page);
  ts_graph_panel_describe(page);
  ts_session_set_selection(page->session, "graph", ts_graph_link(page));
}

static void settle_selection(TsGraphPage *page, gboolean is_new_diagram) {
  guint32 box = page->request.selected == PVA_NONE ? PVA_NONE : page->drawing->box_of[page->request.selected];
  if (box == PVA_NONE && is_new_diagram)
    box = pva_drawing_costliest(page->drawing, page->shading);
  gboolean has_box = box != PVA_NONE && box != 0;
  page->target = has_box ? (TsGraphTarget){TS_GRAPH_BOX, box} : (TsGraphTarget){0};
  page->request.selected = has_box ? pva_drawing_box(page->drawing, box)->item : PVA_NONE;
}

static void deliver(gpointer receiver, gpointer question, gpointer drawing, const GError *error) {
  TsGraphPage *page = receiver;
  g_autoptr(PvaDrawing) old = page->drawing;
  page->drawing = drawing;
  page->is_waiting = FALSE;
  pva_drawing_request_clear(&page->request);
  page->request = ((Job *)question)->request;
  pva_drawing_request_retain(&page->request);
  if (page->request.link.kind != PVA_LINK_NONE)
    ts_session_show_message(page->session, _("That is not among the operations of this graph."));
  page->request.link = PVA_NO_LINK;
  gboolean is_new_diagram = !old || old->diagram != page->drawing->diagram;
  if (is_new_diagram) {
    page->side = MIN(page->side, page->drawing->diagram->merge->n_sides - 1);
    g_clear_pointer(&page->panel.matches, g_array_unref);
    ts_graph_tools_offer(page);
  }
  settle_selection(page, is_new_diagram);
  ts_graph_charts_show(page, old);
  if (is_new_diagram)
    ts_graph_panel_list(page);
  show_selection(page);
  page->panel.keeps_connections = FALSE;
}

void ts_graph_ask(TsGraphPage *page, TsGraphViewMove move) {
  static const PvaJob job = {compute, deliver, free_job, (GDestroyNotify)pva_drawing_unref};
  Job asked = {ts_session_ask(page->session, NULL), page->request};
  pva_drawing_request_retain(&asked.request);
  page->move = page->is_waiting ? MAX(page->move, move) : move;
  page->is_waiting = TRUE;
  ts_pending_ask(page->pending, &job, g_memdup2(&asked, sizeof asked), page);
}

void ts_graph_select(TsGraphPage *page, TsGraphTarget target) {
  if (!page->drawing)
    return;
  page->target = target;
  page->request.selected = target.part == TS_GRAPH_BOX ? pva_drawing_box(page->drawing, target.id)->item : PVA_NONE;
  show_selection(page);
  page->panel.keeps_connections = FALSE;
  if (page->is_waiting)
    ts_graph_ask(page, TS_MOVE_STAY);
}

void ts_graph_go_to(TsGraphPage *page, guint32 item) {
  if (!page->drawing || item == PVA_NONE)
    return;
  guint32 box = page->drawing->box_of[item];
  if (box != PVA_NONE && pva_drawing_box(page->drawing, box)->item == item && !page->is_waiting) {
    ts_graph_select(page, (TsGraphTarget){TS_GRAPH_BOX, box});
    ts_graph_charts_reveal(page, box);
    return;
  }
  page->request.selected = item;
  page->request.options.focus = page->request.options.focus ? item : 0;
  ts_graph_ask(page, TS_MOVE_REVEAL);
}

/* Takes `open`. The selection and the focus move out to the box that now hides them. */
static void set_open(TsGraphPage *page, GBytes *open) {
  PvaDrawingRequest *request = &page->request;
  g_bytes_unref(request->options.open);
  request->options.open = open;
  request->options.focus = pva_expansion_shown_as(request->diagram, open, request->options.focus);
  if (request->selected != PVA_NONE)
    request->selected = pva_expansion_shown_as(request->diagram, open, request->selected);
}

void ts_graph_toggle(TsGraphPage *page) {
  if (page->target.part != TS_GRAPH_BOX)
    return;
  const PvaDiagram *diagram = page->drawing->diagram;
  const PvaBox *box = pva_drawing_box(page->drawing, page->target.id);
  if (!pva_nesting_can_open(diagram->nesting, box->item))
    box = pva_drawing_box(page->drawing, box->parent);
  if (box->item == 0)
    return;
  page->request.selected = box->item;
  set_open(page, pva_expansion_set(diagram, page->request.options.open, box->item, !box->is_open));
  ts_graph_ask(page, box->is_open ? TS_MOVE_STAY : TS_MOVE_REVEAL);
}

void ts_graph_expand(TsGraphPage *page, PvaExpansion expansion) {
  if (!page->drawing)
    return;
  set_open(page, pva_expansion_new(page->drawing->diagram, expansion));
  ts_graph_ask(page, TS_MOVE_WHOLE);
}

/* Links are to the report's own graph, so they leave a compiler pass's graph. */
static void on_reveal(GtkWidget *widget, const PvaLink *link) {
  TsGraphPage *page = g_object_get_data(G_OBJECT(widget), "ts-page");
  page->request.is_new_choice |= page->request.choice.pass != 0;
  page->request.choice.pass = 0;
  page->request.link = *link;
  page->side = link->side;
  ts_graph_ask(page, TS_MOVE_REVEAL);
}

static void free_page(gpointer data) {
  TsGraphPage *page = data;
  ts_graph_panel_clear(&page->panel);
  pva_drawing_request_clear(&page->request);
  pva_drawing_unref(page->drawing);
  g_free(page);
}

GtkWidget *ts_graph_view_new(TsSession *session) {
  GtkWidget *widget = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  TsGraphPage *page = g_new(TsGraphPage, 1);
  *page = (TsGraphPage){session, .request = {.options = PVA_USUAL_DRAWING, .selected = PVA_NONE}};
  g_object_set_data_full(G_OBJECT(widget), "ts-page", page, free_page);
  g_signal_connect_swapped(widget, "destroy", G_CALLBACK(ts_graph_panel_clear), &page->panel);
  GtkWidget *panel = ts_graph_panel_new(page);
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_HORIZONTAL, ts_graph_charts_new(page), panel, 0.665);
  gtk_box_append(GTK_BOX(widget), ts_graph_tools_new(page));
  page->pending = ts_pending_new(split);
  gtk_box_append(GTK_BOX(widget), GTK_WIDGET(page->pending));
  g_object_bind_property(page->tools.details, "active", panel, "visible", G_BINDING_SYNC_CREATE);
  ts_bind_saved(ts_session_get_state(session), split, "graph.split");
  g_signal_connect_object(session, "reveal::graph", G_CALLBACK(on_reveal), widget, G_CONNECT_SWAPPED);
  ts_graph_ask(page, TS_MOVE_WHOLE);
  return widget;
}
