/* From a log's events to the trace's tracks, lanes and flows. */
#include "pva/base/names.h"
#include "pva/formats/events/log.h"

#define POOL_PREFIX "tf_XLA"

guint32 pva_log_find_device(PvaEventLog *log, guint32 host, guint32 ordinal) {
  guint32 *id = pva_key_map_at(&log->device_ids, pva_key_pair(host, ordinal));
  if (*id == PVA_NONE)
    *id = g_array_append_vals(log->devices, &(PvaLogDevice){host, ordinal}, 1)->len - 1;
  return *id;
}

static int by_host_and_ordinal(gconstpointer first, gconstpointer second) {
  const PvaLogDevice *a = *(PvaLogDevice *const *)first;
  const PvaLogDevice *b = *(PvaLogDevice *const *)second;
  return PVA_COMPARE(pva_key_pair(a->host, a->ordinal), pva_key_pair(b->host, b->ordinal));
}

/* A device's number is its ordinal, unless an earlier host has used that up. */
void pva_log_number_devices(PvaEventLog *log) {
  g_autoptr(GPtrArray) sorted = g_ptr_array_new();
  guint32 next_index[2] = {0}; /* for those that go first, and for the others */
  for (guint32 id = 0; id < log->devices->len; id++) {
    g_ptr_array_add(sorted, pva_log_device(log, id));
    next_index[1] += pva_log_device(log, id)->goes_first;
  }
  g_ptr_array_sort(sorted, by_host_and_ordinal);
  GArray *numbers = g_array_set_size(log->trace->device_numbers, sorted->len);
  for (guint32 n = 0, next_number = 0; n < sorted->len; n++) {
    PvaLogDevice *device = sorted->pdata[n];
    device->index = next_index[!device->goes_first]++;
    next_number = MAX(next_number, device->ordinal);
    g_array_index(numbers, guint32, device->index) = next_number++;
  }
}

static guint32 find_track(PvaEventLog *log, guint32 device, const PvaLogProcess *process) {
  PvaTrace *trace = log->trace;
  guint32 host = device == PVA_NONE ? process->host : pva_log_device(log, device)->host;
  guint32 parent = log->hosts->len > 1 ? pva_trace_add_track(trace, PVA_NONE, log->hosts->pdata[host]) : PVA_NONE;
  if (device == PVA_NONE)
    return pva_trace_add_track(trace, parent, log->shows_processes ? process->name : _("Host"));
  g_autofree char *name =
      g_strdup_printf(_("Device %u"), pva_trace_device_number(trace, pva_log_device(log, device)->index));
  return pva_trace_add_track(trace, parent, name);
}

/* A pool's threads are all named "pool/NUMBER", with a number too long to read. XLA's own pools also share a prefix,
 * which would push what tells them apart out of a lane's label. */
static char *thread_name(const PvaLogThread *thread, guint32 id) {
  const char *name = thread->name;
  const char *slash = strrchr(name, '/');
  if (!slash || slash[1 + strspn(slash + 1, "-0123456789")] != 0)
    return *name ? g_strdup(name) : g_strdup_printf("%s %u", _("thread"), id);
  const char *pool = g_str_has_prefix(name, POOL_PREFIX) ? name + strlen(POOL_PREFIX) : name;
  return g_strdup_printf("%.*s %u", (int)(slash - pool), pool, id);
}

static PvaLaneOrigin origin_of(const PvaEventLog *log, guint32 id) {
  const PvaLogThread *thread = pva_log_thread(log, id);
  const PvaLogProcess *process = pva_log_process(log, thread->process);
  return (PvaLaneOrigin){thread->process, pva_strings_keep(log->trace->strings, process->name), process->pid,
                         thread->tid};
}

guint pva_log_find_lane(PvaEventLog *log, guint32 device, guint32 thread) {
  guint32 *lane = pva_key_map_at(&log->lane_ids, pva_key_pair(device, thread));
  if (*lane != PVA_NONE)
    return *lane;
  g_autofree char *name = thread_name(pva_log_thread(log, thread), thread);
  *lane =
      pva_trace_add_lane(log->trace, (PvaLane){
                                         .name = name,
                                         .parent = find_track(log, device, pva_log_process_of(log, thread)),
                                         .is_nested = TRUE,
                                         .is_summary = pva_log_thread(log, thread)->is_summary,
                                         .device = device == PVA_NONE ? PVA_NONE : pva_log_device(log, device)->index,
                                         .tile = PVA_NONE,
                                         .origin = origin_of(log, thread),
                                     });
  return *lane;
}

