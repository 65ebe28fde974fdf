#include "pva/analysis/graph/costs.h"

#include "pva/analysis/graph/off-tile.h"
#include "pva/analysis/operations/operations.h"
#include "pva/analysis/program/times.h"

static void set_own(gint64 *costs, const PvaNode *node, const PvaOperations *operations) {
  const PvaOperation *operation = pva_operations_find(operations, node->context);
  costs[PVA_METRIC_FLOPS] = pva_workload_total(operations ? operations->workload : NULL, node, node->flops);
  costs[PVA_METRIC_OUTPUT] = node->output_bytes;
  if (!operation || operation->context != node->context)
    return;
  costs[PVA_METRIC_TIME] = operation->cost.time;
  costs[PVA_METRIC_ESTIMATE] = operation->cost.estimated;
  costs[PVA_METRIC_FLOPS] = operation->cost.flops;
  costs[PVA_METRIC_MEMORY] = operation->cost.memory_bytes;
  costs[PVA_METRIC_CODE] = operation->cost.code_bytes;
}

/* By instance: whether its cost is added to its caller's. */
static guint8 *find_counted(const PvaDiagram *diagram, guint side) {
  const PvaNesting *nesting = diagram->nesting;
  guint8 *is_counted = g_new0(guint8, nesting->instances->len + 1);
  g_autofree guint8 *is_seen = g_new0(guint8, diagram->merge->whole->computations->len + 1);
  for (guint32 id = 0; id < nesting->instances->len; id++) {
    const PvaInstance *instance = pva_nesting_instance(nesting, id);
    if (instance->kind < PVA_CALL_BODY || is_seen[instance->computation] ||
        (instance->caller != PVA_NONE && !pva_diagram_has(diagram, side, instance->caller)))
      continue;
    is_counted[id] = is_seen[instance->computation] = TRUE;
  }
  return is_counted;
}

static gint64 *costs_of_node(PvaDiagram *diagram, guint side, guint32 node) {
  return diagram->sums[diagram->nesting->first_item[diagram->merge->to_whole[side][node]]].costs[side];
}

/* Where compute sets have no estimates, those of the exchanges alone would pass for the operations'. */
static void set_step_costs(PvaDiagram *diagram, guint side) {
  const PvaGraph *graph = diagram->merge->sides[side];
  const PvaTreeTimes *times = graph->steps->len ? pva_report_tree_times(diagram->reports[side], NULL) : NULL;
  for (guint i = 0; times && i < graph->steps->len; i++) {
    PvaNodeStep step = g_array_index(graph->steps, PvaNodeStep, i);
    const PvaProgramCost *cost = &times->costs->programs[step.program];
    gint64 *costs = costs_of_node(diagram, side, step.node);
    costs[PVA_METRIC_TIME] = pva_add(costs[PVA_METRIC_TIME], times->times[step.program].self);
    costs[PVA_METRIC_FLOPS] = pva_add(costs[PVA_METRIC_FLOPS], pva_multiply(cost->own.flops, cost->passes));
    costs[PVA_METRIC_CODE] = pva_add(costs[PVA_METRIC_CODE], cost->own.code_bytes);
    if (!times->costs->lacks_set_estimates)
      costs[PVA_METRIC_ESTIMATE] = pva_add(costs[PVA_METRIC_ESTIMATE], pva_multiply(cost->own.estimated, cost->passes));
  }
  for (guint32 id = 0; id < graph->nodes->len; id++)
    costs_of_node(diagram, side, id)[PVA_METRIC_MEMORY] = pva_graph_node(graph, id)->output_bytes;
}

static void set_serialized_costs(PvaDiagram *diagram, guint side) {
  const PvaGraph *graph = diagram->merge->sides[side];
  const PvaOffTile *off_tile = pva_report_off_tile(diagram->reports[side], NULL);
  for (guint32 id = 0; off_tile && id < graph->nodes->len; id++) {
    const PvaNode *node = pva_graph_node(graph, id);
    costs_of_node(diagram, side, id)[PVA_METRIC_TENSOR_SIZE] = node->output_bytes;
    if (node->vertex_set != PVA_NONE)
      costs_of_node(diagram, side, id)[PVA_METRIC_OFF_TILE] = pva_off_tile_bytes(off_tile, node->vertex_set);
  }
}

gboolean pva_diagram_add_costs(PvaDiagram *diagram, guint side, GError **error) {
  PvaReport *report = diagram->reports[side];
  gboolean has_tensors = pva_graph_source_has_tensors(diagram->source);
  const PvaOperations *operations =
      has_tensors ? NULL : pva_report_operations(report, pva_graph_source_layer(diagram->source), NULL);
  if (diagram->source == PVA_GRAPH_SERIALIZED)
    set_serialized_costs(diagram, side);
  else if (has_tensors)
    set_step_costs(diagram, side);
  g_autofree guint8 *is_counted = find_counted(diagram, side);
  g_autofree guint8 *lacks_flops = g_new0(guint8, pva_diagram_count(diagram) + 1);
  for (guint32 id = 1; id < pva_diagram_count(diagram); id++)
    if (!has_tensors && pva_diagram_node(diagram, side, id)) {
      set_own(diagram->sums[id].costs[side], pva_diagram_node(diagram, side, id), operations);
      lacks_flops[id] =
          operations && operations->workload && diagram->sums[id].costs[side][PVA_METRIC_FLOPS] == PVA_MISSING;
    }
  for (guint32 id = pva_diagram_count(diagram); id-- > 1;) {
    const PvaItem *item = pva_diagram_item(diagram, id);
    gint64 *above = diagram->sums[item->parent].costs[side];
    if (!is_counted[item->instance] && pva_nesting_instance(diagram->nesting, item->instance)->caller == item->parent)
      continue;
    for (guint metric = 0; metric < PVA_N_METRICS; metric++)
      above[metric] = pva_add(above[metric], diagram->sums[id].costs[side][metric]);
    lacks_flops[item->parent] |= lacks_flops[id];
    if (lacks_flops[item->parent] && above[PVA_METRIC_FLOPS] == 0)
      above[PVA_METRIC_FLOPS] = PVA_MISSING;
  }
  return operations || !g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error);
}

