#include "widgets/paint/roofline-painter.h"

#include <math.h>

#include "widgets/paint/axes.h"

#define LEAST_RADIUS_EMS 0.2
#define MOST_RADIUS_EMS 1.0
#define PADDING_DECADES 0.35
#define CELL_PIXELS 3

typedef struct {
  TsPainter base;
  PvaRoofline *roofline;
  PvaLink selected;
} Painter;

static const PvaRooflinePoint *point_at(const Painter *self, guint n) {
  return &g_array_index(self->roofline->points, PvaRooflinePoint, n);
}

static double x_of(const PvaRooflinePoint *point) {
  return log10(point->rate.flops / point->rate.bytes);
}

static double y_of(const PvaRooflinePoint *point) {
  return log10(point->rate.flops / point->rate.seconds);
}

/* Where the slope of the memory meets the ceiling of computing. */
static double ridge_of(const PvaRoof *roof) {
  return log10((double)roof->flops_per_second / (double)roof->bytes_per_second);
}

static gboolean is_compared(const Painter *self) {
  return self->roofline->question->n_sides == 2;
}

static guint entry_of(const Painter *self, const PvaRooflinePoint *point) {
  return is_compared(self) ? point->link.side : g_strcmp0(pva_rate_bound(&point->rate), "memory") == 0;
}

/* Returns FALSE for a point that the legend hides, or that is out of view. */
static gboolean locate(const Painter *self, const TsFrame *frame, guint n, TsRect *rect) {
  const PvaRooflinePoint *point = point_at(self, n);
  double share = sqrt(point->rate.seconds / point_at(self, 0)->rate.seconds);
  double radius = frame->theme->em * MAX(share * MOST_RADIUS_EMS, LEAST_RADIUS_EMS);
  double x = ts_frame_x(frame, x_of(point));
  double y = ts_frame_y(frame, y_of(point));
  *rect = (TsRect){x - radius, y - radius, 2 * radius, 2 * radius};
  return ts_rect_contains(frame->area, x, y) && !ts_painter_legend(&self->base, entry_of(self, point))->is_hidden;
}

/* Calls `tick` at 1, 2 and 5 times each power of ten where there is room, or else at some of the powers. */
static void for_each_tick(TsCanvas *canvas, const TsFrame *frame, double from, double to, double max_ticks,
                          void (*tick)(TsCanvas *, const TsFrame *, double)) {
  static const double fine[] = {1, 2, 5};
  gsize per_decade = (to - from) * 3 <= max_ticks ? G_N_ELEMENTS(fine) : 1;
  int stride = (int)MAX(ceil((to - from) / MAX(max_ticks, 1)), 1);
  for (int decade = (int)floor(from / stride) * stride; decade <= to; decade += stride)
    for (gsize i = 0; i < per_decade; i++)
      if (decade + log10(fine[i]) >= from && decade + log10(fine[i]) <= to)
        tick(canvas, frame, fine[i] * pow(10, decade));
}

static void tick_x(TsCanvas *canvas, const TsFrame *frame, double value) {
  double x = round(ts_frame_x(frame, log10(value)));
  g_autofree char *label = g_strdup_printf("%g", value);
  ts_canvas_fill(canvas, (TsRect){x, frame->area.y, 1, frame->area.height}, frame->theme->grid);
  ts_canvas_text(canvas, label, x, frame->area.y + frame->area.height + frame->theme->em, 0, TS_TEXT_CENTER,
                 frame->theme->dim_text);
}

static void tick_y(TsCanvas *canvas, const TsFrame *frame, double value) {
  double y = round(ts_frame_y(frame, log10(value)));
  ts_canvas_fill(canvas, (TsRect){frame->area.x, y, frame->area.width, 1}, frame->theme->grid);
  ts_canvas_text(canvas, pva_tick(PVA_UNIT_FLOP_RATE, MIN(value, 9e18), value).text,
                 frame->area.x - frame->theme->em / 2, y, 0, TS_TEXT_END, frame->theme->dim_text);
}

static void paint_roof(const Painter *self, TsCanvas *canvas, const TsFrame *frame, const PvaRoof *roof) {
  const TsTheme *theme = frame->theme;
  TsColor color = is_compared(self) ? ts_theme_text_ink(theme, PVA_INK_NTH(roof->side)) : theme->text;
  double top = log10((double)roof->flops_per_second);
  double ridge = ridge_of(roof);
  const double corners[] = {frame->view.x0, CLAMP(ridge, frame->view.x0, frame->view.x1), frame->view.x1};
  for (guint i = 0; i < G_N_ELEMENTS(corners); i++)
    cairo_line_to(canvas->cr, ts_frame_x(frame, corners[i]), ts_frame_y(frame, top + MIN(corners[i] - ridge, 0)));
  ts_canvas_color(canvas, color);
  cairo_set_line_width(canvas->cr, 2);
  cairo_stroke(canvas->cr);
  PvaText rate = pva_short(PVA_UNIT_FLOP_RATE, roof->flops_per_second);
  g_autofree char *label = roof->bits ? g_strdup_printf(_("%u bits: %s"), roof->bits, rate.text) : g_strdup(rate.text);
  if (ridge < frame->view.x1)
    ts_canvas_text(canvas, label, frame->area.x + frame->area.width - theme->em * (0.4 + 12 * roof->side),
                   ts_frame_y(frame, top) - theme->em * 0.7, 0, TS_TEXT_END, color);
}

