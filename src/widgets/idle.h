/* Waits until a widget is on screen and nothing has been loading for a few frames, and then calls back once. */
#pragma once

#include <gtk/gtk.h>

#include "pva/base/loader.h"

typedef void (*TsIdleFunc)(GtkWidget *widget, gpointer data);

/* `is_busy` is pva_loader_is_busy() or pva_loader_is_busy_in_foreground(). */
void ts_when_idle(GtkWidget *widget, gboolean (*is_busy)(void), TsIdleFunc callback, gpointer data);
