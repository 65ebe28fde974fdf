#include "pva/model/modules.h"

#include "pva/model/reader.h"

PvaModules *pva_modules_new(void) {
  return g_memdup2(&(PvaModules){g_array_new(FALSE, FALSE, sizeof(PvaModule)), pva_strings_new()}, sizeof(PvaModules));
}

static void free_modules(gpointer data) {
  PvaModules *modules = data;
  g_array_unref(modules->modules);
  pva_strings_free(modules->strings);
  g_free(modules);
}

static gpointer load_modules(PvaReport *report, GError **error) {
  if (pva_report_overview(report)->module)
    return pva_report_reader(report)->load_modules(report, error);
  pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report has no modules."));
  return NULL;
}

const PvaPart pva_modules_part = {N_("Measuring the modules"), load_modules, free_modules,
                                  .is_same_for_all_runs = TRUE};

const PvaModules *pva_report_modules(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_modules_part, error);
}
