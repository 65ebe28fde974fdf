#include "pva/analysis/graph/expansion.h"

/* The overview opens wrappers. While it has fewer than FEW_BOXES it also opens other large boxes, up to MANY_BOXES. */
#define FEW_BOXES 10
#define MANY_BOXES 72
/* A graph of no more operations than this is shown whole. */
#define SMALL_GRAPH 40

static guint count_children(const PvaDiagram *diagram, guint32 id, guint *n_groups) {
  guint count = 0;
  *n_groups = 0;
  for (guint32 child = id + 1; child < pva_diagram_item(diagram, id)->end;
       child = pva_diagram_item(diagram, child)->end) {
    count++;
    *n_groups += pva_diagram_item(diagram, child)->kind != PVA_ITEM_NODE;
  }
  return count;
}

static guint32 size_of(const PvaDiagram *diagram, guint32 id) {
  return MAX(diagram->sums[id].n_operations[0], diagram->sums[id].n_operations[1]);
}

/* The visible item after `id`, which must itself be visible. */
static guint32 next_in_view(const PvaDiagram *diagram, const guint8 *open, guint32 id) {
  return open[id] ? id + 1 : pva_diagram_item(diagram, id)->end;
}

/* A box that holds a large share of the model, in further groups, is only a wrapper around the layers. */
static gboolean open_a_wrapper(const PvaDiagram *diagram, guint8 *open) {
  guint32 largest = PVA_NONE;
  guint n_boxes = 0;
  for (guint32 id = 0; id < pva_diagram_count(diagram); id = next_in_view(diagram, open, id)) {
    n_boxes += !open[id];
    if (!open[id] && size_of(diagram, id) > 1 &&
        (largest == PVA_NONE || size_of(diagram, id) > size_of(diagram, largest)))
      largest = id;
  }
  if (largest == PVA_NONE)
    return FALSE;
  guint n_groups;
  guint n_children = count_children(diagram, largest, &n_groups);
  guint share = size_of(diagram, 0) / size_of(diagram, largest);
  gboolean holds_layers = share < 5 && n_groups >= FEW_BOXES / 2 && n_children < 2 * n_groups + FEW_BOXES;
  gboolean fills_out = share < 2 && n_boxes < FEW_BOXES && n_boxes + n_children <= MANY_BOXES;
  return open[largest] = holds_layers || fills_out;
}

static void open_changes(const PvaDiagram *diagram, guint8 *open) {
  guint n_added = 0;
  g_autofree guint8 *wider = g_memdup2(open, pva_diagram_count(diagram));
  for (guint32 id = 0; id < pva_diagram_count(diagram); id = next_in_view(diagram, wider, id)) {
    guint n_groups;
    if (wider[id] || pva_diagram_item(diagram, id)->kind == PVA_ITEM_NODE || diagram->sums[id].mark != PVA_MARK_CHANGED)
      continue;
    wider[id] = TRUE;
    n_added += count_children(diagram, id, &n_groups);
  }
  if (n_added <= 2 * MANY_BOXES)
    memcpy(open, wider, pva_diagram_count(diagram));
}

GBytes *pva_expansion_new(const PvaDiagram *diagram, PvaExpansion expansion) {
  guint8 *open = g_new0(guint8, pva_diagram_count(diagram));
  gboolean is_overview = expansion == PVA_EXPAND_OVERVIEW || expansion == PVA_EXPAND_CHANGES;
  gboolean opens_scopes = expansion == PVA_EXPAND_SCOPES || (is_overview && size_of(diagram, 0) <= SMALL_GRAPH);
  for (guint32 id = 0; id < pva_diagram_count(diagram); id++)
    open[id] =
        id == 0 ||
        (pva_nesting_can_open(diagram->nesting, id) &&
         (expansion == PVA_EXPAND_ALL || (opens_scopes && pva_diagram_item(diagram, id)->kind != PVA_ITEM_NODE)));
  for (guint i = 0; is_overview && i < MANY_BOXES && open_a_wrapper(diagram, open); i++)
    continue;
  if (expansion == PVA_EXPAND_CHANGES)
    open_changes(diagram, open);
  return g_bytes_new_take(open, pva_diagram_count(diagram));
}

static guint8 *copy_with_way_to(const PvaDiagram *diagram, GBytes *open, guint32 item) {
  guint8 *copy = g_memdup2(g_bytes_get_data(open, NULL), pva_diagram_count(diagram));
  while ((item = pva_diagram_item(diagram, item)->parent) != PVA_NONE)
    copy[item] = TRUE;
  return copy;
}

GBytes *pva_expansion_reveal(const PvaDiagram *diagram, GBytes *open, guint32 item) {
  return g_bytes_new_take(copy_with_way_to(diagram, open, item), pva_diagram_count(diagram));
}

GBytes *pva_expansion_set(const PvaDiagram *diagram, GBytes *open, guint32 item, gboolean is_open) {
  guint8 *copy = copy_with_way_to(diagram, open, item);
  guint32 end = pva_diagram_item(diagram, item)->end;
  copy[item] = item == 0;
  for (guint32 id = item; is_open && id + 1 < end && pva_diagram_item(diagram, id)->end == end; id++)
    copy[id] = TRUE;
  return g_bytes_new_take(copy, pva_diagram_count(diagram));
}

GBytes *pva_expansion_carry(const PvaDiagram *from, GBytes *open, const PvaDiagram *to) {
  g_autoptr(GHashTable) keys = g_hash_table_new(g_int64_hash, g_int64_equal);
  g_autoptr(GBytes) overview = pva_expansion_new(to, PVA_EXPAND_OVERVIEW);
  guint8 *carried = copy_with_way_to(to, overview, 0);
  for (guint32 id = 0; id < pva_diagram_count(from); id++)
    if (pva_expansion_has(open, id))
      g_hash_table_add(keys, &pva_nesting_item(from->nesting, id)->key);
  for (guint32 id = 0; id < pva_diagram_count(to); id++)
    carried[id] |= pva_nesting_can_open(to->nesting, id) && g_hash_table_contains(keys, &pva_diagram_item(to, id)->key);
  return g_bytes_new_take(carried, pva_diagram_count(to));
}

guint32 pva_expansion_shown_as(const PvaDiagram *diagram, GBytes *open, guint32 item) {
  guint32 shown = item;
  while ((item = pva_diagram_item(diagram, item)->parent) != PVA_NONE)
    shown = pva_expansion_has(open, item) ? shown : item;
  return shown;
}
