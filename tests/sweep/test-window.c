/* A sweep in the window. */
#include <glib/gstdio.h>

#include "app/start/recent.h"
#include "pva/base/loader.h"
#include "remote/waiting.h"
#include "widgets/links.h"
#include "widgets/paint/scatter-painter.h"
#include "widgets/table/table-view.h"

static void add_report(const char *folder, const char *name, const char *settings) {
  g_assert_cmpint(symlink(test_synthetic(settings), test_path(folder, name)), ==, 0);
}

static const char *make_sweep(void) {
  const char *folder = test_folder();
  add_report(folder, "a-small", "tiles=16 batch=2");
  add_report(folder, "b-<b>over", "tiles=16 oom=1");
  test_write(folder, "c-damaged/profile.pop", "not a database", -1);
  add_report(folder, "d-large", "tiles=16 batch=4");
  return folder;
}

static TsTableView *list_of(TsWindow *window) {
  return test_find(window, TS_TYPE_TABLE_VIEW, 0);
}

static const TsScatter *scatter_of(TsWindow *window) {
  return (TsScatter *)ts_viewport_get_painter(test_find(window, TS_TYPE_VIEWPORT, 0));
}

static const char *path_of(TsWindow *window, guint side) {
  return pva_report_overview(ts_session_get_report(ts_window_get_session(window), side))->path;
}

static void press(TsWindow *window, const char *label) {
  test_press(window, label);
  test_settle(window);
}

static void activate(TsWindow *window, const char *action) {
  g_assert_true(g_action_group_get_action_enabled(G_ACTION_GROUP(window), action));
  g_action_group_activate_action(G_ACTION_GROUP(window), action, NULL);
  test_settle(window);
}

static void test_a_folder_is_a_table_and_a_chart(void) {
  TsWindow *window = test_window(make_sweep(), NULL, NULL);
  const PvaTable *table = ts_table_view_get_table(list_of(window));
  g_assert_true(test_shows(window, "4 reports · 2 fit · 1 does not fit · 1 has an error"));
  g_assert_cmpstr(test_table_text(table, 1, "fits"), ==, "No");
  g_assert_cmpint(test_table_number(table, 3, "option:app.training.micro_batch_size"), ==, 4);
  g_assert_cmpuint(scatter_of(window)->points->len, ==, 3);
  const TsScatterPoint *point = ts_scatter_point(scatter_of(window), 1);
  g_assert_cmpfloat(point->x, ==, test_table_number(table, 3, "bytes_with_gaps"));
  g_assert_cmpfloat(point->y, ==, test_table_number(table, 3, "run_cycles"));

  test_choose(window, "Horizontal axis", "app.training.micro_batch_size");
  g_assert_cmpfloat(ts_scatter_point(scatter_of(window), 1)->x, ==, 4);
  test_select_row(list_of(window), 2);
  g_assert_true(test_shows(window, "c-damaged/profile.pop"));
}

static void test_rows_show_before_they_are_read(void) {
  TsWindow *window = test_window(NULL, NULL, NULL);
  ts_window_open(window, make_sweep(), NULL, NULL);
  while (!test_shows(window, "0 of 4 reports read"))
    g_main_context_iteration(NULL, TRUE);
  test_settle(window);
  g_assert_false(test_shows(window, "reports read"));
}

static void test_a_row_opens_and_the_table_stays(void) {
  TsWindow *window = test_window(make_sweep(), NULL, NULL);
  ts_table_view_sort(list_of(window), "bytes_with_gaps", TRUE);
  test_settle(window);
  for (guint position = 0; position < 2; position++) {
    test_select_row(list_of(window), position);
    guint row = ts_table_view_get_selected_row(list_of(window));
    ts_link_follow(GTK_WIDGET(list_of(window)), ts_table_view_get_table(list_of(window))->rows[row].link);
    test_settle(window);
    assert_contains(path_of(window, 0), position ? "d-large" : "b-<b>over");
    if (position)
      g_assert_cmpstr(ts_session_get_page(ts_window_get_session(window)), ==, "memory");
    test_go(window, "memory", PVA_NO_LINK);
    activate(window, "reload");
    activate(window, "all-reports");
  }
  ts_window_open(window, test_synthetic("tiles=4"), NULL, NULL);
  test_settle(window);
  g_assert_false(test_shows(window, "All Reports"));
}

