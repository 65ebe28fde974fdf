#include "support/gui.h"

#include "app/application.h"
#include "app/display.h"
#include "pva/base/loader.h"
#include "widgets/idle.h"
#include "widgets/settings.h"
#include "widgets/table/table-view.h"

static TsApplication *application;

void test_gui_init(int *argc, char ***argv) {
  g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
  g_setenv("GTK_A11Y", "test", TRUE);
  g_setenv("GIO_USE_VFS", "local", TRUE);
  g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
  /* Before the folders are isolated, so that GTK finds its schemas, icons and fonts. */
  g_assert_true(ts_open_display());
  g_content_type_set_mime_dirs(NULL); /* by which an icon is known to be SVG */
  application = ts_application_new();
  g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
  pva_loader_drain();
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
  test_init(argc, argv);
}

static void set_flag(GtkWidget *widget, gpointer flag) {
  *(gboolean *)flag = TRUE;
}

void test_settle(gpointer window) {
  gboolean has_settled = FALSE;
  ts_when_idle(GTK_WIDGET(gtk_widget_get_root(window)), pva_loader_is_busy, set_flag, &has_settled);
  while (!has_settled)
    g_main_context_iteration(NULL, TRUE);
}

static void close_window(gpointer window) {
  gtk_window_destroy(window);
  pva_loader_drain();
  g_settings_reset(ts_settings(), "view-options");
}

TsWindow *test_window(const char *path, const char *other, const char *page) {
  TsWindow *window = ts_application_new_window(GTK_APPLICATION(application), TRUE);
  g_test_queue_destroy(close_window, window);
  gtk_window_set_default_size(GTK_WINDOW(window), 1280, 800);
  if (path)
    ts_window_open(window, path, other, page);
  gtk_window_present(GTK_WINDOW(window));
  test_settle(window);
  return window;
}

void test_go(TsWindow *window, const char *page, PvaLink link) {
  ts_session_go(ts_window_get_session(window), page, link);
  test_settle(window);
}

typedef gboolean (*Matcher)(GtkWidget *widget, const char *text);

static GtkWidget *search(GtkWidget *widget, GType type, Matcher matches, const char *text, guint *skip) {
  if (!gtk_widget_get_mapped(widget))
    return NULL;
  if (G_TYPE_CHECK_INSTANCE_TYPE(widget, type) && (!matches || matches(widget, text)) && (*skip)-- == 0)
    return widget;
  GtkWidget *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = search(child, type, matches, text, skip);
  return found;
}

gpointer test_find(gpointer ancestor, GType type, guint nth) {
  GtkWidget *found = search(ancestor, type, NULL, NULL, &(guint){nth});
  if (!found)
    g_error("there is no %s number %u on screen", g_type_name(type), nth);
  return found;
}

static gboolean is_named(GtkWidget *widget, const char *text) {
  static const char *const properties[] = {"label", "tooltip-text", "placeholder-text", "title"};
  for (guint i = 0; i < G_N_ELEMENTS(properties); i++) {
    g_autofree char *value = NULL;
    if (g_object_class_find_property(G_OBJECT_GET_CLASS(widget), properties[i]))
      g_object_get(widget, properties[i], &value, NULL);
    if (value && g_str_has_prefix(value, text))
      return TRUE;
  }
  return FALSE;
}

gpointer test_find_named(gpointer ancestor, GType type, const char *text) {
  GtkWidget *found = search(ancestor, type, is_named, text, &(guint){0});
  if (!found)
    g_error("there is no %s “%s” on screen", g_type_name(type), text);
  return found;
}

static gboolean label_contains(GtkWidget *label, const char *text) {
  return strstr(gtk_label_get_text(GTK_LABEL(label)), text) != NULL;
}

gboolean test_shows(gpointer ancestor, const char *text) {
  return search(ancestor, GTK_TYPE_LABEL, label_contains, text, &(guint){0}) != NULL;
}

void test_click(TsViewport *viewport, double data_x, double data_y, guint flags) {
  TsFrame frame;
  g_auto(TsHit) hit = {0};
  GtkRoot *window = gtk_widget_get_root(GTK_WIDGET(viewport));
  g_assert_true(ts_viewport_get_frame(viewport, &frame));
  gboolean is_hit = ts_painter_hit(ts_viewport_get_painter(viewport), &frame, ts_frame_x(&frame, data_x),
                                   ts_frame_y(&frame, data_y), &hit);
  g_signal_emit_by_name(viewport, "picked", is_hit ? &hit : NULL, flags);
  test_settle(window);
}

void test_choose(gpointer ancestor, const char *name, const char *label) {
  GtkDropDown *choice = test_find_named(ancestor, GTK_TYPE_DROP_DOWN, name);
  GtkStringList *labels = GTK_STRING_LIST(gtk_drop_down_get_model(choice));
  guint position = 0;
  while (g_strcmp0(gtk_string_list_get_string(labels, position), label) != 0)
    g_assert_cmpuint(++position, <, g_list_model_get_n_items(G_LIST_MODEL(labels)));
  gtk_drop_down_set_selected(choice, position);
  test_settle(ancestor);
}

static int find_tab(GtkNotebook *tabs, const char *title) {
  for (int i = 0; i < gtk_notebook_get_n_pages(tabs); i++)
    if (g_strcmp0(gtk_notebook_get_tab_label_text(tabs, gtk_notebook_get_nth_page(tabs, i)), title) == 0)
      return i;
  return -1;
}

static gboolean has_tab(GtkWidget *tabs, const char *title) {
  return find_tab(GTK_NOTEBOOK(tabs), title) >= 0;
}

GtkWidget *test_open_tab(gpointer ancestor, const char *title) {
  GtkNotebook *tabs = GTK_NOTEBOOK(search(ancestor, GTK_TYPE_NOTEBOOK, has_tab, title, &(guint){0}));
  if (!tabs)
    g_error("there is no tab “%s” on screen", title);
  gtk_notebook_set_current_page(tabs, find_tab(tabs, title));
  test_settle(ancestor);
  return gtk_notebook_get_nth_page(tabs, gtk_notebook_get_current_page(tabs));
}

void test_select_row(gpointer table_view, guint position) {
  g_assert_cmpuint(ts_table_view_get_row_at(table_view, position), !=, PVA_NONE);
  ts_table_view_move_to(table_view, position);
  test_settle(table_view);
}
