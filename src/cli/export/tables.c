#include "cli/export/tables.h"

#include "cli/insights/story-output.h"
#include "pva/analysis/graph/details.h"
#include "pva/analysis/graph/open.h"
#include "pva/analysis/insights/changes.h"
#include "pva/analysis/insights/largest.h"
#include "pva/analysis/memory/code.h"
#include "pva/analysis/memory/compare.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/live-step.h"
#include "pva/analysis/memory/usage.h"
#include "pva/analysis/memory/variable-tables.h"
#include "pva/analysis/operations/summary.h"
#include "pva/analysis/program/tree.h"
#include "pva/analysis/summary/summary.h"
#include "pva/analysis/trace/stats.h"
#include "pva/analysis/trace/time-table.h"
#include "pva/model/tensors.h"

/* The functions that start with `ask_` are PvaTableAskers for the tables that no single PvaTableFunc makes. */

static void add_fact(PvaTable *table, const PvaFact *fact, gboolean is_comparison) {
  PvaText a;
  PvaText b;
  gboolean has_change = is_comparison && pva_unit_is_quantity(fact->unit) && fact->value.number != PVA_MISSING &&
                        fact->other.number != PVA_MISSING;
  PvaText change = pva_signed(fact->unit, has_change ? fact->other.number - fact->value.number : 0);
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

static PvaTable *tabulate(const PvaQuestion *question, PvaFactsFunc func, GCancellable *cancellable, GError **error) {
  static const PvaColumn one[] = {{"name", N_("Name"), PVA_UNIT_TEXT},
                                  {"value", N_("Value"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE}};
  static const PvaColumn two[] = {{"name", N_("Name"), PVA_UNIT_TEXT},
                                  {"a", N_("A"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
                                  {"b", N_("B"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
                                  {"delta", N_("Change"), PVA_UNIT_TEXT}};
  g_autoptr(PvaFacts) facts = pva_question_facts(question, func, cancellable, error);
  if (!facts)
    return NULL;
  PvaTable *table =
      facts->is_comparison ? pva_table_new(two, G_N_ELEMENTS(two)) : pva_table_new(one, G_N_ELEMENTS(one));
  for (guint i = 0; i < facts->facts->len; i++)
    add_fact(table, pva_facts_nth(facts, i), facts->is_comparison);
  return table;
}

static PvaTable *ask_overview(const PvaQuestion *question, PvaTableFunc unused, GCancellable *cancel, GError **error) {
  return tabulate(question, pva_summary_facts, cancel, error);
}

static PvaTable *ask_statistics(const PvaQuestion *question, PvaTableFunc unused, GCancellable *cancel,
                                GError **error) {
  return tabulate(question, pva_trace_stats_facts, cancel, error);
}

static PvaTable *ask_findings(const PvaQuestion *question, PvaTableFunc unused, GCancellable *cancel, GError **error) {
  if (question->n_sides == 2) {
    g_autoptr(PvaChanges) changes = pva_changes_new(question->reports[0], question->reports[1], cancel, error);
    return changes ? pva_changes_list(changes) : NULL;
  }
  const PvaAdviceList *advice = pva_report_advice(question->reports[0], error);
  return advice ? ts_advice_to_table(advice) : NULL;
}

static PvaTable *take_table(PvaMatchedTable *matched) {
  g_autoptr(PvaMatchedTable) taken = matched;
  return taken ? pva_table_ref(taken->tables[0]) : NULL;
}

static PvaTable *ask_programs(const PvaQuestion *question, PvaTableFunc unused, GCancellable *cancel, GError **error) {
  return take_table(pva_program_tree(question, cancel, error));
}

static PvaTable *ask_operations(const PvaQuestion *question, PvaTableFunc unused, GCancellable *cancel,
                                GError **error) {
  return take_table(pva_operations_summary(question, cancel, error));
}

static PvaTable *ask_nodes(const PvaQuestion *question, PvaTableFunc unused, GCancellable *cancel, GError **error) {
  g_autoptr(PvaDiagram) diagram = pva_diagram_open(question, (PvaGraphChoice){0}, error);
  if (!diagram)
    return NULL;
  PvaShading shadings[PVA_MAX_SHADINGS];
  pva_shadings_list(diagram, shadings);
  return pva_items_table(diagram, NULL, shadings[0]);
}

typedef struct {
  const char *page;
  const char *name;
  const char *title;
  PvaTableAsker ask;
  PvaTableFunc func;
  PvaQuery query; /* its `mode`, `flags` and `text` are added to the user's */
} Entry;

/* The first of a page is its main table. Insights has its rankings too. */
static const Entry entries[] = {
    {"summary", "overview", N_("Overview"), ask_overview},
    {"summary", "runs", N_("Runs"), pva_question_table, pva_summary_runs},
    {"summary",
     "compilation-options",
     N_("Compilation Options"),
     pva_summary_join_options,
     pva_summary_options,
     {.mode = PVA_OPTION_COMPILATION}},
    {"summary",
     "target-options",
     N_("Target Options"),
     pva_summary_join_options,
     pva_summary_options,
     {.mode = PVA_OPTION_TARGET}},
    {"summary",
     "execution-options",
     N_("Execution Options"),
     pva_summary_join_options,
     pva_summary_options,
     {.mode = PVA_OPTION_EXECUTION}},
    {"summary", "properties", N_("Target Properties"), pva_question_table, pva_summary_properties},
    {"summary",
     "framework",
     N_("Framework (framework.json)"),
     pva_question_table,
     pva_summary_json,
     {.text = "framework.json"}},
    {"summary", "app", N_("Application (app.json)"), pva_question_table, pva_summary_json, {.text = "app.json"}},
    {"insights", "findings", N_("Insights"), ask_findings},
    {"memory", "tiles", N_("Memory"), pva_question_table, pva_usage_table},
    {"memory", "ipus", N_("IPUs"), pva_question_table, pva_usage_table, {.flags = PVA_USAGE_BY_DEVICE}},
    {"memory", "details", N_("Details"), pva_question_table, pva_usage_details},
    {"memory", "variables", N_("Variables"), pva_ask_matched_table, pva_variable_table},
    {"memory", "compute-sets", N_("Compute Sets"), pva_ask_matched_table, pva_compute_set_memory},
    {"memory", "vertices", N_("Vertices"), pva_ask_matched_table, pva_vertex_memory},
    {"memory", "exchanges", N_("Exchanges"), pva_ask_matched_table, pva_exchange_memory},
    {"tile-map", "tiles", N_("Memory"), pva_question_table, pva_usage_table},
    {"liveness", "steps", N_("Steps"), pva_question_table, pva_live_steps_table},
    {"liveness",
     "not-always-live",
     N_("Not always live"),
     pva_ask_matched_table,
     pva_live_variables,
     {.mode = PVA_NOT_ALWAYS_LIVE}},
    {"liveness",
     "always-live",
     N_("Always live"),
     pva_ask_matched_table,
     pva_live_variables,
     {.mode = PVA_ALWAYS_LIVE}},
    {"program", "programs", N_("Program tree"), ask_programs, NULL, {.flags = PVA_TREE_LABELLED}},
    {"operations", "operations", N_("Operations"), ask_operations},
    {"operations", "scopes", N_("Operations"), ask_operations, NULL, {.mode = PVA_GROUP_BY_SCOPE}},
    {"operations", "types", N_("Operations"), ask_operations, NULL, {.mode = PVA_GROUP_BY_TYPE}},
    {"graph", "operations", N_("Operations"), ask_nodes},
    {"trace", "time", N_("Where the time went"), pva_question_table, pva_trace_time_table},
    {"trace", "statistics", N_("Statistics"), ask_statistics},
    {"trace", "lanes", N_("Statistics"), pva_question_table, pva_trace_stats_table},
};

static PvaTable *ask(const Entry *entry, const PvaQuestion *question, const char **title, GError **error) {
  PvaQuery query = question->queries[0];
  query.mode = entry->query.mode;
  query.flags = entry->query.flags;
  query.text = entry->query.text ? entry->query.text : query.text;
  g_autoptr(PvaQuestion) asked = pva_question_new(question->reports[0], &query, question->reports[1], NULL);
  *title = _(entry->title);
  return entry->ask(asked, entry->func, NULL, error);
}

PvaTable *ts_export_table(const char *page, const char *name, const PvaQuestion *question, const char **title,
                          GError **error) {
  g_autoptr(GString) names = g_string_new("");
  for (guint i = 0; i < G_N_ELEMENTS(entries); i++) {
    if (!g_str_equal(entries[i].page, page))
      continue;
    if (!name || g_str_equal(name, entries[i].name))
      return ask(&entries[i], question, title, error);
    g_string_append_printf(names, "%s%s", names->len ? ", " : "", entries[i].name);
  }
  for (guint i = 0; g_str_equal(page, "insights") && i < PVA_N_RANKINGS; i++) {
    const PvaRanking *ranking = &pva_rankings[i];
    g_autofree char *key = g_strdelimit(g_strdup(ranking->key), "_", '-');
    if (!pva_ranking_applies(ranking, question->reports[0]))
      continue;
    if (g_strcmp0(name, key) == 0)
      return ask(&(Entry){page, key, ranking->title, pva_ask_matched_table, ranking->func}, question, title, error);
    g_string_append_printf(names, ", %s", key);
  }
  pva_fail(error, PVA_ERROR_USAGE, _("There is no table “%s” on this page. Choose from: %s."), name, names->str);
  return NULL;
}
