/* Orders the cells of each layer: sweeps of barycentres and swaps of neighbours, from several starts. */
#include "pva/analysis/graph/layout/layers.h"

/* The budget, in cells visited by all sweeps together, and the bounds on the number of sweeps. */
#define EFFORT 3000000
#define MIN_SWEEPS 4
#define SWEEPS_PER_START 8
#define MAX_STARTS 8
/* Swapping costs the product of two cells' degrees. */
#define MAX_SWAP_PAIRS 4096

/* Joins two cells of neighbouring layers: [0] is the upper. */
typedef struct {
  guint32 cell[2];
  float shift[2]; /* where on the cell, between -0.5 and 0.5 */
} Tie;

typedef struct {
  float key;
  guint32 id;
} Keyed;

typedef struct {
  PvaLayers *layers;
  const Tie *ties;
  PvaBuckets towards[2]; /* by cell: its ties to the layer above, and below. A trunk's own comes first */
  guint32 *position;     /* by cell */
  Keyed *keyed;
  guint32 *counts;
} Order;

static guint32 *row_of(const Order *o, guint32 layer) {
  return o->layers->cells.members + o->layers->cells.start[layer];
}

static float far_end(const Order *o, guint32 tie, guint side) {
  return o->position[o->ties[tie].cell[side]] + o->ties[tie].shift[side];
}

/* Whether the cell's column goes on into the layer above, or below. */
static gboolean continues(const Order *o, guint32 cell, guint side) {
  guint32 next = side ? cell + 1 : cell - 1;
  return next < o->layers->n_cells && o->layers->column_of[next] == o->layers->column_of[cell];
}

/* Rows are nearly sorted as a rule, so insertion comes first. Stable. */
static int compare_keyed(gconstpointer a, gconstpointer b, gpointer unused) {
  return PVA_COMPARE(((const Keyed *)a)->key, ((const Keyed *)b)->key);
}

static void sort_keyed(Keyed *keyed, guint32 count) {
  guint64 moves = 0;
  for (guint32 i = 1; i < count; i++) {
    Keyed moved = keyed[i];
    guint32 j = i;
    for (; j > 0 && keyed[j - 1].key > moved.key; j--, moves++)
      keyed[j] = keyed[j - 1];
    keyed[j] = moved;
    if (moves > 24 * (guint64)count) {
      g_qsort_with_data(keyed, count, sizeof(Keyed), compare_keyed, NULL);
      return;
    }
  }
}

/* A trunk follows only itself, so trunks never cross. A cell without ties on that side stays where it is. */
static void sort_layer(Order *o, guint32 layer, guint side) {
  guint32 *row = row_of(o, layer);
  guint32 width = pva_buckets_size(&o->layers->cells, layer);
  guint32 count = 0;
  for (guint32 i = 0; i < width; i++) {
    const guint32 *ties = o->towards[side].members + o->towards[side].start[row[i]];
    guint32 n_ties = continues(o, row[i], side) ? 1 : pva_buckets_size(&o->towards[side], row[i]);
    float sum = 0;
    for (guint32 j = 0; j < n_ties; j++)
      sum += far_end(o, ties[j], side);
    if (n_ties > 0)
      o->keyed[count++] = (Keyed){sum / n_ties, row[i]};
  }
  sort_keyed(o->keyed, count);
  for (guint32 i = 0, next = 0; i < width; i++) {
    if (next < count && pva_buckets_size(&o->towards[side], row[i]) > 0)
      row[i] = o->keyed[next++].id;
    o->position[row[i]] = i;
  }
}

static gboolean should_swap(const Order *o, guint32 left, guint32 right, gboolean when_equal) {
  int gain = 0;
  gboolean crosses = FALSE;
  for (guint side = 0; side < 2; side++) {
    if ((continues(o, left, side) && continues(o, right, side)) ||
        (guint64)pva_buckets_size(&o->towards[side], left) * pva_buckets_size(&o->towards[side], right) >
            MAX_SWAP_PAIRS)
      return FALSE;
    PVA_EACH_IN (a, o->towards[side], left)
      PVA_EACH_IN (b, o->towards[side], right) {
        int order = PVA_COMPARE(far_end(o, *a, side), far_end(o, *b, side));
        gain += order;
        crosses |= order > 0;
      }
  }
  return gain > 0 || (gain == 0 && crosses && when_equal);
}

/* One pass each way, so that a cell can travel the whole row. */
static gboolean swap_neighbours(Order *o, guint32 layer, gboolean when_equal) {
  guint32 *row = row_of(o, layer);
  guint32 n_pairs = MAX(pva_buckets_size(&o->layers->cells, layer), 1) - 1;
  gboolean has_swapped = FALSE;
  for (guint32 step = 0; step < 2 * n_pairs; step++) {
    guint32 i = step < n_pairs ? step : 2 * n_pairs - 1 - step;
    guint32 left = row[i];
    if (!should_swap(o, left, row[i + 1], when_equal && step < n_pairs))
      continue;
    o->position[row[i] = row[i + 1]] = i;
    o->position[row[i + 1] = left] = i + 1;
    has_swapped = TRUE;
  }
  return has_swapped;
}

