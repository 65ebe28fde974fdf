/* Chooses each node's layer, so that arrows point down and are short. */
#include "pva/analysis/graph/layout/layers.h"
#include "pva/analysis/graph/layout/simplex.h"

/* Orders the nodes, sources first and sinks last, so that only arrows of low priority point backwards. */
typedef struct {
  const PvaConstraint *edges;
  PvaBuckets by_end[2]; /* by head, by tail */
  guint32 *degree[2];   /* by node: the remaining edges into it, out of it */
  guint32 *position;
  guint32 next[2]; /* the first and the last free position */
  GArray *ready;   /* nodes that have become a source or a sink */
} Sequence;

static void add_to_sequence(Sequence *p, guint32 node) {
  gboolean is_last = p->degree[0][node] > 0 && p->degree[1][node] == 0;
  p->position[node] = is_last ? p->next[1]-- : p->next[0]++;
  for (guint out = 0; out < 2; out++)
    PVA_EACH_IN (edge, p->by_end[out], node) {
      guint32 other = out ? p->edges[*edge].head : p->edges[*edge].tail;
      if (--p->degree[!out][other] == 0)
        g_array_append_val(p->ready, other);
    }
}

static int compare_weights(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaConstraint *)b)->weight, ((const PvaConstraint *)a)->weight);
}

/* The weights are priorities on entry, and 1 on return. A cycle starts at the node whose result is needed first. */
static void break_cycles(GArray *constraints, guint32 n_nodes) {
  g_array_sort(constraints, compare_weights);
  g_auto(PvaBuckets) by_head = PVA_BUCKETS_BY(n_nodes, constraints, PvaConstraint, head);
  g_auto(PvaBuckets) by_tail = PVA_BUCKETS_BY(n_nodes, constraints, PvaConstraint, tail);
  g_autofree guint32 *degrees = g_new(guint32, 2 * (gsize)n_nodes);
  g_autofree guint32 *position = pva_nones_new(n_nodes);
  g_autoptr(GArray) ready = g_array_new(FALSE, FALSE, sizeof(guint32));
  PvaConstraint *edges = (PvaConstraint *)constraints->data;
  Sequence p = {edges, {by_head, by_tail}, {degrees, degrees + n_nodes}, position, {0, n_nodes - 1}, ready};
  for (guint32 node = 0; node < n_nodes; node++) {
    p.degree[0][node] = pva_buckets_size(&by_head, node);
    p.degree[1][node] = pva_buckets_size(&by_tail, node);
    if (p.degree[0][node] == 0 || p.degree[1][node] == 0)
      g_array_append_val(ready, node);
  }
  for (guint i = 0, earliest = 0; i < ready->len || earliest < constraints->len;) {
    guint32 node = i < ready->len ? g_array_index(ready, guint32, i++) : edges[earliest++].tail;
    if (position[node] == PVA_NONE)
      add_to_sequence(&p, node);
  }
  for (guint i = 0; i < constraints->len; i++) {
    if (position[edges[i].tail] > position[edges[i].head])
      edges[i] = (PvaConstraint){edges[i].head, edges[i].tail, edges[i].length};
    edges[i].weight = 1;
  }
}

/* Two more nodes stand for the top and the bottom edge. Everything lies between them, and arrows from and to pinned
 * nodes pull towards them. */
static guint32 ranked_node(const PvaLayout *layout, guint32 node) {
  PvaPin pin = pva_layout_node(layout, node)->pin;
  return pin == PVA_PIN_NONE ? node : layout->nodes->len + (pin == PVA_PIN_LAST);
}

gboolean pva_layers_rank(PvaLayers *layers) {
  const PvaLayout *layout = layers->layout;
  guint32 top = layout->nodes->len;
  guint32 bottom = top + 1;
  g_autoptr(GArray) constraints = g_array_new(FALSE, FALSE, sizeof(PvaConstraint));
  for (guint i = 0; i < layout->arrows->len; i++) {
    const PvaLayoutArrow *arrow = pva_layout_arrow(layout, i);
    guint32 from = ranked_node(layout, arrow->from);
    guint32 to = ranked_node(layout, arrow->to);
    gboolean rises = arrow->rises && from < top && to < top;
    PvaConstraint constraint = {rises ? to : from, rises ? from : to, 1, MIN(arrow->priority, G_MAXINT32)};
    g_array_append_val(constraints, constraint);
  }
  break_cycles(constraints, top + 2);
  gboolean is_pinned[2] = {FALSE, FALSE};
  for (guint32 node = 0; node < top; node++)
    if (ranked_node(layout, node) != node)
      is_pinned[ranked_node(layout, node) - top] = TRUE;
  for (guint32 node = 0; node < top; node++) {
    if (ranked_node(layout, node) == node && is_pinned[0])
      g_array_append_vals(constraints, &(PvaConstraint){top, node, 1, 0}, 1);
    if (ranked_node(layout, node) == node && is_pinned[1])
      g_array_append_vals(constraints, &(PvaConstraint){node, bottom, 1, 0}, 1);
  }
  g_autofree gint32 *ranks = pva_simplex_solve(top + 2, constraints, FALSE, layers->cancellable);
  for (guint32 node = 0; ranks && node < top; node++) {
    PvaLayoutColumn column = {ranks[ranked_node(layout, node)], 1, node};
    layers->n_layers = MAX(layers->n_layers, column.first_layer + 1);
    g_array_append_val(layers->columns, column);
  }
  return ranks != NULL;
}
