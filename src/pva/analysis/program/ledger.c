#include "pva/analysis/program/ledger.h"

#include "pva/model/trace/tile-cycles.h"

gint64 pva_scale(gint64 figure, double share) {
  if (figure == PVA_MISSING || share >= 1)
    return figure;
  double part = (double)figure * share + 0.5;
  return part < (double)figure ? (gint64)part : figure;
}

double pva_ledger_share(const PvaLedger *ledger, guint32 parent, guint32 child) {
  return ledger->times[child].references > 0 ? ledger->times[parent].weight / ledger->times[child].references : 1;
}

gint64 pva_ledger_self_time(PvaReport *report, const PvaPrograms *programs, const PvaMeasured *measured, guint32 id) {
  return pva_program_n_below(&programs->programs[id]) > 0 && !pva_report_has(report, PVA_HAS_TILES)
             ? PVA_MISSING
             : pva_measured_get(measured, id).self_time;
}

static gint64 slowest_among(PvaCyclesStore *store, guint32 id, const PvaIdSet *tiles, PvaRange ipu, GError **error) {
  g_autoptr(PvaTileCycles) cycles = pva_cycles_store_read(store, id, error);
  gint64 slowest = cycles ? 0 : PVA_MISSING;
  for (guint r = 0; cycles && r < tiles->n_ranges; r++)
    for (guint32 tile = MAX(tiles->ranges[r].first, ipu.first); tile < MIN(tiles->ranges[r].end, ipu.end); tile++)
      slowest = MAX(slowest, cycles->cycles[tile - ipu.first]);
  return slowest;
}

/* Replaces the times of the steps by those of the slowest of `tiles`. */
static gboolean measure_on(PvaLedger *ledger, PvaReport *report, const PvaIdSet *tiles, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, NULL);
  PvaCyclesStore *store = trace->has_tiles ? pva_report_cycles_store(report, NULL) : NULL;
  guint32 tiles_per_ipu = pva_report_target(report)->tiles_per_ipu;
  g_autofree gint64 *by_step = pva_missing_new(trace->steps->len + 1);
  for (guint i = 0; store && i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    PvaRange ipu = {lane->ipu * tiles_per_ipu, (lane->ipu + 1) * tiles_per_ipu};
    if (!lane->has_tiles || !pva_id_set_meets(tiles, ipu))
      continue;
    g_autofree gint64 *known = pva_missing_new(trace->extents->len + 1);
    PvaRange events = pva_run_events(pva_report_chosen_run(report), trace, lane);
    for (guint32 index = events.first; index < events.end; index++) {
      const PvaEvent *event = pva_lane_event(lane, index);
      gint64 *slowest = &known[event->tile_cycles];
      if (*slowest == PVA_MISSING)
        *slowest = slowest_among(store, event->tile_cycles, tiles, ipu, error);
      if (*slowest == PVA_MISSING)
        return FALSE;
      by_step[event->step] = MAX(by_step[event->step], *slowest);
    }
  }
  for (guint32 id = 0; id < ledger->programs->n_programs; id++)
    ledger->times[id].self = ledger->times[id].total = PVA_MISSING;
  for (guint32 step = 0; step < trace->steps->len; step++) {
    guint32 id = pva_trace_action(trace, g_array_index(trace->steps, guint32, step))->program;
    if (id < ledger->programs->n_programs && by_step[step] != PVA_COUNTER_OVERFLOW)
      ledger->times[id].self = ledger->times[id].total = pva_add(ledger->times[id].self, by_step[step]);
  }
  return TRUE;
}

