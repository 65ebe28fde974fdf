#include "pva/analysis/trace/totals.h"

#include "pva/analysis/trace/exclusive-time.h"
#include "pva/base/names.h"
#include "pva/model/trace/measured.h"

#define MAX_PATH_PARTS 32

typedef struct {
  PvaTotals *totals;
  PvaKeyMap *children; /* a parent and a name's id → node */
  guint side;
  PvaScope scope;
  const PvaLane *lane;
  const char **names;  /* by action, as matched; NULL until needed */
  guint32 *path_nodes; /* by action; 0 until needed */
} Summing;

/* `name` is in the totals' strings. */
static guint32 child_of(Summing *summing, guint32 parent, const char *name) {
  PvaTotals *totals = summing->totals;
  guint32 *node = pva_key_map_at(summing->children, pva_key_pair(parent, pva_strings_find(totals->strings, name)));
  if (*node == PVA_NONE)
    *node = g_array_append_vals(totals->nodes, &(PvaTotal){name, parent, PVA_INK_GROUP, PVA_NO_LINK}, 1)->len - 1;
  return *node;
}

static const char *name_of(Summing *summing, const PvaEvent *event) {
  const PvaTrace *trace = summing->scope.trace;
  const char **name = &summing->names[pva_event_action_id(trace, event)];
  if (!*name) {
    const char *whole = pva_action_name(trace, pva_event_action(trace, event));
    g_autofree char *stem = summing->totals->n_sides > 1 ? pva_name_stem(whole) : NULL;
    *name = pva_strings_keep(summing->totals->strings, stem ? stem : whole);
  }
  return *name;
}

static void add_self(Summing *summing, guint32 id, const PvaEvent *event, gint64 time) {
  PvaTotal *node = pva_totals_node(summing->totals, id);
  if (pva_event_overflowed(summing->scope.trace, event))
    return;
  node->selves[summing->side] = pva_add(node->selves[summing->side], time);
  node->ink = pva_action_ink(pva_event_action(summing->scope.trace, event));
  if (time <= node->longest)
    return;
  node->longest = time;
  node->link = pva_event_link(summing->lane, event, summing->scope.tiles_per_device);
  node->link.side = summing->side;
}

static guint32 node_at_path(Summing *summing, const PvaEvent *event) {
  guint32 *node = &summing->path_nodes[pva_event_action_id(summing->scope.trace, event)];
  if (*node)
    return *node;
  PvaStrings *strings = summing->totals->strings;
  g_auto(GStrv) parts = g_strsplit(name_of(summing, event), "/", MAX_PATH_PARTS);

  for (char **part = parts; *part; part++)
    *node = **part ? child_of(summing, *node, pva_strings_keep(strings, *part)) : *node;
  return *node;
}

static void add_by_path(gpointer summing, const PvaEvent *event, gint64 time) {
  add_self(summing, node_at_path(summing, event), event, time);
}

static void add_by_nesting(Summing *summing) {
  const PvaLane *lane = summing->lane;
  g_autofree guint32 *nodes = pva_lane_parents(lane);
  g_autofree gint64 *times = pva_lane_self_times(lane, nodes, summing->scope.from, summing->scope.to);
  for (guint32 i = 0; i < lane->events->len; i++) {
    const PvaEvent *event = pva_lane_event(lane, i);
    nodes[i] =
        nodes[i] < i ? child_of(summing, nodes[nodes[i]], name_of(summing, event)) : node_at_path(summing, event);
    add_self(summing, nodes[i], event, times[i]);
  }
}

static gboolean add_side(Summing *summing, GCancellable *cancellable, GError **error) {
  const PvaScope *scope = &summing->scope;
  g_autofree const char **names = summing->names = g_new0(const char *, scope->trace->actions->len);
  g_autofree guint32 *path_nodes = summing->path_nodes = g_new0(guint32, scope->trace->actions->len);
  for (guint i = 0; i < scope->trace->lanes->len; i++) {
    summing->lane = pva_trace_lane(scope->trace, i);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    /* Lanes are by device, the host last. Beside a device it mostly waits for it, which would count that time twice. */
    if (pva_scope_count_tiles(scope, summing->lane) == 0 ||
        (summing->lane->device == PVA_NONE && pva_trace_lane(scope->trace, 0)->device != PVA_NONE))
      continue;
    if (summing->lane->is_nested)
      add_by_nesting(summing);
    else
      pva_lane_divide_time(scope->trace, summing->lane, scope->from, scope->to, add_by_path, summing);
  }
  return TRUE;
}

