#include "pva/analysis/program/times.h"

#include "pva/model/trace/tile-cycles.h"

gint64 pva_scale(gint64 figure, double share) {
  if (figure == PVA_MISSING || share >= 1)
    return figure;
  double part = (double)figure * share + 0.5;
  return part < (double)figure ? (gint64)part : figure;
}

double pva_tree_times_share(const PvaTreeTimes *tree_times, guint32 parent, guint32 child) {
  return tree_times->times[child].references > 0
             ? tree_times->times[parent].weight / tree_times->times[child].references
             : 1;
}

gint64 pva_tree_times_self_time(PvaReport *report, const PvaPrograms *programs, const PvaMeasured *measured,
                                guint32 id) {
  return pva_program_n_below(&programs->programs[id]) > 0 && !pva_report_has(report, PVA_HAS_SERIAL_STEPS)
             ? PVA_MISSING
             : pva_measured_get(measured, id).self_time;
}

static gint64 slowest_among(PvaCyclesStore *store, guint32 id, const PvaIdSet *tiles, PvaRange device, GError **error) {
  g_autoptr(PvaTileCycles) cycles = pva_cycles_store_read(store, id, error);
  gint64 slowest = cycles ? 0 : PVA_MISSING;
  for (guint r = 0; cycles && r < tiles->n_ranges; r++)
    for (guint32 tile = MAX(tiles->ranges[r].first, device.first); tile < MIN(tiles->ranges[r].end, device.end); tile++)
      slowest = MAX(slowest, cycles->cycles[tile - device.first]);
  return slowest;
}

/* Replaces the times of the steps by those of the slowest of `tiles`. */
static gboolean measure_on(PvaTreeTimes *tree_times, PvaReport *report, const PvaIdSet *tiles, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, NULL);
  PvaCyclesStore *store = trace->has_tiles ? pva_report_cycles_store(report, NULL) : NULL;
  guint32 tiles_per_device = pva_report_target(report)->tiles_per_device;
  g_autofree gint64 *by_step = pva_missing_new(trace->steps->len + 1);
  for (guint i = 0; store && i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    PvaRange device = {lane->device * tiles_per_device, (lane->device + 1) * tiles_per_device};
    if (!lane->has_tiles || !pva_id_set_overlaps(tiles, device))
      continue;
    g_autofree gint64 *known = pva_missing_new(trace->extents->len + 1);
    PvaRange events = pva_run_events(pva_report_chosen_run(report), lane);
    for (guint32 index = events.first; index < events.end; index++) {
      const PvaEvent *event = pva_lane_event(lane, index);
      gint64 *slowest = &known[event->tile_cycles];
      if (*slowest == PVA_MISSING)
        *slowest = slowest_among(store, event->tile_cycles, tiles, device, error);
      if (*slowest == PVA_MISSING)
        return FALSE;
      by_step[event->step] = MAX(by_step[event->step], *slowest);
    }
  }
  for (guint32 id = 0; id < tree_times->programs->n_programs; id++)
    tree_times->times[id].self = tree_times->times[id].total = PVA_MISSING;
  for (guint32 step = 0; step < trace->steps->len; step++) {
    guint32 id = pva_trace_action(trace, g_array_index(trace->steps, guint32, step))->program;
    if (id < tree_times->programs->n_programs && by_step[step] != PVA_COUNTER_OVERFLOW)
      tree_times->times[id].self = tree_times->times[id].total = pva_add(tree_times->times[id].self, by_step[step]);
  }
  return TRUE;
}

static void copy_measured(PvaTreeTimes *tree_times, PvaReport *report, const PvaMeasured *measured) {
  for (guint32 id = 0; id < tree_times->programs->n_programs; id++) {
    PvaProgramTime time = pva_measured_get(measured, id);
    gint64 weight = time.executions == PVA_MISSING ? tree_times->costs->programs[id].passes : time.executions;
    tree_times->times[id] =
        (PvaTimeInTree){time.executions, pva_tree_times_self_time(report, tree_times->programs, measured, id),
                        time.time, (double)weight};
    tree_times->n_overflows += time.n_overflows;
  }
  for (guint32 id = 0; id < tree_times->programs->n_programs; id++) {
    const PvaProgram *program = &tree_times->programs->programs[id];
    for (guint32 i = 0; i < pva_program_n_below(program); i++)
      tree_times->times[pva_program_below(tree_times->programs, program, i)].references += tree_times->times[id].weight;
  }
}

