#include "reports/trace/pane.h"

#include <math.h>

#include "pva/analysis/trace/blocks.h"
#include "reports/trace/bsp-chart.h"
#include "widgets/chart/chart-export.h"
#include "widgets/controls.h"
#include "widgets/paint/trace/timeline.h"
#include "widgets/pending.h"

/* How the height is shared, in ems: the timeline asks for what it needs, within bounds. */
#define TIMELINE_HEAD_EMS 9
#define MOST_TIMELINE_EMS 26
#define BSP_EMS 15
/* With more IPUs than this, only one starts expanded. */
#define MOST_EXPANDED_IPUS 2
/* Of the view: what a revealed block takes at least, and what it is then given. */
#define NARROWEST_SHARE 0.01
#define REVEALED_SHARE 0.2

struct _TsTracePane {
  AdwBin parent_instance;
  TsPending *frame;
  TsChart *chart;
  TsChart *bsp_chart;
  TsViewport *viewport;
  TsViewport *bsp_viewport;
  PvaScene *scene;
  TsTraceSelection selection;
  gint64 marked_from;
  gint64 marked_to;
  PvaRange marked_positions;
  gboolean is_awaited; /* a revelation, which needs the size */
  guint n_ticks;       /* since it came on screen, or got its first scene */
  TsReveal awaited;
  gboolean is_ticking;
};

G_DEFINE_FINAL_TYPE(TsTracePane, ts_trace_pane, ADW_TYPE_BIN)

static TsTimeline *timeline_of(TsTracePane *self) {
  return (TsTimeline *)ts_viewport_get_painter(self->viewport);
}

static void update_bsp(TsTracePane *self, TsBspPainter *bsp) {
  PvaBlock block = self->selection.block;
  bsp->axis = timeline_of(self)->axis;
  bsp->marked_positions = self->marked_positions;
  bsp->selected_tile = self->selection.tile;
  bsp->selected_lane = block.lane;
  if (block.lane != PVA_NONE) {
    const PvaLaneLayout *lane = &timeline_of(self)->layout->lanes[block.lane];
    bsp->selected_events = pva_block_events(lane, block.id);
    bsp->selected_from = pva_block_from(lane, block.id);
    bsp->selected_to = pva_block_to(lane, block.id);
  }
  ts_viewport_redraw(self->bsp_viewport, FALSE);
}

static void update_painters(TsTracePane *self) {
  TsTimeline *timeline = timeline_of(self);
  if (!timeline)
    return;
  timeline->selection = self->selection.block;
  timeline->selected_run = self->selection.run;
  timeline->axis.marked_from = self->marked_from;
  timeline->axis.marked_to = self->marked_to;
  ts_viewport_redraw(self->viewport, TRUE);
  if (ts_bsp_chart_get_painter(self->bsp_chart))
    update_bsp(self, ts_bsp_chart_get_painter(self->bsp_chart));
}

static void await_layout(TsTracePane *self);

static gboolean starts_collapsed(const PvaScene *scene) {
  return !scene->layout->trace->is_nested && scene->lanes->len > MOST_EXPANDED_IPUS;
}

/* A splitter that was not moved divides its room as its children's frames ask. */
static void share_height(TsTracePane *self) {
  double ems = MIN(timeline_of(self)->base.extent.y1 + TIMELINE_HEAD_EMS, MOST_TIMELINE_EMS);
  gtk_widget_set_size_request(gtk_widget_get_parent(GTK_WIDGET(self->chart)), -1, round(100 * ems / (ems + BSP_EMS)));
  gtk_widget_set_size_request(gtk_widget_get_parent(GTK_WIDGET(self->bsp_chart)), -1,
                              round(100 * BSP_EMS / (ems + BSP_EMS)));
}

static void rearrange(TsTracePane *self) {
  ts_timeline_arrange(timeline_of(self));
  share_height(self);
  ts_viewport_redraw(self->viewport, TRUE);
}

