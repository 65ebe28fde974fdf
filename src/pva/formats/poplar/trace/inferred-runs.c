/* The runs of a trace that lists none, as PopVision's cache does not. Every run starts with the same dispatch: stream
 * copies that say what to run, and then the broadcast of that to all tiles. */
#include "pva/formats/poplar/trace/trace.h"

#define BROADCAST "switchControlBroadcast"

/* The last step of the first dispatch, or PVA_NONE if the trace does not start with one. */
static guint32 find_broadcast(const PvaTrace *trace) {
  for (guint32 step = 0; step < trace->steps->len; step++) {
    const PvaAction *action = pva_step_action(trace, step);
    if (action->kind > PVA_STEP_GLOBAL_EXCHANGE)
      continue;
    if (!strstr(pva_action_name(trace, action), BROADCAST))
      return PVA_NONE;
    if (action->kind == PVA_STEP_INTERNAL_EXCHANGE)
      return step;
  }
  return PVA_NONE;
}

/* The first step that computes or exchanges tells one program from another. */
static void add_run(PvaTrace *trace, PvaRange steps) {
  gint64 from = trace->runs->len ? g_array_index(trace->runs, PvaRunSpan, trace->runs->len - 1).to : 0;
  PvaRunSpan run = {trace->runs->len, NULL, from, from, G_MAXINT64, steps, PVA_NONE};
  for (guint32 step = steps.first; step < steps.end && run.program == PVA_NONE; step++)
    if (pva_step_action(trace, step)->kind <= PVA_STEP_GLOBAL_EXCHANGE)
      run.program = g_array_index(trace->steps, guint32, step);
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    guint32 end = pva_lane_count_before(lane, steps.end);
    for (guint32 index = pva_lane_count_before(lane, steps.first); index < end; index++) {
      const PvaEvent *event = pva_lane_event(lane, index);
      run.start = MIN(run.start, MAX(event->from, from));
      run.to = MAX(run.to, event->to);
      if (pva_event_action(trace, event)->kind == PVA_STEP_COMPUTE)
        run.compute = pva_add(run.compute, event->to - event->from);
    }
  }
  pva_runs_append(trace->runs, trace->strings, run);
}

void pop_infer_runs(PvaTrace *trace) {
  guint32 broadcast = find_broadcast(trace);
  if (broadcast == PVA_NONE)
    return;
  guint32 first = broadcast + 1;
  for (guint32 step = first + broadcast; step < trace->steps->len; step++) {
    if (pva_step_action(trace, step) != pva_step_action(trace, broadcast) || step - broadcast < first)
      continue;
    add_run(trace, (PvaRange){first, step - broadcast});
    first = step + 1;
  }
  add_run(trace, (PvaRange){first, trace->steps->len});
}
