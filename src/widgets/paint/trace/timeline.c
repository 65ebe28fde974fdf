#include "widgets/paint/trace/timeline.h"

#include <math.h>

#include "pva/analysis/trace/blocks.h"
#include "pva/analysis/trace/pieces.h"
#include "widgets/paint/pixels.h"

#define LABELLED_EMS 2.6
/* A collapsed lane is an overview, where a name's first letters tell nothing. */
#define COLLAPSED_LABELLED_EMS 7
/* Narrower blocks get no line between them. */
#define SEPARATED_PIXELS 5
/* Of 255: how strong the sparsest column still is, and what does not match a search. */
#define LEAST_STRENGTH 90
#define DIMMED_STRENGTH 56
#define MINIMAP_COLUMN_PIXELS 2
/* Rows that lie behind another show only through its gaps. Where their blocks outnumber the columns, they are worked
 * out for this many columns at a time. */
#define COARSE_COLUMNS 3

typedef struct {
  TsTimeline *timeline;
  TsCanvas *canvas;
  const TsFrame *frame;
  guint n_columns;
  double *edges;
  double *coarse_edges;
  guint32 *pixels;
  GArray *pieces;
  guint32 background;
  TsColor colors[PVA_N_SHADES];
  guint32 shades[PVA_N_SHADES];
} RowPainter;

static RowPainter make_row_painter(TsTimeline *timeline, TsCanvas *canvas, const TsFrame *frame, double column_pixels) {
  const TsTheme *theme = frame->theme;
  RowPainter row_painter = {timeline, canvas, frame, MAX(frame->area.width / column_pixels, 1),
                            .background = ts_color_pixel(theme->background)};
  row_painter.edges = pva_folds_edges(timeline->axis.folds, frame->view.x0, frame->view.x1, row_painter.n_columns);
  row_painter.coarse_edges = g_new(double, row_painter.n_columns / COARSE_COLUMNS + 2);
  for (guint i = 0; i < row_painter.n_columns / COARSE_COLUMNS + 2; i++)
    row_painter.coarse_edges[i] = row_painter.edges[MIN(i * COARSE_COLUMNS, row_painter.n_columns)];
  row_painter.pixels = g_new(guint32, row_painter.n_columns);
  row_painter.pieces = g_array_sized_new(FALSE, FALSE, sizeof(PvaPiece), row_painter.n_columns);
  for (guint shade = 0; shade < PVA_N_SHADES; shade++) {
    TsColor color = ts_theme_ink(theme, shade % PVA_SHADE_GROUP);
    row_painter.colors[shade] = shade < PVA_SHADE_GROUP ? color : ts_color_mix(theme->background, color, 0.45);
    row_painter.shades[shade] = ts_color_pixel(row_painter.colors[shade]);
  }
  return row_painter;
}

static void clear_row_painter(RowPainter *row_painter) {
  g_free(row_painter->edges);
  g_free(row_painter->coarse_edges);
  g_free(row_painter->pixels);
  g_array_unref(row_painter->pieces);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowPainter, clear_row_painter)

static gboolean is_dimmed(const RowPainter *row_painter, const GArray *matches, const PvaPiece *piece) {
  return row_painter->timeline->matches && !pva_matches_among(matches, piece->positions);
}

static const GArray *matches_of(const RowPainter *row_painter, const PvaBlockRow *row) {
  return row_painter->timeline->matches ? pva_matches_in_row(row_painter->timeline->matches, row) : NULL;
}

static void find_pieces(RowPainter *row_painter, const PvaLaneLayout *lane, const PvaBlockRow *row,
                        gboolean is_behind) {
  guint n_columns = row_painter->n_columns;
  if (!is_behind ||
      pva_row_seek(row, 0, row_painter->edges[n_columns]) - pva_row_seek(row, 0, row_painter->edges[0]) <= n_columns) {
    pva_row_pieces(lane, row, row_painter->edges, n_columns, row_painter->pieces);
    return;
  }
  pva_row_pieces(lane, row, row_painter->coarse_edges, (n_columns + COARSE_COLUMNS - 1) / COARSE_COLUMNS,
                 row_painter->pieces);
  for (guint i = 0; i < row_painter->pieces->len; i++) {
    PvaRange *columns = &g_array_index(row_painter->pieces, PvaPiece, i).columns;
    *columns = (PvaRange){columns->first * COARSE_COLUMNS, MIN(columns->end * COARSE_COLUMNS, n_columns)};
  }
}

/* Lays the pieces of a row over what is in the painter's pixels. A group has the colour of just one of its steps, so it
 * goes behind them. */
