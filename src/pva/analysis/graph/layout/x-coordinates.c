/* Positions the columns across the flow: in their order, apart, and with curves as nearly straight as they can be. */
#include <math.h>

#include "pva/analysis/graph/layout/layers.h"
#include "pva/analysis/graph/layout/simplex.h"

/* A straight line between two nodes is worth more than a straight way into a trunk, so that a model's main path stays
 * straight and the long lines go round it. */
#define NODE_PULL 4
#define TRUNK_PULL 1

static float width_of(const PvaLayers *layers, guint32 column) {
  return pva_layers_is_trunk(layers, column) ? 0 : pva_layout_node(layers->layout, column)->width;
}

static void keep_apart(const PvaLayers *layers, GArray *constraints) {
  const PvaLayout *layout = layers->layout;
  g_autofree guint32 *last_right = pva_nones_new(layers->columns->len);
  for (guint32 layer = 0; layer < layers->n_layers; layer++)
    for (guint32 i = layers->cells.start[layer] + 1; i < layers->cells.start[layer + 1]; i++) {
      guint32 left = layers->column_of[layers->cells.members[i - 1]];
      guint32 right = layers->column_of[layers->cells.members[i]];
      if (last_right[left] == right)
        continue;
      last_right[left] = right;
      float widths[] = {width_of(layers, left), width_of(layers, right)};
      float gap = ((widths[0] > 0 ? layout->node_gap : layout->line_gap) +
                   (widths[1] > 0 ? layout->node_gap : layout->line_gap)) /
                  2;
      g_array_append_vals(constraints, &(PvaConstraint){left, right, ceilf((widths[0] + widths[1]) / 2 + gap), 0}, 1);
    }
}

gboolean pva_layers_assign_x(PvaLayers *layers) {
  g_autoptr(GArray) constraints = g_array_new(FALSE, FALSE, sizeof(PvaConstraint));
  guint32 n_columns = layers->columns->len;
  keep_apart(layers, constraints);
  /* A helper that lies left of both ends of a hop, and is pulled towards both, costs the distance between them. */
  for (guint32 i = 0; i < layers->hops->len; i++) {
    const PvaLayoutEnd *ends = pva_layers_hop(layers, i)->ends;
    gint32 pull = width_of(layers, ends[0].column) > 0 && width_of(layers, ends[1].column) > 0 ? NODE_PULL : TRUNK_PULL;
    for (guint j = 0; j < 2; j++)
      g_array_append_vals(constraints, &(PvaConstraint){n_columns + i, ends[j].column, -lroundf(ends[j].offset), pull},
                          1);
  }
  g_autofree gint32 *x = pva_simplex_solve(n_columns + layers->hops->len, constraints, TRUE, layers->cancellable);
  if (!x)
    return FALSE;
  float left = G_MAXFLOAT;
  for (guint32 id = 0; id < n_columns; id++)
    left = MIN(left, x[id] - width_of(layers, id) / 2);
  for (guint32 id = 0; id < n_columns; id++) {
    pva_layers_column(layers, id)->x = x[id] - left;
    layers->layout->width = MAX(layers->layout->width, x[id] - left + width_of(layers, id) / 2);
  }
  return TRUE;
}
