#include "pva/analysis/plan/trial.h"

#define WORD_BITS (8 * sizeof(gulong))
#define MAX_BATCH_FACTOR ((gint64)1 << 24)

/* A piece of a spread tensor, on each tile of its device. */
typedef struct {
  guint32 device;
  PvaHolding holding;
} Spread;

/* What the compiler sets aside on a tile: the results for the whole run, and room for the rest at its peak. */
typedef struct {
  gint64 fixed; /* always live, or a result's */
  gint64 peak;  /* of the rest; missing until it is known */
} Room;

struct PvaTrial {
  const PvaInventory *inventory;
  PvaEffect *effects; /* by item, of all changes together */
  GArray *spread;     /* Spread */
  gint64 capacity;
  double batch_factor;
  gboolean has_effects, can_grow;
  double results_lost; /* the part of the results that shrinks, and so has no memory to lend */
  Room *before;        /* by tile */
  guint32 *by_need;    /* the tiles, fullest first, without those that are like another */
  guint32 n_distinct;  /* of them */
  GArray *hard;        /* guint32: tiles that have been over */
  /* Of the tile that is being measured: */
  gboolean is_unchanged;
  gint64 fixed;
  gint64 *placed;  /* changes from step to step, without what is `fixed`; all 0 between uses */
  gulong *changed; /* a bit for each of those that may not be 0, as a tile changes at few steps */
  gboolean has_curve;
  gint64 *live; /* with `has_curve`: changes from step to step, and then their sums */
  guint32 step; /* these two, unless they are NULL, get what is live at this step */
  gint64 *by_item, *by_role;
};

static gint64 need_before(const PvaTrial *trial, guint32 tile) {
  return trial->inventory->memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][tile];
}

static int fullest_first(gconstpointer a, gconstpointer b, gpointer trial) {
  return PVA_COMPARE(need_before(trial, *(const guint32 *)b), need_before(trial, *(const guint32 *)a));
}

PvaTrial *pva_trial_new(const PvaInventory *inventory) {
  guint32 n_tiles = inventory->memory->n_tiles;
  PvaTrial *trial = g_new(PvaTrial, 1);
  *trial = (PvaTrial){inventory,
                      g_new(PvaEffect, inventory->n_items + 1),
                      g_array_new(FALSE, FALSE, sizeof(Spread)),
                      inventory->capacity,
                      .before = g_new(Room, n_tiles),
                      .by_need = g_new(guint32, n_tiles),
                      .hard = g_array_new(FALSE, FALSE, sizeof(guint32)),
                      .live = g_new(gint64, inventory->n_steps + 1),
                      .placed = g_new0(gint64, inventory->n_steps + 1),
                      .changed = g_new0(gulong, inventory->n_steps / WORD_BITS + 1)};
  for (guint32 tile = 0; tile < n_tiles; tile++)
    trial->before[tile].peak = PVA_MISSING;
  for (guint32 tile = 0; tile < n_tiles; tile += pva_tensors_count_alike(inventory->tensors, tile))
    trial->by_need[trial->n_distinct++] = tile;
  g_qsort_with_data(trial->by_need, (int)trial->n_distinct, sizeof(guint32), fullest_first, trial);
  g_array_append_val(trial->hard, inventory->memory->worst_tile);
  pva_trial_set(trial, NULL, 0);
  return trial;
}

void pva_trial_free(PvaTrial *trial) {
  g_free(trial->effects);
  g_array_unref(trial->spread);
  g_free(trial->before);
  g_free(trial->by_need);
  g_array_unref(trial->hard);
  g_free(trial->live);
  g_free(trial->placed);
  g_free(trial->changed);
  g_free(trial);
}

static void combine(PvaEffect *sum, const PvaEffect *more) {
  sum->scale *= more->scale;
  sum->share *= more->share;
  sum->away = sum->away ? sum->away : more->away;
  sum->until = MAX(sum->until, more->until);
  sum->is_donated |= more->is_donated;
  sum->is_written_throughout |= more->is_written_throughout;
  sum->is_spread |= more->is_spread;
  sum->is_fetched |= more->is_fetched;
  if (more->added == 0)
    return;
  sum->added_steps = sum->added == 0 ? more->added_steps
                                     : (PvaRange){MIN(sum->added_steps.first, more->added_steps.first),
                                                  MAX(sum->added_steps.end, more->added_steps.end)};
  sum->added += more->added;
  sum->adds_gradient = more->adds_gradient;
  sum->is_added_to_results = more->is_added_to_results;
}

