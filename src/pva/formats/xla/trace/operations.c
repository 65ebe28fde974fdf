/* What each of XLA's events is: work of a device, and then of which module and instruction, or something else.
 *
 * On the CPU an operation is an event of the host with the argument `hlo_op`. On a GPU it is one or more kernels on a
 * line "Stream #N". On a TPU it is an event on the line "XLA Ops", within an event on "XLA Modules". */
#include "pva/base/names.h"
#include "pva/formats/events/xplane-contents.h"
#include "pva/formats/xla/trace/execution.h"

#define END_PREFIX "end: "

typedef enum { LINE_HOST, LINE_STREAM, LINE_OPERATIONS, LINE_MODULES, LINE_SUMMARY } Line;
enum { OPERATION, MODULE, PROGRAM, DEVICE, CORRELATION, CATEGORY, COPY, SCOPE, LEVEL, N_KEYS };

typedef struct {
  XlaExecution *execution;
  PvaEventLog *log;
  guint32 keys[N_KEYS];
  guint8 *lines;     /* Line, by thread */
  guint32 *last_run; /* by process: its latest event on "XLA Modules" + 1 */
  PvaKeyMap operation_ids;
  PvaKeyMap module_ids;
} Finder;

static Line line_of(const PvaEventLog *log, guint32 thread) {
  const char *name = pva_log_thread(log, thread)->name;
  if (pva_log_process_of(log, thread)->ordinal == PVA_NONE)
    return LINE_HOST;
  if (!*name || g_str_has_prefix(name, "Stream"))
    return LINE_STREAM;
  /* A GPU's lines of these names are derived from its streams. */
  if (log->trace->device_kind == PVA_DEVICE_GPU)
    return LINE_SUMMARY;
  return g_str_equal(name, "XLA Ops")       ? LINE_OPERATIONS
         : g_str_equal(name, "XLA Modules") ? LINE_MODULES
                                            : LINE_SUMMARY;
}

static guint32 find_module(Finder *finder, guint32 name, gint64 id) {
  guint32 *module = pva_key_map_at(&finder->module_ids, pva_key_mix(pva_key_mix(0, name), id));
  if (*module == PVA_NONE)
    *module = g_array_append_vals(finder->execution->modules, &(XlaTracedModule){name, id}, 1)->len - 1;
  return *module;
}

static gboolean has_any_prefix(const char *text, const char *const *prefixes) {
  while (*prefixes && !g_str_has_prefix(text, *prefixes))
    prefixes++;
  return *prefixes != NULL;
}

static gpointer compile_copy_pattern(gpointer unused) {
  return g_regex_new("^(copy|[a-z-]*slice)-(start|done)", 0, 0, NULL);
}

/* By what the event says. Without a category it goes by the instruction's name, which starts with its opcode or with
 * JAX's word for that. */
static PvaStepKind guess_kind(const Finder *finder, const PvaLogEvent *event, const XlaOperation *operation) {
  static const char *const collectives[] = {"psum",       "pmax",       "pmin",           "ppermute",
                                            "all_gather", "all_to_all", "reduce_scatter", NULL};
  static const char *const containers[] = {"while.", "call.", "conditional.", "cond.", NULL};
  const PvaEventLog *log = finder->log;
  const char *kernel = pva_log_text(log, event->name);
  const char *name = pva_log_text(log, operation->name);
  const char *category = pva_log_text(log, pva_log_text_id(log, event, finder->keys[CATEGORY]));
  g_autofree char *dotted = g_strconcat(*category ? category : name, ".", NULL);
  if (pva_log_text_id(log, event, finder->keys[COPY]) || g_str_has_prefix(kernel, "Memcpy") ||
      g_str_has_prefix(kernel, "__amd_rocclr_copyBuffer"))
    return PVA_STEP_STREAM_COPY;
  if (pva_log_names_collective(kernel))
    return PVA_STEP_GLOBAL_EXCHANGE;
  if (operation->module == PVA_NONE || finder->lines[event->thread] == LINE_STREAM)
    return PVA_STEP_COMPUTE;
  if (hlo_is_collective(dotted) || hlo_is_collective(name) ||
      (!*category && has_any_prefix(name, collectives) && !strstr(name, "fusion")))
    return PVA_STEP_GLOBAL_EXCHANGE;
  static GOnce once = G_ONCE_INIT;
  if (hlo_is_host_transfer(category) || g_regex_match(g_once(&once, compile_copy_pattern, NULL), name, 0, NULL))
    return PVA_STEP_STREAM_COPY;
  return has_any_prefix(dotted, containers) ? PVA_STEP_BLOCK : PVA_STEP_COMPUTE;
}

