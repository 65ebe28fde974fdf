/* Tells the user something in the window that a widget is in. A message is plain text. */
#pragma once

#include <adwaita.h>

/* Makes `overlay` the place of a window's toasts. */
void ts_toast_attach(GtkWidget *window, GtkOverlay *overlay);
/* Shows the message for a few seconds, in place of the last one. */
void ts_toast(GtkWidget *widget, const char *message);
/* What went wrong, in a dialog. */
void ts_alert(GtkWidget *widget, const char *heading, const char *message);
