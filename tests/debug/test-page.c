#include "reports/session.h"
#include "support/gui.h"
#include "widgets/paint/insights/story-painter.h"
#include "widgets/table/table-view.h"

static const char *page_of(TsWindow *window) {
  return ts_session_get_page(ts_window_get_session(window));
}

static GtkWidget *find_label(GtkWidget *widget, const char *text) {
  if (GTK_IS_LABEL(widget) && gtk_widget_get_mapped(widget) && strstr(gtk_label_get_text(GTK_LABEL(widget)), text))
    return widget;
  GtkWidget *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = find_label(child, text);
  return found;
}

static void click_link(TsWindow *window, const char *sentence, const char *page) {
  g_autofree char *anchor = g_strdup_printf("href=\"%s\"", page);
  gboolean is_handled = FALSE;
  GtkWidget *label = find_label(GTK_WIDGET(window), sentence);
  g_assert_nonnull(label);
  assert_contains(gtk_label_get_label(GTK_LABEL(label)), anchor);
  g_signal_emit_by_name(label, "activate-link", page, &is_handled);
  g_assert_true(is_handled);
  test_settle(window);
}

static void test_source_line_is_one_click_away_and_its_calls_two(void) {
  TsWindow *window = test_window(test_synthetic("execution=0 plant=uneven"), NULL, NULL);
  test_go(window, "insights", PVA_NO_LINK);
  g_assert_true(test_shows(window, "Does not fit"));
  g_assert_true(test_shows(window, "embedding/table, made at model.py:17"));
  GtkMenuButton *button = test_find_named(window, GTK_TYPE_MENU_BUTTON, "The calls that made it");
  gtk_menu_button_popup(button);
  test_settle(window);
  g_assert_true(test_shows(gtk_menu_button_get_popover(button), "model.py:17"));
  gtk_menu_button_popdown(button);
}

static void test_findings_lead_to_their_pages(void) {
  static const char *const ways[][2] = {{"The worst, tile", "memory"},
                                        {"live memory peaks", "liveness"},
                                        {"The top cause is tile 37", "trace"},
                                        {"Mapped evenly", "tile-map"}};
  TsWindow *window = test_window(test_synthetic("plant=uneven plant=slow-tile"), NULL, "insights");
  for (guint i = 0; i < G_N_ELEMENTS(ways); i++) {
    click_link(window, ways[i][0], ways[i][1]);
    g_assert_cmpstr(page_of(window), ==, ways[i][1]);
    test_go(window, "insights", PVA_NO_LINK);
  }
  TsViewport *chart = test_find(window, TS_TYPE_VIEWPORT, 0);
  test_click(chart, 0.5, 5.9, 0);
  g_assert_cmpstr(page_of(window), ==, "memory");
}

static void test_tables_follow_the_chosen_ipu(void) {
  const char *folder = test_synthetic("execution=0 tiles=64 width=32");
  TsWindow *window = test_window(folder, NULL, "insights");
  g_assert_true(test_shows(window, "Nothing needs to change"));
  TsTableView *view = test_find(test_open_tab(window, "Always Live"), TS_TYPE_TABLE_VIEW, 0);
  test_choose(window, "Where to look", "IPU 1");
  const PvaTable *table = ts_table_view_get_table(view);
  gint64 sum = 0;
  for (guint row = 0; row < table->n_rows; row++)
    sum += test_table_number(table, row, "bytes");
  g_assert_cmpint(sum, ==,
                  test_sql_number(test_path(folder, "profile.pop"),
                                  "SELECT sum(always_live_bytes) FROM memory_by_tile WHERE tile >= 64"));
}

static void test_two_reports_show_what_changed_and_each_ones_insights(void) {
  TsWindow *window =
      test_window(test_synthetic("tiles=64 width=32"), test_synthetic("tiles=64 width=32 insert-layer=1"), "insights");
  g_assert_true(test_shows(window, "adapter is only in B"));
  g_assert_true(test_shows(window, "coloured by its change"));
  GtkWidget *matched = test_open_tab(window, "Insights on B");
  const TsStoryPainter *painter = (TsStoryPainter *)ts_viewport_get_painter(test_find(matched, TS_TYPE_VIEWPORT, 0));
  g_assert_cmpuint(pva_story_share(&painter->story, 0)->link.side, ==, 1);
  g_assert_cmpuint(ts_table_view_get_table(test_find(matched, TS_TYPE_TABLE_VIEW, 0))->rows[0].link.side, ==, 1);
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/insights-page/source-line-is-one-click-away-and-its-calls-two",
                  test_source_line_is_one_click_away_and_its_calls_two);
  g_test_add_func("/insights-page/findings-lead-to-their-pages", test_findings_lead_to_their_pages);
  g_test_add_func("/insights-page/tables-follow-the-chosen-ipu", test_tables_follow_the_chosen_ipu);
  g_test_add_func("/insights-page/two-reports-show-what-changed-and-each-ones-insights",
                  test_two_reports_show_what_changed_and_each_ones_insights);
  return g_test_run();
}
