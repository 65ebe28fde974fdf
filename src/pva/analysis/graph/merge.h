/* Merges two graphs into one, in which an operation that both have appears once. Both are drawn from the one layout, so
 * matching operations line up. Also takes a single graph. */
#pragma once

#include "pva/model/graph/graph.h"

typedef enum {
  PVA_MARK_SAME,
  PVA_MARK_CHANGED,
  PVA_MARK_ADDED,
  PVA_MARK_REMOVED,
  PVA_MARK_FUSED,
  PVA_N_MARKS,
} PvaMark;

/* By side, and then by that graph's node. */
typedef struct {
  guint32 *partner[2]; /* the same operation on the other side, or PVA_NONE */
  guint8 *marks[2];    /* PvaMark */
} PvaGraphMatch;

/* Nothing is paired yet: all of `a` is removed and all of `b` added. */
PvaGraphMatch *pva_graph_match_new(const PvaGraph *a, const PvaGraph *b);
/* Pairs the operations of two compilations by scope, type, shapes and surroundings, whatever counters their names
 * carry. Swapping the graphs gives the same pairs. */
PvaGraphMatch *pva_graph_match(const PvaGraph *a, const PvaGraph *b);
void pva_graph_match_free(PvaGraphMatch *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaGraphMatch, pva_graph_match_free)

typedef struct {
  guint n_sides;
  const PvaGraph *sides[2];
  const PvaGraph *whole; /* has the nodes, computations and calls; edges stay with the sides */
  guint32 *to_whole[2];  /* by a side's node */
  guint32 *to_side[2];   /* by node of the whole; PVA_NONE where that side lacks it */
  guint8 *marks;         /* PvaMark, by node of the whole */
} PvaMerge;

/* `b` and `match` are NULL for one graph. The graphs must outlive the result. */
PvaMerge *pva_merge_new(const PvaGraph *a, const PvaGraph *b, const PvaGraphMatch *match);
void pva_merge_free(PvaMerge *merge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaMerge, pva_merge_free)

/* One side's version of a node of the whole, or NULL. `node` may be PVA_NONE. */
static inline const PvaNode *pva_merge_node(const PvaMerge *merge, guint side, guint32 node) {
  guint32 own = node == PVA_NONE || side >= merge->n_sides ? PVA_NONE : merge->to_side[side][node];
  return own == PVA_NONE ? NULL : pva_graph_node(merge->sides[side], own);
}
