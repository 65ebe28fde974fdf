#include "widgets/paint/split-painter.h"

#include <math.h>

/* In ems. */
#define STRIP_HEIGHT 1.7
#define LABELS_WIDTH 5.5
#define FIGURE_HEIGHT 1.4
#define REACH 0.6

/* Memory, then time. */
typedef struct {
  PvaUnit unit;
  PvaInk ink;
  gint64 top; /* the figure at the top of its bars */
  TsRect rect;
} Band;

static guint list_bands(const PvaSplit *split, const TsFrame *frame, Band bands[2]) {
  guint n_bands = 0;
  gint64 fullest = split->stages[split->fullest].bytes;
  /* A capacity far above would leave nothing of the bars. */
  if (split->costs->own)
    bands[n_bands++] = (Band){PVA_UNIT_BYTES, PVA_INK_NTH(0),
                              split->capacity > fullest && split->capacity / 3 < fullest ? split->capacity : fullest};
  if (split->layers->unit != PVA_UNIT_BYTES)
    bands[n_bands++] = (Band){split->layers->unit, PVA_INK_NTH(2), split->stages[split->slowest].time};
  double strip = STRIP_HEIGHT * frame->theme->em;
  double figure = FIGURE_HEIGHT * frame->theme->em;
  double height = (frame->area.height - 2 * strip) / MAX(n_bands, 1);
  for (guint i = 0; i < n_bands; i++)
    bands[i].rect = (TsRect){frame->area.x, round(frame->area.y + strip + i * height + figure), frame->area.width,
                             round(MAX(height - figure - 4, 1))};
  return n_bands;
}

/* The part in view of some layers, from top to bottom. */
static TsRect column_of(const TsFrame *frame, PvaRange layers) {
  double left = MAX(round(ts_frame_x(frame, layers.first)), frame->area.x);
  double right = MIN(round(ts_frame_x(frame, layers.end)), frame->area.x + frame->area.width);
  return (TsRect){left, frame->area.y, right - left, frame->area.height};
}

static TsRect bar_of(const Band *band, TsRect column, gint64 figure) {
  double height = round(band->rect.height * (double)figure / (double)MAX(band->top, 1));
  double inset = MIN(column.width / 6, 6);
  return (TsRect){column.x + inset, band->rect.y + band->rect.height - height, column.width - 2 * inset, height};
}

/* Only where it fits whole, since part of a figure would mislead. */
static gboolean paint_if_room(TsCanvas *canvas, const char *text, TsRect column, double y, guint flags, TsColor color) {
  gboolean has_room = ts_canvas_text_width(canvas, text, flags) + 6 <= column.width;
  if (has_room)
    ts_canvas_text(canvas, text, column.x + column.width / 2, y, 0, TS_TEXT_CENTER | flags, color);
  return has_room;
}

static void paint_bar(const PvaSplit *split, TsCanvas *canvas, const Band *band, TsRect column, guint32 n) {
  const TsTheme *theme = canvas->theme;
  const PvaSplitStage *stage = &split->stages[n];
  gboolean is_memory = band->unit == PVA_UNIT_BYTES;
  gboolean is_over = is_memory && pva_split_is_over(split, n);
  gint64 figure = is_memory ? stage->bytes : stage->time;
  TsColor color = ts_theme_ink(theme, is_over ? PVA_INK_WORSE : band->ink);
  TsRect bar = bar_of(band, column, figure);
  ts_canvas_fill(canvas, bar, color);
  if (is_memory)
    ts_canvas_fill(canvas, (TsRect){bar.x, bar.y, bar.width, bar_of(band, column, stage->stash_bytes).height},
                   ts_color_mix(color, theme->background, 0.5));
  PvaText text = pva_short(band->unit, figure);
  guint flags = n == (is_memory ? split->fullest : split->slowest) ? TS_TEXT_BOLD : 0;
  double y = bar.y - FIGURE_HEIGHT * theme->em / 2;
  double width = ts_canvas_text_width(canvas, text.text, flags);
  /* The line of the capacity passes behind it. */
  if (is_memory && width + 6 <= column.width)
    ts_canvas_fill(canvas,
                   (TsRect){column.x + (column.width - width) / 2 - 2, y - theme->em * 0.6, width + 4, theme->em * 1.2},
                   theme->background);
  paint_if_room(canvas, text.text, column, y, flags, is_over ? ts_theme_text_ink(theme, PVA_INK_WORSE) : theme->text);
}

