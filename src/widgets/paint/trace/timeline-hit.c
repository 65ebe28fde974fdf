/* What is under the pointer in a timeline. */
#include "pva/analysis/trace/blocks.h"
#include "pva/analysis/trace/pieces.h"
#include "widgets/paint/trace/timeline.h"

/* How far a pointer may miss a narrow block. */
#define SLACK_PIXELS 2

static double time_at(const TsTimeline *timeline, const TsFrame *frame, double x) {
  return pva_folds_to_time(timeline->axis.folds, ts_frame_data_x(frame, x));
}

static void add_span(const TsTimeline *timeline, TsHit *hit, gint64 from, gint64 to) {
  ts_hit_add(hit, ts_time_title(&timeline->axis), ts_time_text(&timeline->axis, to - from).text);
  ts_hit_add(hit, _("Start"), ts_time_text(&timeline->axis, from).text);
}

static gboolean hit_run(const TsTimeline *timeline, const TsFrame *frame, double x, TsHit *hit) {
  const PvaTrace *trace = timeline->layout->trace;
  guint n = ts_timeline_find_run(trace, time_at(timeline, frame, x - 1));
  const PvaRunSpan *run = n < trace->runs->len ? &g_array_index(trace->runs, PvaRunSpan, n) : NULL;
  if (!run || run->start > time_at(timeline, frame, x + 1))
    return FALSE;
  hit->index = TS_HIT_RUN(n);
  hit->link = (PvaLink){PVA_LINK_RUN, timeline->side, run->id, PVA_NONE};
  hit->rect = ts_time_rect(&timeline->axis, frame, run->start, run->to, ts_timeline_runs_rect(frame));
  ts_hit_add(hit, run->name, NULL);
  add_span(timeline, hit, run->start, run->to);
  if (run->start > run->from)
    ts_hit_add(hit, _("Wait before it"), ts_time_text(&timeline->axis, run->start - run->from).text);
  return TRUE;
}

/* The block under the pointer, or else the nearest within reach. `n_near` gets how many share its pixel. */
static guint32 find_block(const TsTimeline *timeline, const TsFrame *frame, const PvaLaneLayout *lane,
                          const PvaBlockRow *row, double x, guint32 *n_near) {
  double time = time_at(timeline, frame, x);
  guint32 after = pva_row_seek(row, 0, time);
  double before_by = after > 0
                         ? x - ts_time_x(&timeline->axis, frame, pva_block_to(lane, pva_row_block(row, after - 1)))
                         : G_MAXDOUBLE;
  double after_by = after < row->blocks->len
                        ? ts_time_x(&timeline->axis, frame, pva_block_from(lane, pva_row_block(row, after))) - x
                        : G_MAXDOUBLE;
  *n_near =
      pva_row_seek(row, 0, time_at(timeline, frame, x + 0.5)) - pva_row_seek(row, 0, time_at(timeline, frame, x - 0.5));
  return MIN(before_by, after_by) > SLACK_PIXELS ? PVA_NONE
                                                 : pva_row_block(row, before_by <= after_by ? after - 1 : after);
}

static void add_group(const TsTimeline *timeline, TsHit *hit, const PvaLane *lane, const PvaGroup *group) {
  gint64 work = pva_group_work(timeline->layout->trace, lane, (PvaRange){group->first, group->last + 1});
  add_span(timeline, hit, group->from, group->from + work);
  if (work < group->to - group->from)
    ts_hit_add(hit, _("Waiting, besides"), ts_time_text(&timeline->axis, group->to - group->from - work).text);
}

static void describe_block(const TsTimeline *timeline, PvaBlock block, TsHit *hit) {
  const PvaTrace *trace = timeline->layout->trace;
  const PvaLaneLayout *lane = &timeline->layout->lanes[block.lane];
  const PvaGroup *group = pva_block_group(lane, block.id);
  const PvaEvent *event = pva_block_event(lane, block.id);
  g_autofree char *name = pva_block_name(lane, block.id);
  ts_hit_add(hit, g_strdelimit(name, "\t\n", ' '), NULL);
  ts_hit_add(hit, _("Kind"),
             group ? _("Group of steps") : pva_ink_title(pva_action_ink(pva_event_action(trace, event))));
  if (pva_event_overflowed(trace, event))
    ts_hit_add(hit, _("Cycles"), _("Not known: the cycle counter overflowed"));
  else if (group)
    add_group(timeline, hit, lane->lane, group);
  else
    add_span(timeline, hit, event->from, event->to);
  if (!group && pva_event_n_tiles(trace, event) != PVA_NONE)
    ts_hit_add(hit, _("Tiles"), pva_exact(PVA_UNIT_COUNT, pva_event_n_tiles(trace, event)).text);
}

