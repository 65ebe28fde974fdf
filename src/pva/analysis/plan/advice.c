#include "pva/analysis/plan/advice.h"

#include "pva/analysis/insights/verdict.h"
#include "pva/analysis/plan/candidates.h"
#include "pva/analysis/plan/wording.h"
#include "pva/model/index.h"

#define MAX_ITEMS 8
#define MAX_OF_ONE_KIND 2
#define NEARLY_AS_MUCH_PERCENT 85
/* Advice that frees less of the worst tile than this is noise. On a device the compiler's next schedule alone can make
 * up for a few percent, and a new loop for twice that. */
#define MIN_PER_MILLE_OF_TILE 5
#define MIN_PER_MILLE_OF_DEVICE 60
/* A report that fits gets advice only when its worst tile is this full. */
#define NEARLY_FULL_PERCENT 95
/* What has no estimate is mentioned when it takes this much of the worst tile. */
#define LARGE_PERCENT 10

typedef struct {
  const PvaInventory *inventory;
  PvaTrial *trial;
  gint64 need;     /* of the worst tile */
  gint64 *at_peak; /* there, by item */
  PvaAdviceList *list;
} Adviser;

typedef struct {
  PvaEffects *effects;
  gint64 saving;
} Option;

static gint64 try_alone(const Adviser *adviser, PvaEffects *effects) {
  pva_trial_set(adviser->trial, &effects, 1);
  return adviser->need - pva_trial_need(adviser->trial, adviser->inventory->memory->worst_tile);
}

/* The fewest parts that make it fit, if some number does. */
static void divide_further(const Adviser *adviser, PvaEffects **effects) {
  PvaPlanChange change = (*effects)->change;
  g_autoptr(GArray) divisions = pva_list_divisions(adviser->inventory->batch);
  pva_trial_set_capacity(adviser->trial, pva_capacity_with_margin(adviser->inventory->capacity));
  for (guint i = 0; i < divisions->len; i++) {
    change.number = g_array_index(divisions, gint64, i);
    g_autoptr(PvaEffects) divided = pva_effects_new(adviser->inventory, &change, NULL);
    pva_trial_set(adviser->trial, &divided, 1);
    if (!pva_trial_fits(adviser->trial))
      continue;
    pva_effects_free(*effects);
    *effects = g_steal_pointer(&divided);
    break;
  }
  pva_trial_set_capacity(adviser->trial, adviser->inventory->capacity);
}

static int best_first(gconstpointer first, gconstpointer second) {
  const Option *a = first;
  const Option *b = second;
  return a->saving != b->saving ? PVA_COMPARE(b->saving, a->saving)
                                : PVA_COMPARE(a->effects->change.kind, b->effects->change.kind);
}

/* Whether a compiler would schedule the copies or the conversions as the engine assumes cannot be told from a dump. */
static gboolean has_estimate(const PvaInventory *inventory, PvaAdviceKind kind) {
  return !inventory->graph || (kind != PVA_ADVICE_OFFLOAD && kind != PVA_ADVICE_HALVE);
}

static void add_option(const Adviser *adviser, Option option, gboolean is_promise) {
  const PvaInventory *inventory = adviser->inventory;
  PvaStrings *strings = adviser->list->strings;
  PvaAdvice advice = pva_describe_change(inventory, option.effects, adviser->at_peak, strings);
  if (!is_promise || has_estimate(inventory, advice.kind))
    advice.saving = MAX(option.saving, 0);
  if (is_promise && advice.saving != PVA_MISSING) {
    pva_trial_set(adviser->trial, &option.effects, 1);
    PvaOutcome outcome = pva_trial_outcome(adviser->trial, NULL);
    g_autofree char *words = pva_describe_outcome(inventory, outcome);
    advice.outcome = pva_strings_keep(strings, words);
    advice.is_enough = inventory->capacity != PVA_MISSING && adviser->need > inventory->capacity && outcome.n_over == 0;
  }
  g_array_append_val(adviser->list->items, advice);
}

