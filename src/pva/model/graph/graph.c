#include "pva/model/graph/graph.h"

#include "pva/model/reader.h"

static gpointer load_graph(PvaReport *report, GError **error) {
  if (!pva_report_require(report, PVA_HAS_GRAPH, error))
    return NULL;
  if (pva_report_reader(report)->load_graph)
    return pva_report_reader(report)->load_graph(report, error);
  pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report has no graph apart from its debug information."));
  return NULL;
}

const PvaPart pva_graph_part = {N_("Reading the graph"), load_graph, (GDestroyNotify)pva_graph_free,
                                .is_same_for_all_runs = TRUE};

const PvaGraph *pva_report_graph(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_graph_part, error);
}

PvaGraph *pva_graph_new(void) {
  PvaGraph *graph = g_new(PvaGraph, 1);
  *graph = (PvaGraph){
      .nodes = g_array_new(FALSE, FALSE, sizeof(PvaNode)),
      .edges = g_array_new(FALSE, FALSE, sizeof(PvaEdge)),
      .calls = g_array_new(FALSE, FALSE, sizeof(PvaCall)),
      .computations = g_array_new(FALSE, FALSE, sizeof(PvaComputation)),
      .steps = g_array_new(FALSE, FALSE, sizeof(PvaNodeStep)),
      .by_program = g_hash_table_new(NULL, NULL),
      .by_context = g_hash_table_new(NULL, NULL),
      .strings = pva_strings_new(),
      .stages = g_array_new(FALSE, FALSE, sizeof(PvaStage)),
  };
  return graph;
}

void pva_graph_free(PvaGraph *graph) {
  g_array_unref(graph->nodes);
  g_array_unref(graph->edges);
  g_array_unref(graph->calls);
  g_array_unref(graph->computations);
  g_array_unref(graph->stages);
  g_array_unref(graph->steps);
  g_free(graph->outputs);
  g_free(graph->members);
  g_hash_table_unref(graph->by_program);
  g_hash_table_unref(graph->by_context);
  pva_strings_free(graph->strings);
  g_free(graph);
}

guint32 pva_graph_add_computation(PvaGraph *graph, const char *name) {
  PvaComputation computation = {pva_strings_add(graph->strings, name), PVA_NONE, PVA_NONE};
  return g_array_append_val(graph->computations, computation)->len - 1;
}

guint32 pva_graph_add_node(PvaGraph *graph, guint32 computation, const char *name, const char *type, const char *scope,
                           const char *shape) {
  g_return_val_if_fail(computation < graph->computations->len, PVA_NONE);
  PvaNode node = {
      .name = pva_strings_add(graph->strings, name),
      .type = pva_strings_add(graph->strings, type),
      .scope = pva_strings_add(graph->strings, scope),
      .shape = pva_strings_add(graph->strings, shape),
      .program = PVA_NONE,
      .tensor = PVA_NONE,
      .vertex_set = PVA_NONE,
      .computation = computation,
      .parameter = PVA_NONE,
      .flops = PVA_MISSING,
      .bytes_accessed = PVA_MISSING,
      .counted_executions = 1,
      .executions = PVA_MISSING,
      .output_bytes = PVA_MISSING,
  };
  return g_array_append_val(graph->nodes, node)->len - 1;
}

void pva_graph_add_edge(PvaGraph *graph, guint32 from, guint32 to, const char *shape) {
  PvaEdge edge = {from, to, shape ? pva_strings_add(graph->strings, shape) : PVA_NONE};
  g_array_append_val(graph->edges, edge);
}

void pva_graph_add_undirected_edge(PvaGraph *graph, guint32 from, guint32 to) {
  g_array_append_vals(graph->edges, &(PvaEdge){from, to, PVA_NONE, TRUE}, 1);
}

void pva_graph_add_call(PvaGraph *graph, guint32 node, guint32 computation, PvaCallKind kind) {
  PvaCall call = {node, computation, kind};
  g_array_append_val(graph->calls, call);
}

