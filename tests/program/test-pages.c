/* The Program Tree and Operations pages in the real window. */
#include "pva/analysis/program/tree.h"
#include "support/gui.h"
#include "widgets/chart/plot-view.h"
#include "widgets/facts-view.h"
#include "widgets/table/table-view-private.h"
#include "widgets/table/table-view.h"

#define MODEL "tiles=8 layers=3 width=64"

static TsTableView *table_of(TsWindow *window, guint nth) {
  return test_find(window, TS_TYPE_TABLE_VIEW, nth);
}

static const char *selected_name(TsTableView *view) {
  g_assert_cmpuint(ts_table_view_get_selected_row(view), !=, PVA_NONE);
  return pva_table_text(ts_table_view_get_table(view), ts_table_view_get_selected_row(view), 0);
}

static void click(TsWindow *window, const char *name) {
  g_signal_emit_by_name(test_find_named(window, GTK_TYPE_BUTTON, name), "clicked");
  test_settle(window);
}

static void search(TsWindow *window, const char *text) {
  GtkEditable *entry = test_find_named(window, GTK_TYPE_SEARCH_ENTRY, "Search");
  gtk_editable_set_text(entry, text);
  g_signal_emit_by_name(entry, "search-changed");
  test_settle(window);
}

static void test_the_tree_opens_on_the_costliest_step(void) {
  const char *path = test_sample("ipu/integrals");
  if (!path)
    return;
  TsWindow *window = test_window(path, NULL, "program");
  g_assert_cmpint(ts_session_get_selection(ts_window_get_session(window)).id, ==,
                  test_sql_number(test_path(path, "profile.pop"),
                                  "select program from steps s join steps_by_ipu on step_id = s.id "
                                  "where program is not null and type != 'StreamCopyBegin' order by cycles desc"));
  g_assert_true(test_shows(window, "Tile balance"));
}

static void test_search_unfolds_and_steps_by_one_and_ten(void) {
  TsWindow *window = test_window(test_synthetic(MODEL), NULL, "program");
  TsTableView *view = table_of(window, 0);
  const PvaTable *table = ts_table_view_get_table(view);
  g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint row = 0; row < table->n_rows; row++)
    if (strstr(pva_table_text(table, row, 0), "layer_1/"))
      g_array_append_val(matches, row);
  test_select_row(view, 0);
  ts_table_view_fold_all(view, TRUE);
  search(window, "layer_1/");
  g_assert_cmpuint(ts_table_view_get_selected_row(view), ==, g_array_index(matches, guint, 0));
  click(window, "Ten matches on");
  click(window, "Next match");
  g_assert_cmpuint(ts_table_view_get_selected_row(view), ==, g_array_index(matches, guint, 11));
  g_autofree char *place = g_strdup_printf("12 of %u", matches->len);
  g_assert_true(test_shows(window, place));

  test_go(window, "summary", PVA_NO_LINK);
  test_go(window, "program", PVA_NO_LINK);
  g_assert_true(test_shows(window, place));
  g_assert_cmpuint(ts_table_view_get_selected_row(view), ==, g_array_index(matches, guint, 11));
  search(window, "no such step");
  g_assert_true(test_shows(window, "0 matches"));
}

static void test_a_step_has_charts_vertices_and_an_operation(void) {
  TsWindow *window = test_window(test_synthetic(MODEL), NULL, "program");
  TsSession *session = ts_window_get_session(window);
  test_select_row(table_of(window, 0), 0);
  search(window, "layer_1/attention/qkv");
  while (!g_str_has_prefix(selected_name(table_of(window, 0)), "layer_1/attention/qkv"))
    click(window, "Next match");
  g_assert_cmpuint(ts_plot_view_get_plot(TS_PLOT_VIEW(test_open_tab(window, "Cycles")))->n_points, ==, 16);
  g_assert_cmpuint(ts_table_view_get_table(TS_TABLE_VIEW(test_open_tab(window, "Vertices")))->n_rows, >, 0);
  test_open_tab(window, "Data");
  g_assert_true(test_shows(window, "No data moves here."));
  test_choose(window, "Highlight the steps", "PopLibs");
  g_assert_true(test_shows(window, "2 steps"));

  PvaLink step = ts_session_get_selection(session);
  test_go(window, "operations", step);
  g_assert_cmpstr(selected_name(table_of(window, 0)), ==, "layer_1/attention/qkv");
  ts_session_move_in_history(session, -1);
  test_settle(window);
  g_assert_cmpstr(ts_session_get_page(session), ==, "program");
  g_assert_cmpuint(ts_session_get_selection(session).id, ==, step.id);
}

static void test_operations_keep_their_selection_through_layers_and_groupings(void) {
  TsWindow *window = test_window(test_synthetic(MODEL), NULL, "operations");
  TsTableView *view = table_of(window, 0);
  ts_table_view_move_to(view, test_table_row(ts_table_view_get_table(view), "layer_2/feed_forward/gelu"));
  test_choose(window, "Roll the operations up", "By scope");
  g_assert_true(ts_table_view_get_table(view)->is_tree);
  g_assert_cmpstr(selected_name(view), ==, "layer_2/feed_forward/gelu");
  test_choose(window, "Debug layer", "PopLibs");
  assert_contains(selected_name(view), "layer_2/feed_forward/gelu");
  g_assert_cmpuint(ts_table_view_get_table(TS_TABLE_VIEW(test_open_tab(window, "Program Tree")))->n_rows, >, 0);
  static const char *const charts[] = {"Code", "Cycles", "FLOPs"};
  for (guint i = 0; i < G_N_ELEMENTS(charts); i++)
    g_assert_nonnull(ts_plot_view_get_plot(TS_PLOT_VIEW(test_open_tab(window, charts[i]))));
  test_open_tab(window, "Debug Information");
  g_assert_true(test_shows(window, "model.py"));
}

