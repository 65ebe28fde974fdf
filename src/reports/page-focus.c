#include "reports/page-focus.h"

#include "widgets/chart/viewport.h"
#include "widgets/idle.h"

#define FOCUSED "ts-focused"

static GtkWidget *find_on_screen(GtkWidget *widget, gboolean (*matches)(GtkWidget *widget)) {
  if (!gtk_widget_get_mapped(widget))
    return NULL;
  GtkWidget *found = matches(widget) ? widget : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = find_on_screen(child, matches);
  return found;
}

static gboolean is_view(GtkWidget *widget) {
  return gtk_widget_get_focusable(widget) && (TS_IS_VIEWPORT(widget) || GTK_IS_SCROLLABLE(widget));
}

/* A table or a text takes its own keys, but a column of widgets leaves them to its scrolled window. */
static gboolean is_column(GtkWidget *widget) {
  GtkPolicyType policy = GTK_POLICY_NEVER;
  if (GTK_IS_SCROLLED_WINDOW(widget) && GTK_IS_VIEWPORT(gtk_scrolled_window_get_child(GTK_SCROLLED_WINDOW(widget))))
    gtk_scrolled_window_get_policy(GTK_SCROLLED_WINDOW(widget), NULL, &policy);
  return policy != GTK_POLICY_NEVER;
}

static GtkWidget *find_main_view(GtkWidget *page) {
  GtkWidget *view = find_on_screen(page, is_view);
  GtkWidget *column = find_on_screen(page, is_column);
  return !view || (column && gtk_widget_is_ancestor(view, column)) ? column : view;
}

static gboolean is_search(GtkWidget *widget) {
  return GTK_IS_SEARCH_ENTRY(widget) && gtk_widget_is_sensitive(widget);
}

/* What it focused is only ever compared, so it need not be kept alive. */
static void focus_view(GtkWidget *page) {
  GtkRoot *root = gtk_widget_get_root(page);
  gtk_root_set_focus(root, find_main_view(page));
  g_object_set_data(G_OBJECT(page), FOCUSED, gtk_root_get_focus(root));
}

static void on_loaded(GtkWidget *page, gpointer unused) {
  if (!gtk_widget_get_mapped(page))
    return;
  GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(page));
  if (!focus || !gtk_widget_get_mapped(focus) || focus == g_object_get_data(G_OBJECT(page), FOCUSED))
    focus_view(page);
}

void ts_page_focus_main_view(GtkWidget *page) {
  focus_view(page);
  ts_when_idle(page, pva_loader_is_busy_in_foreground, on_loaded, NULL);
}

gboolean ts_page_focus_search(GtkWidget *page) {
  GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(page));
  GtkWidget *search = NULL;
  for (GtkWidget *around = focus; !search && around && gtk_widget_is_ancestor(around, page);
       around = gtk_widget_get_parent(around))
    search = find_on_screen(around, is_search);
  search = search ? search : find_on_screen(page, is_search);
  return search && gtk_widget_grab_focus(search);
}
