#include "widgets/paint/series-painter.h"

#include <math.h>

#include "widgets/paint/axes.h"

#define MAX_TOOLTIP_SERIES 9
#define MAX_MARKED_POINTS 4096
/* In pixels: the least width of a selected bar, and of the band behind it. */
#define SELECTED_BAR_WIDTH 3
#define SELECTED_BAND_WIDTH 9
/* Bars that are this wide have a line between them. */
#define SEPARATED_BAR_WIDTH 16

/* The points that share a stretch of pixels. */
typedef struct {
  double left;
  double right;
  guint32 first;
  guint32 end;
} Column;

static const PvaStack *stack_at(const TsSeriesPainter *self, guint n) {
  return &g_array_index(self->shape->stacks, PvaStack, n);
}

static const PvaSeries *member_of(const TsSeriesPainter *self, const PvaStack *stack, guint n) {
  return pva_plot_series(self->shape->plot, g_array_index(stack->members, guint, n));
}

static PvaRange visible_points(const TsSeriesPainter *self, const TsFrame *frame) {
  double n = self->shape->plot->n_points;
  return (PvaRange){CLAMP(floor(frame->view.x0), 0, n), CLAMP(ceil(frame->view.x1), 0, n)};
}

/* The column that starts at a point: that point alone if it is a pixel wide, else all up to the next pixel. */
static Column column_from(const TsFrame *frame, guint32 first, guint32 limit) {
  double left = round(ts_frame_x(frame, first));
  guint32 end = CLAMP(ceil(ts_frame_data_x(frame, left + 0.5)), first + 1.0, limit);
  return (Column){left, MAX(round(ts_frame_x(frame, end)), left + 1), first, end};
}

static GArray *list_columns(const TsSeriesPainter *self, const TsFrame *frame) {
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(Column));
  for (PvaRange rest = visible_points(self, frame); rest.first < rest.end;) {
    Column column = column_from(frame, rest.first, rest.end);
    g_array_append_val(columns, column);
    rest.first = column.end;
  }
  return columns;
}

/* Scales the values to the whole plot, so that the axis holds still while the user pans. */
static TsFrame fit_values(const TsSeriesPainter *self, const TsFrame *frame, gboolean with_limits) {
  const PvaPlot *plot = self->shape->plot;
  double low = 0;
  double high = plot->least_top;
  for (guint s = 0; s < self->shape->stacks->len; s++) {
    PvaRangeStats all = pva_stack_range_stats(stack_at(self, s), 0, plot->n_points);
    low = all.count ? MIN(low, all.min) : low;
    high = all.count ? MAX(high, all.max) : high;
  }
  double data_high = high;
  for (guint i = 0; with_limits && i < plot->limits->len; i++) {
    double limit = g_array_index(plot->limits, PvaLimit, i).value;
    if (self->scale_to_limits || limit <= data_high * 2.5)
      high = MAX(high, limit);
  }
  TsFrame fitted = *frame;
  double room = MAX(high - low, 4) * 0.1;
  fitted.view.y0 = low < 0 ? low - room : 0;
  fitted.view.y1 = MAX(high, low + 4) + room;
  return fitted;
}

/* Collects rectangles, joining neighbours of equal height. */
typedef struct {
  TsCanvas *canvas;
  TsRect open;
  GArray *rects;
} RectBatch;

static void batch_flush(RectBatch *batch) {
  if (batch->open.width > 0 && batch->open.height > 0)
    g_array_append_val(batch->rects, batch->open);
  batch->open.width = 0;
}

static void batch_add(RectBatch *batch, const Column *column, double y_a, double y_b) {
  TsRect rect = {column->left, MIN(y_a, y_b), column->right - column->left, fabs(y_a - y_b)};
  if (batch->open.y == rect.y && batch->open.height == rect.height && batch->open.x + batch->open.width == rect.x) {
    batch->open.width += rect.width;
    return;
  }
  batch_flush(batch);
  batch->open = rect;
}

