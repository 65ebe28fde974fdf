/* Beside the charts: the selection's details and connections, and the list of operations or of what a search found. */
#include "reports/graph/page.h"
#include "widgets/bindings.h"
#include "widgets/controls.h"

typedef struct {
  PvaDrawing *drawing;
  TsGraphTarget target;
  PvaShading shading;
  char *search;
  gboolean wants_table;
  /* The answer: */
  PvaFacts *facts;
  PvaTable *table;
  GArray *matches;
} Request;

static void free_request(gpointer data) {
  Request *request = data;
  pva_drawing_unref(request->drawing);
  g_free(request->search);
  g_clear_pointer(&request->facts, pva_facts_unref);
  g_clear_pointer(&request->table, pva_table_unref);
  g_clear_pointer(&request->matches, g_array_unref);
  g_free(request);
}

static gpointer describe(gpointer data, GCancellable *cancellable, GError **error) {
  Request *request = data;
  const PvaDrawing *drawing = request->drawing;
  gboolean is_edge = request->target.part == TS_GRAPH_EDGE;
  guint32 id = is_edge ? request->target.id : pva_drawing_box(drawing, request->target.id)->item;
  request->facts = is_edge ? pva_edge_facts(drawing, id) : pva_item_facts(drawing->diagram, id);
  if (request->wants_table)
    request->table = is_edge ? pva_edge_connections(drawing, id) : pva_item_connections(drawing->diagram, id);
  return request;
}

static void show_details(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsGraphPanel *panel = &((TsGraphPage *)receiver)->panel;
  const Request *request = question;
  if (answer)
    ts_facts_view_show(panel->facts, request->facts);
  if (answer && request->table)
    ts_table_view_show(panel->connections, request->table);
}

void ts_graph_panel_describe(TsGraphPage *page) {
  static const PvaJob job = {describe, show_details, free_request};
  Request request = {pva_drawing_ref(page->drawing), page->target, .wants_table = !page->panel.keeps_connections};
  pva_ask(&page->panel.details_slot, &job, g_memdup2(&request, sizeof request), page);
}

static gpointer list(gpointer data, GCancellable *cancellable, GError **error) {
  Request *request = data;
  if (*request->search)
    request->matches = pva_diagram_search(request->drawing->diagram, request->search);
  request->table = pva_items_table(request->drawing->diagram, request->matches, request->shading);
  return request;
}

static void show_list(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  TsGraphPage *page = receiver;
  TsGraphPanel *panel = &page->panel;
  Request *request = question;
  if (!answer)
    return;
  g_clear_pointer(&panel->matches, g_array_unref);
  panel->matches = g_steal_pointer(&request->matches);
  panel->listed = g_steal_pointer(&request->table);
  gtk_notebook_set_tab_label_text(panel->tabs, GTK_WIDGET(panel->list),
                                  panel->matches                                ? _("Matches")
                                  : page->drawing->diagram->merge->n_sides == 2 ? _("Changes")
                                                                                : _("Operations"));
  ts_table_view_show(panel->list, panel->listed);
  ts_graph_charts_mark(page);
  ts_graph_tools_update(page);
  if (panel->awaited_step)
    ts_graph_panel_step(page, panel->awaited_step);
}

void ts_graph_panel_list(TsGraphPage *page) {
  static const PvaJob job = {list, show_list, free_request};
  if (!page->drawing)
    return;
  Request request = {pva_drawing_ref(page->drawing), .shading = page->shading,
                     .search = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(page->tools.search))))};
  g_clear_pointer(&page->panel.listed, pva_table_unref);
  page->panel.position = PVA_NONE;
  pva_ask(&page->panel.list_slot, &job, g_memdup2(&request, sizeof request), page);
}

void ts_graph_panel_step(TsGraphPage *page, int direction) {
  TsGraphPanel *panel = &page->panel;
  guint count = panel->listed ? panel->listed->n_rows : 0;
  panel->awaited_step = panel->listed ? 0 : direction;
  if (count == 0)
    return;
  panel->position = panel->position != PVA_NONE ? (panel->position + count + direction) % count
                    : direction > 0             ? 0
                                                : count - 1;
  if (ts_table_view_get_table(panel->list) == panel->listed)
    ts_table_view_select_row(panel->list, panel->position);
  ts_graph_go_to(page, pva_item_of_row(panel->listed, panel->position));
  ts_graph_tools_update(page);
}

/* For a moment after the diagram has changed, a table may still be of the last one. */
static void on_row_selected(TsGraphPage *page, guint row, TsTableView *view) {
  const PvaTable *table = ts_table_view_get_table(view);
  guint32 item = row == PVA_NONE ? PVA_NONE : pva_item_of_row(table, row);
  if (item >= pva_diagram_count(page->drawing->diagram))
    return;
  if (table == page->panel.listed)
    page->panel.position = row;
  page->panel.keeps_connections = view == page->panel.connections;
  ts_graph_go_to(page, item);
}

void ts_graph_panel_clear(TsGraphPanel *panel) {
  pva_slot_drop(&panel->details_slot);
  pva_slot_drop(&panel->list_slot);
  g_clear_pointer(&panel->listed, pva_table_unref);
  g_clear_pointer(&panel->matches, g_array_unref);
}

static TsTableView *add_table(TsGraphPage *page, const char *title, const char *key) {
  TsTableView *view = ts_table_view_new_bound(ts_session_get_state(page->session), key, NULL);
  ts_table_view_hide_toolbar(view);
  g_signal_connect_swapped(view, "row-selected", G_CALLBACK(on_row_selected), page);
  ts_tabs_add(page->panel.tabs, title, view);
  return view;
}

GtkWidget *ts_graph_panel_new(TsGraphPage *page) {
  TsGraphPanel *panel = &page->panel;
  panel->tabs = ts_tabs_new();
  panel->facts = ts_facts_view_new();
  ts_tabs_add(panel->tabs, _("Details"), panel->facts);
  panel->connections = add_table(page, _("Connections"), "graph.connections");
  panel->list = add_table(page, _("Operations"), "graph.operations");
  ts_bind_saved(ts_session_get_state(page->session), panel->tabs, "graph.tab");
  return GTK_WIDGET(panel->tabs);
}
