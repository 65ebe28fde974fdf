#include "widgets/paint/trace/bsp-painter.h"

#include <math.h>

#include "widgets/paint/axes.h"
#include "widgets/paint/pixels.h"
#include "widgets/paint/trace/timeline.h"

/* A picture that would be stretched or shrunk further than this says nothing any more. */
#define MAX_STRETCH 100
/* Of 255: how strong a pixel with any work in it is at least, and how much the selection is darkened. */
#define LEAST_SHARE 40
#define SELECTED_SHARE 64

struct TsBspPicture {
  PvaBsp *bsp;
  TsBspStyle style;
  GPtrArray *images; /* by band */
};

static void colour_band(TsBspPicture *picture, guint n) {
  const PvaBspBand *band = pva_bsp_band(picture->bsp, n);
  const TsBspStyle *style = &picture->style;
  guint n_columns = picture->bsp->view.n_columns;
  guint32 inks[PVA_INK_SERIES + 1] = {ts_color_pixel(style->theme.background)};
  for (guint ink = 1; ink < G_N_ELEMENTS(inks); ink++)
    inks[ink] = ts_color_pixel(ts_theme_ink(&style->theme, ink));
  guint32 mark = ts_color_pixel(style->theme.text);
  PvaRange selected = style->lane == band->lane ? style->events : (PvaRange){0};
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, n_columns, band->n_rows);
  guint32 *data = (guint32 *)cairo_image_surface_get_data(image);
  for (guint column = 0; data && column < n_columns; column++) {
    for (guint row = 0; row < band->n_rows; row++) {
      const PvaBspPixel *pixel = pva_bsp_pixel(band, column, row);
      guint32 color = pixel->front ? ts_pixel_mix(inks[pixel->back], inks[pixel->front], MAX(pixel->share, LEAST_SHARE))
                                   : inks[pixel->back];
      gboolean is_selected = pixel->cycles && pixel->event >= selected.first && pixel->event < selected.end;
      data[(gsize)row * n_columns + column] = is_selected ? ts_pixel_mix(color, mark, SELECTED_SHARE) : color;
    }
  }
  cairo_surface_mark_dirty(image);
  cairo_surface_destroy(picture->images->pdata[n]);
  picture->images->pdata[n] = image;
}

/* Only the bands that the selection leaves or enters, unless the theme has changed. */
static void restyle(TsBspPicture *picture, const TsBspStyle *style) {
  TsBspStyle old = picture->style;
  gboolean same_theme = ts_themes_share_colors(&old.theme, &style->theme);
  gboolean same_selection =
      old.lane == style->lane && old.events.first == style->events.first && old.events.end == style->events.end;
  picture->style = *style;
  for (guint n = 0; n < picture->bsp->bands->len; n++) {
    guint lane = pva_bsp_band(picture->bsp, n)->lane;
    if (!picture->images->pdata[n] || !same_theme || (!same_selection && (lane == old.lane || lane == style->lane)))
      colour_band(picture, n);
  }
}

TsBspPicture *ts_bsp_picture_new(PvaReport *report, const GArray *lanes, const PvaBspView *view,
                                 const TsBspStyle *style, GCancellable *cancellable, GError **error) {
  PvaBsp *bsp = pva_bsp_new(report, lanes, view, cancellable, error);
  if (!bsp)
    return NULL;
  TsBspPicture *picture = g_new(TsBspPicture, 1);
  *picture = (TsBspPicture){bsp, *style, g_ptr_array_new_with_free_func((GDestroyNotify)cairo_surface_destroy)};
  g_ptr_array_set_size(picture->images, bsp->bands->len);
  restyle(picture, style);
  return picture;
}

void ts_bsp_picture_free(TsBspPicture *picture) {
  if (!picture)
    return;
  pva_bsp_free(picture->bsp);
  g_ptr_array_unref(picture->images);
  g_free(picture);
}

static guint32 tiles_per_device(const TsBspPainter *painter) {
  return pva_report_target(painter->report)->tiles_per_device;
}