static gboolean lies_within(const PvaInventory *inventory, const PvaScopeSet *inner, const PvaScopeSet *outer) {
  gboolean is_smaller = FALSE;
  for (guint32 scope = 0; scope < pva_strings_count(inventory->scopes); scope++) {
    if (inner->part_of[scope] != PVA_NONE && outer->part_of[scope] == PVA_NONE)
      return FALSE;
    is_smaller |= inner->part_of[scope] == PVA_NONE && outer->part_of[scope] != PVA_NONE;
  }
  return is_smaller;
}

/* Whether the same change to less of the model does nearly as much. */
static gboolean is_too_wide(const Adviser *adviser, const GArray *options, Option wide) {
  gint64 excess = pva_subtract(adviser->need, adviser->inventory->capacity);
  for (guint i = 0; wide.effects->scopes && i < options->len; i++) {
    Option other = g_array_index(options, Option, i);
    if (other.effects->change.kind == wide.effects->change.kind && other.effects->scopes &&
        other.saving >= wide.saving / 100 * NEARLY_AS_MUCH_PERCENT &&
        (wide.saving < excess || other.saving >= excess) &&
        lies_within(adviser->inventory, other.effects->scopes, wide.effects->scopes))
      return TRUE;
  }
  return FALSE;
}

static void add_candidates(const Adviser *adviser, gboolean is_promise, GCancellable *cancellable) {
  const PvaInventory *inventory = adviser->inventory;
  g_autoptr(GPtrArray) candidates = pva_list_candidates(inventory, adviser->trial);
  g_autoptr(GArray) options = g_array_new(FALSE, FALSE, sizeof(Option));
  gint64 excess = pva_subtract(adviser->need, inventory->capacity);
  gint64 least = adviser->need / 1000 * (inventory->graph ? MIN_PER_MILLE_OF_DEVICE : MIN_PER_MILLE_OF_TILE);
  least = MAX(excess > 0 && !inventory->graph ? MIN(least, excess) : least, 1);
  for (guint i = 0; i < candidates->len && !g_cancellable_is_cancelled(cancellable); i++) {
    PvaEffects **effects = (PvaEffects **)&candidates->pdata[i];
    if (excess > 0 && (*effects)->change.kind == PVA_ADVICE_MICRO_BATCH)
      divide_further(adviser, effects);
    Option option = {*effects, try_alone(adviser, *effects)};
    gint64 factor = inventory->graph && (*effects)->change.kind == PVA_ADVICE_SPLIT ? 2 : 1;
    /* In a plan, a change to the whole model may free something only beside another. */
    gint64 least_choice = (*effects)->scopes ? adviser->need / 1000 * MIN_PER_MILLE_OF_TILE : 0;
    if (option.saving >= (is_promise ? least * factor : MIN(least, least_choice)))
      g_array_append_val(options, option);
  }
  g_array_sort(options, best_first);
  guint n_of_kind[PVA_ADVICE_BALANCE] = {0};
  for (guint i = 0; i < options->len && !g_cancellable_is_cancelled(cancellable); i++) {
    Option option = g_array_index(options, Option, i);
    if (!is_promise ||
        (!is_too_wide(adviser, options, option) && n_of_kind[option.effects->change.kind]++ < MAX_OF_ONE_KIND &&
         adviser->list->items->len < MAX_ITEMS))
      add_option(adviser, option, is_promise);
  }
  pva_trial_set(adviser->trial, NULL, 0);
}

static void mention(const Adviser *adviser, PvaAdviceKind kind, gint64 bytes, const char *title, const char *reason) {
  if (bytes < adviser->need / 100 * LARGE_PERCENT || bytes <= 0)
    return;
  PvaStrings *strings = adviser->list->strings;
  g_autofree char *words = g_strdup_printf(reason, PVA_SIZE(bytes));
  g_autofree char *code = pva_write_change(adviser->inventory, &(PvaPlanChange){kind}, NULL);
  PvaAdvice advice = {kind,
                      title,
                      pva_strings_keep(strings, words),
                      .saving = PVA_MISSING,
                      .link = PVA_LINK(TILE, adviser->inventory->memory->worst_tile),
                      .change = pva_strings_keep(strings, code)};
  g_array_append_val(adviser->list->items, advice);
}

