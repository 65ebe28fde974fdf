#include "reports/session.h"
#include "support/gui.h"
#include "widgets/chart/plot-view.h"
#include "widgets/paint/split-painter.h"
#include "widgets/table/table-view.h"

static void press(TsWindow *window, const char *name) {
  g_signal_emit_by_name(test_find_named(window, GTK_TYPE_BUTTON, name), "clicked");
  test_settle(window);
}

static void type_into(TsWindow *window, const char *name, const char *text) {
  GtkEditable *entry = test_find_named(window, GTK_TYPE_ENTRY, name);
  gtk_editable_set_text(entry, text);
  g_signal_emit_by_name(entry, "activate");
  test_settle(window);
}

static char *clipboard_text(TsWindow *window) {
  g_auto(GValue) value = G_VALUE_INIT;
  GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(window));
  g_assert_true(
      gdk_content_provider_get_value(gdk_clipboard_get_content(clipboard), g_value_init(&value, G_TYPE_STRING), NULL));
  return g_value_dup_string(&value);
}

static char *copied(TsWindow *window) {
  press(window, "Copy Plan");
  return clipboard_text(window);
}

static char *copied_page(TsWindow *window) {
  gtk_widget_activate_action(GTK_WIDGET(window), "win.copy-page", NULL);
  test_settle(window);
  return clipboard_text(window);
}

static gint64 peak_of_series(TsWindow *window, guint series) {
  const PvaPlot *plot = ts_plot_view_get_plot(test_find(window, TS_TYPE_PLOT_VIEW, 0));
  gint64 peak = 0;
  for (guint32 n = 0; n < plot->n_points; n++)
    peak = MAX(peak, pva_plot_series(plot, series)->values[n]);
  return peak;
}

static void test_a_tick_moves_the_curve_and_the_verdict(void) {
  TsWindow *window = test_window(test_synthetic("execution=0 plant=uneven"), NULL, "plan");
  gint64 before = peak_of_series(window, 0);
  g_assert_true(test_shows(window, "Does not fit"));
  gtk_check_button_set_active(test_find(window, GTK_TYPE_CHECK_BUTTON, 0), TRUE);
  test_settle(window);
  g_assert_true(test_shows(window, "Would fit"));
  g_assert_cmpint(peak_of_series(window, 0), <, before);
  g_assert_cmpint(peak_of_series(window, 1), ==, before);
  g_autofree char *text = copied(window);
  assert_contains(text, "--spread embedding/table");
  press(window, "Clear");
  g_assert_true(test_shows(window, "Does not fit"));
}

static void test_advice_leads_here_with_its_change_ticked(void) {
  TsWindow *window = test_window(test_synthetic("execution=0 plant=uneven"), NULL, "insights");
  for (guint visit = 0; visit < 2; visit++) {
    press(window, "Tick this change");
    g_assert_cmpstr(ts_session_get_page(ts_window_get_session(window)), ==, "plan");
    g_assert_true(gtk_check_button_get_active(test_find(window, GTK_TYPE_CHECK_BUTTON, 0)));
    g_assert_true(test_shows(window, "Would fit"));
    press(window, "Clear");
    test_go(window, "insights", PVA_NO_LINK);
  }
}

static void test_advice_lists_its_members_and_code(void) {
  if (!test_sample("xla/transformer"))
    return;
  TsWindow *window = test_window(test_sample("xla/transformer"), NULL, "insights");
  g_assert_true(test_shows(window, "jax.checkpoint"));
  GtkExpander *expander = test_find(window, GTK_TYPE_EXPANDER, 0);
  gtk_expander_set_expanded(expander, TRUE);
  test_settle(window);
  g_assert_true(test_shows(expander, "layer_3"));
}

static void test_make_it_fit_takes_a_typed_capacity(void) {
  if (!test_sample("jax/lm"))
    return;
  TsWindow *window = test_window(test_sample("jax/lm"), NULL, "plan");
  press(window, "Make It Fit");
  g_assert_true(test_shows(window, "Type a device’s memory"));
  type_into(window, "unknown", "30 MiB");
  g_assert_true(test_shows(window, "Does not fit"));
  press(window, "Make It Fit");
  g_assert_true(test_shows(window, "Would fit"));
  g_assert_cmpint(peak_of_series(window, 0), <, 30 << 20);
  g_autofree char *text = copied(window);
  assert_contains(text, "--capacity 31457280");
  g_autofree char *page = copied_page(window);
  assert_contains(page, "Would fit");
  assert_contains(page, "micro-batches");
  type_into(window, "unknown", "1 MiB");
  press(window, "Make It Fit");
  g_assert_true(test_shows(window, "No combination"));
}