static void batch_fill(RectBatch *batch, TsColor color) {
  batch_flush(batch);
  ts_canvas_fill_all(batch->canvas, (TsRect *)batch->rects->data, batch->rects->len, color);
  g_array_set_size(batch->rects, 0);
}

static double pixel_y(const TsFrame *frame, double value) {
  return round(ts_frame_y(frame, value));
}

typedef struct {
  const TsFrame *frame;
  const Column *columns;
  const PvaRangeStats *summaries;
  guint n_columns;
} Columns;

static void paint_line(RectBatch *batch, const Columns *shown, const gint64 *totals, TsColor color) {
  for (guint c = 0; c < shown->n_columns; c++) {
    const Column *column = &shown->columns[c];
    if (shown->summaries[c].count == 0)
      continue;
    double top = pixel_y(shown->frame, shown->summaries[c].max);
    double bottom = pixel_y(shown->frame, shown->summaries[c].min);
    batch_add(batch, column, top - 1, bottom + 1);
    double before = column->first && totals[column->first - 1] != PVA_MISSING
                        ? pixel_y(shown->frame, totals[column->first - 1])
                        : top;
    if (before < top || before > bottom)
      g_array_append_vals(batch->rects,
                          &(TsRect){column->left, MIN(before, top), 1, MAX(before, bottom) - MIN(before, top)}, 1);
  }
  batch_fill(batch, color);
}

static void paint_band(RectBatch *batch, const Columns *shown, const PvaSeries *series, TsColor color) {
  for (guint c = 0; c < shown->n_columns; c++) {
    if (shown->summaries[c].count == 0)
      continue;
    double top = pixel_y(shown->frame, shown->summaries[c].max);
    double base = pixel_y(shown->frame, series->bases[shown->summaries[c].max_at]);
    batch_add(batch, &shown->columns[c], top, MAX(base, top + 2));
  }
  batch_fill(batch, color);
}

static void paint_marks(RectBatch *batch, const Columns *shown, TsColor color) {
  double bottom = shown->frame->area.y + shown->frame->area.height;
  for (guint c = 0; c < shown->n_columns; c++)
    if (shown->summaries[c].count)
      batch_add(batch, &shown->columns[c], bottom - round(shown->frame->theme->em * 0.5), bottom);
  batch_fill(batch, color);
}

static void paint_areas(const TsSeriesPainter *self, RectBatch *batch, const Columns *shown, const PvaStack *stack) {
  const TsFrame *frame = shown->frame;
  g_autofree double *levels = g_new0(double, shown->n_columns + 1);
  for (guint m = 0; m < stack->members->len; m++) {
    const PvaSeries *series = member_of(self, stack, m);
    for (guint c = 0; c < shown->n_columns; c++) {
      gint64 value = shown->summaries[c].count ? series->values[shown->summaries[c].max_at] : PVA_MISSING;
      if (value == PVA_MISSING || value == 0)
        continue;
      double from = pixel_y(frame, levels[c]);
      double to = pixel_y(frame, levels[c] += value);
      batch_add(batch, &shown->columns[c], from, m == 0 && to == from ? from - copysign(1, value) : to);
    }
    batch_fill(batch, ts_theme_ink(frame->theme, series->ink));
  }
  for (guint c = 0; c < shown->n_columns; c++)
    if (shown->summaries[c].min < 0 && shown->summaries[c].count > 1)
      batch_add(batch, &shown->columns[c], pixel_y(frame, 0), pixel_y(frame, shown->summaries[c].min));
  batch_fill(batch, ts_theme_ink(frame->theme, member_of(self, stack, 0)->ink));
  for (guint c = 0; c < shown->n_columns; c++)
    if (shown->summaries[c].min >= 0 && shown->summaries[c].count > 1)
      batch_add(batch, &shown->columns[c], pixel_y(frame, shown->summaries[c].max) + 1,
                MAX(pixel_y(frame, shown->summaries[c].min), pixel_y(frame, shown->summaries[c].max) + 1));
  batch_fill(batch, ts_color_fade(frame->theme->background, 0.3));
}

