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
  for (guint row = 0; row < n_rows; row++) {
    marks->n_related += tints[row];
    tints[row] = tints[row] ? TS_HIGHLIGHT_RELATED : 0;
  }
  for (guint i = 0; marks->matches && i < marks->matches->len; i++)
    tints[g_array_index(marks->matches, guint32, i)] = TS_HIGHLIGHT_MATCH;
  marks->highlights = g_bytes_new_take(tints, n_rows);
  return marks;
}
