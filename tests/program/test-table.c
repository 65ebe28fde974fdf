/* The table widget, alone in a window. */
#include "pva/base/loader.h"
#include "support/gui.h"
#include "widgets/settings.h"
#include "widgets/table/table-list.h"
#include "widgets/table/table-row.h"
#include "widgets/table/table-view.h"

static const PvaColumn columns[] = {
    {"name", "Name", PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
    {"bytes", "Size", PVA_UNIT_BYTES, PVA_COLUMN_SUM},
    {"note", "Note", PVA_UNIT_TEXT, PVA_COLUMN_OPTIONAL},
};

static PvaTable *make_tree(void) {
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT("small"), PVA_NUMBER(30))->folded = TRUE;
  PVA_TABLE_ADD(table, PVA_NO_LINK, 1, PVA_TEXT("=1+1"), PVA_NUMBER(10), PVA_TEXT("<b>\"a\",b"));
  PVA_TABLE_ADD(table, PVA_NO_LINK, 1, PVA_TEXT("leaf"), PVA_NUMBER(20));
  PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT("large"), PVA_NUMBER(700));
  PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT("unknown"));
  return table;
}

static void close_window(gpointer window) {
  gtk_window_destroy(window);
  pva_loader_drain();
}

/* Takes `table`. `key` may be NULL. */
static TsTableView *show(PvaTable *table, const char *key) {
  TsTableView *view = ts_table_view_new();
  GtkWindow *window = g_object_new(ADW_TYPE_WINDOW, "content", view, "default-width", 600, "default-height", 400, NULL);
  g_test_queue_destroy(close_window, window);
  g_autoptr(TsViewState) state = ts_view_state_new();
  if (key)
    ts_table_view_bind(view, state, key);
  ts_table_view_show(view, table);
  pva_table_unref(table);
  gtk_window_present(window);
  test_settle(view);
  return view;
}

#define assert_listed(view, expected)                                                                                  \
  G_STMT_START {                                                                                                       \
    g_autofree char *names_ = list_names(view);                                                                        \
    g_assert_cmpstr(names_, ==, expected);                                                                             \
  }                                                                                                                    \
  G_STMT_END

static char *list_names(TsTableView *view) {
  test_settle(view);
  GString *names = g_string_new("");
  for (guint i = 0; ts_table_view_get_row_at(view, i) != PVA_NONE; i++)
    g_string_append_printf(names, "%s%s", i ? " " : "",
                           pva_table_text(ts_table_view_get_table(view), ts_table_view_get_row_at(view, i), 0));
  return g_string_free(names, FALSE);
}

static void click_title(TsTableView *view, const char *title) {
  g_signal_emit_by_name(gtk_widget_get_ancestor(test_find_named(view, GTK_TYPE_LABEL, title), GTK_TYPE_BUTTON),
                        "clicked");
}

static void press(TsTableView *view, guint key) {
  GtkWidget *list = test_find(view, TS_TYPE_TABLE_LIST, 0);
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(list);
  gboolean is_handled = FALSE;
  gtk_widget_grab_focus(list);
  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
    if (GTK_IS_EVENT_CONTROLLER_KEY(controller))
      g_signal_emit_by_name(controller, "key-pressed", key, 0, 0, &is_handled);
  }
  g_assert_true(is_handled);
  test_settle(view);
}

static void filter(TsTableView *view, const char *text) {
  gtk_editable_set_text(test_find(view, GTK_TYPE_SEARCH_ENTRY, 0), text);
  g_signal_emit_by_name(test_find(view, GTK_TYPE_SEARCH_ENTRY, 0), "search-changed");
}

static void test_a_title_sorts_down_then_up_then_not(void) {
  TsTableView *view = show(make_tree(), NULL);
  click_title(view, "Size");
  assert_listed(view, "large small unknown");
  click_title(view, "Size");
  ts_table_view_fold_all(view, FALSE);
  assert_listed(view, "small =1+1 leaf large unknown");
  click_title(view, "Name");
  assert_listed(view, "large small =1+1 leaf unknown");
  click_title(view, "Name");
  assert_listed(view, "unknown small leaf =1+1 large");
  click_title(view, "Name");
  assert_listed(view, "small =1+1 leaf large unknown");
}

static void test_a_filter_opens_the_way_and_totals_its_matches(void) {
  TsTableView *view = show(make_tree(), NULL);
  g_assert_true(test_shows(view, "730 B"));
  filter(view, "LEAF");
  assert_listed(view, "small leaf");
  g_assert_true(test_shows(view, "20 B"));
  filter(view, "nothing");
  assert_listed(view, "");
  g_assert_true(test_shows(view, "No row matches."));
}

static void test_keys_move_and_fold(void) {
  TsTableView *view = show(make_tree(), NULL);
  press(view, GDK_KEY_Down);
  press(view, GDK_KEY_Right);
  assert_listed(view, "small =1+1 leaf large unknown");
  press(view, GDK_KEY_Right);
  press(view, GDK_KEY_Down);
  g_assert_cmpuint(ts_table_view_get_selected_row(view), ==, 2);
  press(view, GDK_KEY_Left);
  g_assert_cmpuint(ts_table_view_get_selected_row(view), ==, 0);
  press(view, GDK_KEY_Return);
  assert_listed(view, "small large unknown");
  press(view, GDK_KEY_End);
  g_assert_cmpuint(ts_table_view_get_selected_row(view), ==, 4);
}

static void test_a_click_during_a_sort_keeps_its_row(void) {
  TsTableView *view = show(make_tree(), NULL);
  ts_table_view_select_row(view, 0);
  ts_table_view_sort(view, "bytes", TRUE);
  ts_table_view_move_to(view, 1);
  assert_listed(view, "large small unknown");
  g_assert_cmpuint(ts_table_view_get_selected_row(view), ==, 3);
}

