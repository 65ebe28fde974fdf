/* Brings a pane's selection into view. */
#include "pva/analysis/trace/blocks.h"
#include "reports/trace/bsp-chart.h"
#include "reports/trace/pane-private.h"

/* Of the view: what a revealed block takes at least, and what it is then given. */
#define NARROWEST_SHARE 0.01
#define REVEALED_SHARE 0.2

guint32 ts_trace_pane_find_run(TsTracePane *self) {
  const GArray *runs = self->scene->layout->trace->runs;
  for (guint n = 0; self->selection.run != PVA_NONE && n < runs->len; n++)
    if (g_array_index(runs, PvaRunSpan, n).id == self->selection.run)
      return n;
  return PVA_NONE;
}

gboolean ts_trace_pane_get_selection_bounds(TsTracePane *self, TsView *bounds) {
  if (self->selection.block.lane != PVA_NONE) {
    *bounds = ts_timeline_block_bounds(timeline_of(self), self->selection.block);
    return TRUE;
  }
  if (!self->scene || ts_trace_pane_find_run(self) == PVA_NONE)
    return FALSE;
  const PvaRunSpan *run = &g_array_index(self->scene->layout->trace->runs, PvaRunSpan, ts_trace_pane_find_run(self));
  *bounds = (TsView){pva_folds_to_x(self->scene->folds, run->start), pva_folds_to_x(self->scene->folds, run->to)};
  return TRUE;
}

/* The selected tile; without one, some of the selection's IPU. */
static void reveal_tile(TsTracePane *self) {
  TsBspPainter *bsp = ts_bsp_chart_get_painter(self->bsp_chart);
  TsFrame frame;
  if (self->selection.block.lane == PVA_NONE || !ts_viewport_get_frame(self->bsp_viewport, &frame))
    return;
  gboolean has_tile = self->selection.tile != PVA_NONE;
  guint32 first = ts_bsp_painter_position(
      bsp, has_tile ? self->selection.tile : pva_block_link(self->scene->layout, self->selection.block).tile);
  double end = first + (has_tile ? 1.0 : pva_report_target(bsp->report)->tiles_per_device);
  if (first != PVA_NONE && (end <= frame.view.y0 || first >= frame.view.y1))
    ts_viewport_reveal(self->bsp_viewport, frame.view.x0, (first + end) / 2);
}

/* Scrolls as little as shows `bounds`, with as much of its lane as fits. */
static void scroll_to(const TsTimeline *timeline, TsView bounds, TsView *view) {
  guint n = ts_timeline_strip_at(timeline, bounds.y0);
  double height = view->y1 - view->y0;
  if (n == timeline->strips->len || bounds.y1 <= bounds.y0 || (bounds.y0 >= view->y0 && bounds.y1 <= view->y1))
    return;
  double lane_top = ts_timeline_strip(timeline, n)->top - TS_TIMELINE_LANE_GAP / 2;
  double top = bounds.y0 < view->y0 ? lane_top : MIN(lane_top, ts_timeline_strip(timeline, n)->bottom - height);
  view->y0 = MAX(top, bounds.y1 - height);
  view->y1 = view->y0 + height;
}

void ts_trace_pane_reveal(TsTracePane *self, TsReveal how) {
  TsView bounds;
  TsFrame frame;
  guint32 lane = self->selection.block.lane;
  if (lane != PVA_NONE && ts_timeline_hides(timeline_of(self), lane)) {
    ts_timeline_unfold(timeline_of(self), lane);
    ts_trace_pane_rearrange(self);
  }
  if (lane != PVA_NONE && how != TS_REVEAL_PAN && timeline_of(self)->is_collapsed[lane]) {
    timeline_of(self)->is_collapsed[lane] = FALSE;
    ts_trace_pane_rearrange(self);
  }
  self->is_awaited = FALSE;
  if (!ts_trace_pane_get_selection_bounds(self, &bounds))
    return;
  if (self->n_ticks < 2 || !gtk_widget_get_mapped(GTK_WIDGET(self)) || !ts_viewport_get_frame(self->viewport, &frame)) {
    self->is_awaited = TRUE;
    self->awaited = how;
    return;
  }
  TsView view = frame.view;
  double length = MAX(bounds.x1 - bounds.x0, 1);
  double span = view.x1 - view.x0;
  gboolean zooms = how == TS_REVEAL_FILL || (how == TS_REVEAL_AROUND && length < span * NARROWEST_SHARE);
  span = zooms ? length / (how == TS_REVEAL_FILL ? 0.96 : REVEALED_SHARE) : span;
  if (zooms || (how != TS_REVEAL_ROW && (bounds.x1 <= view.x0 || bounds.x0 >= view.x1))) {
    view.x0 = (bounds.x0 + bounds.x1 - span) / 2;
    view.x1 = view.x0 + span;
  }
  scroll_to(timeline_of(self), bounds, &view);
  ts_viewport_set_view(self->viewport, view);
  if (how != TS_REVEAL_ROW)
    reveal_tile(self);
}

/* The second tick comes after a layout. */
static gboolean on_tick(GtkWidget *widget, GdkFrameClock *clock, gpointer unused) {
  TsTracePane *self = TS_TRACE_PANE(widget);
  if (self->n_ticks++ == 0)
    return G_SOURCE_CONTINUE;
  self->is_ticking = FALSE;
  if (self->is_awaited)
    ts_trace_pane_reveal(self, self->awaited);
  return G_SOURCE_REMOVE;
}

void ts_trace_pane_await_layout(TsTracePane *self) {
  self->n_ticks = 0;
  if (!self->is_ticking)
    gtk_widget_add_tick_callback(GTK_WIDGET(self), on_tick, NULL, NULL);
  self->is_ticking = TRUE;
}