static void test_typed_changes_replace_their_rivals(void) {
  if (!test_sample("jax/lm"))
    return;
  TsWindow *window = test_window(test_sample("jax/lm"), NULL, "plan");
  type_into(window, "Another", "--micro-batches 2 --donate");
  type_into(window, "Another", "--micro-batches=8");
  g_assert_true(test_shows(window, "8 micro-batches"));
  g_autofree char *text = copied(window);
  assert_contains(text, "REPORT --donate --micro-batches 8\n");
  type_into(window, "Another", "--recompute nowhere");
  g_assert_false(test_shows(window, "Would need"));
  press(window, "Clear");
  g_assert_true(test_shows(window, "Needs 70.8 MiB"));
}

static void test_guesses_can_be_corrected(void) {
  if (!test_sample("jax/lm"))
    return;
  TsWindow *window = test_window(test_sample("jax/lm"), NULL, "plan");
  TsTableView *view = test_find(test_open_tab(window, "Guesses"), TS_TYPE_TABLE_VIEW, 0);
  test_select_row(view, 1);
  g_assert_cmpstr(test_table_text(ts_table_view_get_table(view), 1, "role"), ==, "weights");
  test_choose(window, "Role of the selected row", "Buffers");
  g_assert_cmpstr(test_table_text(ts_table_view_get_table(view), 1, "role"), ==, "buffers");
  g_assert_cmpuint(ts_table_view_get_selected_row(view), ==, 1);
  type_into(window, "The batch that", "4");
  g_autofree char *text = copied(window);
  assert_contains(text, "--assume-batch 4 --role");
  press(window, "Reset");
  g_assert_cmpstr(test_table_text(ts_table_view_get_table(view), 1, "role"), ==, "weights");
}

static const PvaSplit *split_in(TsWindow *window) {
  return ((TsSplitPainter *)ts_viewport_get_painter(test_find(window, TS_TYPE_VIEWPORT, 0)))->split;
}

static void test_arrow_keys_move_a_boundary(void) {
  TsWindow *window = test_window(test_synthetic("ipus=1 layers=8 width=160 framework=poptorch"), NULL, "plan");
  test_open_tab(window, "Pipeline");
  gtk_spin_button_set_value(test_find(window, GTK_TYPE_SPIN_BUTTON, 0), 3);
  test_settle(window);
  PvaSplitStage last = split_in(window)->stages[2];
  static const int keys[][2] = {{0, 1}, {0, 1}, {-1, 0}};
  for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
    g_signal_emit_by_name(test_find(window, TS_TYPE_VIEWPORT, 0), "stepped", keys[i][0], keys[i][1], 0);
  test_settle(window);
  g_assert_cmpint(split_in(window)->stages[2].time, >, last.time);
  g_assert_cmpint(split_in(window)->stages[2].bytes, >, last.bytes);
  g_autofree char *text = copied(window);
  g_autofree char *line = g_strdup_printf("(\"%s\"), ipu_id=2", split_in(window)->layers->names[last.layers.first - 1]);
  assert_contains(text, line);
  g_autofree char *page = copied_page(window);
  assert_contains(page, line);
  press(window, "Best Split");
  g_assert_cmpuint(split_in(window)->stages[2].layers.first, ==, last.layers.first);
}

static void test_each_of_two_reports_has_its_plan(void) {
  TsWindow *window = test_window(test_synthetic("execution=0"), test_synthetic("execution=0 plant=uneven"), "plan");
  g_assert_true(test_shows(window, "Fits, with"));
  test_go(window, "insights", PVA_NO_LINK);
  test_open_tab(window, "Insights on B");
  press(window, "Tick this change");
  g_assert_true(test_shows(window, "Would fit"));
  g_autofree char *page = copied_page(window);
  g_assert_true(g_regex_match_simple("Plan for A.*Fits, with.*Plan for B.*Would fit", page, G_REGEX_DOTALL, 0));
  test_open_tab(window, "Changes to A");
  g_assert_true(test_shows(window, "Fits, with"));
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/plan-page/a-tick-moves-the-curve-and-the-verdict", test_a_tick_moves_the_curve_and_the_verdict);
  g_test_add_func("/plan-page/advice-leads-here-with-its-change-ticked", test_advice_leads_here_with_its_change_ticked);
  g_test_add_func("/plan-page/advice-lists-its-members-and-code", test_advice_lists_its_members_and_code);
  g_test_add_func("/plan-page/make-it-fit-takes-a-typed-capacity", test_make_it_fit_takes_a_typed_capacity);
  g_test_add_func("/plan-page/typed-changes-replace-their-rivals", test_typed_changes_replace_their_rivals);
  g_test_add_func("/plan-page/guesses-can-be-corrected", test_guesses_can_be_corrected);
  g_test_add_func("/plan-page/arrow-keys-move-a-boundary", test_arrow_keys_move_a_boundary);
  g_test_add_func("/plan-page/each-of-two-reports-has-its-plan", test_each_of_two_reports_has_its_plan);
  return g_test_run();
}
