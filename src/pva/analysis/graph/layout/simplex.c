#include "pva/analysis/graph/layout/simplex.h"

#include "pva/analysis/graph/layout/bucket-sort.h"

/* The solver stops improving after visiting this many nodes in all. */
#define MAX_EFFORT 25000000
/* How many improving edges are compared before the best is taken. */
#define CANDIDATES 30

/* The solution is a spanning forest of tight edges. Each node but a root stands for the edge to its parent. */
typedef struct {
  guint32 n_nodes;
  const PvaConstraint *edges;
  PvaBuckets ends; /* by node: 2 * edge for a tail, 2 * edge + 1 for a head */
  gint32 *value;
  guint8 *in_tree; /* by edge */
  guint32 *parent_edge;
  guint32 *root;
  guint32 *size;   /* of the subtree */
  gint64 *outflow; /* the weight that leaves the subtree, less that which enters it */
  guint32 *mark;
  guint32 stamp;
  guint32 *side; /* the nodes on one side of a cut */
  guint32 n_side;
  guint64 effort;
} Solver;

static gint32 slack(const Solver *s, guint32 edge) {
  return s->value[s->edges[edge].head] - s->value[s->edges[edge].tail] - s->edges[edge].length;
}

static guint32 across(const Solver *s, guint32 edge, guint32 node) {
  return s->edges[edge].head ^ s->edges[edge].tail ^ node;
}

static guint32 parent_of(const Solver *s, guint32 node) {
  return s->parent_edge[node] == PVA_NONE ? PVA_NONE : across(s, s->parent_edge[node], node);
}

/* Every node as low as it can be, and then those that nothing holds down as high as they can be. */
static void start_feasibly(Solver *s) {
  g_autofree guint32 *waiting = g_new0(guint32, s->n_nodes + 1);
  guint32 count = 0;
  for (guint32 node = 0; node < s->n_nodes; node++) {
    PVA_EACH_IN (end, s->ends, node)
      waiting[node] += *end & 1;
    if (waiting[node] == 0)
      s->side[count++] = node;
  }
  guint32 n_sources = count;
  for (guint32 i = 0; i < count; i++)
    PVA_EACH_IN (end, s->ends, s->side[i]) {
      const PvaConstraint *edge = &s->edges[*end / 2];
      if (*end & 1)
        continue;
      s->value[edge->head] = MAX(s->value[edge->head], s->value[edge->tail] + edge->length);
      if (--waiting[edge->head] == 0)
        s->side[count++] = edge->head;
    }
  for (guint32 i = 0; i < n_sources; i++) {
    gint32 room = G_MAXINT32;
    PVA_EACH_IN (end, s->ends, s->side[i])
      room = MIN(room, slack(s, *end / 2));
    s->value[s->side[i]] += room == G_MAXINT32 ? 0 : room;
  }
}

/* Lists and marks the nodes that the tree joins to `start` without using `cut`. */
static void collect_side(Solver *s, guint32 start, guint32 cut) {
  s->mark[start] = ++s->stamp;
  s->side[0] = start;
  s->n_side = 1;
  for (guint32 i = 0; i < s->n_side; i++)
    PVA_EACH_IN (end, s->ends, s->side[i]) {
      guint32 edge = *end / 2;
      if (!s->in_tree[edge] || edge == cut)
        continue;
      guint32 other = across(s, edge, s->side[i]);
      if (s->mark[other] != s->stamp) {
        s->mark[other] = s->stamp;
        s->side[s->n_side++] = other;
      }
    }
  s->effort += s->n_side;
}

/* The edge that first becomes tight when the side moves up (or down), or PVA_NONE. */
static guint32 first_obstacle(const Solver *s, gboolean upwards) {
  guint32 best = PVA_NONE;
  gint32 least = G_MAXINT32;
  for (guint32 i = 0; i < s->n_side && least > 0; i++)
    PVA_EACH_IN (end, s->ends, s->side[i]) {
      guint32 edge = *end / 2;
      if ((*end & 1) != (guint32)upwards && s->mark[across(s, edge, s->side[i])] != s->stamp &&
          slack(s, edge) < least) {
        least = slack(s, edge);
        best = edge;
      }
    }
  return best;
}

