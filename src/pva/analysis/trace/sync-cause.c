#include "pva/analysis/trace/sync-cause.h"

/* A sync releases tiles at slightly different cycles, by their places on the chip: up to 58 apart on a Mk2. So the
 * last tile to arrive need not wait least, but it waits at most this much longer. */
#define RELEASE_SKEW_CYCLES 128
/* A tile idles in a compute step when it has under this share of the slowest tile's cycles. */
#define IDLE_DIVISOR 20
/* Slow tiles stand at least this share of their work clear of the rest. */
#define CLEAR_DIVISOR 50

/* The steps between two syncs of a lane. */
typedef struct {
  const PvaTrace *trace;
  const PvaLane *lane;
  PvaCyclesStore *store;
  PvaRange events;
  guint32 n_tiles;
  guint32 n_waiting;
  const gint64 *waits; /* per tile, at the sync; 0 for one that takes no part */
  gint64 *busy;        /* in all steps but syncs */
  gint64 *work;        /* in those that could be spread otherwise */
} Stretch;

static gboolean can_be_spread(PvaStepKind kind) {
  return kind <= PVA_STEP_GLOBAL_EXCHANGE;
}

static PvaStepKind kind_of(const Stretch *stretch, guint32 event) {
  return pva_event_action(stretch->trace, pva_lane_event(stretch->lane, event))->kind;
}

static PvaTileCycles *read_cycles(const Stretch *stretch, guint32 event, GError **error) {
  return pva_cycles_store_read(stretch->store, pva_lane_event(stretch->lane, event)->tile_cycles, error);
}

static gboolean sum_steps(const Stretch *stretch, GError **error) {
  for (guint32 i = stretch->events.first; i < stretch->events.end; i++) {
    PvaStepKind kind = kind_of(stretch, i);
    if (pva_step_is_sync(kind))
      continue;
    g_autoptr(PvaTileCycles) step = read_cycles(stretch, i, error);
    if (!step)
      return FALSE;
    for (guint32 tile = 0; tile < stretch->n_tiles; tile++)
      stretch->busy[tile] = pva_add(stretch->busy[tile], step->cycles[tile]);
    for (guint32 tile = 0; can_be_spread(kind) && tile < stretch->n_tiles; tile++)
      stretch->work[tile] = pva_add(stretch->work[tile], step->cycles[tile]);
  }
  return TRUE;
}

/* Of the tiles that hardly waited, the busiest; or PVA_NONE. */
static guint32 find_last_tile(const Stretch *stretch) {
  const gint64 *waits = stretch->waits;
  gint64 least = G_MAXINT64;
  for (guint32 tile = 0; tile < stretch->n_tiles; tile++)
    least = waits[tile] > 0 ? MIN(least, waits[tile]) : least;
  guint32 last = PVA_NONE;
  gint64 most = 0;
  for (guint32 tile = 0; tile < stretch->n_tiles; tile++) {
    if (waits[tile] > 0 && waits[tile] - least <= RELEASE_SKEW_CYCLES && stretch->busy[tile] > most) {
      last = tile;
      most = stretch->busy[tile];
    }
  }
  return last;
}

/* The step in which the tile fell furthest behind the mean. */
static gboolean find_holder(const Stretch *stretch, guint32 tile, PvaBlame *blame, GError **error) {
  gint64 most = G_MININT64;
  for (guint32 i = stretch->events.first; i < stretch->events.end; i++) {
    if (pva_step_is_sync(kind_of(stretch, i)))
      continue;
    g_autoptr(PvaTileCycles) step = read_cycles(stretch, i, error);
    if (!step)
      return FALSE;
    gint64 excess = step->cycles[tile] - step->summary.sum / MAX(stretch->n_waiting, step->summary.n_active);
    if (step->cycles[tile] > 0 && excess > most) {
      most = excess;
      blame->event = i;
    }
  }
  return TRUE;
}

/* Fills `top` with the tiles at the sync that have most work, the last tile first among equals. Returns how many. */
static guint rank_tiles(const Stretch *stretch, guint32 last, guint32 *top, guint room) {
  guint n = 1;
  top[0] = last;
  for (guint32 tile = 0; tile < stretch->n_tiles; tile++) {
    if (tile == last || stretch->waits[tile] == 0 || (n == room && stretch->work[tile] <= stretch->work[top[n - 1]]))
      continue;
    guint at = n < room ? n++ : n - 1;
    for (; at > 1 && stretch->work[top[at - 1]] < stretch->work[tile]; at--)
      top[at] = top[at - 1];
    top[at] = tile;
  }
  return n;
}

