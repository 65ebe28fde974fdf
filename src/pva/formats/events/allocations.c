/* From an allocator's events to its counter, and to what it held when the most was in use. */
#include "pva/base/names.h"
#include "pva/formats/events/log.h"

void pva_log_add_allocation(PvaEventLog *log, const PvaLogEvent *event, const char *allocator,
                            PvaLogAllocation change) {
  if (!pva_is_plausible(change.in_use))
    return;
  PvaCounter *counter = pva_log_add_sample(log, pva_log_thread(log, event->thread)->process, allocator, PVA_UNIT_BYTES,
                                           (PvaSample){event->from, (double)change.in_use});
  counter->device = change.ordinal;
  if (pva_is_plausible(change.stated_peak))
    counter->peak = MAX(counter->peak, (double)change.stated_peak);
  change.counter = counter - pva_trace_counter(log->trace, 0);
  change.time = event->from;
  g_array_append_val(log->allocations, change);
}

static const PvaLogAllocation *change_at(const PvaEventLog *log, guint32 id) {
  return &g_array_index(log->allocations, PvaLogAllocation, id);
}

static int largest_first(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaAllocations *)b)->bytes, ((const PvaAllocations *)a)->bytes);
}

/* `highest` has, for each counter, its first change with the most in use, + 1. */
static void sum_live(PvaEventLog *log, const guint32 *highest) {
  GArray *held = log->trace->held_at_peaks;
  g_auto(PvaKeyMap) latest = {0}; /* by counter and address */
  g_auto(PvaKeyMap) sums = {0};
  for (guint32 id = log->allocations->len; id-- > 0;) {
    const PvaLogAllocation *change = change_at(log, id);
    if (id >= highest[change->counter] || change->address == PVA_MISSING)
      continue;
    guint32 *later = pva_key_map_at(&latest, pva_key_mix(pva_key_mix(0, change->counter), change->address));
    gboolean is_live = *later == PVA_NONE && change->bytes > 0 && pva_is_plausible(change->bytes);
    *later = id;
    if (!is_live)
      continue;
    guint32 *sum = pva_key_map_at(&sums, pva_key_pair(change->counter, change->owner));
    if (*sum == PVA_NONE)
      *sum = g_array_append_vals(held, &(PvaAllocations){change->counter, change->owner}, 1)->len - 1;
    g_array_index(held, PvaAllocations, *sum).bytes =
        pva_add(g_array_index(held, PvaAllocations, *sum).bytes, change->bytes);
    g_array_index(held, PvaAllocations, *sum).count++;
  }
  g_array_sort(held, largest_first);
}

void pva_log_find_peaks(PvaEventLog *log) {
  g_autofree guint32 *highest = g_new0(guint32, log->trace->counters->len + 1);
  for (guint32 id = 0; id < log->allocations->len; id++) {
    const PvaLogAllocation *change = change_at(log, id);
    PvaCounter *counter = &g_array_index(log->trace->counters, PvaCounter, change->counter);
    if (highest[change->counter] && change->in_use <= counter->highest.value)
      continue;
    highest[change->counter] = id + 1;
    counter->highest = (PvaSample){change->time, (double)change->in_use};
    counter->fragmentation = change->fragmentation;
  }
  sum_live(log, highest);
}
