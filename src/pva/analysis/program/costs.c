#include "pva/analysis/program/costs.h"

#include "pva/model/figures.h"
#include "pva/model/graph/graph.h"
#include "pva/model/index.h"

typedef struct {
  PvaReport *report;
  const PvaPrograms *programs;
  const PvaGraph *graph;
  const PvaIdSet *tiles;
  PvaPerTile scratch;
} Reading;

static gint64 control_bytes(const Reading *reading, guint32 id) {
  return reading->tiles ? pva_report_sum_figure(reading->report, PVA_FIGURE_CONTROL_CODE_BYTES, id, reading->tiles)
                        : reading->programs->programs[id].code_bytes;
}

static gint64 own_control_bytes(const Reading *reading, guint32 id) {
  const PvaProgram *program = &reading->programs->programs[id];
  gint64 below = 0;
  for (guint32 i = 0; i < program->n_children; i++)
    below = pva_add(below, control_bytes(reading, pva_programs_child(reading->programs, program, i)));
  gint64 own = pva_subtract(control_bytes(reading, id), below);
  return own == PVA_MISSING ? own : MAX(own, 0);
}

static gint64 highest_among(const PvaPerTile *values, const PvaIdSet *tiles) {
  if (!tiles)
    return pva_per_tile_max(values);
  gint64 highest = 0;
  for (guint r = 0; r < tiles->n_ranges; r++)
    for (guint i = 0; i < values->n_spans; i++)
      if (values->spans[i].first < tiles->ranges[r].end && values->spans[i].end > tiles->ranges[r].first)
        highest = MAX(highest, values->spans[i].value);
  return highest;
}

static PvaCost read_cost(Reading *reading, guint32 id) {
  PvaReport *report = reading->report;
  const PvaProgram *program = &reading->programs->programs[id];
  const PvaNode *node = pva_graph_find_program(reading->graph, id);
  PvaCost cost = {own_control_bytes(reading, id), PVA_MISSING, node ? node->flops : PVA_MISSING,
                  node && node->flops == PVA_MISSING};
  gboolean exchanges = pva_program_moves_data(program) || program->type == PVA_PROGRAM_CODE_COPY;
  if (exchanges)
    cost.code_bytes =
        pva_add(cost.code_bytes, pva_report_sum_figure(report, PVA_FIGURE_EXCHANGE_CODE_BYTES, id, reading->tiles));
  if ((exchanges || program->compute_set != PVA_NONE) &&
      pva_report_read_figure(report, PVA_FIGURE_ESTIMATED_CYCLES, id, &reading->scratch, NULL))
    cost.estimated = highest_among(&reading->scratch, reading->tiles);
  if (!node && program->compute_set != PVA_NONE && pva_report_has(report, PVA_HAS_FLOPS))
    cost.flops = pva_report_sum_figure(report, PVA_FIGURE_FLOPS, program->compute_set, reading->tiles);
  return cost;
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
    below.lacks_flops |= cost.lacks_flops;
  }
  PvaCost own = costs->programs[id].own;
  costs->programs[id].total = (PvaCost){pva_add(own.code_bytes, below.code_bytes),
                                        pva_add(own.estimated, pva_multiply(below.estimated, rounds_of(program))),
                                        pva_add(own.flops, pva_multiply(below.flops, rounds_of(program))),
                                        own.lacks_flops || below.lacks_flops};
  if (costs->programs[id].total.lacks_flops && costs->programs[id].total.flops == 0)
    costs->programs[id].total.flops = PVA_MISSING;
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

static gboolean lacks_set_estimates(const PvaCosts *costs, const PvaPrograms *programs) {
  gboolean has_some = FALSE;
  gboolean lacks_one = FALSE;
  for (guint32 id = 0; id < programs->n_programs; id++) {
    gboolean is_missing = costs->programs[id].own.estimated == PVA_MISSING;
    has_some |= !is_missing;
    lacks_one |= is_missing && programs->programs[id].compute_set != PVA_NONE;
  }
  return has_some && lacks_one;
}

void pva_costs_free(PvaCosts *costs) {
  g_free(costs->programs);
  g_free(costs->order);
  g_free(costs);
}

PvaCosts *pva_costs_new(PvaReport *report, const PvaIdSet *tiles, GError **error) {
  const PvaPrograms *programs = pva_report_programs(report, error);
  if (!programs)
    return NULL;
  Reading reading = {report, programs, pva_report_graph(report, NULL), tiles};
  guint32 n = programs->n_programs;
  PvaCosts *costs = g_new(PvaCosts, 1);
  *costs = (PvaCosts){0, g_new0(PvaProgramCost, n + 1), g_new0(guint32, n + 1)};
  for (guint32 id = 0; id < n && !g_cancellable_is_cancelled(pva_report_cancellable(report)); id++) {
    if (id % 256 == 0)
      pva_report_set_progress(report, (double)id / n);
    costs->programs[id].own = read_cost(&reading, id);
  }
  pva_per_tile_clear(&reading.scratch);
  if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error)) {
    pva_costs_free(costs);
    return NULL;
  }
  g_autofree guint8 *seen = g_new0(guint8, n + 1);
  for (guint32 id = 0; id < n; id++)
    if (!seen[id])
      add_up(costs, programs, id, seen);
  count_passes(costs, programs);
  costs->lacks_set_estimates = lacks_set_estimates(costs, programs);
  return costs;
}

static gpointer build_costs(PvaReport *report, GError **error) {
  return pva_costs_new(report, NULL, error);
}

static gpointer serialize_costs(PvaIndex *index, PvaReport *report, gpointer part) {
  PvaCosts *costs = part ? part : g_new0(PvaCosts, 1);
  PVA_INDEX_VALUE(index, costs->n_programs);
  PVA_INDEX_VALUE(index, costs->lacks_set_estimates);
  PVA_INDEX_COLUMN(index, costs->programs, costs->n_programs);
  PVA_INDEX_COLUMN(index, costs->order, costs->n_programs);
  return costs;
}

static gpointer load_costs(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"costs", build_costs, serialize_costs, (GDestroyNotify)pva_costs_free};
  return pva_report_load_indexed(report, &part, error);
}

const PvaPart pva_costs_part = {N_("Summing the cost of each program"), load_costs, (GDestroyNotify)pva_costs_free,
                                .is_same_for_all_runs = TRUE};

const PvaCosts *pva_report_costs(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_costs_part, error);
}