static gboolean hit_block(const TsTimeline *timeline, const TsFrame *frame, guint nth, guint row, double x,
                          TsHit *hit) {
  PvaBlock block = {g_array_index(timeline->lanes, guint, nth), PVA_NONE};
  const PvaLaneLayout *lane = &timeline->layout->lanes[block.lane];
  guint end = timeline->is_collapsed[block.lane] && row == 0 ? lane->rows->len : MIN(row + 1, lane->rows->len);
  guint32 n_near = 0;
  /* As it is painted: the uppermost step, or else the innermost group. */
  for (guint tried = row; tried < end && (block.id == PVA_NONE || block.id & PVA_BLOCK_GROUP); tried++) {
    guint32 n;
    guint32 id = find_block(timeline, frame, lane, pva_layout_row(lane, tried), x, &n);
    n_near = id == PVA_NONE ? n_near : n;
    block.id = id == PVA_NONE ? block.id : id;
  }
  if (block.id == PVA_NONE)
    return FALSE;
  hit->index = ts_hit_index(block);
  hit->link = timeline->layout->flags & PVA_TRACE_OF_COMPILER ? PVA_NO_LINK : pva_block_link(timeline->layout, block);
  hit->link.side = timeline->side;
  hit->rect = ts_time_rect(&timeline->axis, frame, pva_block_from(lane, block.id), pva_block_to(lane, block.id),
                           ts_timeline_row_rect(timeline, frame, nth, row));
  describe_block(timeline, block, hit);
  if (n_near > 1)
    ts_hit_add(hit, _("Blocks in this pixel"), pva_exact(PVA_UNIT_COUNT, n_near).text);
  return TRUE;
}

static gboolean hit_name(const TsTimeline *timeline, const TsFrame *frame, guint n, TsHit *hit) {
  const TsStrip *strip = ts_timeline_strip(timeline, n);
  gboolean is_track = strip->kind == TS_STRIP_TRACK;
  double top = MAX(ts_frame_y(frame, strip->top), frame->area.y);
  hit->index = TS_HIT_STRIP(n);
  hit->rect = (TsRect){0, top, frame->area.x + (is_track ? frame->area.width : 0),
                       ts_frame_y(frame, strip->bottom - (is_track ? 0 : TS_TIMELINE_LANE_GAP)) - top};
  ts_hit_add(hit, ts_strip_name(timeline, strip), NULL);
  if (ts_strip_fold(timeline, strip))
    ts_hit_add(hit, *ts_strip_fold(timeline, strip) ? _("Click to expand") : _("Click to collapse"), NULL);
  if (strip->kind == TS_STRIP_LANE)
    ts_hit_add(hit,
               timeline->is_pinned[ts_strip_lane(timeline, strip)] ? _("Ctrl+click to unpin")
                                                                   : _("Ctrl+click to pin to the top"),
               NULL);
  return TRUE;
}

gboolean ts_timeline_hit(TsPainter *painter, const TsFrame *frame, double x, double y, TsHit *hit) {
  TsTimeline *timeline = (TsTimeline *)painter;
  hit->index = TS_HIT_NOTHING;
  if (y < frame->area.y)
    return ts_rect_contains(ts_timeline_runs_rect(frame), x, y) && hit_run(timeline, frame, x, hit);
  guint n = ts_timeline_strip_at(timeline, ts_frame_data_y(frame, y));
  const TsStrip *strip = n < timeline->strips->len ? ts_timeline_strip(timeline, n) : NULL;
  if (x < frame->area.x || (strip && strip->kind == TS_STRIP_TRACK))
    return strip && hit_name(timeline, frame, n, hit);
  gboolean found = FALSE;
  if (strip && strip->kind == TS_STRIP_LANE)
    found =
        hit_block(timeline, frame, strip->id, MAX(ts_frame_data_y(frame, y) - strip->top, 0) / TS_TIMELINE_ROW, x, hit);
  else if (strip)
    found = ts_hit_counter(pva_trace_counter(timeline->layout->trace, strip->id), time_at(timeline, frame, x - 0.5),
                           time_at(timeline, frame, x + 0.5), hit);
  return ts_hit_fold(&timeline->axis, frame, x, hit) || found;
}
