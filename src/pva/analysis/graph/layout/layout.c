#include "pva/analysis/graph/layout/layout.h"

#include "pva/analysis/graph/layout/layers.h"

#define MAX_CELLS 4000000
#define HUB_LAYERS 4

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

/* Sorts arrows by one of their ends. */
typedef struct {
  PvaLayers *layers;
  guint end;
} Sorting;

static int compare_ends(gconstpointer a, gconstpointer b, gpointer data) {
  const Sorting *by = data;
  const PvaLayoutEnd *left = &pva_layers_hop(by->layers, *(const guint32 *)a)->ends[by->end];
  const PvaLayoutEnd *right = &pva_layers_hop(by->layers, *(const guint32 *)b)->ends[by->end];
  if (left->column != right->column)
    return PVA_COMPARE(left->column, right->column);
  if (left->gap != right->gap)
    return PVA_COMPARE(left->gap, right->gap);
  return left->is_free != right->is_free ? left->is_free - right->is_free : PVA_COMPARE(left->offset, right->offset);
}

/* Adds a trunk for the arrows of a net that cross a layer in one direction. They all have the end `shared` of
 * `whole`. */
static void add_trunk(PvaLayers *layers, PvaLayoutHop whole, guint shared, const guint32 *arrows, guint n_arrows,
                      gboolean down) {
  guint32 gap = whole.ends[shared].gap;
  guint32 furthest = gap;
  guint32 id = layers->columns->len;
  for (guint i = 0; i < n_arrows; i++) {
    PvaLayoutHop *hop = pva_layers_hop(layers, arrows[i]);
    guint32 last = hop->ends[!shared].gap;
    if (down ? last <= gap : last >= gap)
      continue;
    furthest = down ? MAX(furthest, last) : MIN(furthest, last);
    hop->ends[shared] = (PvaLayoutEnd){id, last, down};
  }
  if (furthest == gap)
    return;
  PvaLayoutColumn trunk = {MIN(gap, furthest), down ? furthest - gap : gap - furthest, layers->n_cells};
  layers->n_cells = MIN(layers->n_cells + trunk.n_layers, MAX_CELLS + 1);
  whole.ends[!shared] = (PvaLayoutEnd){id, gap, !down};
  g_array_append_val(layers->columns, trunk);
  g_array_append_val(layers->hops, whole);
}

/* Arrows that come to one node from many layers would otherwise fan out across the whole picture. */
static gboolean lead_to_hub(const PvaLayers *layers, const guint32 *arrows, guint n_arrows) {
  guint32 gaps[HUB_LAYERS];
  guint count = 0;
  for (guint i = 0; i < n_arrows && count < HUB_LAYERS; i++) {
    gaps[count] = pva_layers_hop(layers, arrows[i])->ends[0].gap;
    guint known = 0;
    while (gaps[known] != gaps[count])
      known++;
    count += known == count;
  }
  return count == HUB_LAYERS;
}

/* Joins the arrows that have the end `shared` in common, and have no trunk yet. */
static void add_nets_at(PvaLayers *layers, guint shared) {
  g_autofree guint32 *sorted = g_new(guint32, layers->layout->arrows->len + 1);
  Sorting by = {layers, shared};
  guint count = 0;
  for (guint32 i = 0; i < layers->layout->arrows->len; i++)
    if (!pva_layers_is_trunk(layers, pva_layers_hop(layers, i)->ends[1].column))
      sorted[count++] = i;
  g_qsort_with_data(sorted, count, sizeof(guint32), compare_ends, &by);
  for (guint first = 0, end = 0; first < count; first = end) {
    while (end < count && compare_ends(&sorted[first], &sorted[end], &by) == 0)
      pva_layers_hop(layers, sorted[end++])->net = sorted[first];
    PvaLayoutHop whole = *pva_layers_hop(layers, sorted[first]);
    if (shared == 1 && !lead_to_hub(layers, sorted + first, end - first))
      continue;
    add_trunk(layers, whole, shared, sorted + first, end - first, TRUE);
    add_trunk(layers, whole, shared, sorted + first, end - first, FALSE);
  }
}

static void add_nets(PvaLayers *layers) {
  for (guint32 i = 0; i < layers->layout->arrows->len; i++) {
    const PvaLayoutArrow *arrow = pva_layout_arrow(layers->layout, i);
    gboolean down =
        pva_layers_column(layers, arrow->from)->first_layer < pva_layers_column(layers, arrow->to)->first_layer;
    PvaLayoutHop hop = {{make_end(layers, arrow->from, arrow->from_x, TRUE, down),
                         make_end(layers, arrow->to, arrow->to_x, FALSE, down)}};
    g_array_append_val(layers->hops, hop);
  }
  layers->n_cells = layers->columns->len;
  add_nets_at(layers, 1);
  add_nets_at(layers, 0);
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
  if (!g_cancellable_is_cancelled(layers->cancellable) && pva_layers_rank(layers)) {
    add_nets(layers);
    if (layers->n_cells > MAX_CELLS)
      return pva_fail(error, PVA_ERROR_LIMIT,
                      _("This is too much to draw at once. Group by scope, collapse some groups, or focus on one "
                        "operation."));
    add_cells(layers);
    if (pva_layers_order(layers) && pva_layers_assign_x(layers))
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
