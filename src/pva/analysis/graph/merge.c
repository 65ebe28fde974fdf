#include "pva/analysis/graph/merge.h"

#include "pva/analysis/graph/layout/bucket-sort.h"

static guint32 copy_node(PvaGraph *whole, guint32 computation, const PvaGraph *graph, const PvaNode *node) {
  guint32 id =
      pva_graph_add_node(whole, computation, pva_graph_text(graph, node->name), pva_graph_text(graph, node->type),
                         pva_graph_text(graph, node->scope), pva_graph_text(graph, node->shape));
  pva_graph_node(whole, id)->kind = node->kind;
  pva_graph_node(whole, id)->direction = node->direction;
  return id;
}

/* By computation of B: A's, where their nodes are partners. Each is used once, and the entries belong together. */
static guint32 *pair_computations(const PvaGraph *a, const PvaGraph *b, const PvaGraphMatch *match) {
  guint32 *in_a = pva_nones_new(b->computations->len);
  g_autofree guint8 *is_taken = g_new0(guint8, a->computations->len + 1);
  if (a->entry != PVA_NONE && b->entry != PVA_NONE)
    is_taken[in_a[b->entry] = a->entry] = TRUE;
  for (guint32 id = 0; id < b->nodes->len; id++) {
    guint32 own = pva_graph_node(b, id)->computation;
    guint32 other =
        match->partner[1][id] == PVA_NONE ? PVA_NONE : pva_graph_node(a, match->partner[1][id])->computation;
    if (other != PVA_NONE && in_a[own] == PVA_NONE && !is_taken[other])
      is_taken[in_a[own] = other] = TRUE;
  }
  return in_a;
}

static gboolean calls(const PvaGraph *graph, guint32 node, guint32 computation) {
  PvaRange range = node < graph->nodes->len ? pva_graph_node(graph, node)->calls : (PvaRange){0};
  for (guint32 i = range.first; i < range.end; i++)
    if (pva_graph_call(graph, i)->computation == computation)
      return TRUE;
  return FALSE;
}

/* A's nodes and computations keep their ids. */
static PvaGraph *unite(PvaMerge *merge, const PvaGraphMatch *match) {
  const PvaGraph *a = merge->sides[0];
  const PvaGraph *b = merge->sides[1];
  PvaGraph *whole = pva_graph_new();
  g_autofree guint32 *computation_of_b = pair_computations(a, b, match);
  for (guint32 id = 0; id < a->computations->len; id++)
    pva_graph_add_computation(whole, pva_graph_text(a, pva_graph_computation(a, id)->name));
  for (guint32 id = 0; id < b->computations->len; id++)
    if (computation_of_b[id] == PVA_NONE)
      computation_of_b[id] = pva_graph_add_computation(whole, pva_graph_text(b, pva_graph_computation(b, id)->name));
  for (guint32 id = 0; id < a->nodes->len; id++)
    copy_node(whole, pva_graph_node(a, id)->computation, a, pva_graph_node(a, id));
  for (guint32 id = 0; id < b->nodes->len; id++) {
    const PvaNode *node = pva_graph_node(b, id);
    guint32 computation = computation_of_b[node->computation];
    guint32 partner = match->partner[1][id];
    gboolean is_shared = partner != PVA_NONE && pva_graph_node(a, partner)->computation == computation;
    merge->to_whole[1][id] = is_shared ? partner : copy_node(whole, computation, b, node);
  }
  g_array_append_vals(whole->calls, a->calls->data, a->calls->len);
  for (guint32 id = 0; id < b->calls->len; id++) {
    const PvaCall *call = pva_graph_call(b, id);
    if (!calls(a, merge->to_whole[1][call->node], computation_of_b[call->computation]))
      pva_graph_add_call(whole, merge->to_whole[1][call->node], computation_of_b[call->computation], call->kind);
  }
  whole->entry = a->entry != PVA_NONE ? a->entry : b->entry;
  pva_graph_finish(whole);
  return whole;
}

PvaMerge *pva_merge_new(const PvaGraph *a, const PvaGraph *b, const PvaGraphMatch *match) {
  PvaMerge *merge = g_new(PvaMerge, 1);
  *merge = (PvaMerge){b ? 2 : 1, {a, b}, a, {pva_nones_new(a->nodes->len), pva_nones_new(b ? b->nodes->len : 0)}};
  for (guint32 id = 0; id < a->nodes->len; id++)
    merge->to_whole[0][id] = id;
  if (b)
    merge->whole = unite(merge, match);
  merge->marks = g_new0(guint8, merge->whole->nodes->len + 1);
  for (guint side = 0; side < (b ? 2 : 1); side++) {
    merge->to_side[side] = pva_nones_new(merge->whole->nodes->len);
    for (guint32 id = 0; id < merge->sides[side]->nodes->len; id++) {
      merge->to_side[side][merge->to_whole[side][id]] = id;
      merge->marks[merge->to_whole[side][id]] = b ? match->marks[side][id] : PVA_MARK_SAME;
    }
  }
  /* What moved to another computation is drawn in both places. */
  for (guint32 id = 0; b && id < merge->whole->nodes->len; id++)
    if (!pva_merge_node(merge, 0, id) || !pva_merge_node(merge, 1, id))
      merge->marks[id] = MAX(merge->marks[id], PVA_MARK_CHANGED);
  return merge;
}

void pva_merge_free(PvaMerge *merge) {
  if (merge->n_sides == 2)
    pva_graph_free((PvaGraph *)merge->whole);
  for (guint side = 0; side < 2; side++) {
    g_free(merge->to_whole[side]);
    g_free(merge->to_side[side]);
  }
  g_free(merge->marks);
  g_free(merge);
}
