#include "widgets/paint/trace/time-axis.h"

#include <math.h>

#include "widgets/paint/axes.h"

/* A narrower fold is one dashed line, and of folds closer together than this only the first is marked. */
#define NARROW_FOLD_PIXELS 5

gpointer ts_scene_painter_new(const PvaScene *scene, const TsPainterClass *klass, gsize size, const char *title) {
  g_autofree char *whole = g_strconcat(!scene->is_compared ? "" : scene->side ? "B: " : "A: ", title, NULL);
  return ts_painter_new(klass, size, whole);
}

TsTimeAxis ts_time_axis_of(const PvaScene *scene) {
  gint64 hertz = pva_report_target(scene->layout->report)->clock_hertz;
  return (TsTimeAxis){scene->layout->trace->unit, scene->folds, scene->query.flags & PVA_SCENE_IN_SECONDS ? hertz : 0,
                      scene->layout->trace->duration};
}

TsRect ts_time_rect(const TsTimeAxis *axis, const TsFrame *frame, gint64 from, gint64 to, TsRect band) {
  double left = round(CLAMP(ts_time_x(axis, frame, from), frame->area.x - 8, frame->width + 8));
  double right = round(CLAMP(ts_time_x(axis, frame, to), frame->area.x - 8, frame->width + 8));
  return (TsRect){left, band.y, MAX(right - left, 1), band.height};
}

static gboolean converts(const TsTimeAxis *axis) {
  return axis->unit == PVA_UNIT_CYCLES && axis->hertz > 0;
}

PvaText ts_time_text(const TsTimeAxis *axis, gint64 time) {
  return converts(axis) ? pva_exact(PVA_UNIT_NANOSECONDS, llround(MIN(time * 1e9 / axis->hertz, 0x1p62)))
                        : pva_exact(axis->unit, time);
}

const char *ts_time_title(const TsTimeAxis *axis) {
  return _(pva_unit_title(converts(axis) ? PVA_UNIT_NANOSECONDS : axis->unit));
}

typedef void (*FoldFunc)(TsCanvas *canvas, const TsTimeAxis *axis, const PvaFold *fold, TsRect rect);

static void paint_folds(TsCanvas *canvas, const TsFrame *frame, const TsTimeAxis *axis, FoldFunc paint) {
  const PvaFolds *folds = axis->folds;
  for (guint n = folds ? pva_folds_find(folds, pva_folds_to_time(folds, frame->view.x0)) : 0;
       folds && n < folds->folds->len && pva_folds_nth(folds, n)->x < frame->view.x1;) {
    const PvaFold *fold = pva_folds_nth(folds, n);
    paint(canvas, axis, fold, ts_time_rect(axis, frame, fold->from, fold->to, frame->area));
    double next = ts_frame_data_x(frame, ts_frame_x(frame, fold->x) + NARROW_FOLD_PIXELS);
    n = MAX(n + 1, pva_folds_find(folds, pva_folds_to_time(folds, next)));
  }
}

static void paint_veil(TsCanvas *canvas, const TsTimeAxis *axis, const PvaFold *fold, TsRect rect) {
  ts_canvas_fill(canvas, rect, ts_color_fade(canvas->theme->background, 0.45));
}

static void paint_edges(TsCanvas *canvas, const TsTimeAxis *axis, const PvaFold *fold, TsRect rect) {
  for (int y = 0; y < rect.height; y += 8) {
    ts_canvas_add_rect(canvas, (TsRect){rect.x, rect.y + y, 1, 5});
    if (rect.width >= NARROW_FOLD_PIXELS)
      ts_canvas_add_rect(canvas, (TsRect){rect.x + rect.width - 1, rect.y + y, 1, 5});
  }
  ts_canvas_color(canvas, canvas->theme->dim_text);
  cairo_fill(canvas->cr);
}

/* Upright, on a plate that hides the labels of the steps below. */
static void paint_length(TsCanvas *canvas, const TsTimeAxis *axis, const PvaFold *fold, TsRect rect) {
  double em = canvas->theme->em;
  if (rect.width < em * 1.2 || rect.height < em * 8)
    return;
  g_autofree char *label =
      g_strdup_printf(_("%s folded"), converts(axis) ? ts_time_text(axis, fold->to - fold->from).text
                                                     : pva_short(axis->unit, fold->to - fold->from).text);
  double length = MIN(ts_canvas_text_width(canvas, label, 0), rect.height - em * 2);
  cairo_save(canvas->cr);
  cairo_translate(canvas->cr, round(rect.x + rect.width / 2), round(rect.y + rect.height - em / 2));
  cairo_rotate(canvas->cr, -G_PI / 2);
  ts_canvas_fill(canvas, ts_rect_snap((TsRect){-2, -em * 0.55, length + 4, em * 1.1}), canvas->theme->background);
  ts_canvas_text(canvas, label, 0, 0, length + 1, TS_TEXT_START, canvas->theme->text);
  cairo_restore(canvas->cr);
}

