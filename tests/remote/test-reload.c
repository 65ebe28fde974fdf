/* Reloading in the window. */
#include "app/start/recent.h"
#include "pages/pages.h"
#include "pva/model/tensors.h"
#include "pva/open/rerun.h"
#include "remote/waiting.h"
#include "synth/synth.h"
#include "widgets/table/table-view.h"

static void settle_view(TsWindow *window) {
  /* Each step of restoring a page starts when it has settled. */
  for (guint step = 0; step < 5; step++)
    test_settle(window);
}

static PvaReport *report_of(TsWindow *window, guint side) {
  return ts_session_get_report(ts_window_get_session(window), side);
}

static TsView view_of(TsWindow *window) {
  TsFrame frame;
  g_assert_true(ts_viewport_get_frame(test_find(window, TS_TYPE_VIEWPORT, 0), &frame));
  return frame.view;
}

static TsView zoom_in(TsWindow *window) {
  TsView whole = view_of(window);
  ts_viewport_zoom_by(test_find(window, TS_TYPE_VIEWPORT, 0), 2, 1);
  test_settle(window);
  TsView part = view_of(window);
  g_assert_cmpfloat(part.x1 - part.x0, <, whole.x1 - whole.x0);
  return part;
}

static void assert_view(TsWindow *window, TsView expected) {
  g_assert_cmpfloat_with_epsilon(view_of(window).x0, expected.x0, 1e-6);
  g_assert_cmpfloat_with_epsilon(view_of(window).x1, expected.x1, 1e-6);
}

static void run_again(TsWindow *window, const char *folder, const char *settings) {
  g_assert_true(synth_write_report(folder, settings, NULL, NULL));
  WAIT_UNTIL(test_shows(window, "A new run has replaced"));
}

static void test_a_refresh_keeps_every_page(void) {
  TsWindow *window = test_window(test_synthetic("tiles=32"), NULL, "liveness");
  test_go(window, "liveness", PVA_LINK(LIVENESS_STEP, 20));
  TsView steps = zoom_in(window);
  test_go(window, "memory", PVA_LINK(TILE, 33));
  TsView tiles = zoom_in(window);
  GtkNotebook *tabs = test_find(window, GTK_TYPE_NOTEBOOK, 0);
  int tab = !gtk_notebook_get_current_page(tabs);
  gtk_notebook_set_current_page(tabs, tab);
  for (guint i = 0; i < 2; i++) {
    ts_window_refresh(window);
    settle_view(window);
  }
  TsSession *session = ts_window_get_session(window);
  g_assert_cmpstr(ts_session_get_page(session), ==, "memory");
  g_assert_true(pva_id_set_contains(ts_session_get_tiles(session), 33));
  g_assert_cmpint(gtk_notebook_get_current_page(test_find(window, GTK_TYPE_NOTEBOOK, 0)), ==, tab);
  assert_view(window, tiles);
  test_go(window, "liveness", PVA_NO_LINK);
  settle_view(window);
  g_assert_cmpuint(ts_session_get_selection(session).id, ==, 20);
  assert_view(window, steps);
}

static void test_f5_keeps_the_zoom_of_each_chart(void) {
  static const char *const pages[] = {"tile-map", "graph", "trace"};
  TsWindow *window = test_window(test_synthetic("tiles=64"), NULL, NULL);
  for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
    test_go(window, pages[i], PVA_NO_LINK);
    TsView view = zoom_in(window);
    g_autoptr(PvaReport) old = pva_report_ref(report_of(window, 0));
    g_action_group_activate_action(G_ACTION_GROUP(window), "reload", NULL);
    settle_view(window);
    g_assert_true(report_of(window, 0) != old);
    g_test_message("%s", pages[i]);
    assert_view(window, view);
  }
}

static void test_f5_keeps_choices_filter_and_order(void) {
  TsWindow *window = test_window(test_synthetic("tiles=16"), NULL, "tile-map");
  GtkDropDown *figure = test_find_named(window, GTK_TYPE_DROP_DOWN, "Colour by");
  guint category = g_list_model_get_n_items(gtk_drop_down_get_model(figure)) - 1; /* listed only after loading */
  gtk_drop_down_set_selected(figure, category);
  test_go(window, "operations", PVA_NO_LINK);
  TsTableView *table = test_find(window, TS_TYPE_TABLE_VIEW, 0);
  gtk_editable_set_text(test_find_named(window, GTK_TYPE_SEARCH_ENTRY, "Filter"), "layer_1");
  ts_table_view_sort(table, ts_table_view_get_table(table)->columns[0].key, TRUE);
  test_settle(window);
  guint first = ts_table_view_get_row_at(table, 0);
  g_action_group_activate_action(G_ACTION_GROUP(window), "reload", NULL);
  settle_view(window);
  g_assert_cmpstr(gtk_editable_get_text(test_find_named(window, GTK_TYPE_SEARCH_ENTRY, "Filter")), ==, "layer_1");
  g_assert_cmpuint(ts_table_view_get_row_at(test_find(window, TS_TYPE_TABLE_VIEW, 0), 0), ==, first);
  test_go(window, "tile-map", PVA_NO_LINK);
  settle_view(window);
  g_assert_cmpuint(gtk_drop_down_get_selected(test_find_named(window, GTK_TYPE_DROP_DOWN, "Colour by")), ==, category);
}

