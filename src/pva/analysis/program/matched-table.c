#include "pva/analysis/program/matched-table.h"

PvaMatchedTable *pva_matched_table_new(void) {
  PvaMatchedTable *matched = g_atomic_rc_box_new0(PvaMatchedTable);
  matched->first_row = PVA_NONE;
  return matched;
}

PvaMatchedTable *pva_matched_table_ref(const PvaMatchedTable *matched) {
  return g_atomic_rc_box_acquire((PvaMatchedTable *)matched);
}

static void clear(gpointer data) {
  PvaMatchedTable *matched = data;
  g_clear_pointer(&matched->changes, g_array_unref);
  for (guint side = 0; side < 2; side++) {
    pva_table_unref(matched->tables[side]);
    g_clear_pointer(&matched->ids[side], g_array_unref);
    g_clear_pointer(&matched->steps[side], g_array_unref);
  }
}

void pva_matched_table_unref(PvaMatchedTable *matched) {
  if (matched)
    g_atomic_rc_box_release_full(matched, clear);
}

guint pva_matched_table_find(const PvaMatchedTable *matched, guint side, guint32 id) {
  for (guint row = 0; id != PVA_NONE && matched->ids[side] && row < matched->ids[side]->len; row++)
    if (g_array_index(matched->ids[side], guint32, row) == id)
      return row;
  return PVA_NONE;
}

char *pva_matched_table_describe_changes(const PvaMatchedTable *matched) {
  const guint *n = matched->n_changes;
  if (!n[PVA_ADDED] && !n[PVA_REMOVED] && !n[PVA_CHANGED] && !n[PVA_MOVED])
    return g_strdup(_("No differences"));
  g_autofree char *counts =
      g_strdup_printf(_("Added: %s · Removed: %s · Changed: %s"), pva_exact(PVA_UNIT_COUNT, n[PVA_ADDED]).text,
                      pva_exact(PVA_UNIT_COUNT, n[PVA_REMOVED]).text, pva_exact(PVA_UNIT_COUNT, n[PVA_CHANGED]).text);
  return n[PVA_MOVED] ? g_strdup_printf(_("%s · Moved: %s"), counts, pva_exact(PVA_UNIT_COUNT, n[PVA_MOVED]).text)
                      : g_steal_pointer(&counts);
}

static gboolean names_something(const PvaQuery *query) {
  return query->subject.kind != PVA_LINK_NONE || pva_id_set_count(query->ids) > 0;
}

PvaFacts *pva_matched_table_ask_facts(const PvaQuestion *question, PvaFactsFunc func, GCancellable *cancellable,
                                      GError **error) {
  if (question->n_sides == 1 || names_something(&question->queries[0]) == names_something(&question->queries[1]))
    return pva_question_facts(question, func, cancellable, error);
  guint side = names_something(&question->queries[1]);
  PvaFacts *facts = func(question->reports[side], &question->queries[side], cancellable, error);
  for (guint i = 0; facts && i < facts->facts->len; i++) {
    PvaFact *fact = &g_array_index(facts->facts, PvaFact, i);
    fact->link.side = side;
    if (i == 0 && fact->is_heading) {
      g_autofree char *heading = g_strdup_printf(side ? _("%s (only in B)") : _("%s (only in A)"), fact->label);
      fact->label = pva_strings_keep(facts->strings, heading);
    }
  }
  return facts;
}

static void add_part(PvaTable *table, PvaColumn column, const char *key_suffix, const char *mark, guint flags) {
  g_autofree char *key = g_strconcat(column.key, key_suffix, NULL);
  g_autofree char *title = g_strconcat(_(column.title), mark, NULL);
  pva_table_add_column(table, (PvaColumn){key, title, column.unit, column.flags | flags});
}

guint pva_matched_table_add_figure(PvaTable *table, PvaShow show, PvaColumn column, gboolean primary) {
  guint first = table->n_columns;
  if (show == PVA_SHOW_BOTH) {
    add_part(table, column, "_a", " A", primary ? 0 : PVA_COLUMN_OPTIONAL);
    add_part(table, column, "_b", " B", primary ? 0 : PVA_COLUMN_OPTIONAL);
  } else {
    add_part(table, column, "", "", 0);
  }
  if (show == PVA_SHOW_B_AND_CHANGE)
    column.flags |= primary ? 0 : PVA_COLUMN_OPTIONAL;
  if (show == PVA_SHOW_B_AND_CHANGE && primary)
    column.title = "Δ"; /* it stands beside its figure, in half a window */
  if (show >= PVA_SHOW_B_AND_CHANGE)
    add_part(table, column, "_delta", show == PVA_SHOW_B_AND_CHANGE && primary ? "" : " Δ", PVA_COLUMN_DELTA);
  return first;
}

void pva_matched_table_set_figure(PvaTable *table, PvaShow show, guint column, const gint64 values[2],
                                  PvaChange change) {
  guint row = table->n_rows - 1;
  if (show == PVA_SHOW_A || show == PVA_SHOW_BOTH)
    table->cells[column++][row] = values[0];
  if (show != PVA_SHOW_A)
    table->cells[column++][row] = values[1];
  if (show >= PVA_SHOW_B_AND_CHANGE)
    table->cells[column][row] =
        pva_subtract(change == PVA_REMOVED ? 0 : values[1], change == PVA_ADDED ? 0 : values[0]);
}

const char *pva_change_title(PvaChange change) {
  return change == PVA_ADDED     ? _("added")
         : change == PVA_REMOVED ? _("removed")
         : change == PVA_CHANGED ? _("changed")
         : change == PVA_MOVED   ? _("moved")
                                 : NULL;
}

gboolean pva_matched_table_check_failures(guint n_sides, GError *const failures[2], char **note, GError **error) {
  for (guint side = 0; side < n_sides; side++) {
    if (!failures[side])
      continue;
    if (n_sides == 1 || failures[!side] || failures[side]->domain != PVA_ERROR) {
      g_propagate_error(error, g_error_copy(failures[side]));
      return FALSE;
    }
    *note = g_strdup_printf("%c: %s", 'A' + side, failures[side]->message);
  }
  return TRUE;
}
