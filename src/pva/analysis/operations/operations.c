#include "pva/analysis/operations/layers.h"
#include "pva/analysis/operations/trace-layers.h"
#include "pva/analysis/program/times.h"
#include "pva/base/names.h"
#include "pva/io/path.h"
#include "pva/model/debug/describe.h"
#include "pva/model/figures.h"
#include "pva/model/graph/scope.h"
#include "pva/model/tensors.h"

static const PvaOperationCost unknown_cost = PVA_UNKNOWN_COST;

void pva_operation_cost_add(PvaOperationCost *sum, const PvaOperationCost *more) {
  *sum = (PvaOperationCost){pva_add(sum->code_bytes, more->code_bytes),
                            pva_add(sum->estimated, more->estimated),
                            pva_add(sum->time, more->time),
                            pva_add(sum->flops, more->flops),
                            pva_add(sum->memory_bytes, more->memory_bytes),
                            pva_add(sum->n_steps, more->n_steps),
                            pva_add(sum->bytes_accessed, more->bytes_accessed),
                            sum->lacks_flops || more->lacks_flops,
                            sum->lacks_bytes_accessed || more->lacks_bytes_accessed};
  if (sum->lacks_flops && sum->flops == 0)
    sum->flops = PVA_MISSING;
  if (sum->lacks_bytes_accessed && sum->bytes_accessed == 0)
    sum->bytes_accessed = PVA_MISSING;
}

guint32 pva_operations_index(const PvaOperations *operations, guint32 context) {
  for (; context; context = pva_debug_parent(operations->debug, context)) {
    gpointer found = g_hash_table_lookup(operations->by_context, GUINT_TO_POINTER(context));
    if (found)
      return GPOINTER_TO_UINT(found) - 1;
  }
  return operations->n_operations;
}

const PvaOperation *pva_operations_find(const PvaOperations *operations, guint32 context) {
  guint32 index = operations ? pva_operations_index(operations, context) : 0;
  return operations && index < operations->n_operations ? &operations->operations[index] : NULL;
}

PvaLink pva_operation_link(const PvaOperation *operation) {
  if (operation->context)
    return PVA_LINK(CONTEXT, operation->context);
  if (operation->events.executions)
    return PVA_LINK(TRACE_STEP, operation->events.longest_step);
  return operation->program == PVA_NONE ? PVA_NO_LINK : PVA_LINK(PROGRAM, operation->program);
}

typedef struct {
  PvaReport *report;
  const PvaIdSet *tiles;
  const PvaTreeTimes *tree_times; /* NULL without programs */
  const PvaGraph *graph;          /* may be NULL */
  PvaOperations *result;
  GArray *found; /* PvaOperation */
} Survey;

static void add_operation(Survey *survey, guint32 context, const char *name, const char *type, const char *scope,
                          PvaDirection direction) {
  PvaStrings *strings = survey->result->strings;
  guint64 key = pva_key_mix(pva_name_key(name), pva_text_key(type));
  gboolean is_scoped = pva_scope_identifies(type);
  key = is_scoped ? pva_key_mix(key, pva_name_key(scope)) : key;
  PvaOperation operation = {context,
                            PVA_NONE,
                            pva_strings_keep(strings, name),
                            pva_strings_keep(strings, type),
                            pva_strings_keep(strings, scope),
                            is_scoped ? pva_key_mix(key, direction) : key,
                            key,
                            unknown_cost};
  g_array_append_val(survey->found, operation);
}

static void add_call(Survey *survey, guint32 context, const PvaNode *node) {
  const PvaDebug *debug = survey->result->debug;
  PvaDirection direction = node ? node->direction : PVA_DIRECTION_NONE;
  g_autofree char *scope = node ? g_strdup(pva_graph_text(survey->graph, node->scope))
                                : pva_scope_from_name(pva_debug_scope(debug, context), &direction);
  add_operation(survey, context, pva_debug_title(debug, context), pva_debug_get(debug, context).op_type, scope,
                direction);
  g_hash_table_insert(survey->result->by_context, GUINT_TO_POINTER(context), GUINT_TO_POINTER(survey->found->len));
}

