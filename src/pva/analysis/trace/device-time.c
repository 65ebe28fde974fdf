#include "pva/analysis/trace/device-time.h"

#include "pva/model/trace/measured.h"

static PvaInterval *interval_at(const GArray *intervals, guint n) {
  return &g_array_index(intervals, PvaInterval, n);
}

/* It starts no earlier than the last. */
static void extend(GArray *intervals, PvaInterval next) {
  PvaInterval *last = intervals->len ? interval_at(intervals, intervals->len - 1) : NULL;
  if (last && next.from <= last->to)
    last->to = MAX(last->to, next.to);
  else if (next.to > next.from)
    g_array_append_val(intervals, next);
}

/* Replaces `*all` by its union with `more`. */
static void unite(GArray **all, GArray *more) {
  g_autoptr(GArray) old = *all;
  if (old->len == 0 || more->len == 0) {
    *all = g_array_ref(old->len ? old : more);
    return;
  }
  *all = g_array_new(FALSE, FALSE, sizeof(PvaInterval));
  for (guint i = 0, j = 0; i < old->len || j < more->len;) {
    gboolean takes_old = j == more->len || (i < old->len && interval_at(old, i)->from <= interval_at(more, j)->from);
    extend(*all, takes_old ? *interval_at(old, i++) : *interval_at(more, j++));
  }
}

static guint level_of(PvaStepKind kind) {
  return kind == PVA_STEP_GLOBAL_EXCHANGE ? PVA_BUSY_COMMUNICATING
         : pva_step_is_copy(kind)         ? PVA_BUSY_COPYING
         : kind == PVA_STEP_BLOCK         ? PVA_BUSY_AT_ALL
                                          : PVA_BUSY_COMPUTING;
}

static void add_lane(PvaDeviceTime *device, const PvaTrace *trace, const PvaLane *lane) {
  GArray *own[PVA_N_BUSY_LEVELS];
  for (guint level = 0; level < PVA_N_BUSY_LEVELS; level++)
    own[level] = g_array_new(FALSE, FALSE, sizeof(PvaInterval));
  for (guint32 i = 0; i < lane->events->len; i++) {
    const PvaEvent *event = pva_lane_event(lane, i);
    extend(own[level_of(pva_event_action(trace, event)->kind)], (PvaInterval){event->from, event->to});
    device->span = (PvaInterval){MIN(device->span.from, event->from), MAX(device->span.to, event->to)};
  }
  for (guint level = 0; level < PVA_N_BUSY_LEVELS; level++) {
    unite(&device->busy[level], own[level]);
    g_array_unref(own[level]);
  }
}

static gboolean holds_work(const PvaLane *lane) {
  return lane->is_nested && !lane->is_summary && lane->device != PVA_NONE && lane->tile == PVA_NONE;
}

static void clear_device(gpointer device) {
  for (guint level = 0; level < PVA_N_BUSY_LEVELS; level++)
    g_array_unref(((PvaDeviceTime *)device)->busy[level]);
}

static gpointer load_times(PvaReport *report, GError **error) {
  const PvaTrace *trace = pva_report_trace(report, error);
  if (!trace)
    return NULL;
  g_autoptr(GArray) devices = g_array_new(FALSE, FALSE, sizeof(PvaDeviceTime));
  g_array_set_clear_func(devices, clear_device);
  PvaDeviceTime *device = NULL;
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
      return NULL;
    if (!holds_work(lane))
      continue;
    if (!device || device->device != lane->device) {
      g_array_append_vals(devices, &(PvaDeviceTime){lane->device, {i}, {G_MAXINT64, 0}}, 1);
      device = &g_array_index(devices, PvaDeviceTime, devices->len - 1);
      for (guint level = 0; level < PVA_N_BUSY_LEVELS; level++)
        device->busy[level] = g_array_new(FALSE, FALSE, sizeof(PvaInterval));
    }
    device->lanes.end = i + 1;
    add_lane(device, trace, lane);
  }
  for (guint n = 0; n < devices->len; n++)
    for (guint level = 1; level < PVA_N_BUSY_LEVELS; level++)
      unite(&g_array_index(devices, PvaDeviceTime, n).busy[level],
            g_array_index(devices, PvaDeviceTime, n).busy[level - 1]);
  return g_steal_pointer(&devices);
}

const GArray *pva_report_device_times(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Working out where the time goes"), load_times, (GDestroyNotify)g_array_unref,
                               .is_same_for_all_runs = TRUE};
  return pva_report_get(report, &part, error);
}

