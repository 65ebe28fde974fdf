#include "pva/model/graph/passes.h"

enum { BEFORE, AFTER };

typedef struct {
  const PvaGraph *graph;
  guint64 *values; /* by node: equal for nodes that do the same to the same inputs */
  guint8 *is_visited;
} Numbering;

static guint64 mix(guint64 hash, guint64 value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

static guint64 mix_text(guint64 hash, const char *text, gsize length) {
  for (gsize i = 0; i < length && text[i]; i++)
    hash = mix(hash, (guchar)text[i]);
  return mix(hash, 1);
}

/* A hash of what a copy of the node keeps: the type, the shape, and the name up to its number. */
static guint64 hash_node(const PvaGraph *graph, const PvaNode *node) {
  const char *name = pva_graph_text(graph, node->name);
  guint64 hash = mix_text(0, name, strcspn(name, "."));
  hash = mix_text(hash, pva_graph_text(graph, node->type), G_MAXSIZE);
  return mix_text(hash, pva_graph_text(graph, node->shape), G_MAXSIZE);
}

static guint64 hash_node_and_scope(const PvaGraph *graph, const PvaNode *node) {
  return mix_text(mix(hash_node(graph, node), node->direction), pva_graph_text(graph, node->scope), G_MAXSIZE);
}

static guint32 fused_computation(const PvaGraph *graph, const PvaNode *node) {
  const PvaCall *call = node->calls.first < node->calls.end ? pva_graph_call(graph, node->calls.first) : NULL;
  return call && call->kind == PVA_CALL_FUSION ? call->computation : PVA_NONE;
}

/* The fusion that a node lies directly inside, or PVA_NONE. */
static guint32 fusion_around(const PvaGraph *graph, guint32 id) {
  guint32 computation = pva_graph_node(graph, id)->computation;
  guint32 caller = pva_graph_computation(graph, computation)->caller;
  return caller != PVA_NONE && fused_computation(graph, pva_graph_node(graph, caller)) == computation ? caller
                                                                                                      : PVA_NONE;
}

/* Value numbering. It looks through the boundaries of fusions, so fusing changes no node's number. */
static void number(Numbering *numbering, guint32 computation, const PvaNode *fusion) {
  const PvaGraph *graph = numbering->graph;
  if (numbering->is_visited[computation])
    return;
  numbering->is_visited[computation] = TRUE;
  PvaRange members = pva_graph_computation(graph, computation)->members;
  for (guint32 m = members.first; m < members.end; m++) {
    guint32 id = graph->members[m];
    const PvaNode *node = pva_graph_node(graph, id);
    guint32 fused = fused_computation(graph, node);
    guint64 value = hash_node(graph, node);
    for (guint32 e = node->inputs.first; e < node->inputs.end; e++)
      value = mix(value, numbering->values[pva_graph_edge(graph, e)->from]);
    if (fused != PVA_NONE)
      number(numbering, fused, node);
    if (fusion && node->parameter < fusion->inputs.end - fusion->inputs.first)
      value = numbering->values[pva_graph_edge(graph, fusion->inputs.first + node->parameter)->from];
    else if (node->kind == PVA_NODE_PARAMETER)
      value = mix_text(0, pva_graph_text(graph, node->name), G_MAXSIZE);
    else if (fused != PVA_NONE && pva_graph_computation(graph, fused)->root != PVA_NONE)
      value = numbering->values[pva_graph_computation(graph, fused)->root];
    numbering->values[id] = value;
  }
}

static guint64 *number_values(const PvaGraph *graph) {
  g_autofree guint8 *is_visited = g_new0(guint8, graph->computations->len + 1);
  Numbering numbering = {graph, g_new0(guint64, graph->nodes->len + 1), is_visited};
  for (guint32 id = 0; id < graph->computations->len; id++)
    if (!pva_graph_computation(graph, id)->is_inner)
      number(&numbering, id, NULL);
  return numbering.values;
}

static GHashTable *index_new(void) {
  return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static void index_add(GHashTable *index, guint64 key, guint32 id) {
  if (!g_hash_table_contains(index, &key))
    g_hash_table_insert(index, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(id + 1));
}

static guint32 index_find(GHashTable *index, guint64 key) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(index, &key)) - 1;
}

