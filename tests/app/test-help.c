/* The manual: its links, its glossary, its search, and F1. */
#include "app/help/help-window.h"
#include "pages/pages.h"
#include "pva/model/categories.h"
#include "support/gui.h"

static void test_links_lead_somewhere(void) {
  g_autoptr(GRegex) link = g_regex_new("\\]\\(([^):]*(\\.md|#)[^):]*)\\)", 0, 0, NULL);
  const GPtrArray *topics = ts_manual_topics();
  guint n_links = 0;
  for (guint i = 0; i + 1 < topics->len; i++) {
    const TsTopic *topic = topics->pdata[i];
    g_autofree char *path = g_strdup_printf(TESTS_DIR "/../docs/%s.md", topic->name);
    g_autofree char *text = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    for (g_regex_match(link, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL), n_links++) {
      g_autofree char *target = g_match_info_fetch(match, 1);
      TsHelpTarget found = ts_manual_resolve(topic, target);
      if (!found.topic || (strchr(target, '#') && found.block == 0))
        g_test_fail_printf("%s links to %s", topic->name, target);
    }
  }
  g_assert_cmpuint(n_links, >, 20);
}

static void test_every_page_has_help(void) {
  PvaReport *report = test_open(test_synthetic(""));
  for (guint n_others = 0; n_others < 2; n_others++) {
    g_autoptr(TsSession) session = ts_session_new(report, n_others ? report : NULL, NULL);
    for (guint i = 0; i < TS_N_PAGES; i++)
      if (!ts_manual_resolve(NULL, ts_page_help(ts_pages[i], session)).topic)
        g_test_fail_printf("%s has no help", ts_pages[i]->name);
  }
}

static void test_real_categories_are_explained(void) {
  const char *report = test_sample("ipu/qr");
  if (!report)
    return;
  const PvaCategories *all = pva_report_categories(test_open(report), NULL);
  g_assert_cmpuint(all->n_categories, >, 10);
  for (guint i = 0; i < all->n_categories; i++)
    if (*all->categories[i].name && !ts_manual_explain(all->categories[i].name))
      g_test_fail_printf("%s is not in the glossary", all->categories[i].name);
}

static void test_options_are_explained(void) {
  assert_contains(ts_manual_explain("debug.allowOutOfMemory"), "does not fit");
  g_assert_null(ts_manual_explain("no.suchOption"));
}

static void test_search(void) {
  g_autoptr(GArray) found = ts_manual_search("POPTORCH profiling");
  g_autoptr(GArray) nothing = ts_manual_search("poptorch xylophone");
  g_assert_cmpuint(found->len, >, 0);
  g_assert_cmpstr(g_array_index(found, TsHelpTarget, 0).topic->name, ==, "capture");
  g_assert_cmpuint(nothing->len, ==, 0);
}

static void test_f1_opens_the_page_in_view(void) {
  TsWindow *window = test_window(test_synthetic(""), NULL, NULL);
  gtk_widget_activate_action(GTK_WIDGET(window), "app.help", NULL);
  GList *windows = gtk_application_get_windows(gtk_window_get_application(GTK_WINDOW(window)));
  while (windows && !TS_IS_HELP_WINDOW(windows->data))
    windows = windows->next;
  GtkWindow *help = windows ? windows->data : NULL;
  g_assert_nonnull(help);
  test_settle(help);
  g_assert_true(test_shows(help, "The Summary says what was compiled"));
  gtk_window_destroy(help);
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/help/links-lead-somewhere", test_links_lead_somewhere);
  g_test_add_func("/help/every-page-has-help", test_every_page_has_help);
  g_test_add_func("/help/real-categories-are-explained", test_real_categories_are_explained);
  g_test_add_func("/help/options-are-explained", test_options_are_explained);
  g_test_add_func("/help/search", test_search);
  g_test_add_func("/help/f1-opens-the-page-in-view", test_f1_opens_the_page_in_view);
  return g_test_run();
}