static TsBspStyle style_of(const TsBspPainter *painter, const TsFrame *frame) {
  return (TsBspStyle){*frame->theme, painter->selected_lane, painter->selected_events};
}

gboolean ts_bsp_views_equal(const PvaBspView *a, const PvaBspView *b) {
  return a->folds == b->folds && a->from == b->from && a->to == b->to && a->positions.first == b->positions.first &&
         a->positions.end == b->positions.end && a->n_columns == b->n_columns && a->max_rows == b->max_rows &&
         a->hidden_inks == b->hidden_inks;
}

void ts_bsp_painter_show(TsBspPainter *painter, TsBspPicture *picture) {
  const PvaBspView *view = &picture->bsp->view;
  TsView all = painter->base.extent;
  TsBspPicture *old = painter->picture;
  TsBspPicture *old_whole = painter->whole;
  painter->picture = picture;
  if (view->from <= all.x0 && view->to >= all.x1 && view->positions.first == 0 && view->positions.end >= all.y1)
    painter->whole = picture;
  if (old != old_whole && old != picture)
    ts_bsp_picture_free(old);
  if (old_whole != painter->whole)
    ts_bsp_picture_free(old_whole);
}

gboolean ts_bsp_painter_wants(TsBspPainter *painter, const TsFrame *frame, PvaBspView *view, TsBspStyle *style) {
  *view = (PvaBspView){painter->axis.folds, frame->view.x0,
                       frame->view.x1,      {MAX(floor(frame->view.y0), 0), ceil(frame->view.y1)},
                       frame->area.width,   frame->area.height,
                       painter->hidden_inks};
  *style = style_of(painter, frame);
  if (painter->whole && ts_bsp_views_equal(view, &painter->whole->bsp->view))
    ts_bsp_painter_show(painter, painter->whole);
  return !painter->picture || !ts_bsp_views_equal(view, &painter->picture->bsp->view);
}

void ts_bsp_painter_inherit(TsBspPainter *painter, TsBspPainter *old) {
  if (!pva_same_lanes(painter->lanes, old->lanes))
    return;
  painter->picture = g_steal_pointer(&old->picture);
  painter->whole = g_steal_pointer(&old->whole);
}

static guint32 first_tile_of(const TsBspPainter *painter, guint nth) {
  return pva_trace_lane(painter->trace, g_array_index(painter->lanes, guint, nth))->device * tiles_per_device(painter);
}

guint32 ts_bsp_painter_position(const TsBspPainter *painter, guint32 tile) {
  for (guint nth = 0; tile != PVA_NONE && nth < painter->lanes->len; nth++)
    if (tile - first_tile_of(painter, nth) < tiles_per_device(painter))
      return nth * tiles_per_device(painter) + tile % tiles_per_device(painter);
  return PVA_NONE;
}

PvaIdSet *ts_bsp_painter_tiles(const TsBspPainter *painter, PvaRange positions) {
  guint32 n_tiles = tiles_per_device(painter);
  g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(PvaRange));
  for (guint nth = positions.first / n_tiles; nth < painter->lanes->len && nth * n_tiles < positions.end; nth++) {
    guint32 start = nth * n_tiles;
    g_array_append_vals(ranges,
                        &(PvaRange){first_tile_of(painter, nth) + (MAX(positions.first, start) - start),
                                    first_tile_of(painter, nth) + MIN(positions.end - start, n_tiles)},
                        1);
  }
  return pva_id_set_new((const PvaRange *)ranges->data, ranges->len);
}

/* The pixels of some columns and rows of a band. */
static TsRect rect_of(const PvaBsp *bsp, const PvaBspBand *band, const TsFrame *frame, double from, double to,
                      PvaRange rows) {
  const PvaBspView *view = &bsp->view;
  guint32 n_tiles = band->tiles.end - band->tiles.first;
  double left = ts_frame_x(frame, view->from + (view->to - view->from) * from / view->n_columns);
  double right = ts_frame_x(frame, view->from + (view->to - view->from) * to / view->n_columns);
  double top = ts_frame_y(frame, band->position + (double)n_tiles * rows.first / band->n_rows);
  double bottom = ts_frame_y(frame, band->position + (double)n_tiles * rows.end / band->n_rows);
  return (TsRect){round(left), round(top), round(right) - round(left), MAX(round(bottom) - round(top), 1)};
}

