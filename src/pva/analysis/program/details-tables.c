#include "pva/analysis/program/selected-programs.h"
#include "pva/base/names.h"

enum { VERTEX_NAME, INSTANCES, STATE, SETS, CODE, SOURCE };

PvaTable *pva_program_vertices(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"name", N_("Vertex type"), PVA_UNIT_TEXT, PVA_COLUMN_KEY | PVA_COLUMN_WIDE},
      {"instances", N_("Instances"), PVA_UNIT_COUNT, PVA_COLUMN_SUM},
      {"state_bytes", N_("Vertex state"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"compute_sets", N_("Compute sets"), PVA_UNIT_COUNT, PVA_COLUMN_OPTIONAL},
      {"code_bytes", N_("Code (shared)"), PVA_UNIT_BYTES, PVA_COLUMN_SUM},
      {"source", N_("Written in"), PVA_UNIT_TEXT},
  };
  g_autoptr(PvaSelection) selection = pva_selection_new(report, query, cancellable, error);
  if (!selection)
    return NULL;
  const PvaPrograms *programs = selection->programs;
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  g_autoptr(GArray) groups = pva_selection_vertex_groups(selection);
  g_autofree guint *rows = g_new0(guint, programs->n_vertex_types + 1);
  for (guint i = 0; i < groups->len; i++) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    guint32 index = g_array_index(groups, guint32, i);
    const PvaVertexGroup *group = &g_array_index(programs->vertex_groups, PvaVertexGroup, index);
    const PvaVertexType *type = &programs->vertex_types[group->vertex_type];
    gint64 count =
        query->tiles ? pva_report_sum_figure(report, PVA_FIGURE_VERTEX_INSTANCES, index, query->tiles) : group->count;
    if (query->tiles && count == 0)
      continue;
    if (!rows[group->vertex_type]) {
      PVA_TABLE_ADD(table, PVA_LINK(VERTEX_TYPE, group->vertex_type), 0, PVA_TEXT(type->name));
      rows[group->vertex_type] = table->n_rows;
      table->cells[CODE][table->n_rows - 1] =
          pva_report_sum_figure(report, PVA_FIGURE_VERTEX_CODE_BYTES, group->vertex_type, query->tiles);
      pva_table_set(table, table->n_rows - 1, SOURCE, PVA_TEXT(type->source));
    }
    guint row = rows[group->vertex_type] - 1;
    table->cells[INSTANCES][row] = pva_add(table->cells[INSTANCES][row], count);
    table->cells[STATE][row] = pva_multiply(table->cells[INSTANCES][row], type->state_bytes);
    table->cells[SETS][row] = pva_add(table->cells[SETS][row], 1);
  }
  pva_table_sort(table, INSTANCES, TRUE);
  if (table->n_rows == 0)
    pva_table_set_note(table, _("No vertices run here."));
  return g_steal_pointer(&table);
}

/* Adds the rows of `more` to those of `sum` that have the same texts. `rows` finds them by a hash of these. */
static void merge_rows(PvaTable *sum, const PvaTable *more, GHashTable *rows) {
  for (guint from = 0; from < more->n_rows; from++) {
    guint64 key = 0;
    for (guint c = 0; c < more->n_columns; c++)
      if (more->columns[c].unit == PVA_UNIT_TEXT)
        key = pva_key_mix(key, pva_text_key(pva_table_text(more, from, c)));
    guint row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, &key));
    if (!row) {
      pva_table_add_row(sum, more->rows[from].link, 0, NULL, 0);
      row = sum->n_rows;
      g_hash_table_insert(rows, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(row));
    }
    for (guint c = 0; c < more->n_columns; c++)
      pva_table_set(sum, row - 1, c,
                    more->columns[c].unit == PVA_UNIT_TEXT
                        ? PVA_TEXT(pva_table_text(more, from, c))
                        : PVA_NUMBER(pva_add(sum->cells[c][row - 1], more->cells[c][from])));
  }
}

PvaTable *pva_program_transfers(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaSelection) selection = pva_selection_new(report, query, cancellable, error);
  if (!selection)
    return NULL;
  g_autoptr(PvaTable) table = pva_table_new(NULL, 0);
  g_autoptr(GHashTable) rows = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  for (guint i = 0; i < selection->ids->len; i++) {
    guint32 id = pva_selection_id(selection, i);
    if (!pva_program_moves_data(&selection->programs->programs[id]))
      continue;
    g_autoptr(PvaTable) one =
        g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : pva_report_read_transfers(report, id, error);
    if (!one)
      return NULL;
    for (guint c = table->n_columns; c < one->n_columns; c++)
      pva_table_add_column(table, one->columns[c]);
    merge_rows(table, one, rows);
  }
  if (table->n_columns == 0) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("No data moves here."));
    return NULL;
  }
  pva_table_sort(table, pva_table_find_column(table, "bytes"), TRUE);
  if (table->n_rows == 0)
    pva_table_set_note(table, _("The report lists no exchanged variables for this program."));
  return g_steal_pointer(&table);
}