static void paint_stacks(const TsSeriesPainter *self, TsCanvas *canvas, const TsFrame *frame, const GArray *columns) {
  g_autofree PvaRangeStats *summaries = g_new(PvaRangeStats, columns->len + 1);
  Columns shown = {frame, (Column *)columns->data, summaries, columns->len};
  for (guint s = 0; s < self->shape->stacks->len; s++) {
    const PvaStack *stack = stack_at(self, s);
    const PvaSeries *series = member_of(self, stack, stack->members->len - 1);
    g_autoptr(GArray) rects = g_array_new(FALSE, FALSE, sizeof(TsRect));
    RectBatch batch = {canvas, .rects = rects};
    for (guint c = 0; c < columns->len; c++)
      summaries[c] = pva_stack_range_stats(stack, shown.columns[c].first, shown.columns[c].end);
    if (series->style == PVA_SERIES_AREA)
      paint_areas(self, &batch, &shown, stack);
    else if (series->style == PVA_SERIES_LINE)
      paint_line(&batch, &shown, stack->totals, ts_theme_ink(frame->theme, series->ink));
    else if (series->style == PVA_SERIES_MARKS)
      paint_marks(&batch, &shown, ts_theme_ink(frame->theme, series->ink));
    else
      paint_band(&batch, &shown, series, ts_theme_ink(frame->theme, series->ink));
  }
}

static void paint_groups(const PvaPlot *plot, TsCanvas *canvas, const TsFrame *frame) {
  double width = plot->group_size * frame->area.width / (frame->view.x1 - frame->view.x0);
  if (plot->group_size == 0 || plot->group_size >= plot->n_points || width < 6)
    return;
  for (guint32 first = (guint32)(MAX(frame->view.x0, 0) / plot->group_size) * plot->group_size;
       first < MIN(frame->view.x1, plot->n_points); first += plot->group_size) {
    double x = round(ts_frame_x(frame, first));
    g_autofree char *label = g_strdup_printf(_("IPU %u"), pva_plot_id(plot, first) / plot->group_size);
    if (first)
      ts_canvas_fill(canvas, (TsRect){x, frame->area.y, 1, frame->area.height}, frame->theme->dim_text);
    if (x + width - MAX(x, frame->area.x) > frame->theme->em * 4)
      ts_canvas_text(canvas, label, MAX(x, frame->area.x) + 5, frame->area.y + frame->theme->em * 0.7, 0, 0,
                     frame->theme->dim_text);
  }
}

/* Devices or tiles that hold the same would otherwise be one slab. */
static void separate_bars(const PvaPlot *plot, TsCanvas *canvas, const TsFrame *frame, const GArray *columns) {
  double width = frame->area.width / (frame->view.x1 - frame->view.x0);
  if (width < SEPARATED_BAR_WIDTH || (plot->point_kind != PVA_LINK_TILE && plot->point_kind != PVA_LINK_DEVICE))
    return;
  for (guint i = 1; i < columns->len; i++)
    ts_canvas_fill(canvas, (TsRect){g_array_index(columns, Column, i).left, frame->area.y, 1, frame->area.height},
                   frame->theme->background);
}

/* The selected points that are in view, as columns. */
static GArray *list_selected(const TsSeriesPainter *self, const TsFrame *frame) {
  const PvaPlot *plot = self->shape->plot;
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(Column));
  PvaRange visible = visible_points(self, frame);
  for (guint r = 0; self->selection && r < self->selection->n_ranges; r++) {
    PvaRange range = self->selection->ranges[r];
    guint32 end = MIN(range.end, plot->n_points);
    for (guint32 id = range.first; id < end && columns->len < MAX_MARKED_POINTS; id = plot->ids ? id + 1 : end) {
      guint32 first = pva_plot_position(plot, id);
      Column column = {.first = MAX(first, visible.first), .end = MIN(first + (plot->ids ? 1 : end - id), visible.end)};
      column.left = MAX(round(ts_frame_x(frame, column.first)), frame->area.x);
      column.right = MIN(round(ts_frame_x(frame, column.end)), frame->area.x + frame->area.width);
      if (column.first < column.end)
        g_array_append_val(columns, column);
    }
  }
  return columns;
}

