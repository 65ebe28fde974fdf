/* The edges: their lines, heads and labels. */
#include "widgets/paint/graph/graph-painter-private.h"

#define MAX_PATH_POINTS 20
#define HEAD_LENGTH 7
#define LABEL_SIZE 10
#define MIN_LABEL_PIXELS 7
#define HIT_PIXELS 4

typedef struct {
  guint n_points;
  struct {
    double x, y;
  } points[MAX_PATH_POINTS];
} Path;

static void add_point(const TsGraphPass *pass, Path *path, double across, double along) {
  gboolean is_horizontal = pass->drawing->options.is_horizontal;
  path->points[path->n_points].x = pass->origin_x + (is_horizontal ? along : across) * pass->scale;
  path->points[path->n_points++].y = pass->origin_y + (is_horizontal ? across : along) * pass->scale;
}

/* In the middle of a pixel, so that a straight line is sharp. */
static double sharpen(const TsGraphPass *pass, double across) {
  double origin = pass->drawing->options.is_horizontal ? pass->origin_y : pass->origin_x;
  return pass->is_vector ? across : (floor(origin + across * pass->scale) + 0.5 - origin) / pass->scale;
}

static Path flatten(const TsGraphPass *pass, const PvaStroke *stroke) {
  Path path;
  double from = sharpen(pass, stroke->from.x);
  double to = sharpen(pass, stroke->to.x);
  double bulge = MIN(fabs(to - from), 4 * fabsf(stroke->turn - stroke->bend_from)) * pass->scale;
  guint most = MAX_PATH_POINTS - 3;
  guint n_steps = pass->is_vector ? most : MIN(1 + (guint)(1.8 * sqrt(bulge)), most);
  path.n_points = 0;
  add_point(pass, &path, from, stroke->from.y);
  for (guint i = 0; from != to && i <= n_steps; i++) {
    double t = (double)i / n_steps;
    double u = 1 - t;
    add_point(pass, &path, from + (to - from) * t * t * (3 - 2 * t),
              u * u * u * stroke->bend_from + 3 * u * t * stroke->turn + t * t * t * stroke->bend_to);
  }
  add_point(pass, &path, to, stroke->to.y);
  return path;
}

static TsRect bounds_of(const TsGraphPass *pass, const PvaStroke *stroke) {
  float top = MIN(MIN(stroke->from.y, stroke->to.y), stroke->turn);
  PvaArea area = {MIN(stroke->from.x, stroke->to.x), top, fabsf(stroke->to.x - stroke->from.x),
                  MAX(MAX(stroke->from.y, stroke->to.y), stroke->turn) - top};
  return ts_graph_rect(pass, pass->drawing->options.is_horizontal ? (PvaArea){area.y, area.x, area.height, area.width}
                                                                  : area);
}

static void paint_head(const TsGraphPass *pass, const PvaStroke *stroke) {
  double length = stroke->to.y > stroke->turn ? HEAD_LENGTH : -HEAD_LENGTH;
  double across = sharpen(pass, stroke->to.x);
  Path path = {0};
  add_point(pass, &path, across, stroke->to.y);
  add_point(pass, &path, across - length * 0.42, stroke->to.y - length);
  add_point(pass, &path, across + length * 0.42, stroke->to.y - length);
  if (!ts_graph_shows(pass, (TsRect){path.points[0].x, path.points[0].y}))
    return;
  for (guint i = 0; i < path.n_points; i++)
    cairo_line_to(pass->canvas->cr, path.points[i].x, path.points[i].y);
  cairo_fill(pass->canvas->cr);
}

/* `lines` are PvaLine. */
static void paint_all(const TsGraphPass *pass, const GArray *lines, TsColor color, double weight) {
  cairo_t *cr = pass->canvas->cr;
  ts_canvas_color(pass->canvas, color);
  double width = weight * (pass->is_vector ? pass->scale : MAX(rint(pass->scale), 1));
  for (guint i = 0; i < lines->len; i++) {
    const PvaLine *line = &g_array_index(lines, PvaLine, i);
    Path path = flatten(pass, &line->stroke);
    /* Cairo's coordinates end at a few million. */
    for (guint n = 0; n < path.n_points; n++)
      cairo_line_to(cr, CLAMP(path.points[n].x, -1e6, 1e6), CLAMP(path.points[n].y, -1e6, 1e6));
    cairo_set_line_width(cr, line->is_bundle && pass->scale > 0.5 ? width + MAX(pass->scale, 1) * 0.8 : width);
    cairo_stroke(cr);
    if (line->has_head && (pass->is_vector || pass->scale > 0.25))
      paint_head(pass, &line->stroke);
  }
}

static void add_if_seen(const TsGraphPass *pass, GArray *lines, const PvaLine *line) {
  TsRect bounds = bounds_of(pass, &line->stroke);
  if (ts_graph_shows(pass, bounds) && (pass->is_vector || bounds.width + bounds.height > 3))
    g_array_append_vals(lines, line, 1);
}

/* Edges that only the other report has are faint. */
void ts_graph_paint_edges(const TsGraphPass *pass) {
  g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(PvaLine));
  g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(PvaLine));
  for (guint32 id = 0; id < pass->drawing->lines->len; id++) {
    const PvaLine *line = pva_drawing_line(pass->drawing, id);
    add_if_seen(pass, line->sides >> pass->painter->side & 1 ? own : others, line);
  }
  const TsTheme *theme = pass->theme;
  paint_all(pass, others, ts_color_mix(theme->background, theme->text, 0.1), 1);
  paint_all(pass, own, ts_color_mix(theme->background, theme->dim_text, pass->scale < 0.2 ? 0.5 : 0.75), 1);
}

