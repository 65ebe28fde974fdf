/* The Insights page, which for two reports is What Changed. The rankings of insights/largest.h are its tables too. */
#include "pages/document/document.h"
#include "pages/pages.h"
#include "pva/analysis/insights/changes.h"
#include "pva/analysis/insights/largest.h"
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

/* For the worst tile, as the window starts. */
static void write_rankings(TsDocument *document, PvaReport *report) {
  g_autoptr(GPtrArray) scopes = pva_ranking_scopes(report, NULL);
  for (const PvaRanking *ranking = pva_rankings; scopes && ranking < pva_rankings + PVA_N_RANKINGS; ranking++) {
    g_autoptr(PvaTable) table = pva_ranking_applies(ranking, report)
                                    ? ranking->func(report, PVA_QUERY(.tiles = scopes->pdata[0]), NULL, NULL)
                                    : NULL;
    g_autofree char *scope = ranking->is_scoped ? pva_ranking_scope_title(report, scopes->pdata[0]) : NULL;
    g_autofree char *title = g_strjoin(" · ", _(ranking->title), scope, NULL);
    if (table)
      ts_document_add_table(document, title, table);
  }
}

static gboolean write_insights(TsDocument *document, PvaReport *report, GError **error) {
  const PvaVerdict *verdict = pva_report_verdict(report, error);
  if (!verdict)
    return FALSE;
  const PvaAdviceList *advice = pva_report_has(report, PVA_HAS_MEMORY) ? pva_report_advice(report, NULL) : NULL;
  const PvaTimeVerdict *time = pva_report_time_verdict(report, NULL);
  ts_document_add_story(document, &verdict->story);
  if (advice)
    ts_document_add_advice(document, advice);
  if (time) {
    ts_document_add_story(document, &time->story);
    ts_document_add_advice(document, &time->advice);
  }
  if (!document->is_brief)
    write_rankings(document, report);
  return TRUE;
}

static gboolean write_page(TsDocument *document, const PvaQuestion *question, GError **error) {
  if (question->n_sides == 1)
    return write_insights(document, question->reports[0], error);
  g_autoptr(PvaChanges) changes = pva_changes_new(question->reports[0], question->reports[1], NULL, error);
  if (!changes)
    return FALSE;
  ts_document_add_story(document, &changes->overall);
  ts_document_add_table(document, _("Options that differ"), changes->options);
  for (const PvaAccount *account = changes->accounts; account < changes->accounts + PVA_N_ACCOUNTS; account++) {
    if (account->applies)
      ts_document_add_story(document, &account->story);
    if (account->applies && account->table && !document->is_brief)
      ts_document_add_table(document, NULL, account->table);
  }
  ts_document_add(document, TS_BLOCK_SECTION, _("Insights on B"));
  if (!write_insights(document, question->reports[1], error))
    return FALSE;
  if (document->is_brief)
    return TRUE;
  ts_document_add(document, TS_BLOCK_SECTION, _("Insights on A"));
  return write_insights(document, question->reports[0], error);
}

static const TsPageTable tables[] = {{"findings", N_("Insights"), .asker = ask_findings}, {NULL}};

const TsPage ts_insights_page = {"insights",
                                 {N_("Insights"), N_("What Changed")},
                                 {"insights.md", "compare.md"},
                                 .add_charts = add_charts,
                                 .tables = tables,
                                 .write = write_page};