static void test_two_rows_or_two_points_compare(void) {
  TsWindow *window = test_window(make_sweep(), NULL, NULL);
  test_select_row(list_of(window), 3);
  press(window, "_Mark as A");
  g_assert_false(gtk_widget_get_sensitive(test_find_named(window, GTK_TYPE_BUTTON, "_Compare with A")));
  test_select_row(list_of(window), 0);
  press(window, "_Compare with A");
  assert_contains(path_of(window, 0), "d-large");
  assert_contains(path_of(window, 1), "a-small");

  activate(window, "all-reports");
  const TsScatterPoint *over = ts_scatter_point(scatter_of(window), 2);
  test_click(test_find(window, TS_TYPE_VIEWPORT, 0), over->x, over->y, TS_PICK_EXTEND);
  g_assert_cmpuint(ts_table_view_get_selected_row(list_of(window)), ==, 1);
  press(window, "_Compare with A");
  assert_contains(path_of(window, 0), "a-small");
  assert_contains(path_of(window, 1), "b-<b>over");
}

static void test_engines_open_the_newest_and_lead_to_their_table(void) {
  const char *folder = test_folder();
  add_report(folder, "inference", "tiles=4");
  add_report(folder, "training", "tiles=8");
  TsWindow *window = test_window(folder, NULL, NULL);
  assert_contains(path_of(window, 0), "training");
  g_assert_true(test_shows(window, "This is the newest"));
  activate(window, "all-reports");
  press(window, "Open _Report");
  assert_contains(path_of(window, 0), "inference");
  g_assert_true(test_shows(window, "All Reports"));
}

static void test_it_reloads_and_is_recent(void) {
  const char *folder = make_sweep();
  TsWindow *window = test_window(folder, NULL, NULL);
  g_remove(test_path(folder, "a-small"));
  activate(window, "reload");
  g_assert_cmpuint(ts_table_view_get_table(list_of(window))->n_rows, ==, 3);
  activate(window, "close-report");
  gtk_widget_activate(test_find(window, ADW_TYPE_ACTION_ROW, 0));
  test_settle(window);
  g_assert_true(test_shows(window, "3 reports"));
}

static void test_recent_keeps_a_swap(void) {
  test_write(g_get_user_state_dir(), "tilescope/recent.ini",
             "[Format]\nversion=1\n\n[Entry 1]\nlocation=/a\nother=/b\ntitle=a → b\nopened=1700000000\n\n"
             "[Entry 2]\nlocation=/b\nother=/a\ntitle=b → a\nopened=1600000000\n",
             -1);
  const char *a = test_synthetic("tiles=4");
  const char *b = test_synthetic("tiles=4 batch=2");
  TsWindow *window = test_window(a, b, NULL);
  for (guint i = 0; i < 3; i++)
    g_action_group_activate_action(G_ACTION_GROUP(window), "swap", NULL);
  test_settle(window);
  g_autoptr(GPtrArray) list = ts_recent_list();
  g_assert_cmpuint(list->len, ==, 3);
  g_assert_cmpstr(((TsRecent *)list->pdata[2])->title, ==, "b → a");
  activate(window, "close-report");
  gtk_widget_activate(test_find(window, ADW_TYPE_ACTION_ROW, 0));
  test_settle(window);
  assert_contains(path_of(window, 0), b);
  assert_contains(path_of(window, 1), a);
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/sweep/a-folder-is-a-table-and-a-chart", test_a_folder_is_a_table_and_a_chart);
  g_test_add_func("/sweep/rows-show-before-they-are-read", test_rows_show_before_they_are_read);
  g_test_add_func("/sweep/a-row-opens-and-the-table-stays", test_a_row_opens_and_the_table_stays);
  g_test_add_func("/sweep/two-rows-or-two-points-compare", test_two_rows_or_two_points_compare);
  g_test_add_func("/sweep/engines-open-the-newest-and-lead-to-their-table",
                  test_engines_open_the_newest_and_lead_to_their_table);
  g_test_add_func("/sweep/it-reloads-and-is-recent", test_it_reloads_and_is_recent);
  g_test_add_func("/sweep/recent-keeps-a-swap", test_recent_keeps_a_swap);
  return g_test_run();
}
