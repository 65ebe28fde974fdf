#include "pva/analysis/graph/layout/layout.h"

#include "pva/analysis/graph/layout/layers.h"

#define MAX_CELLS 4000000

PvaLayout *pva_layout_new(float node_gap, float line_gap, float layer_gap) {
  PvaLayout *layout = g_new(PvaLayout, 1);
  *layout = (PvaLayout){g_array_new(FALSE, FALSE, sizeof(PvaLayoutNode)),
                        g_array_new(FALSE, FALSE, sizeof(PvaLayoutArrow)),
                        node_gap,
                        line_gap,
                        layer_gap,
                        g_array_new(FALSE, FALSE, sizeof(PvaStroke))};
  return layout;
}

void pva_layout_free(PvaLayout *layout) {
  g_array_unref(layout->nodes);
  g_array_unref(layout->arrows);
  g_array_unref(layout->strokes);
  g_free(layout);
}

static PvaLayoutEnd make_end(const PvaLayers *layers, guint32 node, float x, gboolean is_source, gboolean points_down) {
  gboolean is_free = x < 0;
  gboolean is_below = is_free ? is_source == points_down : is_source;
  return (PvaLayoutEnd){node, pva_layers_column(layers, node)->first_layer + is_below, is_below, is_free,
                        is_free ? 0 : x - pva_layout_node(layers->layout, node)->width / 2};
}

static int compare_sources(gconstpointer a, gconstpointer b, gpointer layers) {
  const PvaLayoutEnd *left = &pva_layers_hop(layers, *(const guint32 *)a)->ends[0];
  const PvaLayoutEnd *right = &pva_layers_hop(layers, *(const guint32 *)b)->ends[0];
  if (left->column != right->column)
    return PVA_COMPARE(left->column, right->column);
  if (left->gap != right->gap)
    return PVA_COMPARE(left->gap, right->gap);
  return left->is_free != right->is_free ? left->is_free - right->is_free : PVA_COMPARE(left->offset, right->offset);
}

/* Gives those arrows of a net that go one way past a layer their trunk. */
static void add_trunk(PvaLayers *layers, PvaLayoutHop whole, const guint32 *arrows, guint n_arrows, gboolean down) {
  guint32 gap = whole.ends[0].gap;
  guint32 furthest = gap;
  guint32 id = layers->columns->len;
  for (guint i = 0; i < n_arrows; i++) {
    PvaLayoutHop *hop = pva_layers_hop(layers, arrows[i]);
    guint32 last = hop->ends[1].gap;
    if (down ? last <= gap : last >= gap)
      continue;
    furthest = down ? MAX(furthest, last) : MIN(furthest, last);
    hop->ends[0] = (PvaLayoutEnd){id, last, down};
  }
  if (furthest == gap)
    return;
  PvaLayoutColumn trunk = {MIN(gap, furthest), down ? furthest - gap : gap - furthest, layers->n_cells};
  layers->n_cells = MIN(layers->n_cells + trunk.n_layers, MAX_CELLS + 1);
  whole.ends[1] = (PvaLayoutEnd){id, gap, !down};
  g_array_append_val(layers->columns, trunk);
  g_array_append_val(layers->hops, whole);
}

static void add_nets(PvaLayers *layers) {
  guint n_arrows = layers->layout->arrows->len;
  g_autofree guint32 *sorted = g_new(guint32, n_arrows + 1);
  for (guint32 i = 0; i < n_arrows; i++) {
    const PvaLayoutArrow *arrow = pva_layout_arrow(layers->layout, i);
    gboolean down =
        pva_layers_column(layers, arrow->from)->first_layer < pva_layers_column(layers, arrow->to)->first_layer;
    PvaLayoutHop hop = {{make_end(layers, arrow->from, arrow->from_x, TRUE, down),
                         make_end(layers, arrow->to, arrow->to_x, FALSE, down)}};
    g_array_append_val(layers->hops, hop);
    sorted[i] = i;
  }
  g_qsort_with_data(sorted, n_arrows, sizeof(guint32), compare_sources, layers);
  layers->n_cells = layers->columns->len;
  for (guint first = 0, end = 0; first < n_arrows; first = end) {
    while (end < n_arrows && compare_sources(&sorted[first], &sorted[end], layers) == 0)
      pva_layers_hop(layers, sorted[end++])->net = first;
    PvaLayoutHop whole = *pva_layers_hop(layers, sorted[first]);
    add_trunk(layers, whole, sorted + first, end - first, TRUE);
    add_trunk(layers, whole, sorted + first, end - first, FALSE);
  }
}

static void add_cells(PvaLayers *layers) {
  g_autofree guint32 *layer_of = g_new(guint32, layers->n_cells + 1);
  layers->column_of = g_new(guint32, layers->n_cells + 1);
  for (guint32 id = 0; id < layers->columns->len; id++) {
    const PvaLayoutColumn *column = pva_layers_column(layers, id);
    for (guint32 i = 0; i < column->n_layers; i++) {
      layers->column_of[column->first_cell + i] = id;
      layer_of[column->first_cell + i] = column->first_layer + i;
    }
  }
  layers->cells = pva_buckets_make(layers->n_layers, layer_of, sizeof(guint32), layers->n_cells);
}

static gboolean run_stages(PvaLayers *layers, GError **error) {
  if (pva_layers_rank(layers)) {
    add_nets(layers);
    if (layers->n_cells > MAX_CELLS)
      return pva_fail(error, PVA_ERROR_LIMIT,
                      _("This is too much to draw at once. Group by scope, collapse some groups, or focus on one "
                        "operation."));
    add_cells(layers);
    if (pva_layers_order(layers) && pva_layers_place(layers))
      pva_layers_route(layers);
  }
  return !g_cancellable_set_error_if_cancelled(layers->cancellable, error);
}

gboolean pva_layout_run(PvaLayout *layout, GCancellable *cancellable, GError **error) {
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(PvaLayoutColumn));
  g_autoptr(GArray) hops = g_array_new(FALSE, FALSE, sizeof(PvaLayoutHop));
  PvaLayers layers = {layout, cancellable, 0, columns, hops};
  gboolean is_done = run_stages(&layers, error);
  g_free(layers.column_of);
  pva_buckets_clear(&layers.cells);
  return is_done;
}
