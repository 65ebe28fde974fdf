/* The arrows between the selected step and what it launched, or was launched by. */
#include <math.h>

#include "pva/analysis/trace/blocks.h"
#include "widgets/paint/trace/timeline.h"

#define MAX_ARROWS 8

static void find_arrows(TsTimeline *timeline) {
  const PvaTraceLayout *layout = timeline->layout;
  const PvaTrace *trace = layout->trace;
  PvaBlock selection = timeline->arrows_of = timeline->selection;
  guint32 step = pva_block_event(&layout->lanes[selection.lane], selection.id)->step;
  g_array_set_size(timeline->arrows, 0);
  for (guint i = 0; i < trace->flows->len && timeline->arrows->len < MAX_ARROWS; i++) {
    PvaStepFlow flow = g_array_index(trace->flows, PvaStepFlow, i);
    if (flow.from != step && flow.to != step)
      continue;
    PvaBlock other =
        pva_trace_locate(layout->report, trace, PVA_LINK(TRACE_STEP, flow.to == step ? flow.from : flow.to));
    TsArrow arrow = flow.to == step ? (TsArrow){other, selection} : (TsArrow){selection, other};
    if (other.lane != PVA_NONE)
      g_array_append_val(timeline->arrows, arrow);
  }
}

static void paint_arrow(const TsTimeline *timeline, TsCanvas *canvas, const TsFrame *frame, TsArrow arrow) {
  TsView from = ts_timeline_block_bounds(timeline, arrow.from);
  TsView to = ts_timeline_block_bounds(timeline, arrow.to);
  if (MAX(from.y0, to.y0) >= timeline->base.extent.y1)
    return;
  /* Far beyond the view, cairo's coordinates would overflow. */
  double x0 = CLAMP(ts_frame_x(frame, from.x0), -1e5, 1e5);
  double x1 = CLAMP(ts_frame_x(frame, to.x0), -1e5, 1e5);
  double y0 = CLAMP(ts_frame_y(frame, (from.y0 + from.y1) / 2), -1e5, 1e5);
  double y1 = CLAMP(ts_frame_y(frame, (to.y0 + to.y1) / 2), -1e5, 1e5);
  double size = frame->theme->em * 0.55;
  cairo_t *cr = canvas->cr;
  ts_canvas_color(canvas, frame->theme->text);
  cairo_set_line_width(cr, 1.2);
  cairo_move_to(cr, x0, y0);
  cairo_line_to(cr, x1, y1);
  cairo_stroke(cr);
  cairo_save(cr);
  cairo_translate(cr, x1, y1);
  cairo_rotate(cr, atan2(y1 - y0, x1 - x0));
  cairo_move_to(cr, 0, 0);
  cairo_line_to(cr, -size, -size / 2);
  cairo_line_to(cr, -size, size / 2);
  cairo_fill(cr);
  cairo_restore(cr);
}

void ts_paint_flows(TsTimeline *timeline, TsCanvas *canvas, const TsFrame *frame) {
  if (ts_hit_index(timeline->arrows_of) != ts_hit_index(timeline->selection))
    find_arrows(timeline);
  ts_canvas_push_clip(canvas, frame->area);
  for (guint i = 0; i < timeline->arrows->len; i++)
    paint_arrow(timeline, canvas, frame, g_array_index(timeline->arrows, TsArrow, i));
  cairo_restore(canvas->cr);
}
