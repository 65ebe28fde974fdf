/* What the charts of a trace share along their horizontal axis: its ticks, its folds and a marked range. */
#pragma once

#include "pva/analysis/trace/scene.h"
#include "widgets/paint/painter.h"

/* The margins of those charts, in ems, so that they line up. */
#define TS_LANE_MARGIN 8.0
#define TS_TIME_AXIS_MARGIN 1.9
#define TS_TRACE_RIGHT_MARGIN 0.8

typedef struct {
  PvaUnit unit;          /* of the trace */
  const PvaFolds *folds; /* NULL when waits are not folded */
  gint64 hertz;          /* labels cycles as time, if above 0 */
  gint64 end;            /* the view reaches past it beside a longer trace */
  gint64 marked_from;
  gint64 marked_to; /* equal to `marked_from` when no range is marked */
} TsTimeAxis;

/* As ts_painter_new(). In a comparison, the title says which report it shows. */
gpointer ts_scene_painter_new(const PvaScene *scene, const TsPainterClass *klass, gsize size, const char *title);
/* Without a marked range. */
TsTimeAxis ts_time_axis_of(const PvaScene *scene);

/* The pixel of a time. */
static inline double ts_time_x(const TsTimeAxis *axis, const TsFrame *frame, double time) {
  return ts_frame_x(frame, pva_folds_to_x(axis->folds, time));
}
/* The pixels from `from` to `to`, at least one, in the rows of `band`. */
TsRect ts_time_rect(const TsTimeAxis *axis, const TsFrame *frame, gint64 from, gint64 to, TsRect band);
/* A time or a length, for a tooltip. */
PvaText ts_time_text(const TsTimeAxis *axis, gint64 time);
/* What such a length is called. */
const char *ts_time_title(const TsTimeAxis *axis);

/* Labels along the top of the frame, and grid lines and the folds' edges across the area. */
void ts_paint_time_axis(TsCanvas *canvas, const TsFrame *frame, const TsTimeAxis *axis);
/* The folds and the marked range, over the area. A chart with labels has its folds' edges from the axis. */
void ts_paint_time_marks(TsCanvas *canvas, const TsFrame *frame, const TsTimeAxis *axis, gboolean with_labels);
/* Adds a line to the tooltip if the pixel is in a fold. */
gboolean ts_hit_fold(const TsTimeAxis *axis, const TsFrame *frame, double x, TsHit *hit);
