#include "pva/analysis/plan/candidates.h"

#include <json.h>

#include "pva/analysis/insights/peak.h"

#define N_SCOPES 5
#define N_SPREAD 3
#define MAX_DIVISIONS 8
/* A scope is computed in pieces only when it makes this much of the peak. */
#define DOMINANT_PERCENT 20

typedef struct {
  const PvaInventory *inventory;
  GPtrArray *found;
  const gint64 *at_peak; /* by item */
  gint64 peak;
  gboolean divides_batch;
} Listing;

GArray *pva_list_divisions(gint64 batch) {
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(gint64));
  gint64 most = batch == PVA_MISSING ? 8 : MIN(batch, 4096);
  for (gint64 n = 2, last = 1; n <= most && numbers->len < MAX_DIVISIONS; n++) {
    if (batch == PVA_MISSING ? n == 2 * last : batch % n == 0 && n * 2 >= last * 3) {
      g_array_append_val(numbers, n);
      last = n;
    }
  }
  return numbers;
}

/* Not a loop or a part of one, whose stacks stay whole; nor a name that only the backward pass has. */
static gboolean can_split(const PvaInventory *inventory, const PvaEffects *effects) {
  for (guint i = 0; inventory->is_training && i < effects->gaps->len; i++)
    if (((GArray *)effects->gaps->pdata[i])->len == 0 || strstr(effects->scopes->parts->pdata[i], "while/body"))
      return FALSE;
  for (guint32 id = 0; id < inventory->n_items; id++)
    if (effects->scopes->part_of[inventory->items[id].scope] != PVA_NONE &&
        pva_item_is_stacked(inventory, &inventory->items[id]))
      return FALSE;
  return TRUE;
}

static void offer(const Listing *listing, PvaAdviceKind kind, const char *subject, gint64 number) {
  g_autoptr(PvaEffects) effects = pva_effects_new(listing->inventory, &(PvaPlanChange){kind, subject, number}, NULL);
  if (effects && effects->effects->len > 0 && (kind != PVA_ADVICE_SPLIT || can_split(listing->inventory, effects)))
    g_ptr_array_add(listing->found, g_steal_pointer(&effects));
}

/* Activations that are live elsewhere count a little, as they make the peak once this one is gone. */
static gint64 *weigh_activations(const Listing *listing, gboolean only_float32) {
  const PvaInventory *inventory = listing->inventory;
  gint64 *bytes = g_new0(gint64, inventory->n_items + 1);
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaItem *item = &inventory->items[id];
    gboolean counts = only_float32 ? item->is_float32 && (item->role == PVA_ROLE_ACTIVATIONS ||
                                                          (item->role == PVA_ROLE_WEIGHTS && !inventory->is_training))
                                   : pva_item_is_temporary(item);
    bytes[id] = counts ? listing->at_peak[id] + (inventory->graph ? item->bytes / 100 : 0) : 0;
  }
  return bytes;
}

/* Offers a change to all the parts that a pattern matches, and to one alone where that holds most of their bytes. With
 * `least`, only if one of them holds so many. */
static void offer_parts(const Listing *listing, PvaPlanChange change, const gint64 *bytes, gint64 least) {
  const PvaInventory *inventory = listing->inventory;
  g_autoptr(PvaScopeSet) scopes = pva_scope_set_new(inventory, change.subject, NULL);
  if (!scopes)
    return;
  g_autofree gint64 *by_part = g_new0(gint64, scopes->parts->len);
  gint64 sum = 0;
  for (guint32 id = 0; id < inventory->n_items; id++) {
    guint32 part = scopes->part_of[inventory->items[id].scope];
    if (part == PVA_NONE)
      continue;
    by_part[part] = pva_add(by_part[part], bytes[id]);
    sum = pva_add(sum, bytes[id]);
  }
  guint32 largest = pva_peak_of(by_part, scopes->parts->len);
  gint64 all = 0;
  for (guint32 id = 0; id < inventory->n_items; id++)
    all = pva_add(all, bytes[id]);
  /* To compute the whole model in pieces is to divide its batch. */
  gboolean is_whole = change.kind == PVA_ADVICE_SPLIT && listing->divides_batch && by_part[largest] > all / 100 * 98;
  if (by_part[largest] < least || is_whole)
    return;
  offer(listing, change.kind, change.subject, change.number);
  const char *path = scopes->parts->pdata[largest];
  if (scopes->parts->len > 1 && by_part[largest] > sum / 4 * 3 && *path && !strpbrk(path, ",*?"))
    offer(listing, change.kind, path, change.number);
}