void ts_trace_pane_show(TsTracePane *self, const PvaScene *scene, const char *message) {
  g_autoptr(PvaScene) old = self->scene;
  TsTimeline *timeline = scene ? ts_timeline_new(scene) : NULL;
  PvaBlock *block = &self->selection.block;
  self->scene = pva_scene_ref(scene);
  if (!scene)
    self->selection = TS_SELECT_BLOCK(PVA_NO_BLOCK);
  else if (block->lane != PVA_NONE && block->id & PVA_BLOCK_GROUP && !scene->layout->lanes[block->lane].groups)
    block->id = pva_block_group(&old->layout->lanes[block->lane], block->id)->longest;
  if (scene && old && !pva_same_lanes(scene->lanes, old->lanes))
    self->marked_positions = (PvaRange){0};
  for (guint lane = 0; scene && lane < scene->layout->trace->lanes->len; lane++)
    timeline->is_collapsed[lane] = old ? timeline_of(self)->is_collapsed[lane] : starts_collapsed(scene);
  if (timeline && scene->lanes->len == 1)
    timeline->is_collapsed[g_array_index(scene->lanes, guint, 0)] &= old && old->lanes->len == 1;
  if (timeline)
    ts_timeline_arrange(timeline);
  ts_chart_set_painter(self->chart, timeline ? &timeline->base : NULL);
  ts_bsp_chart_show(self->bsp_chart, scene);
  if (timeline)
    share_height(self);
  ts_pending_say(self->frame, scene ? NULL : message);
  if (!old)
    await_layout(self);
  update_painters(self);
}

const PvaScene *ts_trace_pane_get_scene(TsTracePane *self) {
  return self->scene;
}

TsZoom *ts_trace_pane_get_zoom(TsTracePane *self) {
  return ts_viewport_get_zoom(self->viewport);
}

void ts_trace_pane_set_zoom(TsTracePane *self, TsZoom *zoom) {
  ts_viewport_set_zoom(self->viewport, zoom);
  ts_viewport_set_zoom(self->bsp_viewport, ts_viewport_get_zoom(self->viewport));
}

void ts_trace_pane_hide_entries(TsTracePane *self, const char *const *names) {
  if (self->scene)
    ts_painter_hide(&timeline_of(self)->base, names);
}

void ts_trace_pane_collapse(TsTracePane *self, gboolean collapsed) {

  if (!self->scene)
    return;
  memset(timeline_of(self)->is_collapsed, collapsed, self->scene->layout->trace->lanes->len);
  rearrange(self);
}

TsTraceSelection ts_trace_pane_get_selection(TsTracePane *self) {
  return self->selection;
}

void ts_trace_pane_select(TsTracePane *self, TsTraceSelection selection) {
  self->selection = self->scene ? selection : TS_SELECT_BLOCK(PVA_NO_BLOCK);
  update_painters(self);
}

/* The selected run's place among the trace's, or PVA_NONE. */
static guint32 find_run(TsTracePane *self) {
  const GArray *runs = self->scene->layout->trace->runs;
  for (guint n = 0; self->selection.run != PVA_NONE && n < runs->len; n++)
    if (g_array_index(runs, PvaRunSpan, n).id == self->selection.run)
      return n;
  return PVA_NONE;
}

static gboolean place_selection(TsTracePane *self, TsView *place) {
  if (self->selection.block.lane != PVA_NONE) {
    *place = ts_timeline_place(timeline_of(self), self->selection.block);
    return TRUE;
  }
  if (!self->scene || find_run(self) == PVA_NONE)
    return FALSE;
  const PvaRunSpan *run = &g_array_index(self->scene->layout->trace->runs, PvaRunSpan, find_run(self));
  *place = (TsView){pva_folds_place(self->scene->folds, run->from), pva_folds_place(self->scene->folds, run->to)};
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
  double end = first + (has_tile ? 1.0 : pva_report_target(bsp->report)->tiles_per_ipu);
  if (first != PVA_NONE && (end <= frame.view.y0 || first >= frame.view.y1))
    ts_viewport_reveal(self->bsp_viewport, frame.view.x0, (first + end) / 2);
}

/* As little as shows the place, with as much of its lane as fits. */
static void scroll_to(const TsTimeline *timeline, TsView place, TsView *view) {
  guint nth = ts_timeline_lane_at(timeline, place.y0);
  double height = view->y1 - view->y0;
  if (nth == timeline->lanes->len || place.y1 <= place.y0 || (place.y0 >= view->y0 && place.y1 <= view->y1))
    return;
  double lane_top = timeline->tops[nth] - TS_TIMELINE_LANE_GAP / 2;
  double top = place.y0 < view->y0 ? lane_top : MIN(lane_top, timeline->tops[nth + 1] - height);
  view->y0 = MAX(top, place.y1 - height);
  view->y1 = view->y0 + height;
}