/* A name may repeat in other computations, so the first round takes the computation's name too. */
static guint64 name_key(const PvaGraph *graph, guint32 id, gboolean is_first_round) {
  const PvaNode *node = pva_graph_node(graph, id);
  guint32 home = is_first_round ? pva_graph_computation(graph, node->computation)->name : 0;
  return mix_text(mix_text(0, pva_graph_text(graph, home), G_MAXSIZE), pva_graph_text(graph, node->name), G_MAXSIZE);
}

static void pair_by_name(PvaPassDiff *diff, const PvaGraph *before, const PvaGraph *after, gboolean is_first_round) {
  g_autoptr(GHashTable) index = index_new();
  for (guint32 id = 0; id < after->nodes->len; id++)
    if (diff->partner[AFTER][id] == PVA_NONE)
      index_add(index, name_key(after, id, is_first_round), id);
  for (guint32 id = 0; id < before->nodes->len; id++) {
    guint32 other = index_find(index, name_key(before, id, is_first_round));
    if (diff->partner[BEFORE][id] != PVA_NONE || other == PVA_NONE || diff->partner[AFTER][other] != PVA_NONE)
      continue;
    diff->partner[BEFORE][id] = other;
    diff->partner[AFTER][other] = id;
  }
}

static gboolean same_text(const PvaGraph *before, guint32 a, const PvaGraph *after, guint32 b) {
  return g_str_equal(pva_graph_text(before, a), pva_graph_text(after, b));
}

static PvaPassFate fate_of_pair(const PvaPassDiff *diff, const PvaGraph *before, const PvaGraph *after, guint32 id) {
  guint32 other = diff->partner[BEFORE][id];
  const PvaNode *a = pva_graph_node(before, id);
  const PvaNode *b = pva_graph_node(after, other);
  guint32 n_inputs = a->inputs.end - a->inputs.first;
  if (fusion_around(before, id) == PVA_NONE && fusion_around(after, other) != PVA_NONE)
    return PVA_PASS_FUSED;
  if (!same_text(before, a->type, after, b->type) || !same_text(before, a->shape, after, b->shape) ||
      n_inputs != b->inputs.end - b->inputs.first)
    return PVA_PASS_CHANGED;
  for (guint32 n = 0; n < n_inputs; n++)
    if (diff->partner[BEFORE][pva_graph_edge(before, a->inputs.first + n)->from] !=
        pva_graph_edge(after, b->inputs.first + n)->from)
      return PVA_PASS_CHANGED;
  return PVA_PASS_KEPT;
}

static gboolean is_new_in_fusion(const PvaPassDiff *diff, const PvaGraph *after, guint32 id) {
  return diff->fate[AFTER][id] == PVA_PASS_ADDED && pva_graph_node(after, id)->kind != PVA_NODE_PARAMETER &&
         fusion_around(after, id) != PVA_NONE;
}

