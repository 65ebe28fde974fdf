#include "pva/analysis/pipeline/layer-tensors.h"

#include "pva/analysis/graph/sources.h"
#include "pva/analysis/pipeline/layer-graph.h"
#include "pva/analysis/pipeline/schedule.h"
#include "pva/model/debug/describe.h"

typedef struct {
  PvaReport *report;
  const PvaLayers *layers;
  PvaLayersMemory *memory;
  const PvaTensors *tensors;
  const PvaLiveness *liveness;
  const PvaDebug *debug; /* may be NULL */
  PvaHeld *held;
} Assignment;

static guint32 context_of(const Assignment *all, guint32 id) {
  const PvaTensor *tensor = pva_tensors_get(all->tensors, id);
  return tensor ? tensor->context : 0;
}

static gboolean is_named(const Assignment *all, guint32 id, const char *const *words) {
  while (*words && !pva_text_matches(pva_tensors_title(all->tensors, id), *words))
    words++;
  return *words != NULL;
}

static guint32 program_at(const Assignment *all, guint32 step) {
  return MIN(all->liveness->steps[step].program, all->layers->programs->n_programs);
}

static void read_lives(const Assignment *all) {
  const PvaTarget *target = pva_report_target(all->report);
  guint32 n_replicas = all->layers->graph ? 1 : target->n_devices / pva_devices_of_replica(target);
  for (guint32 id = 0; id < all->tensors->tensors->len; id++)
    all->held[id] = (PvaHeld){PVA_NONE, {PVA_NONE, 0}};
  guint n_holdings;
  const PvaHolding *holdings = pva_replica_holdings(all->layers, all->tensors, &n_holdings);
  for (guint i = 0; i < n_holdings; i++) {
    PvaHeld *held = &all->held[holdings[i].tensor];
    guint n_ranges = 0;
    const PvaLiveRange *ranges = pva_liveness_ranges(all->liveness, holdings[i].live_class, &n_ranges);
    held->bytes = pva_add(held->bytes, holdings[i].bytes / n_replicas);
    if (pva_liveness_is_always_live(all->liveness, holdings[i].live_class)) {
      held->kind = PVA_HELD_RESIDENT;
      held->life = (PvaRange){0, all->liveness->n_steps};
    } else if (n_ranges > 0) {
      held->kind = held->kind == PVA_HELD_RESIDENT ? held->kind : PVA_HELD_TEMPORARY;
      held->life =
          (PvaRange){MIN(held->life.first, ranges[0].steps.first), MAX(held->life.end, ranges[n_ranges - 1].steps.end)};
    }
  }
}

/* A loop's variable is several tensors in one memory. The first stands for them all. */
static void join_chains(const Assignment *all) {
  g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
  for (guint32 id = 0; id < all->tensors->tensors->len; id++) {
    const PvaTensor *tensor = pva_tensors_get(all->tensors, id);
    PvaHeld *held = &all->held[id];
    if (!tensor || !tensor->chain || held->kind == PVA_HELD_IGNORED)
      continue;
    PvaHeld *first = g_hash_table_lookup(firsts, GUINT_TO_POINTER(tensor->chain));
    if (!first) {
      g_hash_table_insert(firsts, GUINT_TO_POINTER(tensor->chain), held);
      continue;
    }
    first->life = (PvaRange){MIN(first->life.first, held->life.first), MAX(first->life.end, held->life.end)};
    first->kind = MIN(first->kind, held->kind);
    first->group = MIN(first->group, held->group);
    held->kind = PVA_HELD_IGNORED;
  }
}

/* A training step returns a new value or a gradient of each weight, and none of its batch. */
static GHashTable *list_result_sizes(const PvaGraph *graph) {
  GHashTable *sizes = g_hash_table_new(g_int64_hash, g_int64_equal);
  guint32 root = pva_graph_computation(graph, graph->entry)->root;
  for (guint32 n = 0; root != PVA_NONE && n < pva_node_n_operands(pva_graph_node(graph, root)); n++)
    g_hash_table_add(sizes, (gpointer)&pva_node_operand(graph, pva_graph_node(graph, root), n)->output_bytes);
  return sizes;
}

