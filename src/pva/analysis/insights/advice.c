#include "pva/analysis/insights/advice.h"

const char *pva_advice_kind_key(PvaAdviceKind kind) {
  static const char *const keys[] = {
      [PVA_ADVICE_PROFILER] = "profiler", [PVA_ADVICE_DONATE] = "donate",
      [PVA_ADVICE_PADDING] = "padding",   [PVA_ADVICE_SPREAD] = "spread",
      [PVA_ADVICE_BATCH] = "batch",       [PVA_ADVICE_RECOMPUTE] = "recompute",
      [PVA_ADVICE_HALVE] = "halve",       [PVA_ADVICE_MICRO_BATCH] = "micro_batch",
      [PVA_ADVICE_SPLIT] = "split",       [PVA_ADVICE_SHARD] = "shard",
      [PVA_ADVICE_OFFLOAD] = "offload",   [PVA_ADVICE_MESSAGES] = "messages",
      [PVA_ADVICE_GAPS] = "gaps",         [PVA_ADVICE_CODE] = "code",
      [PVA_ADVICE_BALANCE] = "balance",   [PVA_ADVICE_IDLE_TILES] = "idle_tiles",
      [PVA_ADVICE_UNEVEN] = "uneven",
  };
  return keys[kind];
}

PvaAdviceList *pva_advice_list_new(PvaUnit unit) {
  PvaAdviceList *list = g_new(PvaAdviceList, 1);
  *list = (PvaAdviceList){g_array_new(FALSE, FALSE, sizeof(PvaAdvice)), .unit = unit, .strings = pva_strings_new()};
  return list;
}

void pva_advice_list_free(PvaAdviceList *list) {
  g_array_unref(list->items);
  pva_strings_free(list->strings);
  g_free(list);
}

PvaTable *pva_advice_to_table(const PvaAdviceList *list) {
  g_autofree char *saving = g_strconcat("estimated_", pva_unit_key(list->unit), NULL);
  const PvaColumn columns[] = {
      {"kind", N_("Kind"), PVA_UNIT_TEXT},
      {"title", N_("Advice"), PVA_UNIT_TEXT},
      {saving, N_("Saving"), list->unit},
      {"tile", N_("Tile"), PVA_UNIT_ID},
      {"tensor", N_("Variable"), PVA_UNIT_TEXT},
      {"source", N_("Source line"), PVA_UNIT_TEXT},
      {"outcome", N_("Outcome"), PVA_UNIT_TEXT},
      {"reason", N_("Reason"), PVA_UNIT_TEXT},
      {"change", N_("What to write"), PVA_UNIT_TEXT},
      {"flags", N_("Flags of a plan"), PVA_UNIT_TEXT},
      {"members", N_("Covers"), PVA_UNIT_TEXT},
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
                  PVA_TEXT(advice->reason), PVA_TEXT(advice->change), PVA_TEXT(advice->flags),
                  PVA_TEXT(advice->members));
  }
  return table;
}
