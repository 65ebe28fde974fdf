/* Going from page to page: where the focus lands, what Show In offers, and what an empty page says. */
#include "pages/pages.h"
#include "support/gui.h"
#include "widgets/status.h"
#include "widgets/table/table-list.h"

#define MODEL "tiles=8 layers=2 width=64"

static void test_a_page_focuses_its_main_view(void) {
  const struct {
    const char *page;
    GType type;
  } views[] = {
      {"summary", GTK_TYPE_SCROLLED_WINDOW}, {"insights", GTK_TYPE_SCROLLED_WINDOW},
      {"memory", TS_TYPE_VIEWPORT},          {"tile-map", TS_TYPE_VIEWPORT},
      {"liveness", TS_TYPE_VIEWPORT},        {"program", TS_TYPE_TABLE_LIST},
      {"operations", TS_TYPE_TABLE_LIST},    {"graph", TS_TYPE_VIEWPORT},
      {"trace", TS_TYPE_VIEWPORT},           {"plan", TS_TYPE_VIEWPORT},
  };
  TsWindow *window = test_window(test_synthetic(MODEL), NULL, "summary");
  GtkWidget *view = test_find(window, TS_TYPE_REPORT_VIEW, 0);
  /* The second time, each page has been built. */
  for (guint n = 0; n < 2 * G_N_ELEMENTS(views); n++) {
    guint i = n % G_N_ELEMENTS(views);
    if (n > 0)
      gtk_widget_activate_action(view, "report.page", "s", views[i].page);
    test_settle(window);
    test_settle(window);
    GtkWidget *pages = test_find(view, GTK_TYPE_STACK, 0);
    if (gtk_root_get_focus(GTK_ROOT(window)) != test_find(pages, views[i].type, 0))
      g_test_fail_printf("%s has not focused its first %s", views[i].page, g_type_name(views[i].type));
  }
}

static void test_loading_leaves_the_focus_where_the_user_put_it(void) {
  TsWindow *window = test_window(test_synthetic(MODEL), NULL, "summary");
  ts_session_go(ts_window_get_session(window), "program", PVA_NO_LINK);
  GtkWidget *search = test_find(window, GTK_TYPE_SEARCH_ENTRY, 0);
  gtk_widget_grab_focus(search);
  test_settle(window);
  test_settle(window);
  g_assert_true(gtk_widget_is_ancestor(gtk_root_get_focus(GTK_ROOT(window)), search));
}

/* The names of the pages, each followed by a space. */
static char *list_offered(TsWindow *window, PvaLink link) {
  g_autoptr(GMenuModel) menu = ts_report_view_make_menu(test_find(window, TS_TYPE_REPORT_VIEW, 0), link);
  GString *names = g_string_new("");
  test_settle(window);
  for (int i = 0; menu && i < g_menu_model_get_n_items(menu); i++) {
    g_autoptr(GVariant) target = g_menu_model_get_item_attribute_value(menu, i, G_MENU_ATTRIBUTE_TARGET, NULL);
    const char *name = "nothing";
    if (target)
      g_variant_get_child(target, 0, "&s", &name);
    g_string_append_printf(names, "%s ", name);
  }
  return g_string_free(names, FALSE);
}

static void fail_with_message(TsSession *session, const char *message) {
  g_test_fail_printf("an offered page says: %s", message);
}

static gboolean is_mostly_empty(GtkWidget *widget) {
  if (!gtk_widget_get_mapped(widget))
    return FALSE;
  if (TS_IS_STATUS(widget))
    return gtk_widget_get_height(widget) > gtk_widget_get_height(GTK_WIDGET(gtk_widget_get_root(widget))) / 2;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child))
    if (is_mostly_empty(child))
      return TRUE;
  return FALSE;
}

