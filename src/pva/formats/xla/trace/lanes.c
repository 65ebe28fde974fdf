/* A lane for each device and thread. An operation that goes on while its thread does something else would seem to hold
 * that other work, so it moves to a lane of operations in flight. */
#include "pva/formats/xla/trace/execution.h"
#include "pva/model/programs.h"

/* Further operations in flight on a device share the last lane. */
#define MAX_FLIGHT_LANES 64

typedef struct {
  const XlaExecution *execution;
  PvaEventLog *log;
  GPtrArray *open; /* by lane, a GArray of guint32: the events that have started and not ended, outermost first */
  guint32 flight_threads[MAX_FLIGHT_LANES]; /* + 1 */
} Builder;

static GArray *open_events(Builder *builder, guint lane) {
  while (builder->open->len <= lane)
    g_ptr_array_add(builder->open, g_array_new(FALSE, FALSE, sizeof(guint32)));
  return builder->open->pdata[lane];
}

/* The innermost event of a lane that is still going on at `time`, or PVA_NONE. */
static guint32 innermost_at(const XlaExecution *execution, GArray *open, gint64 time) {
  guint length = open->len;
  while (length > 0 && execution->ends[g_array_index(open, guint32, length - 1)] <= time)
    length--;
  if (length < open->len)
    g_array_set_size(open, length);
  return length ? g_array_index(open, guint32, length - 1) : PVA_NONE;
}

static gboolean outlives_launch(const XlaExecution *execution, guint32 id) {
  return execution->ends[id] > pva_log_event(execution->log, id)->to;
}

static gboolean holds(const XlaExecution *execution, guint32 outer, guint32 inner) {
  const PvaGraph *graph = execution->join ? execution->join->graph : NULL;
  if (execution->ends[inner] > execution->ends[outer])
    return FALSE;
  if (pva_log_event(execution->log, inner)->from < pva_log_event(execution->log, outer)->to)
    return TRUE;
  for (guint32 id = xla_operation(execution, inner)->instruction; graph && id != PVA_NONE;) {
    id = pva_graph_computation(graph, pva_graph_node(graph, id)->computation)->caller;
    if (id != PVA_NONE && id == xla_operation(execution, outer)->instruction)
      return TRUE;
  }
  return FALSE;
}

/* By event, whether it has to leave its thread's lane. */
static guint8 *find_flights(Builder *builder) {
  const XlaExecution *execution = builder->execution;
  guint8 *is_in_flight = g_new0(guint8, builder->log->events->len + 1);
  for (guint32 id = 0; id < builder->log->events->len; id++) {
    const PvaLogEvent *event = pva_log_event(builder->log, id);
    if (xla_operation(execution, id)->role != XLA_ROLE_WORK)
      continue;
    GArray *open =
        open_events(builder, pva_log_find_lane(builder->log, xla_operation(execution, id)->device, event->thread));
    for (guint32 outer;
         (outer = innermost_at(execution, open, event->from)) != PVA_NONE && !holds(execution, outer, id);) {
      /* Of two that cross, the one that outlives its launch gives way. */
      if (!outlives_launch(execution, outer)) {
        is_in_flight[id] = outlives_launch(execution, id);
        break;
      }
      is_in_flight[outer] = TRUE;
      g_array_set_size(open, open->len - 1);
    }
    if (!is_in_flight[id])
      g_array_append_val(open, id);
  }
  return is_in_flight;
}

static guint32 flight_thread(Builder *builder, guint n) {
  if (!builder->flight_threads[n]) {
    g_autofree char *name = g_strdup_printf(_("in flight %u"), n + 1);
    builder->flight_threads[n] = pva_log_add_thread(builder->log, 0) + 1;
    pva_log_thread(builder->log, builder->flight_threads[n] - 1)->name =
        pva_strings_keep(builder->log->trace->strings, name);
  }
  return builder->flight_threads[n] - 1;
}

