/* Pairs the operations of two graphs in rounds, from the most specific description of an operation to the least. */
#include "pva/analysis/graph/layout/bucket-sort.h"
#include "pva/analysis/graph/merge.h"
#include "pva/base/names.h"

typedef enum {
  SCOPE,    /* scope and direction */
  TYPE,     /* and kind */
  NAME,     /* without counters */
  SHAPE,    /* of the output */
  INPUTS,   /* their shapes */
  CONTENTS, /* what it fuses or applies */
  SOURCES,  /* what its producers are */
  USERS,    /* what its consumers are */
  N_TRAITS,
} Trait;

#define HAS(trait) (1U << (trait))
#define WORK (HAS(TYPE) | HAS(SHAPE) | HAS(INPUTS) | HAS(CONTENTS))

static const guint rounds[] = {
    WORK | HAS(SCOPE) | HAS(NAME) | HAS(SOURCES) | HAS(USERS),
    WORK | HAS(SCOPE) | HAS(NAME) | HAS(SOURCES),
    WORK | HAS(SCOPE) | HAS(NAME) | HAS(USERS),
    WORK | HAS(SCOPE) | HAS(NAME),
    WORK | HAS(SCOPE),
    HAS(SCOPE) | HAS(TYPE) | HAS(NAME) | HAS(SHAPE),
    HAS(SCOPE) | HAS(TYPE) | HAS(NAME),
    HAS(SCOPE) | HAS(TYPE) | HAS(SHAPE),
};

typedef struct {
  const PvaGraph *graph;
  guint64 (*traits)[N_TRAITS]; /* by node */
  guint64 *contents;           /* by computation; 0 until it is known */
  guint8 *is_paired;           /* by computation */
} Side;

typedef struct {
  guint64 key;
  guint32 node;
} Candidate;

static guint64 text_key(const PvaGraph *graph, guint32 text) {
  return pva_text_key(pva_graph_text(graph, text));
}

static guint64 describe_computation(Side *side, guint32 id);

static guint64 describe_node(Side *side, guint32 id) {
  const PvaGraph *graph = side->graph;
  const PvaNode *node = pva_graph_node(graph, id);
  guint64 *traits = side->traits[id];
  traits[SCOPE] = pva_key_mix(pva_name_key(pva_graph_text(graph, node->scope)), node->direction);
  traits[TYPE] = text_key(graph, node->type);
  traits[NAME] = pva_name_key(pva_graph_text(graph, node->name));
  traits[SHAPE] = text_key(graph, node->shape);
  for (guint32 i = node->inputs.first; i < node->inputs.end; i++)
    traits[INPUTS] += pva_key_mix(1, text_key(graph, pva_graph_edge(graph, i)->shape));
  for (guint32 i = node->calls.first; i < node->calls.end; i++) {
    guint64 callee = describe_computation(side, pva_graph_call(graph, i)->computation);
    traits[CONTENTS] += pva_graph_call(graph, i)->kind < PVA_CALL_BODY ? callee : 0;
  }
  return pva_key_mix(pva_key_mix(pva_key_mix(traits[TYPE], traits[SHAPE]), traits[INPUTS]), traits[CONTENTS]);
}

/* A sum, so that the order of the operations does not matter. */
static guint64 describe_computation(Side *side, guint32 id) {
  PvaRange members = pva_graph_computation(side->graph, id)->members;
  if (side->contents[id])
    return side->contents[id];
  guint64 sum = 0;
  for (guint32 i = members.first; i < members.end; i++)
    sum += describe_node(side, side->graph->members[i]);
  return side->contents[id] = sum | 1;
}

static guint64 key_of(const Side *side, guint32 node, guint traits) {
  guint64 key = 0;
  for (guint trait = 0; trait < N_TRAITS; trait++)
    key = traits & HAS(trait) ? pva_key_mix(key, side->traits[node][trait]) : key;
  return key;
}

static Side describe(const PvaGraph *graph) {
  Side side = {graph, g_malloc0_n(graph->nodes->len + 1, sizeof *side.traits),
               g_new0(guint64, graph->computations->len + 1), g_new0(guint8, graph->computations->len + 1)};
  for (guint32 id = 0; id < graph->computations->len; id++)
    describe_computation(&side, id);
  for (guint32 id = 0; id < graph->edges->len; id++) {
    const PvaEdge *edge = pva_graph_edge(graph, id);
    side.traits[edge->to][SOURCES] += key_of(&side, edge->from, WORK | HAS(SCOPE) | HAS(NAME));
    side.traits[edge->from][USERS] += key_of(&side, edge->to, WORK | HAS(SCOPE) | HAS(NAME));
  }
  return side;
}

static int compare_candidates(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const Candidate *)a)->key, ((const Candidate *)b)->key);
}

/* The unpaired nodes of a computation, by key and then in their order. */
static GArray *list_candidates(const Side *side, const guint32 *partner, guint32 computation, guint traits) {
  GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
  PvaRange members = pva_graph_computation(side->graph, computation)->members;
  for (guint32 i = members.first; i < members.end; i++) {
    guint32 node = side->graph->members[i];
    if (partner[node] == PVA_NONE)
      g_array_append_vals(candidates, &(Candidate){key_of(side, node, traits), node}, 1);
  }
  g_array_sort(candidates, compare_candidates);
  return candidates;
}