static void paint_band(const PvaSplit *split, TsCanvas *canvas, const TsFrame *frame, const Band *band) {
  const TsTheme *theme = frame->theme;
  TsRect rect = band->rect;
  double labels_x = rect.x - theme->em / 2;
  const char *title = band->unit == PVA_UNIT_BYTES   ? _("Memory")
                      : band->unit == PVA_UNIT_FLOPS ? _("FLOPs")
                                                     : _(pva_unit_title(band->unit));
  double title_y = rect.y + rect.height - theme->em * 0.7;
  ts_canvas_text(canvas, title, labels_x, title_y, labels_x, TS_TEXT_END | TS_TEXT_BOLD, theme->text);
  ts_canvas_fill(canvas, (TsRect){rect.x, rect.y + rect.height, rect.width, 1}, theme->grid);
  if (band->unit == PVA_UNIT_BYTES && split->capacity != PVA_MISSING && split->capacity <= band->top) {
    double y = bar_of(band, rect, split->capacity).y;
    TsColor color = ts_theme_text_ink(theme, PVA_INK_WORSE);
    ts_canvas_fill(canvas, (TsRect){rect.x, y, rect.width, 1}, color);
    ts_canvas_text(canvas, _("Capacity"), labels_x, MIN(y, title_y - theme->em * 1.2), labels_x, TS_TEXT_END, color);
  }
  for (guint32 n = 0; n < split->boundaries.n_stages; n++)
    if (column_of(frame, split->stages[n].layers).width > 0)
      paint_bar(split, canvas, band, column_of(frame, split->stages[n].layers), n);
}

/* Without the scopes around it, which many share; failing that, its number alone. */
static void paint_layer_name(TsCanvas *canvas, const char *name, TsRect cell, gboolean is_at_start) {
  const char *slash = strrchr(name, '/');
  const char *last = slash ? slash + 1 : name;
  const char *digits = last + strcspn(last, G_CSET_DIGITS);
  g_autofree char *number = g_strndup(digits, strspn(digits, G_CSET_DIGITS));
  double room = cell.width - 6;
  const char *text = *number && ts_canvas_text_width(canvas, last, 0) > room ? number : last;
  if (ts_canvas_text_width(canvas, text, 0) <= room || (text == last && room > 2 * canvas->theme->em))
    ts_canvas_text(canvas, text, cell.x + (is_at_start ? 3 : cell.width / 2), cell.y + cell.height / 2, room,
                   is_at_start ? TS_TEXT_START : TS_TEXT_CENTER, canvas->theme->text);
}

static void paint_layers(const PvaSplit *split, TsCanvas *canvas, const TsFrame *frame) {
  const TsTheme *theme = frame->theme;
  double height = round(STRIP_HEIGHT * theme->em);
  double y = frame->area.y + frame->area.height - height;
  ts_canvas_text(canvas, _("Layers"), frame->area.x - theme->em / 2, y + height / 2, frame->area.x - theme->em / 2,
                 TS_TEXT_END | TS_TEXT_BOLD, theme->text);
  gboolean has_room = frame->area.width / (frame->view.x1 - frame->view.x0) > 1.8 * theme->em;
  for (guint32 n = (guint32)MAX(frame->view.x0, 0); n < split->layers->n_layers && n < frame->view.x1; n++) {
    TsRect cell = column_of(frame, (PvaRange){n, n + 1});
    cell.y = y;
    cell.height = height;
    ts_canvas_fill(canvas, cell, ts_color_fade(theme->text, n % 2 ? 0.05 : 0.11));
    if (has_room)
      paint_layer_name(canvas, split->layers->names[n], cell, FALSE);
  }
  /* Else each stage names its first. */
  for (guint32 n = 0; !has_room && n < split->boundaries.n_stages; n++) {
    TsRect column = column_of(frame, split->stages[n].layers);
    if (column.width > theme->em && split->stages[n].layers.first >= frame->view.x0)
      paint_layer_name(canvas, split->layers->names[split->stages[n].layers.first],
                       (TsRect){column.x, y, column.width, height}, TRUE);
  }
}

