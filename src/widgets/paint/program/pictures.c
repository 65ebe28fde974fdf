#include "widgets/paint/program/pictures.h"

#include "pva/analysis/program/details.h"
#include "pva/analysis/program/tree.h"
#include "widgets/paint/series-painter.h"
#include "widgets/paint/table/table-painter.h"

#define MAX_ROWS 60

void ts_pictures_add_detail(GPtrArray *pictures, const PvaPlot *plot, const char *subject) {
  if (!plot)
    return;
  TsPainter *painter = &ts_series_painter_new(plot, NULL)->base;
  g_autofree char *title = painter->title;
  painter->title = g_strdup_printf("%s: %s", title, subject);
  g_ptr_array_add(pictures, painter);
}

GPtrArray *ts_program_pictures(const PvaQuestion *question, GError **error) {
  const PvaQuery *given = &question->queries[0];
  g_autoptr(PvaQuestion) asked = pva_question_new(
      question->reports[0], PVA_QUERY(.tiles = given->tiles, .ipu_order = given->ipu_order, .flags = PVA_TREE_LABELLED),
      question->reports[1], NULL);
  g_autoptr(PvaMatchedTable) tree = pva_program_tree(asked, NULL, error);
  if (!tree)
    return NULL;
  GPtrArray *pictures = g_ptr_array_new_with_free_func((GDestroyNotify)ts_painter_free);
  g_ptr_array_add(pictures, ts_table_painter_new(_("Program tree"), tree->tables[0], tree->first_row, MAX_ROWS));
  if (tree->first_row == PVA_NONE || !pva_report_has(asked->reports[0], PVA_HAS_TILES))
    return pictures;
  for (guint side = 0; side < asked->n_sides; side++)
    asked->queries[side].subject = PVA_LINK(PROGRAM, pva_matched_table_id(tree, side, tree->first_row));
  g_autoptr(PvaPlot) plot = pva_question_plot(asked, pva_program_cycles_plot, NULL, NULL);
  ts_pictures_add_detail(pictures, plot, pva_table_text(tree->tables[0], tree->first_row, 0));
  return pictures;
}