static void add_up(PvaTreeTimes *tree_times) {
  for (guint32 position = 0; position < tree_times->programs->n_programs; position++) {
    guint32 id = tree_times->costs->order[position];
    const PvaProgram *program = &tree_times->programs->programs[id];
    PvaTimeInTree *time = &tree_times->times[id];
    tree_times->whole_time = pva_add(tree_times->whole_time, time->self);
    if (time->total != PVA_MISSING)
      continue; /* a step itself, timed with all that it holds */
    for (guint32 i = 0; i < pva_program_n_below(program); i++) {
      guint32 child = pva_program_below(tree_times->programs, program, i);
      time->total =
          pva_add(time->total, pva_scale(tree_times->times[child].total, pva_tree_times_share(tree_times, id, child)));
    }
  }
}

/* On a device, a loop takes time beyond that of its steps. */
static void count_loops(PvaTreeTimes *tree_times) {
  gint64 roots = PVA_MISSING;
  for (guint i = 0; i < tree_times->programs->controls->len; i++)
    roots = pva_add(roots, tree_times->times[g_array_index(tree_times->programs->controls, guint32, i)].total);
  tree_times->whole_time = MAX(tree_times->whole_time, roots);
}

static PvaTreeTimes *tree_times_new(PvaReport *report, const PvaIdSet *tiles, GError **error) {
  g_autoptr(PvaTreeTimes) tree_times = g_atomic_rc_box_new0(PvaTreeTimes);
  tree_times->costs =
      tiles ? (tree_times->own_costs = pva_costs_new(report, tiles, error)) : pva_report_costs(report, error);
  if (!tree_times->costs || !(tree_times->programs = pva_report_programs(report, error)))
    return NULL;
  g_autoptr(GError) failure = NULL;
  const PvaMeasured *measured = pva_report_was_traced(report) ? pva_report_measured(report, &failure) : NULL;
  if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
  }
  if (failure)
    pva_report_warn_of(report, failure);
  tree_times->times = g_new0(PvaTimeInTree, tree_times->programs->n_programs + 1);
  tree_times->whole_time = PVA_MISSING;
  copy_measured(tree_times, report, measured);
  if (measured && tiles && !measure_on(tree_times, report, tiles, error))
    return NULL;
  add_up(tree_times);
  if (!pva_report_has(report, PVA_HAS_SERIAL_STEPS))
    count_loops(tree_times);
  return g_steal_pointer(&tree_times);
}

static void clear(gpointer data) {
  PvaTreeTimes *tree_times = data;
  g_clear_pointer(&tree_times->own_costs, pva_costs_free);
  g_free(tree_times->times);
}

void pva_tree_times_unref(PvaTreeTimes *tree_times) {
  if (tree_times)
    g_atomic_rc_box_release_full(tree_times, clear);
}

static gpointer load_tree_times(PvaReport *report, GError **error) {
  return tree_times_new(report, NULL, error);
}

const PvaPart pva_tree_times_part = {N_("Summing the cost of each program"), load_tree_times,
                                     (GDestroyNotify)pva_tree_times_unref};

const PvaTreeTimes *pva_report_tree_times(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_tree_times_part, error);
}

PvaTreeTimes *pva_tree_times_for(PvaReport *report, const PvaIdSet *tiles, GError **error) {
  if (tiles)
    return tree_times_new(report, tiles, error);
  const PvaTreeTimes *tree_times = pva_report_tree_times(report, error);
  return tree_times ? g_atomic_rc_box_acquire((PvaTreeTimes *)tree_times) : NULL;
}
