#include "pva/analysis/plan/plan.h"

#include "pva/analysis/plan/candidates.h"
#include "pva/analysis/plan/cost.h"
#include "pva/analysis/plan/wording.h"
#include "pva/model/words.h"

#define MAX_GUESSES 200

typedef struct {
  const PvaInventory *inventory;
  PvaTrial *trial;
  GPtrArray *changes; /* PvaEffects */
  PvaPlan *plan;
} Planning;

static void try_all(const Planning *planning) {
  pva_trial_set(planning->trial, (PvaEffects **)planning->changes->pdata, planning->changes->len);
}

static gint64 find_number(const Planning *planning, PvaAdviceKind kind, gint64 otherwise) {
  for (guint i = 0; i < planning->changes->len; i++)
    if (((PvaEffects *)planning->changes->pdata[i])->change.kind == kind)
      return ((PvaEffects *)planning->changes->pdata[i])->change.number;
  return otherwise;
}

static gboolean add_changes(const Planning *planning, const PvaPlanRequest *request, GError **error) {
  g_autoptr(GArray) changes = pva_plan_request_changes(request, error);
  for (guint i = 0; changes && i < changes->len; i++) {
    PvaEffects *effects = pva_effects_new(planning->inventory, &g_array_index(changes, PvaPlanChange, i), error);
    if (!effects)
      return FALSE;
    g_ptr_array_add(planning->changes, effects);
  }
  gint64 batch = find_number(planning, PVA_ADVICE_BATCH, planning->inventory->batch);
  gint64 n_parts = find_number(planning, PVA_ADVICE_MICRO_BATCH, 1) * find_number(planning, PVA_ADVICE_SPLIT, 1);
  if (changes && batch != PVA_MISSING && batch % n_parts != 0)
    return pva_fail(error, PVA_ERROR_USAGE,
                    _("A batch of %s cannot be divided into %s equal parts. If that is not the batch, state it with "
                      "--assume-batch."),
                    pva_exact(PVA_UNIT_COUNT, batch).text, pva_exact(PVA_UNIT_COUNT, n_parts).text);
  if (changes && request->fit && planning->inventory->capacity == PVA_MISSING)
    return pva_fail(error, PVA_ERROR_USAGE, _("The report states no capacity to fit. Give one with --capacity."));
  return changes != NULL;
}

static int by_kind(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE((*(PvaEffects *const *)a)->change.kind, (*(PvaEffects *const *)b)->change.kind);
}

static void describe_changes(const Planning *planning, const PvaPlanRequest *request) {
  const PvaInventory *inventory = planning->inventory;
  PvaPlan *plan = planning->plan;
  guint32 tile = inventory->memory->worst_tile;
  g_autofree gint64 *at_peak = g_new0(gint64, inventory->n_items + 1);
  g_autoptr(GString) flags = g_string_new(NULL);
  pva_trial_set(planning->trial, NULL, 0);
  pva_trial_add_peak(planning->trial, tile, at_peak, NULL);
  g_ptr_array_sort(planning->changes, by_kind);
  for (guint i = 0; i < planning->changes->len; i++) {
    PvaEffects *effects = planning->changes->pdata[i];
    PvaAdvice advice = pva_describe_change(inventory, effects, at_peak, plan->changes->strings);
    pva_trial_set(planning->trial, &effects, 1);
    advice.saving = plan->bytes_before - pva_trial_need(planning->trial, tile);
    advice.outcome = _("alone");
    g_array_append_val(plan->changes->items, advice);
    pva_plan_change_append_flags(&effects->change, flags);
  }
  pva_plan_request_append_corrections(request, flags);
  plan->flags = pva_story_text(&plan->story, "%s", flags->str);
  plan->changes->title = _("Changes");
  plan->changes->note = "";
}

/* Adds a curve, and gives what is live at its peak by role. */
static void add_curve(const Planning *planning, const char *name, PvaInk ink, PvaSeriesStyle style,
                      gint64 by_role[PVA_N_ROLES]) {
  pva_trial_add_peak(planning->trial, planning->plan->tile, NULL, by_role);
  memcpy(pva_plot_add(planning->plan->curve, name, ink, style, 0)->values,
         pva_trial_curve(planning->trial, planning->plan->tile), planning->inventory->n_steps * sizeof(gint64));
}

