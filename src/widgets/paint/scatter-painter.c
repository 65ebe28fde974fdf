#include "widgets/paint/scatter-painter.h"

#include <math.h>

#include "widgets/paint/axes.h"

#define CELL_PIXELS 3

gboolean ts_scatter_locate(const TsScatter *scatter, const TsFrame *frame, guint n, TsRect *rect) {
  const TsScatterPoint *point = ts_scatter_point(scatter, n);
  double radius = frame->theme->em * point->radius;
  double x = ts_frame_x(frame, point->x);
  double y = ts_frame_y(frame, point->y);
  *rect = (TsRect){x - radius, y - radius, 2 * radius, 2 * radius};
  return ts_rect_contains(frame->area, x, y) && !ts_painter_legend(&scatter->base, point->entry)->is_hidden;
}

typedef struct {
  double position;
  PvaText label;
} Tick;

static void add_tick(GArray *ticks, const TsScatterAxis *axis, double value, double step) {
  Tick tick = {axis->is_log ? log10(value) : value};
  if (axis->unit == PVA_UNIT_ID)
    g_snprintf(tick.label.text, sizeof tick.label.text, "%.12g", value);
  else if (pva_unit_is_fraction(axis->unit))
    tick.label = pva_exact(axis->unit, llround(value));
  else
    tick.label = pva_tick(axis->unit, MIN(value, 9e18), step);
  g_array_append_val(ticks, tick);
}

/* At 1, 2 and 5 times each power of ten where there is room, or else at some of the powers. */
static void add_log_ticks(GArray *ticks, const TsScatterAxis *axis, double from, double to, double max_ticks) {
  static const double fine[] = {1, 2, 5};
  gsize per_decade = (to - from) * 3 <= max_ticks ? G_N_ELEMENTS(fine) : 1;
  int stride = (int)MAX(ceil((to - from) / MAX(max_ticks, 1)), 1);
  for (int decade = (int)floor(from / stride) * stride; decade <= to; decade += stride)
    for (gsize i = 0; i < per_decade; i++)
      if (decade + log10(fine[i]) >= from && decade + log10(fine[i]) <= to)
        add_tick(ticks, axis, fine[i] * pow(10, decade), fine[i] * pow(10, decade));
}

static GArray *make_ticks(const TsScatterAxis *axis, double from, double to, double max_ticks) {
  GArray *ticks = g_array_new(FALSE, FALSE, sizeof(Tick));
  if (axis->is_log) {
    add_log_ticks(ticks, axis, from, to, max_ticks);
    return ticks;
  }
  /* A fraction's label has two decimals. */
  double least = axis->unit == PVA_UNIT_DECIMAL ? PVA_RATIO_ONE / 100.0 : axis->unit == PVA_UNIT_RATIO ? 1000 : 1;
  double step = MAX(ts_axis_step(axis->unit, to - from, max_ticks), least);
  for (gint64 n = (gint64)ceil(from / step); (double)n * step <= to; n++)
    if (n >= 0 || axis->unit == PVA_UNIT_ID || axis->unit == PVA_UNIT_DECIMAL)
      add_tick(ticks, axis, (double)n * step, step);
  return ticks;
}

static void paint_axes(const TsScatter *self, TsCanvas *canvas, const TsFrame *frame) {
  const TsTheme *theme = frame->theme;
  const TsRect area = frame->area;
  double bottom = area.y + area.height;
  g_autoptr(GArray) across =
      make_ticks(&self->x, frame->view.x0, frame->view.x1, area.width / (theme->em * (self->x.is_log ? 5 : 8)));
  g_autoptr(GArray) up = make_ticks(&self->y, frame->view.y0, frame->view.y1, area.height / (theme->em * 2.4));
  for (guint i = 0; i < across->len; i++) {
    const Tick *tick = &g_array_index(across, Tick, i);
    double x = round(ts_frame_x(frame, tick->position));
    ts_canvas_fill(canvas, (TsRect){x, area.y, 1, area.height}, theme->grid);
    if (x + ts_canvas_text_width(canvas, tick->label.text, 0) / 2 < frame->width)
      ts_canvas_text(canvas, tick->label.text, x, bottom + theme->em, 0, TS_TEXT_CENTER, theme->dim_text);
  }
  for (guint i = 0; i < up->len; i++) {
    const Tick *tick = &g_array_index(up, Tick, i);
    double y = round(ts_frame_y(frame, tick->position));
    ts_canvas_fill(canvas, (TsRect){area.x, y, area.width, 1}, theme->grid);
    ts_canvas_text(canvas, tick->label.text, area.x - theme->em / 2, y, 0, TS_TEXT_END, theme->dim_text);
  }
  if (self->x.title)
    ts_canvas_text(canvas, self->x.title, area.x + area.width / 2, bottom + theme->em * 2.35, area.width,
                   TS_TEXT_CENTER, theme->dim_text);
  if (self->y.title)
    ts_canvas_text(canvas, self->y.title, theme->em, area.y - theme->em * 1.2, area.width, 0, theme->dim_text);
}

