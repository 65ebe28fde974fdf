/* Searches all combinations of the candidates for the cheapest that fits. It leaves a branch once that costs more than
 * the best so far, or cannot fit with all that is left. */
#include "pva/analysis/plan/candidates.h"
#include "pva/analysis/plan/cost.h"

/* Recomputing the first few layers may be enough, so each so many of them are an option. */
#define MAX_PREFIXES 12
/* A margin is not worth a plan that costs as much as a whole run. */
#define LAST_RESORT 1.0

typedef struct {
  const PvaInventory *inventory;
  PvaTrial *trial;
  const PvaPricing *pricing;
  GCancellable *cancellable;
  GPtrArray *choices; /* each an array of PvaEffects, of which at most one is taken; the last frees the most */
  GPtrArray *taken;   /* borrowed, as is the next; it starts with the user's own changes */
  GPtrArray *best;
  double best_cost;
  gint64 batch;
} Search;

static void add_option(const Search *search, GPtrArray *options, PvaPlanChange change) {
  PvaEffects *effects = pva_effects_new(search->inventory, &change, NULL);
  if (effects)
    g_ptr_array_add(options, effects);
}

static GPtrArray *list_options(const Search *search, const PvaEffects *candidate) {
  GPtrArray *options = g_ptr_array_new_with_free_func((GDestroyNotify)pva_effects_free);
  PvaPlanChange change = candidate->change;
  if (change.kind == PVA_ADVICE_MICRO_BATCH || change.kind == PVA_ADVICE_SPLIT) {
    g_autoptr(GArray) divisions = pva_list_divisions(search->batch);
    for (guint i = 0; i < divisions->len; i++)
      add_option(search, options, (PvaPlanChange){change.kind, change.subject, g_array_index(divisions, gint64, i)});
    return options;
  }
  GPtrArray *parts = change.kind == PVA_ADVICE_RECOMPUTE ? candidate->scopes->parts : NULL;
  g_autoptr(GString) list = g_string_new(NULL);
  for (guint n = 1; parts && n < parts->len && !strpbrk(parts->pdata[n - 1], ",*?"); n++) {
    g_string_append_printf(list, n > 1 ? ",%s" : "%s", (const char *)parts->pdata[n - 1]);
    if (n % ((parts->len + MAX_PREFIXES - 1) / MAX_PREFIXES) == 0)
      add_option(search, options, (PvaPlanChange){change.kind, list->str});
  }
  add_option(search, options, change);
  return options;
}

static gboolean overlap(const Search *search, const PvaEffects *a, const PvaEffects *b) {
  if (!a->scopes || !b->scopes || (a->change.kind == PVA_ADVICE_HALVE) != (b->change.kind == PVA_ADVICE_HALVE))
    return FALSE;
  for (guint32 scope = 0; scope < pva_strings_count(search->inventory->scopes); scope++)
    if (a->scopes->part_of[scope] != PVA_NONE && b->scopes->part_of[scope] != PVA_NONE)
      return TRUE;
  return FALSE;
}

/* A scope is changed once. Pieces are of a micro-batch, and there is one number of them. */
static gboolean can_take(const Search *search, const PvaEffects *option) {
  const PvaPlanChange *change = &option->change;
  for (guint i = 0; i < search->taken->len; i++) {
    const PvaEffects *taken = search->taken->pdata[i];
    PvaAdviceKind kind = taken->change.kind;
    gboolean divides_twice = (kind == PVA_ADVICE_MICRO_BATCH && change->kind == PVA_ADVICE_SPLIT) ||
                             (kind == PVA_ADVICE_SPLIT && change->kind == PVA_ADVICE_MICRO_BATCH);
    if (overlap(search, taken, option) ||
        (kind == change->kind && !option->scopes && g_strcmp0(taken->change.subject, change->subject) == 0) ||
        (kind == PVA_ADVICE_SPLIT && change->kind == kind && taken->change.number != change->number) ||
        (divides_twice && search->batch != PVA_MISSING && search->batch % (taken->change.number * change->number) != 0))
      return FALSE;
  }
  return TRUE;
}

static void try_taken(const Search *search) {
  pva_trial_set(search->trial, (PvaEffects **)search->taken->pdata, search->taken->len);
}

/* With each remaining change at its strongest, and without what that adds. */
static gboolean can_still_fit(Search *search, guint next) {
  guint n_taken = search->taken->len;
  for (guint n = next; n < search->choices->len; n++) {
    GPtrArray *options = search->choices->pdata[n];
    g_ptr_array_add(search->taken, options->pdata[options->len - 1]);
  }
  pva_trial_set_best_case(search->trial, (PvaEffects **)search->taken->pdata, search->taken->len, n_taken);
  g_ptr_array_set_size(search->taken, (int)n_taken);
  return pva_trial_may_fit(search->trial);
}