static guint flight_lane(Builder *builder, guint32 id) {
  for (guint n = 0;; n++) {
    guint lane =
        pva_log_find_lane(builder->log, xla_operation(builder->execution, id)->device, flight_thread(builder, n));
    GArray *open = open_events(builder, lane);
    if (innermost_at(builder->execution, open, pva_log_event(builder->log, id)->from) == PVA_NONE ||
        n + 1 == MAX_FLIGHT_LANES) {
      g_array_append_val(open, id);
      return lane;
    }
  }
}

char *xla_kernel_name(const char *name) {
  gsize length = strlen(name) - (g_str_has_suffix(name, ".kd") ? strlen(".kd") : 0);
  return g_strdelimit(g_strndup(name, length), ".-", '_');
}

/* The path is the scope or else the module, the instruction, and a kernel that is not named after that. */
static guint32 add_action(const XlaExecution *execution, const XlaOperation *operation, guint32 instruction) {
  const PvaEventLog *log = execution->log;
  const char *kernel = pva_log_text(log, operation->kernel);
  if (operation->role != XLA_ROLE_WORK)
    return pva_trace_add_action(log->trace, operation->kind, kernel, PVA_NONE, 0);
  const char *name = pva_log_text(log, operation->name);
  const char *scope = pva_log_text(
      log, operation->module == PVA_NONE ? operation->scope : xla_traced_module(execution, operation->module)->name);
  if (instruction != PVA_NONE) {
    name = hlo_instruction(execution->join->module, instruction)->name;
    scope = pva_graph_text(execution->join->graph, pva_graph_node(execution->join->graph, instruction)->scope);
  }
  g_autofree char *expected = xla_kernel_name(name);
  g_autofree char *actual = xla_kernel_name(kernel);
  gboolean names_kernel = *kernel && !g_str_equal(expected, actual);
  g_autofree char *path = g_strconcat(scope, *scope ? "/" : "", name, names_kernel ? "/" : NULL, kernel, NULL);
  guint32 action = pva_trace_add_action(
      log->trace, operation->kind, path,
      instruction == PVA_NONE ? PVA_NONE : pva_graph_node(execution->join->graph, instruction)->program,
      operation->kind == PVA_STEP_STREAM_COPY ? PVA_STREAM_HOST : 0);
  /* Without a module, as in TensorFlow, the scope ends in the operator that launched the kernel. */
  gboolean ends_in_operator = operation->module == PVA_NONE && *scope;
  const char *slash = strrchr(scope, '/');
  g_autofree char *outer = ends_in_operator ? g_strndup(scope, slash ? slash - scope : 0) : g_strdup(scope);
  pva_trace_name_parts(log->trace, action, *kernel ? kernel : name, ends_in_operator ? scope : name, outer);
  return action;
}

void xla_place_events(const XlaExecution *execution) {
  PvaEventLog *log = execution->log;
  g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  Builder builder = {execution, log, open};
  g_autofree guint8 *is_in_flight = find_flights(&builder);
  /* For each operation, outside the listed runs and within them; 0 until needed. */
  g_autofree guint32 *actions = g_new0(guint32, 2 * (gsize)execution->operations->len + 1);
  for (guint32 id = 0; id < log->events->len; id++) {
    PvaLogEvent *event = pva_log_event(log, id);
    const XlaOperation *operation = xla_operation(execution, id);
    gboolean is_listed = xla_is_in_listed_run(execution, id);
    guint32 *action = &actions[2 * (gsize)event->action + is_listed];
    if (execution->ends[id] == PVA_MISSING) {
      event->lane = PVA_NONE;
      continue;
    }
    *action = *action ? *action : add_action(execution, operation, is_listed ? operation->instruction : PVA_NONE);
    event->lane =
        is_in_flight[id] ? flight_lane(&builder, id) : pva_log_find_lane(log, operation->device, event->thread);
    event->action = *action;
    event->to = execution->ends[id];
  }
}
