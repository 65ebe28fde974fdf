#include "pva/model/trace/walker.h"

#define CHECKPOINT_BYTES ((gsize)12 << 20)
#define MIN_EVENTS_PER_CHECKPOINT 256
/* No sound position comes near this. Capping there keeps the sums of damaged cycles from overflowing. */
#define MAX_POSITION ((gint64)1 << 52)

typedef struct {
  guint32 interval; /* in events */
  guint n_lanes;
  GMutex lock;
  GPtrArray **lanes; /* entry n holds the positions before event n * interval, if a walker has been there */
} Checkpoints;

struct PvaWalker {
  const PvaLane *lane;
  PvaCyclesStore *store;
  Checkpoints *checkpoints;
  GPtrArray *saved;
  GCancellable *cancellable;
  guint32 n_tiles;
  guint32 event;
  gint64 *positions;
  guint32 *counts; /* by id of cycles: its recurrences among the events being skipped */
};

static gpointer load_checkpoints(PvaReport *report, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, error);
  if (!trace)
    return NULL;
  Checkpoints *checkpoints = g_new0(Checkpoints, 1);
  gsize all_bytes = trace->n_events * pva_report_target(report)->tiles_per_device * sizeof(gint64);
  checkpoints->interval = MAX(all_bytes / CHECKPOINT_BYTES, MIN_EVENTS_PER_CHECKPOINT);
  checkpoints->n_lanes = trace->lanes->len;
  g_mutex_init(&checkpoints->lock);
  checkpoints->lanes = g_new(GPtrArray *, checkpoints->n_lanes);
  for (guint i = 0; i < checkpoints->n_lanes; i++) {
    checkpoints->lanes[i] = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(checkpoints->lanes[i], pva_trace_lane(trace, i)->events->len / checkpoints->interval + 1);
  }
  return checkpoints;
}

static void free_checkpoints(gpointer data) {
  Checkpoints *checkpoints = data;
  for (guint i = 0; i < checkpoints->n_lanes; i++)
    g_ptr_array_unref(checkpoints->lanes[i]);
  g_mutex_clear(&checkpoints->lock);
  g_free(checkpoints->lanes);
  g_free(checkpoints);
}

PvaWalker *pva_walker_new(PvaReport *report, guint lane, GCancellable *cancellable, GError **error) {
  static const PvaPart part = {N_("Reading the execution trace"), load_checkpoints, free_checkpoints,
                               .is_same_for_all_runs = TRUE};
  PvaCyclesStore *store = pva_report_cycles_store(report, error);
  Checkpoints *checkpoints = store ? (Checkpoints *)pva_report_get(report, &part, error) : NULL;
  if (!checkpoints)
    return NULL;
  PvaWalker *walker = g_new0(PvaWalker, 1);
  const PvaTrace *trace = pva_report_peek(report, &pva_trace_part);
  walker->lane = pva_trace_lane(trace, lane);
  walker->store = store;
  walker->checkpoints = checkpoints;
  walker->saved = checkpoints->lanes[lane];
  walker->cancellable = cancellable;
  walker->n_tiles = pva_report_target(report)->tiles_per_device;
  walker->positions = g_new0(gint64, walker->n_tiles);
  walker->counts = g_new0(guint32, trace->extents->len);
  return walker;
}

void pva_walker_free(PvaWalker *walker) {
  if (!walker)
    return;
  g_free(walker->counts);
  g_free(walker->positions);
  g_free(walker);
}

void pva_walker_follow(PvaWalker *walker, const PvaWalker *other) {
  walker->event = other->event;
  memcpy(walker->positions, other->positions, walker->n_tiles * sizeof(gint64));
}

/* Goes to the last checkpoint before `event`, if that is nearer than where the walker is. */
static void resume(PvaWalker *walker, guint32 event) {
  guint32 interval = walker->checkpoints->interval;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&walker->checkpoints->lock);
  guint32 n = event / interval;
  while (n > 0 && !walker->saved->pdata[n])
    n--;
  if (walker->event <= event && walker->event >= n * interval)
    return;
  walker->event = n * interval;
  if (n == 0)
    memset(walker->positions, 0, walker->n_tiles * sizeof(gint64));
  else
    memcpy(walker->positions, walker->saved->pdata[n], walker->n_tiles * sizeof(gint64));
}

static void leave_checkpoint(PvaWalker *walker) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&walker->checkpoints->lock);
  gpointer *saved = &walker->saved->pdata[walker->event / walker->checkpoints->interval];
  if (!*saved)
    *saved = g_memdup2(walker->positions, walker->n_tiles * sizeof(gint64));
}

static gboolean add_cycles(PvaWalker *walker, guint32 id, gint64 count, GError **error) {
  if (g_cancellable_set_error_if_cancelled(walker->cancellable, error))
    return FALSE;
  g_autoptr(PvaTileCycles) step = pva_cycles_store_read(walker->store, id, error);
  if (!step)
    return FALSE;
  count = MIN(count, MAX_POSITION / MAX(step->summary.max, 1));
  gint64 *positions = walker->positions;
  for (guint32 tile = 0, n_tiles = walker->n_tiles; tile < n_tiles; tile++)
    positions[tile] = MIN(positions[tile] + count * step->cycles[tile], MAX_POSITION);
  return TRUE;
}

static gboolean advance(PvaWalker *walker, guint32 end, GError **error) {
  for (guint32 i = walker->event; i < end; i++)
    walker->counts[pva_lane_event(walker->lane, i)->tile_cycles]++;
  for (; walker->event < end; walker->event++) {
    guint32 id = pva_lane_event(walker->lane, walker->event)->tile_cycles;
    if (walker->counts[id] && !add_cycles(walker, id, walker->counts[id], error))
      return FALSE;
    walker->counts[id] = 0;
  }
  return TRUE;
}

const gint64 *pva_walker_seek(PvaWalker *walker, guint32 event, GError **error) {
  guint32 interval = walker->checkpoints->interval;
  guint32 checkpoint = event - event % interval;
  if (event < walker->event || checkpoint > walker->event)
    resume(walker, event);
  if (checkpoint > walker->event) {
    if (!advance(walker, checkpoint, error))
      return NULL;
    leave_checkpoint(walker);
  }
  return advance(walker, event, error) ? walker->positions : NULL;
}
