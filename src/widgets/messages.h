/* Tells the user something in the window that a widget is in. A message is plain text. */
#pragma once

#include <adwaita.h>

/* In passing, in the nearest AdwToastOverlay at or above `widget`. */
void ts_toast(GtkWidget *widget, const char *message);
/* What went wrong, in a dialog. */
void ts_alert(GtkWidget *widget, const char *heading, const char *message);