/* From each page's own selection. */
static void test_every_offer_leads_somewhere(gconstpointer sample) {
  const char *path = test_sample(sample);
  if (!path)
    return;
  TsWindow *window = test_window(path, NULL, NULL);
  TsSession *session = ts_window_get_session(window);
  guint n_followed = 0;
  g_signal_connect(session, "message", G_CALLBACK(fail_with_message), NULL);
  for (guint page = 0; page < TS_N_PAGES; page++) {
    test_go(window, ts_pages[page]->name, PVA_NO_LINK);
    PvaLink link = ts_session_get_selection(session);
    g_autofree char *offered = list_offered(window, link);
    g_auto(GStrv) names = g_strsplit(g_strchomp(offered), " ", -1);
    for (GStrv name = names; *name && ts_page_find(*name); name++, n_followed++) {
      test_go(window, *name, link);
      g_assert_cmpstr(ts_session_get_page(session), ==, *name);
      if (is_mostly_empty(GTK_WIDGET(window)))
        g_test_fail_printf("%s offers %s, which is empty", ts_pages[page]->name, *name);
    }
  }
  g_assert_cmpuint(n_followed, >, 0);
}

/* In pi, program 14 copies the counts to the host, and program 1 only lets tiles skip syncs. */
static void test_a_page_without_the_thing_is_not_offered(void) {
  const char *path = test_sample("ipu/pi");
  if (!path)
    return;
  TsWindow *window = test_window(path, NULL, "summary");
  g_autofree char *of_copy = list_offered(window, PVA_LINK(PROGRAM, 14));
  g_autofree char *of_sans = list_offered(window, PVA_LINK(PROGRAM, 1));
  g_autofree char *of_nothing = list_offered(window, PVA_LINK(TRACE_STEP, 1000));
  assert_contains(of_copy, "memory liveness program operations graph trace ");
  assert_contains(of_sans, "program ");
  g_assert_null(strstr(of_copy, "tile-map"));
  g_assert_null(strstr(of_copy, "source"));
  g_assert_null(strstr(of_sans, "memory"));
  g_assert_null(strstr(of_sans, "graph"));
  g_assert_null(strstr(of_nothing, "program"));
}

static void on_read(GObject *clipboard, GAsyncResult *result, gpointer text) {
  *(char **)text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
  g_assert_nonnull(*(char **)text);
}

static void test_an_empty_page_offers_its_option(void) {
  TsWindow *window = test_window(test_synthetic(MODEL " execution=0"), NULL, "trace");
  g_autofree char *copied = NULL;
  GtkWidget *status = test_find(window, ADW_TYPE_STATUS_PAGE, 0);
  g_signal_emit_by_name(test_find_named(status, GTK_TYPE_BUTTON, "Copy Setting"), "clicked");
  gdk_clipboard_read_text_async(gtk_widget_get_clipboard(status), NULL, on_read, &copied);
  while (!copied)
    g_main_context_iteration(NULL, TRUE);
  g_assert_cmpstr(copied, ==, "POPLAR_ENGINE_OPTIONS='{\"autoReport.all\":\"true\"}'");
}

static void test_a_status_is_plain_text(void) {
  TsWindow *window = test_window(NULL, NULL, NULL);
  gtk_box_append(GTK_BOX(adw_application_window_get_content(ADW_APPLICATION_WINDOW(window))),
                 ts_status_new("“<b>a</b>” is damaged. See <a href='x'>b</a> & c.", TRUE));
  test_settle(window);
  g_assert_true(test_shows(window, "“<b>a</b>” is damaged"));
  g_assert_true(test_shows(window, "See <a href='x'>b</a> & c."));
  g_assert_true(test_shows(window, "Copy Message"));
}

int main(int argc, char **argv) {
  static const char *const samples[] = {"ipu/pi", "ipu/qr", "jax/cond", "gpu/mi300-gemm", "pytorch/cpu-transformer"};
  test_gui_init(&argc, &argv);
  g_test_add_func("/navigation/focus/main-view", test_a_page_focuses_its_main_view);
  g_test_add_func("/navigation/focus/stays", test_loading_leaves_the_focus_where_the_user_put_it);
  for (guint i = 0; i < G_N_ELEMENTS(samples); i++) {
    g_autofree char *name = g_strconcat("/navigation/show-in/", samples[i], NULL);
    g_test_add_data_func(name, samples[i], test_every_offer_leads_somewhere);
  }
  g_test_add_func("/navigation/show-in/left-out", test_a_page_without_the_thing_is_not_offered);
  g_test_add_func("/navigation/status/option", test_an_empty_page_offers_its_option);
  g_test_add_func("/navigation/status/plain-text", test_a_status_is_plain_text);
  return g_test_run();
}
