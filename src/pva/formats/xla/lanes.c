/* Events as a nested trace: a lane per device and thread. An operation that goes on while its thread does something
 * else would seem to hold that other work, so it moves to a lane of operations in flight. */
#include "pva/formats/xla/reader.h"
#include "pva/model/programs.h"
#include "pva/model/trace/trace.h"

/* Further operations in flight on a device share the last lane. */
#define MAX_FLIGHT_LANES 64

typedef struct {
  guint32 lane;
  GArray *open; /* guint32: the events that have started and not ended, outermost first */
} Track;

typedef struct {
  const XlaDump *dump;
  const PvaGraph *graph;
  PvaTrace *trace;
  GHashTable *tracks;
} Builder;

static void free_track(gpointer data) {
  g_array_unref(((Track *)data)->open);
  g_free(data);
}

#define POOL_PREFIX "tf_XLA"

/* A pool's threads are all named "pool/NUMBER", with a number too long to read. XLA's own pools also share a prefix,
 * which would push what tells them apart out of a lane's label. */
static char *thread_title(const XlaThread *thread, guint32 id) {
  const char *name = thread->name && *thread->name ? thread->name : _("thread");
  const char *slash = strrchr(name, '/');
  if (slash && slash[1 + strspn(slash + 1, "-0123456789")] == 0) {
    const char *pool = g_str_has_prefix(name, POOL_PREFIX) ? name + strlen(POOL_PREFIX) : name;
    return g_strdup_printf("%.*s %u", (int)(slash - pool), pool, id);
  }
  return name == thread->name ? g_strdup(name) : g_strdup_printf("%s %u", name, id);
}

/* Threads count up from 0, and the lanes of operations in flight down from PVA_NONE. */
static Track *find_track(Builder *builder, guint32 device, guint32 thread) {
  const XlaEvents *events = builder->dump->events;
  gint64 key = (gint64)((guint64)device << 32 | thread);
  Track *track = g_hash_table_lookup(builder->tracks, &key);
  if (track)
    return track;
  g_autofree char *what = thread < events->threads->len ? thread_title(events->threads->pdata[thread], thread)
                                                        : g_strdup_printf(_("in flight %u"), PVA_NONE - thread + 1);
  g_autofree char *title =
      device == PVA_NONE ? g_strdup_printf(_("Host: %s"), what) : g_strdup_printf(_("Device %u: %s"), device, what);
  track = g_new(Track, 1);
  *track = (Track){pva_trace_add_lane(builder->trace, title, xla_events_rank(events, device), PVA_NONE),
                   g_array_new(FALSE, FALSE, sizeof(guint32))};
  g_hash_table_insert(builder->tracks, g_memdup2(&key, sizeof key), track);
  return track;
}

/* The innermost event of a track that is still going on at `time`, or PVA_NONE. */
static guint32 innermost_at(const XlaEvents *events, Track *track, gint64 time) {
  GArray *open = track->open;
  while (open->len && xla_event(events, g_array_index(open, guint32, open->len - 1))->to <= time)
    g_array_set_size(open, open->len - 1);
  return open->len ? g_array_index(open, guint32, open->len - 1) : PVA_NONE;
}

static gboolean holds(const Builder *builder, const XlaEvent *outer, const XlaEvent *inner) {
  if (inner->to > outer->to)
    return FALSE;
  if (outer->instruction == PVA_NONE || inner->instruction == PVA_NONE)
    return inner->from < outer->launched;
  const PvaGraph *graph = builder->graph;
  for (guint32 id = inner->instruction; id != PVA_NONE;) {
    id = pva_graph_computation(graph, pva_graph_node(graph, id)->computation)->caller;
    if (id == outer->instruction)
      return TRUE;
  }
  return inner->from < outer->launched;
}