static void sum_upwards(PvaTotals *totals) {
  for (guint32 i = totals->nodes->len; i-- > 0;) {
    PvaTotal *node = pva_totals_node(totals, i);
    PvaTotal *parent = i > 0 ? pva_totals_node(totals, node->parent) : &(PvaTotal){0};
    node->width = pva_add(node->width, MAX(node->selves[0], node->selves[1]));
    parent->width = pva_add(parent->width, node->width);
    for (guint side = 0; side < 2; side++) {
      node->totals[side] = pva_add(node->totals[side], node->selves[side]);
      parent->totals[side] = pva_add(parent->totals[side], node->totals[side]);
    }
    parent->link = node->longest > parent->longest ? node->link : parent->link;
    parent->longest = MAX(parent->longest, node->longest);
  }
}

/* By parent, and the widest first. */
static int by_family(gconstpointer first, gconstpointer second, gpointer totals) {
  const PvaTotal *a = pva_totals_node(totals, *(const guint32 *)first);
  const PvaTotal *b = pva_totals_node(totals, *(const guint32 *)second);
  if (a->parent != b->parent)
    return PVA_COMPARE(pva_totals_node(totals, a->parent)->offset, pva_totals_node(totals, b->parent)->offset);
  return a->width != b->width ? PVA_COMPARE(b->width, a->width) : strcmp(a->name, b->name);
}

static void arrange(PvaTotals *totals) {
  g_autofree guint32 *depths = g_new0(guint32, totals->nodes->len);
  for (guint32 i = 0; i < totals->nodes->len; i++) {
    depths[i] = i > 0 ? depths[pva_totals_node(totals, i)->parent] + 1 : 0;
    if (pva_totals_node(totals, i)->width == 0)
      continue;
    while (totals->rows->len <= depths[i])
      g_ptr_array_add(totals->rows, g_array_new(FALSE, FALSE, sizeof(guint32)));
    g_array_append_val(totals->rows->pdata[depths[i]], i);
  }
  for (guint depth = 1; depth < totals->rows->len; depth++) {
    GArray *row = totals->rows->pdata[depth];
    g_array_sort_with_data(row, by_family, totals);
    gint64 offset = 0;
    for (guint i = 0; i < row->len; i++) {
      PvaTotal *node = pva_totals_node(totals, g_array_index(row, guint32, i));
      node->offset = MAX(offset, pva_totals_node(totals, node->parent)->offset);
      offset = pva_add(node->offset, node->width);
    }
  }
}

static const char *name_range(const PvaScope *scope) {
  for (guint i = 0; !scope->query->tiles && i < scope->trace->runs->len; i++) {
    const PvaRunSpan *run = &g_array_index(scope->trace->runs, PvaRunSpan, i);
    if (run->start == scope->from && run->to == scope->to)
      return _("One run");
  }
  return _("The range that is marked or in view in the flame graph");
}

PvaTotals *pva_totals_new(const PvaQuestion *question, GCancellable *cancellable, GError **error) {
  g_autoptr(PvaTotals) totals = g_new(PvaTotals, 1);
  *totals = (PvaTotals){question->n_sides, 0, g_array_new(FALSE, FALSE, sizeof(PvaTotal)),
                        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref), pva_strings_new()};
  g_array_append_vals(totals->nodes, &(PvaTotal){_("Everything"), PVA_NONE, PVA_INK_GROUP, PVA_NO_LINK}, 1);
  g_auto(PvaKeyMap) children = {0};
  for (guint side = 0; side < question->n_sides; side++) {
    Summing summing = {totals, &children, side};
    if (!pva_scope_init(&summing.scope, question->reports[side], &question->queries[side], error) ||
        !add_side(&summing, cancellable, error))
      return NULL;
    if (side > 0 && totals->unit != summing.scope.trace->unit) {
      pva_fail(error, PVA_ERROR_USAGE, _("One trace counts cycles and the other time, so they cannot be subtracted."));
      return NULL;
    }
    totals->unit = summing.scope.trace->unit;
    if (summing.scope.to - summing.scope.from < summing.scope.trace->duration || summing.scope.query->tiles)
      pva_totals_node(totals, 0)->name = name_range(&summing.scope);
  }
  sum_upwards(totals);
  arrange(totals);
  return g_steal_pointer(&totals);
}

void pva_totals_free(PvaTotals *totals) {
  if (!totals)
    return;
  g_array_unref(totals->nodes);
  g_ptr_array_unref(totals->rows);
  pva_strings_free(totals->strings);
  g_free(totals);
}

void pva_totals_search(const PvaTotals *totals, const char *text, GArray *nodes) {
  for (guint depth = 0; text && *text && depth < totals->rows->len; depth++) {
    const GArray *row = totals->rows->pdata[depth];
    for (guint i = 0; i < row->len; i++)
      if (pva_text_matches(pva_totals_node(totals, g_array_index(row, guint32, i))->name, text))
        g_array_append_val(nodes, g_array_index(row, guint32, i));
  }
}