/* Looks for the nodes that have gone among those that are new inside fusions. One may be copied into several. */
static void find_fused(PvaPassDiff *diff, const PvaGraph *before, const PvaGraph *after, guint64 *const keys[2]) {
  g_autoptr(GHashTable) gone = index_new();
  g_autoptr(GHashTable) copies = index_new();
  for (guint32 id = 0; id < before->nodes->len; id++)
    if (diff->fate[BEFORE][id] == PVA_PASS_REMOVED && pva_graph_node(before, id)->kind != PVA_NODE_PARAMETER)
      index_add(gone, keys[BEFORE][id], id);
  for (guint32 id = 0; id < after->nodes->len; id++) {
    guint32 original = is_new_in_fusion(diff, after, id) ? index_find(gone, keys[AFTER][id]) : PVA_NONE;
    if (original == PVA_NONE)
      continue;
    index_add(copies, keys[AFTER][id], id);
    diff->fate[AFTER][id] = PVA_PASS_FUSED;
    diff->partner[AFTER][id] = original;
  }
  for (guint32 id = 0; id < before->nodes->len; id++) {
    guint32 copy = index_find(copies, keys[BEFORE][id]);
    if (diff->fate[BEFORE][id] != PVA_PASS_REMOVED || copy == PVA_NONE ||
        pva_graph_node(before, id)->kind == PVA_NODE_PARAMETER)
      continue;
    diff->fate[BEFORE][id] = PVA_PASS_FUSED;
    diff->partner[BEFORE][id] = fusion_around(after, copy);
  }
}

/* Passes leave behind computations that nothing calls any more. */
static gboolean is_counted(const PvaGraph *graph, guint32 id) {
  guint32 home = pva_graph_node(graph, id)->computation;
  if (pva_graph_computation(graph, home)->is_inner)
    return FALSE;
  for (guint32 caller; home != graph->entry; home = pva_graph_node(graph, caller)->computation)
    if ((caller = pva_graph_computation(graph, home)->caller) == PVA_NONE)
      return FALSE;
  return TRUE;
}

static void count(PvaPassDiff *diff, const PvaGraph *graph, guint side) {
  for (guint32 id = 0; id < graph->nodes->len; id++)
    if (is_counted(graph, id) && (side == BEFORE || diff->fate[side][id] == PVA_PASS_ADDED))
      diff->counts[diff->fate[side][id]]++;
}

PvaPassDiff *pva_pass_diff(const PvaGraph *before, const PvaGraph *after) {
  const PvaGraph *graphs[2] = {before, after};
  PvaPassDiff *diff = g_new0(PvaPassDiff, 1);
  for (guint side = 0; side < 2; side++) {
    gsize n = graphs[side]->nodes->len + 1;
    diff->fate[side] = memset(g_malloc(n), side == BEFORE ? PVA_PASS_REMOVED : PVA_PASS_ADDED, n);
    diff->partner[side] = pva_nones_new(graphs[side]->nodes->len);
  }
  pair_by_name(diff, before, after, TRUE);
  pair_by_name(diff, before, after, FALSE);
  g_autofree guint64 *old_keys = number_values(before);
  g_autofree guint64 *new_keys = number_values(after);
  guint64 *keys[2] = {old_keys, new_keys};
  for (guint32 id = 0; id < before->nodes->len; id++)
    if (diff->partner[BEFORE][id] != PVA_NONE)
      diff->fate[BEFORE][id] = diff->fate[AFTER][diff->partner[BEFORE][id]] = fate_of_pair(diff, before, after, id);
  for (guint32 id = 0; id < before->nodes->len; id++)
    if (diff->fate[BEFORE][id] == PVA_PASS_FUSED)
      diff->partner[BEFORE][id] = fusion_around(after, diff->partner[BEFORE][id]);
  find_fused(diff, before, after, keys);
  /* Other passes in between may have changed an operation's inputs, so try again by its name, type, shape and scope. */
  for (guint side = 0; side < 2; side++)
    for (guint32 id = 0; id < graphs[side]->nodes->len; id++)
      keys[side][id] = hash_node_and_scope(graphs[side], pva_graph_node(graphs[side], id));
  find_fused(diff, before, after, keys);
  count(diff, before, BEFORE);
  count(diff, after, AFTER);
  return diff;
}

void pva_pass_diff_free(PvaPassDiff *diff) {
  for (guint side = 0; side < 2; side++) {
    g_free(diff->fate[side]);
    g_free(diff->partner[side]);
  }
  g_free(diff);
}