static const struct {
  const char *title;
  const char *change_title;
  PvaUnit unit;
} metrics[PVA_N_METRICS + 1] = {
    {N_("Measured cycles"), N_("Change in measured cycles"), PVA_UNIT_CYCLES},
    {N_("Estimated cycles"), N_("Change in estimated cycles"), PVA_UNIT_CYCLES},
    {N_("FLOPs"), N_("Change in FLOPs"), PVA_UNIT_FLOPS},
    {N_("Memory"), N_("Change in memory"), PVA_UNIT_BYTES},
    {N_("Code size"), N_("Change in code size"), PVA_UNIT_BYTES},
    {N_("Output size"), N_("Change in output size"), PVA_UNIT_BYTES},
    {N_("Bytes off the tile"), N_("Change in bytes off the tile"), PVA_UNIT_BYTES},
    {N_("Tensor size"), N_("Change in tensor size"), PVA_UNIT_BYTES},
    {N_("Measured time"), N_("Change in measured time"), PVA_UNIT_NANOSECONDS},
};

/* The index in `metrics`, whose extra last entry is for time in nanoseconds. */
static guint entry_of(const PvaDiagram *diagram, PvaMetric metric) {
  gboolean has_clock = diagram->reports[0] && pva_report_target(diagram->reports[0])->time_unit == PVA_UNIT_NANOSECONDS;
  return metric == PVA_METRIC_TIME && has_clock ? PVA_N_METRICS : metric;
}

const char *pva_metric_title(const PvaDiagram *diagram, PvaMetric metric) {
  return _(metrics[entry_of(diagram, metric)].title);
}

PvaUnit pva_metric_unit(const PvaDiagram *diagram, PvaMetric metric) {
  return metrics[entry_of(diagram, metric)].unit;
}

gboolean pva_metric_is_recorded(const PvaDiagram *diagram, PvaMetric metric) {
  return diagram->sums[0].costs[0][metric] > 0 || diagram->sums[0].costs[1][metric] > 0;
}

static gboolean is_on_both_sides(const PvaDiagram *diagram, PvaMetric metric) {
  return pva_metric_is_recorded(diagram, metric) && diagram->sums[0].costs[0][metric] != PVA_MISSING &&
         diagram->sums[0].costs[1][metric] != PVA_MISSING;
}

guint pva_shadings_list(const PvaDiagram *diagram, PvaShading shadings[PVA_MAX_SHADINGS]) {
  guint count = 0;
  PvaMetric shared = 0;
  PvaMetric last = diagram->source == PVA_GRAPH_SERIALIZED ? PVA_METRIC_TENSOR_SIZE : PVA_METRIC_OUTPUT;
  while (shared < last && !is_on_both_sides(diagram, shared))
    shared++;
  if (diagram->merge->n_sides == 2)
    shadings[count++] = (PvaShading){PVA_SHADE_MARKS, shared};
  for (PvaMetric metric = 0; metric < PVA_N_METRICS; metric++)
    if (pva_metric_is_recorded(diagram, metric))
      shadings[count++] = (PvaShading){PVA_SHADE_COST, metric};
  for (PvaMetric metric = 0; metric < PVA_N_METRICS; metric++)
    if (is_on_both_sides(diagram, metric))
      shadings[count++] = (PvaShading){PVA_SHADE_CHANGE, metric};
  shadings[count] = (PvaShading){PVA_SHADE_NOTHING, count ? shadings[0].metric : 0};
  return count + 1;
}

const char *pva_shading_title(const PvaDiagram *diagram, PvaShading shading) {
  if (shading.kind == PVA_SHADE_NOTHING || shading.kind == PVA_SHADE_MARKS)
    return shading.kind == PVA_SHADE_MARKS ? _("Added and removed") : _("No colour");
  guint entry = entry_of(diagram, shading.metric);
  return _(shading.kind == PVA_SHADE_COST ? metrics[entry].title : metrics[entry].change_title);
}

/* An item that a side lacks costs 0 there. */
static gint64 cost_or_nothing(const PvaDiagram *diagram, guint side, guint32 item, PvaMetric metric) {
  return pva_diagram_has(diagram, side, item) ? diagram->sums[item].costs[side][metric] : 0;
}

gint64 pva_shading_value(const PvaDiagram *diagram, PvaShading shading, guint side, guint32 item) {
  if (shading.kind != PVA_SHADE_CHANGE)
    return diagram->sums[item].costs[side][shading.metric];
  return pva_subtract(cost_or_nothing(diagram, 1, item, shading.metric),
                      cost_or_nothing(diagram, 0, item, shading.metric));
}

guint32 pva_shading_peak(const PvaDrawing *drawing, PvaShading shading, gint64 *extreme) {
  guint32 peak = PVA_NONE;
  *extreme = 0;
  for (guint32 id = 1; id < drawing->boxes->len; id++)
    for (guint side = 0; !pva_drawing_box(drawing, id)->is_open && side < drawing->diagram->merge->n_sides; side++) {
      gint64 value = pva_shading_value(drawing->diagram, shading, side, pva_drawing_box(drawing, id)->item);
      if (value != PVA_MISSING && ABS(value) > *extreme) {
        *extreme = ABS(value);
        peak = id;
      }
    }
  return peak;
}
