#include "widgets/links.h"

#define HOST "ts-link-host"
#define HOST_DATA "ts-link-host-data"

void ts_links_set_host(GtkWidget *ancestor, const TsLinkHost *host, gpointer data) {
  g_object_set_data(G_OBJECT(ancestor), HOST, (gpointer)host);
  g_object_set_data(G_OBJECT(ancestor), HOST_DATA, data);
}

static const TsLinkHost *find_host(GtkWidget *widget, PvaLink link, gpointer *data) {
  for (; widget && link.kind != PVA_LINK_NONE; widget = gtk_widget_get_parent(widget))
    if ((*data = g_object_get_data(G_OBJECT(widget), HOST_DATA)))
      return g_object_get_data(G_OBJECT(widget), HOST);
  return NULL;
}

void ts_link_follow(GtkWidget *widget, PvaLink link) {
  gpointer data;
  const TsLinkHost *host = find_host(widget, link, &data);
  if (host)
    host->follow(data, link);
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
  gpointer data;
  const TsLinkHost *host = find_host(widget, link, &data);
  g_autoptr(GMenuModel) pages = host ? host->make_menu(data, link) : NULL;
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
