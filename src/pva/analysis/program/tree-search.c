#include "pva/analysis/program/tree.h"

#include "pva/analysis/links.h"
#include "pva/model/debug/debug.h"
#include "pva/model/programs.h"

guint pva_tree_find_step(const PvaMatchedTable *tree, guint side, guint32 step) {
  for (guint row = 0; step != PVA_NONE && tree->steps[side] && row < tree->steps[side]->len; row++)
    if (g_array_index(tree->steps[side], guint32, row) == step)
      return row;
  return PVA_NONE;
}

GArray *pva_tree_search(const PvaMatchedTable *tree, const char *text) {
  guint n_rows = tree->tables[0]->n_rows;
  g_autofree guint8 *is_match = g_new0(guint8, n_rows + 1);
  for (guint i = 0; text && *text && i < tree->n_tables; i++) {
    const PvaTable *table = tree->tables[i];
    g_autofree guint8 *matching = g_new0(guint8, pva_strings_count(table->strings));
    for (guint32 id = 0; id < pva_strings_count(table->strings); id++)
      matching[id] = pva_text_matches(pva_strings_get(table->strings, id), text);
    const gint64 *names = table->cells[pva_table_find_column(table, "name")];
    const gint64 *types = table->cells[pva_table_find_column(table, "type")];
    for (guint row = 0; row < n_rows; row++)
      is_match[row] |= types[row] != PVA_MISSING && (matching[names[row]] || matching[types[row]]);
  }
  guint64 step;
  for (guint side = 0; side < 2 && text && g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, &step, NULL); side++)
    is_match[MIN(pva_tree_find_step(tree, side, step), n_rows)] = TRUE;
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 row = 0; row < n_rows; row++)
    if (is_match[row])
      g_array_append_val(rows, row);
  return rows;
}

static gboolean lies_below(const PvaDebug *debug, guint32 context, guint32 call) {
  while (context && context != call)
    context = pva_debug_parent(debug, context);
  return context != 0;
}

static guint32 context_of_set(const PvaPrograms *programs, const PvaProgram *program) {
  return program->compute_set == PVA_NONE ? 0 : programs->compute_sets[program->compute_set].context;
}

guint32 pva_tree_mark_call(const PvaMatchedTable *tree, PvaReport *report, guint side, guint row, const char *layer,
                           guint8 *marks) {
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  const PvaProgram *chosen = pva_programs_get(programs, pva_matched_table_id(tree, side, row));
  const PvaDebug *debug = chosen ? pva_report_debug(report, NULL) : NULL;
  guint32 index = pva_debug_find_layer(debug, layer);
  if (!debug || index == PVA_NONE)
    return 0;
  guint32 call = pva_debug_nearest_in(debug, chosen->context, index);
  call = call ? call : pva_debug_nearest_in(debug, context_of_set(programs, chosen), index);
  for (guint other = 0; call && other < tree->tables[0]->n_rows; other++) {
    const PvaProgram *program = pva_programs_get(programs, pva_matched_table_id(tree, side, other));
    marks[other] |= program && (lies_below(debug, program->context, call) ||
                                lies_below(debug, context_of_set(programs, program), call));
  }
  return call;
}

guint32 pva_link_program(PvaReport *report, PvaLink link) {
  return pva_link_convert(report, &link, PVA_LINK_PROGRAM, NULL) ? link.id : PVA_NONE;
}
