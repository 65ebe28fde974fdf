/* Gives the layers their heights and draws the lines. Curves stay in the gaps, so no line passes through a node. */
#include <math.h>

#include "pva/analysis/graph/layout/layers.h"

/* A gap grows with the widest curve in it, so that curves do not lie flat on each other. */
#define GAP_PER_WIDTH 0.07F
#define MAX_GAP_GROWTH 4
/* The share of a node's side along which free ends spread. */
#define SPREAD 0.7F

typedef struct {
  float top, bottom;
} Band;

/* A free end of a hop, and where its other end is. */
typedef struct {
  guint32 side; /* 2 * node, and 1 more for the bottom */
  guint32 net;
  float towards;
  PvaLayoutEnd *end;
} FreeEnd;

static float x_of(const PvaLayers *layers, const PvaLayoutEnd *end) {
  return pva_layers_column(layers, end->column)->x + end->offset;
}

static int compare_free_ends(gconstpointer a, gconstpointer b) {
  const FreeEnd *left = a;
  const FreeEnd *right = b;
  if (left->side != right->side)
    return PVA_COMPARE(left->side, right->side);
  return left->towards != right->towards ? PVA_COMPARE(left->towards, right->towards)
                                         : PVA_COMPARE(left->net, right->net);
}

/* Each as near as it can be to straight, yet apart from the others and in their order. */
static void spread_side(const PvaLayers *layers, const FreeEnd *ends, guint count) {
  guint32 node = ends[0].side / 2;
  float reach = pva_layout_node(layers->layout, node)->width * SPREAD / 2;
  float step = count > 1 ? MIN(layers->layout->line_gap * 1.5F, 2 * reach / (count - 1)) : 0;
  float least = -reach;
  for (guint i = 0; i < count; i++) {
    float wanted = ends[i].towards - pva_layers_column(layers, node)->x;
    float most = reach - step * (count - 1 - i);
    ends[i].end->offset = MAX(MIN(wanted, most), least);
    least = ends[i].end->offset + step;
  }
}

static void spread_free_ends(PvaLayers *layers) {
  g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(FreeEnd));
  for (guint i = 0; i < layers->hops->len; i++) {
    PvaLayoutHop *hop = pva_layers_hop(layers, i);
    for (guint j = 0; j < 2; j++) {
      PvaLayoutEnd *end = &hop->ends[j];
      FreeEnd free_end = {2 * end->column + end->is_below, hop->net, x_of(layers, &hop->ends[!j]), end};
      if (end->is_free)
        g_array_append_val(ends, free_end);
    }
  }
  g_array_sort(ends, compare_free_ends);
  const FreeEnd *all = (const FreeEnd *)ends->data;
  for (guint first = 0, end = 0; first < ends->len; first = end) {
    while (end < ends->len && all[end].side == all[first].side)
      end++;
    spread_side(layers, all + first, end - first);
  }
}

/* Returns the gaps, from the one above the first layer to the one below the last. */
static Band *stack_layers(PvaLayers *layers) {
  PvaLayout *layout = layers->layout;
  g_autofree float *heights = g_new0(float, layers->n_layers + 1);
  g_autofree float *tails = g_new0(float, layers->n_layers + 1);
  g_autofree float *gap_heights = g_new0(float, layers->n_layers + 1);
  for (guint32 id = 0; id < layout->nodes->len; id++) {
    guint32 layer = pva_layers_column(layers, id)->first_layer;
    heights[layer] = MAX(heights[layer], pva_layout_node(layout, id)->height);
    tails[layer] = MAX(tails[layer], pva_layout_node(layout, id)->tail);
  }
  for (guint i = 0; i < layers->hops->len; i++) {
    const PvaLayoutEnd *ends = pva_layers_hop(layers, i)->ends;
    float growth = fabsf(x_of(layers, &ends[0]) - x_of(layers, &ends[1])) * GAP_PER_WIDTH;
    float height = MIN(layout->layer_gap * 0.8F + growth, layout->layer_gap * MAX_GAP_GROWTH);
    gap_heights[ends[0].gap] = MAX(gap_heights[ends[0].gap], roundf(MAX(height, layout->layer_gap)));
  }
  Band *gaps = g_new0(Band, layers->n_layers + 1);
  float y = 0;
  for (guint32 gap = 0; gap <= layers->n_layers; gap++) {
    gboolean is_outer = gap == 0 || gap == layers->n_layers;
    gaps[gap] = (Band){y, y + MAX(gap_heights[gap], is_outer ? 0 : layout->layer_gap)};
    y = gaps[gap].bottom + heights[gap] + tails[gap];
  }
  layout->height = y;
  for (guint32 id = 0; id < layout->nodes->len; id++) {
    PvaLayoutNode *node = pva_layout_node(layout, id);
    const PvaLayoutColumn *column = pva_layers_column(layers, id);
    node->x = column->x - node->width / 2;
    node->y = gaps[column->first_layer].bottom + (heights[column->first_layer] - node->height) / 2;
  }
  return gaps;
}

/* Where a line meets a node; on a trunk, that is the edge of the gap. */
static PvaPoint point_of(const PvaLayers *layers, const PvaLayoutEnd *end, Band gap) {
  if (pva_layers_is_trunk(layers, end->column))
    return (PvaPoint){x_of(layers, end), end->is_below ? gap.top : gap.bottom};
  const PvaLayoutNode *node = pva_layout_node(layers->layout, end->column);
  return (PvaPoint){x_of(layers, end), node->y + (end->is_below ? node->height : 0)};
}

void pva_layers_route(PvaLayers *layers) {
  PvaLayout *layout = layers->layout;
  spread_free_ends(layers);
  g_autofree Band *gaps = stack_layers(layers);
  for (guint i = 0; i < layers->hops->len; i++) {
    const PvaLayoutEnd *ends = pva_layers_hop(layers, i)->ends;
    Band gap = gaps[ends[0].gap];
    PvaStroke stroke = {point_of(layers, &ends[0], gap), point_of(layers, &ends[1], gap),
                        ends[0].is_below ? gap.top : gap.bottom, (gap.top + gap.bottom) / 2,
                        ends[1].is_below ? gap.top : gap.bottom};
    if (ends[0].is_below == ends[1].is_below)
      stroke.turn = ends[0].is_below ? gap.bottom : gap.top;
    guint on_trunk = pva_layers_is_trunk(layers, ends[1].column);
    guint32 column = ends[on_trunk].column;
    if (i < layout->arrows->len) {
      PvaLayoutArrow *arrow = pva_layout_arrow(layout, i);
      arrow->branch = i;
      arrow->trunk = pva_layers_is_trunk(layers, column) ? layout->arrows->len + column - layout->nodes->len : PVA_NONE;
      arrow->joins = on_trunk;
    } else {
      const PvaLayoutColumn *trunk = pva_layers_column(layers, column);
      (on_trunk ? &stroke.to : &stroke.from)->y =
          ends[on_trunk].is_below ? gaps[trunk->first_layer].bottom : gaps[trunk->first_layer + trunk->n_layers].top;
    }
    g_array_append_val(layout->strokes, stroke);
  }
}
