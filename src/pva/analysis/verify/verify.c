#include "pva/analysis/verify/verify.h"

#include "pva/analysis/trace/verify.h"
#include "pva/analysis/verify/memory-sums.h"
#include "pva/model/reader.h"

/* Each pass over the report gives two sums. */
static const struct {
  const char *keys[2];
  PvaFeature feature;
  gboolean (*run)(PvaReport *report, PvaTraceCheck *first, PvaTraceCheck *second, GCancellable *cancellable,
                  GError **error);
} passes[] = {
    {{"tile_totals", "categories"}, PVA_HAS_VARIABLES, pva_verify_variables},
    {{"tile_liveness", "step_liveness"}, PVA_HAS_LIVENESS, pva_verify_liveness},
    {{"timelines", "tile_cycles"}, PVA_HAS_TRACE, pva_trace_verify},
};

static void add_sum(PvaTable *table, const char *key, const PvaTraceCheck *check, const GError *failure) {
  gboolean is_damaged = failure && !g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED);
  gboolean has_run = !failure && check->n_compared > 0;
  const char *result = is_damaged ? "damaged" : !has_run ? "skipped" : check->n_mismatches ? "failed" : "passed";
  const char *detail = failure               ? failure->message
                       : !has_run            ? _("The report does not state these figures twice.")
                       : check->n_mismatches ? check->first_mismatch
                                             : NULL;
  PvaRow *row = PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(key), PVA_TEXT(result),
                              PVA_NUMBER(has_run ? check->n_compared : PVA_MISSING),
                              PVA_NUMBER(has_run ? check->n_mismatches : PVA_MISSING), PVA_TEXT(detail));
  row->marked = is_damaged || (has_run && check->n_mismatches > 0);
}

static gboolean ends_verifying(const GError *failure) {
  return failure && (failure->domain != PVA_ERROR || failure->code == PVA_ERROR_CHANGED ||
                     failure->code == PVA_ERROR_UNREADABLE || failure->code == PVA_ERROR_DISCONNECTED);
}

PvaTable *pva_verify(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"sum", N_("Sum"), PVA_UNIT_TEXT},
      {"result", N_("Result"), PVA_UNIT_TEXT},
      {"compared", N_("Compared"), PVA_UNIT_COUNT},
      {"differences", N_("Differences"), PVA_UNIT_COUNT},
      {"detail", N_("Detail"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
  };
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < G_N_ELEMENTS(passes); i++) {
    PvaTraceCheck checks[2] = {0};
    g_autoptr(GError) failure = NULL;
    if (pva_report_reader(report)->states_sums && pva_report_require(report, passes[i].feature, &failure))
      passes[i].run(report, &checks[0], &checks[1], cancellable, &failure);
    if (ends_verifying(failure)) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return NULL;
    }
    for (guint n = 0; n < G_N_ELEMENTS(checks); n++)
      add_sum(table, passes[i].keys[n], &checks[n], failure);
  }
  return g_steal_pointer(&table);
}
