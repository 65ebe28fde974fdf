#include "pva/analysis/program/costs.h"

#include "pva/model/figures.h"
#include "pva/model/graph/graph.h"

static gint64 own_control_bytes(const PvaPrograms *programs, const PvaProgram *program) {
  gint64 below = 0;
  for (guint32 i = 0; i < program->n_children; i++)
    below = pva_add(below, programs->programs[pva_programs_child(programs, program, i)].code_bytes);
  return program->code_bytes == PVA_MISSING ? PVA_MISSING : MAX(program->code_bytes - below, 0);
}

static PvaCost read_cost(PvaReport *report, const PvaPrograms *programs, const PvaGraph *graph, guint32 id,
                         PvaPerTile *scratch) {
  const PvaProgram *program = &programs->programs[id];
  const PvaNode *node = pva_graph_find_program(graph, id);
  PvaCost cost = {own_control_bytes(programs, program), PVA_MISSING, node ? node->flops : PVA_MISSING};
  gboolean moves_data = pva_program_moves_data(program);
  if (moves_data || program->type == PVA_PROGRAM_CODE_COPY)
    cost.code_bytes = pva_add(cost.code_bytes, pva_report_sum_figure(report, PVA_FIGURE_EXCHANGE_CODE_BYTES, id, NULL));
  if ((moves_data || program->type == PVA_PROGRAM_CODE_COPY || program->compute_set != PVA_NONE) &&
      pva_report_read_figure(report, PVA_FIGURE_ESTIMATED_CYCLES, id, scratch, NULL))
    cost.estimated = pva_per_tile_max(scratch);
  if (!node && program->compute_set != PVA_NONE && pva_report_has(report, PVA_HAS_FLOPS))
    cost.flops = pva_report_sum_figure(report, PVA_FIGURE_FLOPS, program->compute_set, NULL);
  return cost;
}

PvaCost pva_program_read_cost(PvaReport *report, const PvaPrograms *programs, guint32 id) {
  g_auto(PvaPerTile) scratch = {0};
  return read_cost(report, programs, pva_report_graph(report, NULL), id, &scratch);
}

static gboolean is_choice(const PvaProgram *program) {
  return program->type == PVA_PROGRAM_IF_ELSE || program->type == PVA_PROGRAM_ON_TILE_SWITCH ||
         program->type == PVA_PROGRAM_ON_EVERY_TILE_SWITCH;
}

static gint64 rounds_of(const PvaProgram *program) {
  return program->repeat_count == PVA_MISSING ? 1 : program->repeat_count;
}

static void add_up(PvaCosts *costs, const PvaPrograms *programs, guint32 id, guint8 *seen) {
  const PvaProgram *program = &programs->programs[id];
  PvaCost below = {PVA_MISSING, PVA_MISSING, PVA_MISSING};
  seen[id] = TRUE;
  for (guint32 i = 0; i < pva_program_n_below(program); i++) {
    guint32 child = pva_program_below(programs, program, i);
    if (!seen[child])
      add_up(costs, programs, child, seen);
    PvaCost cost = costs->programs[child].total;
    below.code_bytes = pva_add(below.code_bytes, i < program->n_children ? cost.code_bytes : PVA_MISSING);
    below.estimated =
        is_choice(program) ? MAX(below.estimated, cost.estimated) : pva_add(below.estimated, cost.estimated);
    below.flops = is_choice(program) ? MAX(below.flops, cost.flops) : pva_add(below.flops, cost.flops);
  }
  PvaCost own = costs->programs[id].own;
  costs->programs[id].total = (PvaCost){pva_add(own.code_bytes, below.code_bytes),
                                        pva_add(own.estimated, pva_multiply(below.estimated, rounds_of(program))),
                                        pva_add(own.flops, pva_multiply(below.flops, rounds_of(program)))};
  costs->order[costs->n_programs++] = id;
}

static void count_passes(PvaCosts *costs, const PvaPrograms *programs) {
  for (guint i = 0; i < programs->controls->len; i++)
    costs->programs[g_array_index(programs->controls, guint32, i)].passes = 1;
  for (guint32 n = costs->n_programs; n-- > 0;) {
    const PvaProgram *program = &programs->programs[costs->order[n]];
    gint64 passes = pva_multiply(costs->programs[costs->order[n]].passes, rounds_of(program));
    for (guint32 i = 0; i < pva_program_n_below(program); i++) {
      PvaProgramCost *child = &costs->programs[pva_program_below(programs, program, i)];
      child->passes = pva_add(child->passes, passes);
    }
  }
}

