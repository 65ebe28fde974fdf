/* The tree of tracks in a timeline: which strips it has, from the top, and their names. */
#include <math.h>

#include "widgets/paint/trace/timeline.h"

#define COUNTER_ROWS 2

typedef struct {
  TsTimeline *timeline;
  const PvaTrace *trace;
  guint8 *has_strip; /* by track */
  double bottom;
} Arranger;

static double add_strip(Arranger *arranger, TsStripKind kind, guint32 id, guint depth, guint n_rows) {
  TsStrip strip = {kind, id, depth, arranger->bottom};
  strip.bottom = arranger->bottom += n_rows * TS_TIMELINE_ROW + (kind == TS_STRIP_TRACK ? 0 : TS_TIMELINE_LANE_GAP);
  g_array_append_val(arranger->timeline->strips, strip);
  return strip.top;
}

/* Gives a track and those above it their strips, with their counters, unless they have them. Returns the depth of what
 * it holds, or PVA_NONE if that is folded away. */
static guint open_track(Arranger *arranger, guint32 track) {
  if (track == PVA_NONE)
    return 0;
  guint depth = open_track(arranger, pva_trace_track(arranger->trace, track)->parent);
  gboolean is_folded = depth == PVA_NONE || arranger->timeline->is_folded[track];
  if (depth != PVA_NONE && !arranger->has_strip[track]) {
    add_strip(arranger, TS_STRIP_TRACK, track, depth, 1);
    for (guint i = 0; !is_folded && i < arranger->trace->counters->len; i++)
      if (pva_trace_counter(arranger->trace, i)->parent == track)
        add_strip(arranger, TS_STRIP_COUNTER, i, depth + 1, COUNTER_ROWS);
  }
  arranger->has_strip[track] = TRUE;
  return is_folded ? PVA_NONE : depth + 1;
}

/* A lane that is folded away gets the top of its track's strip. */
static void add_lane(Arranger *arranger, guint nth) {
  TsTimeline *timeline = arranger->timeline;
  guint index = g_array_index(timeline->lanes, guint, nth);
  guint depth = timeline->is_pinned[index] ? 0 : open_track(arranger, pva_trace_lane(arranger->trace, index)->parent);
  guint n_rows = timeline->is_collapsed[index] ? 1 : MAX(timeline->layout->lanes[index].rows->len, 1);
  timeline->tops[nth] = depth == PVA_NONE ? ts_timeline_strip(timeline, timeline->strips->len - 1)->top
                                          : add_strip(arranger, TS_STRIP_LANE, nth, depth, n_rows);
}

void ts_timeline_arrange(TsTimeline *timeline) {
  const PvaTrace *trace = timeline->layout->trace;
  g_autofree guint8 *has_strip = g_new0(guint8, trace->tracks->len + 1);
  Arranger arranger = {timeline, trace, has_strip, TS_TIMELINE_LANE_GAP / 2};
  g_array_set_size(timeline->strips, 0);
  for (int pinned = TRUE; pinned >= FALSE; pinned--)
    for (guint nth = 0; nth < timeline->lanes->len; nth++)
      if (timeline->is_pinned[g_array_index(timeline->lanes, guint, nth)] == pinned)
        add_lane(&arranger, nth);
  for (guint i = 0; timeline->lanes->len == trace->lanes->len && i < trace->counters->len; i++)
    open_track(&arranger, pva_trace_counter(trace, i)->parent);
  timeline->tops[timeline->lanes->len] = arranger.bottom;
  timeline->base.extent = (TsView){0, pva_folds_to_x(timeline->axis.folds, trace->duration), 0, arranger.bottom};
}

guint ts_timeline_strip_at(const TsTimeline *timeline, double y) {
  guint low = 0;
  for (guint high = timeline->strips->len; low < high;) {
    guint middle = low + (high - low) / 2;
    if (ts_timeline_strip(timeline, middle)->bottom <= y)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

gboolean ts_timeline_hides(const TsTimeline *timeline, guint lane) {
  const PvaTrace *trace = timeline->layout->trace;
  guint32 track = timeline->is_pinned[lane] ? PVA_NONE : pva_trace_lane(trace, lane)->parent;
  while (track != PVA_NONE && !timeline->is_folded[track])
    track = pva_trace_track(trace, track)->parent;
  return track != PVA_NONE;
}

void ts_timeline_unfold(TsTimeline *timeline, guint lane) {
  const PvaTrace *trace = timeline->layout->trace;
  for (guint32 id = pva_trace_lane(trace, lane)->parent; id != PVA_NONE; id = pva_trace_track(trace, id)->parent)
    timeline->is_folded[id] = FALSE;
}

const char *ts_strip_name(const TsTimeline *timeline, const TsStrip *strip) {
  const PvaTrace *trace = timeline->layout->trace;
  if (strip->kind == TS_STRIP_LANE)
    return strip->depth ? pva_trace_lane(trace, ts_strip_lane(timeline, strip))->name
                        : pva_trace_lane(trace, ts_strip_lane(timeline, strip))->title;
  return strip->kind == TS_STRIP_TRACK ? pva_trace_track(trace, strip->id)->name
                                       : pva_trace_counter(trace, strip->id)->name;
}

guint8 *ts_strip_fold(const TsTimeline *timeline, const TsStrip *strip) {
  if (strip->kind == TS_STRIP_COUNTER ||
      (strip->kind == TS_STRIP_LANE && timeline->layout->lanes[ts_strip_lane(timeline, strip)].rows->len <= 1))
    return NULL;
  return strip->kind == TS_STRIP_TRACK ? &timeline->is_folded[strip->id]
                                       : &timeline->is_collapsed[ts_strip_lane(timeline, strip)];
}

void ts_paint_strip_name(const TsTimeline *timeline, TsCanvas *canvas, const TsFrame *frame, const TsStrip *strip) {
  const TsTheme *theme = frame->theme;
  double height = round(TS_TIMELINE_ROW * theme->em) - 1;
  double top = round(ts_frame_y(frame, strip->top));
  gboolean is_track = strip->kind == TS_STRIP_TRACK;
  double bottom = is_track ? top + height : round(ts_frame_y(frame, strip->bottom - TS_TIMELINE_LANE_GAP / 2));
  double middle = MAX(top, MIN(frame->area.y, bottom - height)) + height / 2;
  double indent = theme->em * TS_TIMELINE_INDENT * strip->depth;
  double size = theme->em * 0.28;
  if (is_track)
    ts_canvas_fill(canvas, (TsRect){0, top, frame->area.x + frame->area.width, height},
                   ts_color_fade(theme->text, 0.06));
  else
    ts_canvas_fill(canvas, (TsRect){0, bottom - 1, frame->width, 1}, theme->grid);
  if (ts_strip_fold(timeline, strip)) {
    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, indent + theme->em * 0.85, middle);
    cairo_rotate(canvas->cr, *ts_strip_fold(timeline, strip) ? 0 : G_PI / 2);
    cairo_move_to(canvas->cr, -size, -size * 1.2);
    cairo_line_to(canvas->cr, size, 0);
    cairo_line_to(canvas->cr, -size, size * 1.2);
    ts_canvas_color(canvas, theme->dim_text);
    cairo_fill(canvas->cr);
    cairo_restore(canvas->cr);
  }
  ts_canvas_text(canvas, ts_strip_name(timeline, strip), indent + theme->em * 1.5, middle,
                 frame->area.x + (is_track ? frame->area.width : 0) - indent - theme->em * 1.7, TS_TEXT_START,
                 theme->text);
}