static void paint_edges(const TsGraphPass *pass, const guint32 *edges, guint n_edges, TsColor color) {
  const PvaDrawing *drawing = pass->drawing;
  g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(PvaLine));
  for (guint i = 0; i < n_edges; i++) {
    const PvaDrawingEdge *edge = pva_drawing_edge(drawing, edges[i]);
    for (guint32 j = edge->route.first; edge->n_tensors[pass->painter->side] && j < edge->route.end; j++) {
      PvaLeg leg = g_array_index(drawing->legs, PvaLeg, j);
      add_if_seen(pass, lines, pva_drawing_line(drawing, leg.branch));
      if (leg.trunk == PVA_NONE)
        continue;
      PvaLine trunk = *pva_drawing_line(drawing, leg.trunk);
      if (leg.joins)
        trunk.stroke.from.y = pva_drawing_line(drawing, leg.branch)->stroke.to.y;
      else
        trunk.stroke.to.y = pva_drawing_line(drawing, leg.branch)->stroke.from.y;
      add_if_seen(pass, lines, &trunk);
    }
  }
  paint_all(pass, lines, color, 1.7);
}

void ts_graph_paint_selected_edges(const TsGraphPass *pass) {
  const TsGraphPainter *painter = pass->painter;
  const TsColor colors[] = {ts_theme_ink(pass->theme, TS_PRODUCER_INK), ts_theme_ink(pass->theme, TS_CONSUMER_INK),
                            pass->theme->text};
  for (guint i = G_N_ELEMENTS(colors); i-- > 0;)
    paint_edges(pass, (const guint32 *)painter->lit_edges[i]->data, painter->lit_edges[i]->len, colors[i]);
  if (painter->selected.part == TS_GRAPH_EDGE)
    paint_edges(pass, &painter->selected.id, 1, pass->theme->accent);
}

void ts_graph_paint_labels(const TsGraphPass *pass) {
  double size = ts_scaled_text_size(LABEL_SIZE * pass->scale);
  for (guint i = 0; (pass->is_vector || size >= MIN_LABEL_PIXELS) && i < pass->drawing->labels->len; i++) {
    const PvaLabel *label = &g_array_index(pass->drawing->labels, PvaLabel, i);
    TsRect rect = ts_graph_rect(pass, label->area);
    PvaText buffer;
    const char *text = ts_graph_shows(pass, rect)
                           ? pva_drawing_edge_label(pass->drawing, pass->painter->side, label->edge, &buffer)
                           : "";
    if (!*text)
      continue;
    g_auto(TsScaledText) word =
        ts_scaled_text_make(pass->text_context, text, FALSE, ceil(label->area.width / LABEL_SIZE));
    double x = rint(rect.x + (rect.width - word.width * size) / 2);
    ts_canvas_fill(pass->canvas, (TsRect){x, rect.y, ceil(word.width * size), rect.height},
                   ts_color_fade(pass->theme->background, 0.8));
    ts_scaled_text_draw(&word, pass->canvas, x, rect.y + rect.height / 2, size, pass->theme->dim_text);
  }
}

/* The first edge of this side that a line is part of. */
static guint32 edge_along(const TsGraphPass *pass, guint32 line) {
  const PvaDrawing *drawing = pass->drawing;
  for (guint32 id = pva_drawing_line(drawing, line)->edge; id < drawing->edges->len; id++) {
    const PvaDrawingEdge *edge = pva_drawing_edge(drawing, id);
    for (guint32 i = edge->route.first; edge->n_tensors[pass->painter->side] && i < edge->route.end; i++)
      if (g_array_index(drawing->legs, PvaLeg, i).trunk == line ||
          g_array_index(drawing->legs, PvaLeg, i).branch == line)
        return id;
  }
  return PVA_NONE;
}

static double distance_to(const Path *path, double x, double y) {
  double least = INFINITY;
  for (guint i = 1; i < path->n_points; i++) {
    double px = x - path->points[i - 1].x;
    double py = y - path->points[i - 1].y;
    double dx = path->points[i].x - path->points[i - 1].x;
    double dy = path->points[i].y - path->points[i - 1].y;
    double along = CLAMP((px * dx + py * dy) / MAX(dx * dx + dy * dy, 1e-9), 0, 1);
    least = MIN(least, hypot(px - along * dx, py - along * dy));
  }
  return least;
}

guint32 ts_graph_edge_at(const TsGraphPass *pass, double x, double y) {
  TsGraphPass around = *pass;
  guint32 nearest = PVA_NONE;
  double least = HIT_PIXELS;
  around.area = (TsRect){x, y};
  for (guint i = 0; i < pass->drawing->labels->len && LABEL_SIZE * pass->scale >= MIN_LABEL_PIXELS; i++) {
    const PvaLabel *label = &g_array_index(pass->drawing->labels, PvaLabel, i);
    if (ts_rect_contains(ts_graph_rect(pass, label->area), x, y) &&
        pva_drawing_edge(pass->drawing, label->edge)->n_tensors[pass->painter->side])
      return label->edge;
  }
  for (guint32 id = 0; id < pass->drawing->lines->len; id++) {
    const PvaLine *line = pva_drawing_line(pass->drawing, id);
    if (!(line->sides >> pass->painter->side & 1) || !ts_graph_shows(&around, bounds_of(pass, &line->stroke)))
      continue;
    Path path = flatten(pass, &line->stroke);
    double distance = distance_to(&path, x, y);
    if (distance < least) {
      least = distance;
      nearest = id;
    }
  }
  return nearest == PVA_NONE ? PVA_NONE : edge_along(pass, nearest);
}
