#include "widgets/chart/chart.h"

#include <math.h>

#include "widgets/bindings.h"
#include "widgets/chart/chart-export.h"
#include "widgets/chart/minimap.h"
#include "widgets/controls.h"
#include "widgets/simple-widget.h"
#include "widgets/style.h"

#define LEVEL_CHARS 7

struct _TsChart {
  GtkBox parent_instance;
  TsViewport *viewport;
  TsLegend *legend;
  GtkWidget *top_row;
  GtkWidget *strip;     /* the minimap of a chart with an axis */
  GtkWidget *thumbnail; /* the minimap of a picture */
  GtkWidget *controls;
  GtkWidget *level;
  GtkWidget *overlay;
  gboolean has_navigation;
  guint level_update;
};

static double magnification(TsChart *self) {
  TsFrame whole;
  TsFrame shown;
  if (!ts_viewport_get_whole_frame(self->viewport, &whole) || !ts_viewport_get_frame(self->viewport, &shown))
    return 1;
  return (whole.view.x1 - whole.view.x0) / (shown.view.x1 - shown.view.x0);
}

static gboolean is_picture(TsChart *self) {
  TsPainter *painter = ts_viewport_get_painter(self->viewport);
  return painter && painter->y_mode == TS_Y_UNIFORM;
}

static gboolean update_level(gpointer data) {
  TsChart *self = data;
  double factor = magnification(self);
  g_autofree char *text = factor < 100 ? g_strdup_printf("%.0f%%", factor * 100) : g_strdup_printf("%.0f×", factor);
  int n_chars = MAX(LEVEL_CHARS, g_utf8_strlen(text, -1) + 1);
  TsPainter *painter = ts_viewport_get_painter(self->viewport);
  self->level_update = 0;
  gtk_editable_set_width_chars(GTK_EDITABLE(self->level), n_chars);
  gtk_editable_set_max_width_chars(GTK_EDITABLE(self->level), n_chars);
  if (!g_str_equal(text, gtk_editable_get_text(GTK_EDITABLE(self->level))))
    gtk_editable_set_text(GTK_EDITABLE(self->level), text);
  gtk_widget_set_visible(self->thumbnail, is_picture(self) && painter->klass->paint_minimap && factor > 1.01);
  return G_SOURCE_REMOVE;
}

/* The view also changes during allocation, when no widget may be resized. */
static void on_view_changed(TsChart *self) {
  if (!self->level_update)
    self->level_update = g_idle_add_full(G_PRIORITY_HIGH_IDLE, update_level, self, NULL);
}

/* "250", "250%" or "2.5x". */
static void on_level_typed(TsChart *self) {
  char *end;
  double typed = g_strtod(gtk_editable_get_text(GTK_EDITABLE(self->level)), &end);
  double factor = strpbrk(end, "xX") || strstr(end, "×") ? typed : typed / 100;
  if (factor > 0 && isfinite(factor))
    ts_viewport_zoom_by(self->viewport, factor / magnification(self), 1);
  on_view_changed(self);
  gtk_widget_grab_focus(GTK_WIDGET(self->viewport));
}

static void zoom_in(TsChart *self) {
  ts_viewport_zoom_by(self->viewport, 2, 1);
}

static void zoom_out(TsChart *self) {
  ts_viewport_zoom_by(self->viewport, 0.5, 1);
}

static void reset(TsChart *self) {
  ts_viewport_reset(self->viewport);
}

static void on_legend_changed(TsChart *self) {
  ts_legend_show(self->legend, ts_viewport_get_painter(self->viewport));
  ts_viewport_redraw(self->viewport, TRUE);
}

/* A picture has no use for the row above it, so its controls float in its corner. */
static void place_navigation(TsChart *self) {
  GtkWidget *home = is_picture(self) ? self->overlay : self->top_row;
  GtkWidget *parent = gtk_widget_get_parent(self->controls);
  if (parent != home) {
    g_autoptr(GtkWidget) controls = g_object_ref(self->controls);
    if (parent == self->overlay) {
      gtk_overlay_remove_overlay(GTK_OVERLAY(parent), controls);
      gtk_box_append(GTK_BOX(home), controls);
    } else {
      gtk_box_remove(GTK_BOX(parent), controls);
      gtk_overlay_add_overlay(GTK_OVERLAY(home), controls);
    }
  }
  gtk_widget_set_visible(self->controls, self->has_navigation);
  gtk_widget_set_visible(self->top_row, self->has_navigation && !is_picture(self));
}

