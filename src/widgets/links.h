/* Follows the links of tables, charts and facts. They do not know the pages, so an ancestor widget does it. */
#pragma once

#include <adwaita.h>

#include "pva/base/table.h"

/* Every page that can show the link, as menu items; NULL when there is none. */
typedef GMenuModel *(*TsLinkMenuFunc)(gpointer ancestor, PvaLink link);

/* The ancestor must also have the action "report.go", for which the page "" is the one that shows a link best. */
void ts_links_set_menu_func(GtkWidget *ancestor, TsLinkMenuFunc make_menu);
void ts_link_follow(GtkWidget *widget, PvaLink link);
/* Follows a row's link, and from a cell that holds a source line, to the source. `column` may be PVA_NONE. */
void ts_link_follow_cell(GtkWidget *widget, const PvaTable *table, guint row, guint column);
/* A context menu at a point of `widget`: where the link leads, then `more`, which may be NULL. */
void ts_link_popup(GtkWidget *widget, PvaLink link, GMenuModel *more, double x, double y);