static void paint_stage(const TsSplitPainter *self, TsCanvas *canvas, const TsFrame *frame, guint32 n) {
  const TsTheme *theme = frame->theme;
  PvaRange layers = self->split->stages[n].layers;
  TsRect column = column_of(frame, layers);
  double strip = STRIP_HEIGHT * theme->em;
  g_autofree char *title = g_strdup_printf(_("Stage %u"), n);
  TsRect between = ts_rect_grow(column, -theme->em / 3);
  if (!paint_if_room(canvas, title, between, column.y + strip / 2, 0, theme->dim_text))
    paint_if_room(canvas, pva_exact(PVA_UNIT_ID, n).text, between, column.y + strip / 2, 0, theme->dim_text);
  if (n == 0 || layers.first < frame->view.x0 || layers.first > frame->view.x1)
    return;
  TsColor color = n == self->selection ? theme->accent : theme->dim_text;
  double x = round(ts_frame_x(frame, layers.first));
  double half = round(MIN(theme->em / 3, MAX(column.width / 4, 1)));
  TsRect handle = {x - half, column.y + 2, 2 * half, round(strip - 4)};
  ts_canvas_fill(canvas, (TsRect){x - 1, handle.y, 2, column.height - 2}, color);
  ts_canvas_fill(canvas, handle, color);
  if (n == self->selection)
    ts_canvas_mark_selected(canvas, handle);
}

static void paint(TsPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  const TsSplitPainter *self = (TsSplitPainter *)painter;
  Band bands[2];
  for (guint i = 0, n_bands = list_bands(self->split, frame, bands); i < n_bands; i++)
    paint_band(self->split, canvas, frame, &bands[i]);
  paint_layers(self->split, canvas, frame);
  for (guint32 n = 0; n < self->split->boundaries.n_stages; n++)
    paint_stage(self, canvas, frame, n);
}

static gboolean hit_stage(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit) {
  const PvaSplit *split = ((TsSplitPainter *)painter)->split;
  if (!ts_rect_contains(frame->area, x, y) || ts_split_painter_boundary_at((TsSplitPainter *)painter, frame, x))
    return FALSE;
  guint32 layer = (guint32)CLAMP(ts_frame_data_x(frame, x), 0, split->layers->n_layers - 1);
  const PvaSplitStage *stage = split->stages;
  while (stage->layers.end <= layer)
    stage++;
  hit->index = stage - split->stages;
  hit->rect = column_of(frame, stage->layers);
  g_autofree char *title = g_strdup_printf(_("Stage %u"), (guint)hit->index);
  ts_hit_add(hit, title, NULL);
  ts_hit_add(hit, _("Scope"), split->layers->names[layer]);
  if (split->costs->own) {
    ts_hit_add(hit, _("Memory"), pva_short(PVA_UNIT_BYTES, stage->bytes).text);
    ts_hit_add(hit, _("Stash and boundaries"), pva_short(PVA_UNIT_BYTES, stage->stash_bytes).text);
  }
  if (stage->time != PVA_MISSING)
    ts_hit_add(hit, split->layers->unit == PVA_UNIT_FLOPS ? _("FLOPs") : _(pva_unit_title(split->layers->unit)),
               pva_short(split->layers->unit, stage->time).text);
  return TRUE;
}

static void clear(TsPainter *painter) {
  pva_split_free(((TsSplitPainter *)painter)->split);
}

TsSplitPainter *ts_split_painter_new(PvaSplit *split) {
  static const TsPainterClass klass = {paint, NULL, hit_stage, clear};
  TsSplitPainter *self = ts_painter_new(&klass, sizeof *self, _("The stages of a pipeline"));
  self->split = split;
  self->base.extent = (TsView){0, split->layers->n_layers, 0, 1};
  self->base.min_x_span = 2;
  self->base.margins = (TsMargins){LABELS_WIDTH, 0.3, 1, 0.5};
  return self;
}

guint32 ts_split_painter_boundary_at(const TsSplitPainter *painter, const TsFrame *frame, double x) {
  guint32 nearest = 0;
  double reach = REACH * frame->theme->em;
  for (guint32 n = 1; n < painter->split->boundaries.n_stages; n++) {
    double distance = fabs(ts_frame_x(frame, painter->split->boundaries.firsts[n]) - x);
    nearest = distance <= reach ? n : nearest;
    reach = MIN(reach, distance);
  }
  return nearest;
}
