#include "reports/program/marks.h"

#include "pva/analysis/program/tree.h"
#include "widgets/table/table-view.h"

void ts_marks_free(gpointer data) {
  TsMarks *marks = data;
  pva_question_free(marks->reports);
  pva_sheet_unref(marks->tree);
  g_free(marks->text);
  g_clear_pointer(&marks->matches, g_array_unref);
  g_free(marks->layer);
  g_clear_pointer(&marks->highlights, g_bytes_unref);
  g_free(marks);
}

gpointer ts_marks_compute(gpointer data, GCancellable *cancellable, GError **error) {
  TsMarks *marks = data;
  guint n_rows = marks->tree->tables[0]->n_rows;
  guint8 *tints = g_new0(guint8, n_rows + 1);
  if (marks->text && !marks->matches)
    marks->matches = pva_tree_search(marks->tree, marks->text);
  for (guint side = 0; marks->layer && side < marks->reports->n_sides; side++)
    pva_tree_mark_call(marks->tree, marks->reports->reports[side], side, marks->rows[side], marks->layer, tints);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (guint row = 0; row < n_rows; row++) {
    guint32 in_a = pva_sheet_id(marks->tree, 0, row);
    guint side = in_a == PVA_NONE;
    if (tints[row]) /* a function is listed under each call */
      marks->n_related +=
          g_hash_table_add(seen, GSIZE_TO_POINTER((gsize)pva_sheet_id(marks->tree, side, row) * 2 + side));
    tints[row] = tints[row] ? TS_HIGHLIGHT_RELATED : 0;
  }
  for (guint i = 0; marks->matches && i < marks->matches->len; i++)
    tints[g_array_index(marks->matches, guint32, i)] = TS_HIGHLIGHT_MATCH;
  marks->highlights = g_bytes_new_take(tints, n_rows);
  return marks;
}