static Column widen(Column column, const TsFrame *frame, double width) {
  if (column.right - column.left < width) {
    column.left = MAX(MIN(ceil((column.left + column.right - width) / 2), frame->area.x + frame->area.width - width),
                      frame->area.x);
    column.right = column.left + width;
  }
  return column;
}

/* The selection is a band behind the data, with an arrow above, so that it hides nothing. */
static void paint_data(const TsSeriesPainter *self, TsCanvas *canvas, const TsFrame *frame) {
  double em = frame->theme->em;
  g_autoptr(GArray) columns = list_columns(self, frame);
  g_autoptr(GArray) selected = list_selected(self, frame);
  g_autoptr(GArray) thin = g_array_new(FALSE, FALSE, sizeof(Column));
  for (guint i = 0; i < selected->len; i++) {
    Column band = widen(g_array_index(selected, Column, i), frame, SELECTED_BAND_WIDTH);
    ts_canvas_fill(canvas, (TsRect){band.left, frame->area.y, band.right - band.left, frame->area.height},
                   ts_color_mix(frame->theme->background, frame->theme->accent, 0.16));
  }
  for (guint i = 0; i < selected->len; i++) {
    Column column = g_array_index(selected, Column, i);
    Column bar = widen(column, frame, SELECTED_BAR_WIDTH);
    if (column.right - column.left < SELECTED_BAR_WIDTH)
      g_array_append_val(thin, bar);
    cairo_move_to(canvas->cr, (bar.left + bar.right) / 2, frame->area.y + 1);
    cairo_rel_line_to(canvas->cr, -em * 0.35, -em * 0.5);
    cairo_rel_line_to(canvas->cr, em * 0.7, 0);
    ts_canvas_color(canvas, frame->theme->text);
    cairo_fill(canvas->cr);
  }
  ts_paint_value_axis(canvas, frame, self->shape->plot->unit);
  ts_canvas_push_clip(canvas, frame->area);
  paint_stacks(self, canvas, frame, columns);
  paint_stacks(self, canvas, frame, thin);
  separate_bars(self->shape->plot, canvas, frame, columns);
  for (guint i = 0; i < selected->len; i++) {
    Column band = widen(g_array_index(selected, Column, i), frame, SELECTED_BAND_WIDTH);
    ts_canvas_outline(canvas,
                      (TsRect){band.left - 1, frame->area.y - 1, band.right - band.left + 2, frame->area.height + 2},
                      ts_color_fade(frame->theme->text, 0.45), 1);
  }
  paint_groups(self->shape->plot, canvas, frame);
  cairo_restore(canvas->cr);
}

/* Series that are stacked go by what comes before the colon in their names, such as "A" or "Measured". */
static char *name_stack(const TsSeriesPainter *self, const PvaStack *stack) {
  const char *name = member_of(self, stack, 0)->name;
  const char *colon = strstr(name, ": ");
  if (stack->members->len == 1)
    return g_strdup(name);
  return colon ? g_strndup(name, colon - name) : g_strdup(_("Total"));
}

