/* The Plan page. A picture or a table has what it opens with: no change ticked, and the split that is offered first.
 * A document has what each query asks for: the flags in `text`, `capacity`, the number of stages in `mode`, and their
 * first layers in `ids`. */
#include "pva/analysis/plan/plan.h"
#include "pages/document/document.h"
#include "pages/pages.h"
#include "pva/analysis/pipeline/settings.h"
#include "pva/analysis/plan/advice.h"
#include "widgets/paint/series-painter.h"
#include "widgets/paint/split-painter.h"

static gboolean add_charts(GPtrArray *charts, PvaQuestion *question, GError **error) {
  g_autoptr(GError) failure = NULL;
  for (guint side = 0; side < question->n_sides; side++) {
    PvaReport *report = question->reports[side];
    g_autoptr(PvaPlan) plan = pva_plan_new(report, &(PvaPlanRequest){0}, PVA_NONE, NULL, failure ? NULL : &failure);
    PvaSplit *split = pva_split_new(report, 0, 0, NULL);
    if (plan)
      g_ptr_array_add(charts, ts_series_painter_new(plan->curve, NULL));
    if (split)
      g_ptr_array_add(charts, ts_split_painter_new(split));
  }
  if (charts->len == 0)
    g_propagate_error(error, g_steal_pointer(&failure));
  return charts->len > 0;
}

static PvaTable *list_choices(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaAdviceList) choices = pva_plan_choices(report, &(PvaPlanRequest){0}, cancellable, error);
  return choices ? pva_advice_to_table(choices) : NULL;
}

static PvaTable *list_roles(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaPlan) plan = pva_plan_new(report, &(PvaPlanRequest){0}, PVA_NONE, cancellable, error);
  return plan ? pva_table_ref(plan->roles) : NULL;
}

static PvaTable *list_stages(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaSplit) split = pva_split_new(report, 0, 0, error);
  return split ? pva_split_to_table(split) : NULL;
}

static gboolean write_plan(TsDocument *document, PvaReport *report, const PvaQuery *query, GError **error) {
  g_auto(PvaPlanRequest) request = {.capacity = query->capacity};
  g_autoptr(PvaPlan) plan = pva_plan_request_parse(&request, query->text, error)
                                ? pva_plan_new(report, &request, PVA_NONE, NULL, error)
                                : NULL;
  if (!plan)
    return FALSE;
  /* The roles divide the peak as the story's shares do, before and after. */
  g_array_set_size(plan->story.shares, 0);
  if (!document->is_brief)
    ts_document_add_story(document, &plan->story);
  ts_document_add_chart(document, (TsPainter *)ts_series_painter_new(plan->curve, NULL));
  ts_document_add_table(document, _("Memory by Role"), plan->roles);
  g_autoptr(PvaAdviceList) choices =
      plan->changes->items->len || document->is_brief ? NULL : pva_plan_choices(report, &request, NULL, NULL);
  ts_document_add_advice(document, choices ? choices : plan->changes);
  return TRUE;
}

static gboolean write_split(TsDocument *document, PvaReport *report, const PvaQuery *query) {
  const PvaLayers *layers = pva_report_layers(report, NULL);
  PvaSplit *split = layers ? pva_split_new(report, MIN(query->mode, layers->n_layers), query->capacity, NULL) : NULL;
  if (!split)
    return FALSE;
  pva_split_move_all(split, query->ids);
  g_autofree char *headline = pva_split_headline(split);
  g_auto(GStrv) findings = pva_split_findings(split);
  g_autoptr(PvaTable) stages = pva_split_to_table(split);
  g_autofree char *settings = pva_split_settings(split);
  ts_document_add(document, TS_BLOCK_HEADLINE, headline);
  for (GStrv finding = findings; *finding; finding++)
    ts_document_add(document, TS_BLOCK_ITEM, *finding);
  if (query->text && *query->text)
    ts_document_add(document, TS_BLOCK_ITEM, _("The split is of the model as it was compiled, without the changes."));
  ts_document_add_chart(document, (TsPainter *)ts_split_painter_new(split));
  ts_document_add_table(document, NULL, stages);
  ts_document_add(document, TS_BLOCK_CODE, settings);
  return TRUE;
}

/* The whole report takes only the curve and the roles, and of two reports B's, as it takes B's Insights. */
static gboolean write_page(TsDocument *document, const PvaQuestion *question, GError **error) {
  g_autoptr(GError) first = NULL;
  gboolean has_any = FALSE;
  for (guint side = document->is_brief ? question->n_sides - 1 : 0; side < question->n_sides; side++) {
    g_autoptr(GError) failure = NULL;
    guint start = document->blocks->len;
    gboolean has_plan = write_plan(document, question->reports[side], &question->queries[side], &failure);
    if ((!document->is_brief && write_split(document, question->reports[side], &question->queries[side])) || has_plan) {
      has_any = TRUE;
      ts_document_insert(document, start, TS_BLOCK_NOTE, failure ? failure->message : NULL);
      if (question->n_sides == 2)
        ts_document_insert(document, start, TS_BLOCK_HEADLINE, side ? _("Plan for B") : _("Plan for A"));
    } else if (!first) {
      first = g_steal_pointer(&failure);
    }
  }
  if (!has_any)
    g_propagate_error(error, g_steal_pointer(&first));
  return has_any;
}

static const TsPageTable tables[] = {{"changes", N_("Changes"), list_choices},
                                     {"roles", N_("Memory by Role"), list_roles},
                                     {"stages", N_("Stages"), list_stages},
                                     {NULL}};

const TsPage ts_plan_page = {
    "plan",           {N_("Plan")},       {"plan.md"}, PVA_HAS_LIVENESS, .add_charts = add_charts,
    .tables = tables, .write = write_page};
