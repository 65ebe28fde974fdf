#include "widgets/chart/minimap.h"

#include <math.h>

#include "widgets/style.h"

struct _TsMinimap {
  GtkWidget parent_instance;
  TsViewport *viewport;
  cairo_surface_t *picture; /* kept while the user zooms */
  TsFrame pictured;
  TsTheme theme;
  double grab_x; /* from the pointer to the middle of the window, in data */
  double grab_y;
};

G_DEFINE_FINAL_TYPE(TsMinimap, ts_minimap, GTK_TYPE_WIDGET)

static void forget_picture(TsMinimap *self) {
  g_clear_pointer(&self->picture, cairo_surface_destroy);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* `own` shows everything in the minimap; `shown` is what the chart shows. */
static TsPainter *get_frames(TsMinimap *self, TsFrame *own, TsFrame *shown) {
  if (!ts_viewport_get_whole_frame(self->viewport, own) || !ts_viewport_get_frame(self->viewport, shown))
    return NULL;
  TsPainter *painter = ts_viewport_get_painter(self->viewport);
  TsPainter bare = *painter;
  bare.margins = (TsMargins){0};
  if (bare.y_mode != TS_Y_UNIFORM) {
    bare.y_mode = TS_Y_FIXED;
    bare.extent.x0 = own->view.x0;
    bare.extent.x1 = own->view.x1;
  }
  *own = ts_painter_frame(&bare, shown->theme, gtk_widget_get_width(GTK_WIDGET(self)),
                          gtk_widget_get_height(GTK_WIDGET(self)), NULL);
  return painter->klass->paint_minimap ? painter : NULL;
}

static TsRect window_of(const TsPainter *painter, const TsFrame *own, const TsFrame *shown) {
  double left = MAX(floor(ts_frame_x(own, shown->view.x0)), 0);
  double width = MAX(MIN(ceil(ts_frame_x(own, shown->view.x1)), own->width) - left, 4);
  double top = painter->y_mode == TS_Y_UNIFORM ? MAX(floor(ts_frame_y(own, shown->view.y0)), 0) : 0;
  double bottom =
      painter->y_mode == TS_Y_UNIFORM ? MIN(ceil(ts_frame_y(own, shown->view.y1)), own->height) : own->height;
  return (TsRect){MIN(left, own->width - width), top, width, MAX(bottom - top, 4)};
}

static void paint_picture(TsMinimap *self, TsPainter *painter, const TsFrame *own) {
  int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
  g_clear_pointer(&self->picture, cairo_surface_destroy);
  self->picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, own->width * scale, own->height * scale);
  self->pictured = *own;
  self->theme = *own->theme;
  cairo_surface_set_device_scale(self->picture, scale, scale);
  cairo_t *cr = cairo_create(self->picture);
  g_auto(TsCanvas) canvas = ts_canvas_make(cr, own->theme);
  ts_canvas_fill(&canvas, own->area, own->theme->background);
  painter->klass->paint_minimap(painter, &canvas, own);
  cairo_destroy(cr);
}

static gboolean is_picture_current(const TsMinimap *self, const TsFrame *own) {
  TsView view = self->pictured.view;
  return self->picture && ts_themes_share_colors(&self->theme, own->theme) && view.x0 == own->view.x0 &&
         view.x1 == own->view.x1 && view.y0 == own->view.y0 && view.y1 == own->view.y1 &&
         self->pictured.height == own->height && self->pictured.width == own->width;
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  TsMinimap *self = TS_MINIMAP(widget);
  TsFrame own;
  TsFrame shown;
  TsPainter *painter = get_frames(self, &own, &shown);
  if (!painter || own.width < 1 || own.height < 1)
    return;
  if (!is_picture_current(self, &own))
    paint_picture(self, painter, &own);
  cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, own.width, own.height));
  TsCanvas canvas = {cr, own.theme};
  TsRect window = window_of(painter, &own, &shown);
  cairo_set_source_surface(cr, self->picture, 0, 0);
  cairo_paint(cr);
  cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
  ts_canvas_add_rect(&canvas, window);
  ts_canvas_fill(&canvas, own.area, ts_color_fade(own.theme->background, 0.62));
  ts_canvas_outline(&canvas, own.area, own.theme->grid, 1);
  if (window.width < own.width || window.height < own.height)
    ts_canvas_outline(&canvas, window, own.theme->text, 1.5);
  cairo_destroy(cr);
}

static void move_window(TsMinimap *self, double x, double y, gboolean is_first) {
  TsFrame own;
  TsFrame shown;
  TsPainter *painter = get_frames(self, &own, &shown);
  if (!painter)
    return;
  TsView view = shown.view;
  double dx = ts_frame_data_x(&own, x) - (view.x0 + view.x1) / 2;
  double dy = painter->y_mode == TS_Y_UNIFORM ? ts_frame_data_y(&own, y) - (view.y0 + view.y1) / 2 : 0;
  if (is_first) {
    gboolean holds_window = ts_rect_contains(window_of(painter, &own, &shown), x, y);
    self->grab_x = holds_window ? dx : 0;
    self->grab_y = holds_window ? dy : 0;
  }
  ts_viewport_set_view(self->viewport, ts_view_shift(view, dx - self->grab_x, dy - self->grab_y));
}

static void on_drag_begin(TsMinimap *self, double x, double y, GtkGesture *drag) {
  gtk_gesture_set_state(drag, GTK_EVENT_SEQUENCE_CLAIMED);
  move_window(self, x, y, TRUE);
}

static void on_drag_update(TsMinimap *self, double dx, double dy, GtkGestureDrag *drag) {
  double x;
  double y;
  gtk_gesture_drag_get_start_point(drag, &x, &y);
  move_window(self, x + dx, y + dy, FALSE);
}

static void dispose(GObject *object) {
  g_clear_pointer(&TS_MINIMAP(object)->picture, cairo_surface_destroy);
  g_clear_object(&TS_MINIMAP(object)->viewport);
  G_OBJECT_CLASS(ts_minimap_parent_class)->dispose(object);
}

static void ts_minimap_class_init(TsMinimapClass *klass) {
  G_OBJECT_CLASS(klass)->dispose = dispose;
  GTK_WIDGET_CLASS(klass)->snapshot = snapshot;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void ts_minimap_init(TsMinimap *self) {
  GtkGesture *drag = gtk_gesture_drag_new();
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
  ts_widget_set_accessible_name(GTK_WIDGET(self), _("Minimap"));
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(forget_picture), NULL);
  ts_widget_follow_theme(GTK_WIDGET(self));
}

GtkWidget *ts_minimap_new(TsViewport *viewport) {
  TsMinimap *self = g_object_new(TS_TYPE_MINIMAP, NULL);
  self->viewport = g_object_ref(viewport);
  g_signal_connect_object(viewport, "view-changed", G_CALLBACK(gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(viewport, "redrawn", G_CALLBACK(forget_picture), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}