static gboolean is_folded(const TsBspPainter *painter, const TsFrame *frame, double from, double to) {
  const PvaFolds *folds = painter->axis.folds;
  guint n = folds ? pva_folds_find(folds, pva_folds_to_time(folds, ts_frame_data_x(frame, from))) : 0;
  return folds && n < folds->folds->len && pva_folds_nth(folds, n)->x < ts_frame_data_x(frame, to);
}

static gboolean overlaps_any(const GArray *rects, TsRect rect) {
  for (guint i = 0; i < rects->len; i++) {
    const TsRect *other = &g_array_index(rects, TsRect, i);
    if (other->x < rect.x + rect.width && rect.x < other->x + other->width && other->y < rect.y + rect.height &&
        rect.y < other->y + other->height)
      return TRUE;
  }
  return FALSE;
}

static void paint_tile_counts(const TsBspPainter *painter, TsCanvas *canvas, const TsFrame *frame,
                              const PvaBspBand *band) {
  g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(TsRect));
  double em = frame->theme->em;
  for (guint i = 0; i < band->steps->len; i++) {
    const PvaBspStep *step = &g_array_index(band->steps, PvaBspStep, i);
    const PvaEvent *event = pva_lane_event(pva_trace_lane(painter->trace, band->lane), step->event);
    TsRect rect = rect_of(painter->picture->bsp, band, frame, step->from, step->to, step->rows);
    guint32 n_tiles = pva_event_n_tiles(painter->trace, event);
    double bottom = MIN(rect.y + rect.height, frame->area.y + frame->area.height);
    rect.y = MAX(rect.y, frame->area.y);
    rect.height = bottom - rect.y;
    if (n_tiles == PVA_NONE || rect.height < em)
      continue;
    PvaText count = pva_exact(PVA_UNIT_COUNT, n_tiles);
    g_autofree char *words = g_strdup_printf(ngettext("%s tile", "%s tiles", n_tiles), count.text);
    const char *text = rect.width > em * 6.5 ? words : count.text;
    double width = strlen(text) * em * 0.62;
    TsRect label = {rect.x + (rect.width - width) / 2, rect.y + (rect.height - em) / 2, width, em};
    if (width > rect.width || is_folded(painter, frame, label.x, label.x + width) || overlaps_any(taken, label))
      continue;
    g_array_append_val(taken, label);
    ts_canvas_text(canvas, text, label.x + width / 2, label.y + em / 2, 0, TS_TEXT_CENTER,
                   ts_color_on(ts_theme_ink(frame->theme, pva_action_ink(pva_event_action(painter->trace, event)))));
  }
}

static gboolean covers(const TsBspPicture *picture, TsView shown) {
  const PvaBspView *view = &picture->bsp->view;
  return view->from <= shown.x0 && view->to >= shown.x1 && view->positions.first <= shown.y0 &&
         view->positions.end >= shown.y1;
}

static void paint_picture(TsBspPainter *painter, TsBspPicture *picture, TsCanvas *canvas, const TsFrame *frame) {
  const PvaBsp *bsp = picture->bsp;
  TsBspStyle style = style_of(painter, frame);
  restyle(picture, &style);
  for (guint n = 0; n < bsp->bands->len && bsp->view.folds == painter->axis.folds; n++) {
    const PvaBspBand *band = pva_bsp_band(bsp, n);
    TsRect rect = rect_of(bsp, band, frame, 0, bsp->view.n_columns, (PvaRange){0, band->n_rows});
    if (rect.width > MAX_STRETCH * frame->area.width || rect.width < frame->area.width / MAX_STRETCH ||
        rect.height > MAX_STRETCH * frame->area.height || rect.x > frame->width || rect.x + rect.width < 0 ||
        rect.y > frame->height || rect.y + rect.height < 0)
      continue;
    ts_paint_pixels(canvas, picture->images->pdata[n], rect);
    if (painter->shows_tile_counts && picture == painter->picture)
      paint_tile_counts(painter, canvas, frame, band);
  }
}

