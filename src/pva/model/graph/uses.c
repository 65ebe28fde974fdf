#include "pva/model/graph/uses.h"

#include "pva/model/programs.h"
#include "pva/model/reader.h"

PvaUses *pva_report_read_uses(PvaReport *report, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, error);
  if (!programs || !pva_report_require(report, PVA_HAS_VARIABLES, error))
    return NULL;
  g_autoptr(PvaUses) uses = g_new(PvaUses, 1);
  *uses = (PvaUses){g_array_new(FALSE, FALSE, sizeof(PvaPieces)), g_array_new(FALSE, FALSE, sizeof(PvaUse)),
                    g_new0(PvaRange, programs->n_programs + 1), PVA_NONE, pva_strings_new()};
  return pva_report_reader(report)->read_uses(report, uses, error) ? g_steal_pointer(&uses) : NULL;
}

void pva_uses_free(PvaUses *uses) {
  g_array_unref(uses->pieces);
  g_array_unref(uses->uses);
  g_free(uses->of_program);
  pva_strings_free(uses->strings);
  g_free(uses);
}
