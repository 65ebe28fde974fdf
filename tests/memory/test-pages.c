/* The Memory, Tile Map and Liveness pages in the real window. */
#include "checks.h"
#include "pva/analysis/insights/verdict.h"
#include "pva/analysis/memory/item-details.h"
#include "support/gui.h"
#include "widgets/chart/plot-view.h"
#include "widgets/facts-view.h"
#include "widgets/paint/memory/address-painter.h"
#include "widgets/paint/memory/tile-map-painter.h"
#include "widgets/table/table-view.h"

static TsViewport *chart_of(gpointer ancestor) {
  return test_find(ancestor, TS_TYPE_VIEWPORT, 0);
}

static const PvaPlot *shown_plot(TsWindow *window) {
  return ts_plot_view_get_plot(test_find(window, TS_TYPE_PLOT_VIEW, 0));
}

static const PvaTable *shown_table(TsWindow *window) {
  return ts_table_view_get_table(test_find(window, TS_TYPE_TABLE_VIEW, 0));
}

static const char *selected_name(TsWindow *window) {
  guint row = ts_table_view_get_selected_row(test_find(window, TS_TYPE_TABLE_VIEW, 0));
  g_assert_cmpuint(row, !=, PVA_NONE);
  return test_table_text(shown_table(window), row, "name");
}

static const PvaFact *shown_fact(TsWindow *window, const char *label) {
  return fact_named(ts_facts_view_get_facts(test_find(window, TS_TYPE_FACTS_VIEW, 0)), label);
}

static PvaReport *report_of(TsWindow *window) {
  return ts_session_get_report(ts_window_get_session(window), 0);
}

static void assert_tiles(TsWindow *window, const char *list) {
  g_autofree char *text = pva_id_set_to_string(ts_session_get_tiles(ts_window_get_session(window)));
  g_assert_cmpstr(text, ==, list);
}

static void type_list(TsWindow *window, const char *name, const char *text) {
  GtkEditable *entry = test_find_named(window, GTK_TYPE_ENTRY, name);
  gtk_editable_set_text(entry, text);
  g_signal_emit_by_name(entry, "activate");
  test_settle(window);
}

static void toggle(TsWindow *window, GType type, const char *name) {
  gpointer button = test_find_named(window, type, name);
  gboolean is_active;
  g_object_get(button, "active", &is_active, NULL);
  g_object_set(button, "active", !is_active, NULL);
  test_settle(window);
}

static void press_arrow(TsWindow *window, int dx, int dy, guint flags) {
  g_signal_emit_by_name(chart_of(window), "stepped", dx, dy, flags);
  test_settle(window);
}

static void test_real_figures(void) {
  const char *folder = test_sample("ipu/integrals");
  if (!folder)
    return;
  TsWindow *window = test_window(folder, NULL, "memory");
  assert_tiles(window, "1");
  type_list(window, "Tiles", "0");
  g_assert_cmpint(row_bytes(shown_table(window), "Without gaps"), ==, 4308);
  g_assert_cmpint(shown_fact(window, "With gaps")->value.number, ==, 32772);
  test_choose(window, "View", "Physical order");
  press_arrow(window, 1, 0, 0);
  assert_tiles(window, "90");
  test_go(window, "liveness", PVA_NO_LINK);
  g_assert_cmpint(shown_fact(window, "Step")->value.number, ==, 14);
  test_go(window, "liveness", PVA_LINK(LIVENESS_STEP, 34));
  g_assert_cmpint(column_sum(shown_table(window), "bytes"), ==, 759684);
}

static void test_selecting_tiles(void) {
  TsWindow *window = test_window(test_synthetic("tiles=16"), NULL, "memory");
  test_click(chart_of(window), 3.5, 0.5, 0);
  test_click(chart_of(window), 17.5, 0.5, TS_PICK_EXTEND);
  press_arrow(window, 1, 0, TS_PICK_EXTEND);
  assert_tiles(window, "3,17-18");
  g_assert_cmpuint(pva_table_find_column(shown_table(window), "tile_18"), !=, PVA_NONE);
  type_list(window, "Tiles", "0-3,99");
  g_assert_true(test_shows(window, "0 to 31"));
  assert_tiles(window, "3,17-18");
  type_list(window, "Tiles", "0-3,17");

  test_choose(window, "View", "Per IPU");
  g_assert_cmpuint(shown_plot(window)->n_points, ==, 2);
  g_assert_cmpuint(pva_table_find_column(shown_table(window), "ipu_1"), !=, PVA_NONE);
  test_choose(window, "View", "Per tile");
  assert_tiles(window, "0-3,17");

  test_go(window, "tile-map", PVA_NO_LINK);
  TsTileMapPainter *map = (TsTileMapPainter *)ts_viewport_get_painter(chart_of(window));
  g_assert_cmpuint(pva_id_set_count(map->selection), ==, 5);
  TsRect rect;
  ts_tile_map_painter_locate(map, 21, &rect);
  test_click(chart_of(window), rect.x + 0.5, rect.y + 0.5, 0);
  press_arrow(window, 0, 1, 0);
  assert_tiles(window, "25");
  test_go(window, "memory", PVA_NO_LINK);
  g_assert_cmpstr(shown_table(window)->columns[1].title, ==, "Tile 25");
}

