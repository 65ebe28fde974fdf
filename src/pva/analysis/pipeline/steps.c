#include "pva/analysis/pipeline/steps.h"

#include "pva/analysis/pipeline/layer-graph.h"
#include "pva/analysis/pipeline/program-times.h"
#include "pva/analysis/program/costs.h"
#include "pva/analysis/program/workload.h"
#include "pva/model/debug/describe.h"
#include "pva/model/graph/scope.h"

/* What JAX adds to the scopes within a loop. */
#define BODY_SCOPE "while/body"

guint32 pva_layers_add_group(PvaLayers *layers, const char *scope, gint64 count, gint64 carried_bytes) {
  PvaLayerGroup group = {pva_strings_keep(layers->strings, scope), {0, MIN(count, PVA_MAX_LAYERS + 1)}, carried_bytes};
  group.forward_program = group.backward_program = PVA_NONE;
  return g_array_append_val(layers->groups, group)->len - 1;
}

/* A loop of the backward pass goes with the forward loop of as many rounds, and if several have, of the same scope. */
static guint32 find_loop_group(Survey *survey, const PvaNode *node, guint32 outer) {
  PvaLayers *layers = survey->layers;
  gint64 carried_bytes;
  gint64 count = pva_count_layers_in_loop(layers, node, survey->weight_sizes, &carried_bytes);
  if (count == 0)
    return PVA_NONE;
  /* A loop that the compiler made has no name, and so the scope of its body. */
  g_autofree char *scope = g_strdup(pva_graph_text(layers->graph, node->scope));
  if (outer == PVA_NONE && g_str_has_suffix(scope, BODY_SCOPE))
    scope[MAX(strlen(scope), sizeof BODY_SCOPE) - sizeof BODY_SCOPE] = 0;
  gboolean is_backward = node->direction == PVA_DIRECTION_BACKWARD;
  guint32 found = is_backward ? PVA_NONE : pva_layers_add_group(layers, scope, count, carried_bytes);
  for (guint32 g = 0; is_backward && g < layers->groups->len; g++)
    if (pva_group_size(pva_layers_group(layers, g)) == count &&
        (found == PVA_NONE || g_str_equal(pva_layers_group(layers, g)->scope, scope)))
      found = g;
  if (found == PVA_NONE)
    return found;
  g_ptr_array_set_size(survey->peeled, (int)layers->groups->len);
  if (count != layers->programs->programs[node->program].repeat_count && !survey->peeled->pdata[found])
    survey->peeled->pdata[found] = g_strconcat(scope, *scope ? "/" : "", BODY_SCOPE, NULL);
  survey->first_loops[is_backward] = MIN(survey->first_loops[is_backward], survey->steps->len);
  survey->last_loops[is_backward] = survey->steps->len;
  return found;
}

static void rejoin_peeled_rounds(Survey *survey) {
  for (guint32 g = 0; g < survey->peeled->len; g++)
    for (guint32 n = 0; survey->peeled->pdata[g] && n < survey->steps->len; n++) {
      Step *step = step_at(survey, n);
      if (step->loop == PVA_NONE &&
          g_str_has_prefix(pva_strings_get(survey->layers->strings, step->scope), survey->peeled->pdata[g]))
        step->loop = g;
    }
}

static void name_step(const Survey *survey, Step *step, const PvaNode *node) {
  const PvaPrograms *programs = survey->layers->programs;
  const PvaProgram *program = &programs->programs[step->program];
  step->computes = program->type == PVA_PROGRAM_ON_TILE_EXECUTE;
  if (node) {
    step->scope = pva_strings_add(survey->layers->strings, pva_graph_text(survey->layers->graph, node->scope));
    step->direction = node->direction;
  } else if (step->computes) {
    const char *title = pva_programs_title(programs, step->program);
    const char *path = pva_debug_scope(survey->debug, program->context);
    path = path && strchr(path, '/') ? path : title;
    g_autofree char *scope = pva_scope_from_name(path, &step->direction);
    step->scope = pva_text_matches(path, "stash") ? 0 : pva_strings_add(survey->layers->strings, scope);
    if (pva_text_matches(path, "grad") || pva_text_matches(title, "grad"))
      step->direction = PVA_DIRECTION_BACKWARD;
  }
}

