/* Finds the same variable, compute set or program in two reports. */
#include "pva/analysis/memory/address-space.h"
#include "pva/analysis/memory/aligned-steps.h"
#include "pva/analysis/memory/compare.h"
#include "pva/base/names.h"
#include "pva/base/table-join.h"
#include "pva/model/debug/describe.h"
#include "pva/model/programs.h"

#define MATCH "match"

/* What a thing is recognised by. */
typedef struct {
  const char *name; /* NULL for a hole among the ids */
  guint32 id;
  guint32 context;
  gint64 size;
} Traits;

/* All the things of one kind in a report. */
typedef struct {
  PvaLinkKind kind;
  guint32 count;
  const PvaDebug *debug;
  const PvaCategories *categories;
  const PvaTensors *tensors;
  const PvaPrograms *programs;
  PvaVariables *variables;
} Candidates;

static Candidates list_candidates(PvaReport *report, PvaLink link) {
  Candidates candidates = {link.kind, .debug = pva_report_debug(report, NULL)};
  if (link.kind == PVA_LINK_CATEGORY) {
    candidates.categories = pva_report_categories(report, NULL);
    candidates.count = candidates.categories ? candidates.categories->n_categories : 0;
  } else if (link.kind == PVA_LINK_TENSOR) {
    candidates.tensors = pva_report_tensors(report, NULL);
    candidates.count = candidates.tensors ? candidates.tensors->tensors->len : 0;
  } else if (link.kind == PVA_LINK_VARIABLE) {
    candidates.tensors = pva_report_tensors(report, NULL);
    candidates.variables = pva_report_read_variables(report, link.tile, NULL);
    candidates.count = candidates.variables ? candidates.variables->variables->len : 0;
  } else if ((candidates.programs = pva_report_programs(report, NULL))) {
    candidates.count = link.kind == PVA_LINK_COMPUTE_SET   ? candidates.programs->n_compute_sets
                       : link.kind == PVA_LINK_VERTEX_TYPE ? candidates.programs->n_vertex_types
                                                           : candidates.programs->n_programs;
  }
  return candidates;
}

static Traits traits_of(const Candidates *candidates, guint32 n) {
  if (candidates->categories)
    return (Traits){candidates->categories->categories[n].name, n};
  if (candidates->variables) {
    const PvaVariable *variable = pva_variables_nth(candidates->variables, n);
    return (Traits){variable->name, variable->id, pva_variable_context(candidates->tensors, variable), variable->bytes};
  }
  if (candidates->tensors) {
    const PvaTensor *tensor = &g_array_index(candidates->tensors->tensors, PvaTensor, n);
    return (Traits){tensor->name, n, tensor->context, tensor->bytes};
  }
  if (candidates->kind == PVA_LINK_VERTEX_TYPE)
    return (Traits){candidates->programs->vertex_types[n].name, n};
  if (candidates->kind == PVA_LINK_COMPUTE_SET) {
    const PvaComputeSet *set = &candidates->programs->compute_sets[n];
    return (Traits){pva_strings_get(candidates->programs->strings, set->name), n, set->context, set->n_groups};
  }
  const PvaProgram *program = &candidates->programs->programs[n];
  return (Traits){pva_programs_title(candidates->programs, n), n, program->context, program->type};
}

static guint32 find_best_match(const Candidates *candidates, const Traits *wanted, guint64 scope) {
  guint64 key = pva_name_key(wanted->name);
  guint32 best = PVA_NONE;
  int best_score = -1;
  for (guint32 n = 0; n < candidates->count; n++) {
    Traits traits = traits_of(candidates, n);
    if (!traits.name || pva_name_key(traits.name) != key)
      continue;
    gboolean has_scope = pva_name_key(pva_debug_scope(candidates->debug, traits.context)) == scope;
    gboolean has_name = g_str_equal(traits.name, wanted->name);
    int score = 8 * has_scope + 4 * (traits.size == wanted->size) + 2 * has_name + (traits.id == wanted->id);
    if ((has_scope || !scope || !candidates->debug) && score > best_score) {
      best_score = score;
      best = traits.id;
    }
  }
  return best;
}

static PvaLink step_alike(PvaReport *from, PvaLink step, PvaReport *to) {
  g_autoptr(PvaAlignedSteps) aligned = pva_aligned_steps_new(from, to, NULL);
  if (!aligned || step.id >= aligned->n_steps[0])
    return PVA_NO_LINK;
  return (PvaLink){step.kind, !step.side, pva_aligned_steps_at(aligned, 1, aligned->positions[0][step.id]), step.tile};
}

PvaLink pva_counterpart(PvaReport *from, PvaLink link, PvaReport *to) {
  if (link.kind == PVA_LINK_NONE || link.kind == PVA_LINK_TILE || link.kind == PVA_LINK_DEVICE)
    return link;
  if (link.kind == PVA_LINK_LIVENESS_STEP)
    return step_alike(from, link, to);
  Candidates own = list_candidates(from, link);
  Candidates other = list_candidates(to, link);
  guint32 id = PVA_NONE;
  for (guint32 n = own.variables ? 0 : link.id; n < own.count; n++) {
    Traits traits = traits_of(&own, n);
    if (traits.id != link.id)
      continue;
    if (!own.debug)
      other.debug = NULL;
    id = traits.name ? find_best_match(&other, &traits, pva_name_key(pva_debug_scope(own.debug, traits.context))) : id;
    break;
  }
  pva_variables_unref(own.variables);
  pva_variables_unref(other.variables);
  return id == PVA_NONE ? PVA_NO_LINK : (PvaLink){link.kind, !link.side, id, link.tile};
}