static void move_side(Solver *s, gint32 by) {
  for (guint32 i = 0; by != 0 && i < s->n_side; i++)
    s->value[s->side[i]] += by;
}

/* Each small tree slides, the way that its edges pull it, until it touches another. The limit on size doubles, so no
 * node moves more than a few times per doubling. */
static void grow_forest(Solver *s) {
  for (guint64 most = 1; most < 2 * (guint64)s->n_nodes; most *= 2) {
    guint32 first_stamp = s->stamp;
    for (guint32 node = 0; node < s->n_nodes; node++) {
      if (s->mark[node] > first_stamp)
        continue;
      for (collect_side(s, node, PVA_NONE); s->n_side <= most; collect_side(s, node, PVA_NONE)) {
        gint64 pull = 0;
        for (guint32 i = 0; i < s->n_side; i++)
          pull += s->outflow[s->side[i]];
        gboolean upwards = pull > 0;
        guint32 edge = first_obstacle(s, upwards);
        if (edge == PVA_NONE)
          edge = first_obstacle(s, upwards = !upwards);
        if (edge == PVA_NONE)
          break;
        move_side(s, upwards ? slack(s, edge) : -slack(s, edge));
        s->in_tree[edge] = TRUE;
        guint32 other = s->mark[s->edges[edge].head] == s->stamp ? s->edges[edge].tail : s->edges[edge].head;
        /* A tree that was seen in this round is big enough already. */
        if (s->mark[other] > first_stamp)
          break;
      }
    }
  }
}

static void hang_forest(Solver *s) {
  for (guint32 root = 0; root < s->n_nodes; root++) {
    if (s->root[root] != PVA_NONE)
      continue;
    collect_side(s, root, PVA_NONE);
    for (guint32 i = 0; i < s->n_side; i++) {
      guint32 node = s->side[i];
      s->root[node] = root;
      PVA_EACH_IN (end, s->ends, node)
        if (s->in_tree[*end / 2] && *end / 2 != s->parent_edge[node])
          s->parent_edge[across(s, *end / 2, node)] = *end / 2;
    }
    for (guint32 i = s->n_side; i-- > 0;) {
      guint32 node = s->side[i];
      s->size[node]++;
      if (i > 0) {
        s->size[parent_of(s, node)] += s->size[node];
        s->outflow[parent_of(s, node)] += s->outflow[node];
      }
    }
  }
}

/* What stretching the edge above `node` by one would cost. */
static gint64 cut_value(const Solver *s, guint32 node) {
  return s->edges[s->parent_edge[node]].tail == node ? s->outflow[node] : -s->outflow[node];
}

/* Collects the smaller side of the edge above `node`, and returns whether moving that up stretches the edge. */
static gboolean cut_above(Solver *s, guint32 node) {
  guint32 edge = s->parent_edge[node];
  guint32 start = s->size[node] <= s->size[s->root[node]] / 2 ? node : parent_of(s, node);
  collect_side(s, start, edge);
  return s->edges[edge].head == start;
}

/* Takes the subtree of `top` off its parent and hangs it, by its node `inner`, on `entering`. */
static void rehang(Solver *s, guint32 top, guint32 inner, guint32 entering) {
  guint32 size = s->size[top];
  gint64 outflow = s->outflow[top];
  /* Both paths climb until they meet. Of two nodes, the one with the smaller subtree is not above the other. */
  guint32 gains = across(s, entering, inner);
  guint32 loses = parent_of(s, top);
  guint32 gains_size = s->size[gains];
  guint32 loses_size = s->size[loses];
  for (; gains != loses; s->effort++) {
    gboolean is_gain = gains_size < loses_size;
    guint32 *node = is_gain ? &gains : &loses;
    s->size[*node] += is_gain ? size : -size;
    s->outflow[*node] += is_gain ? outflow : -outflow;
    *node = parent_of(s, *node);
    *(is_gain ? &gains_size : &loses_size) = s->size[*node];
  }
  s->in_tree[s->parent_edge[top]] = FALSE;
  s->in_tree[entering] = TRUE;
  guint32 size_below = 0;
  gint64 outflow_below = 0;
  for (guint32 node = inner, edge = entering;;) {
    guint32 old_edge = s->parent_edge[node];
    guint32 old_size = s->size[node];
    gint64 old_outflow = s->outflow[node];
    s->parent_edge[node] = edge;
    s->size[node] = size - size_below;
    s->outflow[node] = outflow - outflow_below;
    if (node == top)
      return;
    size_below = old_size;
    outflow_below = old_outflow;
    edge = old_edge;
    node = across(s, edge, node);
  }
}