/* The IPU's name, and the numbers of its tiles where there is room. */
static void paint_lane(const TsBspPainter *painter, TsCanvas *canvas, const TsFrame *frame, guint nth,
                       double *free_from) {
  const TsTheme *theme = frame->theme;
  TsRect area = frame->area;
  double start = (double)nth * tiles_per_device(painter);
  double top = round(ts_frame_y(frame, start));
  double bottom = round(ts_frame_y(frame, start + tiles_per_device(painter)));
  double middle = (MAX(top, area.y) + MIN(bottom, area.y + area.height)) / 2;
  if (nth > 0 && bottom - top > 3)
    ts_canvas_fill(canvas, (TsRect){0, top, area.x, 1}, theme->grid);
  if (middle - theme->em * 0.55 >= *free_from) {
    ts_canvas_text(canvas, pva_trace_lane(painter->trace, g_array_index(painter->lanes, guint, nth))->title,
                   theme->em * 0.6, middle, 0, TS_TEXT_START, theme->text);
    *free_from = middle + theme->em * 0.55;
  }
  double tile_height = area.height / (frame->view.y1 - frame->view.y0);
  gint64 step = ts_axis_step(PVA_UNIT_COUNT, frame->view.y1 - frame->view.y0, area.height / (theme->em * 1.6));
  gint64 first = first_tile_of(painter, nth);
  gint64 end = first + MIN(frame->view.y1 - start + 1, tiles_per_device(painter));
  for (gint64 tile = ceil((first + MAX(floor(frame->view.y0 - start), 0)) / step) * step;
       bottom - top > theme->em * 3 && tile < end; tile += step) {
    double y = ts_frame_y(frame, start + (tile - first));
    double centre = (MAX(y, area.y) + MIN(y + tile_height, area.y + area.height)) / 2;
    if (tile_height >= 6)
      ts_canvas_fill(canvas, (TsRect){area.x, round(y), area.width, 1}, ts_color_fade(theme->background, 0.5));
    if (centre > area.y + theme->em / 2 && centre < area.y + area.height - theme->em / 2)
      ts_canvas_text(canvas, pva_exact(PVA_UNIT_ID, tile).text, area.x - theme->em * 0.4, centre, 0, TS_TEXT_END,
                     theme->dim_text);
  }
  if (g_array_index(painter->lanes, guint, nth) != painter->selected_lane)
    return;
  ts_canvas_push_clip(canvas, area);
  ts_canvas_outline(canvas,
                    ts_time_rect(&painter->axis, frame, painter->selected_from, painter->selected_to,
                                 (TsRect){0, top, 0, bottom - top}),
                    theme->text, 1);
  cairo_restore(canvas->cr);
}

static void paint_marks(const TsBspPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  TsTimeAxis axis = painter->axis;
  PvaRange marked = painter->marked_positions;
  if (marked.end > marked.first && axis.marked_to > axis.marked_from) {
    double top = round(ts_frame_y(frame, marked.first));
    TsRect rect = ts_time_rect(&axis, frame, axis.marked_from, axis.marked_to,
                               (TsRect){0, top, 0, round(ts_frame_y(frame, marked.end)) - top});
    ts_canvas_fill(canvas, rect, ts_color_fade(frame->theme->accent, 0.16));
    ts_canvas_outline(canvas, rect, frame->theme->accent, 2);
    axis.marked_to = axis.marked_from;
  }
  ts_paint_time_marks(canvas, frame, &axis, FALSE);
}