static void load_pieces(RowPainter *row_painter, const PvaBlockRow *row, gboolean only_matches) {
  const GArray *matches = matches_of(row_painter, row);
  for (guint i = 0; i < row_painter->pieces->len; i++) {
    const PvaPiece *piece = &g_array_index(row_painter->pieces, PvaPiece, i);
    guint32 end = piece->columns.end;
    guint strength = LEAST_STRENGTH + piece->cover * (255 - LEAST_STRENGTH) / 255;
    if (row_painter->timeline->matches)
      strength = is_dimmed(row_painter, matches, piece) ? DIMMED_STRENGTH : 255;
    if (only_matches && strength < 255)
      continue;
    guint32 below = row_painter->pixels[piece->columns.first];
    guint32 pixel = ts_pixel_mix(below && !row_painter->timeline->matches ? below : row_painter->background,
                                 row_painter->shades[piece->shade], strength);
    gboolean is_behind = piece->shade >= PVA_SHADE_GROUP && !only_matches;
    gboolean is_separated = end - piece->columns.first >= SEPARATED_PIXELS && end < row_painter->n_columns;
    for (guint32 column = piece->columns.first; column < end; column++)
      if (!is_behind || !row_painter->pixels[column])
        row_painter->pixels[column] =
            is_separated && column == end - 1 ? ts_pixel_mix(pixel, row_painter->background, 150) : pixel;
  }
}

/* `is_taken` has a flag for each column, which a block in front has set. */
static void label_row(RowPainter *row_painter, const PvaLaneLayout *lane, const PvaBlockRow *row, TsRect rect,
                      gboolean is_alone, guint8 *is_taken) {
  const TsTheme *theme = row_painter->frame->theme;
  const GArray *matches = matches_of(row_painter, row);
  for (guint i = 0; i < row_painter->pieces->len; i++) {
    const PvaPiece *piece = &g_array_index(row_painter->pieces, PvaPiece, i);
    guint width = piece->columns.end - piece->columns.first;
    if (piece->shade >= PVA_SHADE_GROUP && !is_alone)
      continue;
    gboolean is_free = width >= theme->em * (is_alone ? LABELLED_EMS : COLLAPSED_LABELLED_EMS) &&
                       !memchr(is_taken + piece->columns.first + 1, TRUE, width - 2);
    memset(is_taken + piece->columns.first, TRUE, width);
    if (!is_free)
      continue;
    g_autofree char *label = pva_block_label(lane, pva_row_block(row, piece->positions.first));
    ts_canvas_text(row_painter->canvas, label, rect.x + piece->columns.first + 3, rect.y + rect.height / 2, width - 6,
                   TS_TEXT_START,
                   is_dimmed(row_painter, matches, piece) ? theme->dim_text
                                                          : ts_color_on(row_painter->colors[piece->shade]));
  }
}

/* Some rows in one strip, the upper in front, and any match in front of all. */
static void paint_rows(RowPainter *row_painter, const PvaLaneLayout *lane, PvaRange rows, TsRect rect,
                       gboolean with_labels) {
  memset(row_painter->pixels, 0, row_painter->n_columns * sizeof(guint32));
  for (guint row = rows.end; row-- > rows.first;) {
    find_pieces(row_painter, lane, pva_layout_row(lane, row), row > rows.first);
    load_pieces(row_painter, pva_layout_row(lane, row), FALSE);
  }
  for (guint row = rows.end; row_painter->timeline->matches && rows.end > rows.first + 1 && row-- > rows.first;) {
    if (row > rows.first && !matches_of(row_painter, pva_layout_row(lane, row)))
      continue;
    find_pieces(row_painter, lane, pva_layout_row(lane, row), FALSE);
    load_pieces(row_painter, pva_layout_row(lane, row), TRUE);
  }
  ts_paint_pixel_row(row_painter->canvas, row_painter->pixels, row_painter->n_columns, rect);
  g_autofree guint8 *is_taken = with_labels ? g_new0(guint8, row_painter->n_columns) : NULL;
  for (guint row = rows.first; with_labels && row < rows.end; row++) {
    if (row > rows.first)
      find_pieces(row_painter, lane, pva_layout_row(lane, row), TRUE);
    label_row(row_painter, lane, pva_layout_row(lane, row), rect, rows.end == rows.first + 1, is_taken);
  }
}

TsRect ts_timeline_row_rect(const TsTimeline *timeline, const TsFrame *frame, guint nth, guint row) {
  double top = round(ts_frame_y(frame, timeline->tops[nth] + row * TS_TIMELINE_ROW));
  return (TsRect){frame->area.x, top, frame->area.width, round(TS_TIMELINE_ROW * frame->theme->em) - 1};
}