static void walk(Survey *survey, guint32 id, guint32 loop, guint32 outer) {
  const PvaPrograms *programs = survey->layers->programs;
  if (id == PVA_NONE || survey->is_seen[id])
    return;
  survey->is_seen[id] = TRUE;
  const PvaProgram *program = &programs->programs[id];
  const PvaNode *node = pva_graph_find_program(survey->layers->graph, id);
  loop = node && loop == PVA_NONE ? find_loop_group(survey, node, outer) : loop;
  Step step = {id, .loop = loop, .outer = outer, .time = PVA_MISSING, .flops = PVA_MISSING};
  name_step(survey, &step, node);
  g_array_append_val(survey->steps, step);
  if (loop == PVA_NONE && outer == PVA_NONE && program->repeat_count > 1)
    outer = id;
  for (guint32 n = 0; n < pva_program_n_below(program); n++)
    walk(survey, pva_program_below(programs, program, n), loop, outer);
}

/* Poplar's exchange serves the compute set that follows it. */
static void name_exchanges(const Survey *survey) {
  const Step *next = NULL;
  for (guint32 n = survey->steps->len; n-- > 0;) {
    Step *step = step_at(survey, n);
    next = step->computes ? step : next;
    if (next && survey->layers->programs->programs[step->program].type == PVA_PROGRAM_DO_EXCHANGE) {
      step->scope = next->scope;
      step->direction = next->direction;
    }
  }
}

static void read_costs(Survey *survey) {
  PvaLayers *layers = survey->layers;
  const PvaWorkload *workload = layers->graph ? pva_report_workload(survey->report) : NULL;
  const PvaCosts *costs = layers->graph ? NULL : pva_report_costs(survey->report, NULL);
  g_autofree gint64 *measured = pva_measure_programs(survey->report, layers->programs, layers->graph != NULL);
  gboolean has_estimates = FALSE;
  gboolean has_flops = FALSE;
  for (guint32 n = 0; n < survey->steps->len; n++) {
    Step *step = step_at(survey, n);
    const PvaNode *node = pva_graph_find_program(layers->graph, step->program);
    const PvaProgramCost *cost = costs ? &costs->programs[step->program] : NULL;
    step->flops = node   ? pva_workload_total(workload, node, node->flops)
                  : cost ? pva_multiply(cost->own.flops, cost->passes)
                         : PVA_MISSING;
    if (cost && (step->computes || layers->programs->programs[step->program].type == PVA_PROGRAM_DO_EXCHANGE))
      step->time = pva_multiply(cost->own.estimated, cost->passes);
    step->weight = 1 + (double)MAX(step->flops > 0 ? step->flops : step->time, 0);
    has_estimates |= costs && step->computes && step->time > 0 && !costs->lacks_set_estimates;
    has_flops |= step->flops > 0;
    layers->lacks_flops |= step->computes && step->flops == PVA_MISSING;
  }
  layers->is_measured = measured != NULL;
  layers->unit = measured || has_estimates ? pva_report_target(survey->report)->time_unit
                 : has_flops               ? PVA_UNIT_FLOPS
                                           : PVA_UNIT_BYTES;
  for (guint32 n = 0; n < survey->steps->len; n++) {
    Step *step = step_at(survey, n);
    step->time = measured ? measured[step->program] : has_estimates ? step->time : step->flops;
  }
}

/* The optimiser is no part of the forward pass: it comes after most of the backward pass, and JAX does not mark it. */
static void find_forward_pass(Survey *survey) {
  double backward = 0;
  gboolean is_marked = FALSE;
  for (guint32 n = 0; n < survey->steps->len; n++) {
    const Step *step = step_at(survey, n);
    backward += step->computes && step->direction == PVA_DIRECTION_BACKWARD ? step->weight : 0;
    is_marked |= step->direction == PVA_DIRECTION_FORWARD;
  }
  survey->layers->is_training = backward > 0;
  double passed = 0;
  for (guint32 n = 0; n < survey->steps->len && 2 * passed <= backward; n++) {
    const Step *step = step_at(survey, n);
    passed += step->computes && step->direction == PVA_DIRECTION_BACKWARD ? step->weight : 0;
    survey->layers->is_forward[step->program] =
        step->direction == (is_marked && backward > 0 ? PVA_DIRECTION_FORWARD : PVA_DIRECTION_NONE) ||
        (backward == 0 && step->direction == PVA_DIRECTION_FORWARD);
  }
}

void pva_survey_steps(Survey *survey) {
  const PvaPrograms *programs = survey->layers->programs;
  for (guint i = 0; i < programs->controls->len; i++)
    walk(survey, g_array_index(programs->controls, guint32, i), PVA_NONE, PVA_NONE);
  rejoin_peeled_rounds(survey);
  name_exchanges(survey);
  read_costs(survey);
  find_forward_pass(survey);
}
