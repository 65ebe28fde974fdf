#include "pva/analysis/insights/peak.h"

#include "pva/model/categories.h"
#include "pva/model/debug/describe.h"
#include "pva/model/programs.h"

static int largest_first(gconstpointer a, gconstpointer b, gpointer bytes) {
  return PVA_COMPARE(((gint64 *)bytes)[*(const guint32 *)b], ((gint64 *)bytes)[*(const guint32 *)a]);
}

static PvaPeak *find_peak(PvaReport *report, guint32 tile, gboolean of_model, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  const PvaTensors *tensors = liveness ? pva_report_tensors(report, error) : NULL;
  if (!tensors)
    return NULL;
  guint n_holdings;
  const PvaHolding *holdings = pva_tensors_holdings(tensors, tile, &n_holdings);
  if (liveness->n_steps == 0 || n_holdings == 0) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The report does not say what is live there."));
    return NULL;
  }
  g_autoptr(PvaIdSet) tiles = pva_id_set_new_one(tile);
  PvaPeak *peak = g_new(PvaPeak, 1);
  *peak = (PvaPeak){tensors, liveness, tile, holdings, n_holdings};
  peak->live = pva_tensors_curve(tensors, liveness, tiles, PVA_NONE, &peak->always_live);
  for (guint32 step = 0; step < liveness->n_steps; step++)
    peak->live[step] = pva_add(peak->live[step], peak->always_live);
  peak->step = of_model ? pva_liveness_model_peak(liveness, peak->live) : pva_peak_of(peak->live, liveness->n_steps);
  peak->bytes = peak->live[peak->step];
  peak->by_tensor = pva_tensors_live_bytes(tensors, liveness, tiles, peak->step, PVA_ANY_LIVE);
  peak->largest = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 tensor = 0; tensor < tensors->tensors->len; tensor++) {
    if (peak->by_tensor[tensor] > 0 && of_model && pva_tensor_is_profilers(tensors, tensor)) {
      peak->bytes -= peak->by_tensor[tensor];
      peak->by_tensor[tensor] = 0;
    }
    if (peak->by_tensor[tensor] > 0)
      g_array_append_val(peak->largest, tensor);
  }
  g_array_sort_with_data(peak->largest, largest_first, peak->by_tensor);
  return peak;
}

PvaPeak *pva_peak_new(PvaReport *report, guint32 tile, GError **error) {
  return find_peak(report, tile, FALSE, error);
}

PvaPeak *pva_model_peak_new(PvaReport *report, guint32 tile, GError **error) {
  return find_peak(report, tile, TRUE, error);
}

void pva_peak_free(PvaPeak *peak) {
  g_free(peak->live);
  g_free(peak->by_tensor);
  g_array_unref(peak->largest);
  g_free(peak);
}

/* A step without a name takes that of the nearest around it. A device's steps are instructions, whose names mean little
 * without their scope and source line. */
char *pva_peak_describe_step(PvaReport *report, const PvaPeak *peak) {
  const PvaLivenessStep *steps = peak->liveness->steps;
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  const PvaProgram *program = pva_programs_get(programs, steps[peak->step].program);
  if (!program)
    return NULL;
  const char *title = pva_programs_title(programs, steps[peak->step].program);
  if (!pva_report_has(report, PVA_HAS_USER_NAMES)) {
    const PvaDebug *debug = pva_report_debug(report, NULL);
    PvaText buffer;
    const char *scope = pva_debug_scope(debug, program->context);
    const char *source = pva_debug_source(debug, program->context, &buffer);
    return source ? g_strdup_printf("%s (%s)", scope ? scope : title, source) : g_strdup(scope ? scope : title);
  }
  for (guint32 step = peak->step; step != PVA_NONE; step = steps[step].parent)
    if ((program = pva_programs_get(programs, steps[step].program)) && program->name)
      return g_strdup(pva_strings_get(programs->strings, program->name));
  return g_strdup(title);
}

gboolean pva_tensor_is_users(PvaReport *report, const PvaTensors *tensors, guint32 tensor) {
  const PvaTensor *found = pva_tensors_get(tensors, tensor);
  if (!found || pva_tensor_is_profilers(tensors, tensor) || found->name[0] == '<')
    return FALSE;
  const PvaCategories *categories = pva_report_categories(report, NULL);
  return found->context != 0 || !categories || pva_categories_find(categories, found->name) == PVA_NONE;
}

gboolean pva_type_is_float32(const char *element_type) {
  static const char *const spellings[] = {"float", "f32", "float32"};
  for (guint i = 0; element_type && i < G_N_ELEMENTS(spellings); i++)
    if (g_ascii_strcasecmp(element_type, spellings[i]) == 0)
      return TRUE;
  return FALSE;
}
