/* From events to operations: which instruction each is, when it really ends, and which run it belongs to. */
#include "pva/base/names.h"
#include "pva/formats/xla/trace/execution.h"

#define END_PREFIX "end: "

static guint32 text_of(const PvaEventLog *log, const PvaLogEvent *event, guint32 key) {
  PvaArgument argument = pva_log_argument(log, event, key);
  return argument.type == PVA_VALUE_TEXT ? argument.integer : 0;
}

typedef struct {
  guint32 operation, module, device;
} Keys;

static XlaOperation read_operation(const PvaEventLog *log, const PvaLogEvent *event, Keys keys) {
  guint32 device = pva_log_process(log, pva_log_thread(log, event->thread)->process)->device;
  guint32 name = text_of(log, event, keys.operation);
  guint32 module = name ? text_of(log, event, keys.module) : 0;
  if (!module)
    return (XlaOperation){event->name, 0, device, PVA_NONE};
  PvaArgument ordinal = pva_log_argument(log, event, keys.device);
  if (ordinal.type == PVA_VALUE_INTEGER && ordinal.integer >= 0 && ordinal.integer <= G_MAXINT32)
    device = ordinal.integer;
  return (XlaOperation){name, module, device == PVA_NONE ? 0 : device, PVA_NONE};
}