void ts_trace_pane_reveal(TsTracePane *self, TsReveal how) {
  TsView place;
  TsFrame frame;
  guint32 lane = self->selection.block.lane;
  if (lane != PVA_NONE && how != TS_REVEAL_PAN && timeline_of(self)->is_collapsed[lane]) {
    timeline_of(self)->is_collapsed[lane] = FALSE;
    rearrange(self);
  }
  self->is_awaited = FALSE;
  if (!place_selection(self, &place))
    return;
  if (self->n_ticks < 2 || !gtk_widget_get_mapped(GTK_WIDGET(self)) || !ts_viewport_get_frame(self->viewport, &frame)) {
    self->is_awaited = TRUE;
    self->awaited = how;
    return;
  }
  TsView view = frame.view;
  double length = MAX(place.x1 - place.x0, 1);
  double span = view.x1 - view.x0;
  gboolean zooms = how == TS_REVEAL_FILL || (how == TS_REVEAL_AROUND && length < span * NARROWEST_SHARE);
  span = zooms ? length / (how == TS_REVEAL_FILL ? 0.96 : REVEALED_SHARE) : span;
  if (zooms || (how != TS_REVEAL_ROW && (place.x1 <= view.x0 || place.x0 >= view.x1))) {
    view.x0 = (place.x0 + place.x1 - span) / 2;
    view.x1 = view.x0 + span;
  }
  scroll_to(timeline_of(self), place, &view);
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

static void await_layout(TsTracePane *self) {
  self->n_ticks = 0;
  if (!self->is_ticking)
    gtk_widget_add_tick_callback(GTK_WIDGET(self), on_tick, NULL, NULL);
  self->is_ticking = TRUE;
}

static gint64 time_at(TsTracePane *self, double place) {
  return llround(CLAMP(pva_folds_time(self->scene->folds, place), 0, self->scene->layout->trace->duration));
}

static PvaRange positions_of(TsView view) {
  return view.y1 > view.y0 ? (PvaRange){MAX(floor(view.y0), 0), MAX(ceil(view.y1), 0)} : (PvaRange){0};
}

void ts_trace_pane_mark(TsTracePane *self, const TsView *range) {
  range = self->scene ? range : NULL;
  self->marked_from = range ? time_at(self, range->x0) : 0;
  self->marked_to = range ? MAX(time_at(self, range->x1), self->marked_from + 1) : 0;
  self->marked_positions = range ? positions_of(*range) : (PvaRange){0};
  update_painters(self);
}

gboolean ts_trace_pane_is_marked(TsTracePane *self) {
  return self->marked_to > self->marked_from;
}

void ts_trace_pane_describe_range(TsTracePane *self, PvaQuery *query) {
  TsBspPainter *bsp = ts_bsp_chart_get_painter(self->bsp_chart);
  PvaRange positions = self->marked_positions;
  TsView view;
  TsFrame frame;
  query->from = self->marked_from;
  query->to = self->marked_to;
  if (self->scene && !ts_trace_pane_is_marked(self) && ts_zoom_get(ts_trace_pane_get_zoom(self), &view.x0, &view.x1)) {
    query->from = time_at(self, view.x0);
    query->to = MAX(time_at(self, view.x1), 1);
  }
  if (positions.end == 0 && ts_viewport_get_frame(self->bsp_viewport, &frame))
    positions = positions_of(frame.view);
  if (bsp && positions.end > 0 && (positions.first > 0 || positions.end < bsp->base.extent.y1))
    query->tiles = ts_bsp_painter_tiles(bsp, positions);
}

void ts_trace_pane_describe_selection(TsTracePane *self, PvaQuery *query) {
  TsTraceSelection selection = self->selection;
  *query = (PvaQuery){.subject = selection.run == PVA_NONE ? PVA_NO_LINK : PVA_LINK(RUN, selection.run)};
  if (selection.block.lane == PVA_NONE)
    return;
  pva_block_query(self->scene->layout, selection.block, query);
  query->subject.tile = selection.tile != PVA_NONE ? selection.tile : query->subject.tile;
}

static void pick(TsTracePane *self, TsTraceSelection selection) {
  ts_trace_pane_select(self, selection);
  g_signal_emit_by_name(self, "picked");
}

static void pick_run(TsTracePane *self, gint64 n) {
  const GArray *runs = self->scene->layout->trace->runs;
  pick(self,
       (TsTraceSelection){PVA_NO_BLOCK, g_array_index(runs, PvaRunSpan, CLAMP(n, 0, runs->len - 1)).id, PVA_NONE});
}

static void toggle_lane(TsTracePane *self, guint32 lane) {
  timeline_of(self)->is_collapsed[lane] ^= 1;
  rearrange(self);
}

static void mark(TsTracePane *self, const TsView *range) {
  ts_trace_pane_mark(self, range);
  g_signal_emit_by_name(self, "marked", range);
}

static void on_picked(TsTracePane *self, const TsHit *hit, guint flags, TsViewport *viewport) {
  if (ts_hit_lane(hit) != PVA_NONE) {
    toggle_lane(self, ts_hit_lane(hit));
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
  guint32 run = find_run(self);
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
  gint64 n_tiles = pva_report_target(self->scene->layout->report)->tiles_per_ipu;
  gint64 first = lane->lane->ipu * n_tiles;
  gint64 event = pva_block_event(lane, selection.block.id) - pva_lane_event(lane->lane, 0);
  selection.tile = selection.tile == PVA_NONE ? first : CLAMP((gint64)selection.tile + dy, first, first + n_tiles - 1);
  selection.block.id = CLAMP(event + dx, 0, lane->lane->events->len - 1);
  pick(self, selection);
  ts_trace_pane_reveal(self, TS_REVEAL_PAN);
}

static gboolean on_key(TsTracePane *self, guint key, guint code, GdkModifierType state) {
  TsView place;
  key = state & (GDK_CONTROL_MASK | GDK_ALT_MASK) ? 0 : gdk_keyval_to_lower(key);
  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    ts_trace_pane_reveal(self, TS_REVEAL_FILL);
  else if (key == GDK_KEY_m && place_selection(self, &place))
    mark(self, &(TsView){place.x0, place.x1});
  else if (key == GDK_KEY_Escape && ts_trace_pane_is_marked(self))
    mark(self, NULL);
  else if (key == GDK_KEY_space && self->selection.block.lane != PVA_NONE)
    toggle_lane(self, self->selection.block.lane);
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

static void finalize(GObject *object) {
  pva_scene_unref(TS_TRACE_PANE(object)->scene);
  G_OBJECT_CLASS(ts_trace_pane_parent_class)->finalize(object);
}

static void ts_trace_pane_class_init(TsTracePaneClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = finalize;
  g_signal_new("picked", TS_TYPE_TRACE_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("view-changed", TS_TYPE_TRACE_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("marked", TS_TYPE_TRACE_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void ts_trace_pane_init(TsTracePane *self) {
  self->selection = TS_SELECT_BLOCK(PVA_NO_BLOCK);
  self->chart = ts_chart_new();
  self->bsp_chart = ts_bsp_chart_new();
  self->viewport = ts_chart_get_viewport(self->chart);
  self->bsp_viewport = ts_chart_get_viewport(self->bsp_chart);
  ts_chart_set_decorations(self->chart, TRUE, FALSE);
  ts_chart_export_with(self->viewport, self->bsp_viewport);
  ts_trace_pane_set_zoom(self, NULL);
  listen(self, self->viewport, G_CALLBACK(on_stepped));
  listen(self, self->bsp_viewport, G_CALLBACK(on_bsp_stepped));
  self->frame =
      ts_pending_new(ts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->chart), GTK_WIDGET(self->bsp_chart), 0.5));
  adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_OVERLAY, "child", self->frame, NULL));
  g_signal_connect(self, "map", G_CALLBACK(await_layout), NULL);
}

TsTracePane *ts_trace_pane_new(guint side) {
  TsTracePane *self = g_object_new(TS_TYPE_TRACE_PANE, NULL);
  if (side != PVA_NONE)
    gtk_overlay_add_overlay(GTK_OVERLAY(adw_bin_get_child(ADW_BIN(self))),
                            g_object_new(GTK_TYPE_LABEL, "label", side ? "B" : "A", "halign", GTK_ALIGN_START, "valign",
                                         GTK_ALIGN_START, "margin-start", 8, "margin-top", 8, "css-classes",
                                         (const char *[]){"side-badge", side ? "b" : NULL, NULL}, NULL));
  return self;
}
