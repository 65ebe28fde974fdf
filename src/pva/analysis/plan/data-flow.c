/* From a device's graph: which tensors each step reads, and which results are new values of arguments. */
#include "pva/analysis/insights/peak.h"
#include "pva/analysis/plan/inventory.h"

/* How many nodes are searched behind one operand, and behind one result. */
#define MAX_RENAMINGS 8
#define MAX_SEARCHED 32

typedef struct {
  PvaInventory *inventory;
  const PvaGraph *graph;
  guint32 *first_made; /* by node: a tensor, or PVA_NONE */
  guint32 *next_made;  /* by tensor: another of the same node */
} Flow;

static guint32 node_of(const Flow *flow, guint32 tensor) {
  const PvaInventory *inventory = flow->inventory;
  guint32 context = pva_debug_maker(inventory->debug, pva_tensor_context(inventory->tensors, tensor));
  const PvaNode *node = context ? pva_graph_find_context(flow->graph, context) : NULL;
  return node ? pva_graph_node_id(flow->graph, node) : PVA_NONE;
}

static gboolean is_of_type(const Flow *flow, guint32 node, const char *type) {
  return g_str_equal(pva_graph_text(flow->graph, pva_graph_node(flow->graph, node)->type), type);
}

/* The node itself, or the one behind it where it only gives bytes another name. */
static guint32 skip_renamings(const Flow *flow, guint32 node) {
  for (guint n = 0; n < MAX_RENAMINGS && flow->first_made[node] == PVA_NONE; n++) {
    PvaRange inputs = pva_graph_node(flow->graph, node)->inputs;
    if (inputs.end != inputs.first + 1)
      break;
    node = pva_graph_edge(flow->graph, inputs.first)->from;
  }
  return node;
}

/* The graph does not say which member of a tuple is taken, so the size has to. */
static void add_reads(const Flow *flow, guint32 operand) {
  PvaInventory *inventory = flow->inventory;
  guint32 first = flow->first_made[skip_renamings(flow, operand)];
  gint64 bytes = pva_graph_node(flow->graph, operand)->output_bytes;
  guint n = 0;
  for (guint32 id = first; id != PVA_NONE && n++ < MAX_SEARCHED; id = flow->next_made[id]) {
    guint32 leader = inventory->items[id].leader;
    if (flow->next_made[first] == PVA_NONE || inventory->items[leader].bytes == bytes)
      g_array_append_val(inventory->reads, leader);
  }
}

static gboolean mixes_elements(const Flow *flow, guint32 node) {
  const char *type = pva_graph_text(flow->graph, pva_graph_node(flow->graph, node)->type);
  return strstr(type, "dot") || strstr(type, "convolution") || strstr(type, "custom-call");
}

/* The nearest argument of the same form from which the node's result is computed element by element. A gradient has its
 * weight's form too, but comes from a product. */
static guint32 find_updated(const Flow *flow, guint32 start, const PvaItem *result) {
  guint32 queue[MAX_SEARCHED] = {start};
  for (guint next = 0, n_queued = 1; next < n_queued; next++) {
    PvaRange inputs = pva_graph_node(flow->graph, queue[next])->inputs;
    guint32 made = flow->first_made[queue[next]];
    const PvaItem *item = made == PVA_NONE ? NULL : &flow->inventory->items[made];
    if (item && item->kind == PVA_TENSOR_ARGUMENT && !item->is_updated && item->bytes == result->bytes &&
        item->shape_key == result->shape_key && item->leading == result->leading)
      return made;
    if (mixes_elements(flow, queue[next]))
      continue;
    for (guint32 e = inputs.first; e < inputs.end && n_queued < MAX_SEARCHED; e++) {
      guint32 operand = pva_graph_edge(flow->graph, e)->from;
      if (pva_graph_node(flow->graph, operand)->output_bytes >= result->bytes && !is_of_type(flow, operand, "while"))
        queue[n_queued++] = operand;
    }
  }
  return PVA_NONE;
}

static int by_first_step(gconstpointer a, gconstpointer b, gpointer items) {
  return PVA_COMPARE(((PvaItem *)items)[*(const guint32 *)a].life.first,
                     ((PvaItem *)items)[*(const guint32 *)b].life.first);
}

/* In the order of the steps, as a new weight is computed from the new state, and so from the old state too. */
static void pair_results(const Flow *flow) {
  PvaItem *items = flow->inventory->items;
  g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 id = 0; id < flow->inventory->n_items; id++)
    if (items[items[id].leader].kind == PVA_TENSOR_RESULT && items[items[id].leader].bytes > 0)
      g_array_append_val(results, id);
  g_array_sort_with_data(results, by_first_step, items);
  for (guint i = 0; i < results->len; i++) {
    guint32 id = g_array_index(results, guint32, i);
    PvaItem *result = &items[items[id].leader];
    guint32 node = node_of(flow, id);
    if (result->updates != PVA_NONE || node == PVA_NONE || is_of_type(flow, node, "while"))
      continue;
    result->updates = find_updated(flow, node, result);
    if (result->updates != PVA_NONE)
      items[result->updates].is_updated = TRUE;
  }
}

static void note_arguments_of(const Flow *flow, const PvaNode *loop) {
  if (loop->inputs.first == loop->inputs.end)
    return;
  PvaRange members = pva_graph_node(flow->graph, pva_graph_edge(flow->graph, loop->inputs.first)->from)->inputs;
  for (guint32 e = members.first; e < members.end; e++) {
    guint32 made = flow->first_made[skip_renamings(flow, pva_graph_edge(flow->graph, e)->from)];
    if (made != PVA_NONE && flow->inventory->items[made].kind == PVA_TENSOR_ARGUMENT)
      flow->inventory->items[made].is_handed_on = TRUE;
  }
}

void pva_read_data_flow(PvaInventory *inventory) {
  const PvaGraph *graph = inventory->graph;
  g_autofree guint32 *first_made = pva_nones_new(graph->nodes->len + 1);
  g_autofree guint32 *next_made = pva_nones_new(inventory->n_items + 1);
  Flow flow = {inventory, graph, first_made, next_made};
  for (guint32 id = 0; id < inventory->n_items; id++) {
    guint32 node = node_of(&flow, id);
    if (node == PVA_NONE)
      continue;
    next_made[id] = first_made[node];
    first_made[node] = id;
    inventory->items[inventory->items[id].leader].is_backward |=
        pva_graph_node(graph, node)->direction == PVA_DIRECTION_BACKWARD &&
        inventory->items[inventory->items[id].leader].loop == PVA_NONE;
  }
  for (guint32 step = 0; step < inventory->n_steps; step++) {
    const PvaNode *node = pva_graph_find_program(graph, inventory->liveness->steps[step].program);
    PvaRange inputs = node && inventory->steps[step].does_work ? node->inputs : (PvaRange){0};
    if (node && is_of_type(&flow, pva_graph_node_id(graph, node), "while"))
      note_arguments_of(&flow, node);
    inventory->steps[step].reads.first = inventory->reads->len;
    for (guint32 e = inputs.first; e < inputs.end; e++)
      add_reads(&flow, pva_graph_edge(graph, e)->from);
    inventory->steps[step].reads.end = inventory->reads->len;
  }
  pair_results(&flow);
}