/* The compiler decides how far these would shrink, so they have no figure. */
static void mention_the_rest(const Adviser *adviser) {
  const PvaInventory *inventory = adviser->inventory;
  gint64 by_role[PVA_N_ROLES] = {0};
  gint64 messages = 0;
  for (guint32 id = 0; id < inventory->n_items; id++) {
    const char *name = pva_item_name(inventory, id);
    if (inventory->items[id].is_always_live)
      by_role[inventory->items[id].role] = pva_add(by_role[inventory->items[id].role], adviser->at_peak[id]);
    if (g_str_has_prefix(name, "<message") || g_str_equal(name, "message"))
      messages = pva_add(messages, adviser->at_peak[id]);
  }
  gint64 state = pva_add(by_role[PVA_ROLE_WEIGHTS], by_role[PVA_ROLE_OPTIMISER]);
  if (state > adviser->need / 2)
    mention(adviser, PVA_ADVICE_SHARD, state, _("Divide the weights among more devices"),
            _("With any optimiser’s state they hold %s, which no smaller batch and no recomputation can free."));
  if (!pva_report_has(inventory->report, PVA_HAS_VERTICES))
    return;
  mention(adviser, PVA_ADVICE_MESSAGES, messages, _("Exchange less at a time"),
          _("Exchange buffers hold %s at the peak. A lower availableMemoryProportion makes matrix products and "
            "convolutions work in more passes."));
  mention(
      adviser, PVA_ADVICE_CODE, by_role[PVA_ROLE_CODE], _("Shrink the code"),
      _("Code takes %s. Outline repeated layers, so that they share their code, and compile exchanges for memory."));
  mention(adviser, PVA_ADVICE_GAPS,
          pva_subtract(adviser->need, inventory->memory->bytes[PVA_MEMORY_TOTAL][inventory->memory->worst_tile]),
          _("Close the gaps between variables"),
          _("%s lie unused between variables, which must keep to certain banks and regions. Smaller variables pack "
            "more tightly."));
}

/* On an IPU this measures thousands of tiles, so it is kept in an index. */
static gint64 find_largest_batch(const Adviser *adviser, gint64 unit) {
  PvaReport *report = adviser->inventory->report;
  if (!pva_report_has(report, PVA_HAS_TILES))
    return pva_trial_largest_batch(adviser->trial, unit);
  g_autofree char *variant = g_strdup_printf("%" G_GINT64_FORMAT, adviser->inventory->capacity);
  gint64 largest;
  PvaIndex *index = pva_report_open_index(report, "headroom", variant);
  if (index) {
    PVA_INDEX_VALUE(index, largest);
    if (pva_index_close(index))
      return largest;
  }
  largest = pva_trial_largest_batch(adviser->trial, unit);
  if (pva_report_count_problems(report) == 0 && !g_cancellable_is_cancelled(pva_report_cancellable(report)) &&
      (index = pva_report_create_index(report, "headroom", variant))) {
    PVA_INDEX_VALUE(index, largest);
    pva_index_close(index);
  }
  return largest;
}

static char *tell_headroom(const Adviser *adviser) {
  const PvaInventory *inventory = adviser->inventory;
  gboolean is_known = inventory->batch != PVA_MISSING;
  gint64 largest =
      is_known || inventory->is_training ? find_largest_batch(adviser, is_known ? inventory->batch : 10) : 0;
  if (largest <= 0)
    return g_strdup(_("Nothing needs to change."));
  if (!is_known)
    return g_strdup_printf(_("Nothing needs to change. A batch about %.1f times as large would still fit."),
                           (double)largest / 10);
  g_autofree char *headroom = pva_describe_largest_batch(inventory, largest);
  g_autofree char *batch = pva_describe_batch(inventory);
  return g_strjoin(" ", _("Nothing needs to change."), headroom, batch, NULL);
}

static char *write_note(const Adviser *adviser) {
  const PvaInventory *inventory = adviser->inventory;
  if (adviser->list->items->len == 0)
    return g_strdup(_("Tilescope has no change to suggest. The tables show what is live at the peak."));
  GString *note = g_string_new(NULL);
  if (pva_report_has(inventory->report, PVA_HAS_TILES))
    g_string_printf(note, _("Each saving is an estimate for tile %u and that change alone. A plan combines them."),
                    inventory->memory->worst_tile);
  else
    g_string_append(note, _("Each saving is an estimate for that change alone. A plan combines them."));
  if (!inventory->debug)
    g_string_append_printf(note, " %s", _("Without debug information, float32 tensors cannot be told from others."));
  return g_string_free(note, FALSE);
}

