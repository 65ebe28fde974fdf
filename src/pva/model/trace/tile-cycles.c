#include "pva/model/trace/tile-cycles.h"

#define CACHE_BYTES ((gsize)24 << 20)

struct PvaCyclesStore {
  PvaReport *report;
  const PvaTrace *trace;
  guint32 n_tiles;
  GMutex lock;
  guint32 n_slots;
  PvaTileCycles **slots;       /* by id modulo `n_slots`: neighbouring steps have neighbouring ids */
  PvaCyclesSummary *summaries; /* by id; those with no active tile count as not yet known */
};

void pva_tile_cycles_unref(PvaTileCycles *cycles) {
  if (cycles)
    g_atomic_rc_box_release(cycles);
}

static gpointer load_store(PvaReport *report, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, error);
  if (!trace)
    return NULL;
  if (!trace->source.read_tile_cycles) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This trace does not record the cycles of each tile."));
    return NULL;
  }
  PvaCyclesStore *store = g_new0(PvaCyclesStore, 1);
  store->report = report;
  store->trace = trace;
  store->n_tiles = pva_report_target(report)->tiles_per_device;
  g_mutex_init(&store->lock);
  store->n_slots = MIN(trace->extents->len + 1, CACHE_BYTES / (store->n_tiles * sizeof(gint64) + 64));
  store->slots = g_new0(PvaTileCycles *, store->n_slots);
  store->summaries = g_new0(PvaCyclesSummary, trace->extents->len + 1);
  return store;
}

static void free_store(gpointer data) {
  PvaCyclesStore *store = data;
  for (guint32 i = 0; i < store->n_slots; i++)
    pva_tile_cycles_unref(store->slots[i]);
  g_mutex_clear(&store->lock);
  g_free(store->slots);
  g_free(store->summaries);
  g_free(store);
}

PvaCyclesStore *pva_report_cycles_store(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Reading the execution trace"), load_store, free_store, .is_same_for_all_runs = TRUE};
  return (PvaCyclesStore *)pva_report_get(report, &part, error);
}

static PvaTileCycles *find_cached(PvaCyclesStore *store, guint32 id) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
  PvaTileCycles *cycles = store->slots[id % store->n_slots];
  return cycles && cycles->id == id ? g_atomic_rc_box_acquire(cycles) : NULL;
}

PvaTileCycles *pva_cycles_store_read(PvaCyclesStore *store, guint32 id, GError **error) {
  if (id >= store->trace->extents->len) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The cycles of each tile are not recorded for this step."));
    return NULL;
  }
  g_autoptr(PvaTileCycles) cycles = find_cached(store, id);
  if (cycles)
    return g_steal_pointer(&cycles);
  cycles = g_atomic_rc_box_alloc(sizeof(PvaTileCycles) + store->n_tiles * sizeof(gint64));
  if (!store->trace->source.read_tile_cycles(store->report, id, cycles->cycles, error))
    return NULL;
  PvaCyclesSummary summary = {0};
  for (guint32 tile = 0; tile < store->n_tiles; tile++) {
    summary.sum = pva_add(summary.sum, cycles->cycles[tile]);
    summary.max = MAX(summary.max, cycles->cycles[tile]);
    summary.n_active += cycles->cycles[tile] > 0;
  }
  cycles->id = id;
  cycles->summary = summary;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
  store->summaries[id] = summary;
  pva_tile_cycles_unref(store->slots[id % store->n_slots]);
  store->slots[id % store->n_slots] = g_atomic_rc_box_acquire(cycles);
  return g_steal_pointer(&cycles);
}

gboolean pva_cycles_store_summarise(PvaCyclesStore *store, guint32 id, PvaCyclesSummary *summary, GError **error) {
  g_mutex_lock(&store->lock);
  *summary = store->summaries[MIN(id, store->trace->extents->len)];
  g_mutex_unlock(&store->lock);
  if (summary->n_active)
    return TRUE;
  g_autoptr(PvaTileCycles) cycles = pva_cycles_store_read(store, id, error);
  if (cycles)
    *summary = cycles->summary;
  return cycles != NULL;
}
