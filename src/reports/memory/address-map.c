#include "reports/memory/address-map.h"

#include "pva/analysis/memory/compare.h"
#include "widgets/chart/chart.h"
#include "widgets/paint/memory/address-painter.h"
#include "widgets/pending.h"
#include "widgets/simple-widget.h"

struct _TsAddressMap {
  GtkBox parent_instance;
  TsSession *session;
  TsPending *pendings[2];
  TsChart *charts[2];
};

static gpointer make_painter(const PvaQuestion *question, guint side, GError **error) {
  g_autoptr(PvaQuestion) matched = pva_question_matched(question, FALSE);
  PvaAddressSpace *space = pva_address_space_new(matched->reports[side], &matched->queries[side], error);
  return space ? ts_address_painter_new(space, matched->n_sides == 2 ? side : PVA_NONE) : NULL;
}

static gpointer compute_a(gpointer question, GCancellable *cancellable, GError **error) {
  return make_painter(question, 0, error);
}

static gpointer compute_b(gpointer question, GCancellable *cancellable, GError **error) {
  return make_painter(question, 1, error);
}

static void deliver(gpointer chart, gpointer question, gpointer painter, const GError *error) {
  TsViewport *viewport = ts_chart_get_viewport(chart);
  TsFrame frame;
  double x;
  double y;
  ts_chart_set_painter(chart, painter);
  if (ts_viewport_get_frame(viewport, &frame) && ts_address_painter_locate(painter, &frame.view, &x, &y))
    ts_viewport_reveal(viewport, x, y);
}

void ts_address_map_ask(TsAddressMap *self, const PvaQuery *query) {
  static const PvaJob jobs[] = {
      {compute_a, deliver, (GDestroyNotify)pva_question_free, (GDestroyNotify)ts_painter_free},
      {compute_b, deliver, (GDestroyNotify)pva_question_free, (GDestroyNotify)ts_painter_free},
  };
  for (guint side = 0; side < G_N_ELEMENTS(jobs) && self->charts[side]; side++)
    ts_pending_ask(self->pendings[side], &jobs[side], ts_session_ask(self->session, query), self->charts[side]);
}

static void on_picked(TsAddressMap *self, const TsHit *hit) {
  g_signal_emit_by_name(self, "chosen", hit ? &hit->link : &PVA_NO_LINK);
}

static void on_stepped(TsAddressMap *self, int dx, int dy, guint flags, TsViewport *viewport) {
  TsAddressPainter *painter = (TsAddressPainter *)ts_viewport_get_painter(viewport);
  PvaLink next = painter && dx ? ts_address_painter_step(painter, dx < 0 ? -1 : 1) : PVA_NO_LINK;
  if (next.kind != PVA_LINK_NONE)
    g_signal_emit_by_name(self, "chosen", &next);
  else if (dy)
    ts_viewport_pan(viewport, 0, -dy * gtk_widget_get_height(GTK_WIDGET(viewport)) / 8.0);
}

TS_DEFINE_WIDGET(TsAddressMap, ts_address_map, GTK_TYPE_BOX, NULL, {"chosen", {G_TYPE_POINTER}})

TsAddressMap *ts_address_map_new(TsSession *session) {
  TsAddressMap *self = g_object_new(TS_TYPE_ADDRESS_MAP, NULL);
  gtk_box_set_homogeneous(GTK_BOX(self), TRUE);
  self->session = session;
  if (!ts_session_concerns(session, PVA_HAS_TILES))
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
  for (guint side = 0; side < ts_session_count_reports(session); side++) {
    self->charts[side] = ts_chart_new();
    self->pendings[side] = ts_pending_new(GTK_WIDGET(self->charts[side]));
    TsViewport *viewport = ts_chart_get_viewport(self->charts[side]);
    if (side)
      ts_viewport_set_zoom(viewport, ts_viewport_get_zoom(ts_chart_get_viewport(self->charts[0])));
    ts_chart_bind(self->charts[side], ts_session_get_state(session), "memory.address-map", side);
    g_signal_connect_swapped(viewport, "picked", G_CALLBACK(on_picked), self);
    g_signal_connect_swapped(viewport, "stepped", G_CALLBACK(on_stepped), self);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->pendings[side]));
  }
  return self;
}
