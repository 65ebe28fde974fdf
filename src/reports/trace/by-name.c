#include "reports/trace/by-name.h"

#include "widgets/chart/chart.h"
#include "widgets/paint/trace/totals-painter.h"
#include "widgets/pending.h"

struct _TsTraceByName {
  AdwBin parent_instance;
  TsPending *pending;
  TsChart *chart;
  TsViewport *viewport;
  char *search;
  GArray *matches; /* guint32: nodes */
  PvaQuestion *question;
};

G_DEFINE_FINAL_TYPE(TsTraceByName, ts_trace_by_name, ADW_TYPE_BIN)

static TsTotalsPainter *painter_of(TsTraceByName *self) {
  return (TsTotalsPainter *)ts_viewport_get_painter(self->viewport);
}

TsChart *ts_trace_by_name_get_chart(TsTraceByName *self) {
  return self->chart;
}

static void apply_search(TsTraceByName *self) {
  TsTotalsPainter *painter = painter_of(self);
  g_array_set_size(self->matches, 0);

  if (!painter)
    return;
  g_free(painter->search);
  painter->search = g_strdup(self->search);
  pva_totals_search(painter->totals, self->search, self->matches);
  ts_viewport_redraw(self->viewport, TRUE);
}

void ts_trace_by_name_search(TsTraceByName *self, const char *text) {
  if (g_strcmp0(text, self->search) == 0)
    return;
  g_free(self->search);
  self->search = g_strdup(text);
  apply_search(self);
}

static gpointer sum(gpointer question, GCancellable *cancellable, GError **error) {
  return pva_totals_new(question, cancellable, error);
}

static void show(gpointer receiver, gpointer question, gpointer totals, const GError *error) {
  TsTraceByName *self = receiver;
  ts_chart_set_painter(self->chart, &ts_totals_painter_new(totals)->base);
  ts_viewport_reset(self->viewport);
  apply_search(self);
  g_signal_emit_by_name(self, "loaded");
}

void ts_trace_by_name_ask(TsTraceByName *self, PvaQuestion *question) {
  static const PvaJob job = {sum, show, (GDestroyNotify)pva_question_free, (GDestroyNotify)pva_totals_free};
  if (pva_question_replace(&self->question, question))
    ts_pending_ask(self->pending, &job, pva_question_copy(question), self);
}

static void pick(TsTraceByName *self, guint32 node, gboolean zooms) {
  TsTotalsPainter *painter = painter_of(self);
  TsFrame frame;
  if (node == PVA_NONE || !ts_viewport_get_frame(self->viewport, &frame))
    return;
  TsView bounds = ts_totals_painter_bounds(painter, node);
  painter->selection = node;
  if (zooms)
    ts_viewport_set_view(self->viewport, (TsView){bounds.x0, bounds.x1, frame.view.y0, frame.view.y1});
  ts_viewport_get_frame(self->viewport, &frame);
  ts_viewport_reveal(self->viewport, CLAMP(frame.view.x0, bounds.x0, bounds.x1), (bounds.y0 + bounds.y1) / 2);
  g_signal_emit_by_name(self, "picked", &pva_totals_node(painter->totals, node)->link);
}

guint ts_trace_by_name_count_matches(TsTraceByName *self) {
  return self->search && *self->search ? self->matches->len : PVA_NONE;
}

void ts_trace_by_name_show_match(TsTraceByName *self, guint match) {
  if (match < self->matches->len)
    pick(self, g_array_index(self->matches, guint32, match), FALSE);
}

static void on_picked(TsTraceByName *self, const TsHit *hit, guint flags) {
  if (hit)
    pick(self, hit->index, (flags & TS_PICK_DOUBLE) != 0);
}

static void on_stepped(TsTraceByName *self, int dx, int dy) {
  if (painter_of(self))
    pick(self, ts_totals_painter_neighbour(painter_of(self), dx, dy), FALSE);
}

static void finalize(GObject *object) {
  g_free(TS_TRACE_BY_NAME(object)->search);
  g_clear_pointer(&TS_TRACE_BY_NAME(object)->question, pva_question_free);
  g_array_unref(TS_TRACE_BY_NAME(object)->matches);
  G_OBJECT_CLASS(ts_trace_by_name_parent_class)->finalize(object);
}

static void ts_trace_by_name_class_init(TsTraceByNameClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = finalize;
  g_signal_new("picked", TS_TYPE_TRACE_BY_NAME, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_signal_new("loaded", TS_TYPE_TRACE_BY_NAME, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ts_trace_by_name_init(TsTraceByName *self) {
  self->matches = g_array_new(FALSE, FALSE, sizeof(guint32));

  self->chart = ts_chart_new();
  self->viewport = ts_chart_get_viewport(self->chart);
  self->pending = ts_pending_new(GTK_WIDGET(self->chart));
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->pending));
  g_object_connect(self->viewport, "swapped-object-signal::picked", on_picked, self, "swapped-object-signal::stepped",
                   on_stepped, self, NULL);
}