/* Of what is in view, for up to two stacks. */
static char *describe_view(const TsSeriesPainter *self, const TsFrame *frame, gboolean is_brief) {
  const PvaPlot *plot = self->shape->plot;
  GString *text = g_string_new("");
  PvaRange points = visible_points(self, frame);
  guint n_stacks = self->shape->stacks->len;
  while (n_stacks && member_of(self, stack_at(self, n_stacks - 1), 0)->style == PVA_SERIES_MARKS)
    n_stacks--;
  for (guint s = 0; n_stacks <= 2 && s < n_stacks; s++) {
    const PvaStack *stack = stack_at(self, s);
    PvaRangeStats summary = pva_stack_range_stats(stack, points.first, points.end);
    if (summary.count == 0)
      continue;
    g_autofree char *name = n_stacks > 1 ? name_stack(self, stack) : g_strdup(_("In view"));
    PvaText max = pva_short(plot->unit, summary.max);
    g_string_append(text, s ? "      " : "");
    if (is_brief)
      g_string_append_printf(text, _("%s — max %s"), name, max.text);
    else
      g_string_append_printf(text, _("%s — min %s · max %s · mean %s · deviation %s"), name,
                             pva_short(plot->unit, summary.min).text, max.text,
                             pva_short(plot->unit, llround(pva_range_stats_mean(&summary))).text,
                             pva_short(plot->unit, llround(pva_range_stats_deviation(&summary))).text);
  }
  return g_string_free(text, FALSE);
}

/* Above the area: the statistics of what is in view on the left, and limits that are off the scale on the right. */
static void paint_header(const TsSeriesPainter *self, TsCanvas *canvas, const TsFrame *frame) {
  const PvaPlot *plot = self->shape->plot;
  const TsTheme *theme = frame->theme;
  double y = theme->em * 0.8;
  double right = frame->area.x + frame->area.width;
  for (guint i = 0; i < plot->limits->len; i++) {
    const PvaLimit *limit = &g_array_index(plot->limits, PvaLimit, i);
    g_autofree char *label = g_strdup_printf("%s %s%s", limit->label, pva_short(plot->unit, limit->value).text,
                                             limit->value > frame->view.y1 ? " ↑" : "");
    if (limit->value > frame->view.y1)
      right -= theme->em + ts_canvas_text(canvas, label, right, y, 0, TS_TEXT_END, theme->dim_text);
    else
      ts_paint_limit(canvas, frame, limit->value, label, ts_theme_ink(theme, PVA_INK_WORSE));
  }
  double room = MAX(right - frame->area.x, 1);
  g_autofree char *text = plot->note ? g_strdup(plot->note) : describe_view(self, frame, FALSE);
  g_autofree char *brief =
      !plot->note && ts_canvas_text_width(canvas, text, 0) > room ? describe_view(self, frame, TRUE) : NULL;
  ts_canvas_text(canvas, brief ? brief : text, frame->area.x, y, room, 0, theme->dim_text);
}

static void paint(TsPainter *painter, TsCanvas *canvas, const TsFrame *plain) {
  TsSeriesPainter *self = (TsSeriesPainter *)painter;
  const PvaPlot *plot = self->shape->plot;
  if (self->shape->stacks->len == 0) {
    ts_canvas_message(canvas, plain->area,
                      plot->series->len ? _("Everything is hidden. Click an entry of the legend to show it.")
                      : plot->note      ? plot->note
                                        : _("Every value is zero."));
    return;
  }
  TsFrame frame = fit_values(self, plain, TRUE);
  paint_data(self, canvas, &frame);
  paint_header(self, canvas, &frame);
  ts_paint_index_axis(canvas, &frame, plot->x_title, plot->ids, plot->n_points);
}

static void paint_minimap(TsPainter *painter, TsCanvas *canvas, const TsFrame *plain) {
  TsFrame frame = fit_values((TsSeriesPainter *)painter, plain, FALSE);
  g_autoptr(GArray) columns = list_columns((TsSeriesPainter *)painter, &frame);
  paint_stacks((TsSeriesPainter *)painter, canvas, &frame, columns);
}

