#include "pva/analysis/plan/effects.h"

PvaEffect *pva_effects_add(PvaEffects *effects, guint32 item) {
  g_array_append_vals(effects->effects, &PVA_NO_EFFECT(item), 1);
  return &g_array_index(effects->effects, PvaEffect, effects->effects->len - 1);
}

/* XLA computes in 32 bits on the CPU, so it converts 16 bits back and needs more than before. */
gboolean pva_change_is_futile(const PvaInventory *inventory, PvaAdviceKind kind) {
  return (kind == PVA_ADVICE_HALVE || kind == PVA_ADVICE_OFFLOAD) &&
         pva_report_target(inventory->report)->device.kind == PVA_DEVICE_CPU;
}

static gboolean is_in(const PvaScopeSet *scopes, const PvaItem *item) {
  return scopes->part_of[item->scope] != PVA_NONE;
}

static void donate(const PvaInventory *inventory, PvaEffects *effects) {
  for (guint32 id = 0; id < inventory->n_items; id++)
    if (inventory->items[id].updates != PVA_NONE && !inventory->items[id].is_donated)
      pva_effects_add(effects, id)->is_donated = TRUE;
}

static void remove_padding(const PvaInventory *inventory, PvaEffects *effects) {
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaTensor *tensor = pva_tensors_get(inventory->tensors, id);
    if (tensor && tensor->padding_bytes > 0 && inventory->items[id].bytes >= tensor->padding_bytes)
      pva_effects_add(effects, id)->scale = 1 - (double)tensor->padding_bytes / (double)inventory->items[id].bytes;
  }
}

static void remove_profiler(const PvaInventory *inventory, PvaEffects *effects) {
  for (guint32 id = 0; id < inventory->n_items; id++)
    if (pva_tensor_is_profilers(inventory->tensors, id))
      pva_effects_add(effects, id)->share = 0;
}

static gboolean spread(const PvaInventory *inventory, PvaEffects *effects, GError **error) {
  if (!pva_report_has(inventory->report, PVA_HAS_TILES))
    return pva_fail(error, PVA_ERROR_USAGE, _("Only a device with tiles can spread a tensor."));
  for (guint32 id = 0; id < inventory->n_items; id++)
    if (g_str_equal(pva_item_name(inventory, id), effects->change.subject))
      pva_effects_add(effects, id)->is_spread = TRUE;
  return effects->effects->len > 0 ||
         pva_fail(error, PVA_ERROR_USAGE, _("No tensor is called “%s”."), effects->change.subject);
}

static gboolean resize_batch(const PvaInventory *inventory, PvaEffects *effects, GError **error) {
  if (inventory->batch == PVA_MISSING)
    return pva_fail(error, PVA_ERROR_USAGE, _("The report does not show its batch. State it with --assume-batch."));
  for (guint32 id = 0; id < inventory->n_items; id++)
    if (inventory->items[id].grows_with_batch)
      pva_effects_add(effects, id)->scale = (double)effects->change.number / (double)inventory->batch;
  return TRUE;
}

/* A compiled function still takes the whole batch and gives all results, and its loop works on copies of their parts.
 * An IPU streams them. */
static void divide_batch(const PvaInventory *inventory, PvaEffects *effects) {
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaItem *item = &inventory->items[id];
    if (item->grows_with_batch && (!inventory->graph || pva_item_is_temporary(item)))
      pva_effects_add(effects, id)->scale = 1 / (double)effects->change.number;
    if (item->grows_with_batch && inventory->graph && (item->is_always_live || item->kind == PVA_TENSOR_RESULT)) {
      PvaEffect *part = pva_effects_add(effects, id);
      part->added = 1 / (double)effects->change.number;
      part->added_steps = (PvaRange){0, inventory->n_steps};
      part->is_written_throughout = TRUE;
    }
    if (item->role != PVA_ROLE_WEIGHTS || !item->is_always_live || !inventory->is_training ||
        inventory->is_accumulating)
      continue;
    PvaEffect *sum = pva_effects_add(effects, id);
    sum->added = 1;
    sum->adds_gradient = TRUE;
    sum->added_steps = (PvaRange){0, inventory->n_steps};
    sum->is_added_to_results = item->is_updated && !item->is_donated;
  }
}

/* What is read outside its scope is needed whole. Without `reads`, that is taken to be what the scope makes last. */
static guint8 *find_outputs(const PvaInventory *inventory, const PvaScopeSet *scopes) {
  guint8 *is_output = g_new0(guint8, inventory->n_items + 1);
  g_autofree guint32 *last_steps = g_new0(guint32, scopes->parts->len + 1);
  for (guint32 step = 0; step < inventory->n_steps; step++) {
    const PvaPlanStep *at = &inventory->steps[step];
    guint32 part = scopes->part_of[at->scope];
    if (part != PVA_NONE && at->does_work && !at->is_backward)
      last_steps[part] = step;
    for (guint32 r = at->reads.first; r < at->reads.end; r++) {
      guint32 id = pva_inventory_read(inventory, r);
      is_output[id] |= scopes->part_of[inventory->items[id].scope] != part;
    }
  }
  for (guint32 id = 0; !inventory->graph && id < inventory->n_items; id++) {
    const PvaItem *item = &inventory->items[id];
    guint32 last = is_in(scopes, item) ? last_steps[scopes->part_of[item->scope]] : 0;
    is_output[id] = last && item->life.first == last && item->life.end > last + 1;
  }
  return is_output;
}