static void test_two_clicks_to_the_source_line(void) {
  TsWindow *window = test_window(test_synthetic("plant=uneven"), NULL, "memory");
  g_assert_cmpint(shown_fact(window, "Over by")->value.number, >, 0);
  test_select_row(test_open_tab(window, "Variables"), 0);
  assert_contains(shown_fact(window, "Name")->value.text, "embedding/table");
  assert_contains(shown_fact(window, "Source line")->value.text, "model.py:");

  GtkWidget *tab = test_open_tab(window, "Address Map");
  const PvaAddressSpace *space = ((TsAddressPainter *)ts_viewport_get_painter(chart_of(tab)))->space;
  assert_contains(pva_variables_nth(space->variables, space->subject)->name, "embedding/table");
  toggle(window, GTK_TYPE_TOGGLE_BUTTON, "Fill the window");
  g_assert_true(chart_of(window) == chart_of(tab));
  toggle(window, GTK_TYPE_TOGGLE_BUTTON, "Fill the window");

  test_open_tab(window, "Across Tiles");
  g_assert_cmpstr(pva_plot_series(shown_plot(window), 0)->name, ==, test_table_text(shown_table(window), 0, "name"));
  test_open_tab(window, "Details");
  g_assert_cmpstr(shown_plot(window)->title, ==, "Memory per tile");
}

static void test_one_tensor_on_every_page(void) {
  const char *name = "layer_1/attention/scores";
  TsWindow *window = test_window(test_synthetic("tiles=16 plant=oversized"), NULL, "summary");
  TsSession *session = ts_window_get_session(window);
  test_go(window, "memory", PVA_LINK(TENSOR, tensor_named(report_of(window), name)));
  assert_contains(selected_name(window), name);
  PvaLink variable = ts_session_get_selection(session);
  gint64 bytes = shown_fact(window, "Size")->value.number;
  test_go(window, "liveness", variable);
  g_assert_cmpstr(selected_name(window), ==, name);
  g_assert_cmpint(row_bytes(shown_table(window), name), ==, bytes);
  toggle(window, GTK_TYPE_CHECK_BUTTON, "Plot it alone");
  assert_contains(shown_plot(window)->title, name);
  test_go(window, "tile-map", variable);
  const PvaTileMap *map = ((TsTileMapPainter *)ts_viewport_get_painter(chart_of(window)))->map;
  assert_contains(map->title, name);
  g_assert_cmpint(map->layers[0].values[variable.tile], ==, bytes);
  test_go(window, "tile-map", PVA_LINK_ON(TRACE_STEP, 3, 5));
  g_assert_cmpuint(((TsTileMapPainter *)ts_viewport_get_painter(chart_of(window)))->map->unit, ==, PVA_UNIT_CYCLES);
  assert_tiles(window, "5");
}

static void test_slow_tile(void) {
  TsWindow *window = test_window(test_synthetic("plant=slow-tile"), NULL, "tile-map");
  type_list(window, "Tiles", "63");
  test_select_row(test_open_tab(window, "Imbalance"), 0);
  assert_tiles(window, "37");
  g_assert_cmpuint(((TsTileMapPainter *)ts_viewport_get_painter(chart_of(window)))->map->unit, ==, PVA_UNIT_CYCLES);
}

static void test_selecting_steps(void) {
  TsWindow *window = test_window(test_synthetic("tiles=16"), NULL, "liveness");
  gint64 peak = shown_fact(window, "Step")->value.number;
  type_list(window, "Steps", "10");
  press_arrow(window, 1, 0, TS_PICK_EXTEND);
  g_assert_cmpuint(pva_table_find_column(shown_table(window), "step_11"), !=, PVA_NONE);
  g_signal_emit_by_name(test_find_named(window, GTK_TYPE_BUTTON, "Peak"), "clicked");
  test_settle(window);
  g_assert_cmpint(shown_fact(window, "Step")->value.number, ==, peak);
  test_choose(window, "Scope", "By IPU");
  toggle(window, GTK_TYPE_CHECK_BUTTON, "Stacked");
  g_assert_cmpint(height_at(shown_plot(window), peak), ==, shown_fact(window, "Live")->value.number);
  test_choose(window, "Scope", "Worst tiles");
  g_assert_cmpuint(shown_plot(window)->series->len, ==, 5);
  test_select_row(test_open_tab(window, "Steps"), 7);
  g_assert_cmpint(shown_fact(window, "Step")->value.number, ==, 7);
}

