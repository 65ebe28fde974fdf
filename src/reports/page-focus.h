/* Where the keys go on a page. A page need do nothing for this: its main view is its first chart, table or text on
 * screen, or the scrolling column that holds that. */
#pragma once

#include <gtk/gtk.h>

/* Focuses the main view now, and again once the page has loaded, unless the user has moved the focus by then. */
void ts_page_focus_main_view(GtkWidget *page);
/* Focuses the search or the filter that is nearest to the focus. FALSE when the page shows none. */
gboolean ts_page_focus_search(GtkWidget *page);
