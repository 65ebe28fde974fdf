/* Paints a trace's layout: the runs on top, then a lane of rows for each IPU, device or thread. */
#pragma once

#include "widgets/paint/trace/time-axis.h"

typedef struct {
  TsPainter base;
  guint side;
  PvaTraceLayout *layout;
  GArray *lanes; /* guint; see pva_trace_order_lanes() */
  TsTimeAxis axis;
  PvaMatches *matches; /* the rest is dimmed; NULL without a search */
  PvaBlock selection;
  guint32 selected_run; /* an id, or PVA_NONE */
  guint8 *is_collapsed; /* by lane of the trace; call ts_timeline_arrange() after a change */
  double *tops;         /* in ems, for each of `lanes` and for their end */
} TsTimeline;

/* A hit's `index` is one of these, or a block. */
#define TS_HIT_NOTHING (-1)
#define TS_HIT_RUN(n) (-2 - 2 * (gint64)(n))
#define TS_HIT_LANE(lane) (-3 - 2 * (gint64)(lane))

static inline gint64 ts_hit_index(PvaBlock block) {
  return (gint64)block.lane << 32 | block.id;
}
static inline PvaBlock ts_hit_block(const TsHit *hit) {
  return hit && hit->index >= 0 ? (PvaBlock){hit->index >> 32, (guint32)hit->index} : PVA_NO_BLOCK;
}
/* The run's index in the trace's `runs`, or the lane whose title was hit; else PVA_NONE. */
static inline guint32 ts_hit_run(const TsHit *hit) {
  return hit && hit->index < -1 && hit->index % 2 == 0 ? (-hit->index - 2) / 2 : PVA_NONE;
}
static inline guint32 ts_hit_lane(const TsHit *hit) {
  return hit && hit->index < -1 && hit->index % 2 != 0 ? (-hit->index - 3) / 2 : PVA_NONE;
}

TsTimeline *ts_timeline_new(const PvaScene *scene);
void ts_timeline_arrange(TsTimeline *timeline);
/* Adds an entry for each bit of `inks`. */
void ts_add_step_legend(TsPainter *painter, guint inks);
/* Whether the entry of this ink is hidden. */
gboolean ts_ink_is_hidden(const TsPainter *painter, PvaInk ink);
/* Where a block is in the painter's coordinates. One that is hidden gets its lane's first row. */
TsView ts_timeline_block_bounds(const TsTimeline *timeline, PvaBlock block);

/* Shared by the files of this painter. Heights are in ems. */
#define TS_TIMELINE_ROW 1.5
#define TS_TIMELINE_LANE_GAP 0.5

/* Which of `lanes` is at a height; it may be one past the last. */
guint ts_timeline_lane_at(const TsTimeline *timeline, double y);
/* The pixels of a row of the nth of `lanes`, and of the runs. */
TsRect ts_timeline_row_rect(const TsTimeline *timeline, const TsFrame *frame, guint nth, guint row);
TsRect ts_timeline_runs_rect(const TsFrame *frame);
/* The first run that ends after `time`; it may be one past the last. */
guint ts_timeline_find_run(const PvaTrace *trace, double time);
gboolean ts_timeline_hit(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit);