static void find_calls(Survey *survey) {
  const PvaDebug *debug = survey->result->debug;
  guint32 layer = pva_debug_find_layer(debug, survey->result->layer);
  g_autofree guint8 *is_call = g_new0(guint8, debug->kinds->len + 1);
  for (guint i = 1; i < debug->kinds->len; i++) {
    const PvaContextKind *kind = &g_array_index(debug->kinds, PvaContextKind, i);
    is_call[i] = kind->layer == layer && pva_kind_is_call(debug, kind);
  }
  /* TensorFlow repeats an op's context for each of its instructions. */
  gboolean repeats = g_str_equal(survey->result->layer, "xla_op");
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint32 context = 1; context < debug->n_contexts; context++) {
    if (!is_call[debug->kind[context]])
      continue;
    const char *name = repeats ? pva_debug_get(debug, context).op_name : NULL;
    gpointer earlier = name ? g_hash_table_lookup(by_name, name) : NULL;
    if (earlier) {
      g_hash_table_insert(survey->result->by_context, GUINT_TO_POINTER(context), earlier);
      continue;
    }
    const PvaNode *node = pva_graph_find_context(survey->graph, context);
    guint32 outer = debug->parent[context];
    while (outer && !is_call[debug->kind[outer]])
      outer = debug->parent[outer];
    if (!node && outer)
      continue;
    add_call(survey, context, node);
    if (name)
      g_hash_table_insert(by_name, (gpointer)name, GUINT_TO_POINTER(survey->found->len));
  }
}

/* A program without a context of its own belongs with the one that holds it. */
static void assign_by_context(Survey *survey) {
  const PvaPrograms *programs = survey->tree_times->programs;
  PvaOperations *result = survey->result;
  for (guint32 position = programs->n_programs; position-- > 0;) {
    guint32 id = survey->tree_times->costs->order[position];
    const PvaProgram *program = &programs->programs[id];
    guint32 index = pva_operations_index(result, program->context);
    if (index == result->n_operations && program->compute_set != PVA_NONE)
      index = pva_operations_index(result, programs->compute_sets[program->compute_set].context);
    if (index == result->n_operations && !program->context && program->parent != PVA_NONE)
      index = result->of_program[program->parent];
    result->of_program[id] = index;
  }
}

/* "cs12_layer_0/dense/ExchangePre" serves the compute set "layer_0/dense". */
static char *step_name(const PvaPrograms *programs, guint32 id) {
  g_autofree char *stem = pva_name_stem(pva_programs_title(programs, id));
  return g_strdup(g_str_has_prefix(stem, "cs_") ? stem + 3 : g_str_has_prefix(stem, "copy_") ? stem + 5 : stem);
}

static void assign_by_name(Survey *survey) {
  const PvaPrograms *programs = survey->tree_times->programs;
  g_autoptr(GHashTable) indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  guint32 *of_program = survey->result->of_program;
  for (guint32 id = 0; id < programs->n_programs; id++) {
    of_program[id] = PVA_NONE;
    if (pva_program_n_below(&programs->programs[id]) > 0 || programs->programs[id].type == PVA_PROGRAM_SEQUENCE)
      continue;
    g_autofree char *name = step_name(programs, id);
    g_autofree char *label = g_strconcat(pva_programs_type_name(programs, id), " ", name, NULL);
    if (!g_hash_table_contains(indices, label)) {
      PvaDirection direction = PVA_DIRECTION_NONE;
      g_autofree char *scope = pva_scope_from_name(name, &direction);
      g_hash_table_insert(indices, g_strdup(label), GUINT_TO_POINTER(survey->found->len));
      add_operation(survey, 0, name, pva_programs_type_name(programs, id), scope, direction);
    }
    of_program[id] = GPOINTER_TO_UINT(g_hash_table_lookup(indices, label));
  }
  for (guint32 id = 0; id < programs->n_programs; id++)
    of_program[id] = MIN(of_program[id], survey->found->len);
}

static void charge_programs(Survey *survey) {
  const PvaTreeTimes *tree_times = survey->tree_times;
  PvaOperations *result = survey->result;
  for (guint32 id = 0; id < result->n_programs; id++) {
    const PvaProgramCost *cost = &tree_times->costs->programs[id];
    PvaOperation *operation = &result->operations[result->of_program[id]];
    gboolean is_step = pva_program_n_below(&tree_times->programs->programs[id]) == 0;
    pva_operation_cost_add(
        &operation->cost, &(PvaOperationCost){cost->own.code_bytes, pva_multiply(cost->own.estimated, cost->passes),
                                              tree_times->times[id].self,
                                              survey->graph ? PVA_MISSING : pva_multiply(cost->own.flops, cost->passes),
                                              PVA_MISSING, is_step, PVA_MISSING});
    if (result->of_program[id] < result->n_operations)
      operation->program = MIN(operation->program, id);
  }
  PvaOperationCost *rest = &result->operations[result->n_operations].cost;
  for (guint32 type = 0; type < tree_times->programs->n_vertex_types; type++)
    rest->code_bytes = pva_add(
        rest->code_bytes, pva_report_sum_figure(survey->report, PVA_FIGURE_VERTEX_CODE_BYTES, type, survey->tiles));
  result->n_overflows = tree_times->n_overflows;
  result->lacks_set_estimates = tree_times->costs->lacks_set_estimates;
}

