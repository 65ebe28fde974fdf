/* A picture of a window as it is on screen. */
#pragma once

#include <adwaita.h>

/* Call before the window's first frame. It then keeps the latest, which is whole even while a redraw is pending. */
void ts_screenshot_prepare(GtkWidget *window);
/* In pixels. Text and charts are drawn at that size, not stretched. */
GdkTexture *ts_screenshot_take(GtkWidget *window, int width, int height, GError **error);
/* As PNG. A failure leaves an existing file whole. */
/* The same at the window's own size times `scale`. A page that scrolls as one column is taken to its end. */
GdkTexture *ts_screenshot_take_whole(GtkWidget *window, double scale, GError **error);
gboolean ts_screenshot_save(GdkTexture *screenshot, GFile *file, GError **error);
