#include "pva/analysis/graph/sources.h"

#include "pva/analysis/graph/debug-graph.h"
#include "pva/analysis/graph/program-graph.h"
#include "pva/analysis/graph/serialized-graph.h"
#include "pva/model/debug/debug.h"
#include "pva/model/graph/serialized.h"
#include "pva/model/reader.h"

static const PvaDialect hlo = {"hloinstruction", "operands", .names_operands = TRUE};
static const PvaDialect popart = {"popart", "inputs", "outputs"};
static const PvaDialect onnx = {"onnx", "input", "output"};
static const PvaDialect builder = {"popartbuilder", "inputs", "outputs"};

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
DEFINE_LOADER(builder)

static gpointer build_programs(PvaReport *report, GError **error) {
  return pva_program_graph_new(report, error);
}

static gpointer load_programs(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"graph-programs", build_programs, pva_graph_serialize,
                                      (GDestroyNotify)pva_graph_free};
  if (pva_report_reader(report)->read_uses)
    return pva_report_load_indexed(report, &part, error);
  pva_fail(error, PVA_ERROR_NOT_RECORDED, _("Only a profile.pop has a graph of programs, and this report is not one."));
  return NULL;
}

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
    [PVA_GRAPH_SERIALIZED] = {N_("Serialized graph"),
                              NULL,
                              {N_("Reading the serialized graph"), pva_serialized_graph_load,
                               (GDestroyNotify)pva_graph_free, .is_same_for_all_runs = TRUE}},
    [PVA_GRAPH_PROGRAMS] = {N_("Programs"),
                            NULL,
                            {N_("Joining the programs’ tensors"), load_programs, (GDestroyNotify)pva_graph_free,
                             .is_same_for_all_runs = TRUE}},
    [PVA_GRAPH_BUILDER] = {"Builder",
                           &builder,
                           {N_("Reading the PopART graph"), load_builder, (GDestroyNotify)pva_graph_free}},
};

const char *pva_graph_source_title(PvaGraphSource source) {
  return _(sources[source].title);
}

const char *pva_graph_source_key(PvaGraphSource source) {
  return source == PVA_GRAPH_PROGRAMS ? "programs" : source == PVA_GRAPH_SERIALIZED ? "serialized" : "framework";
}

const char *pva_graph_source_layer(PvaGraphSource source) {
  return sources[source].dialect ? sources[source].dialect->layer : NULL;
}

static guint framework_sources(PvaReport *report, GError **error) {
  if (pva_report_reader(report)->load_graph)
    return 1U << PVA_GRAPH_OWN;
  const PvaDebug *debug = pva_report_debug(report, error);
  guint found = 0;
  for (guint source = PVA_GRAPH_HLO; debug && !pva_graph_source_has_tensors(source); source++)
    if (pva_debug_find_layer(debug, pva_graph_source_layer(source)) != PVA_NONE)
      found |= 1U << source;
  if (debug && !found)
    pva_fail(error, PVA_ERROR_NOT_RECORDED,
             _("This report's debug information describes no graph of operations. TensorFlow, PopART and PopTorch "
               "record one; a program written directly in Poplar does not."));
  return found;
}

guint pva_graph_sources(PvaReport *report, GError **error) {
  g_autoptr(GError) failure = NULL;
  gboolean is_profile = pva_report_reader(report)->read_uses != NULL;
  guint found = framework_sources(report, &failure);
  if (is_profile && pva_report_has(report, PVA_HAS_PROGRAMS | PVA_HAS_LIVENESS | PVA_HAS_VARIABLES))
    found |= 1U << PVA_GRAPH_PROGRAMS;
  if (pva_report_has_serialized(report))
    found |= 1U << PVA_GRAPH_SERIALIZED;
  gboolean is_absent = g_error_matches(failure, PVA_ERROR, PVA_ERROR_NOT_RECORDED);
  if (!failure || (found && is_absent))
    return found;
  if (found && failure->domain == PVA_ERROR && failure->code != PVA_ERROR_DISCONNECTED) {
    pva_report_warn_of(report, failure);
    return found;
  }
  if (!is_absent || !is_profile || pva_report_require(report, PVA_HAS_VARIABLES, error))
    g_propagate_error(error, g_steal_pointer(&failure));
  return 0;
}

gboolean pva_graph_choose_source(PvaReport *report, const char *key, PvaGraphSource *source, GError **error) {
  if (!key || g_str_equal(key, "framework")) {
    guint found = key ? framework_sources(report, error) : pva_graph_sources(report, error);
    *source = found ? g_bit_nth_lsf(found, -1) : 0;
    return found != 0;
  }
  for (*source = 0; *source < PVA_N_GRAPH_SOURCES; ++*source)
    if (g_str_equal(key, pva_graph_source_key(*source)))
      return TRUE;
  return pva_fail(error, PVA_ERROR_USAGE, _("--source takes “framework”, “programs” or “serialized”, not “%s”."), key);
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