/* The backward pass of each part adds up the gradients of its weights over the pieces. */
static void add_gradient_sums(const PvaInventory *inventory, PvaEffects *effects) {
  const PvaScopeSet *scopes = effects->scopes;
  g_autofree PvaRange *backward = g_new0(PvaRange, scopes->parts->len);
  for (guint32 step = 0; step < inventory->n_steps; step++) {
    guint32 part = scopes->part_of[inventory->steps[step].scope];
    if (part != PVA_NONE && inventory->steps[step].does_work && inventory->steps[step].is_backward)
      backward[part] = (PvaRange){backward[part].end ? backward[part].first : step, step + 1};
  }
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaItem *item = &inventory->items[id];
    if (!is_in(scopes, item) || item->role != PVA_ROLE_WEIGHTS || !item->is_always_live)
      continue;
    PvaEffect *sum = pva_effects_add(effects, id);
    sum->added = 1;
    sum->adds_gradient = TRUE;
    sum->added_steps = backward[scopes->part_of[item->scope]];
  }
}

static void compute_in_pieces(const PvaInventory *inventory, PvaEffects *effects) {
  g_autofree guint8 *is_output = find_outputs(inventory, effects->scopes);
  if (inventory->is_training)
    pva_drop_kept_activations(inventory, effects);
  if (inventory->is_training && inventory->graph)
    add_gradient_sums(inventory, effects);
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaItem *item = &inventory->items[id];
    if (is_in(effects->scopes, item) && item->grows_with_batch && pva_item_is_temporary(item) && !is_output[id])
      pva_effects_add(effects, id)->share = 1 / (double)effects->change.number;
  }
}

/* The weights stay in 32 bits, as mixed precision keeps them, and each gets a copy in 16. */
static void halve(const PvaInventory *inventory, PvaEffects *effects) {
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaItem *item = &inventory->items[id];
    if (!is_in(effects->scopes, item) || !item->is_float32)
      continue;
    if (item->role == PVA_ROLE_ACTIVATIONS || (item->role == PVA_ROLE_WEIGHTS && !inventory->is_training)) {
      pva_effects_add(effects, id)->scale = 0.5;
    } else if (item->role == PVA_ROLE_WEIGHTS && item->is_always_live) {
      PvaEffect *copy = pva_effects_add(effects, id);
      copy->added = 0.5;
      copy->added_steps = item->life;
    }
  }
}

static gboolean move_optimiser_state(const PvaInventory *inventory, PvaEffects *effects, GError **error) {
  gboolean is_sharded = effects->change.kind == PVA_ADVICE_SHARD;
  for (guint32 id = 0; id < inventory->n_items; id++) {
    if (inventory->items[id].role != PVA_ROLE_OPTIMISER)
      continue;
    PvaEffect *effect = pva_effects_add(effects, id);
    effect->share = is_sharded ? 1 / (double)effects->change.number : 0;
    effect->is_fetched = !is_sharded;
  }
  return effects->effects->len > 0 ||
         pva_fail(error, PVA_ERROR_USAGE,
                  _("Nothing in the report looks like an optimiser’s state. Name it with --role NAME=optimiser."));
}

static gboolean work_out(const PvaInventory *inventory, PvaEffects *effects, GError **error) {
  PvaAdviceKind kind = effects->change.kind;
  if (pva_change_is_of_optimiser(&effects->change))
    return move_optimiser_state(inventory, effects, error);
  if (kind == PVA_ADVICE_SPREAD)
    return spread(inventory, effects, error);
  if (kind == PVA_ADVICE_BATCH)
    return resize_batch(inventory, effects, error);
  if (effects->change.subject && !(effects->scopes = pva_scope_set_new(inventory, effects->change.subject, error)))
    return FALSE;
  static void (*const functions[PVA_ADVICE_BALANCE])(const PvaInventory *, PvaEffects *) = {
      [PVA_ADVICE_PROFILER] = remove_profiler,
      [PVA_ADVICE_DONATE] = donate,
      [PVA_ADVICE_PADDING] = remove_padding,
      [PVA_ADVICE_MICRO_BATCH] = divide_batch,
      [PVA_ADVICE_RECOMPUTE] = pva_drop_kept_activations,
      [PVA_ADVICE_OFFLOAD] = pva_drop_kept_activations,
      [PVA_ADVICE_SPLIT] = compute_in_pieces,
      [PVA_ADVICE_HALVE] = halve,
  };
  functions[kind](inventory, effects);
  return TRUE;
}

PvaEffects *pva_effects_new(const PvaInventory *inventory, const PvaPlanChange *change, GError **error) {
  g_autoptr(PvaEffects) effects = g_new(PvaEffects, 1);
  *effects = (PvaEffects){{change->kind, g_strdup(change->subject), change->number},
                          NULL,
                          g_array_new(FALSE, FALSE, sizeof(PvaEffect)),
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
  if (!work_out(inventory, effects, error))
    return NULL;
  if (pva_change_is_futile(inventory, change->kind))
    g_array_set_size(effects->effects, 0);
  return g_steal_pointer(&effects);
}

void pva_effects_free(PvaEffects *effects) {
  g_free((char *)effects->change.subject);
  g_clear_pointer(&effects->scopes, pva_scope_set_free);
  g_array_unref(effects->effects);
  g_ptr_array_unref(effects->gaps);
  g_free(effects);
}
