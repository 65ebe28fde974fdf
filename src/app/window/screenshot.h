/* A picture of a window as it is on screen. */
#pragma once

#include <adwaita.h>

/* Calls back once, when the widget is on screen and nothing has been loading for a few frames. */
void ts_when_settled(GtkWidget *widget, void (*callback)(GtkWidget *widget, gpointer data), gpointer data);
/* The same, without waiting for what is loaded ahead for other pages. */
void ts_when_shown(GtkWidget *widget, void (*callback)(GtkWidget *widget, gpointer data), gpointer data);

/* Call before the window's first frame. It then keeps the latest, which is whole even while a redraw is pending. */
void ts_screenshot_prepare(GtkWidget *window);
/* In pixels. Text and charts are drawn at that size, not stretched. */
GdkTexture *ts_screenshot_take(GtkWidget *window, int width, int height, GError **error);
/* As PNG. A failure leaves an existing file whole. */
gboolean ts_screenshot_save(GdkTexture *screenshot, GFile *file, GError **error);