/* An arrow in the margin, and a frame around its row once that is high enough to hold one. */
static void paint_selected_tile(const TsBspPainter *painter, TsCanvas *canvas, const TsFrame *frame) {
  guint32 position = ts_bsp_painter_position(painter, painter->selected_tile);
  if (position == PVA_NONE || position + 1 <= frame->view.y0 || position >= frame->view.y1)
    return;
  double top = round(ts_frame_y(frame, position));
  double height = round(ts_frame_y(frame, position + 1)) - top;
  double size = frame->theme->em * 0.4;
  if (height >= 4)
    ts_canvas_outline(canvas, (TsRect){frame->area.x, top - 1, frame->area.width, height + 2}, frame->theme->text, 1);
  cairo_move_to(canvas->cr, frame->area.x + frame->area.width + 1, top + height / 2);
  cairo_rel_line_to(canvas->cr, size * 1.6, -size);
  cairo_rel_line_to(canvas->cr, 0, size * 2);
  ts_canvas_color(canvas, frame->theme->text);
  cairo_fill(canvas->cr);
}

static void make_picture(TsBspPainter *painter, const TsFrame *frame) {
  PvaBspView view;
  TsBspStyle style;
  g_autoptr(GError) error = NULL;
  if (!ts_bsp_painter_wants(painter, frame, &view, &style))
    return;
  TsBspPicture *picture = ts_bsp_picture_new(painter->report, painter->lanes, &view, &style, NULL, &error);
  if (picture)
    ts_bsp_painter_show(painter, picture);
  else
    painter->problem = g_strdup(error->message);
}

static void paint(TsPainter *base, TsCanvas *canvas, const TsFrame *frame) {
  TsBspPainter *painter = (TsBspPainter *)base;
  if (painter->makes_pictures && !painter->problem)
    make_picture(painter, frame);
  if (painter->problem || !painter->picture) {
    ts_canvas_message(canvas, frame->area, painter->problem ? painter->problem : _("Drawing the tiles’ timelines…"));
    return;
  }
  ts_canvas_push_clip(canvas, frame->area);
  if (painter->whole && painter->whole != painter->picture && !covers(painter->picture, frame->view))
    paint_picture(painter, painter->whole, canvas, frame);
  paint_picture(painter, painter->picture, canvas, frame);
  paint_marks(painter, canvas, frame);
  cairo_restore(canvas->cr);
  double free_from = 0;
  for (guint nth = frame->view.y0 / tiles_per_device(painter);
       nth < painter->lanes->len && (double)nth * tiles_per_device(painter) < frame->view.y1; nth++)
    paint_lane(painter, canvas, frame, nth, &free_from);
  paint_selected_tile(painter, canvas, frame);
}

static void describe_pixel(const TsBspPainter *painter, const PvaBspBand *band, const PvaBspPixel *pixel, TsHit *hit) {
  const PvaTrace *trace = painter->trace;
  const PvaLane *lane = pva_trace_lane(trace, band->lane);
  const PvaEvent *event = pva_lane_event(lane, pixel->event);
  guint32 tile = lane->device * tiles_per_device(painter) + pixel->tile;
  guint per_row = painter->picture->bsp->tiles_per_row;
  g_autofree char *name = g_strdelimit(g_strdup(pva_action_name(trace, pva_event_action(trace, event))), "\t\n", ' ');
  g_autofree char *slowest = g_strdup_printf(ngettext("Longest of %u tile", "Longest of %u tiles", per_row), per_row);
  hit->index = ts_hit_index((PvaBlock){band->lane, pixel->event});
  hit->link = (PvaLink){PVA_LINK_TRACE_STEP, painter->side, event->step, tile};
  ts_hit_add(hit, name, NULL);
  ts_hit_add(hit, per_row > 1 ? slowest : _("Tile"), pva_exact(PVA_UNIT_ID, tile).text);
  ts_hit_add(hit, _("Step"), pva_exact(PVA_UNIT_ID, event->step).text);
  if (pixel->cycles < G_MAXUINT32)
    ts_hit_add(hit, _("Cycles on this tile"), pva_exact(PVA_UNIT_CYCLES, pixel->cycles).text);
  else if (pva_event_overflowed(trace, event))
    ts_hit_add(hit, _("Cycles on this tile"), _("Not known: the cycle counter overflowed"));
  if (pva_event_n_tiles(trace, event) != PVA_NONE)
    ts_hit_add(hit, _("Tiles in this step"), pva_exact(PVA_UNIT_COUNT, pva_event_n_tiles(trace, event)).text);
}

