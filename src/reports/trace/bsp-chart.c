#include "reports/trace/bsp-chart.h"

#include "pva/base/loader.h"

#define KEY "ts-bsp-loader"
/* A picture that was asked for this recently is finished although the view has moved on, so that a view that keeps
 * moving still gets pictures. */
#define GRACE_MICROSECONDS 120000

typedef struct {
  TsChart *chart;
  PvaSlot slot;
  PvaBspView asked;
  gint64 asked_at;
  guint idle;
} PictureLoader;

typedef struct {
  PvaReport *report;
  GArray *lanes;
  PvaBspView view;
  TsBspStyle style;
} Request;

TsBspPainter *ts_bsp_chart_get_painter(TsChart *chart) {
  return (TsBspPainter *)ts_viewport_get_painter(ts_chart_get_viewport(chart));
}

static gpointer make_picture(gpointer data, GCancellable *cancellable, GError **error) {
  const Request *request = data;
  return ts_bsp_picture_new(request->report, request->lanes, &request->view, &request->style, cancellable, error);
}

static void free_request(gpointer data) {
  Request *request = data;
  pva_report_unref(request->report);
  g_array_unref(request->lanes);
  g_free(request);
}

static void ask(PictureLoader *loader);

static void show_picture(gpointer receiver, gpointer request, gpointer picture, const GError *error) {
  PictureLoader *loader = receiver;
  TsBspPainter *painter = ts_bsp_chart_get_painter(loader->chart);
  g_free(painter->problem);
  painter->problem = error ? g_strdup(error->message) : NULL;
  ts_viewport_redraw(ts_chart_get_viewport(loader->chart), FALSE);
  if (!picture)
    return;
  ts_bsp_painter_show(painter, picture);
  ask(loader);
}

static void ask(PictureLoader *loader) {
  static const PvaJob job = {make_picture, show_picture, free_request, (GDestroyNotify)ts_bsp_picture_free};
  TsBspPainter *painter = ts_bsp_chart_get_painter(loader->chart);
  TsFrame frame;
  Request request;
  if (!ts_viewport_get_frame(ts_chart_get_viewport(loader->chart), &frame))
    return;
  if (!ts_bsp_painter_wants(painter, &frame, &request.view, &request.style)) {
    pva_slot_drop(&loader->slot);
    return;
  }
  if (loader->slot.open && (ts_bsp_views_equal(&request.view, &loader->asked) ||
                            g_get_monotonic_time() - loader->asked_at < GRACE_MICROSECONDS))
    return;
  request.report = pva_report_ref(painter->report);
  request.lanes = g_array_ref(painter->lanes);
  loader->asked = request.view;
  loader->asked_at = g_get_monotonic_time();
  pva_ask(&loader->slot, &job, g_memdup2(&request, sizeof request), loader);
}

static gboolean on_idle(gpointer data) {
  PictureLoader *loader = data;
  loader->idle = 0;
  ask(loader);
  return G_SOURCE_REMOVE;
}

/* The view also changes during allocation, which is no time to tell the window that something is loading. */
static void on_view_changed(TsChart *chart) {
  PictureLoader *loader = g_object_get_data(G_OBJECT(chart), KEY);
  if (!loader->idle && gtk_widget_get_mapped(GTK_WIDGET(chart)))
    loader->idle = g_idle_add_full(G_PRIORITY_HIGH_IDLE, on_idle, loader, NULL);
}

static void stop(PictureLoader *loader) {
  pva_slot_drop(&loader->slot);
  g_clear_handle_id(&loader->idle, g_source_remove);
}

void ts_bsp_chart_show(TsChart *chart, const PvaScene *scene) {
  TsBspPainter *painter = scene && pva_scene_has_bsp(scene) ? ts_bsp_painter_new(scene) : NULL;
  TsBspPainter *old = ts_bsp_chart_get_painter(chart);
  if (painter && old)
    ts_bsp_painter_inherit(painter, old);
  if (!painter || !old || !pva_same_lanes(painter->lanes, old->lanes))
    stop(g_object_get_data(G_OBJECT(chart), KEY));
  ts_chart_set_painter(chart, painter ? &painter->base : NULL);
  gtk_widget_set_visible(GTK_WIDGET(chart), painter != NULL);
}

TsChart *ts_bsp_chart_new(void) {
  TsChart *chart = ts_chart_new();
  PictureLoader *loader = g_new0(PictureLoader, 1);
  loader->chart = chart;
  g_object_set_data_full(G_OBJECT(chart), KEY, loader, g_free);
  ts_chart_set_decorations(chart, FALSE, FALSE);
  gtk_widget_set_visible(GTK_WIDGET(chart), FALSE);
  gtk_accessible_update_property(
      GTK_ACCESSIBLE(ts_chart_get_viewport(chart)), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      _("W and S zoom, and with Shift they zoom in on the tiles. Up and Down choose a tile, Left and Right a step."),
      -1);
  g_signal_connect_object(ts_chart_get_viewport(chart), "view-changed", G_CALLBACK(on_view_changed), chart,
                          G_CONNECT_SWAPPED);
  g_signal_connect_after(chart, "map", G_CALLBACK(on_view_changed), NULL);
  g_signal_connect_swapped(chart, "unmap", G_CALLBACK(stop), loader);
  return chart;
}