static void offer_scopes(const Listing *listing, gint64 n_pieces) {
  const PvaInventory *inventory = listing->inventory;
  g_autofree gint64 *activations = weigh_activations(listing, FALSE);
  g_auto(GStrv) scopes = pva_largest_scopes(inventory, activations, N_SCOPES);
  for (guint i = 0; scopes[i]; i++) {
    if (inventory->is_training)
      offer_parts(listing, (PvaPlanChange){PVA_ADVICE_RECOMPUTE, scopes[i]}, activations, 0);
    if (n_pieces)
      offer_parts(listing, (PvaPlanChange){PVA_ADVICE_SPLIT, scopes[i], n_pieces}, activations,
                  MAX(listing->peak / 100 * DOMINANT_PERCENT, 1));
  }
  g_autofree gint64 *float32 = weigh_activations(listing, TRUE);
  g_auto(GStrv) wide = pva_largest_scopes(inventory, float32, N_SCOPES / 2);
  for (guint i = 0; wide[i]; i++)
    offer_parts(listing, (PvaPlanChange){PVA_ADVICE_HALVE, wide[i]}, float32, 0);
  if (!*wide)
    offer(listing, PVA_ADVICE_HALVE, "*", 0);
}

/* Uneven is at least twice what the tile would hold if every tile of its IPU held the same. */
static void offer_spreading(const Listing *listing) {
  const PvaInventory *inventory = listing->inventory;
  const PvaTarget *target = pva_report_target(inventory->report);
  g_autofree gint64 *excess = g_new0(gint64, inventory->n_items + 1);
  for (guint32 id = 0; id < inventory->n_items; id++) {
    gint64 even = inventory->items[id].bytes / target->tiles_per_device / MAX(target->n_replicas, 1);
    if (inventory->items[id].is_users && listing->at_peak[id] / 2 > even)
      excess[id] = listing->at_peak[id] - even;
  }
  for (guint n = 0; n < N_SPREAD && inventory->n_items > 0; n++) {
    guint32 id = pva_peak_of(excess, inventory->n_items);
    if (excess[id] <= listing->peak / 200)
      return;
    offer(listing, PVA_ADVICE_SPREAD, pva_item_name(inventory, id), 0);
    for (guint32 other = 0; other < inventory->n_items; other++)
      if (g_str_equal(pva_item_name(inventory, other), pva_item_name(inventory, id)))
        excess[other] = 0;
  }
}

/* How many devices hold the same copy of the optimiser's state. */
static gint64 count_replicas(const PvaInventory *inventory) {
  const PvaTarget *target = pva_report_target(inventory->report);
  if (!inventory->graph || target->n_devices < 2)
    return inventory->graph ? 1 : target->n_replicas;
  guint32 largest = PVA_NONE;
  for (guint32 id = 0; id < inventory->n_items; id++)
    if (inventory->items[id].role == PVA_ROLE_OPTIMISER && inventory->items[id].kind == PVA_TENSOR_ARGUMENT &&
        (largest == PVA_NONE || inventory->items[id].bytes > inventory->items[largest].bytes))
      largest = id;
  json_object *keys =
      largest == PVA_NONE
          ? NULL
          : pva_report_read_context(inventory->report, pva_tensor_context(inventory->tensors, largest), NULL);
  const char *sharding = json_object_get_string(keys ? json_object_object_get(keys, "sharding") : NULL);
  gboolean is_replicated = sharding && g_str_has_prefix(sharding, "{replicated");
  json_object_put(keys);
  return is_replicated ? target->n_devices : 1;
}

GPtrArray *pva_list_candidates(const PvaInventory *inventory, PvaTrial *trial) {
  g_autofree gint64 *at_peak = g_new0(gint64, inventory->n_items + 1);
  Listing listing = {inventory, g_ptr_array_new_with_free_func((GDestroyNotify)pva_effects_free), at_peak};
  offer(&listing, PVA_ADVICE_PROFILER, NULL, 0);
  /* The model's own peak lies below the profiler's. */
  pva_trial_set(trial, (PvaEffects **)listing.found->pdata, listing.found->len);
  listing.peak = pva_trial_add_peak(trial, inventory->memory->worst_tile, at_peak, NULL);
  pva_trial_set(trial, NULL, 0);

  offer(&listing, PVA_ADVICE_DONATE, NULL, 0);
  offer(&listing, PVA_ADVICE_PADDING, NULL, 0);
  if (pva_report_has(inventory->report, PVA_HAS_TILES))
    offer_spreading(&listing);
  g_autoptr(GArray) divisions = pva_list_divisions(inventory->batch);
  gint64 n_parts = divisions->len ? g_array_index(divisions, gint64, 0) : 0;
  gboolean has_batch = inventory->batch != PVA_MISSING || (inventory->is_training && !inventory->graph);
  listing.divides_batch = n_parts && has_batch;
  if (listing.divides_batch)
    offer(&listing, PVA_ADVICE_MICRO_BATCH, NULL, n_parts);
  offer_scopes(&listing, has_batch || !inventory->graph ? n_parts : 0);
  gint64 n_replicas = count_replicas(inventory);
  if (n_replicas > 1)
    offer(&listing, PVA_ADVICE_SHARD, NULL, n_replicas);
  offer(&listing, PVA_ADVICE_OFFLOAD, PVA_OPTIMISER, 0);
  return listing.found;
}