static gboolean hit_pixel(TsPainter *base, const TsFrame *frame, double x, double y, TsHit *hit) {
  const TsBspPainter *painter = (TsBspPainter *)base;
  const PvaBsp *bsp = painter->picture && ts_rect_contains(frame->area, x, y) ? painter->picture->bsp : NULL;
  for (guint n = 0; bsp && n < bsp->bands->len; n++) {
    const PvaBspBand *band = pva_bsp_band(bsp, n);
    double column =
        (ts_frame_data_x(frame, x) - bsp->view.from) / (bsp->view.to - bsp->view.from) * bsp->view.n_columns;
    double row = (ts_frame_data_y(frame, y) - band->position) / (band->tiles.end - band->tiles.first) * band->n_rows;
    if (column < 0 || column >= bsp->view.n_columns || row < 0 || row >= band->n_rows ||
        !pva_bsp_pixel(band, column, row)->cycles)
      continue;
    guint32 event = pva_bsp_pixel(band, column, row)->event;
    PvaRange columns = {column, column + 1};
    while (columns.first > 0 && pva_bsp_pixel(band, columns.first - 1, row)->event == event)
      columns.first--;
    while (columns.end < bsp->view.n_columns && pva_bsp_pixel(band, columns.end, row)->event == event)
      columns.end++;
    hit->rect = rect_of(bsp, band, frame, columns.first, columns.end, (PvaRange){row, row + 1});
    describe_pixel(painter, band, pva_bsp_pixel(band, column, row), hit);
    return TRUE;
  }
  return FALSE;
}

static void clear(TsPainter *base) {
  TsBspPainter *painter = (TsBspPainter *)base;
  if (painter->whole != painter->picture)
    ts_bsp_picture_free(painter->whole);
  ts_bsp_picture_free(painter->picture);
  g_array_unref(painter->lanes);
  pva_report_unref(painter->report);
  g_free(painter->problem);
}

TsBspPainter *ts_bsp_painter_new(const PvaScene *scene) {
  const GArray *lanes = scene->lanes;
  static const TsPainterClass klass = {paint, NULL, hit_pixel, clear};
  TsBspPainter *painter = ts_scene_painter_new(scene, &klass, sizeof *painter, _("Each tile’s timeline (BSP)"));
  painter->report = pva_report_ref(scene->layout->report);
  painter->side = scene->side;
  painter->trace = scene->layout->trace;
  painter->lanes = g_array_new(FALSE, FALSE, sizeof(guint));
  painter->axis = ts_time_axis_of(scene);
  painter->hidden_inks = scene->query.mode;
  painter->shows_tile_counts = (scene->query.flags & PVA_SCENE_TILE_COUNTS) != 0;
  painter->selected_lane = painter->selected_tile = PVA_NONE;
  for (guint i = 0; i < lanes->len; i++)
    if (pva_trace_lane(painter->trace, g_array_index(lanes, guint, i))->has_tiles)
      g_array_append_val(painter->lanes, g_array_index(lanes, guint, i));
  painter->base.extent = (TsView){0, pva_folds_to_x(scene->folds, painter->trace->duration), 0,
                                  (double)painter->lanes->len * tiles_per_device(painter)};
  painter->base.margins = (TsMargins){TS_LANE_MARGIN, 0.3, TS_TRACE_RIGHT_MARGIN, 0.3};
  painter->base.y_mode = TS_Y_ZOOM;
  painter->base.min_x_span = 8;
  painter->base.min_y_span = 1;
  return painter;
}
