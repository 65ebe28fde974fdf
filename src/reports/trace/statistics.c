#include "reports/trace/statistics.h"

#include "widgets/chart/chart-export.h"
#include "widgets/chart/chart.h"
#include "widgets/controls.h"
#include "widgets/facts-view.h"
#include "widgets/paint/trace/shares-painter.h"
#include "widgets/pending.h"

#define FACTS "ts-facts"
#define CHART "ts-chart"

typedef struct {
  PvaFacts *facts;
  TsPainter *shares;
} Answer;

static void free_answer(gpointer data) {
  Answer *answer = data;
  pva_facts_unref(answer->facts);
  ts_painter_free(answer->shares);
  g_free(answer);
}

/* A side that has no statistics is left out, since its pane says why. */
static gpointer count(gpointer data, GCancellable *cancellable, GError **error) {
  const PvaQuestion *question = data;
  gboolean is_comparison = question->n_sides > 1;
  g_autoptr(GError) failure = NULL;
  g_autoptr(PvaTraceStats) a = pva_trace_stats_new(question->reports[0], &question->queries[0], cancellable, &failure);
  g_autoptr(PvaTraceStats) b =
      is_comparison ? pva_trace_stats_new(question->reports[1], &question->queries[1], cancellable, NULL) : NULL;
  if (!a && !b) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
  }
  g_autoptr(PvaFacts) facts_a = a ? pva_trace_stats_describe(a, question->reports[0]) : NULL;
  g_autoptr(PvaFacts) facts_b = b ? pva_trace_stats_describe(b, question->reports[1]) : NULL;
  Answer answer = {is_comparison ? pva_facts_join(facts_a, facts_b) : g_steal_pointer(&facts_a),
                   ts_shares_painter_new((PvaTraceStats *[]){a, b}, is_comparison)};
  return g_memdup2(&answer, sizeof answer);
}

static void show(gpointer statistics, gpointer question, gpointer data, const GError *error) {
  Answer *answer = data;
  ts_facts_view_show(g_object_get_data(statistics, FACTS), answer->facts);
  ts_chart_set_painter(g_object_get_data(statistics, CHART), g_steal_pointer(&answer->shares));
  free_answer(answer);
}

void ts_trace_statistics_ask(GtkWidget *statistics, PvaQuestion *question) {
  static const PvaJob job = {count, show, (GDestroyNotify)pva_question_free, free_answer};
  ts_pending_ask(TS_PENDING(statistics), &job, question, statistics);
}

GtkWidget *ts_trace_statistics_new(void) {
  TsFactsView *facts = ts_facts_view_new();
  TsChart *chart = ts_chart_new();
  ts_chart_set_decorations(chart, FALSE, TRUE);
  TsPending *statistics =
      ts_pending_new(ts_split_new(GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET(facts),
                                  ts_chart_export_corner_new(GTK_WIDGET(chart), ts_chart_get_viewport(chart)), 0.6));
  g_object_set_data(G_OBJECT(statistics), FACTS, facts);
  g_object_set_data(G_OBJECT(statistics), CHART, chart);
  return GTK_WIDGET(statistics);
}
