/* Preferences apply at once, and view options outlive their window. */
#include "support/gui.h"
#include "widgets/chart/legend.h"
#include "widgets/settings.h"
#include "widgets/style.h"

static void test_theme(void) {
  GtkWidget *chart = test_find(test_window(test_synthetic(""), NULL, "memory"), TS_TYPE_VIEWPORT, 0);
  g_settings_set_string(ts_settings(), "theme", "dark");
  test_settle(chart);
  g_assert_true(ts_widget_theme(chart).is_dark);
  g_settings_set_string(ts_settings(), "theme", "light");
  test_settle(chart);
  g_assert_false(ts_widget_theme(chart).is_dark);
  g_settings_reset(ts_settings(), "theme");
}

static void test_text_scale_reaches_charts(void) {
  GtkWidget *chart = test_find(test_window(test_synthetic(""), NULL, "memory"), TS_TYPE_VIEWPORT, 0);
  double usual = ts_widget_theme(chart).em;
  for (int i = 0; i < 5; i++)
    gtk_widget_activate_action(chart, "app.text-larger", NULL);
  test_settle(chart);
  g_assert_cmpfloat_with_epsilon(ts_widget_theme(chart).em, usual * 1.5, 1);
  gtk_widget_activate_action(chart, "app.text-normal", NULL);
  test_settle(chart);
  g_assert_cmpfloat(ts_widget_theme(chart).em, ==, usual);
}

static void test_units(void) {
  TsWindow *window = test_window(test_synthetic(""), NULL, NULL);
  g_assert_true(test_shows(window, "624 KiB"));
  g_settings_set_string(ts_settings(), "byte-units", "decimal");
  test_settle(window);
  g_assert_true(test_shows(window, "639 kB"));
  g_assert_false(test_shows(window, "KiB"));
  g_settings_reset(ts_settings(), "byte-units");
}

static void test_view_options_are_remembered(void) {
  const char *report = test_synthetic("");
  gtk_check_button_set_active(test_find_named(test_window(report, NULL, NULL), GTK_TYPE_CHECK_BUTTON, "Only options"),
                              FALSE);
  TsWindow *next = test_window(report, NULL, NULL);
  g_assert_false(gtk_check_button_get_active(test_find_named(next, GTK_TYPE_CHECK_BUTTON, "Only options")));
}

static void test_view_option_of_another_type(void) {
  g_settings_set_value(ts_settings(), "view-options", g_variant_new_parsed("{'summary.non-default': <'yes'>}"));
  TsWindow *window = test_window(test_synthetic(""), NULL, NULL);
  g_assert_true(gtk_check_button_get_active(test_find_named(window, GTK_TYPE_CHECK_BUTTON, "Only options")));
}

/* Users have settings like these: they must always apply. */
static void test_saved_keys_of_each_kind(void) {
  g_settings_set_value(
      ts_settings(), "view-options",
      g_variant_new_parsed("{'memory.breakdown': <uint32 2>, 'memory.tab': <1>, 'memory.gaps': <false>,"
                           " 'memory.split': <0.3>, 'memory.view': <uint32 99>, 'summary.target': <true>,"
                           " 'operations.layer': <'poplibs'>, 'trace.hidden': <['Sync']>,"
                           " 'graph.details': <false>}"));
  TsWindow *window = test_window(test_synthetic(""), NULL, "memory");
  GtkPaned *split = test_find(window, GTK_TYPE_PANED, 0);
  g_assert_true(test_shows(window, "By category"));
  g_assert_true(test_shows(window, "Per tile"));
  g_assert_cmpint(gtk_notebook_get_current_page(test_find(window, GTK_TYPE_NOTEBOOK, 0)), ==, 1);
  g_assert_false(gtk_check_button_get_active(test_find_named(window, GTK_TYPE_CHECK_BUTTON, "Gaps")));
  g_assert_cmpfloat_with_epsilon((double)gtk_paned_get_position(split) / gtk_widget_get_height(GTK_WIDGET(split)), 0.3,
                                 0.01);
  test_go(window, "summary", PVA_NO_LINK);
  g_assert_true(gtk_expander_get_expanded(test_find(window, GTK_TYPE_EXPANDER, 2)));
  test_go(window, "operations", PVA_NO_LINK);
  g_assert_true(test_shows(test_find(window, GTK_TYPE_DROP_DOWN, 0), "PopLibs"));
  test_go(window, "graph", PVA_NO_LINK);
  g_assert_false(gtk_toggle_button_get_active(test_find_named(window, GTK_TYPE_TOGGLE_BUTTON, "Details")));
  test_go(window, "trace", PVA_NO_LINK);
  g_assert_cmpstr(ts_legend_get_hidden(test_find(window, TS_TYPE_LEGEND, 0))[0], ==, "Sync");
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/preferences/theme", test_theme);
  g_test_add_func("/preferences/text-scale-reaches-charts", test_text_scale_reaches_charts);
  g_test_add_func("/preferences/units", test_units);
  g_test_add_func("/preferences/view-options-are-remembered", test_view_options_are_remembered);
  g_test_add_func("/preferences/view-option-of-another-type", test_view_option_of_another_type);
  g_test_add_func("/preferences/saved-keys-of-each-kind", test_saved_keys_of_each_kind);
  return g_test_run();
}
