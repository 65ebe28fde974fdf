/* The margins: which graph this is above it, and what its colours mean below. */
#include "widgets/paint/graph/graph-painter-private.h"

#define N_SCALE_STEPS 24

typedef struct {
  TsCanvas *canvas;
  double x, y;
  double left, right;
} Cursor;

/* Moves to the next line unless `width` fits on this one. */
static void make_room(Cursor *at, double width) {
  if (at->x + width > at->right && at->x > at->left) {
    at->x = at->left;
    at->y += 1.4 * at->canvas->theme->em;
  }
}

static void add_text(Cursor *at, const char *text, double gap) {
  const TsTheme *theme = at->canvas->theme;
  at->x +=
      ts_canvas_text(at->canvas, text, at->x, at->y, MAX(at->right - at->x, 1), 0, theme->dim_text) + gap * theme->em;
}

static void add_swatch(Cursor *at, const char *text, TsColor fill, TsColor border) {
  double side = rint(at->canvas->theme->em * 0.9);
  make_room(at, 1.4 * side + ts_canvas_text_width(at->canvas, text, 0));
  TsRect rect = {rint(at->x), rint(at->y - side / 2), side, side};
  ts_canvas_fill(at->canvas, rect, fill);
  ts_canvas_outline(at->canvas, rect, border, 2);
  at->x += 1.4 * side;
  add_text(at, text, 1);
}

static void add_scale(Cursor *at, const TsGraphPainter *painter) {
  const TsTheme *theme = at->canvas->theme;
  const PvaDiagram *diagram = painter->drawing->diagram;
  gboolean is_change = painter->shading.kind == PVA_SHADE_CHANGE;
  PvaText extreme = pva_short(pva_metric_unit(diagram, painter->shading.metric), painter->extreme);
  g_autofree char *least = is_change ? g_strconcat("−", extreme.text, NULL) : g_strdup("0");
  g_autofree char *most = g_strconcat(is_change ? "+" : "", extreme.text, NULL);
  double step = rint(theme->em / 4);
  add_text(at, pva_shading_title(diagram, painter->shading), 0.8);
  if (painter->extreme == 0) {
    add_text(at, "0", 1.2);
    return;
  }
  add_text(at, least, 0.3);
  for (int i = 0; i <= N_SCALE_STEPS; i++) {
    double fraction = (double)i / N_SCALE_STEPS;
    ts_canvas_fill(at->canvas,
                   (TsRect){rint(at->x) + i * step, rint(at->y - theme->em * 0.4), step, rint(theme->em * 0.8)},
                   ts_graph_shade(theme, painter->shading.kind, is_change ? 2 * fraction - 1 : fraction));
  }
  at->x += (N_SCALE_STEPS + 2) * step;
  add_text(at, most, 1.2);
}

void ts_graph_paint_key(const TsGraphPass *pass, const TsFrame *frame) {
  const TsGraphPainter *painter = pass->painter;
  const PvaDiagram *diagram = pass->drawing->diagram;
  TsTheme theme = *frame->theme;
  if (diagram->titles[painter->side])
    ts_canvas_text(pass->canvas, diagram->titles[painter->side], theme.em * 0.7, frame->area.y / 2,
                   MAX(frame->width - 12 * theme.em, 1), TS_TEXT_BOLD, theme.text);
  theme.em = rint(theme.em * 0.85);
  g_auto(TsCanvas) canvas = ts_canvas_make(pass->canvas->cr, &theme);
  double top = frame->area.y + frame->area.height;
  Cursor at = {&canvas, theme.em * 0.8, top + theme.em, theme.em * 0.8, frame->width};
  ts_canvas_fill(&canvas, (TsRect){0, top, frame->width, 1}, theme.grid);
  if (painter->shading.kind >= PVA_SHADE_COST)
    add_scale(&at, painter);
  for (PvaMark mark = PVA_MARK_CHANGED; mark < PVA_N_MARKS; mark++) {
    g_autofree char *text = g_strconcat(pva_mark_sign(mark), " ", pva_mark_title(mark), NULL);
    if (diagram->sums[0].n_marked[mark] > 0)
      add_swatch(&at, text,
                 painter->shading.kind == PVA_SHADE_MARKS ? ts_graph_mark_fill(&theme, mark) : theme.background,
                 ts_theme_ink(&theme, pva_mark_ink(mark)));
  }
  if (painter->selected.part == TS_GRAPH_BOX) {
    add_swatch(&at, _("Producers"), theme.background, ts_theme_ink(&theme, TS_PRODUCER_INK));
    add_swatch(&at, _("Consumers"), theme.background, ts_theme_ink(&theme, TS_CONSUMER_INK));
  }
}
