/* The nodes and edges of a serialized graph, and what the details say of them. */
#pragma once

#include "pva/model/graph/graph.h"

gpointer pva_serialized_graph_load(PvaReport *report, GError **error);
/* Adds a tensor's mapping, or a compute set's vertices and the edges that leave their tiles. Blocks. */
void pva_serialized_describe(PvaReport *report, const PvaNode *node, PvaFacts *facts);