static void pair_computations(PvaGraphMatch *match, Side *sides, guint32 in_a, guint32 in_b);

static void pair_nodes(PvaGraphMatch *match, Side *sides, guint32 a, guint32 b) {
  gboolean is_same = key_of(&sides[0], a, WORK) == key_of(&sides[1], b, WORK);
  PvaRange calls_a = pva_graph_node(sides[0].graph, a)->calls;
  PvaRange calls_b = pva_graph_node(sides[1].graph, b)->calls;
  match->partner[0][a] = b;
  match->partner[1][b] = a;
  match->marks[0][a] = match->marks[1][b] = is_same ? PVA_MARK_SAME : PVA_MARK_CHANGED;
  for (; calls_a.first < calls_a.end && calls_b.first < calls_b.end; calls_a.first++, calls_b.first++)
    pair_computations(match, sides, pva_graph_call(sides[0].graph, calls_a.first)->computation,
                      pva_graph_call(sides[1].graph, calls_b.first)->computation);
}

static void pair_round(PvaGraphMatch *match, Side *sides, guint32 in_a, guint32 in_b, guint traits) {
  g_autoptr(GArray) of_a = list_candidates(&sides[0], match->partner[0], in_a, traits);
  g_autoptr(GArray) of_b = list_candidates(&sides[1], match->partner[1], in_b, traits);
  for (guint i = 0, j = 0; i < of_a->len && j < of_b->len;) {
    const Candidate *a = &g_array_index(of_a, Candidate, i);
    const Candidate *b = &g_array_index(of_b, Candidate, j);
    if (a->key == b->key)
      pair_nodes(match, sides, a->node, b->node);
    i += a->key <= b->key;
    j += b->key <= a->key;
  }
}

static void pair_computations(PvaGraphMatch *match, Side *sides, guint32 in_a, guint32 in_b) {
  if (sides[0].is_paired[in_a] || sides[1].is_paired[in_b])
    return;
  sides[0].is_paired[in_a] = sides[1].is_paired[in_b] = TRUE;
  for (guint i = 0; i < G_N_ELEMENTS(rounds); i++)
    pair_round(match, sides, in_a, in_b, rounds[i]);
  /* Within a fusion, a scope says where the fusion's parts came from, not which part this is. */
  if (pva_graph_computation(sides[0].graph, in_a)->is_inner && pva_graph_computation(sides[1].graph, in_b)->is_inner)
    pair_round(match, sides, in_a, in_b, WORK);
}

/* Computations that nothing calls go by their names. */
static void pair_uncalled(PvaGraphMatch *match, Side *sides) {
  g_autoptr(GArray) in_a = g_array_new(FALSE, FALSE, sizeof(Candidate));
  g_autoptr(GArray) in_b = g_array_new(FALSE, FALSE, sizeof(Candidate));
  for (guint s = 0; s < 2; s++) {
    for (guint32 id = 0; id < sides[s].graph->computations->len; id++) {
      const PvaComputation *computation = pva_graph_computation(sides[s].graph, id);
      Candidate candidate = {pva_name_key(pva_graph_text(sides[s].graph, computation->name)), id};
      if (computation->caller == PVA_NONE && !sides[s].is_paired[id])
        g_array_append_val(s ? in_b : in_a, candidate);
    }
    g_array_sort(s ? in_b : in_a, compare_candidates);
  }
  for (guint i = 0, j = 0; i < in_a->len && j < in_b->len;) {
    int order = compare_candidates(&g_array_index(in_a, Candidate, i), &g_array_index(in_b, Candidate, j));
    if (order == 0)
      pair_computations(match, sides, g_array_index(in_a, Candidate, i).node, g_array_index(in_b, Candidate, j).node);
    i += order <= 0;
    j += order >= 0;
  }
}

PvaGraphMatch *pva_graph_match_new(const PvaGraph *a, const PvaGraph *b) {
  PvaGraphMatch *match = g_new(PvaGraphMatch, 1);
  for (guint side = 0; side < 2; side++) {
    gsize n_nodes = (side ? b : a)->nodes->len;
    match->partner[side] = pva_nones_new(n_nodes);
    match->marks[side] = memset(g_malloc(n_nodes + 1), side ? PVA_MARK_ADDED : PVA_MARK_REMOVED, n_nodes);
  }
  return match;
}

PvaGraphMatch *pva_graph_match(const PvaGraph *a, const PvaGraph *b) {
  PvaGraphMatch *match = pva_graph_match_new(a, b);
  Side sides[] = {describe(a), describe(b)};
  if (a->entry != PVA_NONE && b->entry != PVA_NONE)
    pair_computations(match, sides, a->entry, b->entry);
  pair_uncalled(match, sides);
  for (guint side = 0; side < 2; side++) {
    g_free(sides[side].traits);
    g_free(sides[side].contents);
    g_free(sides[side].is_paired);
  }
  return match;
}

void pva_graph_match_free(PvaGraphMatch *match) {
  for (guint side = 0; side < 2; side++) {
    g_free(match->partner[side]);
    g_free(match->marks[side]);
  }
  g_free(match);
}
