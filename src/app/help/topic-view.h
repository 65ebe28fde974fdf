/* One topic of the manual, as a column of labels. */
#pragma once

#include <adwaita.h>

#include "app/help/manual.h"

/* `on_link` handles the labels' "activate-link", swapped, with `data`. `*mark` gets the widget of the target's block.
 */
GtkWidget *ts_topic_view_new(TsHelpTarget target, GCallback on_link, gpointer data, GtkWidget **mark);