static void paint_lane(RowPainter *row_painter, guint nth) {
  const TsTimeline *timeline = row_painter->timeline;
  const TsFrame *frame = row_painter->frame;
  guint index = g_array_index(timeline->lanes, guint, nth);
  const PvaLaneLayout *lane = &timeline->layout->lanes[index];
  gboolean is_collapsed = timeline->is_collapsed[index];
  for (guint row = 0; row < (is_collapsed ? 1 : lane->rows->len); row++) {
    TsRect rect = ts_timeline_row_rect(timeline, frame, nth, row);
    if (rect.y + rect.height > frame->area.y && rect.y < frame->area.y + frame->area.height)
      paint_rows(row_painter, lane, (PvaRange){row, is_collapsed ? lane->rows->len : row + 1}, rect, TRUE);
  }
}

static void paint_strip(RowPainter *row_painter, const TsStrip *strip) {
  const TsTimeline *timeline = row_painter->timeline;
  if (strip->kind == TS_STRIP_LANE)
    paint_lane(row_painter, strip->id);
  else if (strip->kind == TS_STRIP_COUNTER)
    ts_paint_counter(row_painter->canvas, row_painter->frame, strip,
                     pva_trace_counter(timeline->layout->trace, strip->id), row_painter->edges, row_painter->n_columns);
  ts_paint_strip_name(timeline, row_painter->canvas, row_painter->frame, strip);
}

TsRect ts_timeline_runs_rect(const TsFrame *frame) {
  return (TsRect){frame->area.x, round(TS_TIME_AXIS_MARGIN * frame->theme->em) + 2, frame->area.width,
                  round(TS_TIMELINE_ROW * frame->theme->em) - 1};
}

guint ts_timeline_find_run(const PvaTrace *trace, double time) {
  guint low = 0;
  for (guint high = trace->runs->len; low < high;) {
    guint middle = (low + high) / 2;
    gboolean is_over = g_array_index(trace->runs, PvaRunSpan, middle).to <= time;
    *(is_over ? &low : &high) = middle + is_over;
  }
  return low;
}

static void paint_runs(RowPainter *row_painter) {
  const TsFrame *frame = row_painter->frame;
  const TsTimeline *timeline = row_painter->timeline;
  const PvaTrace *trace = timeline->layout->trace;
  TsRect band = ts_timeline_runs_rect(frame);
  TsColor fill = ts_theme_ink(frame->theme, PVA_INK_RUN);
  ts_canvas_text(row_painter->canvas, _("Runs"), frame->theme->em * 1.5, band.y + band.height / 2, 0, TS_TEXT_START,
                 frame->theme->text);
  ts_canvas_push_clip(row_painter->canvas, (TsRect){band.x, band.y - 2, band.width, band.height + 4});
  TsRect selected = {0};
  for (guint n = ts_timeline_find_run(trace, row_painter->edges[0]); n < trace->runs->len;) {
    const PvaRunSpan *run = &g_array_index(trace->runs, PvaRunSpan, n);
    TsRect rect = ts_time_rect(&timeline->axis, frame, run->start, run->to, band);
    if (rect.x >= band.x + band.width)
      break;
    ts_canvas_fill(row_painter->canvas, rect, fill);
    if (rect.width >= 3)
      ts_canvas_fill(row_painter->canvas, (TsRect){rect.x, rect.y, 1, rect.height}, frame->theme->background);
    double left = MAX(rect.x, band.x) + 4;
    double room = MIN(rect.x + rect.width, band.x + band.width) - left;
    if (room > frame->theme->em * LABELLED_EMS)
      ts_canvas_text(row_painter->canvas, run->name, left, band.y + band.height / 2, room - 3, TS_TEXT_START,
                     ts_color_on(fill));
    selected = run->id == timeline->selected_run ? rect : selected;
    n = MAX(n + 1, ts_timeline_find_run(
                       trace, row_painter->edges[(guint)CLAMP(rect.x + 1 - band.x, 0, row_painter->n_columns)]));
  }
  if (selected.width > 0)
    ts_canvas_mark_selected(row_painter->canvas, selected);
  cairo_restore(row_painter->canvas->cr);
}

