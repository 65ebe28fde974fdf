/* Scopes: where in the user's model an operation comes from. */
#pragma once

#include "pva/model/graph/graph.h"

/* From an operation's full name as JAX or TensorFlow writes it to its scope and direction. Both
 * "jit(step)/transpose(jvp(layer_0))/attention/mul" and "gradients/layer_0/attention/Mul_grad/Mul" give
 * "layer_0/attention", backward. The last part is the operation and is dropped. Of several names joined by ";" the
 * first that has a scope counts. NULL gives "". */
char *pva_scope_from_name(const char *name, PvaDirection *direction);

/* Gives the nodes of a finished graph for which `is_named` is FALSE a scope and a direction: the commonest among the
 * nodes that they fuse, else a neighbour's, else their caller's. */
void pva_graph_infer_scopes(PvaGraph *graph, const guint8 *is_named);
