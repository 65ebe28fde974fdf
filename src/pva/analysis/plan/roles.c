#include "pva/analysis/plan/roles.h"

#include "pva/analysis/plan/inventory.h"
#include "pva/base/names.h"

#define MAX_UNSTATED_DEVICES 256
/* More arguments than this that are alike, and have nothing else to go by, are weights. */
#define MAX_UNNAMED_INPUTS 6

static const PvaName roles[PVA_N_ROLES] = {
    {"weights", N_("Weights")},     {PVA_OPTIMISER, N_("Optimiser state")},
    {"gradients", N_("Gradients")}, {"activations", N_("Activations")},
    {"inputs", N_("Inputs")},       {"code", N_("Code")},
    {"buffers", N_("Buffers")},
};

static const char *const of_optimiser[] = {"opt_state", "optimi",  "momentum", "adam", "accl",
                                           "velocity",  "exp_avg", ".mu[",     ".nu[", NULL};
static const char *const of_weights[] = {"param", "weight", "kernel", "bias", "embed", "scale", NULL};
static const char *const of_inputs[] = {"batch", "input", "token", "image", "label", "target", "data", "mask", NULL};
static const char *const of_gradients[] = {"grad", "accum", NULL};

const char *pva_role_key(PvaRole role) {
  return roles[role].key;
}

const char *pva_role_title(PvaRole role) {
  return _(roles[role].title);
}

/* XLA's own names, such as "param.9", say nothing. */
static gboolean is_named(const PvaInventory *inventory, guint32 id, const char *const *words) {
  const char *rest = strchr(pva_item_name(inventory, id), '.');
  if (inventory->graph && rest && !rest[strspn(rest, "." G_CSET_DIGITS)])
    return FALSE;
  while (*words && !pva_text_matches(pva_item_name(inventory, id), *words))
    words++;
  return *words != NULL;
}

/* How much an argument looks like the batch; 0 for not at all. */
static int score_input(const PvaInventory *inventory, guint32 id, GHashTable *gradients) {
  const PvaItem *item = &inventory->items[id];
  if (item->kind != PVA_TENSOR_ARGUMENT || (item->is_updated && inventory->is_training) || item->elements <= 2 ||
      is_named(inventory, id, of_weights) || is_named(inventory, id, of_optimiser))
    return 0;
  gboolean is_plain = g_str_equal(pva_item_name(inventory, id), "x") || is_named(inventory, id, of_inputs);
  if (!is_plain && g_hash_table_contains(gradients, &item->shape_key))
    return 0;
  return 1 + 2 * is_plain + item->is_integer;
}

/* By convention the batch is the last argument, or the last few. */
static void find_inputs(PvaInventory *inventory) {
  g_autoptr(GHashTable) gradients = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (guint32 id = 0; inventory->is_training && id < inventory->n_items; id++)
    if (inventory->items[id].kind == PVA_TENSOR_RESULT && inventory->items[id].is_backward)
      g_hash_table_add(gradients, &inventory->items[id].shape_key);
  gint64 best = 0;
  int best_score = 0;
  guint32 input = PVA_NONE;
  for (guint32 id = 0; id < inventory->n_items; id++) {
    int score = score_input(inventory, id, gradients);
    if (score == 0)
      continue;
    const PvaNode *node = pva_graph_find_context(inventory->graph, pva_tensors_get(inventory->tensors, id)->context);
    gboolean is_as_assumed = inventory->items[id].leading == inventory->batch;
    gint64 rank = ((gint64)is_as_assumed << 40) + ((gint64)score << 32) + (node ? node->parameter : 0);
    if (rank < best)
      continue;
    best = rank;
    best_score = score;
    input = id;
  }
  if (input == PVA_NONE)
    return;
  gint64 leading = inventory->items[input].leading;
  guint n_alike = 0;
  for (guint32 id = 0; id < inventory->n_items; id++)
    n_alike += inventory->items[id].leading == leading && score_input(inventory, id, gradients) == best_score;
  if (best_score == 1 && n_alike > MAX_UNNAMED_INPUTS && leading != inventory->batch)
    return;
  if (inventory->batch == PVA_MISSING) {
    inventory->batch = leading;
    inventory->batch_input = input;
  }
  /* Without a backward pass, no weight is ruled out by being updated. */
  int least = inventory->is_training ? 1 : MIN(best_score, 2);
  for (guint32 id = 0; id < inventory->n_items; id++)
    if (inventory->items[id].leading == leading && score_input(inventory, id, gradients) >= least)
      inventory->items[id].role = PVA_ROLE_INPUTS;
}

