#include "pva/formats/events/log.h"

#include "pva/base/loader.h"

#define DEVICE_PREFIX "/device:"

PvaEventLog *pva_log_new(PvaReport *report) {
  PvaEventLog *log = g_new(PvaEventLog, 1);
  *log = (PvaEventLog){
      .report = report,
      .trace = pva_trace_new(PVA_UNIT_NANOSECONDS),
      .events = g_array_new(FALSE, FALSE, sizeof(PvaLogEvent)),
      .hosts = g_ptr_array_new_with_free_func(g_free),
      .processes = g_array_new(FALSE, FALSE, sizeof(PvaLogProcess)),
      .threads = g_array_new(FALSE, FALSE, sizeof(PvaLogThread)),
      .devices = g_array_new(FALSE, FALSE, sizeof(PvaLogDevice)),
      .allocations = g_array_new(FALSE, FALSE, sizeof(PvaLogAllocation)),
      .counter_processes = g_array_new(FALSE, FALSE, sizeof(guint32)),
  };
  return log;
}

void pva_log_free(PvaEventLog *log) {
  pva_trace_free(log->trace);
  g_array_unref(log->events);
  g_ptr_array_unref(log->hosts);
  g_array_unref(log->processes);
  g_array_unref(log->threads);
  g_array_unref(log->devices);
  g_array_unref(log->allocations);
  g_array_unref(log->counter_processes);
  pva_key_map_clear(&log->device_ids);
  pva_key_map_clear(&log->lane_ids);
  pva_key_map_clear(&log->counter_ids);
  g_free(log);
}

gboolean pva_log_names_collective(const char *kernel) {
  return g_str_has_prefix(kernel, "nccl") || g_str_has_prefix(kernel, "rccl") || strstr(kernel, " nccl") ||
         strstr(kernel, " rccl");
}

void pva_log_warn(PvaEventLog *log, const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_autofree char *warning = g_strdup_vprintf(format, args);
  va_end(args);
  g_array_append_vals(log->trace->warnings, &(guint32){pva_strings_add(log->trace->strings, warning)}, 1);
}

void pva_pass_on_warnings(const PvaTrace *trace, PvaReport *report) {
  for (guint i = 0; i < trace->warnings->len; i++)
    pva_report_warn(report, "%s", pva_strings_get(trace->strings, g_array_index(trace->warnings, guint32, i)));
}

guint32 pva_log_add_process(PvaEventLog *log) {
  return g_array_append_vals(log->processes, &(PvaLogProcess){"", log->hosts->len - 1, PVA_NONE, PVA_MISSING}, 1)->len -
         1;
}

guint32 pva_log_add_thread(PvaEventLog *log, guint32 process) {
  return g_array_append_vals(log->threads, &(PvaLogThread){"", process, .tid = PVA_MISSING}, 1)->len - 1;
}

guint32 pva_parse_device_name(const char *name, PvaDeviceKind *kind) {
  const char *prefix = strstr(name, DEVICE_PREFIX);
  const char *word = prefix ? prefix + strlen(DEVICE_PREFIX) : "";
  const char *colon = strchr(word, ':');
  if (!colon || !g_ascii_isdigit(colon[1]))
    return PVA_NONE;
  for (PvaDeviceKind candidate = PVA_DEVICE_GPU; candidate < PVA_N_DEVICE_KINDS; candidate++)
    if (g_str_has_prefix(word, pva_device_kind_name(candidate)))
      *kind = candidate;
  return MIN(g_ascii_strtoull(colon + 1, NULL, 10), G_MAXUINT16);
}

void pva_log_name_process(PvaEventLog *log, guint32 process, const char *name) {
  pva_log_process(log, process)->name = pva_strings_keep(log->trace->strings, name);
  pva_log_process(log, process)->ordinal = pva_parse_device_name(name, &log->trace->device_kind);
}

PvaCounter *pva_log_add_sample(PvaEventLog *log, guint32 process, const char *name, PvaUnit unit, PvaSample sample) {
  guint32 *id = pva_key_map_at(&log->counter_ids, pva_key_pair(process, pva_strings_add(log->trace->strings, name)));
  if (*id == PVA_NONE) {
    *id = g_array_append_val(log->counter_processes, process)->len - 1;
    pva_trace_add_counter(log->trace, name, unit);
  }
  PvaCounter *counter = &g_array_index(log->trace->counters, PvaCounter, *id);
  g_array_append_val(counter->samples, sample);
  counter->peak = MAX(counter->peak, sample.value);
  return counter;
}

void pva_log_set_progress(PvaEventLog *log, double fraction) {
  fraction = (log->hosts->len - 1 + fraction) / log->n_files;
  pva_loader_advance(fraction, NULL);
  if (log->report)
    pva_report_set_progress(log->report, fraction);
}

static inline gboolean goes_before(const PvaLogEvent *a, const PvaLogEvent *b) {
  return a->from < b->from || (a->from == b->from && a->to > b->to);
}

/* The end of the ordered stretch that starts at `first`. */
static guint32 find_end_of_order(const PvaLogEvent *events, guint32 first, guint32 n) {
  guint32 end = MIN(first + 1, n);
  while (end < n && !goes_before(&events[end], &events[end - 1]))
    end++;
  return end;
}

/* A file mostly holds one thread after another, each in order. Merging such stretches takes a few passes, where
 * g_array_sort() would take twenty. */
static void sort_events(GArray *array) {
  PvaLogEvent *events = (PvaLogEvent *)array->data;
  guint32 n = array->len;
  g_autofree PvaLogEvent *left = g_new(PvaLogEvent, n);
  while (find_end_of_order(events, 0, n) < n) {
    for (guint32 first = 0, end; first < n; first = end) {
      guint32 middle = find_end_of_order(events, first, n);
      end = find_end_of_order(events, middle, n);
      while (middle < end && first < middle && !goes_before(&events[middle], &events[first]))
        first++;
      guint32 n_left = middle < end ? middle - first : 0;
      memcpy(left, events + first, n_left * sizeof(PvaLogEvent));
      for (guint32 i = 0, right = middle; i < n_left; first++)
        events[first] = right < end && goes_before(&events[right], &left[i]) ? events[right++] : left[i++];
    }
  }
}

static void shift_counters(const PvaTrace *trace, gint64 origin) {
  for (guint i = 0; i < trace->counters->len; i++) {
    GArray *samples = pva_trace_counter(trace, i)->samples;
    for (guint n = 0; n < samples->len; n++)
      g_array_index(samples, PvaSample, n).time = MAX(g_array_index(samples, PvaSample, n).time - origin, 0);
  }
}

void pva_log_start_at(PvaEventLog *log, gint64 origin) {
  for (guint32 id = 0; origin && id < log->events->len; id++) {
    PvaLogEvent *event = pva_log_event(log, id);
    event->from = MAX(event->from - origin, 0);
    event->to = MAX(event->to - origin, 0);
  }
  shift_counters(log->trace, origin);
}

void pva_log_sort(PvaEventLog *log) {
  sort_events(log->events);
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
    pva_log_warn(log,
                 ngettext("%u event of the trace has no believable time, and is left out.",
                          "%u events of the trace have no believable time, and are left out.", log->n_unusable),
                 log->n_unusable);
}