/* By event, whether it has to leave its thread's lane. */
static guint8 *find_flights(Builder *builder) {
  const XlaEvents *events = builder->dump->events;
  guint8 *is_in_flight = g_new0(guint8, events->events->len + 1);
  for (guint32 id = 0; id < events->events->len; id++) {
    const XlaEvent *event = xla_event(events, id);
    Track *track = find_track(builder, event->device, event->thread);
    for (guint32 outer; (outer = innermost_at(events, track, event->from)) != PVA_NONE &&
                        !holds(builder, xla_event(events, outer), event);) {
      /* Of two that cross, the one that outlives its launch gives way. */
      gboolean is_outer_late = xla_event(events, outer)->to > xla_event(events, outer)->launched;
      if (!is_outer_late) {
        is_in_flight[id] = event->to > event->launched;
        break;
      }
      is_in_flight[outer] = TRUE;
      g_array_set_size(track->open, track->open->len - 1);
    }
    if (!is_in_flight[id])
      g_array_append_val(track->open, id);
  }
  return is_in_flight;
}

static guint flight_lane(Builder *builder, guint32 id) {
  const XlaEvents *events = builder->dump->events;
  const XlaEvent *event = xla_event(events, id);
  for (guint n = 0;; n++) {
    Track *track = find_track(builder, event->device, PVA_NONE - n);
    guint32 outer = innermost_at(events, track, event->from);
    if (outer == PVA_NONE || n + 1 == MAX_FLIGHT_LANES) {
      g_array_append_val(track->open, id);
      return track->lane;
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

static guint32 add_action(Builder *builder, const XlaEvent *event) {
  const XlaDump *dump = builder->dump;
  const char *name = pva_strings_get(dump->events->strings, event->name);
  const char *scope = pva_strings_get(dump->events->strings, event->module);
  PvaStepKind kind = event->device == PVA_NONE ? PVA_STEP_HOST : PVA_STEP_OTHER;
  if (event->instruction != PVA_NONE) {
    scope = pva_graph_text(builder->graph, pva_graph_node(builder->graph, event->instruction)->scope);
    kind = kind_of(dump->module, hlo_instruction(dump->module, event->instruction));
  }
  g_autofree char *path = g_strconcat(scope, *scope ? "/" : "", name, NULL);
  return pva_trace_add_action(builder->trace, kind, path, xla_program(dump, event->instruction),
                              kind == PVA_STEP_STREAM_COPY ? PVA_STREAM_HOST : 0);
}

/* Steps are numbered run by run, since runs can overlap in time. Returns each event's. */
static guint32 *add_runs(PvaTrace *trace, const XlaEvents *events) {
  g_autofree guint32 *next = g_new0(guint32, events->runs->len + 1); /* by `nth_run` */
  for (guint32 id = 0; id < events->runs->len; id++) {
    const XlaRun *run = &g_array_index(events->runs, XlaRun, id);
    PvaRange steps = {next[0], next[0] + run->n_operations};
    pva_runs_append(trace->runs, trace->strings, (PvaRunSpan){id, NULL, run->from, run->to, run->from, steps});
    next[id + 1] = steps.first;
    next[0] = steps.end;
  }
  guint32 *steps = g_new(guint32, events->events->len + 1);
  for (guint32 id = 0; id < events->events->len; id++)
    steps[id] = next[xla_event(events, id)->nth_run]++;
  return steps;
}

PvaTrace *xla_load_trace(PvaReport *report, GError **error) {
  const XlaEvents *events = xla_dump(report)->events;
  const PvaGraph *graph = pva_report_graph(report, error);
  if (!graph)
    return NULL;
  PvaTrace *trace = pva_trace_new(PVA_UNIT_NANOSECONDS, TRUE);
  g_autoptr(GHashTable) tracks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_track);
  Builder builder = {xla_dump(report), graph, trace, tracks};
  g_autofree guint8 *is_in_flight = find_flights(&builder);
  g_autofree guint32 *steps = add_runs(trace, events);
  for (guint32 id = 0; id < events->events->len; id++) {
    const XlaEvent *event = xla_event(events, id);
    guint lane =
        is_in_flight[id] ? flight_lane(&builder, id) : find_track(&builder, event->device, event->thread)->lane;
    pva_trace_set_step(trace, steps[id], add_action(&builder, event));
    pva_trace_add_event(trace, lane, (PvaEvent){event->from, event->to, steps[id], PVA_NONE});
  }
  if (events->is_estimate)
    trace->note = pva_strings_keep(trace->strings, _("The trace does not say on which device an operation ended. Ends "
                                                     "are paired in time order, so times are estimates."));
  pva_trace_finish(trace);
  return trace;
}