static void test_two_trees_are_locked_free_or_merged(void) {
  TsWindow *window = test_window(test_synthetic(MODEL), test_synthetic(MODEL " insert-layer=0"), "program");
  TsTableView *a = table_of(window, 0);
  TsTableView *b = table_of(window, 1);
  test_select_row(b, 0);
  do
    click(window, "Next difference");
  while (!strstr(selected_name(b), "adapter"));
  g_assert_cmpstr(selected_name(a), ==, "(only in B)");
  g_assert_true(test_shows(window, "Program (only in B)"));
  g_assert_cmpuint(ts_session_get_selection(ts_window_get_session(window)).side, ==, 1);

  gtk_check_button_set_active(test_find_named(window, GTK_TYPE_CHECK_BUTTON, "Locked"), FALSE);
  test_select_row(a, 0);
  assert_contains(selected_name(b), "adapter");
  test_choose(window, "Layout of the two trees", "Merged");
  g_assert_false(gtk_widget_get_mapped(GTK_WIDGET(b)));
  g_assert_cmpint(test_table_number(ts_table_view_get_table(a), 0, "flops_delta"), >, 0);
  test_choose(window, "Layout of the two trees", "Stacked");
  g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(b)));
  g_assert_cmpuint(ts_table_view_get_selected_row(a), ==, ts_table_view_get_selected_row(b));
}

static GtkAdjustment *scroll_of(TsTableView *view) {
  return gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(view->scroller));
}

/* The lower tree has to scroll back as it grows, in the middle of a layout. GTK warns if that reaches the upper. */
static void test_locked_trees_stay_level_when_one_grows(void) {
  TsWindow *window = test_window(test_synthetic(MODEL), test_synthetic(MODEL " insert-layer=0"), "program");
  test_choose(window, "Layout of the two trees", "Stacked");
  TsTableView *a = table_of(window, 0);
  GtkPaned *split = GTK_PANED(gtk_widget_get_ancestor(GTK_WIDGET(a), GTK_TYPE_PANED));
  gtk_paned_set_position(split, gtk_paned_get_position(split) * 5 / 4);
  test_settle(window);
  gtk_adjustment_set_value(scroll_of(table_of(window, 1)), G_MAXINT);
  test_settle(window);
  double before = gtk_adjustment_get_value(scroll_of(a));
  gtk_paned_set_position(split, gtk_paned_get_position(split) / 2);
  test_settle(window);
  g_assert_cmpfloat(gtk_adjustment_get_value(scroll_of(a)), ==,
                    gtk_adjustment_get_value(scroll_of(table_of(window, 1))));
  g_assert_cmpfloat(gtk_adjustment_get_value(scroll_of(a)), <, before);
}

static void test_only_differences_leaves_the_inserted_layer(void) {
  TsWindow *window = test_window(test_synthetic(MODEL), test_synthetic(MODEL " insert-layer=0"), "operations");
  TsTableView *view = table_of(window, 0);
  gtk_check_button_set_active(test_find_named(window, GTK_TYPE_CHECK_BUTTON, "Only differences"), TRUE);
  test_settle(window);
  guint n = 0;
  for (; ts_table_view_get_row_at(view, n) != PVA_NONE; n++) {
    const char *name = pva_table_text(ts_table_view_get_table(view), ts_table_view_get_row_at(view, n), 0);
    if (!g_str_equal(name, "(no operation)"))
      assert_contains(name, "adapter");
  }
  g_assert_cmpuint(n, >, 1);
}

static void test_a_dump_has_no_words_of_the_ipu(gconstpointer page) {
  TsWindow *window = test_window(TESTS_DIR "/xla/loop", NULL, page);
  g_assert_true(test_shows(window, "FLOPs"));
  static const char *const words[] = {"ycles", " tile", "Vertices"};
  for (guint i = 0; i < G_N_ELEMENTS(words); i++)
    g_assert_false(test_shows(window, words[i]));
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/program/first-selection", test_the_tree_opens_on_the_costliest_step);
  g_test_add_func("/program/search", test_search_unfolds_and_steps_by_one_and_ten);
  g_test_add_func("/program/details", test_a_step_has_charts_vertices_and_an_operation);
  g_test_add_func("/program/two", test_two_trees_are_locked_free_or_merged);
  g_test_add_data_func("/program/dump", "program", test_a_dump_has_no_words_of_the_ipu);
  g_test_add_func("/operations/selection", test_operations_keep_their_selection_through_layers_and_groupings);
  g_test_add_func("/operations/two", test_only_differences_leaves_the_inserted_layer);
  g_test_add_data_func("/operations/dump", "operations", test_a_dump_has_no_words_of_the_ipu);
  g_test_add_func("/program/locked-trees-stay-level", test_locked_trees_stay_level_when_one_grows);
  return g_test_run();
}
