/* The graphs that a report holds: its own, or those that the framework layers of its debug information describe. */
#pragma once

#include "pva/model/graph/graph.h"

typedef enum {
  PVA_GRAPH_OWN,
  PVA_GRAPH_HLO,
  PVA_GRAPH_POPART,
  PVA_GRAPH_ONNX,
  PVA_N_GRAPH_SOURCES,
} PvaGraphSource;

/* The sources that the report has, as bits. Fails, saying how to get a graph, when there is none. Blocks. */
guint pva_graph_sources(PvaReport *report, GError **error);
/* The graph belongs to the report. Blocks. */
const PvaGraph *pva_graph_from(PvaReport *report, PvaGraphSource source, GError **error);
/* "HLO", "PopART", "ONNX". */
const char *pva_graph_source_title(PvaGraphSource source);
/* The debug layer that it is read from; NULL for the report's own. */
const char *pva_graph_source_layer(PvaGraphSource source);
/* The node that a context is, lies within, or leads to; or PVA_NONE. Blocks. */
guint32 pva_graph_node_for_context(PvaReport *report, const PvaGraph *graph, guint32 context);
