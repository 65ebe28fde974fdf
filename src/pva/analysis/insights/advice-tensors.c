/* Advice about the user's tensors. The largest get advice of their own, so that the cause is named; and all
 * that the same change would help are taken together, under the name of the largest. */
#include "pva/analysis/insights/adviser.h"
#include "pva/analysis/insights/idle-tensors.h"

/* Shares of the peak. */
#define LARGE_PERCENT 10
#define DOMINANT_PERCENT 25
/* Only the largest tensors at the peak are looked at, as each costs a pass over the tile's holdings. */
#define MAX_CANDIDATES 2000
#define MAX_SPREAD_CANDIDATES 16
#define MAX_NAMED_ALONE 2
#define MAX_PADDING_CAUSES 3

static const char *name_of(const PvaAdviser *adviser, guint32 tensor) {
  return pva_tensors_title(adviser->peak->tensors, tensor);
}

static guint32 context_of(const PvaAdviser *adviser, guint32 tensor) {
  return pva_tensors_get(adviser->peak->tensors, tensor)->context;
}

static PvaLink link_to(const PvaAdviser *adviser, guint32 tensor) {
  return PVA_LINK_ON(TENSOR, tensor, adviser->peak->tile);
}

static gboolean holds(const PvaAdviser *adviser, guint32 tensor, int percent) {
  return pva_ratio(adviser->peak->by_tensor[tensor], adviser->peak->bytes) >= pva_ratio(percent, 100);
}

static gboolean is_mostly_padding(const PvaAdviser *adviser, guint32 tensor) {
  return pva_tensors_get(adviser->peak->tensors, tensor)->padding_bytes > adviser->peak->by_tensor[tensor] / 2;
}

static gint64 freed_by_shrinking(const PvaAdviser *adviser, const guint32 *tensors, guint n, double fraction_kept) {
  g_autofree double *kept = pva_peak_keep_all(adviser->peak);
  const GArray *all = adviser->peak->tensors->tensors;
  g_autoptr(GHashTable) chains = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < n; i++) {
    kept[tensors[i]] = fraction_kept;
    g_hash_table_add(chains, GUINT_TO_POINTER(g_array_index(all, PvaTensor, tensors[i]).chain));
  }
  for (guint32 id = 0; id < all->len; id++) {
    guint32 chain = g_array_index(all, PvaTensor, id).chain;
    if (chain && g_hash_table_contains(chains, GUINT_TO_POINTER(chain)))
      kept[id] = fraction_kept;
  }
  return pva_peak_freed(adviser->peak, kept);
}

/* What they all hold at the peak. */
static gint64 sum_group(const PvaAdviser *adviser, const GArray *group) {
  gint64 bytes = 0;
  for (guint i = 0; i < group->len; i++)
    bytes = pva_add(bytes, adviser->peak->by_tensor[g_array_index(group, guint32, i)]);
  return bytes;
}

static gboolean deserves_own_advice(const PvaAdviser *adviser, const GArray *group, guint n) {
  return n < MIN(group->len, MAX_NAMED_ALONE) &&
         (group->len == 1 || holds(adviser, g_array_index(group, guint32, n), LARGE_PERCENT));
}

/* Changing them all is worth telling only if it frees clearly more than changing the largest. */
static gboolean is_worth_more(const PvaAdviser *adviser, const GArray *group, gint64 all, gint64 first) {
  return !deserves_own_advice(adviser, group, 0) || all > pva_add(first, first / 5);
}

static void advise_halving_one(const PvaAdviser *adviser, guint32 tensor) {
  pva_adviser_add(adviser, PVA_ADVICE_HALVE, freed_by_shrinking(adviser, &tensor, 1, 0.5), link_to(adviser, tensor),
                  g_strdup_printf(_("Store %s in 16 bits"), name_of(adviser, tensor)),
                  g_strdup_printf(_("It is float32 and holds %s at the peak. Half precision halves that, if the "
                                    "model’s accuracy allows it."),
                                  PVA_SIZE(adviser->peak->by_tensor[tensor])));
}

static void advise_halving(const PvaAdviser *adviser, const GArray *candidates) {
  g_autoptr(GArray) group = g_array_new(FALSE, FALSE, sizeof(guint32));

  for (guint i = 0; i < candidates->len; i++) {
    guint32 tensor = g_array_index(candidates, guint32, i);
    if (pva_type_is_float32(pva_debug_type(adviser->debug, context_of(adviser, tensor))) &&
        !is_mostly_padding(adviser, tensor))
      g_array_append_val(group, tensor);
  }
  const guint32 *tensors = (const guint32 *)group->data;
  for (guint n = 0; deserves_own_advice(adviser, group, n); n++)
    advise_halving_one(adviser, tensors[n]);
  if (group->len < 2)
    return;
  gint64 freed = freed_by_shrinking(adviser, tensors, group->len, 0.5);
  if (!is_worth_more(adviser, group, freed, freed_by_shrinking(adviser, tensors, 1, 0.5)))
    return;
  guint n_others = group->len - 1;
  pva_adviser_add(adviser, PVA_ADVICE_HALVE, freed, link_to(adviser, tensors[0]),
                  g_strdup_printf(ngettext("Store %s and %u more tensor in 16 bits",
                                           "Store %s and %u more tensors in 16 bits", n_others),
                                  name_of(adviser, tensors[0]), n_others),
                  g_strdup_printf(_("They are float32 and hold %s at the peak. Half precision halves that, where the "
                                    "model’s accuracy allows it."),
                                  PVA_SIZE(sum_group(adviser, group))));
}

