#include "pva/analysis/verify/memory-sums.h"

#include "pva/model/categories.h"
#include "pva/model/memory.h"
#include "pva/model/tensors.h"
#include "pva/model/variables.h"

/* An absent part leaves its sum with nothing to compare; a damaged one fails. */
static gboolean get_if_recorded(PvaReport *report, const PvaPart *part, gconstpointer *value, GError **error) {
  g_autoptr(GError) failure = NULL;
  *value = pva_report_get(report, part, &failure);
  if (*value || g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED))
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}

static void check_measure(PvaTraceCheck *check, const PvaMemory *memory, PvaMemoryMeasure measure, guint32 tile,
                          gint64 rebuilt) {
  /* A column that the file lacks is not checked, but a null in one that it has counts as a difference. */
  if (memory && memory->totals[measure] != PVA_MISSING)
    pva_trace_check(check, memory->bytes[measure][tile], rebuilt, _("Tile %u, %s"), tile,
                    pva_memory_measures[measure].key);
}

static void check_totals(PvaTraceCheck *check, const PvaMemory *memory, const PvaVariables *variables) {
  gint64 end = 0;
  for (guint i = 0; i < variables->variables->len; i++)
    end = MAX(end, pva_variables_nth(variables, i)->offset + pva_variables_nth(variables, i)->bytes);
  check_measure(check, memory, PVA_MEMORY_TOTAL, variables->tile, pva_variables_covered(variables));
  check_measure(check, memory, PVA_MEMORY_TOTAL_WITH_GAPS, variables->tile, end);
}

static void check_categories(PvaTraceCheck *check, const PvaCategories *categories, const PvaVariables *variables) {
  g_autoptr(PvaIdSet) tile = pva_id_set_new_one(variables->tile);
  g_autofree gint64 *sums = g_new0(gint64, categories->n_categories + 1);
  gint64 stated_total = 0;
  gint64 total = 0;
  for (guint i = 0; i < variables->variables->len; i++) {
    const PvaVariable *variable = pva_variables_nth(variables, i);
    gint64 *sum = &sums[MIN(variable->category, categories->n_categories)];
    *sum = pva_add(*sum, variable->bytes);
    total = pva_add(total, variable->bytes);
  }
  /* Unless every variable's category is known, only the total can be compared. */
  gboolean is_sorted = sums[categories->n_categories] == 0;
  for (guint id = 0; id < categories->n_categories; id++) {
    const PvaCategory *category = &categories->categories[id];
    gint64 stated = pva_category_sum(category, tile);
    stated_total = pva_add(stated_total, stated);
    if (is_sorted && category->description && (stated || sums[id]))
      pva_trace_check(check, stated, sums[id], _("Tile %u, %s"), variables->tile, category->name);
  }
  pva_trace_check(check, stated_total, total, _("Tile %u, all categories"), variables->tile);
}

gboolean pva_verify_variables(PvaReport *report, PvaTraceCheck *totals, PvaTraceCheck *categories,
                              GCancellable *cancellable, GError **error) {
  gconstpointer memory;
  gconstpointer stated;
  if (!get_if_recorded(report, &pva_memory_part, &memory, error) ||
      !get_if_recorded(report, &pva_categories_part, &stated, error))
    return FALSE;
  for (guint32 tile = 0; tile < pva_report_target(report)->n_tiles; tile++) {
    g_autoptr(PvaVariables) variables = pva_report_read_variables(report, tile, error);
    if (!variables || g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    check_totals(totals, memory, variables);
    if (stated)
      check_categories(categories, stated, variables);
  }
  return TRUE;
}

typedef struct {
  guint32 step;
  gint64 bytes;
} Change;

/* Within a step, what dies comes first, so that no sum on the way exceeds the step's own. */
static int by_step_and_bytes(gconstpointer left, gconstpointer right) {
  const Change *a = left;
  const Change *b = right;
  return a->step != b->step ? PVA_COMPARE(a->step, b->step) : PVA_COMPARE(a->bytes, b->bytes);
}

/* Fills `changes` in order, and returns the always-live bytes. */
static gint64 list_changes(const PvaTensors *tensors, const PvaLiveness *liveness, guint32 tile, GArray *changes) {
  guint n_holdings;
  const PvaHolding *holdings = pva_tensors_holdings(tensors, tile, &n_holdings);
  gint64 always_live = 0;
  g_array_set_size(changes, 0);
  for (guint h = 0; h < n_holdings; h++) {
    if (pva_liveness_is_always_live(liveness, holdings[h].live_class)) {
      always_live = pva_add(always_live, holdings[h].bytes);
      continue;
    }
    guint n_ranges;
    const PvaLiveRange *ranges = pva_liveness_ranges(liveness, holdings[h].live_class, &n_ranges);
    for (guint r = 0; r < n_ranges; r++) {
      Change ends[] = {{ranges[r].steps.first, holdings[h].bytes}, {ranges[r].steps.end, -holdings[h].bytes}};
      g_array_append_vals(changes, ends, G_N_ELEMENTS(ends));
    }
  }
  g_array_sort(changes, by_step_and_bytes);
  return always_live;
}

static void check_device(PvaReport *report, guint32 device, const PvaMemory *memory, PvaTraceCheck *by_tile,
                         PvaTraceCheck *by_step) {
  const PvaLiveness *liveness = pva_report_peek(report, &pva_liveness_part);
  const PvaTensors *tensors = pva_report_peek(report, &pva_tensors_part);
  guint32 n_tiles = pva_report_target(report)->tiles_per_device;
  g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
  g_autofree gint64 *device_changes = g_new0(gint64, liveness->n_steps + 1);
  for (guint32 tile = device * n_tiles; tile < (device + 1) * n_tiles; tile++) {
    check_measure(by_tile, memory, PVA_MEMORY_ALWAYS_LIVE, tile, list_changes(tensors, liveness, tile, changes));
    gint64 live = 0;
    gint64 peak = 0;
    for (guint i = 0; i < changes->len; i++) {
      Change change = g_array_index(changes, Change, i);
      device_changes[change.step] = pva_add(device_changes[change.step], change.bytes);
      live = pva_add(live, change.bytes);
      peak = MAX(peak, live);
    }
    check_measure(by_tile, memory, PVA_MEMORY_NOT_ALWAYS_LIVE_PEAK, tile, peak);
  }
  g_autofree gint64 *stated = pva_liveness_device_curve(liveness, device);
  gint64 live = 0;
  for (guint32 step = 0; liveness->device_deltas->len > 0 && step < liveness->n_steps; step++) {
    live = pva_add(live, device_changes[step]);
    pva_trace_check(by_step, stated[step], live, _("Step %u on IPU %u"), step, device);
  }
}

gboolean pva_verify_liveness(PvaReport *report, PvaTraceCheck *by_tile, PvaTraceCheck *by_step,
                             GCancellable *cancellable, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  const PvaTensors *tensors = liveness ? pva_report_tensors(report, error) : NULL;
  gconstpointer memory;
  if (!tensors || !get_if_recorded(report, &pva_memory_part, &memory, error))
    return FALSE;
  g_autofree gint64 *curve = pva_tensors_curve(tensors, liveness, NULL, PVA_NONE, NULL);
  for (guint32 step = 0; step < liveness->n_steps; step++)
    pva_trace_check(by_step, liveness->not_always_live[step], curve[step], _("Step %u"), step);
  for (guint32 device = 0; device < pva_report_target(report)->n_devices; device++) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    check_device(report, device, memory, by_tile, by_step);
  }
  return TRUE;
}
