/* Follows the links of tables, charts and facts. They do not know the pages, so an ancestor widget, the host, does it.
 */
#pragma once

#include <adwaita.h>

#include "pva/base/link.h"

typedef struct {
  /* Goes to the page that shows the link best. */
  void (*follow)(gpointer data, PvaLink link);
  /* Every page that can show it, as menu items; NULL when there is none. */
  GMenuModel *(*make_menu)(gpointer data, PvaLink link);
} TsLinkHost;

/* `host` and `data` must live as long as `ancestor`. */
void ts_links_set_host(GtkWidget *ancestor, const TsLinkHost *host, gpointer data);
void ts_link_follow(GtkWidget *widget, PvaLink link);
/* A context menu at a point of `widget`: where the link leads, then `more`, which may be NULL. */
void ts_link_popup(GtkWidget *widget, PvaLink link, GMenuModel *more, double x, double y);
