/* What clicks, drags and keys do in a pane. */
#include "pva/analysis/trace/blocks.h"
#include "reports/trace/pane-private.h"

static void pick(TsTracePane *self, TsTraceSelection selection) {
  ts_trace_pane_select(self, selection);
  g_signal_emit_by_name(self, "picked");
}

static void pick_run(TsTracePane *self, gint64 n) {
  const GArray *runs = self->scene->layout->trace->runs;
  pick(self,
       (TsTraceSelection){PVA_NO_BLOCK, g_array_index(runs, PvaRunSpan, CLAMP(n, 0, runs->len - 1)).id, PVA_NONE});
}

static gboolean is_strip_of(const TsTimeline *timeline, const TsStrip *strip, const guint8 *flag) {
  return flag == ts_strip_fold(timeline, strip) ||
         (strip->kind == TS_STRIP_LANE && flag == &timeline->is_pinned[ts_strip_lane(timeline, strip)]);
}

/* A lane that was pinned, or collapsed while its top was out of view, is followed. */
static void toggle(TsTracePane *self, guint8 *flag) {
  const TsTimeline *timeline = timeline_of(self);
  TsFrame frame;
  if (!flag)
    return;
  *flag ^= 1;
  ts_trace_pane_rearrange(self);
  for (guint n = 0; n < timeline->strips->len; n++) {
    const TsStrip *strip = ts_timeline_strip(timeline, n);
    if (is_strip_of(timeline, strip, flag) && ts_viewport_get_frame(self->viewport, &frame) &&
        strip->top < frame.view.y0)
      ts_viewport_set_view(self->viewport,
                           ts_view_shift(frame.view, 0, strip->top - TS_TIMELINE_LANE_GAP / 2 - frame.view.y0));
  }
}

static void mark(TsTracePane *self, const TsView *range) {
  ts_trace_pane_mark(self, range);
  g_signal_emit_by_name(self, "marked", range);
}

static void on_picked(TsTracePane *self, const TsHit *hit, guint flags, TsViewport *viewport) {
  if (ts_hit_strip(hit) != PVA_NONE) {
    TsTimeline *timeline = timeline_of(self);
    const TsStrip *strip = ts_timeline_strip(timeline, ts_hit_strip(hit));
    gboolean pins = flags & TS_PICK_EXTEND && strip->kind == TS_STRIP_LANE;
    toggle(self, pins ? &timeline->is_pinned[ts_strip_lane(timeline, strip)] : ts_strip_fold(timeline, strip));
    return;
  }
  if (ts_hit_run(hit) != PVA_NONE)
    pick_run(self, ts_hit_run(hit));
  else if (ts_hit_block(hit).lane != PVA_NONE)
    pick(self, (TsTraceSelection){ts_hit_block(hit), PVA_NONE, viewport == self->viewport ? PVA_NONE : hit->link.tile});
  else if (ts_trace_pane_is_marked(self))
    mark(self, NULL);
  if (hit && hit->index != TS_HIT_NOTHING && flags & TS_PICK_DOUBLE)
    ts_trace_pane_reveal(self, TS_REVEAL_FILL);
}

static void on_range_picked(TsTracePane *self, const TsView *range, TsViewport *viewport) {
  TsFrame frame;
  gboolean has_tiles = viewport == self->bsp_viewport && ts_viewport_get_frame(viewport, &frame) &&
                       range->y1 - range->y0 < (frame.view.y1 - frame.view.y0) * 0.999;
  mark(self, has_tiles ? range : &(TsView){range->x0, range->x1});
}

/* Up from the top row leads to the runs, and down from there to the first lane. */
static void on_stepped(TsTracePane *self, int dx, int dy) {
  const PvaScene *scene = self->scene;
  if (!scene)
    return;
  const PvaTrace *trace = scene->layout->trace;
  PvaBlock block = self->selection.block;
  guint32 run = ts_trace_pane_find_run(self);
  if (block.lane != PVA_NONE) {
    PvaBlock next = pva_block_neighbour(scene->layout, scene->lanes, block, dx, dy);
    if (dy < 0 && next.lane == block.lane && next.id == block.id && trace->runs->len > 0)
      pick_run(self, ts_timeline_find_run(trace, pva_block_from(&scene->layout->lanes[block.lane], block.id)));
    else
      pick(self, TS_SELECT_BLOCK(next));
  } else if (run != PVA_NONE && dy <= 0) {
    pick_run(self, (gint64)run + dx);
  } else {
    gint64 time = run != PVA_NONE ? g_array_index(trace->runs, PvaRunSpan, run).from : 0;
    pick(self, TS_SELECT_BLOCK(pva_block_near(scene->layout, scene->lanes, time)));
  }
  ts_trace_pane_reveal(self, TS_REVEAL_PAN);
}

static void on_bsp_stepped(TsTracePane *self, int dx, int dy) {
  TsTraceSelection selection = self->selection;
  if (selection.block.lane == PVA_NONE) {
    on_stepped(self, 0, 1);
    return;
  }
  const PvaLaneLayout *lane = &self->scene->layout->lanes[selection.block.lane];
  gint64 n_tiles = pva_report_target(self->scene->layout->report)->tiles_per_device;
  gint64 first = lane->lane->device * n_tiles;
  gint64 event = pva_block_event(lane, selection.block.id) - pva_lane_event(lane->lane, 0);
  selection.tile = selection.tile == PVA_NONE ? first : CLAMP((gint64)selection.tile + dy, first, first + n_tiles - 1);
  selection.block.id = CLAMP(event + dx, 0, lane->lane->events->len - 1);
  pick(self, selection);
  ts_trace_pane_reveal(self, TS_REVEAL_PAN);
}

static gboolean on_key(TsTracePane *self, guint key, guint code, GdkModifierType state) {
  TsView bounds;
  key = state & (GDK_CONTROL_MASK | GDK_ALT_MASK) ? 0 : gdk_keyval_to_lower(key);
  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    ts_trace_pane_reveal(self, TS_REVEAL_FILL);
  else if (key == GDK_KEY_m && ts_trace_pane_get_selection_bounds(self, &bounds))
    mark(self, &(TsView){bounds.x0, bounds.x1});
  else if (key == GDK_KEY_Escape && ts_trace_pane_is_marked(self))
    mark(self, NULL);
  else if (key == GDK_KEY_space && self->selection.block.lane != PVA_NONE)
    toggle(self, &timeline_of(self)->is_collapsed[self->selection.block.lane]);
  else if (key == GDK_KEY_p && self->selection.block.lane != PVA_NONE)
    toggle(self, &timeline_of(self)->is_pinned[self->selection.block.lane]);
  else
    return FALSE;
  return TRUE;
}

static void on_view_changed(TsTracePane *self) {
  g_signal_emit_by_name(self, "view-changed");
}

static void listen(TsTracePane *self, TsViewport *viewport, GCallback stepped) {
  GtkEventController *keys = gtk_event_controller_key_new();
  gtk_widget_add_controller(GTK_WIDGET(viewport), keys);
  g_signal_connect_object(keys, "key-pressed", G_CALLBACK(on_key), self, G_CONNECT_SWAPPED);
  g_object_connect(viewport, "swapped-object-signal::picked", on_picked, self, "swapped-object-signal::range-picked",
                   on_range_picked, self, "swapped-object-signal::stepped", stepped, self,
                   "swapped-object-signal::view-changed", on_view_changed, self, NULL);
}

void ts_trace_pane_add_input(TsTracePane *self) {
  listen(self, self->viewport, G_CALLBACK(on_stepped));
  listen(self, self->bsp_viewport, G_CALLBACK(on_bsp_stepped));
}
