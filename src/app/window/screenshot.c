#include "app/window/screenshot.h"

#include <math.h>

#include "pva/io/output.h"

#define LAST_FRAME "ts-last-frame"

void ts_screenshot_prepare(GtkWidget *window) {
  GtkWidget *content = adw_application_window_get_content(ADW_APPLICATION_WINDOW(window));
  g_object_set_data_full(G_OBJECT(content), LAST_FRAME, gtk_widget_paintable_new(content), g_object_unref);
}

static void fill(GtkSnapshot *snapshot, GtkWidget *widget, const char *color_name, graphene_rect_t area) {
  GdkRGBA color;
  if (gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), color_name, &color))
    gtk_snapshot_append_color(snapshot, &color, &area);
}

static GtkSnapshot *record(GtkWidget *content, double width, double height) {
  GtkSnapshot *snapshot = gtk_snapshot_new();
  fill(snapshot, content, "window_bg_color", GRAPHENE_RECT_INIT(0, 0, width, height));
  gdk_paintable_snapshot(g_object_get_data(G_OBJECT(content), LAST_FRAME), snapshot, width, height);
  return snapshot;
}

/* Takes `snapshot`. */
static GdkTexture *rasterize(GtkSnapshot *snapshot, int width, int height, GError **error) {
  GskRenderNode *node = gtk_snapshot_free_to_node(snapshot);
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

GdkTexture *ts_screenshot_take(GtkWidget *window, int width, int height, GError **error) {
  GtkWidget *content = adw_application_window_get_content(ADW_APPLICATION_WINDOW(window));
  return rasterize(record(content, width, height), width, height, error);
}

/* The viewport of a page that is one long column, or NULL. Panes and lists that scroll are narrower or lower. */
static GtkWidget *find_page_viewport(GtkWidget *widget, GtkWidget *content) {
  if (!gtk_widget_get_mapped(widget) || GTK_IS_PANED(widget) || GTK_IS_POPOVER(widget) ||
      gtk_widget_get_width(widget) < gtk_widget_get_width(content) / 2 ||
      gtk_widget_get_height(widget) < gtk_widget_get_height(content) / 2)
    return NULL;
  if (GTK_IS_VIEWPORT(widget))
    return widget;
  GtkWidget *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = find_page_viewport(child, content);
  return found;
}

GdkTexture *ts_screenshot_take_whole(GtkWidget *window, double scale, GError **error) {
  GtkWidget *content = adw_application_window_get_content(ADW_APPLICATION_WINDOW(window));
  GtkWidget *viewport = find_page_viewport(content, content);
  GtkAdjustment *down = viewport ? gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(viewport)) : NULL;
  double width = gtk_widget_get_width(content);
  double height = gtk_widget_get_height(content);
  graphene_rect_t area;
  if (!down || gtk_adjustment_get_upper(down) <= gtk_adjustment_get_page_size(down) ||
      !gtk_widget_compute_bounds(viewport, content, &area))
    return ts_screenshot_take(window, round(width * scale), round(height * scale), error);
  GtkSnapshot *snapshot = gtk_snapshot_new();
  double whole_height = MAX(area.origin.y + gtk_adjustment_get_upper(down), height);
  area.size.height = whole_height - area.origin.y;
  gtk_snapshot_scale(snapshot, scale, scale);
  fill(snapshot, content, "window_bg_color", GRAPHENE_RECT_INIT(0, 0, width, whole_height));
  gdk_paintable_snapshot(g_object_get_data(G_OBJECT(content), LAST_FRAME), snapshot, width, height);
  fill(snapshot, content, "view_bg_color", area);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(area.origin.x, area.origin.y + gtk_adjustment_get_value(down)));
  gtk_widget_snapshot_child(viewport, gtk_viewport_get_child(GTK_VIEWPORT(viewport)), snapshot);
  return rasterize(snapshot, round(width * scale), round(whole_height * scale), error);
}

gboolean ts_screenshot_save(GdkTexture *screenshot, GFile *file, GError **error) {
  g_autoptr(GBytes) png = gdk_texture_save_to_png_bytes(screenshot);
  return pva_write_bytes(file, png, error);
}