static void copy_measured(PvaLedger *ledger, PvaReport *report, const PvaMeasured *measured) {
  for (guint32 id = 0; id < ledger->programs->n_programs; id++) {
    PvaProgramTime time = pva_measured_get(measured, id);
    gint64 weight = time.executions == PVA_MISSING ? ledger->costs->programs[id].passes : time.executions;
    ledger->times[id] = (PvaLedgerTime){time.executions, pva_ledger_self_time(report, ledger->programs, measured, id),
                                        time.time, (double)weight};
    ledger->n_overflows += time.n_overflows;
  }
  for (guint32 id = 0; id < ledger->programs->n_programs; id++) {
    const PvaProgram *program = &ledger->programs->programs[id];
    for (guint32 i = 0; i < pva_program_n_below(program); i++)
      ledger->times[pva_program_below(ledger->programs, program, i)].references += ledger->times[id].weight;
  }
}

static void add_up(PvaLedger *ledger) {
  for (guint32 position = 0; position < ledger->programs->n_programs; position++) {
    guint32 id = ledger->costs->order[position];
    const PvaProgram *program = &ledger->programs->programs[id];
    PvaLedgerTime *time = &ledger->times[id];
    ledger->whole_time = pva_add(ledger->whole_time, time->self);
    if (time->total != PVA_MISSING)
      continue; /* a step itself, timed with all that it holds */
    for (guint32 i = 0; i < pva_program_n_below(program); i++) {
      guint32 child = pva_program_below(ledger->programs, program, i);
      time->total = pva_add(time->total, pva_scale(ledger->times[child].total, pva_ledger_share(ledger, id, child)));
    }
  }
}

/* On a device, a loop takes time beyond that of its steps. */
static void count_loops(PvaLedger *ledger) {
  gint64 roots = PVA_MISSING;
  for (guint i = 0; i < ledger->programs->controls->len; i++)
    roots = pva_add(roots, ledger->times[g_array_index(ledger->programs->controls, guint32, i)].total);
  ledger->whole_time = MAX(ledger->whole_time, roots);
}

static PvaLedger *ledger_new(PvaReport *report, const PvaIdSet *tiles, GError **error) {
  g_autoptr(PvaLedger) ledger = g_atomic_rc_box_new0(PvaLedger);
  ledger->costs = tiles ? (ledger->own_costs = pva_costs_new(report, tiles, error)) : pva_report_costs(report, error);
  if (!ledger->costs || !(ledger->programs = pva_report_programs(report, error)))
    return NULL;
  g_autoptr(GError) failure = NULL;
  const PvaMeasured *measured = pva_report_has(report, PVA_HAS_TRACE) ? pva_report_measured(report, &failure) : NULL;
  if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
  }
  if (failure)
    pva_report_warn_of(report, failure);
  ledger->times = g_new0(PvaLedgerTime, ledger->programs->n_programs + 1);
  ledger->whole_time = PVA_MISSING;
  copy_measured(ledger, report, measured);
  if (measured && tiles && !measure_on(ledger, report, tiles, error))
    return NULL;
  add_up(ledger);
  if (!pva_report_has(report, PVA_HAS_TILES))
    count_loops(ledger);
  return g_steal_pointer(&ledger);
}

static void clear(gpointer data) {
  PvaLedger *ledger = data;
  g_clear_pointer(&ledger->own_costs, pva_costs_free);
  g_free(ledger->times);
}

void pva_ledger_unref(PvaLedger *ledger) {
  if (ledger)
    g_atomic_rc_box_release_full(ledger, clear);
}

static gpointer load_ledger(PvaReport *report, GError **error) {
  return ledger_new(report, NULL, error);
}

const PvaPart pva_ledger_part = {N_("Summing the cost of each program"), load_ledger, (GDestroyNotify)pva_ledger_unref};

const PvaLedger *pva_report_ledger(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_ledger_part, error);
}

PvaLedger *pva_ledger_for(PvaReport *report, const PvaIdSet *tiles, GError **error) {
  if (tiles)
    return ledger_new(report, tiles, error);
  const PvaLedger *ledger = pva_report_ledger(report, error);
  return ledger ? g_atomic_rc_box_acquire((PvaLedger *)ledger) : NULL;
}
