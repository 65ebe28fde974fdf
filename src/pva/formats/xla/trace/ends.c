/* When an operation on the CPU ends. Its event may cover only its launch, and then an event "end: NAME" follows, often
 * on another thread. That comes late: the thread that finishes an operation first runs all that waited for it. */
#include "pva/base/names.h"
#include "pva/formats/xla/trace/execution.h"

/* The event in which a thread runs the operations that have become ready. */
#define CONTINUATION "ThunkExecutor::Execute"
/* An end that follows a continuation this closely was held up by it. */
#define MAX_GAP_NANOSECONDS 20000
#define MAX_EVENTS_SEARCHED 4096
#define MAX_ALIASES 4

typedef struct {
  XlaExecution *execution;
  PvaEventLog *log;
  guint32 producer_key;
  guint32 consumer_key;
  GPtrArray *waiting;       /* by name, NULL or a GArray of guint32: launches that have not ended */
  GPtrArray *continuations; /* by thread, likewise: those that are open, outermost first */
} Pairing;

static GArray *list_at(GPtrArray *lists, guint32 index) {
  if (!lists->pdata[index])
    lists->pdata[index] = g_array_new(FALSE, FALSE, sizeof(guint32));
  return lists->pdata[index];
}

/* Pops the thread's continuations that are over at `event`. Returns when the one that has only just ended began. */
static gint64 leave_continuations(const Pairing *pairing, const PvaLogEvent *event) {
  GArray *open = pairing->continuations->pdata[event->thread];
  gint64 start = PVA_MISSING;
  while (open && open->len) {
    const PvaLogEvent *last = pva_log_event(pairing->log, g_array_index(open, guint32, open->len - 1));
    if (last->to > event->from)
      break;
    start = event->from - last->to <= MAX_GAP_NANOSECONDS ? last->from : PVA_MISSING;
    g_array_set_size(open, open->len - 1);
  }
  return start;
}

/* Directly, or through instructions that only rename data. */
static gboolean reads(const HloModule *module, guint32 consumer, guint32 producer, guint n_aliases) {
  const HloInstruction *instruction = hlo_instruction(module, consumer);
  for (guint32 n = 0; n < hlo_n_operands(instruction); n++) {
    guint32 id = hlo_operand(module, instruction, n);
    const HloInstruction *operand = hlo_instruction(module, id);
    if (id == producer)
      return TRUE;
    gboolean is_alias = id > producer && n_aliases < MAX_ALIASES &&
                        (hlo_is(operand, "bitcast") || hlo_is(operand, "get-tuple-element") ||
                         (n_aliases == 0 && hlo_is(operand, "tuple")));
    if (is_alias && reads(module, id, producer, n_aliases + 1))
      return TRUE;
  }
  return FALSE;
}

/* An operation is over once another has started that reads its result. */
static gint64 first_use(const XlaExecution *execution, guint32 launch, gint64 before) {
  const XlaOperation *producer = xla_operation(execution, launch);
  guint32 end = producer->instruction == PVA_NONE ? 0 : MIN(execution->log->events->len, launch + MAX_EVENTS_SEARCHED);
  for (guint32 id = launch + 1; id < end && pva_log_event(execution->log, id)->from < before; id++) {
    const XlaOperation *other = xla_operation(execution, id);
    if (other->instruction != PVA_NONE && other->device == producer->device &&
        reads(execution->join->module, other->instruction, producer->instruction, 0))
      return pva_log_event(execution->log, id)->from;
  }
  return before;
}

/* Newer profiles give both an id. Otherwise an end that comes during a launch on the same thread is that launch's, and
 * any other is taken to be the oldest's. Returns an index in `waiting`, or PVA_NONE. */
static guint32 find_launch(const Pairing *pairing, const GArray *waiting, const PvaLogEvent *end) {
  gint64 id = pva_log_number(pairing->log, end, pairing->consumer_key);
  for (guint32 n = waiting->len; n-- > 0;) {
    const PvaLogEvent *launch = pva_log_event(pairing->log, g_array_index(waiting, guint32, n));
    if (id != PVA_MISSING ? pva_log_number(pairing->log, launch, pairing->producer_key) == id
                          : launch->thread == end->thread && end->from <= launch->to)
      return n;
  }
  pairing->execution->has_guessed_ends |= id == PVA_MISSING && waiting->len > 1;
  return id == PVA_MISSING && waiting->len ? 0 : PVA_NONE;
}

static void note_end(const Pairing *pairing, guint32 id, gint64 continuation) {
  XlaExecution *execution = pairing->execution;
  const PvaLogEvent *end = pva_log_event(pairing->log, id);
  GArray *waiting = list_at(pairing->waiting, xla_operation(execution, id)->name);
  guint32 index = find_launch(pairing, waiting, end);
  execution->ends[id] = PVA_MISSING;
  if (index == PVA_NONE)
    return;
  guint32 launch = g_array_index(waiting, guint32, index);
  g_array_remove_index(waiting, index);
  /* A loop or a call runs its body in such continuations too. */
  gboolean was_held_up = continuation > pva_log_event(pairing->log, launch)->from &&
                         xla_operation(execution, launch)->kind != PVA_STEP_BLOCK;
  if (end->from > execution->ends[launch])
    execution->ends[launch] =
        MAX(execution->ends[launch], first_use(execution, launch, was_held_up ? continuation : end->from));
}

/* A device runs an instruction once at a time. So without ids, an earlier launch there that has not ended is given up.
 */
static void note_launch(const Pairing *pairing, guint32 id) {
  const XlaOperation *operation = xla_operation(pairing->execution, id);
  GArray *waiting = list_at(pairing->waiting, operation->name);
  gboolean has_id = waiting->len &&
                    pva_log_number(pairing->log, pva_log_event(pairing->log, id), pairing->producer_key) != PVA_MISSING;
  for (guint n = 0; n < waiting->len; n++)
    if (waiting->len > PVA_MAX_IPUS ||
        (!has_id &&
         xla_operation(pairing->execution, g_array_index(waiting, guint32, n))->device == operation->device)) {
      g_array_remove_index(waiting, n);
      break;
    }
  g_array_append_val(waiting, id);
}

static void free_list(gpointer list) {
  if (list)
    g_array_unref(list);
}

void xla_find_ends(XlaExecution *execution) {
  PvaEventLog *log = execution->log;
  g_autoptr(GPtrArray) waiting = g_ptr_array_new_with_free_func(free_list);
  g_autoptr(GPtrArray) continuations = g_ptr_array_new_with_free_func(free_list);
  g_ptr_array_set_size(waiting, (int)pva_strings_count(log->trace->strings));
  g_ptr_array_set_size(continuations, (int)log->threads->len);
  Pairing pairing = {execution, log, pva_log_key(log, "_p"), pva_log_key(log, "_c"), waiting, continuations};
  guint32 continuation_name = pva_log_key(log, CONTINUATION);
  execution->ends = g_new(gint64, log->events->len + 1);
  for (guint32 id = 0; id < log->events->len; id++) {
    const PvaLogEvent *event = pva_log_event(log, id);
    XlaRole role = xla_operation(execution, id)->role;
    gint64 continuation = leave_continuations(&pairing, event);
    execution->ends[id] = event->to;
    if (role == XLA_ROLE_END)
      note_end(&pairing, id, continuation);
    else if (role == XLA_ROLE_WORK && pva_log_process_of(log, event->thread)->ordinal == PVA_NONE)
      note_launch(&pairing, id);
    else if (event->name == continuation_name)
      g_array_append_val(list_at(continuations, event->thread), id);
  }
}
