/* The graphs that a report holds: its own, those that the framework layers of its debug information describe, that of
 * its compiled programs, and the serialized one. */
#pragma once

#include "pva/model/graph/graph.h"

typedef enum {
  PVA_GRAPH_OWN,
  PVA_GRAPH_HLO,
  PVA_GRAPH_POPART,
  PVA_GRAPH_ONNX,
  PVA_GRAPH_BUILDER,
  /* From here on, tensors are nodes of their own. */
  PVA_GRAPH_PROGRAMS,
  PVA_GRAPH_SERIALIZED,
  PVA_N_GRAPH_SOURCES,
} PvaGraphSource;

static inline gboolean pva_graph_source_has_tensors(PvaGraphSource source) {
  return source >= PVA_GRAPH_PROGRAMS;
}

/* The sources that the report has, as bits. Fails, saying how to get a graph, when there is none. Blocks. */
guint pva_graph_sources(PvaReport *report, GError **error);
/* The first source with this key, or with NULL the first of all. Fails, saying why, if the report lacks it. Blocks. */
gboolean pva_graph_choose_source(PvaReport *report, const char *key, PvaGraphSource *source, GError **error);
/* "framework", "programs" or "serialized"; never translated. */
const char *pva_graph_source_key(PvaGraphSource source);
/* The graph belongs to the report. Blocks. */
const PvaGraph *pva_graph_from(PvaReport *report, PvaGraphSource source, GError **error);
/* "HLO", "PopART", "Programs"; translated. */
const char *pva_graph_source_title(PvaGraphSource source);
/* The debug layer that it is read from; NULL for the others. */
const char *pva_graph_source_layer(PvaGraphSource source);
/* The node that a context is, lies within, or leads to; or PVA_NONE. Blocks. */
guint32 pva_graph_node_for_context(PvaReport *report, const PvaGraph *graph, guint32 context);