TsView ts_timeline_block_bounds(const TsTimeline *timeline, PvaBlock block) {
  const PvaLaneLayout *lane = &timeline->layout->lanes[block.lane];
  guint nth = 0;
  while (nth < timeline->lanes->len && g_array_index(timeline->lanes, guint, nth) != block.lane)
    nth++;
  gboolean has_one_row = timeline->is_collapsed[block.lane] || ts_timeline_hides(timeline, block.lane);
  guint row = has_one_row ? 0 : pva_block_find(lane, block.id, NULL);
  double top = timeline->tops[nth] + (row == PVA_NONE ? 0 : row * TS_TIMELINE_ROW);
  return (TsView){pva_folds_to_x(timeline->axis.folds, pva_block_from(lane, block.id)),
                  pva_folds_to_x(timeline->axis.folds, pva_block_to(lane, block.id)), top, top + TS_TIMELINE_ROW};
}

static void paint_selection(const TsTimeline *timeline, TsCanvas *canvas, const TsFrame *frame) {
  PvaBlock block = timeline->selection;
  const PvaLaneLayout *lane = &timeline->layout->lanes[block.lane];
  TsView bounds = ts_timeline_block_bounds(timeline, block);
  if (bounds.y0 >= timeline->tops[timeline->lanes->len] || pva_block_find(lane, block.id, NULL) == PVA_NONE)
    return;
  TsRect row = {0, round(ts_frame_y(frame, bounds.y0)), 0, round(TS_TIMELINE_ROW * frame->theme->em) - 1};
  ts_canvas_push_clip(canvas, frame->area);
  ts_canvas_mark_selected(
      canvas, ts_time_rect(&timeline->axis, frame, pva_block_from(lane, block.id), pva_block_to(lane, block.id), row));
  cairo_restore(canvas->cr);
}

static void paint_scroll_position(const TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  double shown = (frame->view.y1 - frame->view.y0) / painter->extent.y1;
  TsRect area = frame->area;
  double height = MAX(area.height * shown, 12);
  if (shown < 1)
    ts_canvas_fill(canvas,
                   (TsRect){area.x + area.width + 3,
                            round(area.y + (area.height - height) * frame->view.y0 / painter->extent.y1 / (1 - shown)),
                            4, round(height)},
                   ts_color_fade(frame->theme->text, 0.35));
}

static void paint_omission(gsize n_left_out, TsCanvas *canvas, const TsFrame *frame) {
  const TsTheme *theme = frame->theme;
  TsRect strip = {frame->area.x, frame->area.y + frame->area.height - theme->em * TS_TIMELINE_ROW, frame->area.width,
                  theme->em * TS_TIMELINE_ROW};
  g_autofree char *text = g_strdup_printf(
      ngettext("%s step is nested too deeply to be drawn.", "%s steps are nested too deeply to be drawn.", n_left_out),
      pva_exact(PVA_UNIT_COUNT, n_left_out).text);
  ts_canvas_fill(canvas, strip, theme->background);
  ts_canvas_text(canvas, text, strip.x, strip.y + strip.height / 2, strip.width, TS_TEXT_START,
                 ts_theme_text_ink(theme, PVA_INK_WARNING));
}

static void paint(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  TsTimeline *timeline = (TsTimeline *)painter;
  g_auto(RowPainter) row_painter = make_row_painter(timeline, canvas, frame, 1);
  ts_paint_time_axis(canvas, frame, &timeline->axis);
  if (timeline->layout->trace->runs->len > 0)
    paint_runs(&row_painter);
  ts_canvas_push_clip(canvas, (TsRect){0, frame->area.y, frame->width, frame->area.height});
  for (guint n = ts_timeline_strip_at(timeline, frame->view.y0);
       n < timeline->strips->len && ts_timeline_strip(timeline, n)->top < frame->view.y1; n++)
    paint_strip(&row_painter, ts_timeline_strip(timeline, n));
  cairo_restore(canvas->cr);
  ts_paint_time_marks(canvas, frame, &timeline->axis, TRUE);
  if (timeline->selection.lane != PVA_NONE) {
    paint_selection(timeline, canvas, frame);
    ts_paint_flows(timeline, canvas, frame);
  }
  paint_scroll_position(painter, canvas, frame);
  if (timeline->layout->n_left_out > 0)
    paint_omission(timeline->layout->n_left_out, canvas, frame);
  if (timeline->lanes->len == 0)
    ts_canvas_message(canvas, frame->area,
                      timeline->is_filtered ? _("No lane matches the filter under Options.")
                                            : _("The trace does not cover this IPU or device."));
}