static gboolean is_read_forward(const PvaLayers *layers, const PvaNode *node) {
  const PvaGraph *graph = layers->graph;
  for (guint32 i = node->outputs.first; i < node->outputs.end; i++) {
    guint32 program = pva_graph_node(graph, pva_graph_edge(graph, graph->outputs[i])->to)->program;
    if (layers->is_forward[MIN(program, layers->programs->n_programs)])
      return TRUE;
  }
  return FALSE;
}

static void assign_by_graph(const Assignment *all) {
  const PvaLayers *layers = all->layers;
  g_autoptr(GHashTable) results = list_result_sizes(layers->graph);
  g_autofree guint8 *is_weight = g_new0(guint8, all->tensors->tensors->len + 1);
  for (guint32 id = 0; id < all->tensors->tensors->len; id++) {
    PvaHeld *held = &all->held[id];
    const PvaNode *node = pva_graph_find_context(layers->graph, pva_debug_maker(all->debug, context_of(all, id)));
    if (!node || node->program == PVA_NONE)
      continue;
    held->group = layers->of_program[node->program];
    is_weight[id] = held->kind == PVA_HELD_RESIDENT && node->kind == PVA_NODE_PARAMETER && layers->is_training &&
                    layers->micro_batches == 1 && g_hash_table_contains(results, &held->bytes) &&
                    is_read_forward(layers, node);
  }
  join_chains(all);
  for (guint32 id = 0; id < all->tensors->tensors->len; id++) {
    PvaHeld *held = &all->held[id];
    /* A result's memory is set aside for the whole run. */
    if (held->kind == PVA_HELD_TEMPORARY && held->life.end == all->liveness->n_steps)
      held->kind = PVA_HELD_RESIDENT;
    if (held->group == PVA_NONE)
      continue;
    guint32 count = pva_group_size(pva_layers_group(layers, held->group));
    held->is_stacked = count > 1 && pva_shape_has_dimension(pva_debug_shape(all->debug, context_of(all, id)), count);
    gint64 *weights = &all->memory->groups[held->group].weights;
    *weights = pva_add(*weights, is_weight[id] ? held->bytes / count : 0);
  }
  pva_find_crossings(layers, all->memory);
}

static PvaHeld *find_weight(const Assignment *all, const PvaGraph *graph, const PvaNode *node) {
  for (guint32 id = 0; id < all->tensors->tensors->len; id++) {
    if (all->held[id].kind != PVA_HELD_RESIDENT)
      continue;
    guint32 context = context_of(all, id);
    while (context && context != node->context)
      context = pva_debug_parent(all->debug, context);
    if (context || g_str_equal(pva_tensors_title(all->tensors, id), pva_graph_text(graph, node->name)))
      return &all->held[id];
  }
  return NULL;
}

/* Only the framework's graph says who reads a weight. */
static void share_by_framework(const Assignment *all) {
  PvaGraphSource source;
  const PvaGraph *graph = pva_graph_choose_source(all->report, "framework", &source, NULL)
                              ? pva_graph_from(all->report, source, NULL)
                              : NULL;
  for (guint32 n = 0; graph && n < graph->nodes->len; n++) {
    const PvaNode *node = pva_graph_node(graph, n);
    if (node->kind != PVA_NODE_PARAMETER)
      continue;
    g_autofree guint8 *reads = g_new0(guint8, all->layers->groups->len + 1);
    for (guint32 i = node->outputs.first; i < node->outputs.end; i++) {
      const PvaNode *user = pva_graph_node(graph, pva_graph_edge(graph, graph->outputs[i])->to);
      reads[MIN(pva_layers_find(all->layers, pva_graph_text(graph, user->scope)), all->layers->groups->len)] = TRUE;
    }
    for (guint32 g = 0, earlier = PVA_NONE; g < all->layers->groups->len; g++) {
      PvaHeld *weight = reads[g] && earlier != PVA_NONE ? find_weight(all, graph, node) : NULL;
      if (weight) {
        weight->group = MIN(weight->group, earlier);
        pva_share_weight(all->layers, all->memory, earlier, g, weight->bytes);
      }
      earlier = reads[g] ? g : earlier;
    }
  }
}