static void free_costs(gpointer data) {
  PvaCosts *costs = data;
  g_free(costs->programs);
  g_free(costs->order);
  g_free(costs);
}

static gpointer load_costs(PvaReport *report, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, error);
  if (!programs)
    return NULL;
  const PvaGraph *graph = pva_report_graph(report, NULL);
  guint32 n = programs->n_programs;
  PvaCosts *costs = g_new(PvaCosts, 1);
  *costs = (PvaCosts){0, g_new0(PvaProgramCost, n + 1), g_new0(guint32, n + 1)};
  g_auto(PvaPerTile) scratch = {0};
  for (guint32 id = 0; id < n && !g_cancellable_is_cancelled(pva_report_cancellable(report)); id++) {
    if (id % 256 == 0)
      pva_report_set_progress(report, (double)id / n);
    costs->programs[id].own = read_cost(report, programs, graph, id, &scratch);
  }
  if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error)) {
    free_costs(costs);
    return NULL;
  }
  g_autofree guint8 *seen = g_new0(guint8, n + 1);
  for (guint32 id = 0; id < n; id++)
    if (!seen[id])
      add_up(costs, programs, id, seen);
  count_passes(costs, programs);
  return costs;
}

const PvaPart pva_costs_part = {N_("Summing the cost of each program"), load_costs, free_costs};

const PvaCosts *pva_report_costs(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_costs_part, error);
}

gint64 pva_scale(gint64 figure, double share) {
  return figure == PVA_MISSING || share >= 1 ? figure : (gint64)((double)figure * share + 0.5);
}

double pva_times_share(const PvaTimes *times, guint32 parent, guint32 child) {
  return times->references[child] > 0 ? times->weights[parent] / times->references[child] : 1;
}

static void free_times(gpointer data) {
  PvaTimes *times = data;
  g_free(times->totals);
  g_free(times->weights);
  g_free(times->references);
  g_free(times);
}

static void weigh(PvaTimes *times, const PvaPrograms *programs, const PvaCosts *costs) {
  for (guint32 id = 0; id < programs->n_programs; id++) {
    const PvaProgram *program = &programs->programs[id];
    gint64 executions = pva_measured_get(times->measured, id).executions;
    times->weights[id] = (double)(executions == PVA_MISSING ? costs->programs[id].passes : executions);
    for (guint32 i = 0; i < pva_program_n_below(program); i++)
      times->references[pva_program_below(programs, program, i)] += times->weights[id];
  }
}

static gpointer load_times(PvaReport *report, GError **error) {
  const PvaMeasured *measured = pva_report_measured(report, error);
  const PvaCosts *costs = measured ? pva_report_costs(report, error) : NULL;
  const PvaPrograms *programs = costs ? pva_report_programs(report, error) : NULL;
  if (!programs)
    return NULL;
  guint32 n = programs->n_programs;
  PvaTimes *times = g_new(PvaTimes, 1);
  *times = (PvaTimes){measured, pva_missing_new(n + 1), g_new0(double, n + 1), g_new0(double, n + 1)};
  weigh(times, programs, costs);
  for (guint32 position = 0; position < n; position++) {
    guint32 id = costs->order[position];
    const PvaProgram *program = &programs->programs[id];
    gint64 below = PVA_MISSING;
    for (guint32 i = 0; i < pva_program_n_below(program); i++) {
      guint32 child = pva_program_below(programs, program, i);
      below = pva_add(below, pva_scale(times->totals[child], pva_times_share(times, id, child)));
    }
    /* A program that is a step itself was timed with all that it holds. */
    gint64 own = pva_measured_get(measured, id).time;
    times->totals[id] = own == PVA_MISSING ? below : own;
  }
  return times;
}

const PvaPart pva_times_part = {N_("Summing the time of each program"), load_times, free_times};

const PvaTimes *pva_report_times(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_times_part, error);
}
