#include "pva/analysis/graph/nesting.h"

#include "pva/analysis/graph/layout/bucket-sort.h"
#include "pva/base/names.h"
#include "pva/base/units.h"

#define MAX_SCOPE_DEPTH 12
/* More operations than this, side by side with scopes, get a box of their own. */
#define MAX_LOOSE_AT_TOP 12
/* More operations than this in one scope are cut into parts. */
#define MAX_LOOSE 400
/* Repeats of computations stop at this many items, since calls that share callees can multiply without end. */
#define REPEATS_END_AT 300000

typedef struct {
  const PvaGraph *graph;
  PvaNestingRule grouping;
  PvaNesting *nesting;
  guint8 *directions;   /* by node */
  guint8 *has_appeared; /* by computation */
} Builder;

/* A node that is being sorted into nested scopes. */
typedef struct {
  guint32 node;
  const char *path; /* what is left of its scope */
} Member;

typedef struct {
  guint32 parent;
  guint32 instance;
  guint depth;
  gboolean splits; /* forward and backward are still to be separated */
} Level;

/* Parameters, updates and the like have no direction. They go with the backward pass if they depend on it. */
static guint8 *find_directions(const PvaMerge *merge) {
  const PvaGraph *whole = merge->whole;
  guint8 *directions = g_new0(guint8, whole->nodes->len + 1);
  g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 id = 0; id < whole->nodes->len; id++)
    if (pva_graph_node(whole, id)->direction == PVA_DIRECTION_BACKWARD)
      g_array_append_val(queue, id);
  for (guint32 id = 0; queue->len > 0 && id < whole->nodes->len; id++)
    directions[id] = MAX(pva_graph_node(whole, id)->direction, PVA_DIRECTION_FORWARD);
  for (guint i = 0; i < queue->len * merge->n_sides; i++) {
    guint side = i % merge->n_sides;
    const PvaGraph *graph = merge->sides[side];
    const PvaNode *node = pva_merge_node(merge, side, g_array_index(queue, guint32, i / merge->n_sides));
    for (guint32 j = node ? node->outputs.first : 0; node && j < node->outputs.end; j++) {
      guint32 user = merge->to_whole[side][pva_graph_edge(graph, graph->outputs[j])->to];
      if (pva_graph_node(whole, user)->direction == PVA_DIRECTION_NONE && directions[user] != PVA_DIRECTION_BACKWARD) {
        directions[user] = PVA_DIRECTION_BACKWARD;
        g_array_append_val(queue, user);
      }
    }
  }
  return directions;
}

static guint32 open_item(Builder *b, Level level, PvaItemKind kind, const char *name, PvaDirection direction) {
  GArray *items = b->nesting->items;
  guint64 above = level.parent == PVA_NONE ? 0 : pva_nesting_item(b->nesting, level.parent)->key;
  PvaItem item = {
      level.parent, items->len + 1,        pva_strings_add(b->nesting->strings, name), PVA_NONE, level.instance,
      .kind = kind, .direction = direction};
  item.key = pva_key_mix(kind == PVA_ITEM_NODE || level.parent == 0 ? 0 : above, pva_text_key(name));
  item.key = pva_key_mix(item.key, kind == PVA_ITEM_SCOPE ? direction : 0);
  return g_array_append_val(items, item)->len - 1;
}

static void close_item(Builder *b, guint32 id) {
  pva_nesting_item(b->nesting, id)->end = b->nesting->items->len;
}

static guint32 add_instance(Builder *b, guint32 computation, guint32 caller, PvaCallKind kind) {
  PvaRange members = pva_graph_computation(b->graph, computation)->members;
  PvaInstance instance = {computation, caller, kind, b->nesting->slots->len, b->has_appeared[computation]};
  b->has_appeared[computation] = TRUE;
  g_array_set_size(b->nesting->slots, instance.first_slot + members.end - members.first);
  return g_array_append_val(b->nesting->instances, instance)->len - 1;
}

static void fill_instance(Builder *b, guint32 parent, guint32 instance, gboolean in_own_box);

