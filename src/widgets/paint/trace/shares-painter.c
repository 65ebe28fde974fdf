#include "widgets/paint/trace/shares-painter.h"

#include <math.h>

#include "widgets/paint/trace/timeline.h"

#define ROW_EMS 1.9
#define FIGURE_EMS 6.5
#define PERCENT 100.0

typedef struct {
  char *title;
  guint64 order;
  PvaUnit unit;
  gboolean has_tiles;
  gint64 whole; /* what the full width stands for */
  gint64 parts[PVA_N_STEP_KINDS];
  gint64 figures[2]; /* utilisation and balance */
} Bar;

typedef struct {
  TsPainter base;
  GArray *bars;
  gboolean has_tiles;
} Shares;

static TsRect part_rect(const TsFrame *frame, guint row, PvaStepKind kind, const Bar *bar) {
  double before = 0;
  for (guint i = 0; i < kind; i++)
    before += bar->parts[i];
  double scale = PERCENT / MAX(bar->whole, 1);
  TsRect area = frame->area;
  double left = round(CLAMP(ts_frame_x(frame, before * scale), area.x, area.x + area.width));
  double right = round(CLAMP(ts_frame_x(frame, (before + bar->parts[kind]) * scale), area.x, area.x + area.width));
  return (TsRect){left, round(ts_frame_y(frame, row * ROW_EMS)), right - left, round(frame->theme->em * 1.5)};
}

static PvaText share_of(const Bar *bar, PvaStepKind kind) {
  return pva_short(PVA_UNIT_RATIO, pva_ratio(bar->parts[kind], bar->whole));
}

static double figure_x(const TsFrame *frame, guint column) {
  return frame->area.x + frame->area.width + (column + 1) * FIGURE_EMS * frame->theme->em;
}

static void paint_bar(const Shares *shares, TsCanvas *canvas, const TsFrame *frame, guint row) {
  const TsTheme *theme = frame->theme;
  const Bar *bar = &g_array_index(shares->bars, Bar, row);
  TsRect track = part_rect(frame, row, 0, bar);
  double middle = track.y + track.height / 2;
  ts_canvas_fill(canvas, (TsRect){frame->area.x, track.y, frame->area.width, track.height}, theme->grid);
  ts_canvas_text(canvas, bar->title, theme->em * 0.6, middle, frame->area.x - theme->em, TS_TEXT_START, theme->text);
  for (PvaStepKind kind = 0; kind < PVA_N_STEP_KINDS; kind++) {
    TsRect rect = part_rect(frame, row, kind, bar);
    TsColor color = ts_theme_ink(theme, pva_step_kinds[kind].ink);
    if (ts_ink_is_hidden(&shares->base, pva_step_kinds[kind].ink))
      continue;
    ts_canvas_fill(canvas, rect, color);
    if (rect.width > theme->em * 4)
      ts_canvas_text(canvas, share_of(bar, kind).text, rect.x + rect.width / 2, middle, 0, TS_TEXT_CENTER,
                     ts_color_on(color));
  }
  for (guint column = 0; shares->has_tiles && column < 2; column++)
    ts_canvas_text(canvas, pva_short(PVA_UNIT_RATIO, bar->figures[column]).text, figure_x(frame, column), middle, 0,
                   TS_TEXT_END, theme->text);
}

static void paint(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  const Shares *shares = (Shares *)painter;
  const TsTheme *theme = frame->theme;
  double middle = frame->area.y / 2;
  ts_canvas_text(canvas, painter->title, frame->area.x, middle, frame->area.width, TS_TEXT_BOLD, theme->text);
  for (guint column = 0; shares->has_tiles && column < 2; column++)
    ts_canvas_text(canvas, column ? _("Balance") : _("Utilisation"), figure_x(frame, column), middle,
                   FIGURE_EMS * theme->em, TS_TEXT_END, theme->dim_text);
  ts_canvas_push_clip(canvas, (TsRect){0, frame->area.y, frame->width, frame->area.height});
  for (guint row = frame->view.y0 / ROW_EMS; row < shares->bars->len && row * ROW_EMS < frame->view.y1; row++)
    paint_bar(shares, canvas, frame, row);
  cairo_restore(canvas->cr);
}