/* The slow tiles are those above a gap that is most of the way down to the bulk. Returns the most work of any other. */
static gint64 find_slow_tiles(const Stretch *stretch, guint32 last, PvaBlame *blame) {
  const gint64 *work = stretch->work;
  guint32 top[PVA_MAX_SLOW_TILES + 1];
  guint n = rank_tiles(stretch, last, top, CLAMP(stretch->n_waiting / 4, 1, PVA_MAX_SLOW_TILES) + 1);
  for (guint n_slow = n - 1; n_slow > 0; n_slow--) {
    gint64 gap = work[top[n_slow - 1]] - work[top[n_slow]];
    if (gap <= (work[last] - work[top[n - 1]]) / 2 || gap <= work[last] / CLEAR_DIVISOR)
      continue;
    blame->counts[PVA_CAUSE_SLOW_TILES] = n_slow;
    for (guint i = 0; i < n_slow; i++)
      blame->slow_tiles[i] = stretch->lane->device * stretch->n_tiles + top[i];
    return work[top[n_slow]];
  }
  return work[last];
}

static gint64 share_of(gint64 work, guint32 n_tiles) {
  return work / n_tiles + (work % n_tiles > 0);
}

/* What the compute steps lose by leaving tiles of the sync idle, were the others' work even. */
static gint64 find_idle_tiles(const Stretch *stretch, PvaBlame *blame, GError **error) {
  gint64 loss = 0;
  gint64 most = 0;
  for (guint32 i = stretch->events.first; i < stretch->events.end; i++) {
    if (kind_of(stretch, i) != PVA_STEP_COMPUTE)
      continue;
    g_autoptr(PvaTileCycles) step = read_cycles(stretch, i, error);
    if (!step)
      return PVA_MISSING;
    guint32 n_idle = 0;
    guint32 n_working = 0;
    gint64 work = 0;
    for (guint32 tile = 0; tile < stretch->n_tiles; tile++) {
      gboolean is_idle = step->cycles[tile] <= step->summary.max / IDLE_DIVISOR;
      n_idle += is_idle;
      n_working += !is_idle && stretch->waits[tile] > 0;
      work = pva_add(work, stretch->waits[tile] > 0 ? step->cycles[tile] : 0);
    }
    gint64 lost = n_working ? share_of(work, n_working) - share_of(work, stretch->n_waiting) : 0;
    loss = pva_add(loss, lost);
    if (lost > most) {
      most = lost;
      blame->idle_event = i;
      blame->counts[PVA_CAUSE_IDLE_TILES] = n_idle;
    }
  }
  return loss;
}

static gboolean divide_saving(const Stretch *stretch, guint32 last, PvaBlame *blame, GError **error) {
  gint64 rest = find_slow_tiles(stretch, last, blame);
  gint64 idle_loss = find_idle_tiles(stretch, blame, error);
  gint64 all = 0;
  for (guint32 tile = 0; tile < stretch->n_tiles; tile++) {
    all = pva_add(all, stretch->waits[tile] > 0 ? stretch->work[tile] : 0);
    blame->counts[PVA_CAUSE_UNEVEN] += stretch->waits[tile] > 0 && pva_is_as_slow(stretch->work[tile], rest);
  }
  gint64 most = stretch->work[last];
  gint64 even = MIN(share_of(all, stretch->n_waiting), most);
  rest = CLAMP(rest, even, most);
  blame->saving = most - even;
  blame->savings[PVA_CAUSE_SLOW_TILES] = most - rest;
  blame->savings[PVA_CAUSE_IDLE_TILES] = CLAMP(idle_loss, 0, rest - even);
  blame->savings[PVA_CAUSE_UNEVEN] = rest - even - blame->savings[PVA_CAUSE_IDLE_TILES];
  return idle_loss != PVA_MISSING;
}

gboolean pva_blame_sync(PvaReport *report, const PvaLane *lane, guint32 earliest, guint32 sync, PvaBlame *blame,
                        GError **error) {
  *blame = (PvaBlame){PVA_NONE, PVA_NONE};
  Stretch stretch = {.lane = lane,
                     .store = pva_report_cycles_store(report, error),
                     .events = {sync, sync},
                     .n_tiles = pva_report_target(report)->tiles_per_device};
  if (!stretch.store)
    return FALSE;
  stretch.trace = pva_report_peek(report, &pva_trace_part);
  while (stretch.events.first > earliest && !pva_step_is_barrier(kind_of(&stretch, stretch.events.first - 1)))
    stretch.events.first--;
  for (guint32 i = stretch.events.first; i <= sync; i++)
    if (pva_event_overflowed(stretch.trace, pva_lane_event(lane, i)))
      return TRUE;
  g_autofree gint64 *busy = stretch.busy = g_new0(gint64, stretch.n_tiles);
  g_autofree gint64 *work = stretch.work = g_new0(gint64, stretch.n_tiles);
  g_autoptr(PvaTileCycles) waits = read_cycles(&stretch, sync, error);
  if (!waits || !sum_steps(&stretch, error))
    return FALSE;
  stretch.waits = waits->cycles;
  guint32 last = find_last_tile(&stretch);
  if (last == PVA_NONE)
    return TRUE;
  stretch.n_waiting = waits->summary.n_active;
  if (!find_holder(&stretch, last, blame, error))
    return FALSE;
  blame->tile = lane->device * stretch.n_tiles + last;
  return !can_be_spread(kind_of(&stretch, blame->event)) || divide_saving(&stretch, last, blame, error);
}