static void test_a_link_wins_over_the_old_view(void) {
  TsWindow *window = test_window(test_synthetic("tiles=8"), NULL, "liveness");
  test_go(window, "liveness", PVA_LINK(LIVENESS_STEP, 20));
  test_go(window, "summary", PVA_NO_LINK);
  ts_window_refresh(window);
  test_go(window, "liveness", PVA_LINK(LIVENESS_STEP, 30));
  settle_view(window);
  g_assert_cmpuint(ts_session_get_selection(ts_window_get_session(window)).id, ==, 30);
}

static void test_reload_shows_the_new_run_in_the_old_view(void) {
  const char *folder = test_synthetic("tiles=32");
  TsWindow *window = test_window(folder, NULL, "memory");
  gint64 n_variables = pva_report_overview(report_of(window, 0))->n_variables;
  test_go(window, "memory", PVA_LINK(TILE, 33));
  TsView tiles = zoom_in(window);
  run_again(window, folder, "tiles=32 insert-layer=1");
  g_assert_cmpint(pva_report_overview(report_of(window, 0))->n_variables, ==, n_variables);
  test_press(window, "Reload");
  settle_view(window);
  g_assert_cmpint(pva_report_overview(report_of(window, 0))->n_variables, >, n_variables);
  g_assert_true(pva_id_set_contains(ts_session_get_tiles(ts_window_get_session(window)), 33));
  assert_view(window, tiles);
  g_assert_false(test_shows(window, "A new run has replaced"));
}

static void test_one_click_compares_the_runs(void) {
  const char *folder = test_synthetic("tiles=8");
  TsWindow *window = test_window(folder, NULL, "liveness");
  PvaReport *old = report_of(window, 0);
  run_again(window, folder, "tiles=8 insert-layer=1");
  test_press(window, "Compare New with Old");
  settle_view(window);
  g_assert_true(report_of(window, 0) == old);
  g_assert_cmpuint(pva_report_tensors(report_of(window, 1), NULL)->tensors->len, >,
                   pva_report_tensors(old, NULL)->tensors->len);
  g_assert_true(test_shows(window, "A is the earlier run"));
  g_autoptr(GPtrArray) recent = ts_recent_list();
  g_assert_cmpuint(recent->len, ==, 1);
  /* The earlier run cannot be read again, so a further reload must leave it alone. */
  run_again(window, folder, "tiles=8 layers=2");
  test_press(window, "Reload");
  settle_view(window);
  g_assert_true(report_of(window, 0) == old);
  g_assert_cmpint(pva_report_overview(report_of(window, 1))->n_variables, <, pva_report_overview(old)->n_variables);
}

static void test_every_page_survives_a_smaller_run(void) {
  const char *folder = test_synthetic("tiles=16");
  TsWindow *window = test_window(folder, NULL, NULL);
  for (guint i = 0; i < TS_N_PAGES; i++)
    test_go(window, ts_pages[i]->name, PVA_NO_LINK);
  test_go(window, "memory", PVA_LINK(TILE, 31));
  run_again(window, folder, "ipus=1 tiles=4 layers=1 execution=0");
  test_press(window, "Reload");
  for (guint i = 0; i < TS_N_PAGES; i++) {
    settle_view(window);
    test_go(window, ts_pages[i]->name, PVA_NO_LINK);
  }
  PvaIdSet *tiles = ts_session_get_tiles(ts_window_get_session(window));
  g_assert_cmpuint(pva_report_target(report_of(window, 0))->n_tiles, ==, 4);
  g_assert_false(tiles && pva_id_set_contains(tiles, 31));
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  ts_view_state_ignore_settings(); /* so that it is the reload that keeps the view */
  pva_rerun_set_quiet(0);
  g_test_add_func("/reload/a-refresh-keeps-every-page", test_a_refresh_keeps_every_page);
  g_test_add_func("/reload/keeps-the-zoom-of-each-chart", test_f5_keeps_the_zoom_of_each_chart);
  g_test_add_func("/reload/keeps-choices-filter-and-order", test_f5_keeps_choices_filter_and_order);
  g_test_add_func("/reload/a-link-wins-over-the-old-view", test_a_link_wins_over_the_old_view);
  g_test_add_func("/reload/shows-the-new-run-in-the-old-view", test_reload_shows_the_new_run_in_the_old_view);
  g_test_add_func("/reload/one-click-compares-the-runs", test_one_click_compares_the_runs);
  g_test_add_func("/reload/every-page-survives-a-smaller-run", test_every_page_survives_a_smaller_run);
  return g_test_run();
}