static const PvaNode *find(const PvaGraph *graph, GHashTable *index, guint32 key) {
  gpointer id;
  return g_hash_table_lookup_extended(index, GUINT_TO_POINTER(key), NULL, &id)
             ? pva_graph_node(graph, GPOINTER_TO_UINT(id))
             : NULL;
}

const PvaNode *pva_graph_find_program(const PvaGraph *graph, guint32 program) {
  return graph ? find(graph, graph->by_program, program) : NULL;
}

const PvaNode *pva_graph_find_context(const PvaGraph *graph, guint32 context) {
  return graph ? find(graph, graph->by_context, context) : NULL;
}

static int by_consumer(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaEdge *)a)->to, ((const PvaEdge *)b)->to);
}

static int by_caller(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaCall *)a)->node, ((const PvaCall *)b)->node);
}

/* Positions must come in ascending order, without gaps. */
static void extend(PvaRange *range, guint32 position) {
  *range = (PvaRange){range->first == range->end ? position : range->first, position + 1};
}

/* Turns a range whose `end` holds a count into an empty one at `*next`, with room behind it. */
static void reserve(PvaRange *range, guint32 *next) {
  guint32 count = range->end;
  *range = (PvaRange){*next, *next};
  *next += count;
}

static void index_origins(PvaGraph *graph) {
  for (guint i = 0; i < graph->steps->len; i++) {
    PvaNodeStep step = g_array_index(graph->steps, PvaNodeStep, i);
    g_hash_table_insert(graph->by_program, GUINT_TO_POINTER(step.program), GUINT_TO_POINTER(step.node));
  }
  for (guint32 id = graph->nodes->len; id-- > 0;) {
    const PvaNode *node = pva_graph_node(graph, id);
    if (node->program != PVA_NONE)
      g_hash_table_insert(graph->by_program, GUINT_TO_POINTER(node->program), GUINT_TO_POINTER(id));
    if (node->context)
      g_hash_table_insert(graph->by_context, GUINT_TO_POINTER(node->context), GUINT_TO_POINTER(id));
  }
}

static void index_nodes(PvaGraph *graph) {
  guint32 next = 0;
  index_origins(graph);
  for (guint32 id = 0; id < graph->nodes->len; id++)
    pva_graph_computation(graph, pva_graph_node(graph, id)->computation)->members.end++;
  for (guint32 id = 0; id < graph->computations->len; id++) {
    PvaComputation *computation = pva_graph_computation(graph, id);
    reserve(&computation->members, &next);
    if (computation->root >= graph->nodes->len || pva_graph_node(graph, computation->root)->computation != id)
      computation->root = PVA_NONE;
  }
  graph->members = g_new(guint32, next + 1);
  for (guint32 id = 0; id < graph->nodes->len; id++)
    graph->members[pva_graph_computation(graph, pva_graph_node(graph, id)->computation)->members.end++] = id;
}

static void index_edges(PvaGraph *graph) {
  guint32 n_kept = 0;
  g_array_sort(graph->edges, by_consumer);
  for (guint32 id = 0; id < graph->edges->len; id++) {
    PvaEdge edge = *pva_graph_edge(graph, id);
    if (edge.from >= graph->nodes->len || edge.to >= graph->nodes->len || edge.from == edge.to)
      continue;
    PvaNode *from = pva_graph_node(graph, edge.from);
    PvaNode *to = pva_graph_node(graph, edge.to);
    if (from->computation != to->computation)
      continue;
    from->outputs.end++;
    extend(&to->inputs, n_kept);
    if (edge.shape == PVA_NONE)
      edge.shape = to->tensor != PVA_NONE ? to->shape : from->shape;
    *pva_graph_edge(graph, n_kept++) = edge;
  }
  g_array_set_size(graph->edges, n_kept);
  guint32 next = 0;
  for (guint32 id = 0; id < graph->nodes->len; id++)
    reserve(&pva_graph_node(graph, id)->outputs, &next);
  graph->outputs = g_new(guint32, n_kept + 1);
  for (guint32 id = 0; id < n_kept; id++)
    graph->outputs[pva_graph_node(graph, pva_graph_edge(graph, id)->from)->outputs.end++] = id;
}