/* Gradients and an optimiser's state wait as long as activations do, but cannot be made again from the layer's input.
 */
static gboolean is_of_backward_pass(const PvaAdviser *adviser, guint32 tensor) {
  static const char *const marks[] = {"grad", "accl", "accum", "momentum", "transpose("};
  const char *scope = pva_debug_scope(adviser->debug, context_of(adviser, tensor));
  for (guint i = 0; i < G_N_ELEMENTS(marks); i++)
    if (pva_text_matches(name_of(adviser, tensor), marks[i]) || pva_text_matches(scope, marks[i]))
      return TRUE;
  return FALSE;
}

static void advise_recomputing_one(const PvaAdviser *adviser, PvaIdle *idle, guint32 tensor) {
  PvaRange steps = {0};
  pva_idle_is_recomputable(idle, tensor, &steps);
  pva_adviser_add(adviser, PVA_ADVICE_RECOMPUTE, pva_idle_freed(idle, &tensor, 1), link_to(adviser, tensor),
                  g_strdup_printf(_("Recompute %s instead of keeping it"), name_of(adviser, tensor)),
                  g_strdup_printf(_("Its %s stay live from step %u to step %u, and the peak does not use them. Drop it "
                                    "and compute it again where it is next needed, at the cost of time."),
                                  PVA_SIZE(adviser->peak->by_tensor[tensor]), steps.first, steps.end - 1));
}

/* A tensor that is needed at the peak and is most of it can only be made smaller. */
static void advise_splitting(const PvaAdviser *adviser, guint32 tensor) {
  const PvaPeak *peak = adviser->peak;
  gboolean is_permanent = FALSE;
  for (guint i = 0; i < peak->n_holdings; i++)
    is_permanent |=
        peak->holdings[i].tensor == tensor && pva_liveness_is_always_live(peak->liveness, peak->holdings[i].live_class);
  const char *title = is_permanent ? _("Shard or offload %s") : _("Compute %s in pieces");
  const char *reason = is_permanent
                           ? _("It is always live and holds %s of the peak. The estimate is for moving half of it to "
                               "another processor or to the host.")
                           : _("It holds %s of the peak. The estimate is for half at a time, as with half the "
                               "micro-batch or an operation serialised in two.");
  pva_adviser_add(
      adviser, PVA_ADVICE_SPLIT, freed_by_shrinking(adviser, &tensor, 1, 0.5), link_to(adviser, tensor),
      g_strdup_printf(title, name_of(adviser, tensor)),
      g_strdup_printf(reason, pva_short(PVA_UNIT_RATIO, pva_ratio(peak->by_tensor[tensor], peak->bytes)).text));
}

static void advise_on_lifetimes(const PvaAdviser *adviser, const GArray *candidates) {
  g_autoptr(PvaIdle) idle = pva_idle_new(adviser->report, adviser->peak);
  g_autoptr(GArray) group = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; i < candidates->len; i++) {
    guint32 tensor = g_array_index(candidates, guint32, i);
    PvaRange steps;
    if (idle && !is_of_backward_pass(adviser, tensor) && pva_idle_is_recomputable(idle, tensor, &steps))
      g_array_append_val(group, tensor);
    else if (holds(adviser, tensor, DOMINANT_PERCENT) && !is_mostly_padding(adviser, tensor))
      advise_splitting(adviser, tensor);
  }
  const guint32 *tensors = (const guint32 *)group->data;
  for (guint n = 0; deserves_own_advice(adviser, group, n); n++)
    advise_recomputing_one(adviser, idle, tensors[n]);
  if (group->len < 2)
    return;
  gint64 freed = pva_idle_freed(idle, tensors, group->len);
  if (!is_worth_more(adviser, group, freed, pva_idle_freed(idle, tensors, 1)))
    return;
  guint n_others = group->len - 1;
  pva_adviser_add(
      adviser, PVA_ADVICE_RECOMPUTE, freed, link_to(adviser, tensors[0]),
      g_strdup_printf(ngettext("Recompute %s and %u more activation", "Recompute %s and %u more activations", n_others),
                      name_of(adviser, tensors[0]), n_others),
      g_strdup_printf(_("They hold %s across the peak, which does not use them. Recomputation costs time, and the "
                        "checkpoints that it keeps take back part of this saving."),
                      PVA_SIZE(sum_group(adviser, group))));
}