static void descend(Search *search, guint next, gboolean is_new) {
  double cost = pva_pricing_cost(search->pricing, (PvaEffects **)search->taken->pdata, search->taken->len).share;
  if (cost >= search->best_cost || g_cancellable_is_cancelled(search->cancellable))
    return;
  if (is_new && (try_taken(search), pva_trial_fits(search->trial))) {
    search->best_cost = cost;
    g_ptr_array_set_size(search->best, 0);
    g_ptr_array_extend(search->best, search->taken, NULL, NULL);
    return;
  }
  if (next == search->choices->len || !can_still_fit(search, next))
    return;
  descend(search, next + 1, FALSE);
  GPtrArray *options = search->choices->pdata[next];
  for (guint i = 0; i < options->len; i++) {
    if (!can_take(search, options->pdata[i]))
      continue;
    g_ptr_array_add(search->taken, options->pdata[i]);
    descend(search, next + 1, TRUE);
    g_ptr_array_set_size(search->taken, (int)search->taken->len - 1);
  }
}

/* Takes whichever option frees the most, for as long as one frees a hundredth. */
static void come_nearest(Search *search) {
  for (;;) {
    try_taken(search);
    PvaOutcome outcome = pva_trial_outcome(search->trial, NULL);
    gint64 least = outcome.bytes - outcome.bytes / 100;
    PvaEffects *best = NULL;
    for (guint n = 0; n < search->choices->len; n++) {
      GPtrArray *options = search->choices->pdata[n];
      for (guint i = 0; i < options->len && !g_cancellable_is_cancelled(search->cancellable); i++) {
        if (!can_take(search, options->pdata[i]))
          continue;
        g_ptr_array_add(search->taken, options->pdata[i]);
        try_taken(search);
        g_ptr_array_set_size(search->taken, (int)search->taken->len - 1);
        gint64 bytes = pva_trial_need(search->trial, outcome.worst_tile);
        best = bytes < least ? options->pdata[i] : best;
        least = MIN(least, bytes);
      }
    }
    if (!best)
      return;
    g_ptr_array_add(search->taken, best);
  }
}

static int dearest_first(gconstpointer a, gconstpointer b, gpointer pricing) {
  const GPtrArray *first = *(GPtrArray *const *)a;
  const GPtrArray *second = *(GPtrArray *const *)b;
  return PVA_COMPARE(pva_pricing_cost(pricing, (PvaEffects **)&second->pdata[second->len - 1], 1).share,
                     pva_pricing_cost(pricing, (PvaEffects **)&first->pdata[first->len - 1], 1).share);
}

gboolean pva_make_fit(const PvaInventory *inventory, PvaTrial *trial, const PvaPricing *pricing, GPtrArray *changes,
                      GCancellable *cancellable) {
  g_autoptr(GPtrArray) candidates = pva_list_candidates(inventory, trial);
  g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GPtrArray) taken = g_ptr_array_new();
  g_autoptr(GPtrArray) best = g_ptr_array_new();
  Search search = {inventory, trial, pricing, cancellable, choices, taken, best, G_MAXDOUBLE, inventory->batch};
  g_ptr_array_extend(taken, changes, NULL, NULL);
  for (guint i = 0; i < changes->len; i++) {
    const PvaEffects *own = changes->pdata[i];
    search.batch = own->change.kind == PVA_ADVICE_BATCH ? own->change.number : search.batch;
  }
  for (guint i = 0; i < candidates->len; i++) {
    g_autoptr(GPtrArray) options = list_options(&search, candidates->pdata[i]);
    if (options->len > 0)
      g_ptr_array_add(choices, g_steal_pointer(&options));
  }
  /* The last choices are tried first, so a cheap plan is found early and cuts the rest short. */
  g_ptr_array_sort_with_data(choices, dearest_first, (gpointer)pricing);
  /* What fits as it was compiled needs no margin, and one that nothing reaches is given up. */
  try_taken(&search);
  if (changes->len > 0 || !pva_trial_fits(trial)) {
    pva_trial_set_capacity(trial, pva_capacity_with_margin(inventory->capacity));
    descend(&search, 0, TRUE);
    pva_trial_set_capacity(trial, inventory->capacity);
  }
  if (search.best_cost >= LAST_RESORT)
    descend(&search, 0, TRUE);
  gboolean fits = search.best_cost < G_MAXDOUBLE;
  if (!fits)
    come_nearest(&search);
  GPtrArray *found = fits ? best : taken;
  for (guint i = changes->len; i < found->len; i++)
    g_ptr_array_add(changes, pva_effects_new(inventory, &((PvaEffects *)found->pdata[i])->change, NULL));
  pva_trial_set(trial, NULL, 0);
  return fits;
}
