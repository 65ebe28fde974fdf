#include "pva/analysis/trace/iterations.h"

/* A first iteration that takes this many times the median warms up or compiles. */
#define WARM_UP_FACTOR 1.5

static gint64 length_of(PvaIteration iteration) {
  return iteration.to - iteration.from;
}

static int shortest_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(length_of(*(const PvaIteration *)a), length_of(*(const PvaIteration *)b));
}

/* Each lasts until the next starts, so that what the program does between its marks counts. The last has no such end,
 * and is left out if that would matter. */
static void list_marked(const PvaTrace *trace, GArray *list) {
  const PvaIteration *marks = (const PvaIteration *)trace->iterations->data;
  guint n = trace->iterations->len;
  for (guint i = 0; i + 1 < n; i++)
    g_array_append_vals(list, &(PvaIteration){marks[i].from, marks[i + 1].from, marks[i].step}, 1);
  if (n == 1 || (n > 1 && marks[n - 1].from - marks[n - 2].to < length_of(marks[n - 2]) / 10))
    g_array_append_val(list, marks[n - 1]);
}

/* A host that does not wait for its devices is done with its marks long before they are with the work. */
static gboolean runs_ahead(const PvaTrace *trace, const GArray *devices) {
  PvaInterval marked = {g_array_index(trace->iterations, PvaIteration, 0).from,
                        g_array_index(trace->iterations, PvaIteration, trace->iterations->len - 1).to};
  gint64 during = 0;
  gint64 after = 0;
  for (guint n = 0; n < devices->len; n++) {
    const GArray *busy = g_array_index(devices, PvaDeviceTime, n).busy[PVA_BUSY_AT_ALL];
    during += pva_intervals_cover(busy, marked);
    after += pva_intervals_cover(busy, (PvaInterval){marked.to, trace->duration});
  }
  return after > during;
}

/* Each holds one run. The last has no next, so it counts from the end of the one before to its own. */
static void list_between_runs(const PvaRuns *runs, GArray *list) {
  const PvaRunSpan *before = NULL;
  PvaIteration last = {0, 0, PVA_NONE};
  for (guint i = 0; i < runs->spans->len; i++) {
    const PvaRunSpan *run = &g_array_index(runs->spans, PvaRunSpan, i);
    if (run->program != pva_runs_group(runs, 0)->typical->program)
      continue;
    if (before && run->start > before->start) {
      g_array_append_vals(list, &(PvaIteration){before->start, run->start, PVA_NONE}, 1);
      last = (PvaIteration){before->to, run->to, PVA_NONE};
    }
    before = run;
  }
  if (last.to > last.from)
    g_array_append_val(list, last);
}

static void choose_typical(GArray *list, PvaTypicalIteration *found) {
  PvaIteration first = g_array_index(list, PvaIteration, 0);
  g_array_sort(list, shortest_first);
  const PvaIteration *sorted = (const PvaIteration *)list->data;
  gboolean warms_up = list->len > 2 && sorted[list->len - 1].from == first.from &&
                      length_of(first) > WARM_UP_FACTOR * length_of(sorted[(list->len - 1) / 2]);
  found->n_counted = list->len - warms_up;
  found->typical = sorted[(found->n_counted - 1) / 2];
  found->shortest = length_of(sorted[0]);
  found->longest = length_of(sorted[found->n_counted - 1]);
  found->warm_up = warms_up ? length_of(first) : PVA_MISSING;
}

gboolean pva_find_typical_iteration(PvaReport *report, PvaTypicalIteration *found) {
  const GArray *devices = pva_report_device_times(report, NULL);
  const PvaRuns *runs = devices && devices->len ? pva_report_runs(report, NULL) : NULL;
  if (!runs)
    return FALSE;
  const PvaTrace *trace = pva_report_peek(report, &pva_trace_part);
  const PvaRunSpan *chosen = pva_report_run_choice(report) < PVA_TYPICAL_RUN ? pva_report_chosen_run(report) : NULL;
  g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(PvaIteration));
  gboolean is_marked = trace->iterations->len > 0 && !runs_ahead(trace, devices);
  if (!chosen && is_marked)
    list_marked(trace, list);
  else if (!chosen)
    list_between_runs(runs, list);
  *found = (PvaTypicalIteration){list->len == 0 ? PVA_ITERATIONS_NONE
                                 : is_marked    ? PVA_ITERATIONS_MARKED
                                                : PVA_ITERATIONS_RUNS};
  if (list->len == 0)
    g_array_append_vals(
        list, &(PvaIteration){chosen ? chosen->start : 0, chosen ? chosen->to : trace->duration, PVA_NONE}, 1);
  choose_typical(list, found);
  for (guint n = 0; n < devices->len; n++) {
    const PvaDeviceTime *device = &g_array_index(devices, PvaDeviceTime, n);
    PvaTimeSplit split = pva_device_split(device, (PvaInterval){found->typical.from, found->typical.to});
    if (!found->device || split.compute > found->split.compute) {
      found->device = device;
      found->split = split;
    }
  }
  g_assert(found->device);
  if (found->source == PVA_ITERATIONS_NONE && !chosen) {
    found->typical = (PvaIteration){found->device->span.from, found->device->span.to, PVA_NONE};
    found->split = pva_device_split(found->device, found->device->span);
  }
  return length_of(found->typical) > 0;
}
