/* The Graph page in the real window. */
#include "graphs.h"
#include "support/gui.h"
#include "widgets/paint/graph/graph-painter-private.h"
#include "widgets/table/table-view.h"

static TsViewport *chart(TsWindow *window, guint side) {
  return test_find(window, TS_TYPE_VIEWPORT, side);
}

static const PvaDrawing *shown(TsWindow *window) {
  return ((TsGraphPainter *)ts_viewport_get_painter(chart(window, 0)))->drawing;
}

static PvaArea area_of(TsWindow *window, const char *name) {
  g_assert_cmpuint(graph_box(shown(window), name), !=, PVA_NONE);
  return pva_drawing_box(shown(window), graph_box(shown(window), name))->area;
}

static void click(TsWindow *window, const char *name, TsPickFlags flags) {
  PvaArea area = area_of(window, name);
  test_click(chart(window, 0), area.x + area.width - 12, area.y + 12, flags);
}

static void double_click(TsWindow *window, const char *name) {
  click(window, name, 0);
  click(window, name, TS_PICK_DOUBLE);
}

static TsView view_of(TsWindow *window, guint side) {
  TsFrame frame;
  g_assert_true(ts_viewport_get_frame(chart(window, side), &frame));
  return frame.view;
}

static void assert_in_view(TsWindow *window, guint32 item) {
  const PvaBox *box = pva_drawing_box(shown(window), shown(window)->box_of[item]);
  TsView view = view_of(window, 0);
  g_assert_cmpuint(box->item, ==, item);
  g_assert_true(box->area.x >= view.x0 && box->area.x + box->area.width <= view.x1);
  g_assert_true(box->area.y >= view.y0 && box->area.y + box->area.height <= view.y1);
}

static void set_active(TsWindow *window, GType type, const char *name, gboolean is_active) {
  g_object_set(test_find_named(window, type, name), "active", is_active, NULL);
  test_settle(window);
}

static void test_expanding(void) {
  TsWindow *window = test_window(graph_small_dump(), NULL, "graph");
  /* It opens with the costliest operation selected. */
  g_assert_true(test_shows(window, "product"));
  double_click(window, "both");
  g_assert_cmpuint(graph_box(shown(window), "inner"), !=, PVA_NONE);
  click(window, "inner", 0);
  g_assert_true(test_shows(window, "negate"));
  double_click(window, "encoder");
  g_assert_cmpuint(graph_box(shown(window), "product"), ==, PVA_NONE);
  g_signal_emit_by_name(chart(window, 0), "stepped", 0, 1, 0);
  test_settle(window);
  g_assert_true(test_shows(window, "decoder"));
  gtk_widget_activate_action(test_find_named(window, GTK_TYPE_MENU_BUTTON, "Expand"), "graph.expand", "i",
                             PVA_EXPAND_NOTHING);
  test_settle(window);
  g_assert_cmpuint(shown(window)->boxes->len, ==, 1 + 2);
}

static void test_focus(void) {
  TsWindow *window = test_window(graph_small_dump(), NULL, "graph");
  click(window, "out", 0);
  set_active(window, GTK_TYPE_TOGGLE_BUTTON, "Focus", TRUE);
  test_choose(window, "How far", "1 edge");
  g_assert_cmpuint(shown(window)->edges->len, ==, 1);
  set_active(window, GTK_TYPE_TOGGLE_BUTTON, "Focus", FALSE);
  g_assert_cmpuint(graph_box(shown(window), "x"), !=, PVA_NONE);
  test_select_row(test_find(test_open_tab(window, "Connections"), TS_TYPE_TABLE_VIEW, 0), 1);
  test_open_tab(window, "Details");
  g_assert_true(test_shows(window, "multiply"));
}

static void test_search_and_links(void) {
  TsWindow *window = test_window(test_synthetic("layers=8 framework=popart"), NULL, "graph");
  GtkEditable *search = test_find(window, GTK_TYPE_SEARCH_ENTRY, 0);
  gtk_editable_set_text(search, "layer_5/feed_forward/up/weight_grad:0");
  g_signal_emit_by_name(search, "activate");
  test_settle(window);
  guint32 item = graph_item(shown(window)->diagram, "layer_5/feed_forward/up/weight_grad:0");
  assert_in_view(window, item);
  PvaLink link = ts_session_get_selection(ts_window_get_session(window));
  g_assert_true(pva_link_equal(link, pva_diagram_link(shown(window)->diagram, 0, item)));

  TsWindow *second = test_window(test_synthetic("layers=8 framework=popart"), NULL, "summary");
  test_go(second, "graph", link);
  assert_in_view(second, item);
  test_choose(second, "Source of the graph", "ONNX");
  g_assert_cmpint(shown(second)->diagram->source, ==, PVA_GRAPH_ONNX);
}

static void test_comparison(void) {
  TsWindow *window = test_window(test_synthetic("width=64"), test_synthetic("width=64 insert-layer=0"), "graph");
  g_assert_true(test_shows(window, "adapter"));
  ts_viewport_zoom_at(chart(window, 1), 2, 1, 50, 50);
  g_assert_cmpfloat_with_epsilon(view_of(window, 0).y1, view_of(window, 1).y1, 2);
  set_active(window, GTK_TYPE_CHECK_BUTTON, "Lock zoom", FALSE);
  ts_viewport_reset(chart(window, 0));
  g_assert_cmpfloat(view_of(window, 0).y1, >, view_of(window, 1).y1 + 100);
  int width = gtk_widget_get_width(GTK_WIDGET(chart(window, 0)));
  test_choose(window, "Arrangement", "Stacked");
  g_assert_cmpint(gtk_widget_get_width(GTK_WIDGET(chart(window, 0))), >=, 2L * width);
}

static void test_passes(void) {
  const char *path = test_sample("xla/mlp-passes");
  if (!path)
    return;
  TsWindow *window = test_window(path, NULL, "graph");
  PvaLink link = ts_session_get_selection(ts_window_get_session(window));
  for (guint i = 0; i < 30 && !test_shows(window, " fused"); i++) {
    g_signal_emit_by_name(test_find_named(window, GTK_TYPE_BUTTON, "Later pass"), "clicked");
    test_settle(window);
  }
  assert_contains(shown(window)->diagram->titles[1], "fusion");
  test_go(window, "graph", link);
  g_assert_cmpuint(shown(window)->diagram->merge->n_sides, ==, 1);
}

static void test_no_graph(void) {
  const char *folder = test_synthetic("framework=none");
  g_assert_cmpint(shown(test_window(folder, NULL, "graph"))->diagram->source, ==, PVA_GRAPH_PROGRAMS);
  folder = test_synthetic("framework=none layers=1");
  test_sql_run(test_path(folder, "profile.pop"), "DELETE FROM vars_info");
  g_assert_true(test_shows(test_window(folder, NULL, "graph"), "outputLoweredVars"));
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/graph/page/boxes-expand-and-collapse", test_expanding);
  g_test_add_func("/graph/page/focus-and-connections", test_focus);
  g_test_add_func("/graph/page/search-and-links-bring-an-operation-into-view", test_search_and_links);
  g_test_add_func("/graph/page/two-graphs-zoom-together-or-apart", test_comparison);
  g_test_add_func("/graph/page/steps-through-the-passes", test_passes);
  g_test_add_func("/graph/page/says-why-there-is-no-graph", test_no_graph);
  return g_test_run();
}