static void gather_spread(PvaTrial *trial) {
  guint32 tiles_per_device = pva_report_target(trial->inventory->report)->tiles_per_device;
  guint first_of_device = 0;
  for (guint32 tile = 0; tile < trial->inventory->memory->n_tiles; tile++) {
    guint n_holdings;
    const PvaHolding *holdings = pva_tensors_holdings(trial->inventory->tensors, tile, &n_holdings);
    first_of_device = tile % tiles_per_device ? first_of_device : trial->spread->len;
    for (guint i = 0; i < n_holdings; i++) {
      if (!trial->effects[holdings[i].tensor].is_spread)
        continue;
      Spread *found = NULL;
      for (guint n = first_of_device; !found && n < trial->spread->len; n++) {
        Spread *piece = &g_array_index(trial->spread, Spread, n);
        gboolean is_same =
            piece->holding.tensor == holdings[i].tensor && piece->holding.live_class == holdings[i].live_class;
        found = is_same ? piece : NULL;
      }
      if (found)
        found->holding.bytes = pva_add(found->holding.bytes, holdings[i].bytes);
      else
        g_array_append_vals(trial->spread, &(Spread){tile / tiles_per_device, holdings[i]}, 1);
    }
  }
  for (guint n = 0; n < trial->spread->len; n++) {
    gint64 *bytes = &g_array_index(trial->spread, Spread, n).holding.bytes;
    *bytes = *bytes / tiles_per_device + (*bytes % tiles_per_device != 0);
  }
}

static double find_results_lost(const PvaTrial *trial) {
  double all = 0;
  double lost = 0;
  for (guint32 id = 0; id < trial->inventory->n_items; id++) {
    double bytes =
        trial->inventory->items[id].kind == PVA_TENSOR_RESULT ? (double)trial->inventory->items[id].bytes : 0;
    all += bytes;
    const PvaEffect *effect = &trial->effects[id];
    lost += effect->is_donated || effect->is_written_throughout || effect->share < 1 ? bytes : 0;
  }
  return all > 0 ? lost / all : 0;
}

void pva_trial_set_best_case(PvaTrial *trial, PvaEffects *const *changes, guint n_changes, guint n_certain) {
  gboolean spreads = trial->has_effects = trial->can_grow = FALSE;
  trial->batch_factor = 1;
  for (guint32 id = 0; id < trial->inventory->n_items; id++)
    trial->effects[id] = PVA_NO_EFFECT(id);
  for (guint c = 0; c < n_changes; c++) {
    for (guint i = 0; i < changes[c]->effects->len; i++) {
      const PvaEffect *effect = &g_array_index(changes[c]->effects, PvaEffect, i);
      if (c >= n_certain && (effect->added > 0 || effect->until))
        continue;
      combine(&trial->effects[effect->item], effect);
      trial->has_effects = TRUE;
      spreads |= effect->is_spread;
      trial->can_grow |= effect->scale > 1 || effect->added > 0 || effect->is_spread;
    }
  }
  trial->results_lost = find_results_lost(trial);
  g_array_set_size(trial->spread, 0);
  if (spreads)
    gather_spread(trial);
}

void pva_trial_set(PvaTrial *trial, PvaEffects *const *changes, guint n_changes) {
  pva_trial_set_best_case(trial, changes, n_changes, n_changes);
}

static gint64 scaled(gint64 bytes, double factor) {
  return factor == 1 ? bytes : (gint64)MIN((double)bytes * factor + 0.5, 0x1p56);
}

static void place(PvaTrial *trial, guint32 step, gint64 bytes) {
  trial->placed[step] = pva_add(trial->placed[step], bytes);
  trial->changed[step / WORD_BITS] |= 1UL << step % WORD_BITS;
}

/* The highest sum of what was placed, which it clears. */
static gint64 take_placed_peak(PvaTrial *trial) {
  gint64 sum = 0;
  gint64 peak = 0;
  for (gsize word = 0; word <= trial->inventory->n_steps / WORD_BITS; word++) {
    for (gulong *bits = &trial->changed[word]; *bits; *bits &= *bits - 1) {
      gint64 *change = &trial->placed[word * WORD_BITS + __builtin_ctzl(*bits)];
      sum = pva_add(sum, *change);
      peak = MAX(peak, sum);
      *change = 0;
    }
  }
  return peak;
}

