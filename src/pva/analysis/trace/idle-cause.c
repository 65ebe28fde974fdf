#include "pva/analysis/trace/idle-cause.h"

#include "pva/model/trace/measured.h"

/* A longer gap before a kernel is the host doing something else than launching. */
#define MAX_LAUNCH_GAP_NANOSECONDS 1000000

/* All the calls of one function. */
typedef struct {
  gint64 time;
  gint64 idle; /* of the device, during them */
  gint64 covered_to;
  gint64 longest;
  guint32 step;
} Calls;

/* The track of a lane's host; PVA_NONE in a trace of one host. */
static guint32 host_of(const PvaTrace *trace, const PvaLane *lane) {
  return lane->parent == PVA_NONE ? PVA_NONE : pva_trace_track(trace, lane->parent)->parent;
}

/* By action, whether it marks an iteration. The marks are the first host's, and the others' have the same names. */
static guint8 *find_marks(const PvaTrace *trace) {
  guint8 *is_mark = g_new0(guint8, trace->actions->len);
  for (guint n = 0; n < trace->iterations->len; n++)
    is_mark[g_array_index(trace->steps, guint32, g_array_index(trace->iterations, PvaIteration, n).step)] = TRUE;
  return is_mark;
}

static gboolean has_mark(const PvaTrace *trace, const PvaLane *lane, const guint8 *is_mark, PvaIteration during) {
  for (guint32 i = 0; (i = pva_lane_next_between(lane, i, during.from, during.to)) != PVA_NONE; i++)
    if (is_mark[pva_event_action_id(trace, pva_lane_event(lane, i))])
      return TRUE;
  return FALSE;
}

/* On the device's own host, the thread that marks the iterations, or else the busiest that runs Python; or NULL. */
static const PvaLane *find_main_thread(const PvaTrace *trace, const PvaTypicalIteration *iteration,
                                       const guint8 *is_mark) {
  guint32 host = host_of(trace, pva_trace_lane(trace, iteration->device->lanes.first));
  const PvaLane *best = NULL;
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    if (lane->device != PVA_NONE || host_of(trace, lane) != host)
      continue;
    if (has_mark(trace, lane, is_mark, iteration->typical))
      return lane;
    if (strstr(lane->name, "python") && (!best || lane->events->len > best->events->len))
      best = lane;
  }
  return best;
}

/* By action. What holds the whole iteration says nothing of its parts. */
static Calls *sum_calls(const PvaTrace *trace, const PvaTypicalIteration *iteration) {
  g_autofree guint8 *is_mark = find_marks(trace);
  const PvaLane *lane = find_main_thread(trace, iteration, is_mark);
  PvaIteration whole = iteration->typical;
  Calls *all = g_new0(Calls, trace->actions->len);
  for (guint32 i = 0; lane && (i = pva_lane_next_between(lane, i, whole.from, whole.to)) != PVA_NONE; i++) {
    const PvaEvent *event = pva_lane_event(lane, i);
    Calls *calls = &all[pva_event_action_id(trace, event)];
    PvaInterval part = {MAX(MAX(event->from, whole.from), calls->covered_to), MIN(event->to, whole.to)};
    if (is_mark[pva_event_action_id(trace, event)] || (event->from <= whole.from && event->to >= whole.to) ||
        part.to <= part.from)
      continue;
    calls->time += part.to - part.from;
    calls->idle += part.to - part.from - pva_intervals_cover(iteration->device->busy[PVA_BUSY_AT_ALL], part);
    calls->covered_to = part.to;
    calls->step = part.to - part.from > calls->longest ? event->step : calls->step;
    calls->longest = MAX(calls->longest, part.to - part.from);
  }
  return all;
}

/* The profilers trace Python's frames under such names. A name that the user or the framework gave says more. */
static gboolean is_frame(const char *name) {
  return *name == '$' || *name == '<' || strstr(name, ".py(");
}

static PvaIdleCause blame_function(const PvaTrace *trace, const PvaTypicalIteration *iteration) {
  g_autofree Calls *all = sum_calls(trace, iteration);
  PvaIdleCause cause = {PVA_IDLE_UNEXPLAINED};
  gint64 best = G_MAXINT64;
  for (guint32 action = 0; action < trace->actions->len; action++) {
    const char *name = pva_action_name(trace, pva_trace_action(trace, action));
    gboolean is_input = all[action].idle > iteration->split.idle / 3 &&
                        (strstr(name, "IteratorGetNext") || strstr(name, "(DataLoader)"));
    if (is_input)
      return (PvaIdleCause){PVA_IDLE_INPUT, all[action].idle, all[action].step};
    /* Of those that explain most of it, the innermost takes the least time. Without one, the largest part counts. */
    gint64 rank = all[action].time + (is_frame(name) ? PVA_MAX_TIME : 0);
    if (all[action].idle > iteration->split.idle / 2 && rank < best) {
      best = rank;
      cause = (PvaIdleCause){PVA_IDLE_HOST, all[action].idle, all[action].step};
    } else if (best == G_MAXINT64 && all[action].idle > MAX(cause.time, iteration->split.idle / 5)) {
      cause = (PvaIdleCause){PVA_IDLE_HOST, all[action].idle, all[action].step};
    }
  }
  return cause;
}

/* By step, when the launch of it returned; 0 where that is not known. */
static gint64 *find_launch_times(const PvaTrace *trace) {
  gint64 *times = g_new0(gint64, trace->steps->len);
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    for (guint32 index = 0; lane->device == PVA_NONE && index < lane->events->len; index++)
      times[pva_lane_event(lane, index)->step] = pva_lane_event(lane, index)->to;
  }
  for (guint i = 0; i < trace->flows->len; i++)
    times[g_array_index(trace->flows, PvaStepFlow, i).to] = times[g_array_index(trace->flows, PvaStepFlow, i).from];
  return times;
}

static PvaIdleCause blame_launches(const PvaTrace *trace, const PvaTypicalIteration *iteration) {
  const GArray *busy = iteration->device->busy[PVA_BUSY_AT_ALL];
  PvaIteration whole = iteration->typical;
  g_autofree gint64 *launched = find_launch_times(trace);
  PvaIdleCause cause = {PVA_IDLE_LAUNCHES, 0, PVA_NONE};
  for (guint index = iteration->device->lanes.first; index < iteration->device->lanes.end; index++) {
    const PvaLane *lane = pva_trace_lane(trace, index);
    for (guint32 i = 0; (i = pva_lane_next_between(lane, i, whole.from, whole.to)) != PVA_NONE; i++) {
      const PvaEvent *kernel = pva_lane_event(lane, i);
      guint n = pva_intervals_find(busy, kernel->from);
      if (n == 0 || n == busy->len || g_array_index(busy, PvaInterval, n).from != kernel->from)
        continue;
      gint64 gap_from = g_array_index(busy, PvaInterval, n - 1).to;
      if (launched[kernel->step] <= gap_from || kernel->from - gap_from > MAX_LAUNCH_GAP_NANOSECONDS)
        continue;
      cause.time += pva_overlap(gap_from, kernel->from, whole.from, whole.to);
      cause.n_gaps++;
    }
  }
  cause.time = MIN(cause.time, iteration->split.idle);
  return cause;
}

PvaIdleCause pva_find_idle_cause(const PvaTrace *trace, const PvaTypicalIteration *iteration) {
  PvaIdleCause function = blame_function(trace, iteration);
  PvaIdleCause launches = trace->flows->len ? blame_launches(trace, iteration) : (PvaIdleCause){0};
  return function.kind != PVA_IDLE_INPUT && launches.time > iteration->split.idle / 2 ? launches : function;
}