/* A strip for each row where there is room for that; else one for each lane, or for some of them. */
static void paint_minimap(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  TsTimeline *timeline = (TsTimeline *)painter;
  g_auto(RowPainter) row_painter = make_row_painter(timeline, canvas, frame, MINIMAP_COLUMN_PIXELS);
  TsRect area = frame->area;
  guint n_bands = MIN(timeline->lanes->len, (guint)(area.height / 1.5));
  for (guint band = 0; band < n_bands; band++) {
    const PvaLaneLayout *lane =
        &timeline->layout->lanes[g_array_index(timeline->lanes, guint, (gsize)band * timeline->lanes->len / n_bands)];
    guint n_strips = MIN(lane->rows->len, (guint)MAX(area.height / n_bands / 2, 1));
    for (guint strip = 0; strip < n_strips; strip++) {
      double top = round(area.height * (band + (double)strip / n_strips) / n_bands);
      double bottom = round(area.height * (band + (strip + 1.0) / n_strips) / n_bands);
      paint_rows(&row_painter, lane,
                 (PvaRange){strip * lane->rows->len / n_strips, (strip + 1) * lane->rows->len / n_strips},
                 (TsRect){area.x, area.y + top, area.width, bottom - top}, FALSE);
    }
  }
  ts_paint_time_marks(canvas, frame, &timeline->axis, FALSE);
}

static void clear(TsPainter *painter) {
  TsTimeline *timeline = (TsTimeline *)painter;
  pva_matches_unref(timeline->matches);
  pva_trace_layout_unref(timeline->layout);
  g_array_unref(timeline->lanes);
  g_free(timeline->is_collapsed);
  g_free(timeline->is_pinned);
  g_free(timeline->is_folded);
  g_array_unref(timeline->strips);
  g_array_unref(timeline->arrows);
  g_free(timeline->tops);
}

void ts_add_step_legend(TsPainter *painter, guint inks) {
  for (PvaInk ink = 0; ink <= PVA_INK_SERIES; ink++)
    if (inks & 1U << ink)
      ts_painter_add_legend(painter, pva_ink_title(ink), ink);
}

gboolean ts_ink_is_hidden(const TsPainter *painter, PvaInk ink) {
  for (guint i = 0; i < painter->legend->len; i++)
    if (ts_painter_legend(painter, i)->ink == ink)
      return ts_painter_legend(painter, i)->is_hidden;
  return FALSE;
}

TsTimeline *ts_timeline_new(const PvaScene *scene) {
  const PvaTraceLayout *layout = scene->layout;
  GArray *lanes = scene->lanes;
  static const TsPainterClass klass = {paint, paint_minimap, ts_timeline_hit, clear};
  TsTimeline *timeline =
      ts_scene_painter_new(scene, &klass, sizeof *timeline,
                           layout->flags & PVA_TRACE_OF_COMPILER ? _("The compiler’s timings") : _("Execution trace"));
  timeline->layout = pva_trace_layout_ref(layout);
  timeline->side = scene->side;
  timeline->is_filtered = scene->query.lane_name && *scene->query.lane_name;
  timeline->lanes = g_array_ref(lanes);
  timeline->axis = ts_time_axis_of(scene);
  timeline->matches = scene->matches ? pva_matches_ref(scene->matches) : NULL;
  timeline->selection = PVA_NO_BLOCK;
  timeline->selected_run = PVA_NONE;
  timeline->is_collapsed = g_new0(guint8, layout->trace->lanes->len + 1);
  timeline->is_pinned = g_new0(guint8, layout->trace->lanes->len + 1);
  timeline->is_folded = g_new0(guint8, layout->trace->tracks->len + 1);
  timeline->strips = g_array_new(FALSE, FALSE, sizeof(TsStrip));
  timeline->tops = g_new(double, lanes->len + 1);
  timeline->arrows = g_array_new(FALSE, FALSE, sizeof(TsArrow));
  timeline->arrows_of = PVA_NO_BLOCK;
  ts_timeline_arrange(timeline);
  double left = TS_LANE_MARGIN;
  for (guint i = 0; !layout->trace->has_tiles && i < timeline->strips->len; i++) {
    const TsStrip *strip = ts_timeline_strip(timeline, i);
    left = CLAMP(strlen(ts_strip_name(timeline, strip)) * 0.58 + 2 + strip->depth * TS_TIMELINE_INDENT, left,
                 2 * TS_LANE_MARGIN);
  }
  timeline->base.margins = (TsMargins){
      left, TS_TIME_AXIS_MARGIN + (layout->trace->runs->len ? TS_TIMELINE_ROW + 0.3 : 0), TS_TRACE_RIGHT_MARGIN, 0};
  timeline->base.y_mode = TS_Y_SCROLL;
  timeline->base.min_x_span = 8;
  ts_add_step_legend(&timeline->base, layout->inks);
  return timeline;
}