/* An optimiser's state is updated as the weights are, but only the step that updates it reads it. */
static void find_optimiser_state(PvaInventory *inventory) {
  g_autofree guint8 *is_read_forward = g_new0(guint8, inventory->n_items + 1);
  for (guint32 step = 0; step < inventory->n_steps; step++)
    for (guint32 r = inventory->steps[step].reads.first; r < inventory->steps[step].reads.end; r++)
      is_read_forward[pva_inventory_read(inventory, r)] |= !inventory->steps[step].is_backward;
  for (guint32 id = 0; id < inventory->n_items; id++) {
    PvaItem *item = &inventory->items[id];
    if (item->kind != PVA_TENSOR_ARGUMENT || item->role != PVA_ROLE_WEIGHTS)
      continue;
    if (is_named(inventory, id, of_optimiser) ||
        (inventory->is_training && item->is_updated && !item->is_handed_on && !is_read_forward[id]))
      item->role = PVA_ROLE_OPTIMISER;
  }
}

static PvaRole role_by_name(const PvaInventory *inventory, guint32 id) {
  const PvaItem *item = &inventory->items[id];
  if (!item->is_users)
    return g_str_has_suffix(pva_item_name(inventory, id), "Code") ? PVA_ROLE_CODE : PVA_ROLE_BUFFERS;
  if (is_named(inventory, id, of_optimiser))
    return PVA_ROLE_OPTIMISER;
  if (!item->is_always_live || pva_text_matches(pva_item_name(inventory, id), "stash"))
    return PVA_ROLE_ACTIVATIONS;
  if (is_named(inventory, id, of_gradients))
    return PVA_ROLE_GRADIENTS;
  return is_named(inventory, id, of_inputs) && !is_named(inventory, id, of_weights) ? PVA_ROLE_INPUTS
                                                                                    : PVA_ROLE_WEIGHTS;
}

static gboolean correct(PvaInventory *inventory, const char *correction, guint8 *is_corrected, GError **error) {
  const char *sign = strrchr(correction, '=');
  PvaRole role = 0;
  while (sign && role < PVA_N_ROLES && !g_str_equal(sign + 1, roles[role].key))
    role++;
  if (!sign || role == PVA_N_ROLES)
    return pva_fail(error, PVA_ERROR_USAGE,
                    _("--role takes NAME=ROLE, where ROLE is weights, optimiser, gradients, activations, inputs, code "
                      "or buffers, and not “%s”."),
                    correction);
  g_autofree char *name = g_strndup(correction, sign - correction);
  g_autoptr(GPatternSpec) pattern = g_pattern_spec_new(name);
  gboolean is_found = FALSE;
  for (guint32 id = 0; id < inventory->n_items; id++) {
    if (!g_pattern_spec_match_string(pattern, pva_item_name(inventory, id)))
      continue;
    inventory->items[inventory->items[id].leader].role = role;
    is_found = is_corrected[inventory->items[id].leader] = TRUE;
  }
  return is_found || pva_fail(error, PVA_ERROR_USAGE, _("No tensor is called “%s”."), name);
}

static void add_form(GHashTable *forms, guint64 key) {
  g_hash_table_add(forms, g_memdup2(&key, sizeof key));
}

/* As it is, and gathered from 2, 4 or more devices along any dimension but `skipped`. */
static void add_gathered_forms(GHashTable *forms, const GArray *sizes, guint skipped, guint64 key, guint32 n_devices) {
  add_form(forms, key);
  for (guint i = 0; i < sizes->len; i++) {
    gint64 size = g_array_index(sizes, gint64, i);
    for (guint32 n = n_devices; i != skipped && n > 1; n = n % 2 ? 1 : n / 2)
      add_form(forms, key - pva_size_key(size) + pva_size_key(pva_multiply(size, n)));
  }
}

/* A protobuf may not say how many devices its collectives join. */
static guint32 count_sharers(const PvaInventory *inventory) {
  guint32 n_devices = inventory->graph ? pva_report_target(inventory->report)->n_devices : 0;
  for (guint32 id = 0; n_devices == 1 && inventory->programs && id < inventory->programs->n_programs; id++)
    if (inventory->programs->programs[id].type == PVA_PROGRAM_GLOBAL_EXCHANGE)
      return MAX_UNSTATED_DEVICES;
  return n_devices;
}

