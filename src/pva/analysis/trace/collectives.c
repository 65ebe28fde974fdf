#include "pva/analysis/trace/collectives.h"

/* The clocks of two hosts can be this far apart. */
#define MAX_SKEW_NANOSECONDS 1000000
/* Parts end together if their ends differ by no more than this share of the shortest. */
#define END_DIVISOR 10

typedef struct {
  guint32 action;
  guint32 device; /* in `devices` */
  const PvaEvent *event;
} Part;

typedef struct {
  PvaCollectiveWaits waits;
  gint64 *caused;           /* by device */
  const Part **first_parts; /* by device: of the collective that it was last found in */
  gint64 longest_wait;
} Sums;

static int by_action_device_and_start(gconstpointer first, gconstpointer second) {
  const Part *a = first;
  const Part *b = second;
  if (a->action != b->action || a->device != b->device)
    return PVA_COMPARE(pva_key_pair(a->action, a->device), pva_key_pair(b->action, b->device));
  return PVA_COMPARE(a->event->from, b->event->from);
}

static GArray *list_parts(const PvaTrace *trace, const GArray *devices, PvaInterval range) {
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
  for (guint32 device = 0; device < devices->len; device++) {
    PvaRange lanes = g_array_index(devices, PvaDeviceTime, device).lanes;
    for (guint index = lanes.first; index < lanes.end; index++) {
      const PvaLane *lane = pva_trace_lane(trace, index);
      for (guint32 i = 0; (i = pva_lane_next_between(lane, i, range.from, range.to)) != PVA_NONE; i++) {
        const PvaEvent *event = pva_lane_event(lane, i);
        if (pva_event_action(trace, event)->kind == PVA_STEP_GLOBAL_EXCHANGE)
          g_array_append_vals(parts, &(Part){pva_event_action_id(trace, event), device, event}, 1);
      }
    }
  }
  g_array_sort(parts, by_action_device_and_start);
  return parts;
}

static gint64 length_of(const Part *part) {
  return part->event->to - part->event->from;
}

/* Here and below, the parts of one collective are `stride` apart. */
static gboolean are_simultaneous(const Part *parts, gsize n_devices, gsize stride) {
  PvaInterval shared = {0, G_MAXINT64};
  for (const Part *part = parts; part < parts + n_devices * stride; part += stride)
    shared = (PvaInterval){MAX(shared.from, part->event->from), MIN(shared.to, part->event->to)};
  return shared.from <= shared.to + MAX_SKEW_NANOSECONDS;
}

static void add_collective(Sums *sums, const Part *parts, gsize n_devices, gsize stride) {
  const Part *shortest = parts;
  for (const Part *part = parts; part < parts + n_devices * stride; part += stride)
    shortest = length_of(part) < length_of(shortest) ? part : shortest;
  for (const Part *part = parts; part < parts + n_devices * stride; part += stride) {
    gint64 wait = length_of(part) - length_of(shortest);
    sums->waits.time = pva_add(sums->waits.time, length_of(part));
    sums->waits.waiting = pva_add(sums->waits.waiting, wait);
    sums->caused[shortest->device] = pva_add(sums->caused[shortest->device], wait);
    sums->waits.step = wait > sums->longest_wait ? part->event->step : sums->waits.step;
    sums->longest_wait = MAX(sums->longest_wait, wait);
  }
}

static int by_end(const void *a, const void *b) {
  return PVA_COMPARE(((const Part *)a)->event->to, ((const Part *)b)->event->to);
}

/* How many of the parts, which are in the order of their ends, end with the first and on different devices. */
static guint count_ending_together(Sums *sums, const Part *parts, guint n_parts) {
  gint64 shortest = G_MAXINT64;
  guint n = 0;
  for (; n < n_parts && sums->first_parts[parts[n].device] != parts; n++) {
    shortest = MIN(shortest, length_of(&parts[n]));
    if (parts[n].event->to - parts[0].event->to > MIN(shortest / END_DIVISOR, MAX_SKEW_NANOSECONDS))
      break;
    sums->first_parts[parts[n].device] = parts;
  }
  return n;
}

/* Sends and receives, and collectives within groups, have other partners from one time to the next. */
static void add_by_ends(Sums *sums, Part *parts, guint n_parts) {
  qsort(parts, n_parts, sizeof *parts, by_end);
  for (guint first = 0, n; first < n_parts; first += n)
    if ((n = count_ending_together(sums, parts + first, n_parts - first)) > 1)
      add_collective(sums, parts + first, n, 1);
}

/* All the parts of one action. Where the nth on each device always run together, they belong together. */
static void add_action(Sums *sums, Part *parts, guint n_parts) {
  guint stride = 1;
  while (stride < n_parts && parts[stride].device == parts[0].device)
    stride++;
  gboolean are_alike = stride < n_parts && n_parts % stride == 0;
  for (guint i = 1; are_alike && i < n_parts; i++)
    are_alike = (parts[i].device != parts[i - 1].device) == (i % stride == 0);
  for (guint nth = 0; are_alike && nth < stride; nth++)
    are_alike = are_simultaneous(parts + nth, n_parts / stride, stride);
  for (guint nth = 0; are_alike && nth < stride; nth++)
    add_collective(sums, parts + nth, n_parts / stride, stride);
  if (!are_alike)
    add_by_ends(sums, parts, n_parts);
}

PvaCollectiveWaits pva_find_collective_waits(const PvaTrace *trace, const GArray *devices, PvaInterval range) {
  g_autoptr(GArray) list = list_parts(trace, devices, range);
  g_autofree gint64 *caused = g_new0(gint64, devices->len + 1);
  g_autofree const Part **first_parts = g_new0(const Part *, devices->len + 1);
  Part *parts = (Part *)list->data;
  Sums sums = {{.last_device = PVA_NONE, .step = PVA_NONE}, caused, first_parts};
  for (guint i = 0; i < list->len; i++)
    sums.waits.all_time = pva_add(sums.waits.all_time, length_of(&parts[i]));
  for (guint first = 0, end = 0; first < list->len; first = end) {
    while (end < list->len && parts[end].action == parts[first].action)
      end++;
    add_action(&sums, parts + first, end - first);
  }
  for (guint n = 0; n < devices->len; n++) {
    if (caused[n] > sums.waits.waiting_for_it) {
      sums.waits.last_device = g_array_index(devices, PvaDeviceTime, n).device;
      sums.waits.waiting_for_it = caused[n];
    }
  }
  return sums.waits;
}
