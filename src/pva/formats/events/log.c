#include "pva/formats/events/log.h"

#define DEVICE_PREFIX "/device:"

PvaEventLog *pva_log_new(PvaReport *report) {
  PvaEventLog *log = g_new(PvaEventLog, 1);
  *log =
      (PvaEventLog){report, pva_trace_new(PVA_UNIT_NANOSECONDS), g_array_new(FALSE, FALSE, sizeof(PvaLogEvent)),
                    g_array_new(FALSE, FALSE, sizeof(PvaLogProcess)), g_array_new(FALSE, FALSE, sizeof(PvaLogThread))};
  return log;
}

void pva_log_free(PvaEventLog *log) {
  pva_trace_free(log->trace);
  g_array_unref(log->events);
  g_array_unref(log->processes);
  g_array_unref(log->threads);
  g_free(log);
}

guint32 pva_log_add_process(PvaEventLog *log) {
  return g_array_append_vals(log->processes, &(PvaLogProcess){"", PVA_NONE}, 1)->len - 1;
}

guint32 pva_log_add_thread(PvaEventLog *log, guint32 process) {
  return g_array_append_vals(log->threads, &(PvaLogThread){"", process}, 1)->len - 1;
}

void pva_log_name_process(PvaEventLog *log, guint32 process, const char *name) {
  const char *kind = strstr(name, DEVICE_PREFIX);
  const char *colon = kind ? strchr(kind + strlen(DEVICE_PREFIX), ':') : NULL;
  pva_log_process(log, process)->name = pva_strings_keep(log->trace->strings, name);
  if (colon && g_ascii_isdigit(colon[1]))
    pva_log_process(log, process)->device = MIN(g_ascii_strtoull(colon + 1, NULL, 10), G_MAXINT32);
}

static int outer_first(gconstpointer first, gconstpointer second) {
  const PvaLogEvent *a = first;
  const PvaLogEvent *b = second;
  return a->from != b->from ? PVA_COMPARE(a->from, b->from) : PVA_COMPARE(b->to, a->to);
}

static void shift_counters(const PvaTrace *trace, gint64 origin) {
  for (guint i = 0; i < trace->counters->len; i++) {
    GArray *samples = pva_trace_counter(trace, i)->samples;
    for (guint n = 0; n < samples->len; n++)
      g_array_index(samples, PvaSample, n).time = MAX(g_array_index(samples, PvaSample, n).time - origin, 0);
  }
}

void pva_log_sort(PvaEventLog *log) {
  g_array_sort(log->events, outer_first);
  gint64 origin = log->events->len ? pva_log_event(log, 0)->from : 0;
  guint32 n_kept = 0;
  for (guint32 id = 0; id < log->events->len; id++) {
    PvaLogEvent event = *pva_log_event(log, id);
    event.from -= origin;
    event.to -= origin;
    if (event.to < PVA_MAX_TIME)
      *pva_log_event(log, n_kept++) = event;
  }
  log->n_unusable += log->events->len - n_kept;
  g_array_set_size(log->events, n_kept);
  shift_counters(log->trace, origin);
  if (log->n_unusable)
    pva_report_warn(log->report,
                    ngettext("%u event of the trace has no believable time, and is left out.",
                             "%u events of the trace have no believable time, and are left out.", log->n_unusable),
                    log->n_unusable);
}

/* The clocks of host and device differ a little, so a kernel can seem to start before its launch. */
static void add_flows(PvaEventLog *log, const guint32 *steps, guint32 key) {
  g_auto(PvaKeyMap) launches = {0};
  for (int of_devices = FALSE; of_devices <= TRUE; of_devices++) {
    for (guint32 id = 0; id < log->events->len; id++) {
      const PvaLogEvent *event = pva_log_event(log, id);
      if (event->lane == PVA_NONE || (pva_trace_lane(log->trace, event->lane)->device != PVA_NONE) != of_devices)
        continue;
      PvaArgument value = pva_log_argument(log, event, key);
      guint32 *launch = value.type == PVA_VALUE_INTEGER ? pva_key_map_at(&launches, value.integer) : NULL;
      if (launch && !of_devices)
        *launch = steps[id];
      else if (launch && *launch != PVA_NONE)
        g_array_append_vals(log->trace->flows, &(PvaStepFlow){*launch, steps[id]}, 1);
    }
  }
}

PvaTrace *pva_log_finish(PvaEventLog *log, const guint32 *steps, const char *flow_key) {
  PvaTrace *trace = log->trace;
  if (pva_strings_find(trace->strings, flow_key) != PVA_NONE)
    add_flows(log, steps, pva_strings_find(trace->strings, flow_key));
  for (guint32 id = 0; id < log->events->len; id++) {
    const PvaLogEvent *event = pva_log_event(log, id);
    if (event->lane == PVA_NONE)
      continue;
    pva_trace_set_step(trace, steps[id], event->action);
    g_array_set_size(trace->argument_rows, trace->steps->len);
    g_array_index(trace->argument_rows, guint32, steps[id]) = event->arguments;
    pva_trace_add_event(trace, event->lane, steps[id], event->from, event->to, PVA_NONE);
  }
  pva_trace_finish(trace);
  return g_steal_pointer(&log->trace);
}
