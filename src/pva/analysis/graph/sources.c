#include "pva/analysis/graph/sources.h"

#include "pva/analysis/graph/debug-graph.h"
#include "pva/model/debug/debug.h"
#include "pva/model/reader.h"

static const PvaDialect hlo = {"hloinstruction", "operands", .names_operands = TRUE};
static const PvaDialect popart = {"popart", "inputs", "outputs"};
static const PvaDialect onnx = {"onnx", "input", "output"};

#define DEFINE_LOADER(dialect)                                                                                         \
  static gpointer build_##dialect(PvaReport *report, GError **error) {                                                 \
    return pva_graph_read_layer(report, &(dialect), error);                                                            \
  }                                                                                                                    \
  static gpointer load_##dialect(PvaReport *report, GError **error) {                                                  \
    static const PvaIndexedPart part = {"graph-" #dialect, build_##dialect, pva_graph_serialize,                       \
                                        (GDestroyNotify)pva_graph_free};                                               \
    return pva_report_load_indexed(report, &part, error);                                                              \
  }

DEFINE_LOADER(hlo)
DEFINE_LOADER(popart)
DEFINE_LOADER(onnx)

static const struct {
  const char *title;
  const PvaDialect *dialect;
  PvaPart part;
} sources[PVA_N_GRAPH_SOURCES] = {
    [PVA_GRAPH_OWN] = {"HLO"},
    [PVA_GRAPH_HLO] = {"HLO", &hlo, {N_("Reading the HLO graph"), load_hlo, (GDestroyNotify)pva_graph_free}},
    [PVA_GRAPH_POPART] = {"PopART",
                          &popart,
                          {N_("Reading the PopART graph"), load_popart, (GDestroyNotify)pva_graph_free}},
    [PVA_GRAPH_ONNX] = {"ONNX", &onnx, {N_("Reading the ONNX graph"), load_onnx, (GDestroyNotify)pva_graph_free}},
};

const char *pva_graph_source_title(PvaGraphSource source) {
  return sources[source].title;
}

const char *pva_graph_source_layer(PvaGraphSource source) {
  return sources[source].dialect ? sources[source].dialect->layer : NULL;
}

guint pva_graph_sources(PvaReport *report, GError **error) {
  if (pva_report_reader(report)->load_graph)
    return 1U << PVA_GRAPH_OWN;
  const PvaDebug *debug = pva_report_debug(report, error);
  guint found = 0;
  for (guint source = PVA_GRAPH_HLO; debug && source < PVA_N_GRAPH_SOURCES; source++)
    if (pva_debug_find_layer(debug, pva_graph_source_layer(source)) != PVA_NONE)
      found |= 1U << source;
  if (debug && !found)
    pva_fail(error, PVA_ERROR_NOT_RECORDED,
             _("This report's debug information describes no graph of operations. TensorFlow, PopART and PopTorch "
               "record one; a program written directly in Poplar does not. Its calls are on the Operations page."));
  return found;
}

const PvaGraph *pva_graph_from(PvaReport *report, PvaGraphSource source, GError **error) {
  return source == PVA_GRAPH_OWN ? pva_report_graph(report, error)
                                 : pva_report_get(report, &sources[source].part, error);
}

guint32 pva_graph_node_for_context(PvaReport *report, const PvaGraph *graph, guint32 context) {
  const PvaNode *node = pva_graph_find_context(graph, context);
  const PvaDebug *debug = node || !context ? NULL : pva_report_debug(report, NULL);
  for (guint32 id = pva_debug_parent(debug, context); id && !node; id = pva_debug_parent(debug, id))
    node = pva_graph_find_context(graph, id);
  for (guint32 i = 0; debug && !node && i < graph->nodes->len; i++)
    for (guint32 id = pva_graph_node(graph, i)->context; id && !node; id = pva_debug_parent(debug, id))
      node = id == context ? pva_graph_node(graph, i) : NULL;
  return node ? pva_graph_node_id(graph, node) : PVA_NONE;
}
