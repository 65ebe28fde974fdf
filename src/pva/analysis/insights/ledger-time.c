/* An operation's time is that of its steps, each as long as its slowest tile. So it stays the same when only the
 * steps around it change; waiting and overlap are left for the remainder. */
#include "pva/analysis/insights/ledger.h"
#include "pva/analysis/insights/pace.h"
#include "pva/model/debug/describe.h"
#include "pva/model/programs.h"
#include "pva/model/trace/measured.h"

/* For a trace whose steps name no programs. */
static PvaProgramTime *time_actions(const PvaTrace *trace) {
  PvaProgramTime *times = g_new0(PvaProgramTime, trace->actions->len);
  g_autofree gint64 *by_step = g_new0(gint64, trace->steps->len + 1);
  for (guint l = 0; l < trace->lanes->len; l++) {
    const PvaLane *lane = pva_trace_lane(trace, l);
    for (guint32 i = 0; i < lane->events->len; i++) {
      const PvaEvent *event = pva_lane_event(lane, i);
      if (!pva_event_overflowed(trace, event))
        by_step[event->step] = MAX(by_step[event->step], pva_event_time(trace, event));
    }
  }
  for (guint32 step = trace->steps->len; step-- > 0;) {
    PvaProgramTime *time = &times[g_array_index(trace->steps, guint32, step)];
    time->self_time = pva_add(time->self_time, by_step[step]);
    time->first_step = step;
  }
  return times;
}

static void add_trace(PvaLedger *ledger, guint side, const PvaTrace *trace) {
  const PvaPrograms *programs = pva_report_programs(ledger->reports[side], NULL);
  const PvaMeasured *measured = programs ? pva_report_measured(ledger->reports[side], NULL) : NULL;
  g_autofree PvaProgramTime *by_action = measured || trace->is_nested ? NULL : time_actions(trace);
  g_autofree guint8 *is_entered = g_new0(guint8, measured ? measured->n_programs + 1 : 1);
  for (guint32 id = 0; id < trace->actions->len; id++) {
    const PvaAction *action = pva_trace_action(trace, id);
    PvaProgramTime time = by_action ? by_action[id] : pva_measured_get(measured, action->program);
    if (time.self_time <= 0 || pva_step_is_sync(action->kind) ||
        pva_action_runs_elsewhere(ledger->reports[side], action) || (measured && is_entered[action->program]++))
      continue;
    const PvaProgram *program = pva_programs_get(programs, action->program);
    guint32 context = program ? program->context : 0;
    const char *scope = ledger->has_scopes ? pva_debug_scope(ledger->debug[side], context) : NULL;
    PvaLink link = PVA_LINK(TRACE_STEP, time.first_step);
    if (action->kind == PVA_STEP_STREAM_COPY_BEGIN)
      pva_ledger_add(ledger, side, PVA_ENTRY_OVERHEAD, _(PVA_WAITING_ENTRY), time.self_time, link, 0);
    else
      pva_ledger_add(ledger, side, PVA_ENTRY_OPERATION, scope ? scope : pva_action_name(trace, action), time.self_time,
                     link, context);
  }
}

void pva_ledger_add_time(PvaLedger *ledger) {
  const PvaTrace *traces[] = {pva_report_trace(ledger->reports[0], NULL), pva_report_trace(ledger->reports[1], NULL)};
  for (guint side = 0; traces[0] && traces[1] && side < 2; side++)
    add_trace(ledger, side, traces[side]);
}