void ts_paint_time_axis(TsCanvas *canvas, const TsFrame *frame, const TsTimeAxis *axis) {
  const TsTheme *theme = frame->theme;
  TsRect area = frame->area;
  PvaUnit unit = converts(axis) ? PVA_UNIT_NANOSECONDS : axis->unit;
  double scale = converts(axis) ? 1e9 / axis->hertz : 1;
  double step = ts_axis_step(unit, (frame->view.x1 - frame->view.x0) * scale, area.width / (theme->em * 8));
  double bottom = round(TS_TIME_AXIS_MARGIN * theme->em);
  double middle = bottom - theme->em;
  ts_canvas_text(canvas, ts_time_title(axis), theme->em * 0.6, middle, area.x / 2, TS_TEXT_START, theme->dim_text);
  ts_canvas_fill(canvas, (TsRect){area.x, bottom - 1, area.width, 1}, theme->dim_text);
  /* Like the grid, they lie below the steps, where they cross no label. */
  ts_canvas_push_clip(canvas, area);
  paint_folds(canvas, frame, axis, paint_edges);
  cairo_restore(canvas->cr);
  double label_end = area.x / 2;
  for (double left = area.x; left <= area.x + area.width;) {
    double value = ceil(pva_folds_to_time(axis->folds, ts_frame_data_x(frame, left)) * scale / step - 1e-6) * step;
    double x = round(ts_time_x(axis, frame, value / scale));
    guint fold = axis->folds ? pva_folds_find(axis->folds, value / scale) : 0;
    left = MAX(x, left) + theme->em;
    if (x > area.x + area.width || value / scale > axis->end ||
        (axis->folds && fold < axis->folds->folds->len && pva_folds_nth(axis->folds, fold)->from < value / scale))
      continue;
    PvaText label = pva_tick(unit, value == 0 ? 0 : value, step);
    double half = strlen(label.text) * theme->em * 0.32;
    ts_canvas_fill(canvas, (TsRect){x, bottom - 4, 1, 4}, theme->dim_text);
    ts_canvas_fill(canvas, (TsRect){x, area.y, 1, area.height}, theme->grid);
    if (x - half > label_end && x + half < frame->width)
      label_end =
          x + ts_canvas_text(canvas, label.text, x, middle, 0, TS_TEXT_CENTER, theme->dim_text) / 2 + theme->em / 2;
  }
}

void ts_paint_time_marks(TsCanvas *canvas, const TsFrame *frame, const TsTimeAxis *axis, gboolean with_labels) {
  ts_canvas_push_clip(canvas, frame->area);
  paint_folds(canvas, frame, axis, paint_veil);
  paint_folds(canvas, frame, axis, with_labels ? paint_length : paint_edges);
  if (axis->marked_to > axis->marked_from) {
    TsRect rect = ts_time_rect(axis, frame, axis->marked_from, axis->marked_to, frame->area);
    ts_canvas_fill(canvas, rect, ts_color_fade(frame->theme->accent, 0.16));
    ts_canvas_fill(canvas, (TsRect){rect.x - 1, rect.y, 2, rect.height}, frame->theme->accent);
    ts_canvas_fill(canvas, (TsRect){rect.x + rect.width - 1, rect.y, 2, rect.height}, frame->theme->accent);
  }
  cairo_restore(canvas->cr);
}

gboolean ts_hit_fold(const TsTimeAxis *axis, const TsFrame *frame, double x, TsHit *hit) {
  double time = pva_folds_to_time(axis->folds, ts_frame_data_x(frame, x));
  guint n = axis->folds ? pva_folds_find(axis->folds, time) : 0;
  if (!axis->folds || n == axis->folds->folds->len || pva_folds_nth(axis->folds, n)->from > time)
    return FALSE;
  ts_hit_add(hit, _("Folded wait"),
             ts_time_text(axis, pva_folds_nth(axis->folds, n)->to - pva_folds_nth(axis->folds, n)->from).text);
  return TRUE;
}
