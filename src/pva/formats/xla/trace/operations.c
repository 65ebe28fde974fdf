/* From events to operations: when each really ends, which instruction it is, and which run it belongs to. */
#include "pva/formats/xla/trace/events.h"

#define END_PREFIX "end: "

/* A device runs an instruction once at a time, so an earlier launch there that never ended is given up. */
static void note_launch(const XlaEvents *events, GArray *waiting, guint32 id) {
  for (guint n = 0; n < waiting->len; n++)
    if (waiting->len > PVA_MAX_IPUS ||
        xla_event(events, g_array_index(waiting, guint32, n))->device == xla_event(events, id)->device) {
      g_array_remove_index(waiting, n);
      break;
    }
  g_array_append_val(waiting, id);
}

/* An end that comes during a launch on the same thread is that launch's. Any other is the oldest's. */
static void note_end(XlaEvents *events, GArray *waiting, const XlaEvent *end) {
  guint chosen = 0;
  gboolean is_certain = waiting->len == 1;
  for (guint n = 0; n < waiting->len; n++) {
    const XlaEvent *launch = xla_event(events, g_array_index(waiting, guint32, n));
    if (launch->thread == end->thread && end->from <= launch->launched) {
      chosen = n;
      is_certain = TRUE;
    }
  }
  XlaEvent *operation = xla_event(events, g_array_index(waiting, guint32, chosen));
  operation->to = MAX(operation->to, end->from);
  events->is_estimate |= !is_certain;
  g_array_remove_index(waiting, chosen);
}

static void pair_ends(XlaEvents *events) {
  g_autoptr(GHashTable) launches = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
  guint32 n_kept = 0;
  for (guint32 id = 0; id < events->events->len; id++) {
    XlaEvent event = *xla_event(events, id);
    const char *name = pva_strings_get(events->strings, event.name);
    gboolean is_end = !event.module && g_str_has_prefix(name, END_PREFIX);
    GArray *waiting = g_hash_table_lookup(launches, is_end ? name + strlen(END_PREFIX) : name);
    if (is_end && waiting && waiting->len) {
      note_end(events, waiting, &event);
      continue;
    }
    *xla_event(events, n_kept++) = event;
    if (event.module && !waiting)
      g_hash_table_insert(launches, (gpointer)name, waiting = g_array_new(FALSE, FALSE, sizeof(guint32)));
    if (event.module)
      note_launch(events, waiting, n_kept - 1);
  }
  g_array_set_size(events->events, n_kept);
}

static int by_ordinal(const void *a, const void *b) {
  return PVA_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

guint32 xla_events_rank(const XlaEvents *events, guint32 device) {
  const guint32 *devices = (const guint32 *)events->devices->data;
  const guint32 *found = devices ? bsearch(&device, devices, events->devices->len, sizeof device, by_ordinal) : NULL;
  return found ? found - devices : PVA_NONE;
}

/* `runs` has, by the id of a run's text, its place + 1. */
static void extend_run(XlaEvents *events, guint32 *runs, XlaEvent *event) {
  if (!event->run)
    return;
  if (!runs[event->run])
    runs[event->run] = g_array_append_vals(events->runs, &(XlaRun){event->from, event->to}, 1)->len;
  XlaRun *run = &g_array_index(events->runs, XlaRun, runs[event->run] - 1);
  run->to = MAX(run->to, event->to);
  run->n_operations++;
  event->nth_run = runs[event->run];
}

void xla_events_match(XlaEvents *events, const HloModule *module) {
  pair_ends(events);
  guint32 module_name = *module->name ? pva_strings_find(events->strings, module->name) : PVA_NONE;
  g_autofree guint32 *runs = g_new0(guint32, pva_strings_count(events->strings));
  g_autoptr(GHashTable) devices = g_hash_table_new(NULL, NULL);
  for (guint32 id = 0; id < events->events->len; id++) {
    XlaEvent *event = xla_event(events, id);
    events->duration = MAX(events->duration, event->to);
    if (event->module != module_name)
      continue;
    event->instruction = hlo_module_find(module, pva_strings_get(events->strings, event->name));
    events->n_strangers += event->instruction == PVA_NONE;
    if (event->instruction == PVA_NONE)
      continue;
    if (g_hash_table_add(devices, GUINT_TO_POINTER(event->device)))
      g_array_append_val(events->devices, event->device);
    extend_run(events, runs, event);
  }
  g_array_sort(events->devices, by_ordinal);
}
