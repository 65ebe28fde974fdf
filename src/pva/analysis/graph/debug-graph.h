/* Builds a graph from one framework layer of the debug information. Its operations name the tensors that they take and
 * give, and those names are the edges. */
#pragma once

#include "pva/model/graph/graph.h"

typedef struct {
  const char *layer;
  const char *inputs_key;
  const char *outputs_key; /* NULL where an operation's one output goes by the operation's name */
  gboolean names_operands; /* the inputs are the keys of a map, and `debug_string` is a line of HLO */
} PvaDialect;

PvaGraph *pva_graph_read_layer(PvaReport *report, const PvaDialect *dialect, GError **error);
