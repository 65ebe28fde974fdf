#include "widgets/paint/painter.h"

#include <math.h>

static void clear_entry(gpointer entry) {
  g_free(((TsLegendEntry *)entry)->name);
}

gpointer ts_painter_new(const TsPainterClass *klass, gsize size, const char *title) {
  TsPainter *painter = g_malloc0(size);
  painter->klass = klass;
  painter->title = g_strdup(title);
  painter->legend = g_array_new(FALSE, FALSE, sizeof(TsLegendEntry));
  g_array_set_clear_func(painter->legend, clear_entry);
  return painter;
}

void ts_painter_free(TsPainter *painter) {
  if (!painter)
    return;
  if (painter->klass->clear)
    painter->klass->clear(painter);
  g_free(painter->title);
  g_array_unref(painter->legend);
  g_free(painter);
}

guint ts_painter_add_legend(TsPainter *painter, const char *name, PvaInk ink) {
  g_array_append_vals(painter->legend, &(TsLegendEntry){g_strdup(name), ink}, 1);
  return painter->legend->len - 1;
}

void ts_painter_hide(TsPainter *painter, const char *const *names) {
  for (guint i = 0; i < painter->legend->len; i++)
    ts_painter_legend(painter, i)->is_hidden = names && g_strv_contains(names, ts_painter_legend(painter, i)->name);
}

/* Makes the range `span` long about its middle and slides it inside the extent. A range that is longer than the extent
 * holds it at its start, or in its middle. */
static void fit_span(double *from, double *to, double span, double low, double high, gboolean centred) {
  double start = (*from + *to - span) / 2;
  if (span >= high - low)
    start = centred ? (low + high - span) / 2 : low;
  else
    start = CLAMP(start, low, high - span);
  *from = start;
  *to = start + span;
}

static double limit_span(double span, double shortest, double longest) {
  return MIN(MAX(span, shortest > 0 ? shortest : longest * 1e-9), longest);
}

TsFrame ts_painter_frame(const TsPainter *painter, const TsTheme *theme, double width, double height,
                         const TsView *view) {
  TsRect area = {round(painter->margins.left * theme->em), round(painter->margins.top * theme->em)};
  area.width = MAX(1, width - area.x - round(painter->margins.right * theme->em));
  area.height = MAX(1, height - area.y - round(painter->margins.bottom * theme->em));
  TsView all = painter->extent;
  all.x1 = all.x1 > all.x0 ? all.x1 : all.x0 + 1;
  all.y1 = all.y1 > all.y0 ? all.y1 : all.y0 + 1;
  gboolean is_uniform = painter->y_mode == TS_Y_UNIFORM;
  double widest = is_uniform ? MAX(all.x1 - all.x0, (all.y1 - all.y0) * area.width / area.height) : all.x1 - all.x0;

  TsView shown = view ? *view : all;
  double x_span = view ? limit_span(shown.x1 - shown.x0, painter->min_x_span, widest) : widest;
  double y_span = all.y1 - all.y0;
  if (painter->y_mode == TS_Y_ZOOM)
    y_span = limit_span(shown.y1 - shown.y0, painter->min_y_span, y_span);
  else if (is_uniform)
    y_span = x_span * area.height / area.width;
  else if (painter->y_mode == TS_Y_SCROLL)
    shown.y1 = shown.y0 + (y_span = area.height / theme->em);
  fit_span(&shown.x0, &shown.x1, x_span, all.x0, all.x1, is_uniform);
  fit_span(&shown.y0, &shown.y1, y_span, all.y0, all.y1, is_uniform);
  return (TsFrame){theme, width, height, area, shown, painter->y_rises};
}

void ts_painter_paint(TsPainter *painter, cairo_t *cr, const TsFrame *frame) {
  g_auto(TsCanvas) canvas = ts_canvas_make(cr, frame->theme);
  TsRect all = {0, 0, frame->width, frame->height};
  ts_canvas_push_clip(&canvas, all);
  ts_canvas_fill(&canvas, all, frame->theme->background);
  painter->klass->paint(painter, &canvas, frame);
  cairo_restore(cr);
}

gboolean ts_painter_hit(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit) {
  *hit = (TsHit){PVA_NO_LINK, .tooltip = g_string_new("")};
  if (painter->klass->hit && painter->klass->hit(painter, frame, x, y, hit))
    return TRUE;
  ts_hit_clear(hit);
  return FALSE;
}

void ts_hit_clear(TsHit *hit) {
  if (hit->tooltip)
    g_string_free(g_steal_pointer(&hit->tooltip), TRUE);
}

void ts_hit_add(TsHit *hit, const char *label, const char *value) {
  g_string_append_printf(hit->tooltip, "%s%s%s%s", hit->tooltip->len ? "\n" : "", label, value ? "\t" : "",
                         value ? value : "");
}