/* `placed` is the part of the bytes that needs room of its own. */
static void hold(PvaTrial *trial, guint32 item, PvaRole role, PvaRange steps, gint64 bytes, double placed) {
  if (steps.first >= steps.end)
    return;
  place(trial, steps.first, scaled(bytes, placed));
  place(trial, steps.end, -scaled(bytes, placed));
  if (!trial->has_curve)
    return;
  trial->live[steps.first] = pva_add(trial->live[steps.first], bytes);
  trial->live[steps.end] = pva_add(trial->live[steps.end], -bytes);
  if (steps.first > trial->step || trial->step >= steps.end)
    return;
  if (trial->by_item)
    trial->by_item[item] = pva_add(trial->by_item[item], bytes);
  if (trial->by_role)
    trial->by_role[role] = pva_add(trial->by_role[role], bytes);
}

static void hold_but_for_gaps(PvaTrial *trial, const PvaEffect *effect, PvaRange steps, gint64 bytes, double placed) {
  PvaRole role = trial->inventory->items[effect->item].role;
  for (guint i = 0; effect->away && !effect->until && i < effect->away->len; i++) {
    PvaRange gap = g_array_index(effect->away, PvaRange, i);
    if (steps.first > gap.first || steps.end <= gap.end)
      continue;
    hold(trial, effect->item, role, (PvaRange){steps.first, gap.first}, bytes, placed);
    steps.first = gap.end;
  }
  hold(trial, effect->item, role, steps, bytes, placed);
}

static void add_holding(PvaTrial *trial, const PvaHolding *holding, const PvaEffect *effect) {
  const PvaInventory *inventory = trial->inventory;
  const PvaItem *item = &inventory->items[holding->tensor];
  double unborrowed = trial->is_unchanged ? 0 : trial->results_lost;
  double scale = effect->scale * (item->grows_with_batch && !trial->is_unchanged ? trial->batch_factor : 1);
  gint64 size = inventory->graph ? item->bytes : holding->bytes;
  gint64 bytes = effect->is_donated ? 0 : scaled(size, scale * effect->share);
  if (effect->added > 0)
    hold(trial, effect->item, effect->adds_gradient ? PVA_ROLE_GRADIENTS : item->role, effect->added_steps,
         scaled(size, scale * effect->added), effect->is_added_to_results ? unborrowed : 1);
  gboolean is_always_live = pva_liveness_is_always_live(inventory->liveness, holding->live_class);
  gboolean is_fixed = is_always_live || item->kind == PVA_TENSOR_RESULT;
  double placed = is_fixed ? 0 : item->kind == PVA_TENSOR_BORROWER && scale <= 1 ? unborrowed : 1;
  trial->fixed = pva_add(trial->fixed, is_fixed ? bytes : 0);
  if (inventory->graph || is_always_live) {
    hold_but_for_gaps(trial, effect, (PvaRange){item->life.first, MAX(item->life.end, effect->until)}, bytes, placed);
    return;
  }
  guint n_ranges;
  const PvaLiveRange *ranges = pva_liveness_ranges(inventory->liveness, holding->live_class, &n_ranges);
  for (guint r = 0; r < n_ranges; r++)
    hold_but_for_gaps(trial, effect, ranges[r].steps, bytes, placed);
}

static Room measure(PvaTrial *trial, guint32 tile, gboolean is_unchanged) {
  const PvaInventory *inventory = trial->inventory;
  trial->is_unchanged = is_unchanged;
  trial->fixed = 0;
  guint n_holdings;
  const PvaHolding *holdings = pva_tensors_holdings(inventory->tensors, tile, &n_holdings);
  const PvaHolding *fetched = NULL;
  for (guint i = 0; i < n_holdings; i++) {
    const PvaEffect *effect = is_unchanged ? &PVA_NO_EFFECT(holdings[i].tensor) : &trial->effects[holdings[i].tensor];
    if (!effect->is_spread)
      add_holding(trial, &holdings[i], effect);
    fetched = effect->is_fetched && (!fetched || holdings[i].bytes > fetched->bytes) ? &holdings[i] : fetched;
  }
  if (fetched)
    hold(trial, fetched->tensor, PVA_ROLE_OPTIMISER, (PvaRange){0, inventory->n_steps}, fetched->bytes, 1);
  for (guint n = 0; !is_unchanged && n < trial->spread->len; n++) {
    const Spread *piece = &g_array_index(trial->spread, Spread, n);
    if (piece->device == tile / pva_report_target(inventory->report)->tiles_per_device)
      add_holding(trial, &piece->holding, &trial->effects[piece->holding.tensor]);
  }
  return (Room){trial->fixed, take_placed_peak(trial)};
}