static void add_node(Builder *b, Level level, guint32 node_id) {
  PvaNesting *nesting = b->nesting;
  const PvaNode *node = pva_graph_node(b->graph, node_id);
  guint32 id = open_item(b, level, PVA_ITEM_NODE, pva_graph_text(b->graph, node->name), b->directions[node_id]);
  PvaRange callees = {nesting->instances->len};
  g_array_index(nesting->slots, guint32,
                pva_nesting_instance(nesting, level.instance)->first_slot + nesting->position[node_id]) = id;
  nesting->first_item[node_id] = MIN(nesting->first_item[node_id], id);
  for (guint32 i = node->calls.first; i < node->calls.end; i++) {
    const PvaCall *call = pva_graph_call(b->graph, i);
    if (!b->has_appeared[call->computation] || nesting->slots->len < REPEATS_END_AT)
      add_instance(b, call->computation, id, call->kind);
  }
  callees.end = nesting->instances->len;
  pva_nesting_item(nesting, id)->node = node_id;
  pva_nesting_item(nesting, id)->callees = callees;
  for (guint32 i = callees.first; i < callees.end; i++)
    fill_instance(b, id, i, callees.end - callees.first > 1);
  close_item(b, id);
}

static void add_loose(Builder *b, Level level, const Member *members, guint count) {
  guint size = count <= MAX_LOOSE || b->grouping == PVA_NEST_BY_NOTHING ? count : MAX(MAX_LOOSE / 4, count / 40 + 1);
  for (guint i = 0; size == count && i < count; i++)
    add_node(b, level, members[i].node);
  for (guint first = 0; size < count && first < count; first += size) {
    guint end = MIN(first + size, count);
    g_autofree char *name = g_strdup_printf(_("Operations %s to %s"), pva_exact(PVA_UNIT_COUNT, first + 1).text,
                                            pva_exact(PVA_UNIT_COUNT, end).text);
    guint32 id = open_item(b, level, PVA_ITEM_PART, name, PVA_DIRECTION_NONE);
    add_loose(b, (Level){id, level.instance}, members + first, end - first);
    close_item(b, id);
  }
}

/* Takes the first parts that all the paths share off them, and returns those. */
static char *take_shared_path(Member *members, guint count) {
  const char *first = members[0].path;
  g_assert(first);
  gsize shared = strlen(first);
  for (guint i = 1; i < count; i++) {
    const char *path = members[i].path;
    gsize length = 0;
    while (length < shared && path[length] == first[length])
      length++;
    while (length > 0 && !((!first[length] || first[length] == '/') && (!path[length] || path[length] == '/')))
      length--;
    shared = length;
  }
  for (guint i = 0; shared > 0 && i < count; i++)
    members[i].path += shared + (members[i].path[shared] == '/');
  return g_strndup(first, shared);
}

/* Sorts members into buckets by the first part of their path, and by direction where a scope has both. Bucket 0 is for
 * those that share a scope with no other. `directions` gets each bucket's. */
static PvaBuckets sort_into_scopes(Builder *b, Level level, const Member *members, guint count,
                                   GByteArray *directions) {
  g_autoptr(PvaStrings) names = pva_strings_new();
  g_autofree guint32 *keys = g_new(guint32, count);
  for (guint i = 0; i < count; i++) {
    g_autofree char *name = g_strndup(members[i].path, strcspn(members[i].path, "/"));
    keys[i] = pva_strings_add(names, name);
  }
  guint32 n_buckets = 2 * pva_strings_count(names);
  /* A scope that is not differentiated, such as the weight update, stays whole. */
  g_autofree guint8 *splits = g_new0(guint8, pva_strings_count(names));
  for (guint i = 0; level.splits && i < count; i++)
    splits[keys[i]] |= keys[i] && pva_graph_node(b->graph, members[i].node)->direction == PVA_DIRECTION_BACKWARD;
  for (guint i = 0; i < count; i++)
    keys[i] = 2 * keys[i] + (splits[keys[i]] && b->directions[members[i].node] == PVA_DIRECTION_BACKWARD);
  g_autofree guint32 *sizes = g_new0(guint32, n_buckets);
  for (guint i = 0; i < count; i++)
    sizes[keys[i]]++;
  for (guint i = 0; i < count; i++)
    keys[i] = sizes[keys[i]] > 1 ? keys[i] : 0;
  for (guint32 bucket = 0; bucket < n_buckets; bucket++) {
    guint8 direction = sizes[bucket ^ 1] == 0 ? PVA_DIRECTION_NONE : PVA_DIRECTION_FORWARD + bucket % 2;
    g_byte_array_append(directions, &direction, 1);
  }
  return pva_buckets_make(n_buckets, keys, sizeof(guint32), count);
}

