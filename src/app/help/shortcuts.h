/* The keyboard shortcuts, in one table that both sets them and lists them. */
#pragma once

#include <gtk/gtk.h>

void ts_shortcuts_install(GtkApplication *application);
void ts_shortcuts_show(GtkWindow *parent);