static void charge_nodes(Survey *survey) {
  PvaOperations *result = survey->result;
  for (guint32 id = 0; id < survey->graph->nodes->len; id++) {
    const PvaNode *node = pva_graph_node(survey->graph, id);
    if (result->workload ? node->program == PVA_NONE
                         : pva_graph_computation(survey->graph, node->computation)->is_inner)
      continue;
    guint32 index = node->program < result->n_programs ? result->of_program[node->program]
                                                       : pva_operations_index(result, node->context);
    PvaOperationCost cost = unknown_cost;
    cost.flops = pva_workload_total(result->workload, node, node->flops);
    cost.bytes_accessed = pva_workload_total(result->workload, node, node->bytes_accessed);
    cost.lacks_flops = cost.flops == PVA_MISSING;
    cost.lacks_bytes_accessed = cost.bytes_accessed == PVA_MISSING;
    pva_operation_cost_add(&result->operations[index].cost, &cost);
  }
}

static void charge_tensors(Survey *survey) {
  const PvaTensors *tensors = pva_report_tensors(survey->report, NULL);
  gboolean has_tiles = pva_report_has(survey->report, PVA_HAS_TILES);
  const PvaIdSet *tiles = has_tiles ? survey->tiles : NULL;
  const PvaLiveness *liveness = tensors && tiles ? pva_report_liveness(survey->report, NULL) : NULL;
  g_autofree gint64 *on_tiles =
      liveness ? pva_tensors_live_bytes(tensors, liveness, tiles, PVA_NONE, PVA_ANY_LIVE) : NULL;
  /* Devices without tiles all hold the same, and the other figures are of one of them. */
  guint32 n_copies = has_tiles ? 1 : pva_report_target(survey->report)->n_devices;
  for (guint32 id = 0; tensors && (on_tiles || !tiles) && id < tensors->tensors->len; id++) {
    const PvaTensor *tensor = &g_array_index(tensors->tensors, PvaTensor, id);
    PvaOperationCost *cost = &survey->result->operations[pva_operations_index(survey->result, tensor->context)].cost;
    cost->memory_bytes = pva_add(cost->memory_bytes, on_tiles ? on_tiles[id] : tensor->bytes / n_copies);
  }
}

/* Sums the total. A figure that any operation has becomes 0, not missing, in the others. */
static void sum_total(PvaOperations *result) {
  PvaOperationCost *total = &result->total;
  *total = unknown_cost;
  for (guint32 i = 0; i <= result->n_operations; i++)
    pva_operation_cost_add(total, &result->operations[i].cost);
  PvaOperationCost zero = {pva_multiply(total->code_bytes, 0),    pva_multiply(total->estimated, 0),
                           pva_multiply(total->time, 0),          pva_multiply(total->flops, 0),
                           pva_multiply(total->memory_bytes, 0),  pva_multiply(total->n_steps, 0),
                           pva_multiply(total->bytes_accessed, 0)};
  for (guint32 i = 0; i <= result->n_operations; i++)
    pva_operation_cost_add(&result->operations[i].cost, &zero);
}

/* The time of a loop or a call counts towards the operations in it, so its own is missing. */
static void blank_loops(Survey *survey) {
  for (guint32 i = 0; i < survey->result->n_operations; i++) {
    PvaOperation *operation = &survey->result->operations[i];
    if (operation->cost.n_steps == 0 && operation->cost.time == 0)
      operation->cost.time = PVA_MISSING;
  }
}

/* An operation whose compute sets have no estimate does not take 0 cycles. */
static void blank_estimates(Survey *survey) {
  for (guint32 id = 0; id < survey->result->n_programs; id++) {
    PvaOperationCost *cost = &survey->result->operations[survey->result->of_program[id]].cost;
    if (cost->estimated == 0 && survey->tree_times->programs->programs[id].compute_set != PVA_NONE &&
        survey->tree_times->costs->programs[id].own.estimated == PVA_MISSING)
      cost->estimated = PVA_MISSING;
  }
}

