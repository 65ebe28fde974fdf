/* The Plan page. A file has what it opens with: no change ticked, and the split that is offered first. */
#include "pva/analysis/plan/plan.h"
#include "pages/pages.h"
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

static const TsPageTable tables[] = {{"changes", N_("Changes"), list_choices},
                                     {"roles", N_("Memory by Role"), list_roles},
                                     {"stages", N_("Stages"), list_stages},
                                     {NULL}};

const TsPage ts_plan_page = {
    "plan",           {N_("Plan")},          {"plan.md"}, PVA_HAS_LIVENESS, .add_charts = add_charts,
    .tables = tables, .brief_table = "roles"};