/* Poplar lists no readers. What crosses is a layer's last result, and whatever a later layer is the last to use. */
static void find_crossing_by_lives(const Assignment *all) {
  const PvaLayers *layers = all->layers;
  g_autofree const PvaHeld **outputs = g_new0(const PvaHeld *, layers->n_layers);
  gint64 *crossing = all->memory->crossing;
  for (guint32 id = 0; id < all->tensors->tensors->len; id++) {
    const PvaHeld *held = &all->held[id];
    if (held->kind != PVA_HELD_TEMPORARY || held->group == PVA_NONE || *pva_tensors_title(all->tensors, id) == '<')
      continue;
    guint32 maker = program_at(all, held->life.first);
    guint32 last = layers->of_program[program_at(all, held->life.end - 1)];
    if (!layers->is_forward[maker] || layers->of_program[maker] != held->group)
      continue;
    for (guint32 n = held->group + 1; last != PVA_NONE && n <= last; n++)
      crossing[n] = pva_add(crossing[n], held->bytes);
    if (!outputs[held->group] || held->life.first >= outputs[held->group]->life.first)
      outputs[held->group] = held;
  }
  for (guint32 n = 1; n < layers->n_layers; n++)
    crossing[n] = MAX(crossing[n], outputs[n - 1] ? outputs[n - 1]->bytes : 0);
}

static void assign_by_name(const Assignment *all) {
  static const char *const stashes[] = {"stash", "fifo", NULL};
  static const char *const sums[] = {"accum", "accl___", "grad", NULL};
  static const char *const states[] = {"momentum", "adam", "accl", "optimi", "velocity", NULL};
  static const char *const growing[] = {"ExchangeCode", "controlCode", "vertexInstanceState", "vertexFieldData",
                                        "Descriptor",   "Edge",        "vectorList",          NULL};
  gboolean has_sums = FALSE;
  for (guint32 id = 0; id < all->tensors->tensors->len; id++) {
    PvaHeld *held = &all->held[id];
    held->group = pva_layers_find(all->layers, pva_tensors_title(all->tensors, id));
    if (held->group == PVA_NONE)
      held->group = pva_layers_find(all->layers, pva_debug_scope(all->debug, context_of(all, id)));
    if (held->kind == PVA_HELD_TEMPORARY && held->group == PVA_NONE)
      held->group = all->layers->of_program[program_at(all, held->life.first)];
    if (held->kind != PVA_HELD_RESIDENT)
      continue;
    if (is_named(all, id, stashes))
      held->kind = PVA_HELD_STASH;
    else if (!context_of(all, id) && held->group == PVA_NONE && is_named(all, id, growing))
      held->kind = PVA_HELD_IGNORED;
    has_sums |= held->group != PVA_NONE && is_named(all, id, sums);
  }
  share_by_framework(all);
  find_crossing_by_lives(all);
  for (guint32 id = 0; all->layers->is_training && !has_sums && id < all->tensors->tensors->len; id++) {
    const PvaHeld *held = &all->held[id];
    if (held->kind == PVA_HELD_RESIDENT && held->group != PVA_NONE && !is_named(all, id, states))
      all->memory->groups[held->group].weights = pva_add(all->memory->groups[held->group].weights, held->bytes);
  }
}

PvaHeld *pva_assign_tensors(PvaReport *report, const PvaLayers *layers, PvaLayersMemory *memory) {
  Assignment all = {report,
                    layers,
                    memory,
                    pva_report_tensors(report, NULL),
                    pva_report_liveness(report, NULL),
                    pva_report_debug(report, NULL)};
  all.held = g_new0(PvaHeld, all.tensors->tensors->len + 1);
  read_lives(&all);
  (layers->graph ? assign_by_graph : assign_by_name)(&all);
  return all.held;
}