PvaQuestion *pva_question_matched(const PvaQuestion *question, gboolean ids_are_tensors) {
  PvaQuestion *matched =
      pva_question_new(question->reports[0], &question->queries[0], question->reports[1], &question->queries[1]);
  if (question->n_sides == 1)
    return matched;
  PvaLink subject = question->queries[0].subject;
  guint home = subject.side != 0;
  PvaLink other = pva_counterpart(question->reports[home], subject, question->reports[!home]);
  matched->queries[home].subject = subject;
  matched->queries[!home].subject = (PvaLink){subject.kind, !home, other.id, subject.tile};
  for (guint side = 0; ids_are_tensors && side < 2; side++)
    for (guint32 i = 0; i < pva_id_set_count(question->queries[side].ids); i++) {
      PvaLink tensor = PVA_LINK(TENSOR, pva_id_set_nth(question->queries[side].ids, i));
      guint32 id = pva_counterpart(question->reports[side], tensor, question->reports[!side]).id;
      if (id == PVA_NONE || pva_id_set_contains(matched->queries[!side].ids, id))
        continue;
      g_autoptr(PvaIdSet) before = matched->queries[!side].ids;
      matched->queries[!side].ids = pva_id_set_toggle(before, id);
    }
  return matched;
}

PvaFacts *pva_ask_matched_facts(const PvaQuestion *question, PvaFactsFunc func, GCancellable *cancellable,
                                GError **error) {
  g_autoptr(PvaQuestion) matched = pva_question_matched(question, FALSE);
  return pva_question_facts(matched, func, cancellable, error);
}

/* A text column counts only if both reports have it. */
static guint64 *name_keys(const PvaTable *table, const PvaTable *other) {
  static const char *const preferred[] = {"name", "scope", "category", "kind"};
  guint64 *keys = g_new0(guint64, table->n_rows + 1);
  for (guint t = 0; t < G_N_ELEMENTS(preferred); t++) {
    guint column = pva_table_find_column(table, preferred[t]);
    if (column == PVA_NONE || pva_table_find_column(other, preferred[t]) == PVA_NONE)
      continue;
    for (guint row = 0; row < table->n_rows; row++)
      keys[row] = pva_key_mix(keys[row], pva_name_key(pva_table_text(table, row, column)));
  }
  return keys;
}

static guint64 *with_figures(const PvaTable *table, const guint64 *keys) {
  guint64 *exact = g_memdup2(keys, (table->n_rows + 1) * sizeof *keys);
  for (guint c = 0; c < table->n_columns; c++)
    for (guint row = 0; table->columns[c].unit == PVA_UNIT_BYTES && row < table->n_rows; row++)
      exact[row] = pva_key_mix(exact[row], pva_table_number(table, row, c));
  return exact;
}

/* Gives each row its exact key if the other table has an unpaired row with that key, and else the key of its name. */
static void add_match_column(PvaTable *table, const guint64 *keys, const guint64 *exact, guint64 *others,
                             guint n_others) {
  g_autoptr(GHashTable) spare = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (guint i = 0; i < n_others; i++)
    g_hash_table_insert(spare, &others[i],
                        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(spare, &others[i])) + 1));
  guint column = pva_table_add_column(table, (PvaColumn){MATCH, "", PVA_UNIT_ID, PVA_COLUMN_KEY});
  for (guint row = 0; row < table->n_rows; row++) {
    gpointer key;
    gpointer count = NULL;
    if (g_hash_table_lookup_extended(spare, &exact[row], &key, &count) && count)
      g_hash_table_insert(spare, key, GUINT_TO_POINTER(GPOINTER_TO_UINT(count) - 1));
    pva_table_set(table, row, column, PVA_NUMBER((count ? exact[row] : keys[row]) >> 1));
  }
}

static void remove_match_column(PvaTable *table) {
  guint column = pva_table_find_column(table, MATCH);
  guint n_after = --table->n_columns - column;
  g_free(table->cells[column]);
  memmove(&table->cells[column], &table->cells[column + 1], n_after * sizeof *table->cells);
  memmove(&table->columns[column], &table->columns[column + 1], n_after * sizeof *table->columns);
}

static void mark_changes(PvaTable *table) {
  for (guint row = 0; row < table->n_rows; row++)
    table->rows[row].marked = FALSE;
  for (guint c = 0; c < table->n_columns; c++)
    for (guint row = 0; table->columns[c].flags & PVA_COLUMN_DELTA && row < table->n_rows; row++)
      table->rows[row].marked |= table->cells[c][row] != 0 && table->cells[c][row] != PVA_MISSING;
}

PvaTable *pva_ask_matched_table(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                                GError **error) {
  if (question->n_sides == 1)
    return pva_question_table(question, func, cancellable, error);
  g_autoptr(PvaTable) a = func(question->reports[0], &question->queries[0], cancellable, NULL);
  g_autoptr(PvaTable) b = a ? func(question->reports[1], &question->queries[1], cancellable, NULL) : NULL;
  if (!b)
    return pva_question_table(question, func, cancellable, error);
  g_autofree guint64 *keys_a = name_keys(a, b);
  g_autofree guint64 *keys_b = name_keys(b, a);
  g_autofree guint64 *exact_a = with_figures(a, keys_a);
  g_autofree guint64 *exact_b = with_figures(b, keys_b);
  add_match_column(a, keys_a, exact_a, exact_b, b->n_rows);
  add_match_column(b, keys_b, exact_b, exact_a, a->n_rows);
  PvaTable *joined = pva_table_join(a, b);
  remove_match_column(joined);
  mark_changes(joined);
  return joined;
}