/* The shape keys of the weights: whole, and as one layer of a stack that a loop runs through. */
static GHashTable *list_weight_forms(const PvaInventory *inventory) {
  GHashTable *forms = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  guint32 n_devices = count_sharers(inventory);
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const PvaItem *item = &inventory->items[id];
    g_autoptr(GArray) sizes =
        item->role == PVA_ROLE_WEIGHTS && item->is_always_live ? pva_item_sizes(inventory, id) : NULL;
    if (sizes)
      add_gathered_forms(forms, sizes, PVA_NONE, item->shape_key, n_devices);
    for (guint i = 0; sizes && sizes->len > 2 && inventory->loops->len > 0 && i < 2; i++)
      add_gathered_forms(forms, sizes, i, item->shape_key - pva_size_key(g_array_index(sizes, gint64, i)), n_devices);
  }
  return forms;
}

/* Whether a step computes it from the batch, or from what was. Tensors of a weight's form are told apart by this. */
static guint8 *find_fed_by_batch(const PvaInventory *inventory, GHashTable *forms) {
  guint8 *is_fed = g_new0(guint8, inventory->n_steps + 1);
  for (guint32 step = 0; step < inventory->n_steps; step++) {
    for (guint32 r = inventory->steps[step].reads.first; r < inventory->steps[step].reads.end; r++) {
      const PvaItem *read = &inventory->items[pva_inventory_read(inventory, r)];
      is_fed[step] |= read->role == PVA_ROLE_INPUTS ||
                      (read->role == PVA_ROLE_ACTIVATIONS && read->elements > 1 &&
                       (is_fed[read->life.first] || !g_hash_table_contains(forms, &read->shape_key)));
    }
  }
  return is_fed;
}

static void tell_temporaries_apart(PvaInventory *inventory, const guint8 *is_corrected) {
  g_autoptr(GHashTable) forms = list_weight_forms(inventory);
  g_autofree guint8 *is_fed = find_fed_by_batch(inventory, forms);
  /* Collectives pack weights into buffers of other forms, which then look like the batch's. */
  gboolean is_shared = count_sharers(inventory) > 1;
  for (guint32 id = 0; id < inventory->n_items; id++) {
    PvaItem *item = &inventory->items[id];
    if (item->role != PVA_ROLE_ACTIVATIONS || is_corrected[id] || item->life.first == item->life.end)
      continue;
    gboolean is_late = item->is_backward || (inventory->graph && inventory->steps[item->life.first].is_backward);
    if (item->updates != PVA_NONE && inventory->items[item->updates].role != PVA_ROLE_INPUTS)
      item->role = inventory->items[item->updates].role;
    else if (!g_hash_table_contains(forms, &item->shape_key))
      continue;
    else if (is_late)
      item->role = PVA_ROLE_GRADIENTS;
    else if (inventory->graph && (!is_fed[item->life.first] || (is_shared && item->leading != inventory->batch)))
      item->role = PVA_ROLE_WEIGHTS;
  }
}

static void find_what_grows(PvaInventory *inventory) {
  for (guint32 id = 0; id < inventory->n_items; id++) {
    PvaItem *item = &inventory->items[id];
    gboolean is_divisible =
        inventory->batch == PVA_MISSING || item->elements == PVA_MISSING || item->elements % inventory->batch == 0;
    item->grows_with_batch = (item->role == PVA_ROLE_ACTIVATIONS || item->role == PVA_ROLE_INPUTS) && is_divisible;
    inventory->is_accumulating |= item->is_always_live && item->bytes > 0 &&
                                  (item->role == PVA_ROLE_GRADIENTS || item->role == PVA_ROLE_ACTIVATIONS);
  }
}

gboolean pva_guess_roles(PvaInventory *inventory, gint64 assumed_batch, char *const *corrections, GError **error) {
  inventory->batch = assumed_batch > 0 ? assumed_batch : PVA_MISSING;
  inventory->batch_input = PVA_NONE;
  for (guint32 id = 0; id < inventory->n_items; id++) {
    PvaItem *item = &inventory->items[id];
    item->role = !inventory->graph                   ? role_by_name(inventory, id)
                 : item->kind == PVA_TENSOR_ARGUMENT ? PVA_ROLE_WEIGHTS
                 : item->kind == PVA_TENSOR_CONSTANT ? PVA_ROLE_BUFFERS
                                                     : PVA_ROLE_ACTIVATIONS;
  }
  if (inventory->graph) {
    find_inputs(inventory);
    find_optimiser_state(inventory);
  }
  g_autofree guint8 *is_corrected = g_new0(guint8, inventory->n_items + 1);
  for (; corrections && *corrections; corrections++)
    if (!correct(inventory, *corrections, is_corrected, error))
      return FALSE;
  tell_temporaries_apart(inventory, is_corrected);
  find_what_grows(inventory);
  return TRUE;
}