static int by_ordinal(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

void xla_find_operations(XlaExecution *execution) {
  PvaEventLog *log = execution->log;
  const HloModule *module = execution->dump->module;
  PvaStrings *strings = log->trace->strings;
  Keys keys = {pva_strings_find(strings, "hlo_op"), pva_strings_find(strings, "hlo_module"),
               pva_strings_find(strings, "device_ordinal")};
  guint32 own = *module->name ? pva_strings_find(strings, module->name) : PVA_NONE;
  g_auto(PvaKeyMap) ids = {0};
  g_autoptr(GHashTable) devices = g_hash_table_new(NULL, NULL);
  g_autofree guint8 *is_other = xla_find_other_compilations(execution, keys.module, keys.operation);
  guint n_unknown = 0;
  for (guint32 i = 0; i < log->events->len; i++) {
    PvaLogEvent *event = pva_log_event(log, i);
    XlaOperation operation = read_operation(log, event, keys);
    guint32 *id = pva_key_map_at(&ids, pva_key_mix(pva_key_mix(0, pva_key_pair(operation.name, operation.module)),
                                                   pva_key_pair(operation.device, is_other[i])));
    if (*id == PVA_NONE) {
      if (operation.module == own && !is_other[i])
        operation.instruction = hlo_module_find(module, pva_log_text(log, operation.name));
      if (operation.instruction != PVA_NONE && g_hash_table_add(devices, GUINT_TO_POINTER(operation.device)))
        g_array_append_val(execution->devices, operation.device);
      *id = g_array_append_val(execution->operations, operation)->len - 1;
    }
    event->action = *id;
    n_unknown += operation.module == own && xla_operation(execution, event)->instruction == PVA_NONE;
  }
  g_array_sort(execution->devices, by_ordinal);
  if (n_unknown)
    pva_report_warn(
        log->report,
        ngettext("%u event of the trace has this module’s name, but is of another compilation or names no "
                 "instruction. It is not counted.",
                 "%u events of the trace have this module’s name, but are of another compilation or name no "
                 "instruction. They are not counted.",
                 n_unknown),
        n_unknown);
}

/* A device runs an instruction once at a time, so an earlier launch there that never ended is given up. */
static void note_launch(const XlaExecution *execution, GArray *waiting, guint32 id) {
  guint32 device = xla_operation(execution, pva_log_event(execution->log, id))->device;
  for (guint n = 0; n < waiting->len; n++)
    if (waiting->len > PVA_MAX_IPUS ||
        xla_operation(execution, pva_log_event(execution->log, g_array_index(waiting, guint32, n)))->device == device) {
      g_array_remove_index(waiting, n);
      break;
    }
  g_array_append_val(waiting, id);
}

/* An end that comes during a launch on the same thread is that launch's. Any other is the oldest's. */
static void note_end(PvaEventLog *log, GArray *waiting, const PvaLogEvent *end) {
  guint chosen = 0;
  gboolean is_certain = waiting->len == 1;
  for (guint n = 0; n < waiting->len; n++) {
    const PvaLogEvent *launch = pva_log_event(log, g_array_index(waiting, guint32, n));
    if (launch->thread == end->thread && end->from <= launch->to) {
      chosen = n;
      is_certain = TRUE;
    }
  }
  PvaLogEvent *operation = pva_log_event(log, g_array_index(waiting, guint32, chosen));
  operation->to = MAX(operation->to, end->from);
  if (!is_certain && !log->trace->note)
    log->trace->note =
        pva_strings_keep(log->trace->strings, _("The trace does not say on which device an operation ended. Ends "
                                                "are paired in time order, so times are estimates."));
  g_array_remove_index(waiting, chosen);
}

void xla_pair_ends(XlaExecution *execution) {
  PvaEventLog *log = execution->log;
  g_autoptr(GHashTable) launches = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
  execution->launched = g_new(gint64, log->events->len + 1);
  guint32 n_kept = 0;
  for (guint32 id = 0; id < log->events->len; id++) {
    PvaLogEvent event = *pva_log_event(log, id);
    const XlaOperation *operation = xla_operation(execution, &event);
    const char *name = pva_log_text(log, operation->name);
    gboolean is_end = !operation->module && g_str_has_prefix(name, END_PREFIX);
    GArray *waiting = g_hash_table_lookup(launches, is_end ? name + strlen(END_PREFIX) : name);
    if (is_end && waiting && waiting->len) {
      note_end(log, waiting, &event);
      continue;
    }
    execution->launched[n_kept] = event.to;
    *pva_log_event(log, n_kept++) = event;
    if (operation->module && !waiting)
      g_hash_table_insert(launches, (gpointer)name, waiting = g_array_new(FALSE, FALSE, sizeof(guint32)));
    if (operation->module)
      note_launch(execution, waiting, n_kept - 1);
  }
  g_array_set_size(log->events, n_kept);
}

/* Steps are numbered run by run, since runs can overlap in time. */
guint32 *xla_add_runs(const XlaExecution *execution) {
  PvaEventLog *log = execution->log;
  guint32 key = pva_strings_find(log->trace->strings, "run_id");
  g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(PvaRunSpan));
  g_auto(PvaKeyMap) ids = {0};
  guint32 *steps = g_new0(guint32, log->events->len + 1); /* at first each event's run + 1 */
  for (guint32 i = 0; i < log->events->len; i++) {
    const PvaLogEvent *event = pva_log_event(log, i);
    PvaArgument stated = pva_log_argument(log, event, key);
    if (xla_operation(execution, event)->instruction == PVA_NONE || stated.type == PVA_VALUE_ABSENT)
      continue;
    guint32 *id = pva_key_map_at(&ids, stated.integer);
    if (*id == PVA_NONE)
      *id = g_array_append_vals(runs, &(PvaRunSpan){runs->len, NULL, event->from, .start = event->from}, 1)->len - 1;
    PvaRunSpan *run = &g_array_index(runs, PvaRunSpan, *id);
    run->to = MAX(run->to, event->to);
    run->steps.end++;
    steps[i] = *id + 1;
  }
  g_autofree guint32 *next = g_new0(guint32, runs->len + 1);
  for (guint32 id = 0; id < runs->len; id++) {
    PvaRunSpan run = g_array_index(runs, PvaRunSpan, id);
    run.steps = (PvaRange){next[0], next[0] + run.steps.end};
    pva_runs_append(log->trace->runs, log->trace->strings, run);
    next[id + 1] = run.steps.first;
    next[0] = run.steps.end;
  }
  for (guint32 i = 0; i < log->events->len; i++)
    steps[i] = next[steps[i]]++;
  return steps;
}
