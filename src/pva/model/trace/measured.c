#include "pva/model/trace/measured.h"

#include "pva/model/programs.h"

static const PvaProgramTime unmeasured = {PVA_MISSING, PVA_MISSING, PVA_MISSING, PVA_NONE, 0};

guint32 *pva_lane_parents(const PvaLane *lane) {
  guint32 *parents = g_new(guint32, lane->events->len);
  for (guint32 i = 0; i < lane->events->len; i++) {
    const PvaEvent *event = pva_lane_event(lane, i);
    guint32 parent = i > 0 ? i - 1 : PVA_NONE;
    while (parent != PVA_NONE &&
           (pva_lane_event(lane, parent)->to < event->to || pva_lane_event(lane, parent)->to <= event->from))
      parent = parents[parent];
    parents[i] = parent;
  }
  return parents;
}

gint64 *pva_lane_self_times(const PvaLane *lane, const guint32 *parents, gint64 from, gint64 to) {
  gint64 *times = g_new(gint64, lane->events->len);
  g_autofree gint64 *covered_to = g_new(gint64, lane->events->len);
  for (guint32 i = 0; i < lane->events->len; i++) {
    const PvaEvent *event = pva_lane_event(lane, i);
    times[i] = pva_overlap(event->from, event->to, from, to);
    covered_to[i] = event->from;
    guint32 parent = parents[i];
    if (parent < i) {
      times[parent] -= pva_overlap(MAX(event->from, covered_to[parent]), event->to, from, to);
      covered_to[parent] = MAX(covered_to[parent], event->to);
    }
  }
  return times;
}

static void count(PvaProgramTime *program, guint32 step, gint64 time, gint64 self_time, gboolean overflowed) {
  program->executions = pva_add(program->executions, 1);
  program->first_step = MIN(program->first_step, step);
  program->n_overflows += overflowed;
  program->time = pva_add(program->time, overflowed ? PVA_MISSING : time);
  program->self_time = pva_add(program->self_time, overflowed ? PVA_MISSING : self_time);
}

gint64 *pva_trace_step_times(const PvaTrace *trace, const PvaRunSpan *run) {
  gint64 *times = g_new(gint64, trace->steps->len + 1);
  for (guint32 step = 0; step < trace->steps->len; step++)
    times[step] = pva_run_has_step(run, step) ? 0 : PVA_MISSING;
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    PvaRange events = pva_run_events(run, lane);
    for (guint32 index = events.first; index < events.end; index++) {
      const PvaEvent *event = pva_lane_event(lane, index);
      times[event->step] = lane->is_nested ? PVA_MISSING : MAX(times[event->step], pva_event_time(trace, event));
    }
  }
  return times;
}

static void measure_steps(PvaMeasured *measured, const PvaTrace *trace, const PvaRunSpan *run) {
  g_autofree gint64 *times = pva_trace_step_times(trace, run);
  for (guint32 step = 0; step < trace->steps->len; step++) {
    guint32 program = pva_step_action(trace, step)->program;
    if (program < measured->n_programs && times[step] != PVA_MISSING)
      count(&measured->programs[program], step, times[step], times[step], times[step] == PVA_COUNTER_OVERFLOW);
  }
}

/* Sums the lanes of each tile or device, and keeps for each program the figures of the one that took longest. */
static void measure_nested(PvaMeasured *measured, const PvaTrace *trace, const PvaRunSpan *run) {
  g_autofree PvaProgramTime *sums = g_memdup2(measured->programs, measured->n_programs * sizeof(PvaProgramTime));
  g_autoptr(GArray) seen = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    if (!lane->is_nested)
      continue;
    g_autofree guint32 *parents = pva_lane_parents(lane);
    g_autofree gint64 *self_times = pva_lane_self_times(lane, parents, 0, trace->duration);
    for (guint32 index = 0; index < lane->events->len; index++) {
      const PvaEvent *event = pva_lane_event(lane, index);
      guint32 program = pva_event_action(trace, event)->program;
      if (program >= measured->n_programs || !pva_run_has_step(run, event->step))
        continue;
      if (sums[program].first_step == PVA_NONE)
        g_array_append_val(seen, program);
      count(&sums[program], event->step, event->to - event->from, self_times[index],
            pva_event_overflowed(trace, event));
    }
    if (i + 1 < trace->lanes->len && lane[1].is_nested && lane[1].device == lane->device && lane[1].tile == lane->tile)
      continue;
    for (guint n = 0; n < seen->len; n++) {
      guint32 program = g_array_index(seen, guint32, n);
      if (measured->programs[program].first_step == PVA_NONE || sums[program].time > measured->programs[program].time)
        measured->programs[program] = sums[program];
      sums[program] = unmeasured;
    }
    g_array_set_size(seen, 0);
  }
}

static gboolean count_the_rest(PvaMeasured *measured, PvaReport *report, const PvaTrace *trace, const PvaRunSpan *run,
                               GError **error) {
  g_autofree gint64 *counts = g_new0(gint64, measured->n_programs + 1);
  if (!trace->source.count_programs(report, run, counts, measured->n_programs, error))
    return FALSE;
  for (guint32 id = 0; id < measured->n_programs; id++)
    if (measured->programs[id].executions == PVA_MISSING)
      measured->programs[id].executions = counts[id];
  return TRUE;
}

void pva_measured_free(PvaMeasured *measured) {
  g_free(measured->programs);
  g_free(measured);
}

PvaMeasured *pva_measured_new(PvaReport *report, const PvaRunSpan *run, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, error);
  const PvaPrograms *programs = trace ? pva_report_programs(report, error) : NULL;
  if (!programs)
    return NULL;
  PvaMeasured *measured = g_new(PvaMeasured, 1);
  *measured = (PvaMeasured){programs->n_programs, g_new(PvaProgramTime, programs->n_programs)};
  for (guint32 id = 0; id < measured->n_programs; id++)
    measured->programs[id] = unmeasured;
  measure_nested(measured, trace, run);
  measure_steps(measured, trace, run);
  if (trace->source.count_programs && !count_the_rest(measured, report, trace, run, error))
    g_clear_pointer(&measured, pva_measured_free);
  return measured;
}

static gpointer build(PvaReport *report, GError **error) {
  return pva_measured_new(report, pva_report_chosen_run(report), error);
}

static gpointer serialize(PvaIndex *index, PvaReport *report, gpointer part) {
  PvaMeasured *measured = part ? part : g_new0(PvaMeasured, 1);
  PVA_INDEX_VALUE(index, measured->n_programs);
  PVA_INDEX_COLUMN(index, measured->programs, measured->n_programs);
  return measured;
}

static gpointer load_measured(PvaReport *report, GError **error) {
  static const PvaIndexedPart part = {"measured", build, serialize, (GDestroyNotify)pva_measured_free};
  return pva_report_load_variant(report, &part, pva_run_variant(pva_report_chosen_run(report)).text, error);
}

const PvaPart pva_measured_part = {N_("Summing the time of each program"), load_measured,
                                   (GDestroyNotify)pva_measured_free};

const PvaMeasured *pva_report_measured(PvaReport *report, GError **error) {
  return pva_report_get(report, &pva_measured_part, error);
}

PvaProgramTime pva_measured_get(const PvaMeasured *measured, guint32 program) {
  return measured && program < measured->n_programs ? measured->programs[program] : unmeasured;
}