static void add_members(Builder *b, Level level, const Member *members, guint count) {
  g_autoptr(GByteArray) directions = g_byte_array_new();
  if (level.depth >= MAX_SCOPE_DEPTH) {
    add_loose(b, level, members, count);
    return;
  }
  g_auto(PvaBuckets) scopes = sort_into_scopes(b, level, members, count, directions);
  g_autofree Member *sorted = g_new0(Member, count);
  for (guint i = 0; i < count; i++)
    sorted[i] = members[scopes.members[i]];
  guint n_loose = pva_buckets_size(&scopes, 0);
  if (level.parent == 0 && n_loose > MAX_LOOSE_AT_TOP && n_loose < count) {
    guint32 id = open_item(b, level, PVA_ITEM_PART, _("Outside any scope"), PVA_DIRECTION_NONE);
    add_loose(b, (Level){id, level.instance}, sorted, n_loose);
    close_item(b, id);
  } else {
    add_loose(b, level, sorted, n_loose);
  }
  for (guint32 bucket = 1; bucket < directions->len; bucket++) {
    guint size = pva_buckets_size(&scopes, bucket);
    if (size == 0)
      continue;
    g_autofree char *name = take_shared_path(sorted + scopes.start[bucket], size);
    guint32 id = open_item(b, level, PVA_ITEM_SCOPE, name, directions->data[bucket]);
    add_members(b, (Level){id, level.instance, level.depth + 1}, sorted + scopes.start[bucket], size);
    close_item(b, id);
  }
}

static void fill_instance(Builder *b, guint32 parent, guint32 instance, gboolean in_own_box) {
  const PvaComputation *computation =
      pva_graph_computation(b->graph, pva_nesting_instance(b->nesting, instance)->computation);
  guint count = computation->members.end - computation->members.first;
  Level level = {parent, instance, 0, b->grouping == PVA_NEST_BY_SCOPE_AND_DIRECTION};
  if (count == 0)
    return;
  if (in_own_box)
    level.parent =
        open_item(b, level, PVA_ITEM_COMPUTATION, pva_graph_text(b->graph, computation->name), PVA_DIRECTION_NONE);
  g_autofree Member *members = g_new0(Member, count);
  for (guint i = 0; i < count; i++) {
    guint32 node = b->graph->members[computation->members.first + i];
    members[i] = (Member){node, pva_graph_text(b->graph, pva_graph_node(b->graph, node)->scope)};
  }
  if (computation->is_inner || b->grouping == PVA_NEST_BY_NOTHING) {
    add_loose(b, level, members, count);
  } else {
    g_free(take_shared_path(members, count));
    add_members(b, level, members, count);
  }
  if (in_own_box)
    close_item(b, level.parent);
}

PvaNesting *pva_nesting_new(const PvaMerge *merge, PvaNestingRule grouping) {
  const PvaGraph *graph = merge->whole;
  PvaNesting *nesting = g_new(PvaNesting, 1);
  *nesting = (PvaNesting){g_array_new(FALSE, FALSE, sizeof(PvaItem)), g_array_new(FALSE, FALSE, sizeof(PvaInstance)),
                          g_array_new(FALSE, TRUE, sizeof(guint32)),  pva_nones_new(graph->nodes->len),
                          pva_nones_new(graph->nodes->len),           pva_strings_new()};
  for (guint32 i = 0; i < graph->nodes->len; i++) {
    guint32 node = graph->members[i];
    nesting->position[node] = i - pva_graph_computation(graph, pva_graph_node(graph, node)->computation)->members.first;
  }
  g_autofree guint8 *directions = find_directions(merge);
  g_autofree guint8 *has_appeared = g_new0(guint8, graph->computations->len + 1);
  Builder b = {graph, grouping, nesting, directions, has_appeared};
  open_item(&b, (Level){PVA_NONE, PVA_NONE}, PVA_ITEM_COMPUTATION, _("Whole graph"), PVA_DIRECTION_NONE);
  if (graph->entry != PVA_NONE)
    fill_instance(&b, 0, add_instance(&b, graph->entry, PVA_NONE, PVA_CALL_FUNCTION), FALSE);
  for (guint32 id = 0; id < graph->computations->len; id++)
    if (!has_appeared[id] && pva_graph_computation(graph, id)->caller == PVA_NONE)
      fill_instance(&b, 0, add_instance(&b, id, PVA_NONE, PVA_CALL_FUNCTION), TRUE);
  close_item(&b, 0);
  return nesting;
}

void pva_nesting_free(PvaNesting *nesting) {
  g_array_unref(nesting->items);
  g_array_unref(nesting->instances);
  g_array_unref(nesting->slots);
  g_free(nesting->position);
  g_free(nesting->first_item);
  pva_strings_free(nesting->strings);
  g_free(nesting);
}
