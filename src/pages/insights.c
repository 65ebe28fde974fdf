/* The Insights page, which for two reports is What Changed. The rankings of insights/largest.h are its tables too. */
#include "pages/pages.h"
#include "pva/analysis/insights/changes.h"
#include "pva/analysis/insights/time-verdict.h"
#include "pva/analysis/insights/verdict.h"
#include "pva/analysis/plan/advice.h"
#include "widgets/paint/insights/story-painter.h"
#include "widgets/paint/trace/totals-painter.h"

static void add_story(GPtrArray *charts, const PvaStory *story, const PvaAdviceList *advice) {
  g_ptr_array_add(charts, ts_story_painter_new(story, 0, TRUE));
  if (advice && advice->items->len > 0)
    g_ptr_array_add(charts, ts_advice_painter_new(advice));
}

static gboolean add_insights(GPtrArray *charts, PvaReport *report, GError **error) {
  const PvaVerdict *verdict = pva_report_verdict(report, error);
  if (!verdict)
    return FALSE;
  add_story(charts, &verdict->story, pva_report_advice(report, NULL));
  const PvaTimeVerdict *time = pva_report_time_verdict(report, NULL);
  if (time)
    add_story(charts, &time->story, &time->advice);
  return TRUE;
}

static gboolean add_changes(GPtrArray *charts, PvaReport *a, PvaReport *b, GError **error) {
  g_autoptr(PvaChanges) changes = pva_changes_new(a, b, NULL, error);
  if (!changes)
    return FALSE;
  add_story(charts, &changes->overall, NULL);
  for (guint kind = 0; kind < PVA_N_ACCOUNTS; kind++)
    if (changes->accounts[kind].applies)
      add_story(charts, &changes->accounts[kind].story, NULL);
  g_autoptr(PvaQuestion) runs = pva_ask_about_paired_runs(a, b);
  PvaTotals *totals = changes->accounts[changes->time].table ? pva_totals_new(runs, NULL, NULL) : NULL;
  if (totals)
    g_ptr_array_add(charts, ts_totals_painter_new(totals));
  return TRUE;
}

static gboolean add_charts(GPtrArray *charts, PvaQuestion *question, GError **error) {
  return question->n_sides == 2 ? add_changes(charts, question->reports[0], question->reports[1], error)
                                : add_insights(charts, question->reports[0], error);
}

static PvaTable *ask_findings(const PvaQuestion *question, PvaTableFunc unused, GCancellable *cancel, GError **error) {
  if (question->n_sides == 2) {
    g_autoptr(PvaChanges) changes = pva_changes_new(question->reports[0], question->reports[1], cancel, error);
    return changes ? pva_changes_list(changes) : NULL;
  }
  const PvaAdviceList *advice = pva_report_advice(question->reports[0], error);
  return advice ? pva_advice_to_table(advice) : NULL;
}

static const TsPageTable tables[] = {{"findings", N_("Insights"), .asker = ask_findings}, {NULL}};

const TsPage ts_insights_page = {"insights",
                                 {N_("Insights"), N_("What Changed")},
                                 {"insights.md", "compare.md"},
                                 .add_charts = add_charts,
                                 .tables = tables};
