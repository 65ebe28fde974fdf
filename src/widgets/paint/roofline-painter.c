#include "widgets/paint/roofline-painter.h"

#include <math.h>

#define LEAST_RADIUS_EMS 0.2
#define MOST_RADIUS_EMS 1.0
#define PADDING_DECADES 0.35

typedef struct {
  TsScatter base;
  PvaRoofline *roofline;
} Painter;

static const PvaRooflinePoint *point_at(const Painter *self, guint n) {
  return &g_array_index(self->roofline->points, PvaRooflinePoint, n);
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

static void paint_roofs(TsScatter *scatter, TsCanvas *canvas, const TsFrame *frame) {
  const Painter *self = (Painter *)scatter;
  for (guint i = 0; i < self->roofline->roofs->len; i++)
    paint_roof(self, canvas, frame, &g_array_index(self->roofline->roofs, PvaRoof, i));
}

static void describe(TsScatter *scatter, guint n, TsHit *found) {
  const PvaRooflinePoint *point = point_at((Painter *)scatter, n);
  ts_hit_add(found, point->name, NULL);
  ts_hit_add(found, _("Measured time"), pva_short(PVA_UNIT_NANOSECONDS, llround(point->rate.seconds * 1e9)).text);
  for (guint figure = 0; figure < PVA_N_RATE_FIGURES; figure++)
    if (pva_rate_figure(&point->rate, figure) != PVA_MISSING)
      ts_hit_add(found, _(pva_rate_columns[figure].title),
                 pva_short(pva_rate_columns[figure].unit, pva_rate_figure(&point->rate, figure)).text);
}

static void clear(TsScatter *scatter) {
  pva_roofline_free(((Painter *)scatter)->roofline);
}

static void include(TsView *extent, double x, double y) {
  *extent = (TsView){MIN(extent->x0, x - PADDING_DECADES), MAX(extent->x1, x + PADDING_DECADES),
                     MIN(extent->y0, y - PADDING_DECADES), MAX(extent->y1, y + PADDING_DECADES)};
}

static void add_point(Painter *self, const PvaRooflinePoint *point) {
  double share = sqrt(point->rate.seconds / point_at(self, 0)->rate.seconds);
  TsScatterPoint added = {log10(point->rate.flops / point->rate.bytes), log10(point->rate.flops / point->rate.seconds),
                          MAX(share * MOST_RADIUS_EMS, LEAST_RADIUS_EMS), entry_of(self, point), point->link};
  g_array_append_val(self->base.points, added);
  include(&self->base.base.extent, added.x, added.y);
}

TsPainter *ts_roofline_painter_new(PvaRoofline *roofline) {
  static const TsScatterClass klass = {describe, paint_roofs, NULL, clear};
  Painter *self =
      ts_scatter_new(&klass, sizeof *self, _("Roofline"), (TsScatterAxis){_("FLOPs per byte"), PVA_UNIT_ID, TRUE},
                     (TsScatterAxis){NULL, PVA_UNIT_FLOP_RATE, TRUE});
  TsPainter *painter = &self->base.base;
  self->roofline = roofline;
  painter->extent = (TsView){INFINITY, -INFINITY, INFINITY, -INFINITY};
  for (guint n = 0; n < roofline->points->len; n++)
    add_point(self, point_at(self, n));
  for (guint i = 0; i < roofline->roofs->len; i++) {
    const PvaRoof *roof = &g_array_index(roofline->roofs, PvaRoof, i);
    include(&painter->extent, ridge_of(roof) + 1, log10((double)roof->flops_per_second) + PADDING_DECADES);
  }
  painter->min_x_span = painter->min_y_span = 0.5;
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
