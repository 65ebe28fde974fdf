/* What a device's graph says of its layers. Private to this folder. */
#pragma once

#include "pva/analysis/pipeline/layer-memory.h"

/* For a loop that takes slices of stacked weights, how many layers those are of; for any other node, 0. A GPU's
 * compiler unrolls such a loop and peels rounds off it, so they may be more than its rounds. `carried_bytes` gets what
 * it hands from one round to the next. `weights` is from pva_list_weight_sizes(). */
gint64 pva_count_layers_in_loop(const PvaLayers *layers, const PvaNode *node, GHashTable *weights,
                                gint64 *carried_bytes);
GHashTable *pva_list_weight_sizes(const PvaGraph *graph);
/* Whether one of the dimensions of a shape such as "f32[8,128]" has this size. Takes NULL. */
gboolean pva_shape_has_dimension(const char *shape, gint64 size);
/* Whether an operand is a matrix among the arguments that is no stack of `n_layers`, and the node does not just copy
 * it. */
gboolean pva_node_reads_weight(const PvaGraph *graph, const PvaNode *node, gint64 n_layers);
/* The nodes that give a loop its variables: at the start, and after each round. Either may be NULL. */
void pva_find_loop_tuples(const PvaGraph *graph, const PvaNode *loop, const PvaNode **first, const PvaNode **next);

static inline const PvaNode *pva_node_operand(const PvaGraph *graph, const PvaNode *node, guint32 n) {
  return pva_graph_node(graph, pva_graph_edge(graph, node->inputs.first + n)->from);
}
static inline guint32 pva_node_n_operands(const PvaNode *node) {
  return node->inputs.end - node->inputs.first;
}

/* Gives what has no layer by its scope, such as the loss or the optimiser's update, that of the data it works on. */
void pva_follow_data_to_layers(PvaLayers *layers);
/* Fills in `crossing`, and the `shared` of each group. */
void pva_find_crossings(const PvaLayers *layers, PvaLayersMemory *memory);
