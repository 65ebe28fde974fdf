#include "widgets/paint/operations/pictures.h"

#include "pva/analysis/operations/summary.h"
#include "pva/analysis/program/details.h"
#include "widgets/paint/program/pictures.h"
#include "widgets/paint/table/table-painter.h"

#define MAX_ROWS 30

GPtrArray *ts_operations_pictures(const PvaQuestion *question, GError **error) {
  g_auto(GStrv) layers = pva_question_layers(question);
  PvaQuery query = question->queries[0];
  query.text = query.text ? query.text : layers[0];
  query.ids = NULL;
  g_autoptr(PvaQuestion) asked = pva_question_new(question->reports[0], &query, question->reports[1], NULL);
  g_autoptr(PvaMatchedTable) summary = pva_operations_summary(asked, NULL, error);
  if (!summary)
    return NULL;
  guint row = summary->first_row;
  GPtrArray *pictures = g_ptr_array_new_with_free_func((GDestroyNotify)ts_painter_free);
  g_ptr_array_add(pictures, ts_table_painter_new(_("Operations"), summary->tables[0], PVA_NONE, MAX_ROWS));
  if (row == PVA_NONE || !pva_report_has(asked->reports[0], PVA_HAS_TILES))
    return pictures;
  for (guint side = 0; side < asked->n_sides; side++)
    asked->queries[side].ids = pva_summary_members(summary, side, row);
  g_autoptr(PvaPlot) plot = pva_operations_ask_plot(asked, pva_program_cycles_plot, NULL, NULL);
  ts_pictures_add_detail(pictures, plot, pva_table_text(summary->tables[0], row, 0));
  return pictures;
}
