/* An operation's time is that of its steps, each as long as its slowest tile. So it stays the same when only the
 * steps around it change; waiting and overlap are left for the remainder. The end of a stream copy is the exception:
 * its slowest tile is the first to be done with the data, and mostly waits for the others. */
#include "pva/analysis/insights/change-list.h"
#include "pva/analysis/insights/time-verdict.h"
#include "pva/analysis/operations/operations.h"
#include "pva/model/debug/describe.h"
#include "pva/model/programs.h"
#include "pva/model/trace/measured.h"

/* For a trace whose steps name no programs. */
static PvaProgramTime *time_actions(const PvaTrace *trace, const PvaRunSpan *run) {
  PvaProgramTime *times = g_new0(PvaProgramTime, trace->actions->len);
  g_autofree gint64 *by_step = pva_trace_step_times(trace, run);
  for (guint32 step = trace->steps->len; step-- > 0;) {
    if (by_step[step] == PVA_MISSING || by_step[step] == PVA_COUNTER_OVERFLOW)
      continue;
    PvaProgramTime *time = &times[g_array_index(trace->steps, guint32, step)];
    time->self_time = pva_add(time->self_time, by_step[step]);
    time->first_step = step;
  }
  return times;
}

/* By action, the time of the ends of stream copies from when their last tile starts, on the lane where that is most. */
static gint64 *time_copy_ends(const PvaTrace *trace, const PvaRunSpan *run) {
  gint64 *longest = pva_missing_new(trace->actions->len);
  for (guint i = 0; trace->kinds & 1U << PVA_STEP_STREAM_COPY_END && i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    g_autofree gint64 *times = g_new0(gint64, trace->actions->len);
    for (guint n = 0; n < lane->copy_ends->len; n++) {
      PvaCopyEnd end = g_array_index(lane->copy_ends, PvaCopyEnd, n);
      if (!pva_run_has_step(run, end.step))
        continue;
      const PvaEvent *event = pva_lane_event(lane, pva_lane_count_before(lane, end.step));
      guint32 id = pva_event_action_id(trace, event);
      times[id] = pva_add(times[id], MAX((gint64)event->to - event->from - end.start_spread, 0));
      longest[id] = MAX(longest[id], times[id]);
    }
  }
  return longest;
}

static void add_steps(PvaChangeList *list, guint side, const PvaTrace *trace) {
  g_autofree gint64 *ends = time_copy_ends(trace, list->runs[side]);
  const PvaPrograms *programs = pva_report_programs(list->reports[side], NULL);
  g_autoptr(PvaMeasured) measured = programs ? pva_measured_new(list->reports[side], list->runs[side], NULL) : NULL;
  g_autofree PvaProgramTime *by_action = measured ? NULL : time_actions(trace, list->runs[side]);
  g_autofree guint8 *is_entered = g_new0(guint8, measured ? measured->n_programs + 1 : 1);
  for (guint32 id = 0; id < trace->actions->len; id++) {
    const PvaAction *action = pva_trace_action(trace, id);
    PvaProgramTime time = by_action ? by_action[id] : pva_measured_get(measured, action->program);
    if (ends[id] != PVA_MISSING && time.self_time > 0)
      time.self_time = MIN(time.self_time, ends[id]);
    if (time.self_time <= 0 || pva_step_is_sync(action->kind) ||
        pva_action_runs_elsewhere(list->reports[side], action) || (measured && is_entered[action->program]++))
      continue;
    const PvaProgram *program = pva_programs_get(programs, action->program);
    guint32 context = program ? program->context : 0;
    const char *scope = list->has_scopes ? pva_debug_scope(list->debug[side], context) : NULL;
    PvaLink link = PVA_LINK(TRACE_STEP, time.first_step);
    if (action->kind == PVA_STEP_STREAM_COPY_BEGIN)
      pva_change_list_add(list, side, PVA_ENTRY_OVERHEAD, _(PVA_WAITING_ENTRY), time.self_time, link, 0);
    else
      pva_change_list_add(list, side, PVA_ENTRY_OPERATION, scope ? scope : pva_action_name(trace, action),
                          time.self_time, link, context);
  }
}

/* For profiles without a module. Returns FALSE, and adds nothing, unless both are. */
static gboolean add_operators(PvaChangeList *list) {
  const PvaOperations *sides[2];
  for (guint side = 0; side < 2; side++) {
    g_autoptr(PvaReport) report = pva_report_ref(list->reports[side]);
    if (!pva_report_choose_run(&report, list->runs[side] ? list->runs[side]->id : PVA_WHOLE_TRACE, NULL) ||
        !(sides[side] = pva_report_operations(report, "operator", NULL)))
      return FALSE;
  }
  for (guint side = 0; side < 2; side++)
    for (guint32 i = 0; i < sides[side]->n_operations; i++) {
      const PvaOperation *operation = &sides[side]->operations[i];
      pva_change_list_add(list, side, PVA_ENTRY_OPERATION, operation->name, operation->cost.time,
                          pva_operation_link(operation), 0);
    }
  return TRUE;
}

void pva_change_list_add_run(PvaChangeList *list) {
  if (!pva_report_has(list->reports[0], PVA_HAS_PROGRAMS) && add_operators(list))
    return;
  const PvaTrace *traces[] = {pva_report_trace(list->reports[0], NULL), pva_report_trace(list->reports[1], NULL)};
  for (guint side = 0; traces[0] && traces[1] && side < 2; side++)
    add_steps(list, side, traces[side]);
}

void pva_change_list_add_trace(PvaChangeList *list) {
  if (!list->runs[0]) {
    pva_change_list_add_run(list);
    return;
  }
  for (guint side = 0; side < 2; side++) {
    const PvaRuns *runs = pva_report_runs(list->reports[side], NULL);
    for (guint i = 0; i < runs->groups->len; i++) {
      const PvaRunGroup *group = pva_runs_group(runs, i);
      g_autofree char *name = group->typical->program == list->runs[side]->program
                                  ? g_strdup(_("All runs of this program"))
                                  : g_strdup_printf(_("Runs of %s"), group->name ? group->name : _("another program"));
      pva_change_list_add(list, side, PVA_ENTRY_RUNS, name, group->time, PVA_LINK(RUN, group->typical->id), 0);
    }
    pva_change_list_add(list, side, PVA_ENTRY_OVERHEAD, _("Time outside the runs"),
                        pva_trace_length(list->reports[side]) - runs->time, PVA_NO_LINK, 0);
  }
}
