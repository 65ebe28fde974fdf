#include "pva/analysis/graph/listing.h"

static PvaCell text_or_missing(const PvaGraph *graph, guint32 text) {
  return PVA_TEXT(*pva_graph_text(graph, text) ? pva_graph_text(graph, text) : NULL);
}

PvaTable *pva_graph_nodes_table(const PvaGraph *graph) {
  static const PvaColumn columns[] = {
      {"node", N_("Number"), PVA_UNIT_ID},   {"name", N_("Name"), PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
      {"kind", N_("Kind"), PVA_UNIT_TEXT},   {"type", N_("Type"), PVA_UNIT_TEXT},
      {"scope", N_("Scope"), PVA_UNIT_TEXT}, {"shape", N_("Shape"), PVA_UNIT_TEXT},
      {"caller", N_("Caller"), PVA_UNIT_ID},
  };
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint32 id = 0; id < graph->nodes->len; id++) {
    const PvaNode *node = pva_graph_node(graph, id);
    guint32 caller = pva_graph_computation(graph, node->computation)->caller;
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_NUMBER(id), PVA_TEXT(pva_graph_text(graph, node->name)),
                  PVA_TEXT(node->kind == PVA_NODE_OPERATION ? "operation" : "tensor"),
                  text_or_missing(graph, node->type), text_or_missing(graph, node->scope),
                  text_or_missing(graph, node->shape), PVA_NUMBER(caller == PVA_NONE ? PVA_MISSING : caller));
  }
  return table;
}

PvaTable *pva_graph_edges_table(const PvaGraph *graph) {
  static const PvaColumn columns[] = {{"from", N_("From"), PVA_UNIT_TEXT},
                                      {"direction", N_("Direction"), PVA_UNIT_TEXT},
                                      {"to", N_("To"), PVA_UNIT_TEXT}};
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint32 id = 0; id < graph->edges->len; id++) {
    const PvaEdge *edge = pva_graph_edge(graph, id);
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(pva_graph_text(graph, pva_graph_node(graph, edge->from)->name)),
                  PVA_TEXT(edge->is_undirected ? _("not recorded") : "→"),
                  PVA_TEXT(pva_graph_text(graph, pva_graph_node(graph, edge->to)->name)));
  }
  return table;
}
