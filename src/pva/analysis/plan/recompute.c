/* Recomputation, as a checkpoint does it. A part keeps its input. All else that it made is dropped when its forward
 * pass ends, and is there again when its backward pass starts. */
#include "pva/analysis/plan/effects.h"

typedef struct {
  GArray *gaps;         /* PvaRange: the steps between its forward pass and its backward pass */
  guint32 first_step;   /* PVA_NONE until it has run */
  guint32 last_forward; /* PVA_NONE once its backward pass has started */
  guint32 end;          /* of its backward pass */
  guint32 input;        /* an item, or PVA_NONE */
  guint32 n_stacks;
} Part;

typedef struct {
  const PvaInventory *inventory;
  PvaEffects *effects;
  Part *parts;
  guint8 *is_needed; /* by item: the backward pass of something else reads it */
} Dropping;

static Part *part_of(const Dropping *dropping, guint32 scope) {
  guint32 part = dropping->effects->scopes->part_of[scope];
  return part == PVA_NONE ? NULL : &dropping->parts[part];
}

/* Of several, the largest and then the latest: fusion makes a layer read all the terms of a residual sum. */
static void offer_input(const Dropping *dropping, Part *part, guint32 id) {
  const PvaItem *item = &dropping->inventory->items[id];
  const PvaItem *best = part->input == PVA_NONE ? NULL : &dropping->inventory->items[part->input];
  if (pva_item_is_temporary(item) && item->grows_with_batch && part_of(dropping, item->scope) != part &&
      (!best || item->bytes > best->bytes || (item->bytes == best->bytes && item->life.first > best->life.first)))
    part->input = id;
}

static void follow_steps(const Dropping *dropping) {
  const PvaInventory *inventory = dropping->inventory;
  for (guint32 step = 0; step < inventory->n_steps; step++) {
    const PvaPlanStep *at = &inventory->steps[step];
    Part *part = at->does_work ? part_of(dropping, at->scope) : NULL;
    for (guint32 r = at->reads.first; r < at->reads.end; r++) {
      if (part && !at->is_backward)
        offer_input(dropping, part, pva_inventory_read(inventory, r));
      dropping->is_needed[pva_inventory_read(inventory, r)] |= !part && at->is_backward;
    }
    if (!part)
      continue;
    if (at->is_backward && part->last_forward != PVA_NONE)
      g_array_append_vals(part->gaps, &(PvaRange){part->last_forward + 1, step}, 1);
    part->first_step = MIN(part->first_step, step);
    part->last_forward = at->is_backward ? PVA_NONE : step;
    part->end = at->is_backward ? step + 1 : part->end;
  }
}

/* Where the report does not say what a step reads, a part's input is what was made last before it and is still live. */
static void guess_inputs(const Dropping *dropping) {
  const PvaInventory *inventory = dropping->inventory;
  g_autofree guint32 *made_at = pva_nones_new(inventory->n_steps);
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaItem *item = &inventory->items[id];
    if (pva_item_is_temporary(item) && item->life.first < item->life.end &&
        (made_at[item->life.first] == PVA_NONE ||
         item->life.end > inventory->items[made_at[item->life.first]].life.end))
      made_at[item->life.first] = id;
  }
  for (guint n = 0; n < dropping->effects->scopes->parts->len; n++) {
    Part *part = &dropping->parts[n];
    for (guint32 step = part->first_step; part->first_step != PVA_NONE && part->input == PVA_NONE && step-- > 0;)
      if (made_at[step] != PVA_NONE && inventory->items[made_at[step]].life.end > part->first_step)
        offer_input(dropping, part, made_at[step]);
  }
}

/* A loop then stacks only the value that it carries, and holds the rest for one round at a time. */
static void unstack(const Dropping *dropping) {
  const PvaInventory *inventory = dropping->inventory;
  g_autofree guint32 *ends = g_new0(guint32, inventory->loops->len + 1);
  g_autofree gint64 *rounds = g_new0(gint64, inventory->loops->len + 1); /* as written: a compiler may unroll them */
  for (guint32 id = 0; id < inventory->n_items; id++)
    if (pva_item_is_stacked(inventory, &inventory->items[id]) && part_of(dropping, inventory->items[id].scope))
      part_of(dropping, inventory->items[id].scope)->n_stacks++;
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaItem *item = &inventory->items[id];
    const Part *part = part_of(dropping, item->scope);
    /* A part's only stack is taken to be its output, which what follows it keeps. */
    if (!pva_item_is_stacked(inventory, item) || !part || part->n_stacks < 2)
      continue;
    pva_effects_add(dropping->effects, id)->share = 1 / (double)item->leading;
    /* A round that the compiler took out of the loop may write a copy. */
    if (item->loop == PVA_NONE)
      continue;
    ends[item->loop] = MAX(ends[item->loop], item->life.end);
    rounds[item->loop] = MAX(rounds[item->loop], item->leading);
  }
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaItem *item = &inventory->items[id];
    if (item->loop == PVA_NONE || !ends[item->loop] || !pva_item_is_temporary(item) || item->is_stack ||
        !item->grows_with_batch)
      continue;
    PvaEffect *stack = pva_effects_add(dropping->effects, id);
    stack->added = (double)rounds[item->loop];
    stack->added_steps = (PvaRange){pva_inventory_loop(inventory, item->loop).first, ends[item->loop]};
  }
}

void pva_drop_kept_activations(const PvaInventory *inventory, PvaEffects *effects) {
  guint n_parts = effects->scopes->parts->len;
  g_autofree Part *parts = g_new(Part, n_parts);
  g_autofree guint8 *is_needed = g_new0(guint8, inventory->n_items + 1);
  Dropping dropping = {inventory, effects, parts, is_needed};
  for (guint n = 0; n < n_parts; n++) {
    parts[n] = (Part){g_array_new(FALSE, FALSE, sizeof(PvaRange)), PVA_NONE, PVA_NONE, 0, PVA_NONE};
    g_ptr_array_add(effects->gaps, parts[n].gaps);
  }
  follow_steps(&dropping);
  if (!inventory->graph)
    guess_inputs(&dropping);
  for (guint n = 0; n < n_parts; n++)
    if (parts[n].input != PVA_NONE && parts[n].gaps->len > 0 && inventory->items[parts[n].input].loop == PVA_NONE)
      pva_effects_add(effects, parts[n].input)->until = parts[n].end;
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaItem *item = &inventory->items[id];
    const Part *part = part_of(&dropping, item->scope);
    if (part && pva_item_is_temporary(item) && !is_needed[id] && item->loop == PVA_NONE && !item->is_stack)
      pva_effects_add(effects, id)->away = part->gaps;
  }
  unstack(&dropping);
}
