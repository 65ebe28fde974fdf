/* Paints a trace's layout: the runs on top, then its tree of tracks, with a lane of rows for each IPU, stream or
 * thread.
 */
#pragma once

#include "widgets/paint/trace/time-axis.h"

typedef enum { TS_STRIP_TRACK, TS_STRIP_LANE, TS_STRIP_COUNTER } TsStripKind;

/* A horizontal part of the timeline. */
typedef struct {
  TsStripKind kind;
  guint32 id;  /* of a track or a counter; a lane's index in `lanes` */
  guint depth; /* in the tree */
  double top;  /* in ems */
  double bottom;
} TsStrip;

typedef struct {
  PvaBlock from;
  PvaBlock to;
} TsArrow;

typedef struct {
  TsPainter base;
  guint side;
  PvaTraceLayout *layout;
  GArray *lanes;        /* guint; see pva_trace_order_lanes() */
  gboolean is_filtered; /* by the lanes' names */
  TsTimeAxis axis;
  PvaMatches *matches; /* the rest is dimmed; NULL without a search */
  PvaBlock selection;
  guint32 selected_run; /* an id, or PVA_NONE */
  /* Call ts_timeline_arrange() after changing one of these three. */
  guint8 *is_collapsed; /* by lane of the trace: it has one row */
  guint8 *is_pinned;    /* likewise: it is above the tree */
  guint8 *is_folded;    /* by track: what it holds is hidden */
  GArray *strips;       /* TsStrip, from the top */
  double *tops;         /* in ems, for each of `lanes`, and then the end of all strips */
  GArray *arrows;       /* TsArrow, of the block `arrows_of` */
  PvaBlock arrows_of;
} TsTimeline;

static inline const TsStrip *ts_timeline_strip(const TsTimeline *timeline, guint n) {
  return &g_array_index(timeline->strips, TsStrip, n);
}
/* The lane of the trace that a strip of that kind shows. */
static inline guint ts_strip_lane(const TsTimeline *timeline, const TsStrip *strip) {
  return g_array_index(timeline->lanes, guint, strip->id);
}

/* A hit's `index` is one of these, or a block. */
#define TS_HIT_NOTHING (-1)
#define TS_HIT_RUN(n) (-2 - 2 * (gint64)(n))
#define TS_HIT_STRIP(n) (-3 - 2 * (gint64)(n))

static inline gint64 ts_hit_index(PvaBlock block) {
  return (gint64)((guint64)block.lane << 32 | block.id);
}
static inline PvaBlock ts_hit_block(const TsHit *hit) {
  return hit && hit->index >= 0 ? (PvaBlock){hit->index >> 32, (guint32)hit->index} : PVA_NO_BLOCK;
}
/* The run's index in the trace's `runs`, or the strip whose name was hit; else PVA_NONE. */
static inline guint32 ts_hit_run(const TsHit *hit) {
  return hit && hit->index < -1 && hit->index % 2 == 0 ? (-hit->index - 2) / 2 : PVA_NONE;
}
static inline guint32 ts_hit_strip(const TsHit *hit) {
  return hit && hit->index < -1 && hit->index % 2 != 0 ? (-hit->index - 3) / 2 : PVA_NONE;
}

TsTimeline *ts_timeline_new(const PvaScene *scene);
void ts_timeline_arrange(TsTimeline *timeline);
/* Whether a lane of the trace is in a folded track. */
gboolean ts_timeline_hides(const TsTimeline *timeline, guint lane);
void ts_timeline_unfold(TsTimeline *timeline, guint lane);
/* The flag that folds or collapses it; NULL for a counter, and for a lane of one row. */
guint8 *ts_strip_fold(const TsTimeline *timeline, const TsStrip *strip);
/* Adds an entry for each bit of `inks`. */
void ts_add_step_legend(TsPainter *painter, guint inks);
/* Whether the entry of this ink is hidden. */
gboolean ts_ink_is_hidden(const TsPainter *painter, PvaInk ink);
/* Where a block is in the painter's coordinates. One that is hidden gets its lane's first row. */
TsView ts_timeline_block_bounds(const TsTimeline *timeline, PvaBlock block);

/* Shared by the files of this painter. Heights are in ems. */
#define TS_TIMELINE_ROW 1.5
#define TS_TIMELINE_LANE_GAP 0.5
#define TS_TIMELINE_INDENT 0.8

/* Which strip is at a height; it may be one past the last. */
guint ts_timeline_strip_at(const TsTimeline *timeline, double y);
const char *ts_strip_name(const TsTimeline *timeline, const TsStrip *strip);
void ts_paint_strip_name(const TsTimeline *timeline, TsCanvas *canvas, const TsFrame *frame, const TsStrip *strip);
/* `edges` holds the times of the `n_columns` + 1 edges. */
void ts_paint_counter(TsCanvas *canvas, const TsFrame *frame, const TsStrip *strip, const PvaCounter *counter,
                      const double *edges, guint n_columns);
gboolean ts_hit_counter(const PvaCounter *counter, double from, double to, TsHit *hit);
void ts_paint_flows(TsTimeline *timeline, TsCanvas *canvas, const TsFrame *frame);
/* The pixels of a row of the nth of `lanes`, and of the runs. */
TsRect ts_timeline_row_rect(const TsTimeline *timeline, const TsFrame *frame, guint nth, guint row);
TsRect ts_timeline_runs_rect(const TsFrame *frame);
/* The first run that ends after `time`; it may be one past the last. */
guint ts_timeline_find_run(const PvaTrace *trace, double time);
gboolean ts_timeline_hit(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit);
