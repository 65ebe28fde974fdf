/* Tells a loop over layers from one over time steps or micro-batches, which takes its weights whole. */
#include "pva/analysis/pipeline/layer-graph.h"

#define MOST_UNROLLED 2
#define MOST_PEELED 6

typedef struct {
  guint rank;
  gint64 leading; /* its first dimension */
  gint64 elements;
  gboolean is_float;
} Shape;

static gboolean next_dimension(const char **at, gint64 *size) {
  *at += strcspn(*at, "0123456789]");
  if (!g_ascii_isdigit(**at))
    return FALSE;
  *size = g_ascii_strtoll(*at, (char **)at, 10);
  return TRUE;
}

static Shape read_shape(const char *text) {
  Shape shape = {0, 0, 1, *text == 'f' || g_str_has_prefix(text, "bf")};
  const char *at = text + strcspn(text, "[");
  for (gint64 size; *text != '(' && next_dimension(&at, &size); shape.rank++) {
    shape.leading = shape.rank ? shape.leading : size;
    shape.elements = pva_multiply(shape.elements, size);
  }
  return shape;
}

gboolean pva_shape_has_dimension(const char *shape, gint64 size) {
  const char *at = shape && *shape != '(' ? shape + strcspn(shape, "[") : "";
  for (gint64 found; next_dimension(&at, &found);)
    if (found == size)
      return TRUE;
  return FALSE;
}

static gpointer key_of(Shape shape) {
  return GSIZE_TO_POINTER((gsize)shape.elements * 16 + shape.rank);
}

/* By rank and elements, which a conversion or a transposition keeps. */
GHashTable *pva_list_weight_sizes(const PvaGraph *graph) {
  GHashTable *sizes = g_hash_table_new(NULL, NULL);
  PvaRange members = pva_graph_computation(graph, graph->entry)->members;
  for (guint32 m = members.first; m < members.end; m++) {
    const PvaNode *node = pva_graph_node(graph, graph->members[m]);
    Shape shape = read_shape(pva_graph_text(graph, node->shape));
    if (node->kind == PVA_NODE_PARAMETER && shape.is_float && shape.rank >= 2)
      g_hash_table_add(sizes, key_of(shape));
  }
  return sizes;
}

gboolean pva_node_reads_weight(const PvaGraph *graph, const PvaNode *node, gint64 n_layers) {
  for (guint32 n = 0; n < pva_node_n_operands(node); n++) {
    const PvaNode *operand = pva_node_operand(graph, node, n);
    const char *text = pva_graph_text(graph, operand->shape);
    if (operand->kind == PVA_NODE_PARAMETER && read_shape(text).is_float && read_shape(text).rank >= 2 &&
        !pva_shape_has_dimension(text, n_layers) && operand->shape != node->shape)
      return TRUE;
  }
  return FALSE;
}

void pva_find_loop_tuples(const PvaGraph *graph, const PvaNode *loop, const PvaNode **first, const PvaNode **next) {
  *first = pva_node_n_operands(loop) == 1 ? pva_node_operand(graph, loop, 0) : NULL;
  *next = NULL;
  for (guint32 c = loop->calls.first; c < loop->calls.end; c++) {
    guint32 root = pva_graph_computation(graph, pva_graph_call(graph, c)->computation)->root;
    if (pva_graph_call(graph, c)->kind == PVA_CALL_BODY && root != PVA_NONE)
      *next = pva_graph_node(graph, root);
  }
}

static gboolean is_unchanged(const PvaGraph *graph, const PvaNode *variable) {
  return pva_node_n_operands(variable) == 1 && pva_node_operand(graph, variable, 0)->kind == PVA_NODE_PARAMETER;
}

static gboolean runs_both_passes(const PvaGraph *graph, guint32 computation) {
  double flops[PVA_DIRECTION_BACKWARD + 1] = {0};
  PvaRange members = pva_graph_computation(graph, computation)->members;
  for (guint32 m = members.first; m < members.end; m++) {
    const PvaNode *node = pva_graph_node(graph, graph->members[m]);
    flops[node->direction] += (double)MAX(node->flops, 0);
  }
  double forward = flops[PVA_DIRECTION_FORWARD];
  double backward = flops[PVA_DIRECTION_BACKWARD];
  return MIN(forward, backward) > MAX(forward, backward) / 10;
}

/* The first dimension of the largest stack, if most of the weights that the loop leaves unchanged have it too. */
static gint64 count_stacked(const PvaGraph *graph, const PvaNode *variables, GHashTable *weights) {
  Shape largest = {0};
  int majority = 0;
  for (guint round = 0; round < 2; round++)
    for (guint32 n = 0; n < pva_node_n_operands(variables); n++) {
      const PvaNode *variable = pva_node_operand(graph, variables, n);
      Shape shape = read_shape(pva_graph_text(graph, variable->shape));
      if (!is_unchanged(graph, variable) || !shape.is_float || !g_hash_table_contains(weights, key_of(shape)))
        continue;
      if (round == 0 && shape.rank >= 3 && shape.elements > largest.elements)
        largest = shape;
      if (round == 1)
        majority += shape.leading != largest.leading ? -1 : shape.rank >= 3;
    }
  return majority > 0 ? largest.leading : 0;
}

gint64 pva_count_layers_in_loop(const PvaLayers *layers, const PvaNode *node, GHashTable *weights,
                                gint64 *carried_bytes) {
  const PvaGraph *graph = layers->graph;
  const PvaProgram *program = pva_programs_get(layers->programs, node->program);
  const PvaNode *first;
  const PvaNode *next;
  pva_find_loop_tuples(graph, node, &first, &next);
  *carried_bytes = 0;
  if (!program || program->type != PVA_PROGRAM_REPEAT || !next)
    return 0;
  gint64 count = count_stacked(graph, next, weights);
  if (count < MAX(program->repeat_count, 2) || (count - MOST_PEELED) / MOST_UNROLLED > program->repeat_count ||
      runs_both_passes(graph, next->computation))
    return 0;
  for (guint32 n = 0; n < pva_node_n_operands(next); n++) {
    const PvaNode *variable = pva_node_operand(graph, next, n);
    Shape shape = read_shape(pva_graph_text(graph, variable->shape));
    if (!is_unchanged(graph, variable) && shape.leading != count)
      *carried_bytes = MAX(*carried_bytes, variable->output_bytes);
  }
  return count;
}