static void test_a_million_rows_have_a_screenful_of_widgets(void) {
  PvaTable *table = pva_table_new(columns, 2);
  for (guint row = 0; row < 1000000; row++)
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(NULL), PVA_NUMBER(row));
  TsTableView *view = show(table, NULL);
  TsTableList *list = test_find(view, TS_TYPE_TABLE_LIST, 0);
  ts_table_view_select_row(view, 987654);
  test_settle(view);
  g_assert_cmpuint(ts_table_list_position_at(list, ts_table_list_bottom_of(list, 987654) - 1), ==, 987654);
  g_autoptr(GListModel) children = gtk_widget_observe_children(GTK_WIDGET(list));
  g_assert_cmpuint(g_list_model_get_n_items(children), <, 40);
  test_find(list, TS_TYPE_TABLE_ROW, ts_table_list_count_in_view(list) - 1);
}

static void assert_copied(TsTableView *view, const char *action, const char *expected) {
  g_auto(GValue) value = G_VALUE_INIT;
  g_assert_true(gtk_widget_activate_action(GTK_WIDGET(view), action, NULL));
  test_settle(view);
  g_assert_true(gdk_content_provider_get_value(gdk_clipboard_get_content(gtk_widget_get_clipboard(GTK_WIDGET(view))),
                                               g_value_init(&value, G_TYPE_STRING), NULL));
  g_assert_cmpstr(g_value_get_string(&value), ==, expected);
}

static void test_copying_takes_what_shows(void) {
  TsTableView *view = show(make_tree(), NULL);
  assert_copied(view, "table.copy", "name\tbytes\tdepth\nsmall\t30\t0\nlarge\t700\t0\nunknown\t\t0\n");
  ts_table_view_select_row(view, 1);
  test_settle(view);
  assert_copied(view, "table.copy-row", "'=1+1\t10\n");
}

static void assert_saved(TsTableView *view, const char *expected) {
  g_autoptr(GFile) file = g_file_new_for_path(test_path(test_folder(), "table.csv"));
  g_autofree char *text = NULL;
  ts_table_view_save(view, file);
  test_settle(view);
  g_assert_true(g_file_load_contents(file, NULL, &text, NULL, NULL, NULL));
  g_assert_cmpstr(text, ==, expected);
}

static void test_csv_has_every_column_and_level_in_the_order_shown(void) {
  TsTableView *view = show(make_tree(), NULL);
  ts_table_view_sort(view, "bytes", TRUE);
  assert_saved(view, "name,bytes,note,depth\nlarge,700,,0\nsmall,30,,0\nleaf,20,,1\n"
                     "'=1+1,10,\"<b>\"\"a\"\",b\",1\nunknown,,,0\n");
  filter(view, "large");
  assert_saved(view, "name,bytes,note,depth\nlarge,700,,0\n");
}

static void test_a_failed_save_says_why(void) {
  TsTableView *view = show(make_tree(), NULL);
  g_autoptr(GFile) file = g_file_new_for_path(test_path(test_folder(), "absent/table.csv"));
  ts_table_view_save(view, file);
  test_settle(view);
  g_autoptr(GList) windows = gtk_window_list_toplevels();
  GList *found = windows;
  while (found && !ADW_IS_MESSAGE_DIALOG(found->data))
    found = found->next;
  g_assert_nonnull(found);
  assert_contains(adw_message_dialog_get_body(found->data), "absent/table.csv");
  gtk_window_destroy(found->data);
}

static void test_chosen_columns_are_remembered(void) {
  TsTableView *first = show(make_tree(), "test.table");
  ts_table_view_show_column(first, "note", TRUE);
  ts_table_view_show_column(first, "bytes", FALSE);
  TsTableView *second = show(make_tree(), "test.table");
  g_assert_true(test_shows(second, "Note"));
  g_assert_false(test_shows(second, "Size"));
  g_assert_false(test_shows(show(make_tree(), NULL), "Note"));
  g_settings_reset(ts_settings(), "view-options");
}

static void test_locked_views_fold_sort_and_select_as_one(void) {
  TsTableView *first = show(make_tree(), NULL);
  TsTableView *second = show(make_tree(), NULL);
  ts_table_view_lock(first, second);
  ts_table_view_sort(first, "bytes", TRUE);
  test_settle(first);
  ts_table_view_fold_all(second, FALSE);
  assert_listed(first, "large small leaf =1+1 unknown");
  assert_listed(second, "large small leaf =1+1 unknown");
  test_select_row(second, 2);
  g_assert_cmpuint(ts_table_view_get_selected_row(first), ==, 2);
  ts_table_view_lock(first, NULL);
  test_select_row(second, 0);
  g_assert_cmpuint(ts_table_view_get_selected_row(first), ==, 2);
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/table/sort", test_a_title_sorts_down_then_up_then_not);
  g_test_add_func("/table/filter", test_a_filter_opens_the_way_and_totals_its_matches);
  g_test_add_func("/table/keys", test_keys_move_and_fold);
  g_test_add_func("/table/click-during-sort", test_a_click_during_a_sort_keeps_its_row);
  g_test_add_func("/table/million", test_a_million_rows_have_a_screenful_of_widgets);
  g_test_add_func("/table/copy", test_copying_takes_what_shows);
  g_test_add_func("/table/csv", test_csv_has_every_column_and_level_in_the_order_shown);
  g_test_add_func("/table/failed-save", test_a_failed_save_says_why);
  g_test_add_func("/table/remember", test_chosen_columns_are_remembered);
  g_test_add_func("/table/lock", test_locked_views_fold_sort_and_select_as_one);
  return g_test_run();
}