/* What is the same for all the events of an operation, and too slow to work out for each. */
static void complete(Finder *finder, const PvaLogEvent *event, XlaOperation *operation) {
  const char *name = pva_log_text(finder->log, event->name);
  PvaStrings *strings = finder->log->trace->strings;
  if (operation->role == XLA_ROLE_HOST && g_str_has_prefix(name, END_PREFIX)) {
    operation->role = XLA_ROLE_END;
    operation->name = pva_strings_add(strings, name + strlen(END_PREFIX));
  } else if (operation->role == XLA_ROLE_RUN) {
    gint64 id;
    g_autofree char *module = xplane_split_module_name(name, &id);
    operation->module = find_module(finder, pva_strings_add(strings, module), id);
  }
  operation->kind = operation->role == XLA_ROLE_WORK ? guess_kind(finder, event, operation)
                    : operation->device == PVA_NONE  ? PVA_STEP_HOST
                                                     : PVA_STEP_BLOCK;
}

static XlaOperation read_operation(Finder *finder, const PvaLogEvent *event) {
  PvaEventLog *log = finder->log;
  const guint32 *keys = finder->keys;
  const PvaLogProcess *process = pva_log_process_of(log, event->thread);
  Line line = finder->lines[event->thread];
  XlaOperation operation = {XLA_ROLE_HOST, event->name, event->name, PVA_NONE, PVA_NONE, .instruction = PVA_NONE};
  guint32 name = line <= LINE_STREAM ? pva_log_text_id(log, event, keys[OPERATION]) : 0;
  guint32 module = name ? pva_log_text_id(log, event, keys[MODULE]) : 0;
  /* On AMD's GPUs, the host's call that launches an operation names it too. */
  if (line == LINE_HOST && (!module || pva_log_number(log, event, keys[CORRELATION]) != PVA_MISSING))
    return operation;
  gint64 ordinal = line == LINE_HOST ? pva_log_number(log, event, keys[DEVICE]) : process->ordinal;
  operation.device = pva_log_find_device(log, process->host, CLAMP(ordinal, 0, G_MAXUINT16));
  operation.role = line == LINE_SUMMARY ? XLA_ROLE_SUMMARY : line == LINE_MODULES ? XLA_ROLE_RUN : XLA_ROLE_WORK;
  guint32 run = finder->last_run[pva_log_thread(log, event->thread)->process];
  if (module) {
    operation.name = name;
    operation.module = find_module(finder, module, pva_log_number(log, event, keys[PROGRAM]));
  } else if (line == LINE_OPERATIONS && run && event->from <= pva_log_event(log, run - 1)->to) {
    operation.module = xla_operation(finder->execution, run - 1)->module;
  } else if (line == LINE_STREAM) {
    operation.scope = pva_log_text_id(log, event, keys[SCOPE]);
    operation.scope = operation.scope ? operation.scope : pva_log_text_id(log, event, keys[LEVEL]);
  }
  return operation;
}

static void find_operation(Finder *finder, guint32 id) {
  PvaLogEvent *event = pva_log_event(finder->log, id);
  XlaOperation operation = read_operation(finder, event);
  guint64 key = pva_key_mix(operation.role, pva_key_pair(operation.name, operation.kernel));
  key = pva_key_mix(pva_key_mix(key, pva_key_pair(operation.module, operation.device)), operation.scope);
  guint32 *known = pva_key_map_at(&finder->operation_ids, key);
  if (*known == PVA_NONE) {
    complete(finder, event, &operation);
    *known = g_array_append_val(finder->execution->operations, operation)->len - 1;
  }
  event->action = *known;
  if (operation.role == XLA_ROLE_RUN)
    finder->last_run[pva_log_thread(finder->log, event->thread)->process] = id + 1;
}

void xla_find_operations(XlaExecution *execution) {
  static const char *const keys[N_KEYS] = {"hlo_op",         "hlo_module",     "program_id",
                                           "device_ordinal", "correlation_id", "hlo_category",
                                           "memcpy_details", "tf_op",          "level 0"};
  PvaEventLog *log = execution->log;
  g_autofree guint8 *lines = g_new(guint8, log->threads->len + 1);
  g_autofree guint32 *last_run = g_new0(guint32, log->processes->len + 1);
  Finder finder = {execution, log, .lines = lines, .last_run = last_run};
  execution->operations = g_array_new(FALSE, FALSE, sizeof(XlaOperation));
  execution->modules = g_array_new(FALSE, FALSE, sizeof(XlaTracedModule));
  for (guint i = 0; i < N_KEYS; i++)
    finder.keys[i] = pva_log_key(log, keys[i]);
  for (guint32 thread = 0; thread < log->threads->len; thread++) {
    lines[thread] = line_of(log, thread);
    pva_log_thread(log, thread)->is_summary = lines[thread] >= LINE_MODULES;
  }
  for (guint32 id = 0; id < log->events->len; id++)
    find_operation(&finder, id);
  pva_key_map_clear(&finder.operation_ids);
  pva_key_map_clear(&finder.module_ids);
}

void xla_execution_clear(XlaExecution *execution) {
  g_clear_pointer(&execution->operations, g_array_unref);
  g_clear_pointer(&execution->modules, g_array_unref);
  g_clear_pointer(&execution->runs, g_array_unref);
  g_clear_pointer(&execution->ends, g_free);
  g_clear_pointer(&execution->run_ids, g_free);
}
