/* A graph as plain tables, with a row for each node or edge in the graph's own order. */
#pragma once

#include "pva/model/graph/graph.h"

PvaTable *pva_graph_nodes_table(const PvaGraph *graph);
/* For reading: the names at both ends, and an arrow between them where the direction is known. */
PvaTable *pva_graph_edges_table(const PvaGraph *graph);
