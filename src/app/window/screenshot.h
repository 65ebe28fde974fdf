/* A picture of a window as it is on screen. */
#pragma once

#include <adwaita.h>

/* Calls back once, when the widget is on screen and nothing has been loading for a few frames. */
void ts_when_settled(GtkWidget *widget, void (*callback)(GtkWidget *widget, gpointer data), gpointer data);
/* The same, without waiting for what is loaded ahead for other pages. */
void ts_when_shown(GtkWidget *widget, void (*callback)(GtkWidget *widget, gpointer data), gpointer data);

/* `scale` is pixels per logical pixel. Text and charts are drawn at that scale, not stretched. */
GdkTexture *ts_screenshot_take(GtkWidget *window, double scale, GError **error);
/* As PNG. A failure leaves an existing file whole. */
gboolean ts_screenshot_save(GtkWidget *window, double scale, GFile *file, GError **error);
