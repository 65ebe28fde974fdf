#include <math.h>

#include "pva/analysis/trace/blocks.h"
#include "reports/trace/bsp-chart.h"
#include "reports/trace/pane-private.h"
#include "widgets/bindings.h"
#include "widgets/chart/chart-export.h"
#include "widgets/controls.h"

/* How the height is shared, in ems: the timeline asks for what it needs, within bounds. */
#define TIMELINE_HEAD_EMS 9
#define MOST_TIMELINE_EMS 26
#define BSP_EMS 15
/* With more IPUs than this, only one starts expanded. */
#define MOST_EXPANDED_IPUS 2

G_DEFINE_FINAL_TYPE(TsTracePane, ts_trace_pane, ADW_TYPE_BIN)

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

static gboolean starts_collapsed(const PvaScene *scene, guint lane) {
  return !pva_trace_lane(scene->layout->trace, lane)->is_nested && scene->lanes->len > MOST_EXPANDED_IPUS;
}

/* A splitter that was not moved divides its room as its children's frames ask. */
static void share_height(TsTracePane *self) {
  double ems = MIN(timeline_of(self)->base.extent.y1 + TIMELINE_HEAD_EMS, MOST_TIMELINE_EMS);
  gtk_widget_set_size_request(gtk_widget_get_parent(GTK_WIDGET(self->chart)), -1, round(100 * ems / (ems + BSP_EMS)));
  gtk_widget_set_size_request(gtk_widget_get_parent(GTK_WIDGET(self->bsp_chart)), -1,
                              round(100 * BSP_EMS / (ems + BSP_EMS)));
}

void ts_trace_pane_rearrange(TsTracePane *self) {
  ts_trace_pane_save_folds(self);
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
    timeline->is_collapsed[lane] = old ? timeline_of(self)->is_collapsed[lane] : starts_collapsed(scene, lane);
  if (timeline && old) {
    memcpy(timeline->is_pinned, timeline_of(self)->is_pinned, scene->layout->trace->lanes->len);
    memcpy(timeline->is_folded, timeline_of(self)->is_folded, scene->layout->trace->tracks->len);
  }
  if (timeline && scene->lanes->len == 1)
    timeline->is_collapsed[g_array_index(scene->lanes, guint, 0)] &= old && old->lanes->len == 1;
  if (timeline && !old)
    ts_trace_pane_restore_folds(self, timeline);
  if (timeline)
    ts_timeline_arrange(timeline);
  ts_chart_set_painter(self->chart, timeline ? &timeline->base : NULL);
  ts_bsp_chart_show(self->bsp_chart, scene);
  if (timeline)
    share_height(self);
  ts_pending_say(self->frame, scene ? NULL : message);
  if (!old)
    ts_trace_pane_await_layout(self);
  update_painters(self);
}

void ts_trace_pane_bind(TsTracePane *self, TsViewState *state, guint number) {
  ts_trace_pane_bind_folds(self, state, number);
  ts_chart_bind(self->chart, state, "trace.timeline", number);
  ts_chart_bind(self->bsp_chart, state, "trace.tiles", number);
  ts_bind(state, gtk_widget_get_ancestor(GTK_WIDGET(self->chart), GTK_TYPE_PANED), "trace.pane-split-%u", number);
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
  ts_trace_pane_rearrange(self);
}

TsTraceSelection ts_trace_pane_get_selection(TsTracePane *self) {
  return self->selection;
}

void ts_trace_pane_select(TsTracePane *self, TsTraceSelection selection) {
  self->selection = self->scene ? selection : TS_SELECT_BLOCK(PVA_NO_BLOCK);
  update_painters(self);
}

static gint64 time_at(TsTracePane *self, double x) {
  return llround(CLAMP(pva_folds_to_time(self->scene->folds, x), 0, self->scene->layout->trace->duration));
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

static void finalize(GObject *object) {
  pva_scene_unref(TS_TRACE_PANE(object)->scene);
  g_clear_object(&TS_TRACE_PANE(object)->state);
  g_free(TS_TRACE_PANE(object)->folds_key);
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
  ts_trace_pane_add_input(self);
  self->frame =
      ts_pending_new(ts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->chart), GTK_WIDGET(self->bsp_chart), 0.5));
  adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_OVERLAY, "child", self->frame, NULL));
  g_signal_connect(self, "map", G_CALLBACK(ts_trace_pane_await_layout), NULL);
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