/* Only of what looks like a model: any other program has no weights. */
static char *tell_roles(const Adviser *adviser) {
  const PvaInventory *inventory = adviser->inventory;
  if (!inventory->is_training && inventory->batch == PVA_MISSING)
    return NULL;
  gint64 by_role[PVA_N_ROLES] = {0};
  gint64 peak = pva_trial_add_peak(adviser->trial, inventory->memory->worst_tile, NULL, by_role);
  g_autoptr(GString) list = g_string_new(NULL);
  for (PvaRole role = 0; role < PVA_N_ROLES; role++)
    if (by_role[role] > peak / 1000)
      g_string_append_printf(list, "%s%s %s", list->len ? " · " : "", pva_role_title(role), PVA_SIZE(by_role[role]));
  return g_strdup_printf(_("The peak seems to be: %s."), list->str);
}

static int with_figures_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaAdvice *)b)->saving, ((const PvaAdvice *)a)->saving);
}

static PvaAdviceList *advise(const PvaInventory *inventory, gboolean is_promise, GCancellable *cancellable) {
  g_autoptr(PvaTrial) trial = pva_trial_new(inventory);
  g_autofree gint64 *at_peak = g_new0(gint64, inventory->n_items + 1);
  Adviser adviser = {inventory, trial, pva_trial_need(trial, inventory->memory->worst_tile), at_peak,
                     pva_advice_list_new(PVA_UNIT_BYTES)};
  pva_trial_add_peak(trial, inventory->memory->worst_tile, at_peak, NULL);
  gboolean has_room = inventory->capacity != PVA_MISSING && inventory->memory->n_tiles_over == 0 &&
                      adviser.need < inventory->capacity / 100 * NEARLY_FULL_PERCENT;
  if (!is_promise || !has_room)
    add_candidates(&adviser, is_promise, cancellable);
  if (is_promise && !has_room)
    mention_the_rest(&adviser);
  g_array_sort(adviser.list->items, with_figures_first);
  g_autofree char *note = is_promise && has_room ? tell_headroom(&adviser) : write_note(&adviser);
  g_autofree char *roles = is_promise ? tell_roles(&adviser) : NULL;
  g_autofree char *whole = g_strjoin(" ", note, roles, NULL);
  adviser.list->note = pva_strings_keep(adviser.list->strings, whole);
  return adviser.list;
}

PvaAdviceList *pva_plan_choices(PvaReport *report, const PvaPlanRequest *request, GCancellable *cancellable,
                                GError **error) {
  g_autoptr(PvaInventory) inventory = pva_inventory_new(report, request, error);
  g_autoptr(PvaAdviceList) list = inventory ? advise(inventory, FALSE, cancellable) : NULL;
  if (!list || g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  list->title = _("Changes");
  return g_steal_pointer(&list);
}

static gpointer load_advice(PvaReport *report, GError **error) {
  const PvaVerdict *verdict = pva_report_verdict(report, error);
  if (!verdict)
    return NULL;
  g_autoptr(PvaInventory) inventory = pva_inventory_new(report, &(PvaPlanRequest){0}, NULL);
  g_autoptr(PvaAdviceList) list =
      inventory ? advise(inventory, TRUE, pva_report_cancellable(report)) : pva_advice_list_new(PVA_UNIT_BYTES);
  list->title = verdict->fit == PVA_FIT_NO ? _("What to change") : _("If you need more room");
  if (!inventory)
    list->note = verdict->worst_tile == PVA_NONE ? _("Advice needs memory figures.")
                 : verdict->fit == PVA_FIT_YES   ? _("Nothing needs to change.")
                                                 : _("Advice needs the report’s liveness.");
  return g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error) ? NULL : g_steal_pointer(&list);
}

const PvaPart pva_advice_part = {N_("Looking for savings"), load_advice, (GDestroyNotify)pva_advice_list_free,
                                 .is_same_for_all_runs = TRUE};

const PvaAdviceList *pva_report_advice(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_advice_part, error);
}
