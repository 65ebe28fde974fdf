#include "widgets/paint/insights/pictures.h"

#include "pva/analysis/insights/changes.h"
#include "pva/analysis/insights/time-verdict.h"
#include "pva/analysis/insights/verdict.h"
#include "widgets/paint/insights/story-painter.h"
#include "widgets/paint/trace/totals-painter.h"

static void add_story(GPtrArray *pictures, const PvaStory *story, const PvaAdviceList *advice) {
  g_ptr_array_add(pictures, ts_story_painter_new(story, 0, TRUE));
  if (advice && advice->items->len > 0)
    g_ptr_array_add(pictures, ts_advice_painter_new(advice));
}

static gboolean add_insights(GPtrArray *pictures, PvaReport *report, GError **error) {
  const PvaVerdict *verdict = pva_report_verdict(report, error);
  if (!verdict)
    return FALSE;
  add_story(pictures, &verdict->story, pva_report_advice(report, NULL));
  const PvaTimeVerdict *time = pva_report_time_verdict(report, NULL);
  if (time)
    add_story(pictures, &time->story, &time->advice);
  return TRUE;
}

static gboolean add_changes(GPtrArray *pictures, PvaReport *a, PvaReport *b, GError **error) {
  g_autoptr(PvaChanges) changes = pva_changes_new(a, b, NULL, error);
  if (!changes)
    return FALSE;
  add_story(pictures, &changes->overall, NULL);
  for (guint kind = 0; kind < PVA_N_ACCOUNTS; kind++)
    if (changes->accounts[kind].applies)
      add_story(pictures, &changes->accounts[kind].story, NULL);
  g_autoptr(PvaQuestion) runs = pva_ask_about_paired_runs(a, b);
  PvaTotals *totals = changes->accounts[changes->time].table ? pva_totals_new(runs, NULL, NULL) : NULL;
  if (totals)
    g_ptr_array_add(pictures, ts_totals_painter_new(totals));
  return TRUE;
}

GPtrArray *ts_insights_pictures(const PvaQuestion *question, GError **error) {
  g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func((GDestroyNotify)ts_painter_free);
  gboolean is_done = question->n_sides == 2 ? add_changes(pictures, question->reports[0], question->reports[1], error)
                                            : add_insights(pictures, question->reports[0], error);
  return is_done ? g_steal_pointer(&pictures) : NULL;
}
