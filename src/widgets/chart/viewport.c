#include "widgets/chart/viewport.h"

#include <math.h>

#include "widgets/bindings.h"
#include "widgets/chart/viewport-input.h"
#include "widgets/paint/tooltip.h"
#include "widgets/style.h"

struct _TsViewport {
  GtkWidget parent_instance;
  TsPainter *painter;
  TsZoom *zoom;
  double y0;
  double y1; /* equal to `y0` while everything is in view */
  TsTheme theme;
  GskRenderNode *picture; /* kept, so that a moving pointer repaints only its tooltip */
  double pointer_x;
  double pointer_y;
  TsRect band;
};

G_DEFINE_FINAL_TYPE(TsViewport, ts_viewport, GTK_TYPE_WIDGET)

static guint view_changed_signal;
static guint redrawn_signal;

static void repaint(TsViewport *self) {
  g_clear_pointer(&self->picture, gsk_render_node_unref);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_view_changed(TsViewport *self) {
  repaint(self);
  g_signal_emit(self, view_changed_signal, 0);
}

static gboolean make_frame(TsViewport *self, const TsView *view, TsFrame *frame) {
  GtkWidget *widget = GTK_WIDGET(self);
  if (!self->painter || gtk_widget_get_width(widget) <= 0 || gtk_widget_get_height(widget) <= 0)
    return FALSE;
  TsTheme theme = ts_widget_theme(widget);
  if (!ts_themes_share_colors(&theme, &self->theme) || theme.em != self->theme.em ||
      !g_str_equal(theme.font_family, self->theme.font_family))
    g_clear_pointer(&self->picture, gsk_render_node_unref);
  self->theme = theme;
  TsPainter shared = *self->painter;
  ts_zoom_widen(self->zoom, &shared.extent);
  *frame = ts_painter_frame(&shared, &self->theme, gtk_widget_get_width(widget), gtk_widget_get_height(widget), view);
  return TRUE;
}

gboolean ts_viewport_get_whole_frame(TsViewport *self, TsFrame *frame) {
  return make_frame(self, NULL, frame);
}

gboolean ts_viewport_get_frame(TsViewport *self, TsFrame *frame) {
  if (!make_frame(self, NULL, frame))
    return FALSE;
  TsView view = frame->view;
  ts_zoom_get(self->zoom, &view.x0, &view.x1);
  if (self->y1 > self->y0) {
    view.y0 = self->y0;
    view.y1 = self->y1;
  }
  return make_frame(self, &view, frame);
}

static TsView get_range(TsViewport *self) {
  TsView range = {0, 0, self->y0, self->y1};
  ts_zoom_get(self->zoom, &range.x0, &range.x1);
  return range;
}

static void set_range(TsViewport *self, TsView range) {
  self->y0 = range.y0;
  self->y1 = range.y1;
  g_signal_handlers_block_by_func(self->zoom, on_view_changed, self);
  ts_zoom_set(self->zoom, range.x0, range.x1);
  g_signal_handlers_unblock_by_func(self->zoom, on_view_changed, self);
  on_view_changed(self);
}

void ts_viewport_set_view(TsViewport *self, TsView view) {
  TsFrame whole;
  TsFrame frame;
  gboolean is_whole = FALSE;
  if (make_frame(self, NULL, &whole) && make_frame(self, &view, &frame)) {
    view = frame.view;
    is_whole = view.x1 - view.x0 >= (whole.view.x1 - whole.view.x0) * (1 - 1e-9);
    if (view.y0 <= whole.view.y0 && view.y1 >= whole.view.y1)
      view.y1 = view.y0;
  }
  set_range(self, is_whole ? (TsView){0, 0, view.y0, view.y1} : view);
}

void ts_viewport_reset(TsViewport *self) {
  set_range(self, (TsView){0});
}

static void magnify(double *from, double *to, double about, double factor, double shortest) {
  factor = shortest > 0 ? MIN(factor, MAX((*to - *from) / shortest, 1)) : factor;
  *from = about - (about - *from) / factor;
  *to = about + (*to - about) / factor;
}

void ts_viewport_zoom_at(TsViewport *self, double x_factor, double y_factor, double x, double y) {
  TsFrame frame;
  if (!ts_viewport_get_frame(self, &frame))
    return;
  TsView view = frame.view;
  x = CLAMP(x, frame.area.x, frame.area.x + frame.area.width);
  y = CLAMP(y, frame.area.y, frame.area.y + frame.area.height);
  magnify(&view.x0, &view.x1, ts_frame_data_x(&frame, x), x_factor, self->painter->min_x_span);
  if (self->painter->y_mode == TS_Y_UNIFORM)
    magnify(&view.y0, &view.y1, ts_frame_data_y(&frame, y), (frame.view.x1 - frame.view.x0) / (view.x1 - view.x0), 0);
  else if (self->painter->y_mode == TS_Y_ZOOM)
    magnify(&view.y0, &view.y1, ts_frame_data_y(&frame, y), y_factor, self->painter->min_y_span);
  ts_viewport_set_view(self, view);
}

void ts_viewport_zoom_by(TsViewport *self, double x_factor, double y_factor) {
  TsFrame frame;
  if (ts_viewport_get_frame(self, &frame))
    ts_viewport_zoom_at(self, x_factor, y_factor, frame.area.x + frame.area.width / 2,
                        frame.area.y + frame.area.height / 2);
}

void ts_viewport_pan(TsViewport *self, double dx, double dy) {
  TsFrame frame;
  if (ts_viewport_get_frame(self, &frame))
    ts_viewport_set_view(self, ts_view_shift(frame.view, ts_frame_data_x(&frame, 0) - ts_frame_data_x(&frame, dx),
                                             ts_frame_data_y(&frame, 0) - ts_frame_data_y(&frame, dy)));
}

void ts_viewport_reveal(TsViewport *self, double x, double y) {
  TsFrame frame;
  if (!ts_viewport_get_frame(self, &frame))
    return;
  TsView view = frame.view;
  ts_viewport_set_view(self, ts_view_shift(view, x < view.x0 || x > view.x1 ? x - (view.x0 + view.x1) / 2 : 0,
                                           y < view.y0 || y > view.y1 ? y - (view.y0 + view.y1) / 2 : 0));
}

void ts_viewport_set_painter(TsViewport *self, TsPainter *painter) {
  g_autoptr(TsPainter) old = self->painter;
  ts_zoom_detach(self->zoom, old);
  self->painter = painter;
  if (painter) {
    ts_zoom_attach(self->zoom, painter);
    ts_widget_set_accessible_name(GTK_WIDGET(self), painter->title);
  }
  ts_viewport_redraw(self, TRUE);
  on_view_changed(self);
}

TsPainter *ts_viewport_get_painter(TsViewport *self) {
  return self->painter;
}

void ts_viewport_redraw(TsViewport *self, gboolean all) {
  repaint(self);
  if (all)
    g_signal_emit(self, redrawn_signal, 0);
}

TsZoom *ts_viewport_get_zoom(TsViewport *self) {
  return self->zoom;
}

static void release_zoom(TsViewport *self) {
  if (!self->zoom)
    return;
  ts_zoom_detach(self->zoom, self->painter);
  g_signal_handlers_disconnect_by_data(self->zoom, self);
  g_clear_object(&self->zoom);
}

void ts_viewport_set_zoom(TsViewport *self, TsZoom *zoom) {
  TsZoom *next = zoom ? g_object_ref(zoom) : ts_zoom_new();
  double from;
  double to;
  if (!zoom && self->zoom && ts_zoom_get(self->zoom, &from, &to))
    ts_zoom_set(next, from, to);
  release_zoom(self);
  self->zoom = next;
  if (self->painter)
    ts_zoom_attach(self->zoom, self->painter);
  g_signal_connect_swapped(self->zoom, "changed", G_CALLBACK(on_view_changed), self);
  on_view_changed(self);
}

void ts_viewport_hover(TsViewport *self, double x, double y) {
  if (x == self->pointer_x && y == self->pointer_y)
    return;
  self->pointer_x = x;
  self->pointer_y = y;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void ts_viewport_set_band(TsViewport *self, const TsRect *band) {
  self->band = band ? *band : (TsRect){0};
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void shade(GtkSnapshot *snapshot, const TsFrame *frame, TsRect rect, TsColor color) {
  graphene_rect_t bounds = ts_graphene_rect(rect);
  GdkRGBA rgba = ts_rgba(color);
  if (graphene_rect_intersection(&bounds, &GRAPHENE_RECT_INIT(0, 0, frame->width, frame->height), &bounds))
    gtk_snapshot_append_color(snapshot, &rgba, &bounds);
}

static void snapshot_hover(TsViewport *self, GtkSnapshot *snapshot, const TsFrame *frame) {
  g_auto(TsHit) hit = {0};
  if (isnan(self->pointer_x) || !ts_painter_hit(self->painter, frame, self->pointer_x, self->pointer_y, &hit))
    return;
  shade(snapshot, frame, hit.rect, ts_color_fade(self->theme.text, hit.rect.width > 3 ? 0.16 : 0.5));
  if (hit.tooltip->len == 0)
    return;
  g_auto(TsCanvas) measure = ts_canvas_make(NULL, &self->theme);
  TsRect box = ts_tooltip_bounds(&measure, frame, hit.tooltip->str, self->pointer_x, self->pointer_y);
  graphene_rect_t bounds = ts_graphene_rect(box);
  cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &bounds);
  g_auto(TsCanvas) canvas = ts_canvas_make(cr, &self->theme);
  ts_tooltip_paint(&canvas, box, hit.tooltip->str);
  cairo_destroy(cr);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  TsViewport *self = TS_VIEWPORT(widget);
  TsFrame frame;
  if (!ts_viewport_get_frame(self, &frame))
    return;
  if (!self->picture) {
    self->picture = gsk_cairo_node_new(&GRAPHENE_RECT_INIT(0, 0, frame.width, frame.height));
    cairo_t *cr = gsk_cairo_node_get_draw_context(self->picture);
    ts_painter_paint(self->painter, cr, &frame);
    cairo_destroy(cr);
  }
  gtk_snapshot_append_node(snapshot, self->picture);
  if (self->band.width > 0)
    shade(snapshot, &frame, self->band, ts_color_fade(self->theme.accent, 0.25));
  else
    snapshot_hover(self, snapshot, &frame);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child))
    gtk_popover_present(GTK_POPOVER(child));
  on_view_changed(TS_VIEWPORT(widget));
}

