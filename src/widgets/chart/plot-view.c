#include "widgets/chart/plot-view.h"

#include "widgets/paint/series-painter.h"
#include "widgets/pending.h"
#include "widgets/simple-widget.h"

struct _TsPlotView {
  AdwBin parent_instance;
  TsPending *pending;
  PvaPlotAsker asker;
  TsChart *chart;
  PvaIdSet *selection;
  guint32 cursor; /* the point that the arrow keys move from */
  gboolean scale_to_limits;
};

/* Either a question, or a plot to shape again. */
typedef struct {
  PvaPlotFunc func;
  PvaQuestion *question;
  PvaPlot *plot;
  GStrv hidden;
  PvaPlotAsker asker;
} Request;

static void free_request(gpointer data) {
  Request *request = data;
  g_clear_pointer(&request->question, pva_question_free);
  pva_plot_unref(request->plot);
  g_strfreev(request->hidden);
  g_free(request);
}

static gpointer compute(gpointer data, GCancellable *cancellable, GError **error) {
  Request *request = data;
  if (!request->plot)
    request->plot = request->asker(request->question, request->func, cancellable, error);
  return request->plot ? ts_series_painter_new(request->plot, (const char *const *)request->hidden) : NULL;
}

static TsSeriesPainter *get_painter(TsPlotView *self) {
  return (TsSeriesPainter *)ts_viewport_get_painter(ts_chart_get_viewport(self->chart));
}

static void update_painter(TsPlotView *self) {
  TsSeriesPainter *painter = get_painter(self);
  if (!painter)
    return;
  painter->scale_to_limits = self->scale_to_limits;
  ts_series_painter_select(painter, self->selection);
  ts_viewport_redraw(ts_chart_get_viewport(self->chart), FALSE);
}

static void deliver(gpointer receiver, gpointer data, gpointer painter, const GError *error) {
  TsPlotView *self = receiver;
  const PvaPlot *old = ts_plot_view_get_plot(self);
  gboolean keeps_zoom = !old || old->n_points == ((Request *)data)->plot->n_points;
  ts_chart_set_painter(self->chart, painter);
  if (!keeps_zoom)
    ts_viewport_reset(ts_chart_get_viewport(self->chart));
  update_painter(self);
}

static void ask(TsPlotView *self, Request request) {
  static const PvaJob job = {compute, deliver, free_request, (GDestroyNotify)ts_painter_free};
  request.hidden = g_strdupv((GStrv)ts_legend_get_hidden(ts_chart_get_legend(self->chart)));
  ts_pending_ask(self->pending, &job, g_memdup2(&request, sizeof request), self);
}

void ts_plot_view_ask(TsPlotView *self, PvaPlotFunc func, PvaQuestion *question) {
  ask(self, (Request){func, question, .asker = self->asker ? self->asker : pva_question_plot});
}

void ts_plot_view_show(TsPlotView *self, const PvaPlot *plot) {
  ask(self, (Request){.plot = pva_plot_ref(plot)});
}

static void on_legend_changed(TsPlotView *self) {
  if (ts_plot_view_get_plot(self))
    ts_plot_view_show(self, ts_plot_view_get_plot(self));
}

void ts_plot_view_set_asker(TsPlotView *self, PvaPlotAsker asker) {
  self->asker = asker;
}

const PvaPlot *ts_plot_view_get_plot(TsPlotView *self) {
  return get_painter(self) ? get_painter(self)->shape->plot : NULL;
}

TsChart *ts_plot_view_get_chart(TsPlotView *self) {
  return self->chart;
}

void ts_plot_view_select(TsPlotView *self, const PvaIdSet *ids) {
  PvaIdSet *kept = pva_id_set_ref(ids);
  pva_id_set_unref(self->selection);
  self->selection = kept;
  if (!pva_id_set_contains(ids, self->cursor))
    self->cursor = pva_id_set_nth(ids, 0);
  update_painter(self);
  if (ts_plot_view_get_plot(self) && self->cursor != PVA_NONE)
    ts_viewport_reveal(ts_chart_get_viewport(self->chart),
                       pva_plot_position(ts_plot_view_get_plot(self), self->cursor) + 0.5, 0.5);
}

void ts_plot_view_set_scale_to_limits(TsPlotView *self, gboolean scale) {
  self->scale_to_limits = scale;
  update_painter(self);
}

static void choose(TsPlotView *self, guint32 id, gboolean toggle) {
  g_autoptr(PvaIdSet) ids = toggle ? pva_id_set_toggle(self->selection, id) : pva_id_set_new_one(id);
  self->cursor = id;
  ts_plot_view_select(self, ids);
  g_signal_emit_by_name(self, "selected", ids);
}

static void on_picked(TsPlotView *self, const TsHit *hit, guint flags) {
  if (hit)
    choose(self, hit->index, flags & TS_PICK_EXTEND);
}

static void on_stepped(TsPlotView *self, int dx, int dy, guint flags) {
  const PvaPlot *plot = ts_plot_view_get_plot(self);
  if (!plot || plot->n_points == 0 || dx == 0)
    return;
  gint64 position = self->cursor == PVA_NONE ? 0 : (gint64)pva_plot_position(plot, self->cursor) + dx;
  guint32 id = pva_plot_id(plot, CLAMP(position, 0, (gint64)plot->n_points - 1));
  if (flags & TS_PICK_EXTEND && pva_id_set_contains(self->selection, id))
    self->cursor = id;
  else
    choose(self, id, flags & TS_PICK_EXTEND);
}

static void clear(TsPlotView *self) {
  pva_id_set_unref(self->selection);
}

TS_DEFINE_WIDGET(TsPlotView, ts_plot_view, ADW_TYPE_BIN, clear, {"selected", {G_TYPE_POINTER}})

TsPlotView *ts_plot_view_new(void) {
  TsPlotView *self = g_object_new(TS_TYPE_PLOT_VIEW, NULL);
  self->cursor = PVA_NONE;
  self->chart = ts_chart_new();
  self->pending = ts_pending_new(GTK_WIDGET(self->chart));
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->pending));
  g_signal_connect_swapped(ts_chart_get_viewport(self->chart), "picked", G_CALLBACK(on_picked), self);
  g_signal_connect_swapped(ts_chart_get_viewport(self->chart), "stepped", G_CALLBACK(on_stepped), self);
  g_signal_connect_swapped(ts_chart_get_legend(self->chart), "changed", G_CALLBACK(on_legend_changed), self);
  return self;
}
