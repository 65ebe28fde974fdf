#include "pva/model/trace/compilation.h"

#include "pva/model/reader.h"

gboolean pva_report_times_compilation(const PvaReport *report) {
  return pva_report_reader(report)->load_compilation != NULL;
}

static gpointer load_compilation(PvaReport *report, GError **error) {
  if (pva_report_times_compilation(report))
    return pva_report_reader(report)->load_compilation(report, error);
  pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This kind of report does not hold the compiler’s timings."));
  return NULL;
}

const PvaTrace *pva_report_compilation(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Reading the compiler’s timings"), load_compilation, (GDestroyNotify)pva_trace_free,
                               .is_same_for_all_runs = TRUE};
  return pva_report_get(report, &part, error);
}
