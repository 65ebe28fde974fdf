#include "widgets/curtain.h"

#include "pva/base/loader.h"

/* From the first frame that it hides. */
#define PATIENCE_MICROSECONDS 70000
/* After a layout this long the next frame is due soon, so putting the paint off loses little. */
#define SLOW_LAYOUT_MICROSECONDS 8000

struct _TsCurtain {
  AdwBin parent_instance;
  GskRenderNode *picture;
  int width; /* of the picture */
  int height;
  gint64 frame_start;
  gint64 lowered_until; /* G_MAXINT64 until that frame */
  gboolean expects_change;
  gboolean is_open;
  gboolean was_slow; /* the last frame's layout */
  guint tick;
  guint rehearsal;
};

G_DEFINE_FINAL_TYPE(TsCurtain, ts_curtain, ADW_TYPE_BIN)

static TsCurtain *find_curtain(GtkWidget *descendant) {
  return TS_CURTAIN(gtk_widget_get_ancestor(descendant, TS_TYPE_CURTAIN));
}

void ts_curtain_lower(GtkWidget *descendant) {
  TsCurtain *self = find_curtain(descendant);
  /* Stepping quickly through pages must not keep it down. */
  if (self && self->is_open)
    self->lowered_until = G_MAXINT64;
}

void ts_curtain_expect_change(GtkWidget *descendant) {
  TsCurtain *self = find_curtain(descendant);
  if (self)
    self->expects_change = TRUE;
}

gboolean ts_curtain_is_open(TsCurtain *self) {
  return !self->tick;
}

GskRenderNode *ts_curtain_get_picture(TsCurtain *self) {
  return self->picture;
}

static gboolean try_again(GtkWidget *widget, GdkFrameClock *clock, gpointer unused) {
  TS_CURTAIN(widget)->tick = 0;
  gtk_widget_queue_draw(widget);
  return G_SOURCE_REMOVE;
}

static void draw_labels(GtkWidget *widget, cairo_t *cr) {
  if (GTK_IS_LABEL(widget))
    pango_cairo_show_layout(cr, gtk_label_get_layout(GTK_LABEL(widget)));
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child))
    if (gtk_widget_get_mapped(child) && gtk_widget_get_width(child) > 0)
      draw_labels(child, cr);
}

/* Two things take much of a new page's paint, and can be done apart: rendering glyphs for the first time, which cairo
 * keeps, and faulting in an image the size of the window, whose memory malloc() keeps. */
static gboolean rehearse(gpointer data) {
  TsCurtain *self = data;
  int scale = gtk_widget_get_scale_factor(data);
  cairo_surface_t *scratch = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, self->width * scale, self->height * scale);
  cairo_surface_set_device_scale(scratch, scale, scale);
  cairo_t *cr = cairo_create(scratch);
  self->rehearsal = 0;
  draw_labels(data, cr);
  cairo_paint(cr);
  cairo_destroy(cr);
  cairo_surface_destroy(scratch);
  return G_SOURCE_REMOVE;
}

static gboolean should_wait(TsCurtain *self) {
  gint64 now = g_get_monotonic_time();
  self->lowered_until = MIN(self->lowered_until, now + PATIENCE_MICROSECONDS);
  gboolean is_lowered = now < self->lowered_until;
  gboolean is_slow = self->frame_start && now - self->frame_start > SLOW_LAYOUT_MICROSECONDS;
  gboolean was_slow = self->was_slow; /* as all through a drag, where every frame has to be painted */
  self->was_slow = is_slow;
  if (!self->picture || self->width != gtk_widget_get_width(GTK_WIDGET(self)) ||
      self->height != gtk_widget_get_height(GTK_WIDGET(self)))
    return FALSE;
  return is_lowered ? is_slow || self->expects_change || pva_loader_is_awaited() : is_slow && !was_slow;
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  TsCurtain *self = TS_CURTAIN(widget);
  self->is_open = !should_wait(self);
  if ((!self->is_open || self->expects_change) && !self->tick)
    self->tick = gtk_widget_add_tick_callback(widget, try_again, NULL, NULL);
  if (!self->is_open && self->was_slow && !self->rehearsal)
    self->rehearsal = g_idle_add_full(G_PRIORITY_HIGH_IDLE, rehearse, self, NULL);
  self->expects_change = FALSE;
  if (self->is_open) {
    GtkSnapshot *own = gtk_snapshot_new();
    GTK_WIDGET_CLASS(ts_curtain_parent_class)->snapshot(widget, own);
    g_clear_pointer(&self->picture, gsk_render_node_unref);
    self->picture = gtk_snapshot_free_to_node(own);
    self->width = gtk_widget_get_width(widget);
    self->height = gtk_widget_get_height(widget);
    self->lowered_until = 0;
  }
  if (self->picture)
    gtk_snapshot_append_node(snapshot, self->picture);
}

static void on_frame_started(TsCurtain *self) {
  self->frame_start = g_get_monotonic_time();
}

static void on_frame_ended(TsCurtain *self) {
  self->frame_start = 0;
}

static void realize(GtkWidget *widget) {
  GTK_WIDGET_CLASS(ts_curtain_parent_class)->realize(widget);
  g_object_connect(gtk_widget_get_frame_clock(widget), "swapped-signal::before-paint", on_frame_started, widget,
                   "swapped-signal::after-paint", on_frame_ended, widget, NULL);
}

static void unrealize(GtkWidget *widget) {
  /* Not by data: GTK's handler for tick callbacks has the same. */
  g_signal_handlers_disconnect_by_func(gtk_widget_get_frame_clock(widget), on_frame_started, widget);
  g_signal_handlers_disconnect_by_func(gtk_widget_get_frame_clock(widget), on_frame_ended, widget);
  g_clear_handle_id(&TS_CURTAIN(widget)->rehearsal, g_source_remove);
  g_clear_pointer(&TS_CURTAIN(widget)->picture, gsk_render_node_unref);
  GTK_WIDGET_CLASS(ts_curtain_parent_class)->unrealize(widget);
}

static void ts_curtain_class_init(TsCurtainClass *klass) {
  GTK_WIDGET_CLASS(klass)->snapshot = snapshot;
  GTK_WIDGET_CLASS(klass)->realize = realize;
  GTK_WIDGET_CLASS(klass)->unrealize = unrealize;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "curtain");
}

static void ts_curtain_init(TsCurtain *self) {
}