static void index_calls(PvaGraph *graph) {
  guint32 n_kept = 0;
  for (guint32 id = 0; id < graph->nodes->len; id++)
    pva_graph_node(graph, id)->calls = (PvaRange){0};
  for (guint32 id = 0; id < graph->calls->len; id++) {
    PvaCall call = *pva_graph_call(graph, id);
    if (call.node >= graph->nodes->len || call.computation >= graph->computations->len)
      continue;
    extend(&pva_graph_node(graph, call.node)->calls, n_kept);
    *pva_graph_call(graph, n_kept++) = call;
  }
  g_array_set_size(graph->calls, n_kept);
}

#define OPEN G_MAXUINT16

/* `heights` is 0 before a computation is visited and OPEN during. A call that must go gets no computation. */
static void visit(PvaGraph *graph, guint16 *heights, guint32 id, guint depth) {
  const PvaComputation *computation = pva_graph_computation(graph, id);
  guint height = 0;
  heights[id] = OPEN;
  for (guint32 m = computation->members.first; m < computation->members.end; m++) {
    PvaRange calls = pva_graph_node(graph, graph->members[m])->calls;
    for (guint32 c = calls.first; c < calls.end; c++) {
      PvaCall *call = pva_graph_call(graph, c);
      PvaComputation *callee = pva_graph_computation(graph, call->computation);
      if (!heights[call->computation] && depth + 1 < PVA_MAX_NESTING) {
        callee->is_inner = computation->is_inner || call->kind < PVA_CALL_BODY;
        visit(graph, heights, call->computation, depth + 1);
      }
      if (!heights[call->computation] || depth + heights[call->computation] >= PVA_MAX_NESTING) {
        call->computation = PVA_NONE;
        continue;
      }
      height = MAX(height, heights[call->computation]);
      if (callee->caller == PVA_NONE && call->computation != graph->entry) {
        callee->caller = call->node;
        callee->is_inner |= call->kind < PVA_CALL_BODY;
      }
    }
  }
  heights[id] = height + 1;
}

gboolean pva_graph_finish(PvaGraph *graph) {
  guint n_links = graph->edges->len + graph->calls->len;
  guint32 n_computations = graph->computations->len;
  if (graph->entry >= n_computations)
    graph->entry = n_computations ? 0 : PVA_NONE;
  index_nodes(graph);
  index_edges(graph);
  g_array_sort(graph->calls, by_caller);
  index_calls(graph);
  g_autofree guint16 *heights = g_new0(guint16, n_computations + 1);
  if (n_computations)
    visit(graph, heights, graph->entry, 0);
  for (guint32 id = n_computations; id-- > 0;)
    if (!heights[id])
      visit(graph, heights, id, 0);
  index_calls(graph);
  return n_links == graph->edges->len + graph->calls->len;
}

gpointer pva_graph_serialize(PvaIndex *index, PvaReport *report, gpointer part) {
  PvaGraph *graph = part ? part : pva_graph_new();
  pva_index_strings(index, graph->strings);
  pva_index_array(index, graph->nodes);
  pva_index_array(index, graph->edges);
  pva_index_array(index, graph->calls);
  pva_index_array(index, graph->steps);
  pva_index_array(index, graph->computations);
  PVA_INDEX_VALUE(index, graph->entry);
  PVA_INDEX_COLUMN(index, graph->outputs, graph->edges->len);
  PVA_INDEX_COLUMN(index, graph->members, graph->nodes->len);
  if (!part)
    index_origins(graph);
  return graph;
}
