/* The Program Tree and Operations pages. Each is a table, and below it the cycles per tile of its costliest row. */
#include "pages/pages.h"
#include "pva/analysis/operations/table.h"
#include "pva/analysis/program/details.h"
#include "pva/analysis/program/tree.h"
#include "widgets/paint/roofline-painter.h"
#include "widgets/paint/series-painter.h"
#include "widgets/paint/table/table-painter.h"

#define MAX_PROGRAM_ROWS 60
#define MAX_OPERATION_ROWS 30

static void add_cycles(GPtrArray *charts, const PvaQuestion *question, PvaPlotAsker ask, const PvaMatchedTable *rows) {
  g_autoptr(PvaPlot) plot = ask(question, pva_program_cycles_plot, NULL, NULL);
  if (!plot)
    return;
  TsPainter *painter = &ts_series_painter_new(plot, NULL)->base;
  g_autofree char *title = painter->title;
  painter->title = g_strdup_printf("%s: %s", title, pva_table_text(rows->tables[0], rows->first_row, 0));
  g_ptr_array_add(charts, painter);
}

static gboolean add_program_charts(GPtrArray *charts, PvaQuestion *question, GError **error) {
  g_autoptr(PvaMatchedTable) tree = pva_program_tree(question, NULL, error);
  if (!tree)
    return FALSE;
  g_ptr_array_add(charts, ts_table_painter_new(_("Program tree"), tree->tables[0], tree->first_row, MAX_PROGRAM_ROWS));
  if (tree->first_row == PVA_NONE || !pva_report_has(question->reports[0], PVA_HAS_TILES))
    return TRUE;
  for (guint side = 0; side < question->n_sides; side++)
    question->queries[side].subject = PVA_LINK(PROGRAM, pva_matched_table_id(tree, side, tree->first_row));
  add_cycles(charts, question, pva_question_plot, tree);
  return TRUE;
}

const TsPage ts_program_page = {
    .name = "program",
    .titles = {N_("Program Tree")},
    .help = {"program.md"},
    .needs = PVA_HAS_PROGRAMS,
    .shows = {PVA_LINK_PROGRAM, PVA_LINK_LIVENESS_STEP},
    .query.flags = PVA_TREE_LABELLED,
    .add_charts = add_program_charts,
    .charts_read = TS_READS_SELECTION | TS_READS_ORDER,
    .tables = (const TsPageTable[]){{"programs", N_("Program tree"), NULL, pva_ask_tree, {.flags = PVA_TREE_LABELLED}},
                                    {NULL}},
    .tables_read = TS_READS_SELECTION,
};

static gboolean add_operations_charts(GPtrArray *charts, PvaQuestion *question, GError **error) {
  g_auto(GStrv) layers = pva_question_layers(question);
  for (guint side = 0; side < question->n_sides; side++)
    if (!question->queries[side].text)
      question->queries[side].text = g_strdup(layers[0]);
  g_autoptr(PvaMatchedTable) summary = pva_operations_table(question, NULL, error);
  if (!summary)
    return FALSE;
  PvaRoofline *roofline = pva_roofline_new(question, NULL);
  if (roofline)
    g_ptr_array_add(charts, ts_roofline_painter_new(roofline));
  g_ptr_array_add(charts, ts_table_painter_new(_("Operations"), summary->tables[0], PVA_NONE, MAX_OPERATION_ROWS));
  if (summary->first_row == PVA_NONE || !pva_report_has(question->reports[0], PVA_HAS_TILES))
    return TRUE;
  for (guint side = 0; side < question->n_sides; side++)
    question->queries[side].ids = pva_operations_of_row(summary, side, summary->first_row);
  add_cycles(charts, question, pva_operations_ask_plot, summary);
  return TRUE;
}

static const TsPageTable operations_tables[] = {
    {"operations", N_("Operations"), NULL, pva_ask_operations},
    {"scopes", N_("Operations"), NULL, pva_ask_operations, {.mode = PVA_GROUP_BY_SCOPE}},
    {"types", N_("Operations"), NULL, pva_ask_operations, {.mode = PVA_GROUP_BY_TYPE}},
    {"roofline", N_("Roofline"), pva_roofline_table},
    {NULL},
};

/* A variable leads to the operation that made it, and a step to the one that it is part of. */
const TsPage ts_operations_page = {
    .name = "operations",
    .titles = {N_("Operations")},
    .help = {"operations.md"},
    .shows = {PVA_LINK_TENSOR, PVA_LINK_PROGRAM, PVA_LINK_CONTEXT, PVA_LINK_TRACE_STEP},
    .add_charts = add_operations_charts,
    .charts_read = TS_READS_SELECTION | TS_READS_ORDER | TS_READS_LAYER,
    .tables = operations_tables,
    .tables_read = TS_READS_SELECTION | TS_READS_LAYER,
};
