/* A tile's memory is put down to what is live at the model's peak on that tile, and to what the profiler adds. */
#include "pva/analysis/insights/change-list.h"
#include "pva/analysis/insights/peak.h"
#include "pva/model/debug/describe.h"
#include "pva/model/index.h"
#include "pva/model/memory.h"

typedef struct {
  guint32 step;
  gint64 bytes;
} Turn;

static int by_step(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const Turn *)a)->step, ((const Turn *)b)->step);
}

/* As the `step` of pva_model_peak_new(), at a cost that follows the tile's holdings and not the number of steps.
 * `excess` gets by how much the profiler's steps are higher. */
static guint32 find_peak_step(const PvaLiveness *liveness, const PvaHolding *holdings, guint n_holdings, GArray *turns,
                              gint64 *excess) {
  g_array_set_size(turns, 0);
  g_array_append_vals(turns, &(Turn){liveness->profiler_steps.end}, liveness->profiler_steps.end < liveness->n_steps);
  for (guint i = 0; i < n_holdings; i++) {
    guint n_ranges = 0;
    const PvaLiveRange *ranges = pva_liveness_is_always_live(liveness, holdings[i].live_class)
                                     ? NULL
                                     : pva_liveness_ranges(liveness, holdings[i].live_class, &n_ranges);
    for (guint r = 0; r < n_ranges; r++)
      g_array_append_vals(
          turns, (Turn[]){{ranges[r].steps.first, holdings[i].bytes}, {ranges[r].steps.end, -holdings[i].bytes}}, 2);
  }
  g_array_sort(turns, by_step);
  const Turn *all = (const Turn *)turns->data;
  Turn peak = {0, 0};
  gint64 live = 0;
  gint64 highest = 0;
  for (guint i = 0; i < turns->len; i++) {
    live = pva_add(live, all[i].bytes);
    if (i + 1 < turns->len && all[i + 1].step == all[i].step)
      continue;
    highest = MAX(highest, live);
    if (live > peak.bytes && !pva_range_has(liveness->profiler_steps, all[i].step))
      peak = (Turn){all[i].step, live};
  }
  *excess = highest - peak.bytes;
  return peak.step;
}

/* By tensor, the bytes that are live at each tile's peak, summed over the tiles. After them, the profiler's excess. */
static gpointer build_peak_bytes(PvaReport *report, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  g_autofree gint64 *bytes = g_new0(gint64, tensors->tensors->len + 1);
  g_autoptr(GArray) turns = g_array_new(FALSE, FALSE, sizeof(Turn));
  for (guint32 tile = 0, n_alike; tile < tensors->n_tiles; tile += n_alike) {
    n_alike = pva_tensors_count_alike(tensors, tile);
    if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
      return NULL;
    guint n_holdings;
    const PvaHolding *holdings = pva_tensors_holdings(tensors, tile, &n_holdings);
    g_autoptr(PvaPeak) peak = tensors->shared_bytes ? pva_peak_new(report, tile, NULL) : NULL;
    gint64 excess = 0;
    guint32 step = peak ? peak->step : find_peak_step(liveness, holdings, n_holdings, turns, &excess);
    bytes[tensors->tensors->len] = pva_add(bytes[tensors->tensors->len], pva_multiply(excess, n_alike));
    for (guint i = 0; i < n_holdings; i++)
      if (pva_liveness_is_live(liveness, holdings[i].live_class, step))
        bytes[holdings[i].tensor] = pva_add(bytes[holdings[i].tensor], pva_multiply(holdings[i].bytes, n_alike));
  }
  return g_steal_pointer(&bytes);
}

static gpointer serialize_peak_bytes(PvaIndex *index, PvaReport *report, gpointer part) {
  gint64 *bytes = part;
  PVA_INDEX_COLUMN(index, bytes, pva_report_tensors(report, NULL)->tensors->len + 1);
  return bytes;
}

static gpointer load_peak_bytes(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"peak-bytes", build_peak_bytes, serialize_peak_bytes, g_free};
  return pva_report_liveness(report, error) && pva_report_tensors(report, error)
             ? pva_report_load_indexed(report, &part, error)
             : NULL;
}

/* A device's buffers are called after instructions, such as fusion.41, so only their scopes tell them apart. */
static void add_tensors(PvaChangeList *list, guint side, const gint64 *bytes, gint64 profiler, guint32 tile) {
  PvaReport *report = list->reports[side];
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  gboolean by_scope = list->has_scopes && !pva_report_has(report, PVA_HAS_USER_NAMES);
  g_autoptr(PvaIdSet) tiles = tile == PVA_NONE ? NULL : pva_id_set_new_one(tile);
  g_autofree gint64 *held =
      pva_tensors_live_bytes(tensors, pva_report_liveness(report, NULL), tiles, PVA_NONE, PVA_ANY_LIVE);
  for (guint32 id = 0; id < tensors->tensors->len; id++) {
    if (!pva_tensors_get(tensors, id))
      continue;
    if (pva_tensor_is_profilers(tensors, id)) {
      profiler = pva_add(profiler, bytes[id]);
      continue;
    }
    guint32 context = pva_tensor_context(tensors, id);
    const char *scope = by_scope ? pva_debug_scope(list->debug[side], context) : NULL;
    gboolean is_users = pva_tensor_is_users(report, tensors, id);
    pva_change_list_add_variable(list, side, is_users ? PVA_ENTRY_VARIABLE : PVA_ENTRY_OVERHEAD,
                                 scope ? scope : pva_tensors_title(tensors, id), bytes[id], held[id],
                                 is_users ? pva_tensors_get(tensors, id)->bytes : 0, PVA_LINK_ON(TENSOR, id, tile),
                                 context);
  }
  PvaLink buffer =
      tensors->profiler_buffer == PVA_NONE ? PVA_NO_LINK : PVA_LINK_ON(TENSOR, tensors->profiler_buffer, tile);
  if (profiler > 0)
    pva_change_list_add(list, side, PVA_ENTRY_OVERHEAD, _("Added by the profiler"), profiler, buffer, 0);
}

void pva_change_list_add_memory(PvaChangeList *list) {
  static const PvaPart part = {N_("Finding each tile’s peak"), load_peak_bytes, g_free, .is_same_for_all_runs = TRUE};
  const gint64 *bytes[] = {pva_report_get(list->reports[0], &part, NULL),
                           pva_report_get(list->reports[1], &part, NULL)};
  for (guint side = 0; bytes[0] && bytes[1] && side < 2; side++)
    add_tensors(list, side, bytes[side], bytes[side][pva_report_tensors(list->reports[side], NULL)->tensors->len],
                PVA_NONE);
}

static PvaPeak *peak_of_worst_tile(PvaReport *report) {
  const PvaMemory *memory = pva_report_memory(report, NULL);
  return memory ? pva_model_peak_new(report, memory->worst_tile, NULL) : NULL;
}

void pva_change_list_add_worst_tiles(PvaChangeList *list) {
  g_autoptr(PvaPeak) a = peak_of_worst_tile(list->reports[0]);
  g_autoptr(PvaPeak) b = peak_of_worst_tile(list->reports[1]);
  for (guint side = 0; a && b && side < 2; side++) {
    const PvaPeak *peak = side ? b : a;
    gint64 compiled = peak->live[pva_peak_of(peak->live, peak->liveness->n_steps)];
    add_tensors(list, side, peak->by_tensor, compiled - peak->bytes, peak->tile);
  }
}
