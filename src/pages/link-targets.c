#include "pages/link-targets.h"

#include "pva/analysis/graph/open-diagram.h"
#include "pva/analysis/links.h"
#include "pva/analysis/memory/item-details.h"
#include "pva/analysis/operations/layers.h"
#include "pva/analysis/operations/operations.h"
#include "pva/analysis/operations/table.h"
#include "pva/analysis/source/stack.h"
#include "pva/analysis/trace/imbalance.h"
#include "pva/model/programs.h"

/* Of the programs, it lists the exchanges, and what the others compute. */
static gboolean is_in_memory(PvaReport *report, PvaLink link) {
  if (link.kind != PVA_LINK_PROGRAM)
    return TRUE;
  const PvaProgram *program = pva_programs_get(pva_report_programs(report, NULL), link.id);
  return program && pva_subject_locate(report, &link, NULL) &&
         (link.kind != PVA_LINK_PROGRAM ||
          (pva_program_moves_data(program) && pva_report_has(report, PVA_HAS_VERTICES)));
}

static gboolean is_on_tile_map(PvaReport *report, PvaLink link) {
  if (link.kind == PVA_LINK_TILE || link.kind == PVA_LINK_DEVICE)
    return TRUE;
  if (link.kind == PVA_LINK_TRACE_STEP) {
    const PvaImbalance *imbalance = pva_report_imbalance(report, NULL);
    return imbalance && pva_id_set_sum(NULL, imbalance->by_tile, pva_report_target(report)->n_tiles) > 0;
  }
  g_autofree char *title = NULL;
  g_autofree gint64 *bytes = pva_subject_spread(report, link, &title, NULL);
  return bytes && pva_id_set_sum(NULL, bytes, pva_report_target(report)->n_tiles) > 0;
}

static gboolean is_among_operations(PvaReport *report, PvaLink link) {
  g_auto(GStrv) layers = pva_operation_layers(report);
  const PvaOperations *operations = layers[0] ? pva_report_operations(report, layers[0], NULL) : NULL;
  return operations && pva_link_operation(report, layers[0], link) < operations->n_operations;
}

static gboolean is_in_graph(PvaReport *report, PvaLink link) {
  g_autoptr(PvaQuestion) question = pva_question_new(report, NULL, NULL, NULL);
  g_autoptr(PvaDiagram) diagram = pva_diagram_open(question, (PvaGraphChoice){0}, NULL);
  link.side = 0;
  return diagram && pva_diagram_find_link(diagram, link) != PVA_NONE;
}

static gboolean has_source(PvaReport *report, PvaLink link) {
  g_autofree char *instruction = pva_link_instruction(report, link);
  return instruction || pva_link_source(report, link).file;
}

gboolean ts_page_has_target(const TsPage *page, PvaReport *report, PvaLink link) {
  /* Any other page has whatever the link can be converted to. */
  static const struct {
    const TsPage *page;
    gboolean (*has)(PvaReport *report, PvaLink link);
  } checks[] = {
      {&ts_memory_page, is_in_memory}, {&ts_tile_map_page, is_on_tile_map}, {&ts_operations_page, is_among_operations},
      {&ts_graph_page, is_in_graph},   {&ts_source_page, has_source},
  };
  if (!pva_link_convert(report, &link, ts_page_kind_for(page, link.kind), NULL))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS(checks); i++)
    if (checks[i].page == page)
      return checks[i].has(report, link);
  return TRUE;
}