/* The longest come first, so a point on a spot that one of its colour has taken is no larger, and is left out. */
static void paint_points(const Painter *self, TsCanvas *canvas, const TsFrame *frame) {
  gsize n_columns = (gsize)(frame->width / CELL_PIXELS) + 1;
  g_autofree guint8 *taken = g_malloc0_n(n_columns, (gsize)(frame->height / CELL_PIXELS) + 1);
  TsRect selected = {0};
  cairo_set_line_width(canvas->cr, 1);
  for (guint n = 0; n < self->roofline->points->len; n++) {
    TsRect rect;
    if (!locate(self, frame, n, &rect))
      continue;
    double x = rect.x + rect.width / 2;
    double y = rect.y + rect.height / 2;
    guint entry = entry_of(self, point_at(self, n));
    guint8 *spot = &taken[(gsize)(y / CELL_PIXELS) * n_columns + (gsize)(x / CELL_PIXELS)];
    selected = pva_link_equal(point_at(self, n)->link, self->selected) ? rect : selected;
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
    ts_canvas_mark_selected(canvas, (TsRect){selected.x - 3, selected.y - 3, selected.width + 6, selected.height + 6});
}

static void paint(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  const Painter *self = (Painter *)painter;
  const TsRect area = frame->area;
  double em = frame->theme->em;
  for_each_tick(canvas, frame, frame->view.x0, frame->view.x1, area.width / (em * 5), tick_x);
  for_each_tick(canvas, frame, frame->view.y0, frame->view.y1, area.height / (em * 2.4), tick_y);
  ts_canvas_text(canvas, _("FLOPs per byte"), area.x + area.width / 2, area.y + area.height + em * 2.35, area.width,
                 TS_TEXT_CENTER, frame->theme->dim_text);
  ts_canvas_push_clip(canvas, area);
  for (guint i = 0; i < self->roofline->roofs->len; i++)
    paint_roof(self, canvas, frame, &g_array_index(self->roofline->roofs, PvaRoof, i));
  paint_points(self, canvas, frame);
  cairo_restore(canvas->cr);
}

static gboolean hit(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *found) {
  const Painter *self = (Painter *)painter;
  const PvaRooflinePoint *point = NULL;
  double least = INFINITY;
  for (guint n = 0; n < self->roofline->points->len; n++) {
    TsRect rect;
    if (!locate(self, frame, n, &rect))
      continue;
    double distance = hypot(rect.x + rect.width / 2 - x, rect.y + rect.height / 2 - y);
    if (distance < least && distance <= rect.width / 2 + CELL_PIXELS) {
      least = distance;
      point = point_at(self, n);
      found->rect = rect;
    }
  }
  if (!point)
    return FALSE;
  found->link = point->link;
  ts_hit_add(found, point->name, NULL);
  ts_hit_add(found, _("Measured time"), pva_short(PVA_UNIT_NANOSECONDS, llround(point->rate.seconds * 1e9)).text);
  for (guint figure = 0; figure < PVA_N_RATE_FIGURES; figure++)
    if (pva_rate_figure(&point->rate, figure) != PVA_MISSING)
      ts_hit_add(found, _(pva_rate_columns[figure].title),
                 pva_short(pva_rate_columns[figure].unit, pva_rate_figure(&point->rate, figure)).text);
  return TRUE;
}

static void clear(TsPainter *painter) {
  pva_roofline_free(((Painter *)painter)->roofline);
}

static void include(TsView *extent, double x, double y) {
  *extent = (TsView){MIN(extent->x0, x - PADDING_DECADES), MAX(extent->x1, x + PADDING_DECADES),
                     MIN(extent->y0, y - PADDING_DECADES), MAX(extent->y1, y + PADDING_DECADES)};
}

TsPainter *ts_roofline_painter_new(PvaRoofline *roofline) {
  static const TsPainterClass klass = {paint, NULL, hit, clear};
  Painter *self = ts_painter_new(&klass, sizeof *self, _("Roofline"));
  TsPainter *painter = &self->base;
  self->roofline = roofline;
  self->selected = PVA_NO_LINK;
  painter->extent = (TsView){INFINITY, -INFINITY, INFINITY, -INFINITY};
  for (guint n = 0; n < roofline->points->len; n++)
    include(&painter->extent, x_of(point_at(self, n)), y_of(point_at(self, n)));
  for (guint i = 0; i < roofline->roofs->len; i++) {
    const PvaRoof *roof = &g_array_index(roofline->roofs, PvaRoof, i);
    include(&painter->extent, ridge_of(roof) + 1, log10((double)roof->flops_per_second) + PADDING_DECADES);
  }
  painter->min_x_span = painter->min_y_span = 0.5;
  painter->y_mode = TS_Y_ZOOM;
  painter->y_rises = TRUE;
  painter->margins = (TsMargins){TS_Y_AXIS_MARGIN + 2, 0.8, 1.5, TS_X_AXIS_MARGIN};
  gboolean has_roofs = roofline->roofs->len > 0;
  ts_painter_add_legend(painter,
                        is_compared(self) ? _("A")
                        : has_roofs       ? _("Bound by computing")
                                          : _("Operations"),
                        is_compared(self) ? PVA_INK_NTH(0) : PVA_INK_COMPUTE);
  if (is_compared(self) || has_roofs)
    ts_painter_add_legend(painter, is_compared(self) ? _("B") : _("Bound by memory"),
                          is_compared(self) ? PVA_INK_NTH(1) : PVA_INK_EXCHANGE);
  return painter;
}

void ts_roofline_painter_select(TsPainter *painter, PvaLink link) {
  ((Painter *)painter)->selected = link;
}
