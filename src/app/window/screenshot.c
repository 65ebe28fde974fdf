#include "app/window/screenshot.h"

#include "pva/io/output.h"

#define LAST_FRAME "ts-last-frame"

void ts_screenshot_prepare(GtkWidget *window) {
  GtkWidget *content = adw_application_window_get_content(ADW_APPLICATION_WINDOW(window));
  g_object_set_data_full(G_OBJECT(content), LAST_FRAME, gtk_widget_paintable_new(content), g_object_unref);
}

static GskRenderNode *record(GtkWidget *content, int width, int height) {
  GtkSnapshot *snapshot = gtk_snapshot_new();
  GdkRGBA background;
  if (gtk_style_context_lookup_color(gtk_widget_get_style_context(content), "window_bg_color", &background))
    gtk_snapshot_append_color(snapshot, &background, &GRAPHENE_RECT_INIT(0, 0, width, height));
  gdk_paintable_snapshot(g_object_get_data(G_OBJECT(content), LAST_FRAME), snapshot, width, height);
  return gtk_snapshot_free_to_node(snapshot);
}

GdkTexture *ts_screenshot_take(GtkWidget *window, int width, int height, GError **error) {
  GskRenderNode *node = record(adw_application_window_get_content(ADW_APPLICATION_WINDOW(window)), width, height);
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
  GdkTexture *texture = NULL;
  if (node && cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS) {
    cairo_t *cr = cairo_create(surface);
    gsk_render_node_draw(node, cr);
    cairo_destroy(cr);
    cairo_surface_flush(surface);
    gsize stride = cairo_image_surface_get_stride(surface);
    g_autoptr(GBytes) pixels =
        g_bytes_new_with_free_func(cairo_image_surface_get_data(surface), stride * height,
                                   (GDestroyNotify)cairo_surface_destroy, cairo_surface_reference(surface));
    texture = gdk_memory_texture_new(width, height, GDK_MEMORY_DEFAULT, pixels, stride);
  } else {
    pva_fail(error, PVA_ERROR_LIMIT, _("Cannot make a picture of %d by %d pixels."), width, height);
  }
  cairo_surface_destroy(surface);
  g_clear_pointer(&node, gsk_render_node_unref);
  return texture;
}

gboolean ts_screenshot_save(GdkTexture *screenshot, GFile *file, GError **error) {
  g_autoptr(GBytes) png = gdk_texture_save_to_png_bytes(screenshot);
  return pva_write_bytes(file, png, error);
}
