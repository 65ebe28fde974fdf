#include "pva/model/reader.h"

static int by_offset(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaVariable *)a)->offset, ((const PvaVariable *)b)->offset);
}

PvaVariables *pva_report_read_variables(PvaReport *report, guint32 tile, GError **error) {
  return pva_report_read_variables_of(report, tile, NULL, error);
}

PvaVariables *pva_report_read_variables_of(PvaReport *report, guint32 tile, const PvaIdSet *classes, GError **error) {
  if (!pva_report_require(report, PVA_HAS_VARIABLES, error))
    return NULL;
  guint32 n_tiles = pva_report_target(report)->n_tiles;
  if (tile >= n_tiles) {
    pva_fail(error, PVA_ERROR_USAGE, _("There is no tile %u: they run from 0 to %u."), tile, n_tiles - 1);
    return NULL;
  }
  g_autoptr(PvaVariables) variables = g_atomic_rc_box_new0(PvaVariables);
  *variables = (PvaVariables){tile, g_array_new(FALSE, FALSE, sizeof(PvaVariable)), pva_strings_new(), classes};
  if (!pva_report_reader(report)->read_variables(report, variables, error))
    return NULL;
  variables->wanted_classes = NULL;
  g_array_sort(variables->variables, by_offset);
  return g_steal_pointer(&variables);
}

static void clear(gpointer data) {
  PvaVariables *variables = data;
  g_array_unref(variables->variables);
  pva_strings_free(variables->strings);
}

void pva_variables_unref(PvaVariables *variables) {
  if (variables)
    g_atomic_rc_box_release_full(variables, clear);
}

const PvaVariable *pva_variables_find(const PvaVariables *variables, guint32 id) {
  for (guint i = 0; i < variables->variables->len; i++)
    if (pva_variables_nth(variables, i)->id == id)
      return pva_variables_nth(variables, i);
  return NULL;
}

gint64 pva_variables_covered(const PvaVariables *variables) {
  gint64 covered = 0;
  gint64 reach = 0;
  for (guint i = 0; i < variables->variables->len; i++) {
    const PvaVariable *variable = pva_variables_nth(variables, i);
    gint64 end = variable->offset + variable->bytes;
    covered += MAX(0, end - MAX(reach, variable->offset));
    reach = MAX(reach, end);
  }
  return covered;
}

const char *pva_variable_title(const PvaVariable *variable) {
  return *variable->name ? variable->name : _("(unnamed)");
}