/* Uneven is at least twice what the tile would hold if every tile of its IPU held the same. */
static void advise_spreading(const PvaAdviser *adviser, guint32 tensor) {
  const PvaPeak *peak = adviser->peak;
  guint32 n_tiles = pva_report_target(adviser->report)->tiles_per_device;
  guint32 first = peak->tile - peak->tile % n_tiles;
  guint32 n_used = 0;
  gint64 on_device = 0;
  gint64 here = 0;
  for (guint32 tile = first; tile < first + n_tiles; tile++) {
    guint n;
    const PvaHolding *holdings = pva_tensors_holdings(peak->tensors, tile, &n);
    gint64 bytes = 0;
    for (guint i = 0; i < n; i++)
      bytes = pva_add(bytes, holdings[i].tensor == tensor ? holdings[i].bytes : 0);
    n_used += bytes > 0;
    on_device = pva_add(on_device, bytes);
    here = tile == peak->tile ? bytes : here;
  }
  gint64 even = on_device / n_tiles + (on_device % n_tiles != 0);
  if (here / 2 < even)
    return;
  pva_adviser_add(adviser, PVA_ADVICE_SPREAD, freed_by_shrinking(adviser, &tensor, 1, (double)even / (double)here),
                  link_to(adviser, tensor), g_strdup_printf(_("Spread %s over more tiles"), name_of(adviser, tensor)),
                  g_strdup_printf(_("It lies on %s of the IPU’s %s tiles, with %s on this one. Mapped evenly, it would "
                                    "take %s on each."),
                                  pva_exact(PVA_UNIT_COUNT, n_used).text, pva_exact(PVA_UNIT_COUNT, n_tiles).text,
                                  PVA_SIZE(here), PVA_SIZE(even)));
}

static double unpadded_fraction(const PvaAdviser *adviser, guint32 tensor) {
  return 1 - (double)pva_tensors_get(adviser->peak->tensors, tensor)->padding_bytes /
                 (double)adviser->peak->by_tensor[tensor];
}

/* Arrays of one shape are padded alike, and one change to the model cures them all. */
static void advise_on_padding(const PvaAdviser *adviser, const GArray *candidates) {
  const PvaTensors *tensors = adviser->peak->tensors;
  g_autoptr(GHashTable) causes = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < candidates->len && g_hash_table_size(causes) < MAX_PADDING_CAUSES; i++) {
    guint32 first = g_array_index(candidates, guint32, i);
    const char *cause = pva_tensors_get(tensors, first)->padding;
    if (!cause || !g_hash_table_add(causes, (gpointer)cause))
      continue;
    g_autoptr(GArray) group = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 id = 0; id < tensors->tensors->len; id++)
      if (pva_tensors_get(tensors, id) && g_strcmp0(pva_tensors_get(tensors, id)->padding, cause) == 0)
        g_array_append_val(group, id);
    guint n_others = group->len - 1;
    pva_adviser_add(
        adviser, PVA_ADVICE_PADDING,
        freed_by_shrinking(adviser, (const guint32 *)group->data, group->len, unpadded_fraction(adviser, first)),
        link_to(adviser, first),
        n_others ? g_strdup_printf(ngettext("Avoid the padding of %s and %u more tensor of its shape",
                                            "Avoid the padding of %s and %u more tensors of its shape", n_others),
                                   name_of(adviser, first), n_others)
                 : g_strdup_printf(_("Avoid the padding of %s"), name_of(adviser, first)),
        g_strdup_printf(_("%s Make that dimension a multiple of the tile, merge it with another, or move a longer one "
                          "into its place."),
                        cause));
  }
}

void pva_advise_on_tensors(const PvaAdviser *adviser) {
  const PvaPeak *peak = adviser->peak;
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; i < peak->largest->len && candidates->len < MAX_CANDIDATES; i++)
    if (pva_tensor_is_users(adviser->report, peak->tensors, g_array_index(peak->largest, guint32, i)))
      g_array_append_val(candidates, g_array_index(peak->largest, guint32, i));
  for (guint i = 0; i < MIN(candidates->len, MAX_SPREAD_CANDIDATES); i++)
    advise_spreading(adviser, g_array_index(candidates, guint32, i));
  advise_on_padding(adviser, candidates);
  /* XLA computes in 32 bits on the CPU, so it converts such a tensor back and needs more than before. */
  if (pva_report_target(adviser->report)->device.kind != PVA_DEVICE_CPU)
    advise_halving(adviser, candidates);
  advise_on_lifetimes(adviser, candidates);
}