void ts_chart_set_painter(TsChart *self, TsPainter *painter) {
  ts_legend_show(self->legend, painter);
  ts_viewport_set_painter(self->viewport, painter);
  if (painter)
    gtk_widget_set_margin_start(self->strip, round(painter->margins.left * ts_widget_theme(GTK_WIDGET(self)).em));
  place_navigation(self);
}

void ts_chart_bind(TsChart *self, TsViewState *state, const char *key, guint number) {
  ts_bind(state, self->viewport, "%s-%u.range", key, number);
  ts_bind(state, self->legend, "%s-%u.hidden", key, number);
}

TsViewport *ts_chart_get_viewport(TsChart *self) {
  return self->viewport;
}

TsLegend *ts_chart_get_legend(TsChart *self) {
  return self->legend;
}

void ts_chart_set_decorations(TsChart *self, gboolean navigation, gboolean legend) {
  self->has_navigation = navigation;
  gtk_widget_set_visible(GTK_WIDGET(self->legend), legend);
  place_navigation(self);
}

static void add_control(TsChart *self, const char *icon_name, const char *label, void (*clicked)(TsChart *)) {
  GtkWidget *button = ts_icon_button_new(icon_name, label, G_CALLBACK(clicked), self);
  gtk_widget_set_focus_on_click(button, FALSE);
  gtk_box_append(GTK_BOX(self->controls), button);
}

static void make_controls(TsChart *self) {
  self->controls = g_object_new(GTK_TYPE_BOX, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_START, "css-classes",
                                (const char *[]){"zoom-controls", NULL}, NULL);
  self->level = ts_with_tooltip(g_object_new(GTK_TYPE_TEXT, "text", "100%", "width-chars", LEVEL_CHARS,
                                             "max-width-chars", LEVEL_CHARS, "xalign", 0.5, NULL),
                                _("Zoom level: type 400% or 50x"));
  ts_widget_set_accessible_name(self->level, _("Zoom level"));
  g_signal_connect_swapped(self->level, "activate", G_CALLBACK(on_level_typed), self);
  add_control(self, "ts-minus-symbolic", _("Zoom out (S)"), zoom_out);
  gtk_box_append(GTK_BOX(self->controls), self->level);
  add_control(self, "ts-plus-symbolic", _("Zoom in (W)"), zoom_in);
  add_control(self, "ts-fit-symbolic", _("Show everything (0)"), reset);
  gtk_box_append(GTK_BOX(self->controls), ts_chart_export_button_new(self->viewport));
}

static void clear(TsChart *self) {
  g_clear_handle_id(&self->level_update, g_source_remove);
}

TS_DEFINE_WIDGET(TsChart, ts_chart, GTK_TYPE_BOX, clear)

TsChart *ts_chart_new(void) {
  TsChart *self = g_object_new(TS_TYPE_CHART, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->has_navigation = TRUE;
  self->viewport = g_object_new(TS_TYPE_VIEWPORT, NULL);
  self->legend = g_object_new(TS_TYPE_LEGEND, NULL);
  self->overlay = g_object_new(GTK_TYPE_OVERLAY, "child", self->viewport, NULL);
  self->strip = ts_minimap_new(self->viewport);
  self->thumbnail = ts_minimap_new(self->viewport);
  g_object_set(self->strip, "hexpand", TRUE, NULL);
  g_object_set(self->thumbnail, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_END, "width-request", 180,
               "height-request", 110, "margin-end", 8, "margin-bottom", 8, "visible", FALSE, NULL);
  gtk_overlay_add_overlay(GTK_OVERLAY(self->overlay), self->thumbnail);
  make_controls(self);
  self->top_row = g_object_new(GTK_TYPE_BOX, "spacing", 6, "margin-top", 6, "margin-bottom", 2, "margin-end", 6, NULL);
  ts_box_append(self->top_row, self->strip, self->controls, NULL);
  ts_box_append(self, self->top_row, self->overlay, self->legend, NULL);
  g_signal_connect_object(self->viewport, "view-changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->legend, "changed", G_CALLBACK(on_legend_changed), self, G_CONNECT_SWAPPED);
  return self;
}