guint pva_intervals_find(const GArray *intervals, gint64 time) {
  guint low = 0;
  for (guint high = intervals->len; low < high;) {
    guint middle = low + (high - low) / 2;
    if (interval_at(intervals, middle)->to <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

gint64 pva_intervals_cover(const GArray *intervals, PvaInterval range) {
  gint64 time = 0;
  for (guint n = pva_intervals_find(intervals, range.from);
       n < intervals->len && interval_at(intervals, n)->from < range.to; n++)
    time += pva_overlap(interval_at(intervals, n)->from, interval_at(intervals, n)->to, range.from, range.to);
  return time;
}

PvaTimeSplit pva_device_split(const PvaDeviceTime *device, PvaInterval range) {
  gint64 busy[PVA_N_BUSY_LEVELS];
  for (guint level = 0; level < PVA_N_BUSY_LEVELS; level++)
    busy[level] = pva_intervals_cover(device->busy[level], range);
  return (PvaTimeSplit){.compute = busy[PVA_BUSY_COMPUTING] + busy[PVA_BUSY_AT_ALL] - busy[PVA_BUSY_COPYING],
                        .communication = busy[PVA_BUSY_COMMUNICATING] - busy[PVA_BUSY_COMPUTING],
                        .copies = busy[PVA_BUSY_COPYING] - busy[PVA_BUSY_COMMUNICATING],
                        .idle = range.to - range.from - busy[PVA_BUSY_AT_ALL]};
}

/* Returns how many events it has in scope, and sets `span` to their extent. One without length counts too. */
static gint64 count_events(const PvaScope *scope, const PvaDeviceTime *device, PvaInterval *span) {
  gint64 n_events = 0;
  *span = (PvaInterval){scope->to, scope->from};
  for (guint index = device->lanes.first; index < device->lanes.end; index++) {
    const PvaLane *lane = pva_trace_lane(scope->trace, index);
    for (guint32 i = 0; pva_scope_count_tiles(scope, lane) && i < lane->events->len; i++) {
      const PvaEvent *event = pva_lane_event(lane, i);
      gboolean is_instant = event->from == event->to;
      if (event->from >= scope->to + is_instant || event->to + is_instant <= scope->from)
        continue;
      n_events++;
      *span = (PvaInterval){MAX(MIN(span->from, event->from), scope->from), MIN(MAX(span->to, event->to), scope->to)};
    }
  }
  return n_events;
}

PvaTable *pva_devices_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error) {
  static const PvaColumn columns[] = {
      {"device", N_("Device"), PVA_UNIT_ID, PVA_COLUMN_KEY},
      {"events", N_("Events"), PVA_UNIT_COUNT, PVA_COLUMN_SUM},
      {"busy_nanoseconds", N_("Busy"), PVA_UNIT_NANOSECONDS},
      {"compute_nanoseconds", N_("Compute"), PVA_UNIT_NANOSECONDS},
      {"exposed_communication_nanoseconds", N_("Exposed communication"), PVA_UNIT_NANOSECONDS},
      {"exposed_copy_nanoseconds", N_("Exposed copies"), PVA_UNIT_NANOSECONDS},
      {"idle_nanoseconds", N_("Idle"), PVA_UNIT_NANOSECONDS},
  };
  PvaScope scope;
  const GArray *devices = pva_scope_init(&scope, report, query, error) ? pva_report_device_times(report, error) : NULL;
  if (!devices)
    return NULL;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint n = 0; !(query->flags & PVA_TRACE_OF_COMPILER) && n < devices->len; n++) {
    const PvaDeviceTime *device = &g_array_index(devices, PvaDeviceTime, n);
    PvaInterval span;
    gint64 n_events = count_events(&scope, device, &span);
    if (n_events == 0)
      continue;
    PvaTimeSplit split = pva_device_split(device, span);
    PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_NUMBER(pva_trace_device_number(scope.trace, device->device)),
                  PVA_NUMBER(n_events), PVA_NUMBER(span.to - span.from - split.idle), PVA_NUMBER(split.compute),
                  PVA_NUMBER(split.communication), PVA_NUMBER(split.copies), PVA_NUMBER(split.idle));
  }
  pva_table_set_note(table, "%s",
                     table->n_rows ? _("Each device from its first event to its last.")
                                   : _("No device did work in this range."));
  return table;
}