static gboolean hit_part(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit) {
  const GArray *bars = ((Shares *)painter)->bars;
  guint row = MAX(ts_frame_data_y(frame, y), 0) / ROW_EMS;
  for (PvaStepKind kind = 0; y >= frame->area.y && row < bars->len && kind < PVA_N_STEP_KINDS; kind++) {
    const Bar *bar = &g_array_index(bars, Bar, row);
    hit->rect = part_rect(frame, row, kind, bar);
    if (!ts_rect_contains(hit->rect, x, y))
      continue;
    ts_hit_add(hit, _(pva_step_kinds[kind].title), NULL);
    ts_hit_add(hit, bar->has_tiles ? _("Tile-cycles") : _(pva_unit_title(bar->unit)),
               pva_exact(bar->unit, bar->parts[kind]).text);
    ts_hit_add(hit, _("Share"), share_of(bar, kind).text);
    return TRUE;
  }
  return FALSE;
}

static void clear(TsPainter *painter) {
  g_array_unref(((Shares *)painter)->bars);
}

static void clear_bar(gpointer bar) {
  g_free(((Bar *)bar)->title);
}

static int by_order(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const Bar *)a)->order, ((const Bar *)b)->order);
}

static Bar make_bar(const PvaTraceStats *stats, guint nth, const char *prefix) {
  const PvaTally *tally = &g_array_index(stats->lanes, PvaTally, nth);
  const PvaLane *lane = pva_trace_lane(stats->trace, tally->lane);
  Bar bar = {g_strconcat(prefix, lane->title, NULL),
             (guint64)lane->device << 32 | lane->tile,
             stats->trace->unit,
             lane->has_tiles,
             pva_multiply(stats->to - stats->from, lane->has_tiles ? tally->n_tiles : 1),
             .figures = {pva_tally_utilisation(tally), pva_tally_balance(tally)}};
  if (lane->has_tiles)
    memcpy(bar.parts, tally->tile_cycles, sizeof tally->tile_cycles);
  else
    memcpy(bar.parts, tally->time, sizeof tally->time);
  return bar;
}

TsPainter *ts_shares_painter_new(PvaTraceStats *const sides[2], gboolean is_comparison) {
  static const TsPainterClass klass = {paint, NULL, hit_part, clear};
  Shares *shares = ts_painter_new(&klass, sizeof *shares, NULL);
  shares->bars = g_array_new(FALSE, FALSE, sizeof(Bar));
  g_array_set_clear_func(shares->bars, clear_bar);
  double left = 4;
  guint inks = 0;
  for (guint side = 0; side < 2; side++) {
    for (guint nth = 0; sides[side] && nth < sides[side]->lanes->len; nth++) {
      Bar bar = make_bar(sides[side], nth, !is_comparison ? "" : side ? "B: " : "A: ");
      g_array_append_val(shares->bars, bar);
      shares->has_tiles |= bar.has_tiles;
      left = CLAMP(strlen(bar.title) * 0.58 + 1.6, left, 2 * TS_LANE_MARGIN);
      for (PvaStepKind kind = 0; kind < PVA_N_STEP_KINDS; kind++)
        inks |= bar.parts[kind] > 0 ? 1U << pva_step_kinds[kind].ink : 0;
    }
  }
  shares->base.title = g_strdup(shares->has_tiles ? _("Shares of all tile-cycles") : _("Shares of the elapsed time"));
  g_array_sort(shares->bars, by_order);
  ts_add_step_legend(&shares->base, inks);
  shares->base.extent = (TsView){0, PERCENT, 0, shares->bars->len * ROW_EMS};
  shares->base.margins = (TsMargins){left, 2.8, 1 + (shares->has_tiles ? 2 * FIGURE_EMS : 0), 0};
  shares->base.y_mode = TS_Y_SCROLL;
  shares->base.min_x_span = PERCENT;
  return &shares->base;
}