/* An IPU's gaps come from its banks, and stay. A device's come from packing one heap, and keep their share of it. */
gint64 pva_trial_need(PvaTrial *trial, guint32 tile) {
  if (!trial->has_effects && trial->batch_factor == 1)
    return need_before(trial, tile);
  Room *before = &trial->before[tile];
  if (before->peak == PVA_MISSING)
    *before = measure(trial, tile, TRUE);
  Room after = measure(trial, tile, FALSE);
  if (need_before(trial, tile) == PVA_MISSING)
    return PVA_MISSING;
  gint64 gaps = pva_subtract(need_before(trial, tile), pva_add(before->fixed, before->peak));
  if (trial->inventory->graph && gaps > 0 && before->peak > gaps)
    gaps = scaled(gaps, (double)after.peak / (double)before->peak);
  return MAX(pva_add(pva_add(after.fixed, after.peak), gaps), 0);
}

const gint64 *pva_trial_curve(PvaTrial *trial, guint32 tile) {
  guint32 n_steps = trial->inventory->n_steps;
  memset(trial->live, 0, (n_steps + 1) * sizeof(gint64));
  trial->has_curve = TRUE;
  measure(trial, tile, FALSE);
  trial->has_curve = FALSE;
  for (guint32 step = 1; step < n_steps; step++)
    trial->live[step] = pva_add(trial->live[step], trial->live[step - 1]);
  return trial->live;
}

gint64 pva_trial_add_peak(PvaTrial *trial, guint32 tile, gint64 *by_item, gint64 by_role[PVA_N_ROLES]) {
  trial->step = pva_peak_of(pva_trial_curve(trial, tile), trial->inventory->n_steps);
  trial->by_item = by_item;
  trial->by_role = by_role;
  gint64 peak = pva_trial_curve(trial, tile)[trial->step];
  trial->by_item = trial->by_role = NULL;
  return peak;
}

static gboolean is_over(const PvaTrial *trial, gint64 bytes) {
  return trial->capacity != PVA_MISSING && bytes > trial->capacity;
}

void pva_trial_set_capacity(PvaTrial *trial, gint64 capacity) {
  trial->capacity = capacity;
}

static gboolean can_grow(const PvaTrial *trial) {
  return trial->can_grow || trial->batch_factor > 1;
}

PvaOutcome pva_trial_outcome(PvaTrial *trial, gint64 *bytes_by_tile) {
  PvaOutcome outcome = {PVA_NONE, PVA_MISSING, 0};
  for (guint32 n = 0; n < trial->n_distinct; n++) {
    guint32 tile = trial->by_need[n];
    if (n > 0 && !bytes_by_tile && !can_grow(trial) && need_before(trial, tile) < outcome.bytes &&
        !is_over(trial, need_before(trial, tile)))
      break;
    gint64 bytes = pva_trial_need(trial, tile);
    guint32 n_alike = pva_tensors_count_alike(trial->inventory->tensors, tile);
    for (guint32 i = 0; bytes_by_tile && i < n_alike; i++)
      bytes_by_tile[tile + i] = bytes;
    if (bytes > outcome.bytes || (bytes == outcome.bytes && tile < outcome.worst_tile))
      outcome = (PvaOutcome){tile, bytes, outcome.n_over};
    outcome.n_over += is_over(trial, bytes) ? n_alike : 0;
  }
  return outcome;
}

gboolean pva_trial_may_fit(PvaTrial *trial) {
  for (guint n = trial->hard->len; n-- > 0;)
    if (is_over(trial, pva_trial_need(trial, g_array_index(trial->hard, guint32, n))))
      return FALSE;
  return TRUE;
}

gboolean pva_trial_fits(PvaTrial *trial) {
  if (!pva_trial_may_fit(trial))
    return FALSE;
  PvaOutcome outcome = pva_trial_outcome(trial, NULL);
  if (outcome.n_over > 0)
    g_array_append_val(trial->hard, outcome.worst_tile);
  return outcome.n_over == 0;
}

gint64 pva_trial_largest_batch(PvaTrial *trial, gint64 unit) {
  gint64 most = pva_multiply(MAX_BATCH_FACTOR, unit);
  gint64 low = 0;
  do {
    gint64 high = low ? low : most + 1;
    for (low = 0; low + 1 < high;) {
      gint64 middle = low + (high - low) / 2;
      trial->batch_factor = (double)middle / (double)unit;
      *(pva_trial_may_fit(trial) ? &low : &high) = middle;
    }
    trial->batch_factor = (double)low / (double)unit;
  } while (low > 0 && !pva_trial_fits(trial));
  trial->batch_factor = 1;
  return low == most ? PVA_MISSING : low;
}
