#include "widgets/links.h"

#define MENU_FUNC "ts-link-menu-func"

void ts_links_set_menu_func(GtkWidget *ancestor, TsLinkMenuFunc make_menu) {
  g_object_set_data(G_OBJECT(ancestor), MENU_FUNC, make_menu);
}

static GMenuModel *list_pages(GtkWidget *widget, PvaLink link) {
  for (; widget && link.kind != PVA_LINK_NONE; widget = gtk_widget_get_parent(widget)) {
    TsLinkMenuFunc make_menu = g_object_get_data(G_OBJECT(widget), MENU_FUNC);
    if (make_menu)
      return make_menu(widget, link);
  }
  return NULL;
}

static void go(GtkWidget *widget, const char *page, PvaLink link) {
  if (link.kind != PVA_LINK_NONE)
    gtk_widget_activate_action(widget, "report.go", "(syyuu)", page, link.kind, link.side, link.id, link.tile);
}

void ts_link_follow(GtkWidget *widget, PvaLink link) {
  go(widget, "", link);
}

/* A vertex type's "source" is its language. */
void ts_link_follow_cell(GtkWidget *widget, const PvaTable *table, guint row, guint column) {
  PvaLink link = table->rows[row].link;
  gboolean is_source = column != PVA_NONE && g_str_equal(table->columns[column].key, "source") &&
                       pva_table_number(table, row, column) != PVA_MISSING && link.kind != PVA_LINK_VERTEX_TYPE;
  go(widget, is_source ? "source" : "", link);
}

static gboolean remove_popover(gpointer popover) {
  gtk_widget_unparent(popover);
  return G_SOURCE_REMOVE;
}

/* The chosen item's action runs after "closed", and needs the popover to be in place still. */
static void on_closed(GtkWidget *popover) {
  g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, remove_popover, g_object_ref(popover), g_object_unref);
}

void ts_link_popup(GtkWidget *widget, PvaLink link, GMenuModel *more, double x, double y) {
  g_autoptr(GMenuModel) pages = list_pages(widget, link);
  g_autoptr(GMenu) menu = g_menu_new();
  if (pages)
    g_menu_append_section(menu, _("Show in"), pages);
  if (more)
    g_menu_append_section(menu, NULL, more);
  if (!pages && !more)
    return;
  GtkWidget *popover = gtk_popover_menu_new_from_model(G_MENU_MODEL(menu));
  gtk_widget_set_parent(popover, widget);
  gtk_widget_set_halign(popover, GTK_ALIGN_START);
  gtk_popover_set_has_arrow(GTK_POPOVER(popover), FALSE);
  gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){x, y, 1, 1});
  g_signal_connect(popover, "closed", G_CALLBACK(on_closed), NULL);
  gtk_popover_popup(GTK_POPOVER(popover));
}
