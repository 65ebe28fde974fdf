/* A lane for each device and thread. An operation that goes on while its thread does something else would seem to hold
 * that other work, so it moves to a lane of operations in flight. */
#include "pva/formats/xla/trace/execution.h"
#include "pva/model/programs.h"

/* Further operations in flight on a device share the last lane. */
#define MAX_FLIGHT_LANES 64
#define POOL_PREFIX "tf_XLA"

typedef struct {
  const XlaExecution *execution;
  PvaEventLog *log;
  PvaKeyMap lanes; /* by device and thread */
  GPtrArray *open; /* by lane, a GArray of guint32: the events that have started and not ended, outermost first */
} Builder;

/* A pool's threads are all named "pool/NUMBER", with a number too long to read. XLA's own pools also share a prefix,
 * which would push what tells them apart out of a lane's label. */
static char *thread_name(const PvaLogThread *thread, guint32 id) {
  const char *name = *thread->name ? thread->name : _("thread");
  const char *slash = strrchr(name, '/');
  if (slash && slash[1 + strspn(slash + 1, "-0123456789")] == 0) {
    const char *pool = g_str_has_prefix(name, POOL_PREFIX) ? name + strlen(POOL_PREFIX) : name;
    return g_strdup_printf("%.*s %u", (int)(slash - pool), pool, id);
  }
  return name == thread->name ? g_strdup(name) : g_strdup_printf("%s %u", name, id);
}

/* Its position among those that ran the module, or PVA_NONE. */
static guint32 device_index(const GArray *devices, guint32 ordinal) {
  for (guint32 i = 0; i < devices->len; i++)
    if (g_array_index(devices, guint32, i) == ordinal)
      return i;
  return PVA_NONE;
}

/* Threads count up from 0, and the lanes of operations in flight down from PVA_NONE. */
static guint find_lane(Builder *builder, const PvaLogEvent *event, guint32 thread) {
  PvaEventLog *log = builder->log;
  guint32 device = xla_operation(builder->execution, event)->device;
  guint32 *lane = pva_key_map_at(&builder->lanes, pva_key_pair(device, thread));
  if (*lane != PVA_NONE)
    return *lane;
  g_autofree char *name = thread < log->threads->len ? thread_name(pva_log_thread(log, thread), thread)
                                                     : g_strdup_printf(_("in flight %u"), PVA_NONE - thread + 1);
  g_autofree char *track = device == PVA_NONE ? g_strdup(_("Host")) : g_strdup_printf(_("Device %u"), device);
  *lane = pva_trace_add_lane(
      log->trace, (PvaLane){name, .parent = pva_trace_add_track(log->trace, PVA_NONE, track), .is_nested = TRUE,
                            .device = device_index(builder->execution->devices, device), .tile = PVA_NONE});
  g_ptr_array_add(builder->open, g_array_new(FALSE, FALSE, sizeof(guint32)));
  return *lane;
}

/* The innermost event of a lane that is still going on at `time`, or PVA_NONE. */
static guint32 innermost_at(const PvaEventLog *log, GArray *open, gint64 time) {
  while (open->len && pva_log_event(log, g_array_index(open, guint32, open->len - 1))->to <= time)
    g_array_set_size(open, open->len - 1);
  return open->len ? g_array_index(open, guint32, open->len - 1) : PVA_NONE;
}

static gboolean holds(const XlaExecution *execution, guint32 outer_id, const PvaLogEvent *inner) {
  const PvaLogEvent *outer = pva_log_event(execution->log, outer_id);
  const PvaGraph *graph = execution->graph;
  if (inner->to > outer->to)
    return FALSE;
  if (inner->from < execution->launched[outer_id])
    return TRUE;
  for (guint32 id = xla_operation(execution, inner)->instruction; id != PVA_NONE;) {
    id = pva_graph_computation(graph, pva_graph_node(graph, id)->computation)->caller;
    if (id != PVA_NONE && id == xla_operation(execution, outer)->instruction)
      return TRUE;
  }
  return FALSE;
}

/* By event, whether it has to leave its thread's lane. */
static guint8 *find_flights(Builder *builder) {
  const PvaEventLog *log = builder->log;
  const gint64 *launched = builder->execution->launched;
  guint8 *is_in_flight = g_new0(guint8, log->events->len + 1);
  for (guint32 id = 0; id < log->events->len; id++) {
    const PvaLogEvent *event = pva_log_event(log, id);
    guint lane = find_lane(builder, event, event->thread);
    GArray *open = builder->open->pdata[lane];
    for (guint32 outer;
         (outer = innermost_at(log, open, event->from)) != PVA_NONE && !holds(builder->execution, outer, event);) {
      /* Of two that cross, the one that outlives its launch gives way. */
      if (pva_log_event(log, outer)->to <= launched[outer]) {
        is_in_flight[id] = event->to > launched[id];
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

static guint flight_lane(Builder *builder, guint32 id) {
  const PvaLogEvent *event = pva_log_event(builder->log, id);
  for (guint n = 0;; n++) {
    guint lane = find_lane(builder, event, PVA_NONE - n);
    GArray *open = builder->open->pdata[lane];
    if (innermost_at(builder->log, open, event->from) == PVA_NONE || n + 1 == MAX_FLIGHT_LANES) {
      g_array_append_val(open, id);
      return lane;
    }
  }
}

static PvaStepKind kind_of(const HloModule *module, const HloInstruction *instruction) {
  if (hlo_is_container(module, instruction))
    return PVA_STEP_BLOCK;
  if (xla_is_host_transfer(instruction->opcode))
    return PVA_STEP_STREAM_COPY;
  return xla_is_collective(instruction->opcode) ? PVA_STEP_GLOBAL_EXCHANGE : PVA_STEP_COMPUTE;
}

static guint32 add_action(const XlaExecution *execution, const XlaOperation *operation) {
  const XlaDump *dump = execution->dump;
  const char *scope = pva_log_text(execution->log, operation->module);
  PvaStepKind kind = operation->device == PVA_NONE ? PVA_STEP_HOST : PVA_STEP_OTHER;
  if (operation->instruction != PVA_NONE) {
    scope = pva_graph_text(execution->graph, pva_graph_node(execution->graph, operation->instruction)->scope);
    kind = kind_of(dump->module, hlo_instruction(dump->module, operation->instruction));
  }
  g_autofree char *path = g_strconcat(scope, *scope ? "/" : "", pva_log_text(execution->log, operation->name), NULL);
  return pva_trace_add_action(execution->log->trace, kind, path, xla_program(dump, operation->instruction),
                              kind == PVA_STEP_STREAM_COPY ? PVA_STREAM_HOST : 0);
}

void xla_place_events(const XlaExecution *execution) {
  PvaEventLog *log = execution->log;
  g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  Builder builder = {execution, log, .open = open};
  g_autofree guint8 *is_in_flight = find_flights(&builder);
  g_autofree guint32 *actions = g_new(guint32, execution->operations->len + 1);
  for (guint32 id = 0; id < execution->operations->len; id++)
    actions[id] = add_action(execution, &g_array_index(execution->operations, XlaOperation, id));
  for (guint32 id = 0; id < log->events->len; id++) {
    PvaLogEvent *event = pva_log_event(log, id);
    event->lane = is_in_flight[id] ? flight_lane(&builder, id) : find_lane(&builder, event, event->thread);
    event->action = actions[event->action];
  }
  pva_key_map_clear(&builder.lanes);
}
