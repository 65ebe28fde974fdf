/* Follows the data between a device's operations. Within a computation, a node comes after its operands. */
#include "pva/analysis/pipeline/layer-graph.h"

/* An operand that is this many times smaller, such as the norm of all gradients, says nothing of a result's layer. */
#define LEAST_PART_OF_RESULT 64

static guint32 group_of(const PvaLayers *layers, const PvaNode *node) {
  return node->program < layers->programs->n_programs ? layers->of_program[node->program] : PVA_NONE;
}

static gboolean is_tuple(const PvaLayers *layers, const PvaNode *node) {
  return *pva_graph_text(layers->graph, node->shape) == '(';
}

static gboolean only_renames(const PvaLayers *layers, const PvaNode *node) {
  return layers->programs->programs[node->program].type == PVA_PROGRAM_UNKNOWN;
}

/* A tuple, a loop or a call gathers the data of many layers. */
static gboolean may_adopt(const PvaLayers *layers, const PvaNode *node) {
  const PvaProgram *program = pva_programs_get(layers->programs, node->program);
  return program && group_of(layers, node) == PVA_NONE && program->n_children == 0 && program->callee == PVA_NONE &&
         !(is_tuple(layers, node) && only_renames(layers, node));
}

static void take_from_operands(PvaLayers *layers, const PvaNode *node) {
  gint64 most = -1;
  for (guint32 n = 0; n < pva_node_n_operands(node); n++) {
    const PvaNode *operand = pva_node_operand(layers->graph, node, n);
    if (group_of(layers, operand) != PVA_NONE && operand->output_bytes > most &&
        operand->output_bytes >= node->output_bytes / LEAST_PART_OF_RESULT) {
      layers->of_program[node->program] = group_of(layers, operand);
      most = operand->output_bytes;
    }
  }
}

static void take_from_users(PvaLayers *layers, const PvaNode *node) {
  const PvaGraph *graph = layers->graph;
  for (guint32 i = node->outputs.first; i < node->outputs.end; i++)
    layers->of_program[node->program] = MIN(
        group_of(layers, node), group_of(layers, pva_graph_node(graph, pva_graph_edge(graph, graph->outputs[i])->to)));
}

/* What a loop over layers gets is theirs. What another loop gets belongs with what becomes of it there. */
static void enter_loop(PvaLayers *layers, const PvaNode *loop) {
  const PvaNode *first;
  const PvaNode *next;
  pva_find_loop_tuples(layers->graph, loop, &first, &next);
  if (!first || !next || first->program == PVA_NONE || !is_tuple(layers, first))
    return;
  if (group_of(layers, loop) != PVA_NONE) {
    layers->of_program[first->program] = group_of(layers, loop);
    return;
  }
  for (guint32 n = 0; n < MIN(pva_node_n_operands(first), pva_node_n_operands(next)); n++) {
    const PvaNode *variable = pva_node_operand(layers->graph, first, n);
    if (may_adopt(layers, variable))
      layers->of_program[variable->program] = group_of(layers, pva_node_operand(layers->graph, next, n));
  }
}

void pva_follow_data_to_layers(PvaLayers *layers) {
  const PvaGraph *graph = layers->graph;
  /* The second round is for what depends on a loop's variables. */
  for (guint round = 0; round < 2; round++) {
    for (guint32 id = 0; id < graph->nodes->len; id++)
      if (may_adopt(layers, pva_graph_node(graph, id)))
        take_from_operands(layers, pva_graph_node(graph, id));
    for (guint32 id = 0; round == 0 && id < graph->nodes->len; id++)
      if (pva_graph_node(graph, id)->program != PVA_NONE && group_of(layers, pva_graph_node(graph, id)) != PVA_NONE)
        enter_loop(layers, pva_graph_node(graph, id));
    for (guint32 id = graph->nodes->len; id-- > 0;)
      if (may_adopt(layers, pva_graph_node(graph, id)))
        take_from_users(layers, pva_graph_node(graph, id));
    for (guint32 id = 0; round == 0 && id < graph->nodes->len; id++)
      if (pva_graph_node(graph, id)->program != PVA_NONE)
        enter_loop(layers, pva_graph_node(graph, id));
  }
}

/* What a node is computed from. A collective gathers several weights at once without mixing them. */
enum { FROM_CONSTANTS, FROM_ONE_ARGUMENT, FROM_MORE };

static guint8 *find_sources(const PvaLayers *layers) {
  const PvaGraph *graph = layers->graph;
  guint8 *sources = g_new0(guint8, graph->nodes->len + 1);
  for (guint32 id = 0; id < graph->nodes->len; id++) {
    const PvaNode *node = pva_graph_node(graph, id);
    const PvaProgram *program = pva_programs_get(layers->programs, node->program);
    guint source = node->kind == PVA_NODE_PARAMETER ? FROM_ONE_ARGUMENT : FROM_CONSTANTS;
    for (guint32 e = node->inputs.first; program && e < node->inputs.end; e++) {
      guint operand = sources[pva_graph_edge(graph, e)->from];
      source = program->type == PVA_PROGRAM_GLOBAL_EXCHANGE ? MAX(source, operand) : source + operand;
    }
    sources[id] = MIN(source, FROM_MORE);
  }
  return sources;
}

static int ascending(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

/* The groups after the node's own whose forward pass reads it, in order. */
static void list_later_readers(const PvaLayers *layers, const PvaNode *node, GArray *readers) {
  const PvaGraph *graph = layers->graph;
  g_array_set_size(readers, 0);
  for (guint32 i = node->outputs.first; i < node->outputs.end; i++) {
    const PvaNode *user = pva_graph_node(graph, pva_graph_edge(graph, graph->outputs[i])->to);
    guint32 group = group_of(layers, user);
    if (group != PVA_NONE && group > group_of(layers, node) && layers->is_forward[user->program])
      g_array_append_val(readers, group);
  }
  g_array_sort(readers, ascending);
}

void pva_find_crossings(const PvaLayers *layers, PvaLayersMemory *memory) {
  const PvaGraph *graph = layers->graph;
  gint64 *crossing = memory->crossing;
  g_autofree guint8 *sources = find_sources(layers);
  g_autoptr(GArray) readers = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 id = 0; id < graph->nodes->len; id++) {
    const PvaNode *node = pva_graph_node(graph, id);
    guint32 earlier = group_of(layers, node);
    if (earlier == PVA_NONE || sources[id] == FROM_CONSTANTS || is_tuple(layers, node) ||
        (node->direction == PVA_DIRECTION_BACKWARD && sources[id] == FROM_MORE))
      continue;
    list_later_readers(layers, node, readers);
    for (guint i = 0; i < readers->len; earlier = g_array_index(readers, guint32, i++)) {
      guint32 reader = g_array_index(readers, guint32, i);
      guint32 end = pva_layers_group(layers, earlier)->layers.end;
      if (sources[id] == FROM_ONE_ARGUMENT && reader != earlier)
        pva_share_weight(layers, memory, earlier, reader, node->output_bytes);
      for (guint32 n = end; sources[id] == FROM_MORE && n <= pva_layers_group(layers, reader)->layers.first; n++)
        crossing[n] = pva_add(crossing[n], node->output_bytes);
    }
  }
  for (guint32 g = 0; g < layers->groups->len; g++) {
    const PvaLayerGroup *group = pva_layers_group(layers, g);
    for (guint32 n = MAX(group->layers.first, 1); n <= group->layers.end && n < layers->n_layers; n++)
      crossing[n] = MAX(crossing[n], group->carried_bytes);
  }
}