static void describe_point(const TsSeriesPainter *self, guint32 position, TsHit *hit) {
  const PvaPlot *plot = self->shape->plot;
  g_string_printf(hit->tooltip, "%s %s", plot->point_name, pva_exact(PVA_UNIT_COUNT, hit->index).text);
  if (plot->labels && plot->labels[position])
    ts_hit_add(hit, pva_strings_get(plot->strings, plot->labels[position]), NULL);
  guint n_lines = 0;
  for (guint s = 0; s < self->shape->stacks->len; s++) {
    const PvaStack *stack = stack_at(self, s);
    guint n_members = stack->members->len;
    gint64 total = stack->totals[position];
    if (n_members > 1)
      ts_hit_add(hit, _("Total"), pva_full(plot->unit, total).text);
    for (guint m = n_members; m-- > 0 && n_lines < MAX_TOOLTIP_SERIES;) {
      const PvaSeries *series = member_of(self, stack, m);
      gint64 value = series->values[position];
      /* In a crowded stack, only what makes up a twentieth of it. */
      if (series->style == PVA_SERIES_MARKS ||
          (n_members > MAX_TOOLTIP_SERIES && (value == PVA_MISSING || ABS(value) < ABS(total) / 20)))
        continue;
      g_autofree char *range = series->bases && value != PVA_MISSING
                                   ? g_strdup_printf("%s – %s", pva_exact(plot->unit, series->bases[position]).text,
                                                     pva_exact(plot->unit, value).text)
                                   : NULL;
      ts_hit_add(hit, series->name, range ? range : pva_full(plot->unit, value).text);
      n_lines++;
    }
  }
}

static gboolean hit_point(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit) {
  TsSeriesPainter *self = (TsSeriesPainter *)painter;
  const PvaPlot *plot = self->shape->plot;
  double first = floor(ts_frame_data_x(frame, x));
  if (!ts_rect_contains(frame->area, x, y) || first < 0 || first >= plot->n_points || self->shape->stacks->len == 0)
    return FALSE;
  /* Of the points under the pointer, the highest: that is the one that was drawn. */
  guint32 end = CLAMP(floor(ts_frame_data_x(frame, x + 1)), first + 1, plot->n_points);
  PvaRangeStats best = {.max = PVA_MISSING, .max_at = first};
  for (guint s = 0; s < self->shape->stacks->len; s++) {
    PvaRangeStats summary = pva_stack_range_stats(stack_at(self, s), first, end);
    best = summary.count && summary.max > best.max ? summary : best;
  }
  double left = round(ts_frame_x(frame, best.max_at));
  hit->index = pva_plot_id(plot, best.max_at);
  hit->link = (PvaLink){plot->point_kind, 0, hit->index, PVA_NONE};
  hit->rect =
      (TsRect){left, frame->area.y, MAX(round(ts_frame_x(frame, best.max_at + 1)) - left, 1), frame->area.height};
  describe_point(self, best.max_at, hit);
  return TRUE;
}

static void clear(TsPainter *painter) {
  pva_plot_stacks_free(((TsSeriesPainter *)painter)->shape);
  pva_id_set_unref(((TsSeriesPainter *)painter)->selection);
}

TsSeriesPainter *ts_series_painter_new(const PvaPlot *plot, const char *const *hidden) {
  static const TsPainterClass klass = {paint, paint_minimap, hit_point, clear};
  TsSeriesPainter *self = ts_painter_new(&klass, sizeof *self, plot->title);
  self->shape = pva_plot_stacks_new(plot, hidden);
  self->base.extent = (TsView){0, plot->n_points, 0, 1};
  self->base.min_x_span = 4;
  self->base.y_rises = TRUE;
  self->base.margins = (TsMargins){TS_Y_AXIS_MARGIN, 2, 1, TS_X_AXIS_MARGIN};
  for (guint s = 0; s < plot->series->len; s++)
    ts_painter_add_legend(&self->base, pva_plot_series(plot, s)->name, pva_plot_series(plot, s)->ink);
  ts_painter_hide(&self->base, hidden);
  return self;
}

void ts_series_painter_select(TsSeriesPainter *painter, const PvaIdSet *ids) {
  PvaIdSet *kept = pva_id_set_ref(ids);
  pva_id_set_unref(painter->selection);
  painter->selection = kept;
}
