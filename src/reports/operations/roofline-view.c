#include "reports/operations/roofline-view.h"

#include "widgets/bindings.h"
#include "widgets/chart/chart.h"
#include "widgets/controls.h"
#include "widgets/paint/roofline-painter.h"
#include "widgets/pending.h"
#include "widgets/simple-widget.h"
#include "widgets/table/table-view.h"

struct _TsRooflineView {
  AdwBin parent_instance;
  TsPending *pending;
  TsChart *chart;
  TsTableView *list;
  PvaLink selected;
};

TS_DEFINE_WIDGET(TsRooflineView, ts_roofline_view, ADW_TYPE_BIN, NULL, {"picked", {G_TYPE_POINTER}})

void ts_roofline_view_select(TsRooflineView *self, PvaLink link) {
  TsViewport *viewport = ts_chart_get_viewport(self->chart);
  self->selected = link;
  ts_table_view_select_link(self->list, link);
  if (!ts_viewport_get_painter(viewport))
    return;
  ts_scatter_select(ts_viewport_get_painter(viewport), link);
  ts_viewport_redraw(viewport, FALSE);
}

static gpointer compute(gpointer question, GCancellable *cancellable, GError **error) {
  PvaRoofline *roofline = pva_roofline_new(question, error);
  return roofline ? ts_roofline_painter_new(roofline) : NULL;
}

static void deliver(gpointer receiver, gpointer question, gpointer painter, const GError *error) {
  TsRooflineView *self = receiver;
  ts_scatter_select(painter, self->selected);
  ts_chart_set_painter(self->chart, painter);
}

void ts_roofline_view_ask(TsRooflineView *self, PvaQuestion *question) {
  static const PvaJob job = {compute, deliver, (GDestroyNotify)pva_question_free, (GDestroyNotify)ts_painter_free};
  ts_table_view_ask(self->list, pva_roofline_table, pva_question_copy(question));
  ts_pending_ask(self->pending, &job, question, self);
}

static void on_picked(TsRooflineView *self, const TsHit *hit) {
  if (hit)
    g_signal_emit_by_name(self, "picked", &hit->link);
}

static void on_row_selected(TsRooflineView *self, guint row) {
  g_signal_emit_by_name(self, "picked", &ts_table_view_get_table(self->list)->rows[row].link);
}

TsRooflineView *ts_roofline_view_new(TsSession *session) {
  TsViewState *state = ts_session_get_state(session);
  TsRooflineView *self = g_object_new(TS_TYPE_ROOFLINE_VIEW, NULL);
  self->chart = ts_chart_new();
  self->selected = PVA_NO_LINK;
  self->list = ts_table_view_new_bound(state, "operations.gains", NULL);
  self->pending = ts_pending_new(GTK_WIDGET(self->chart));
  GtkWidget *split = ts_split_new(GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET(self->pending), GTK_WIDGET(self->list), 0.5);
  adw_bin_set_child(ADW_BIN(self), split);
  ts_bind_saved(state, split, "operations.roofline-split");
  ts_chart_bind(self->chart, state, "operations.roofline", 0);
  g_signal_connect_swapped(ts_chart_get_viewport(self->chart), "picked", G_CALLBACK(on_picked), self);
  g_signal_connect_swapped(self->list, "row-selected", G_CALLBACK(on_row_selected), self);
  return self;
}
