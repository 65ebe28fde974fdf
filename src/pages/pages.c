#include "pages/pages.h"

#include "pva/analysis/links.h"
#include "widgets/paint/painter.h"

const TsPage *const ts_pages[TS_N_PAGES] = {
    &ts_summary_page,    &ts_insights_page, &ts_memory_page, &ts_tile_map_page, &ts_liveness_page, &ts_program_page,
    &ts_operations_page, &ts_graph_page,    &ts_trace_page,  &ts_source_page,   &ts_plan_page,
};

const TsPage *ts_page_find(const char *name) {
  for (guint i = 0; i < TS_N_PAGES; i++)
    if (g_strcmp0(ts_pages[i]->name, name) == 0)
      return ts_pages[i];
  return NULL;
}

guint ts_page_index(const TsPage *page) {
  guint index = 0;
  while (ts_pages[index] != page)
    index++;
  return index;
}

char ts_page_key(const TsPage *page) {
  static const char keys[] = "1234567890P";
  G_STATIC_ASSERT(sizeof keys == TS_N_PAGES + 1);
  return keys[ts_page_index(page)];
}

char *ts_pages_describe(void) {
  g_autoptr(GString) names = g_string_new("");
  for (guint i = 0; i < TS_N_PAGES; i++)
    g_string_append_printf(names, "%s%s", i ? ", " : "", ts_pages[i]->name);
  return g_strdup_printf(_("PAGE is one of: %s."), names->str);
}

PvaLinkKind ts_page_kind_for(const TsPage *page, PvaLinkKind kind) {
  for (const PvaLinkKind *shown = page->shows; *shown != PVA_LINK_NONE; shown++)
    if (*shown == kind)
      return kind;
  for (const PvaLinkKind *shown = page->shows; *shown != PVA_LINK_NONE; shown++)
    if (pva_link_may_convert(kind, *shown))
      return *shown;
  return PVA_LINK_NONE;
}

const TsPageTable *ts_page_find_table(const TsPage *page, const char *name) {
  for (const TsPageTable *table = page->tables; table->name; table++)
    if (g_str_equal(table->name, name))
      return table;
  return NULL;
}

static PvaQuestion *with_defaults(const PvaQuestion *question, const PvaQuery *defaults) {
  PvaQuery query = question->queries[0];
  query.mode = defaults->mode;
  query.flags = defaults->flags;
  query.text = defaults->text ? defaults->text : query.text;
  return pva_question_new(question->reports[0], &query, question->reports[1], NULL);
}

GPtrArray *ts_page_charts(const TsPage *page, const PvaQuestion *question, GError **error) {
  g_autoptr(PvaQuestion) asked = with_defaults(question, &page->query);
  g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func((GDestroyNotify)ts_painter_free);
  return page->add_charts(charts, asked, error) ? g_steal_pointer(&charts) : NULL;
}

static void add_fact(PvaTable *table, const PvaFact *fact, gboolean is_comparison) {
  PvaText a;
  PvaText b;
  gboolean has_change = is_comparison && pva_unit_is_quantity(fact->unit) && fact->value.number != PVA_MISSING &&
                        fact->other.number != PVA_MISSING;
  gint64 delta = has_change ? fact->other.number - fact->value.number : 0;
  PvaText change = fact->unit == PVA_UNIT_BYTES
                       ? pva_column_exact(&(PvaColumn){.unit = fact->unit, .flags = PVA_COLUMN_DELTA}, delta)
                       : pva_signed(fact->unit, delta);
  if (fact->is_heading) {
    const PvaCell cells[] = {PVA_TEXT(fact->label), PVA_TEXT(""), PVA_TEXT(""), PVA_TEXT("")};
    pva_table_add_row(table, PVA_NO_LINK, 0, cells, table->n_columns)->marked = TRUE;
    return;
  }
  const PvaCell cells[] = {PVA_TEXT(fact->label ? fact->label : ""), PVA_TEXT(pva_fact_format(fact, fact->value, &a)),
                           PVA_TEXT(is_comparison ? pva_fact_format(fact, fact->other, &b) : ""),
                           PVA_TEXT(has_change ? change.text : "")};
  pva_table_add_row(table, PVA_NO_LINK, table->n_rows > 0 && table->rows[0].marked, cells, table->n_columns)->change =
      is_comparison && pva_fact_differs(fact) ? PVA_CHANGED : PVA_UNCHANGED;
}

static PvaTable *tabulate(const PvaQuestion *question, PvaFactsFunc func, GError **error) {
  static const PvaColumn one[] = {{"name", N_("Name"), PVA_UNIT_TEXT},
                                  {"value", N_("Value"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE}};
  static const PvaColumn two[] = {{"name", N_("Name"), PVA_UNIT_TEXT},
                                  {"a", N_("A"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
                                  {"b", N_("B"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
                                  {"delta", N_("Change"), PVA_UNIT_TEXT}};
  g_autoptr(PvaFacts) facts = pva_question_facts(question, func, NULL, error);
  if (!facts)
    return NULL;
  PvaTable *table =
      facts->is_comparison ? pva_table_new(two, G_N_ELEMENTS(two)) : pva_table_new(one, G_N_ELEMENTS(one));
  for (guint i = 0; i < facts->facts->len; i++)
    add_fact(table, pva_facts_nth(facts, i), facts->is_comparison);
  return table;
}

PvaTable *ts_page_table_ask(const TsPageTable *table, const PvaQuestion *question, GError **error) {
  g_autoptr(PvaQuestion) asked = with_defaults(question, &table->query);
  if (table->facts)
    return tabulate(asked, table->facts, error);
  return (table->asker ? table->asker : pva_question_table)(asked, table->func, NULL, error);
}
