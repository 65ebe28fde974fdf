#include "core/tour.h"

#include <json.h>

#include "pva/model/categories.h"
#include "pva/model/debug/debug.h"
#include "pva/model/figures.h"
#include "pva/model/memory.h"
#include "pva/model/programs.h"
#include "pva/model/tensors.h"
#include "pva/model/trace/trace.h"
#include "pva/model/variables.h"

#define N_IDS 24

static void note(Tour *tour, PvaFeature feature, gconstpointer answer, GError *error) {
  g_assert_true(!answer != !error);
  g_assert_true(!error || (*error->message && g_utf8_validate(error->message, -1, NULL)));
  *(answer ? &tour->loaded : &tour->failed) |= feature;
  tour->loaded &= ~tour->failed;
}

Tour tour_parts(PvaReport *report) {
  static const struct {
    PvaFeature feature;
    const PvaPart *part;
  } parts[] = {
      {PVA_HAS_MEMORY, &pva_memory_part},     {PVA_HAS_CATEGORIES, &pva_categories_part},
      {PVA_HAS_LIVENESS, &pva_liveness_part}, {PVA_HAS_LIVENESS, &pva_tensors_part},
      {PVA_HAS_PROGRAMS, &pva_programs_part}, {PVA_HAS_DEBUG, &pva_debug_part},
      {PVA_HAS_TRACE, &pva_trace_part},
  };
  Tour tour = {0};
  for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
    g_autoptr(GError) error = NULL;
    gconstpointer part = pva_report_get(report, parts[i].part, &error);
    if (pva_report_has(report, parts[i].feature))
      note(&tour, parts[i].feature, part, error);
  }
  if (pva_report_has(report, PVA_HAS_VARIABLES)) {
    g_autoptr(GError) error = NULL;
    g_autoptr(PvaVariables) variables = pva_report_read_variables(report, 0, &error);
    note(&tour, PVA_HAS_VARIABLES, variables, error);
  }
  return tour;
}

static void visit_id(PvaReport *report, guint32 id) {
  for (PvaFigure figure = 0; figure < PVA_N_FIGURES; figure++)
    pva_report_sum_figure(report, figure, id, NULL);
  for (PvaIdList list = 0; list <= PVA_IDS_TENSOR_CONTEXTS; list++) {
    g_autoptr(GArray) ids = pva_report_read_ids(report, list, id, NULL);
  }
  g_autoptr(PvaTable) transfers = pva_report_read_transfers(report, id, NULL);
  json_object_put(pva_report_read_context(report, id, NULL));
}

void tour_details(PvaReport *report) {
  for (guint32 id = 0; id < N_IDS; id++)
    visit_id(report, id);
  visit_id(report, PVA_NONE);
  g_autoptr(PvaVariables) variables = pva_report_read_variables(report, pva_report_target(report)->n_tiles - 1, NULL);
  g_assert_true(!variables || pva_variables_covered(variables) >= 0);
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  if (liveness && tensors) {
    g_autoptr(PvaIdSet) tile = pva_id_set_new_one(0);
    g_free(pva_tensors_curve(tensors, liveness, tile, PVA_NONE, NULL));
    g_free(pva_tensors_live_bytes(tensors, liveness, NULL, liveness->peak_step, PVA_ANY_LIVE));
    g_free(pva_liveness_device_curve(liveness, 0));
  }
}
