#include "pva/analysis/insights/adviser.h"

#define MAX_ITEMS 8
/* Advice that frees less of the worst tile than this is noise. */
#define MIN_PER_MILLE_FREED 5
/* A report that fits gets advice only when its worst tile is this full. */
#define NEARLY_FULL_PERCENT 95

const char *pva_advice_kind_key(PvaAdviceKind kind) {
  static const char *const keys[] = {"padding",  "spread", "halve", "recompute", "split",      "profiler",
                                     "messages", "gaps",   "code",  "balance",   "idle_tiles", "uneven"};
  return keys[kind];
}

static const char *take(PvaAdviceList *list, char *text) {
  const char *kept = pva_strings_keep(list->strings, text);
  g_free(text);
  return kept;
}

static char *describe_outcome(const PvaAdviser *adviser, gint64 saving) {
  const PvaVerdict *verdict = adviser->verdict;
  gint64 needed = verdict->bytes_with_gaps - saving;
  if (!pva_report_has(adviser->report, PVA_HAS_TILES) && verdict->fit == PVA_FIT_NO)
    return needed <= verdict->capacity ? g_strdup(_("It would fit"))
                                       : g_strdup_printf(_("Still %s over"), PVA_SIZE(needed - verdict->capacity));
  if (!pva_report_has(adviser->report, PVA_HAS_TILES))
    return g_strdup_printf(_("The peak would be %s"), PVA_SIZE(verdict->peak_bytes - saving));
  if (verdict->capacity == PVA_MISSING || verdict->bytes_with_gaps <= verdict->capacity)
    return g_strdup_printf(_("Tile %u would need %s"), verdict->worst_tile, PVA_SIZE(needed));
  if (needed <= verdict->capacity)
    return g_strdup_printf(_("Tile %u would fit"), verdict->worst_tile);
  return g_strdup_printf(_("Tile %u still %s over"), verdict->worst_tile, PVA_SIZE(needed - verdict->capacity));
}

static void name_tensor(const PvaAdviser *adviser, PvaAdvice *advice) {
  advice->tensor = pva_tensors_title(adviser->peak->tensors, advice->link.id);
  advice->origin = pva_origin_of(adviser->debug, pva_tensor_context(adviser->peak->tensors, advice->link.id),
                                 adviser->list->strings);
}

void pva_adviser_add(const PvaAdviser *adviser, PvaAdviceKind kind, gint64 saving, PvaLink link, char *title,
                     char *reason) {
  const PvaVerdict *verdict = adviser->verdict;
  PvaAdviceList *list = adviser->list;
  PvaAdvice advice = {kind, take(list, title), take(list, reason), .saving = saving, .link = link};
  advice.is_enough = verdict->capacity != PVA_MISSING && verdict->bytes_with_gaps > verdict->capacity &&
                     saving >= verdict->bytes_with_gaps - verdict->capacity;
  if (saving <= 0 || (saving < verdict->bytes_with_gaps / 1000 * MIN_PER_MILLE_FREED && !advice.is_enough))
    return;
  advice.outcome = take(list, describe_outcome(adviser, saving));
  if (link.kind == PVA_LINK_TENSOR)
    name_tensor(adviser, &advice);
  g_array_append_val(list->items, advice);
}

static int best_first(gconstpointer first, gconstpointer second) {
  const PvaAdvice *a = first;
  const PvaAdvice *b = second;
  return a->saving != b->saving ? PVA_COMPARE(b->saving, a->saving) : PVA_COMPARE(a->kind, b->kind);
}