static void stretch_above(Solver *s, guint32 node) {
  gboolean upwards = cut_above(s, node);
  guint32 entering = first_obstacle(s, upwards);
  const PvaConstraint *edge = &s->edges[entering];
  move_side(s, upwards ? slack(s, entering) : -slack(s, entering));
  gboolean is_tail_inner = (s->mark[edge->tail] == s->stamp) == (s->mark[node] == s->stamp);
  rehang(s, node, is_tail_inner ? edge->tail : edge->head, entering);
}

static guint32 find_improvement(Solver *s, guint32 *cursor) {
  guint32 best = PVA_NONE;
  gint64 least = 0;
  guint32 i = 0;
  for (guint found = 0; i < s->n_nodes && found < CANDIDATES; i++) {
    guint32 node = *cursor = *cursor + 1 < s->n_nodes ? *cursor + 1 : 0;
    gint64 cost = s->parent_edge[node] == PVA_NONE ? 0 : cut_value(s, node);
    found += cost < 0;
    if (cost < least) {
      least = cost;
      best = node;
    }
  }
  s->effort += i / 8;
  return best;
}

static void centre(Solver *s) {
  s->effort = 0;
  for (guint32 node = 0; node < s->n_nodes && s->effort < MAX_EFFORT / 4; node++) {
    if (s->parent_edge[node] == PVA_NONE || cut_value(s, node) != 0)
      continue;
    gboolean upwards = cut_above(s, node);
    guint32 edge = first_obstacle(s, upwards);
    if (edge != PVA_NONE)
      move_side(s, (upwards ? slack(s, edge) : -slack(s, edge)) / 2);
  }
}

/* Each tree starts at 0. */
static void normalise(Solver *s) {
  g_autofree gint32 *least = g_memdup2(s->value, (s->n_nodes + 1) * sizeof(gint32));
  for (guint32 node = 0; node < s->n_nodes; node++)
    least[s->root[node]] = MIN(least[s->root[node]], s->value[node]);
  for (guint32 node = 0; node < s->n_nodes; node++)
    s->value[node] -= least[s->root[node]];
}

gint32 *pva_simplex_solve(guint32 n_nodes, const GArray *constraints, gboolean centred, GCancellable *cancellable) {
  gsize n = (gsize)n_nodes + 1;
  g_autofree guint32 *end_nodes = g_new(guint32, 2 * (gsize)constraints->len + 1);
  g_autofree gint32 *value = g_new0(gint32, n);
  g_autofree guint8 *in_tree = g_new0(guint8, constraints->len + 1);
  g_autofree guint32 *links = pva_nones_new(2 * n);
  g_autofree guint32 *counts = g_new0(guint32, 3 * n);
  g_autofree gint64 *outflow = g_new0(gint64, n);
  const PvaConstraint *edges = (const PvaConstraint *)constraints->data;
  for (gsize i = 0; i < constraints->len; i++) {
    outflow[end_nodes[2 * i] = edges[i].tail] += edges[i].weight;
    outflow[end_nodes[2 * i + 1] = edges[i].head] -= edges[i].weight;
  }
  g_auto(PvaBuckets) ends = pva_buckets_make(n_nodes, end_nodes, sizeof(guint32), 2 * constraints->len);
  Solver s = {n_nodes, edges, ends, value, in_tree, links, links + n, counts, outflow, counts + n, 0, counts + 2 * n};
  start_feasibly(&s);
  grow_forest(&s);
  hang_forest(&s);
  s.effort = 0;
  for (guint32 cursor = 0, node; s.effort < MAX_EFFORT && (node = find_improvement(&s, &cursor)) != PVA_NONE;) {
    if (g_cancellable_is_cancelled(cancellable))
      return NULL;
    stretch_above(&s, node);
  }
  if (centred)
    centre(&s);
  normalise(&s);
  return g_steal_pointer(&value);
}
