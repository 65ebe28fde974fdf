#include "reports/program/highlights.h"

#include "pva/analysis/program/tree.h"
#include "widgets/table/table-view.h"

void ts_highlights_free(gpointer data) {
  TsHighlights *self = data;
  pva_question_free(self->reports);
  pva_matched_table_unref(self->tree);
  g_free(self->text);
  g_clear_pointer(&self->matches, g_array_unref);
  g_free(self->layer);
  g_clear_pointer(&self->highlights, g_bytes_unref);
  g_free(self);
}

gpointer ts_highlights_compute(gpointer data, GCancellable *cancellable, GError **error) {
  TsHighlights *self = data;
  guint n_rows = self->tree->tables[0]->n_rows;
  guint8 *tints = g_new0(guint8, n_rows + 1);
  if (self->text && !self->matches)
    self->matches = pva_tree_search(self->tree, self->text);
  for (guint side = 0; self->layer && side < self->reports->n_sides; side++)
    pva_tree_mark_call(self->tree, self->reports->reports[side], side, self->rows[side], self->layer, tints);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (guint row = 0; row < n_rows; row++) {
    guint32 in_a = pva_matched_table_id(self->tree, 0, row);
    guint side = in_a == PVA_NONE;
    if (tints[row]) /* a function is listed under each call */
      self->n_related +=
          g_hash_table_add(seen, GSIZE_TO_POINTER((gsize)pva_matched_table_id(self->tree, side, row) * 2 + side));
    tints[row] = tints[row] ? TS_HIGHLIGHT_RELATED : 0;
  }
  for (guint i = 0; self->matches && i < self->matches->len; i++)
    tints[g_array_index(self->matches, guint32, i)] = TS_HIGHLIGHT_MATCH;
  self->highlights = g_bytes_new_take(tints, n_rows);
  return self;
}
