#include "reports/trace/bsp-chart.h"

#include "pva/base/loader.h"

#define KEY "ts-bsp-supply"
/* A picture that was asked for this recently is finished although the view has moved on, so that a view that keeps
 * moving still gets pictures. */
#define GRACE_MICROSECONDS 120000

typedef struct {
  TsChart *chart;
  PvaSlot slot;
  PvaBspView asked;
  gint64 asked_at;
  guint idle;
} Supply;

typedef struct {
  PvaReport *report;
  GArray *lanes;
  PvaBspView view;
  TsBspStyle style;
} Order;

TsBspPainter *ts_bsp_chart_get_painter(TsChart *chart) {
  return (TsBspPainter *)ts_viewport_get_painter(ts_chart_get_viewport(chart));
}

static gpointer make_picture(gpointer data, GCancellable *cancellable, GError **error) {
  const Order *order = data;
  return ts_bsp_picture_new(order->report, order->lanes, &order->view, &order->style, cancellable, error);
}

static void free_order(gpointer data) {
  Order *order = data;
  pva_report_unref(order->report);
  g_array_unref(order->lanes);
  g_free(order);
}

static void ask(Supply *supply);

static void show_picture(gpointer receiver, gpointer order, gpointer picture, const GError *error) {
  Supply *supply = receiver;
  TsBspPainter *painter = ts_bsp_chart_get_painter(supply->chart);
  g_free(painter->problem);
  painter->problem = error ? g_strdup(error->message) : NULL;
  ts_viewport_redraw(ts_chart_get_viewport(supply->chart), FALSE);
  if (!picture)
    return;
  ts_bsp_painter_show(painter, picture);
  ask(supply);
}

static void ask(Supply *supply) {
  static const PvaJob job = {make_picture, show_picture, free_order, (GDestroyNotify)ts_bsp_picture_free};
  TsBspPainter *painter = ts_bsp_chart_get_painter(supply->chart);
  TsFrame frame;
  Order order;
  if (!ts_viewport_get_frame(ts_chart_get_viewport(supply->chart), &frame))
    return;
  if (!ts_bsp_painter_wants(painter, &frame, &order.view, &order.style)) {
    pva_slot_drop(&supply->slot);
    return;
  }
  if (supply->slot.open && (ts_bsp_views_equal(&order.view, &supply->asked) ||
                            g_get_monotonic_time() - supply->asked_at < GRACE_MICROSECONDS))
    return;
  order.report = pva_report_ref(painter->report);
  order.lanes = g_array_ref(painter->lanes);
  supply->asked = order.view;
  supply->asked_at = g_get_monotonic_time();
  pva_ask(&supply->slot, &job, g_memdup2(&order, sizeof order), supply);
}

static gboolean on_idle(gpointer data) {
  Supply *supply = data;
  supply->idle = 0;
  ask(supply);
  return G_SOURCE_REMOVE;
}

/* The view also changes during allocation, which is no time to tell the window that something is loading. */
static void on_view_changed(TsChart *chart) {
  Supply *supply = g_object_get_data(G_OBJECT(chart), KEY);
  if (!supply->idle && gtk_widget_get_mapped(GTK_WIDGET(chart)))
    supply->idle = g_idle_add_full(G_PRIORITY_HIGH_IDLE, on_idle, supply, NULL);
}

static void stop(Supply *supply) {
  pva_slot_drop(&supply->slot);
  g_clear_handle_id(&supply->idle, g_source_remove);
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
  Supply *supply = g_new0(Supply, 1);
  supply->chart = chart;
  g_object_set_data_full(G_OBJECT(chart), KEY, supply, g_free);
  ts_chart_set_decorations(chart, FALSE, FALSE);
  gtk_widget_set_visible(GTK_WIDGET(chart), FALSE);
  gtk_accessible_update_property(
      GTK_ACCESSIBLE(ts_chart_get_viewport(chart)), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      _("W and S zoom, and with Shift they zoom in on the tiles. Up and Down choose a tile, Left and Right a step."),
      -1);
  g_signal_connect_object(ts_chart_get_viewport(chart), "view-changed", G_CALLBACK(on_view_changed), chart,
                          G_CONNECT_SWAPPED);
  g_signal_connect_after(chart, "map", G_CALLBACK(on_view_changed), NULL);
  g_signal_connect_swapped(chart, "unmap", G_CALLBACK(stop), supply);
  return chart;
}
