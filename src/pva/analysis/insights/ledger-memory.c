/* A tile's memory is put down to what is live at that tile's own peak. */
#include "pva/analysis/insights/ledger.h"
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

/* As a PvaPeak's `step`, at a cost that follows the tile's holdings and not the number of steps. */
static guint32 find_peak_step(const PvaLiveness *liveness, const PvaHolding *holdings, guint n_holdings,
                              GArray *turns) {
  g_array_set_size(turns, 0);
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
  for (guint i = 0; i < turns->len; i++) {
    live = pva_add(live, all[i].bytes);
    if (live > peak.bytes && (i + 1 == turns->len || all[i + 1].step != all[i].step))
      peak = (Turn){all[i].step, live};
  }
  return peak.step;
}

/* By tensor, the bytes that are live at each tile's peak, summed over the tiles. */
static gpointer build_peak_bytes(PvaReport *report, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  g_autofree gint64 *bytes = g_new0(gint64, tensors->tensors->len + 1);
  g_autoptr(GArray) turns = g_array_new(FALSE, FALSE, sizeof(Turn));
  for (guint32 tile = 0; tile < tensors->n_tiles; tile++) {
    if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
      return NULL;
    guint n_holdings;
    const PvaHolding *holdings = pva_tensors_holdings(tensors, tile, &n_holdings);
    g_autoptr(PvaPeak) peak = tensors->shared_bytes ? pva_peak_new(report, tile, NULL) : NULL;
    guint32 step = peak ? peak->step : find_peak_step(liveness, holdings, n_holdings, turns);
    for (guint i = 0; i < n_holdings; i++)
      if (pva_liveness_is_live(liveness, holdings[i].live_class, step))
        bytes[holdings[i].tensor] = pva_add(bytes[holdings[i].tensor], holdings[i].bytes);
  }
  return g_steal_pointer(&bytes);
}

static gpointer transfer_peak_bytes(PvaIndex *index, PvaReport *report, gpointer part) {
  gint64 *bytes = part;
  PVA_INDEX_COLUMN(index, bytes, pva_report_tensors(report, NULL)->tensors->len + 1);
  return bytes;
}

static gpointer load_peak_bytes(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"peak-bytes", build_peak_bytes, transfer_peak_bytes, g_free};
  return pva_report_liveness(report, error) && pva_report_tensors(report, error)
             ? pva_report_load_indexed(report, &part, error)
             : NULL;
}

/* A device's buffers are called after instructions, such as fusion.41, so only their scopes tell them apart. */
static void add_tensors(PvaLedger *ledger, guint side, const gint64 *bytes, guint32 tile) {
  PvaReport *report = ledger->reports[side];
  const PvaTensors *tensors = pva_report_tensors(report, NULL);
  gboolean by_scope = ledger->has_scopes && !pva_report_has(report, PVA_HAS_TILES);
  for (guint32 id = 0; id < tensors->tensors->len; id++) {
    if (!pva_tensors_get(tensors, id))
      continue;
    guint32 context = pva_tensor_context(tensors, id);
    const char *scope = by_scope ? pva_debug_scope(ledger->debug[side], context) : NULL;
    pva_ledger_add(ledger, side, pva_tensor_is_users(report, tensors, id) ? PVA_ENTRY_VARIABLE : PVA_ENTRY_OVERHEAD,
                   scope ? scope : pva_tensors_title(tensors, id), bytes[id], PVA_LINK_ON(TENSOR, id, tile), context);
  }
}

void pva_ledger_add_memory(PvaLedger *ledger) {
  static const PvaPart part = {N_("Finding each tile’s peak"), load_peak_bytes, g_free};
  const gint64 *bytes[] = {pva_report_get(ledger->reports[0], &part, NULL),
                           pva_report_get(ledger->reports[1], &part, NULL)};
  for (guint side = 0; bytes[0] && bytes[1] && side < 2; side++)
    add_tensors(ledger, side, bytes[side], PVA_NONE);
}

static PvaPeak *peak_of_worst_tile(PvaReport *report) {
  const PvaMemory *memory = pva_report_memory(report, NULL);
  return memory ? pva_peak_new(report, memory->worst_tile, NULL) : NULL;
}

void pva_ledger_add_worst_tiles(PvaLedger *ledger) {
  g_autoptr(PvaPeak) a = peak_of_worst_tile(ledger->reports[0]);
  g_autoptr(PvaPeak) b = peak_of_worst_tile(ledger->reports[1]);
  if (!a || !b)
    return;
  add_tensors(ledger, 0, a->by_tensor, a->tile);
  add_tensors(ledger, 1, b->by_tensor, b->tile);
}