static char *write_note(const PvaAdviser *adviser) {
  if (adviser->list->items->len == 0)
    return g_strdup(_("Tilescope has no change to suggest. The tables show what is live at the peak."));
  g_autoptr(GString) note = g_string_new(NULL);
  if (!pva_report_has(adviser->report, PVA_HAS_TILES))
    g_string_append(note, _("These are estimates, each for that change alone, with the peak worked out again."));
  else
    g_string_append_printf(note,
                           _("These are estimates for tile %u, each for that change alone, with the peak worked out "
                             "again. Other tiles may gain less."),
                           adviser->verdict->worst_tile);
  gboolean is_for_cpu = pva_report_target(adviser->report)->device.kind == PVA_DEVICE_CPU;
  for (guint i = 0; is_for_cpu && i < adviser->list->items->len; i++) {
    if (pva_advice_nth(adviser->list, i)->kind == PVA_ADVICE_RECOMPUTE) {
      g_string_append_printf(note, " %s",
                             _("The CPU’s compiler undoes recomputation, unless XLA_FLAGS has "
                               "--xla_disable_hlo_passes=cse_barrier_expander."));
      break;
    }
  }
  if (adviser->peak && !adviser->debug)
    g_string_append_printf(note, " %s", _("Without debug information, float32 tensors cannot be told from others."));
  return g_strdup(note->str);
}

static void free_list(gpointer data) {
  PvaAdviceList *list = data;
  g_array_unref(list->items);
  pva_strings_free(list->strings);
  g_free(list);
}

static gpointer load_advice(PvaReport *report, GError **error) {
  const PvaVerdict *verdict = pva_report_verdict(report, error);
  if (!verdict)
    return NULL;
  PvaAdviceList *list = g_new(PvaAdviceList, 1);
  *list = (PvaAdviceList){g_array_new(FALSE, FALSE, sizeof(PvaAdvice)), .unit = PVA_UNIT_BYTES,
                          .strings = pva_strings_new()};
  list->title = verdict->fit == PVA_FIT_NO ? _("What to change") : _("If you need more room");
  if (verdict->worst_tile == PVA_NONE) {
    list->note = _("Advice needs memory figures.");
    return list;
  }
  if (verdict->fit != PVA_FIT_NO && verdict->capacity != PVA_MISSING &&
      verdict->bytes_with_gaps < verdict->capacity / 100 * NEARLY_FULL_PERCENT) {
    list->note = _("Nothing needs to change.");
    return list;
  }
  g_autoptr(PvaPeak) peak = pva_peak_new(report, verdict->worst_tile, NULL);
  PvaAdviser adviser = {report, verdict, peak, pva_report_debug(report, NULL), list};
  if (peak)
    pva_advise_on_tensors(&adviser);
  if (pva_report_has(report, PVA_HAS_VERTICES))
    pva_advise_on_overheads(&adviser);
  g_array_sort(list->items, best_first);
  g_array_set_size(list->items, MIN(list->items->len, MAX_ITEMS));
  list->note = take(list, write_note(&adviser));
  return list;
}

const PvaPart pva_advice_part = {N_("Looking for savings"), load_advice, free_list, .is_same_for_all_runs = TRUE};

const PvaAdviceList *pva_report_advice(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_advice_part, error);
}

PvaTable *pva_advice_to_table(const PvaAdviceList *list) {
  g_autofree char *saving = g_strconcat("estimated_", pva_unit_key(list->unit), NULL);
  const PvaColumn columns[] = {
      {"kind", N_("Kind"), PVA_UNIT_TEXT},       {"title", N_("Advice"), PVA_UNIT_TEXT},
      {saving, N_("Saving"), list->unit},        {"tile", N_("Tile"), PVA_UNIT_ID},
      {"tensor", N_("Variable"), PVA_UNIT_TEXT}, {"source", N_("Source line"), PVA_UNIT_TEXT},
      {"outcome", N_("Outcome"), PVA_UNIT_TEXT}, {"reason", N_("Reason"), PVA_UNIT_TEXT},
  };
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < list->items->len; i++) {
    const PvaAdvice *advice = pva_advice_nth(list, i);
    guint32 tile = advice->link.kind == PVA_LINK_TILE  ? advice->link.id
                   : advice->kind > PVA_ADVICE_BALANCE ? PVA_NONE
                                                       : advice->link.tile;
    PVA_TABLE_ADD(table, advice->link, 0, PVA_TEXT(pva_advice_kind_key(advice->kind)), PVA_TEXT(advice->title),
                  PVA_NUMBER(advice->saving), PVA_NUMBER(tile == PVA_NONE ? PVA_MISSING : tile),
                  PVA_TEXT(advice->tensor), PVA_TEXT(advice->origin.source), PVA_TEXT(advice->outcome),
                  PVA_TEXT(advice->reason));
  }
  return table;
}