/* A point on a spot that one of its colour has taken is no larger, and is left out. */
static void paint_points(const TsScatter *self, TsCanvas *canvas, const TsFrame *frame) {
  gsize n_columns = (gsize)(frame->width / CELL_PIXELS) + 1;
  g_autofree guint8 *taken = g_malloc0_n(n_columns, (gsize)(frame->height / CELL_PIXELS) + 1);
  TsRect selected = {0};
  cairo_set_line_width(canvas->cr, 1);
  for (guint n = 0; n < self->points->len; n++) {
    TsRect rect;
    if (!ts_scatter_locate(self, frame, n, &rect))
      continue;
    double x = rect.x + rect.width / 2;
    double y = rect.y + rect.height / 2;
    guint entry = ts_scatter_point(self, n)->entry;
    guint8 *spot = &taken[(gsize)(y / CELL_PIXELS) * n_columns + (gsize)(x / CELL_PIXELS)];
    selected = pva_link_equal(ts_scatter_point(self, n)->link, self->selected) ? rect : selected;
    if (*spot & 1U << entry)
      continue;
    *spot |= 1U << entry;
    TsColor color = ts_theme_ink(frame->theme, ts_painter_legend(&self->base, entry)->ink);
    cairo_new_sub_path(canvas->cr);
    cairo_arc(canvas->cr, x, y, rect.width / 2, 0, 2 * G_PI);
    ts_canvas_color(canvas, ts_color_fade(color, 0.55));
    cairo_fill_preserve(canvas->cr);
    ts_canvas_color(canvas, color);
    cairo_stroke(canvas->cr);
  }
  if (selected.width > 0)
    ts_canvas_mark_selected(canvas, ts_rect_grow(selected, 3));
}

static void paint(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  TsScatter *self = (TsScatter *)painter;
  paint_axes(self, canvas, frame);
  ts_canvas_push_clip(canvas, frame->area);
  if (self->klass->paint_below)
    self->klass->paint_below(self, canvas, frame);
  paint_points(self, canvas, frame);
  if (self->klass->paint_above)
    self->klass->paint_above(self, canvas, frame);
  cairo_restore(canvas->cr);
}

static gboolean hit(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *found) {
  TsScatter *self = (TsScatter *)painter;
  guint nearest = PVA_NONE;
  double least = INFINITY;
  for (guint n = 0; n < self->points->len; n++) {
    TsRect rect;
    if (!ts_scatter_locate(self, frame, n, &rect))
      continue;
    double distance = hypot(rect.x + rect.width / 2 - x, rect.y + rect.height / 2 - y);
    if (distance < least && distance <= rect.width / 2 + CELL_PIXELS) {
      least = distance;
      nearest = n;
      found->rect = rect;
    }
  }
  if (nearest == PVA_NONE)
    return FALSE;
  found->link = ts_scatter_point(self, nearest)->link;
  self->klass->describe(self, nearest, found);
  return TRUE;
}

static void clear(TsPainter *painter) {
  TsScatter *self = (TsScatter *)painter;
  if (self->klass->clear)
    self->klass->clear(self);
  g_array_unref(self->points);
}

gpointer ts_scatter_new(const TsScatterClass *klass, gsize size, const char *title, TsScatterAxis x, TsScatterAxis y) {
  static const TsPainterClass painter_class = {paint, NULL, hit, clear};
  TsScatter *self = ts_painter_new(&painter_class, size, title);
  *self = (TsScatter){self->base, klass, x, y, g_array_new(FALSE, FALSE, sizeof(TsScatterPoint)), PVA_NO_LINK};
  self->base.y_mode = TS_Y_ZOOM;
  self->base.y_rises = TRUE;
  self->base.margins = (TsMargins){TS_Y_AXIS_MARGIN + 2, y.title ? 2.2 : 0.8, 1.5, TS_X_AXIS_MARGIN};
  return self;
}

void ts_scatter_select(TsPainter *painter, PvaLink link) {
  ((TsScatter *)painter)->selected = link;
}