/* Each host marks the same iterations, and a program may mark one within another. */
void pva_log_add_iteration(PvaEventLog *log, guint32 id, guint32 step) {
  GArray *iterations = log->trace->iterations;
  const PvaLogEvent *event = pva_log_event(log, id);
  if (pva_log_process_of(log, event->thread)->host == 0 && event->to > event->from &&
      (iterations->len == 0 || g_array_index(iterations, PvaIteration, iterations->len - 1).to <= event->from))
    g_array_append_vals(iterations, &(PvaIteration){event->from, event->to, step}, 1);
}

/* The clocks of host and device differ a little, so a kernel can seem to start before its launch. */
static void add_flows(PvaEventLog *log, const guint32 *steps, guint32 key) {
  const PvaTrace *trace = log->trace;
  g_auto(PvaKeyMap) launches = {0};
  for (int of_devices = FALSE; of_devices <= TRUE; of_devices++) {
    for (guint32 id = 0; id < log->events->len; id++) {
      const PvaLogEvent *event = pva_log_event(log, id);
      const PvaLane *lane = event->lane == PVA_NONE ? NULL : pva_trace_lane(trace, event->lane);
      gint64 number = lane && (lane->device != PVA_NONE) == of_devices ? pva_log_number(log, event, key) : PVA_MISSING;
      if (number == PVA_MISSING)
        continue;
      guint32 host_track = pva_trace_track(trace, lane->parent)->parent;
      guint32 *launch = pva_key_map_at(&launches, pva_key_mix(host_track, number));
      if (!of_devices)
        *launch = steps ? steps[id] : id;
      else if (*launch != PVA_NONE)
        g_array_append_vals(trace->flows, &(PvaStepFlow){*launch, steps ? steps[id] : id}, 1);
    }
  }
}

static void place_counters(PvaEventLog *log) {
  for (guint i = 0; i < log->counter_processes->len; i++) {
    const PvaLogProcess *process = pva_log_process(log, g_array_index(log->counter_processes, guint32, i));
    PvaCounter *counter = &g_array_index(log->trace->counters, PvaCounter, i);
    /* An allocator's `device` is still its ordinal. */
    guint32 ordinal = counter->device != PVA_NONE ? counter->device : process->ordinal;
    guint32 device = pva_key_map_get(&log->device_ids, pva_key_pair(process->host, ordinal));
    counter->parent = find_track(log, device, process);
    if (device != PVA_NONE && counter->device != PVA_NONE)
      counter->device = pva_trace_device_number(log->trace, pva_log_device(log, device)->index);
  }
}

PvaTrace *pva_log_finish(PvaEventLog *log, const guint32 *steps, const char *flow_key, GError **error) {
  PvaTrace *trace = log->trace;
  pva_pass_on_warnings(trace, log->report);
  if (flow_key && pva_log_key(log, flow_key) != PVA_NONE)
    add_flows(log, steps, pva_log_key(log, flow_key));
  place_counters(log);
  pva_log_find_peaks(log);
  g_array_set_size(trace->steps, log->events->len);
  g_array_set_size(trace->argument_rows, log->events->len);
  for (guint32 id = 0; id < log->events->len; id++) {
    const PvaLogEvent *event = pva_log_event(log, id);
    guint32 step = steps ? steps[id] : id;
    if (event->lane == PVA_NONE)
      continue;
    g_array_index(trace->steps, guint32, step) = event->action;
    g_array_index(trace->argument_rows, guint32, step) = event->arguments;
    pva_trace_add_event(trace, event->lane, step, event->from, event->to, PVA_NONE);
  }
  pva_trace_finish(trace);
  if (trace->n_events > 0)
    return g_steal_pointer(&log->trace);
  pva_fail(error, PVA_ERROR_NOT_RECORDED,
           _("The profile has no events. Run some steps while the profiler is tracing."));
  return NULL;
}
