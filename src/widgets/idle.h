/* Waits until a widget is on screen and nothing has been loading for a few frames, and then calls back once. */
#pragma once

#include <gtk/gtk.h>

typedef void (*TsIdleFunc)(GtkWidget *widget, gpointer data);

void ts_when_idle(GtkWidget *widget, TsIdleFunc callback, gpointer data);
/* Without waiting for what loads in the background. */
void ts_when_shown(GtkWidget *widget, TsIdleFunc callback, gpointer data);