/* Inversions among the ties below a layer, with a Fenwick tree over the lower positions. */
static guint64 count_crossings(Order *o, guint32 layer) {
  guint32 width = pva_buckets_size(&o->layers->cells, layer + 1);
  guint64 crossings = 0;
  memset(o->counts, 0, (width + 1) * sizeof(guint32));
  PVA_EACH_IN (cell, o->layers->cells, layer) {
    PVA_EACH_IN (tie, o->towards[1], *cell)
      for (guint32 i = width - 1 - o->position[o->ties[*tie].cell[1]]; i > 0; i &= i - 1)
        crossings += o->counts[i];
    PVA_EACH_IN (tie, o->towards[1], *cell)
      for (guint32 i = width - o->position[o->ties[*tie].cell[1]]; i <= width; i += i & -i)
        o->counts[i]++;
  }
  return crossings;
}

static guint64 sweep(Order *o, guint side, gboolean when_equal) {
  guint32 n_layers = o->layers->n_layers;
  for (guint32 i = 1; i < n_layers; i++)
    sort_layer(o, side ? n_layers - 1 - i : i, side);
  gboolean has_swapped = TRUE;
  for (guint round = 0; has_swapped && round < (o->layers->n_cells < EFFORT / 200 ? 4 : 1); round++) {
    has_swapped = FALSE;
    for (guint32 layer = 0; layer < n_layers; layer++)
      has_swapped |= swap_neighbours(o, layer, when_equal && round == 0);
  }
  guint64 crossings = 0;
  for (guint32 layer = 0; layer + 1 < n_layers; layer++)
    crossings += count_crossings(o, layer);
  return crossings;
}

/* Cells in the order of a depth-first walk, which draws any tree without a crossing. The walk goes down from the
 * sources or up from the sinks; later starts take the branches in other orders. */
static void start_by_walking(Order *o, guint start) {
  const PvaLayers *layers = o->layers;
  guint side = start % 2;
  g_autofree guint32 *filled = g_new0(guint32, layers->n_layers);
  g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(guint32));
  memset(o->position, 0xff, layers->n_cells * sizeof(guint32));
  for (guint32 first = 0; first < layers->n_cells; first++) {
    if (pva_buckets_size(&o->towards[!side], first) == 0)
      g_array_append_val(stack, first);
    while (stack->len > 0) {
      guint32 cell = g_array_index(stack, guint32, --stack->len);
      if (o->position[cell] != PVA_NONE)
        continue;
      const PvaLayoutColumn *column = pva_layers_column(layers, layers->column_of[cell]);
      guint32 layer = column->first_layer + cell - column->first_cell;
      row_of(o, layer)[o->position[cell] = filled[layer]++] = cell;
      guint32 count = pva_buckets_size(&o->towards[side], cell);
      guint32 turn = start < 2 ? 0 : (cell + start) * 2654435761U >> (8 + start);
      for (guint32 i = count; i-- > 0;) {
        guint32 tie = o->towards[side].members[o->towards[side].start[cell] + (i + turn) % count];
        g_array_append_val(stack, o->ties[tie].cell[side]);
      }
    }
  }
}

static GArray *list_ties(const PvaLayers *layers) {
  GArray *ties = g_array_new(FALSE, FALSE, sizeof(Tie));
  for (guint32 cell = 1; cell < layers->n_cells; cell++)
    if (layers->column_of[cell - 1] == layers->column_of[cell])
      g_array_append_vals(ties, &(Tie){{cell - 1, cell}}, 1);
  for (guint i = 0; i < layers->hops->len; i++) {
    const PvaLayoutEnd *ends = pva_layers_hop(layers, i)->ends;
    Tie tie = {0};
    for (guint j = 0; j < 2; j++) {
      tie.cell[!ends[j].is_below] = pva_layers_cell_at(layers, &ends[j]);
      if (ends[j].offset != 0)
        tie.shift[!ends[j].is_below] = ends[j].offset / (pva_layout_node(layers->layout, ends[j].column)->width + 1);
    }
    if (ends[0].is_below != ends[1].is_below)
      g_array_append_val(ties, tie);
  }
  return ties;
}

gboolean pva_layers_order(PvaLayers *layers) {
  gsize n_cells = layers->n_cells;
  g_autoptr(GArray) ties = list_ties(layers);
  g_auto(PvaBuckets) up = PVA_BUCKETS_BY(n_cells, ties, Tie, cell[1]);
  g_auto(PvaBuckets) down = PVA_BUCKETS_BY(n_cells, ties, Tie, cell[0]);
  g_autofree guint32 *position = g_new(guint32, n_cells + 1);
  g_autofree guint32 *counts = g_new(guint32, n_cells + 1);
  g_autofree guint32 *best = g_new(guint32, n_cells + 1);
  g_autofree Keyed *keyed = g_new(Keyed, n_cells + 1);
  Order o = {layers, (const Tie *)ties->data, {up, down}, position, keyed, counts};
  guint n_sweeps = CLAMP(EFFORT / (n_cells + 1), MIN_SWEEPS, (gsize)MAX_STARTS * SWEEPS_PER_START);
  guint64 fewest = G_MAXUINT64;
  for (guint i = 0; i < n_sweeps && fewest > 0; i++) {
    if (g_cancellable_is_cancelled(layers->cancellable))
      return FALSE;
    guint start = i / SWEEPS_PER_START;
    if (i % SWEEPS_PER_START == 0)
      start_by_walking(&o, start);
    guint64 crossings = sweep(&o, (i + start + 1) % 2, i % 4 >= 2);
    if (crossings < fewest) {
      fewest = crossings;
      memcpy(best, layers->cells.members, n_cells * sizeof(guint32));
    }
  }
  memcpy(layers->cells.members, best, n_cells * sizeof(guint32));
  layers->layout->n_crossings = fewest;
  return TRUE;
}