static void dispose(GObject *object) {
  TsViewport *self = TS_VIEWPORT(object);
  release_zoom(self);
  g_clear_pointer(&self->painter, ts_painter_free);
  g_clear_pointer(&self->picture, gsk_render_node_unref);
  ts_widget_unparent_children(GTK_WIDGET(self));
  G_OBJECT_CLASS(ts_viewport_parent_class)->dispose(object);
}

static GVariant *read_range(gpointer viewport) {
  TsView range = get_range(viewport);
  return g_variant_new("(dddd)", range.x0, range.x1, range.y0, range.y1);
}

static void write_range(gpointer viewport, GVariant *value) {
  TsView range;
  g_variant_get(value, "(dddd)", &range.x0, &range.x1, &range.y0, &range.y1);
  set_range(viewport, range);
}

static void ts_viewport_class_init(TsViewportClass *klass) {
  static const TsBindingKind binding = {ts_viewport_get_type, "(dddd)", "view-changed", read_range, write_range, TRUE};
  ts_bind_register(G_TYPE_FROM_CLASS(klass), &binding);
  GType type = TS_TYPE_VIEWPORT;
  G_OBJECT_CLASS(klass)->dispose = dispose;
  GTK_WIDGET_CLASS(klass)->snapshot = snapshot;
  GTK_WIDGET_CLASS(klass)->size_allocate = size_allocate;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "chartviewport");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
  view_changed_signal = g_signal_new("view-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  redrawn_signal = g_signal_new("redrawn", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("picked", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_UINT);
  g_signal_new("range-picked", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_signal_new("stepped", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 3, G_TYPE_INT, G_TYPE_INT,
               G_TYPE_UINT);
}

static void ts_viewport_init(TsViewport *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  self->pointer_x = self->pointer_y = NAN;
  g_object_set(self, "focusable", TRUE, "hexpand", TRUE, "vexpand", TRUE, "height-request", 60, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 _("W and S zoom, A and D pan, 0 shows everything, and the arrow keys select."), -1);
  ts_viewport_set_zoom(self, NULL);
  ts_viewport_add_input(self);
  ts_widget_follow_theme(widget);
}