static void draw(const Planning *planning) {
  static const PvaColumn columns[] = {
      {"title", N_("Role"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"role", N_("Key"), PVA_UNIT_TEXT, PVA_COLUMN_OPTIONAL},
      {"bytes_before", N_("Before"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"bytes_after", N_("After"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
  };
  PvaPlan *plan = planning->plan;
  PvaReport *report = planning->inventory->report;
  gint64 before[PVA_N_ROLES] = {0};
  gint64 after[PVA_N_ROLES] = {0};
  g_autofree char *title =
      g_strdup_printf(_("Live memory: %s"), pva_word_numbered(report, PVA_WORD_TILE_NUMBERED, plan->tile).text);
  plan->curve = pva_plot_new(title, _("Step"), PVA_UNIT_BYTES, planning->inventory->n_steps);
  plan->curve->point_kind = PVA_LINK_LIVENESS_STEP;
  plan->curve->x_title = _("Step");
  try_all(planning);
  add_curve(planning, _("Planned"), PVA_INK_NTH(0), PVA_SERIES_AREA, after);
  pva_trial_set(planning->trial, NULL, 0);
  add_curve(planning, _("As compiled"), PVA_INK_NTH(1), PVA_SERIES_LINE, before);
  pva_plot_add_limit(plan->curve, _("Capacity"), plan->capacity);
  plan->roles = pva_table_new(columns, G_N_ELEMENTS(columns));
  PvaLink link = PVA_LINK(TILE, plan->tile);
  for (PvaRole role = 0; role < PVA_N_ROLES; role++) {
    if (before[role] > 0 || after[role] > 0)
      PVA_TABLE_ADD(plan->roles, link, 0, PVA_TEXT(pva_role_title(role)), PVA_TEXT(pva_role_key(role)),
                    PVA_NUMBER(before[role]), PVA_NUMBER(after[role]))
          ->ink = PVA_INK_NTH(role);
    pva_story_add_share(&plan->story, (PvaShare){pva_role_title(role), after[role], PVA_INK_NTH(role), link});
  }
  gint64 rest = pva_subtract(plan->bytes_by_tile[plan->tile], pva_story_total(&plan->story));
  pva_story_add_share(&plan->story,
                      (PvaShare){_("Gaps, and space free at this step"), MAX(rest, 0), PVA_INK_GAPS, link});
  plan->story.caption = pva_report_has(report, PVA_HAS_TILES)
                            ? pva_story_text(&plan->story, _("What fills tile %u"), plan->tile)
                            : _("What is live at the peak");
}

static void list_guesses(const Planning *planning) {
  static const PvaColumn columns[] = {
      {"name", N_("Name"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"role", N_("Role"), PVA_UNIT_TEXT},
      {"bytes", N_("Size"), PVA_UNIT_BYTES},
  };
  const PvaInventory *inventory = planning->inventory;
  g_autofree gint64 *bytes = g_new0(gint64, inventory->n_items + 1);
  for (guint32 id = 0; id < inventory->n_items; id++)
    if (inventory->items[id].is_always_live && inventory->items[id].is_users &&
        inventory->items[id].kind != PVA_TENSOR_CONSTANT)
      bytes[id] = inventory->items[id].bytes;
  PvaTable *table = planning->plan->guesses = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint32 id; table->n_rows < MAX_GUESSES && bytes[id = pva_peak_of(bytes, inventory->n_items + 1)] > 0;
       bytes[id] = 0)
    PVA_TABLE_ADD(table, PVA_LINK(TENSOR, id), 0, PVA_TEXT(pva_item_name(inventory, id)),
                  PVA_TEXT(pva_role_key(inventory->items[id].role)), PVA_NUMBER(bytes[id]));
}

static const char *write_headline(const Planning *planning, gboolean is_hopeless) {
  PvaPlan *plan = planning->plan;
  PvaStory *story = &plan->story;
  gboolean is_changed = planning->changes->len > 0;
  gboolean has_tiles = pva_report_has(planning->inventory->report, PVA_HAS_TILES);
  if (is_hopeless)
    return pva_story_text(story, _("No combination of these changes fits %s"), PVA_SIZE(plan->capacity));
  if (plan->fit == PVA_FIT_UNKNOWN)
    return pva_story_text(story, is_changed ? _("Would need %s") : _("Needs %s"), PVA_SIZE(plan->bytes_after));
  if (plan->fit == PVA_FIT_YES && is_changed && plan->bytes_after > pva_capacity_with_margin(plan->capacity))
    return pva_story_text(story, _("Might just fit: the %s to spare is within the estimate’s error"),
                          PVA_SIZE(plan->capacity - plan->bytes_after));
  if (plan->fit == PVA_FIT_YES)
    return pva_story_text(story, is_changed ? _("Would fit, with %s to spare") : _("Fits, with %s to spare"),
                          PVA_SIZE(plan->capacity - plan->bytes_after));
  if (!has_tiles)
    return pva_story_text(story, is_changed ? _("Would still be %s over") : _("Does not fit: it is %s over"),
                          PVA_SIZE(plan->bytes_after - plan->capacity));
  guint n = plan->n_over_after;
  return pva_story_text(story,
                        is_changed ? ngettext("%s tile would still be over", "%s tiles would still be over", n)
                                   : ngettext("Does not fit: %s tile is over", "Does not fit: %s tiles are over", n),
                        pva_exact(PVA_UNIT_COUNT, n).text);
}

static void say_cost(const Planning *planning, PvaPlanCost whole) {
  PvaPlan *plan = planning->plan;
  PvaUnit unit = pva_report_target(planning->inventory->report)->time_unit;
  if (plan->cost.flops > 0)
    pva_story_say(&plan->story, PVA_NO_LINK, _("It computes %s FLOPs again, which adds %s."),
                  pva_short(PVA_UNIT_FLOPS, plan->cost.flops).text, PVA_PERCENT(plan->cost.flops, whole.flops));
  if (plan->cost.time > 0)
    pva_story_say(&plan->story, PVA_NO_LINK, _("The steps that run twice take %s, which is %s of all computing."),
                  pva_amount(unit, plan->cost.time).text, PVA_PERCENT(plan->cost.time, whole.time));
  if (plan->cost.host_bytes > 0)
    pva_story_say(&plan->story, PVA_NO_LINK, _("A device copies %s to and from the host in each step."),
                  PVA_SIZE(plan->cost.host_bytes));
}

static void say_outcome(const Planning *planning) {
  const PvaInventory *inventory = planning->inventory;
  PvaPlan *plan = planning->plan;
  PvaStory *story = &plan->story;
  PvaLink tile = PVA_LINK(TILE, plan->worst_tile);
  if (planning->changes->len > 0 && pva_report_has(inventory->report, PVA_HAS_TILES))
    pva_story_say(story, tile, _("The fullest tile would be %u, with %s, where tile %u needs %s now."),
                  plan->worst_tile, PVA_SIZE(plan->bytes_after), inventory->memory->worst_tile,
                  PVA_SIZE(plan->bytes_before));
  else if (planning->changes->len > 0)
    pva_story_say(story, tile, _("It would need %s, where it needs %s now."), PVA_SIZE(plan->bytes_after),
                  PVA_SIZE(plan->bytes_before));
  if (inventory->graph && !pva_change_is_futile(inventory, PVA_ADVICE_HALVE) &&
      (find_number(planning, PVA_ADVICE_HALVE, 1) == 0 || find_number(planning, PVA_ADVICE_OFFLOAD, 1) == 0))
    pva_story_say(
        story, PVA_NO_LINK,
        _("For 16 bits and the host that is the best case: the compiler decides when to convert and to copy."));
  g_autofree char *headroom =
      plan->largest_batch > 0 ? pva_describe_largest_batch(inventory, plan->largest_batch) : NULL;
  g_autofree char *batch = pva_describe_batch(inventory);
  if (headroom)
    pva_story_say(story, PVA_NO_LINK, "%s", headroom);
  if (batch)
    pva_story_say(story, PVA_LINK(TENSOR, inventory->batch_input), "%s", batch);
}

static void judge(const Planning *planning) {
  static const PvaTone tones[] = {
      [PVA_FIT_UNKNOWN] = PVA_TONE_NEUTRAL, [PVA_FIT_YES] = PVA_TONE_GOOD, [PVA_FIT_NO] = PVA_TONE_BAD};
  const PvaInventory *inventory = planning->inventory;
  PvaPlan *plan = planning->plan;
  try_all(planning);
  PvaOutcome outcome = pva_trial_outcome(planning->trial, plan->bytes_by_tile);
  plan->bytes_after = outcome.bytes;
  plan->worst_tile = outcome.worst_tile;
  plan->n_over_after = outcome.n_over;
  plan->fit = plan->capacity == PVA_MISSING ? PVA_FIT_UNKNOWN : outcome.n_over ? PVA_FIT_NO : PVA_FIT_YES;
  plan->story.tone = tones[plan->fit];
  plan->story.limit = plan->capacity;
  for (guint32 tile = 0; plan->capacity != PVA_MISSING && tile < inventory->memory->n_tiles; tile++)
    plan->n_over_before += inventory->memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][tile] > plan->capacity;
  if (plan->capacity != PVA_MISSING && plan->batch != PVA_MISSING)
    plan->largest_batch =
        pva_trial_largest_batch(planning->trial, find_number(planning, PVA_ADVICE_BATCH, plan->batch));
}

PvaPlan *pva_plan_new(PvaReport *report, const PvaPlanRequest *request, guint32 tile, GCancellable *cancellable,
                      GError **error) {
  g_autoptr(PvaInventory) inventory = pva_inventory_new(report, request, error);
  if (!inventory)
    return NULL;
  const PvaMemory *memory = inventory->memory;
  g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func((GDestroyNotify)pva_effects_free);
  g_autoptr(PvaTrial) trial = pva_trial_new(inventory);
  g_autoptr(PvaPlan) plan = g_new(PvaPlan, 1);
  *plan = (PvaPlan){.capacity = inventory->capacity,
                    .bytes_before = memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][memory->worst_tile],
                    .bytes_by_tile = pva_missing_new(memory->n_tiles),
                    .changes = pva_advice_list_new(PVA_UNIT_BYTES),
                    .batch = inventory->batch,
                    .largest_batch = PVA_MISSING,
                    .tile = tile < memory->n_tiles ? tile : memory->worst_tile};
  pva_story_init(&plan->story, PVA_UNIT_BYTES);
  Planning planning = {inventory, trial, changes, plan};
  if (!add_changes(&planning, request, error))
    return NULL;
  g_autoptr(PvaPricing) pricing = request->fit || changes->len > 0 ? pva_pricing_new(inventory) : NULL;
  gboolean is_hopeless = request->fit && !pva_make_fit(inventory, trial, pricing, changes, cancellable);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  describe_changes(&planning, request);
  judge(&planning);
  plan->story.headline = write_headline(&planning, is_hopeless && plan->fit == PVA_FIT_NO);
  say_outcome(&planning);
  if (pricing) {
    plan->cost = pva_pricing_cost(pricing, (PvaEffects **)changes->pdata, changes->len);
    say_cost(&planning, pva_pricing_whole(pricing));
  }
  draw(&planning);
  list_guesses(&planning);
  return g_steal_pointer(&plan);
}

void pva_plan_free(PvaPlan *plan) {
  pva_story_clear(&plan->story);
  g_free(plan->bytes_by_tile);
  pva_advice_list_free(plan->changes);
  g_clear_pointer(&plan->curve, pva_plot_unref);
  g_clear_pointer(&plan->roles, pva_table_unref);
  g_clear_pointer(&plan->guesses, pva_table_unref);
  g_free(plan);
}

char *pva_plan_to_text(const PvaPlan *plan) {
  GString *text = g_string_new(plan->story.headline);
  for (guint i = 0; i < plan->story.findings->len; i++)
    g_string_append_printf(text, "\n%s", pva_story_finding(&plan->story, i)->text);
  for (guint i = 0; i < plan->changes->items->len; i++) {
    const PvaAdvice *advice = pva_advice_nth(plan->changes, i);
    g_string_append_printf(text, "\n\n%u. %s", i + 1, advice->title);
    if (advice->origin.source)
      g_string_append_printf(text, " (%s)", advice->origin.source);
    g_auto(GStrv) lines = g_strsplit(advice->change ? advice->change : "", "\n", -1);
    for (guint n = 0; lines[n]; n++)
      g_string_append_printf(text, "\n    %s", lines[n]);
  }
  if (*plan->flags)
    g_string_append_printf(text, "\n\ntilescope-cli plan REPORT %s", plan->flags);
  return g_string_free(g_string_append_c(text, '\n'), FALSE);
}