static void test_comparison(void) {
  TsWindow *window =
      test_window(test_synthetic("tiles=16 width=128"), test_synthetic("tiles=16 width=128 insert-layer=0"), "memory");
  static const char *const tabs[] = {"Details", "Variables", "Compute Sets", "Vertices", "Exchanges", "Totals"};
  for (guint i = 0; i < G_N_ELEMENTS(tabs); i++) {
    test_open_tab(window, tabs[i]);
    g_assert_cmpint(column_sum(shown_table(window), "bytes_delta"), >, 0);
  }
  test_choose(window, "Comparison", "Difference");
  g_assert_cmpint(series_named(shown_plot(window), "More in B")[0], >, 0);
  test_choose(window, "Comparison", "Side by side");
  assert_contains(ts_plot_view_get_plot(test_find(window, TS_TYPE_PLOT_VIEW, 1))->title, "B: ");

  test_go(window, "liveness", PVA_NO_LINK);
  test_click(chart_of(window), shown_plot(window)->n_points - 5, 0.5, 0);
  g_assert_cmpint(shown_fact(window, "Step")->other.number, >, shown_fact(window, "Step")->value.number);
  g_assert_false(pva_fact_differs(shown_fact(window, "Type")));
  type_list(window, "In B", "3");
  g_assert_cmpint(shown_fact(window, "Step")->other.number, ==, 3);
}

static void test_archive(void) {
  TsWindow *window = test_window(archive_alone(test_synthetic("tiles=16 archive=1")), NULL, "memory");
  g_assert_cmpuint(shown_plot(window)->n_points, ==, 32);
  test_open_tab(window, "Sections");
  g_assert_cmpint(column_sum(shown_table(window), "bytes"), >, 0);
  g_assert_cmpint(shown_fact(window, "Without gaps")->value.number, ==, PVA_MISSING);
  test_go(window, "liveness", PVA_NO_LINK);
  g_assert_true(test_shows(window, "autoReport.all"));
}

static void test_device(void) {
  TsWindow *window = test_window(TESTS_DIR "/xla/loop", NULL, "memory");
  press_arrow(window, 1, 0, 0);
  g_assert_cmpint(shown_fact(window, "Offset")->value.number, ==, 0);
  g_assert_false(test_shows(window, "Tile") || test_shows(window, "IPU"));
  PvaLink buffer = ts_session_get_selection(ts_window_get_session(window));
  g_autofree char *name = pva_subject_name(report_of(window), buffer);
  test_go(window, "liveness", buffer);
  g_assert_cmpstr(selected_name(window), ==, name);
  g_assert_false(test_shows(window, "Tile") || test_shows(window, "Cycles"));
}

static void test_liveness_opens_on_one_device(void) {
  const char *path = test_sample("xla/cnn-4-devices");
  if (!path)
    return;
  TsWindow *window = test_window(path, NULL, "liveness");
  const PvaPlot *plot = ts_plot_view_get_plot(test_find(window, TS_TYPE_PLOT_VIEW, 0));
  gint64 peak = 0;
  for (guint32 step = 0; step < plot->n_points; step++) {
    gint64 live = 0;
    for (guint s = 0; s < plot->series->len; s++)
      live = pva_add(live, pva_plot_series(plot, s)->values[step]);
    peak = MAX(peak, live);
  }
  g_assert_cmpint(peak, ==, pva_report_verdict(test_open(path), NULL)->peak_bytes);
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/memory-pages/real-figures", test_real_figures);
  g_test_add_func("/memory-pages/selecting-tiles", test_selecting_tiles);
  g_test_add_func("/memory-pages/two-clicks-to-the-source-line", test_two_clicks_to_the_source_line);
  g_test_add_func("/memory-pages/one-tensor-on-every-page", test_one_tensor_on_every_page);
  g_test_add_func("/memory-pages/slow-tile", test_slow_tile);
  g_test_add_func("/memory-pages/selecting-steps", test_selecting_steps);
  g_test_add_func("/memory-pages/comparison", test_comparison);
  g_test_add_func("/memory-pages/archive", test_archive);
  g_test_add_func("/memory-pages/device", test_device);
  g_test_add_func("/memory-pages/liveness-opens-on-one-device", test_liveness_opens_on_one_device);
  return g_test_run();
}