/* Poplar's own contexts mostly have no name but their type. Such an operation goes by that of its first step. */
static void name_by_steps(Survey *survey) {
  const PvaPrograms *programs = survey->tree_times->programs;
  PvaOperations *result = survey->result;
  for (int wants_set = TRUE; wants_set >= FALSE; wants_set--)
    for (guint32 id = 0; id < result->n_programs; id++) {
      PvaOperation *operation = &result->operations[result->of_program[id]];
      if (!programs->programs[id].name || (wants_set && programs->programs[id].compute_set == PVA_NONE) ||
          g_strcmp0(operation->name, operation->type) != 0)
        continue;
      g_autofree char *name = step_name(programs, id);
      operation->name = pva_strings_keep(result->strings, name);
      operation->undirected_key = operation->key = pva_key_mix(operation->key, pva_name_key(name));
    }
}

static PvaOperations *operations_new(PvaReport *report, const char *layer, const PvaIdSet *tiles, GError **error) {
  const char *path = pva_report_overview(report)->path;
  guint n_outages = pva_path_count_outages(path);
  GCancellable *cancellable = pva_report_cancellable(report);
  g_autoptr(PvaOperations) result = g_atomic_rc_box_new0(PvaOperations);
  result->strings = pva_strings_new();
  result->layer = pva_strings_keep(result->strings, layer);
  result->by_context = g_hash_table_new(NULL, NULL);
  if (pva_is_trace_layer(report, layer))
    return pva_fill_trace_layer(result, report, tiles, error) ? g_steal_pointer(&result) : NULL;
  g_autoptr(PvaTreeTimes) tree_times = NULL;
  gboolean by_name = g_str_equal(layer, PVA_STEPS_LAYER);
  if ((by_name || pva_report_has(report, PVA_HAS_PROGRAMS)) && !(tree_times = pva_tree_times_for(report, tiles, error)))
    return NULL;
  result->workload = pva_report_workload(report);
  result->n_programs = tree_times ? tree_times->programs->n_programs : 0;
  result->of_program = g_new0(guint32, result->n_programs + 1);
  if (!by_name && !(result->debug = pva_report_debug(report, error)))
    return NULL;
  Survey survey = {report,     tiles,
                   tree_times, pva_report_graph(report, NULL),
                   result,     g_array_new(FALSE, FALSE, sizeof(PvaOperation))};
  (by_name ? assign_by_name : find_calls)(&survey);
  result->n_operations = survey.found->len;
  add_operation(&survey, 0, _("(no operation)"), NULL, "", PVA_DIRECTION_NONE);
  result->operations = (PvaOperation *)g_array_free(survey.found, FALSE);
  if (tree_times && !by_name)
    assign_by_context(&survey);
  if (tree_times && g_str_equal(layer, "poplar"))
    name_by_steps(&survey);
  if (tree_times)
    charge_programs(&survey);
  if (survey.graph)
    charge_nodes(&survey);
  if (!by_name)
    charge_tensors(&survey);
  sum_total(result);
  if (tree_times)
    blank_estimates(&survey);
  if (tree_times && survey.graph)
    blank_loops(&survey);
  /* After a cancellation or a lost connection, optional figures may have been skipped. */
  if (g_cancellable_set_error_if_cancelled(cancellable, error) || !pva_path_check_outages(path, n_outages, error))
    return NULL;
  return g_steal_pointer(&result);
}

static void clear(gpointer data) {
  PvaOperations *operations = data;
  g_free(operations->operations);
  g_free(operations->of_program);
  g_free(operations->of_action);
  g_hash_table_unref(operations->by_context);
  pva_strings_free(operations->strings);
}

void pva_operations_unref(PvaOperations *operations) {
  if (operations)
    g_atomic_rc_box_release_full(operations, clear);
}

static gpointer load_layer(PvaReport *report, const char *layer, GError **error) {
  return operations_new(report, layer, NULL, error);
}

const PvaOperations *pva_report_operations(PvaReport *report, const char *layer, GError **error) {
  static const PvaPart part = {N_("Summing the cost of each operation"), NULL, (GDestroyNotify)pva_operations_unref,
                               load_layer};
  g_autofree char *name = pva_choose_layer(report, layer, error);
  return name ? pva_report_get_keyed(report, &part, name, error) : NULL;
}

PvaOperations *pva_operations_for(PvaReport *report, const char *layer, const PvaIdSet *tiles, GError **error) {
  if (tiles) {
    g_autofree char *name = pva_choose_layer(report, layer, error);
    return name ? operations_new(report, name, tiles, error) : NULL;
  }
  const PvaOperations *operations = pva_report_operations(report, layer, error);
  return operations ? g_atomic_rc_box_acquire((PvaOperations *)operations) : NULL;
}
