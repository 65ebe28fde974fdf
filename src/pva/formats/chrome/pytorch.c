#include "pva/formats/chrome/pytorch.h"

#include "pva/base/names.h"
#include "pva/model/programs.h"

#define STEP_PREFIX "ProfilerStep#"

typedef enum { OTHER, IGNORED, OPERATOR, SCOPE, PYTHON, LAUNCH, KERNEL, COPY, DEVICE_SUMMARY } Role;

/* Those with capitals are of 2021. */
static const struct {
  const char *category;
  Role role;
} roles[] = {
    {"Trace", IGNORED},
    {"cpu_op", OPERATOR},
    {"Operator", OPERATOR},
    {"user_annotation", SCOPE},
    {"python_function", PYTHON},
    {"cuda_runtime", LAUNCH},
    {"cuda_driver", LAUNCH},
    {"Runtime", LAUNCH},
    {"kernel", KERNEL},
    {"Kernel", KERNEL},
    {"gpu_memset", KERNEL},
    {"Memset", KERNEL},
    {"gpu_memcpy", COPY},
    {"Memcpy", COPY},
    {"gpu_user_annotation", DEVICE_SUMMARY},
    {"cuda_sync", DEVICE_SUMMARY},
};

/* What a thread is in. All but the first are ids of texts. */
typedef struct {
  gint64 to;
  guint32 scope;           /* the path of the annotations */
  guint32 operation;       /* the innermost */
  guint32 outer_operation; /* the outermost */
  guint32 line;            /* the innermost of the user's Python */
} Context;

typedef struct {
  PvaEventLog *log;
  PvaStrings *strings;
  guint8 *roles;        /* by event */
  GPtrArray *stacks;    /* by thread, a GArray of Context */
  GArray *launches;     /* Context */
  PvaKeyMap launch_ids; /* by host and correlation */
  PvaKeyMap actions;
  guint32 *python_threads; /* by host: the thread that last called an operator from Python, + 1 */
  gboolean has_gpu;
} Builder;

static void find_roles(Builder *builder) {
  PvaEventLog *log = builder->log;
  g_auto(PvaKeyMap) by_category = {0};
  guint32 key = pva_log_key(log, "cat");
  for (guint i = 0; i < G_N_ELEMENTS(roles); i++)
    *pva_key_map_at(&by_category, pva_log_key(log, roles[i].category)) = roles[i].role;
  for (guint32 id = 0; id < log->events->len; id++) {
    const PvaLogEvent *event = pva_log_event(log, id);
    guint32 role = pva_key_map_get(&by_category, pva_log_text_id(log, event, key));
    /* In 2021 the profiler's own annotations were operators, and their names have a "#". */
    if (role == OPERATOR && strchr(pva_log_text(log, event->name), '#'))
      role = SCOPE;
    builder->roles[id] = role != PVA_NONE ? role : event->from == event->to ? IGNORED : OTHER;
    builder->has_gpu |= role == KERNEL || role == COPY;
  }
}

/* The profiler's own span also covers its warm-up, of which it keeps nothing. */
static void skip_warm_up(Builder *builder) {
  PvaEventLog *log = builder->log;
  guint32 memory = pva_log_key(log, PYTORCH_MEMORY_EVENT);
  guint32 id = 0;
  while (id < log->events->len && builder->roles[id] == IGNORED && pva_log_event(log, id)->name != memory)
    id++;
  if (id < log->events->len)
    pva_log_start_at(log, pva_log_event(log, id)->from);
}

/* Without a GPU, the operators themselves are the work. */
static guint32 find_device(Builder *builder, guint32 id, guint32 key) {
  PvaEventLog *log = builder->log;
  const PvaLogEvent *event = pva_log_event(log, id);
  PvaLogProcess *process = pva_log_process_of(log, event->thread);
  if (builder->roles[id] < KERNEL)
    return !builder->has_gpu && builder->roles[id] == OPERATOR ? pva_log_find_device(log, process->host, 0) : PVA_NONE;
  gint64 ordinal = pva_log_number(log, event, key);
  if (ordinal >= 0 && ordinal <= G_MAXUINT16)
    process->ordinal = ordinal;
  return pva_log_find_device(log, process->host, process->ordinal == PVA_NONE ? 0 : process->ordinal);
}

static Context context_at(Builder *builder, guint32 thread, gint64 time) {
  GArray *stack = builder->stacks->pdata[thread];
  while (stack->len && g_array_index(stack, Context, stack->len - 1).to <= time)
    g_array_set_size(stack, stack->len - 1);
  return stack->len ? g_array_index(stack, Context, stack->len - 1) : (Context){0};
}

/* A frame is named "model.py(12): forward". */
static gboolean is_users_line(const char *name) {
  return strstr(name, ".py(") && !g_str_has_prefix(name, "torch/") && !strstr(name, "/torch/");
}

static void enter(Builder *builder, guint32 id) {
  const PvaLogEvent *event = pva_log_event(builder->log, id);
  const char *name = pva_log_text(builder->log, event->name);
  Context context = context_at(builder, event->thread, event->from);
  context.to = event->to;
  if (builder->roles[id] == OPERATOR) {
    context.operation = event->name;
    context.outer_operation = context.outer_operation ? context.outer_operation : event->name;
    if (context.line)
      builder->python_threads[pva_log_process_of(builder->log, event->thread)->host] = event->thread + 1;
  } else if (builder->roles[id] == PYTHON) {
    context.line = is_users_line(name) ? event->name : context.line;
  } else if (!g_str_has_prefix(name, STEP_PREFIX) && strlen(pva_log_text(builder->log, context.scope)) < 1024) {
    g_autofree char *path = g_strconcat(pva_log_text(builder->log, context.scope), name, "/", NULL);
    context.scope = pva_strings_add(builder->strings, path);
  }
  g_array_append_val(builder->stacks->pdata[event->thread], context);
}

static guint64 correlation_of(const PvaEventLog *log, const PvaLogEvent *event, guint32 key) {
  return pva_key_mix(pva_log_process_of(log, event->thread)->host, pva_log_number(log, event, key));
}

/* Traces of 2021 give only the change, and not what is in use. */
static void add_allocation(Builder *builder, const PvaLogEvent *event) {
  PvaEventLog *log = builder->log;
  gint64 ordinal = pva_log_number(log, event, pva_log_key(log, "Device Id"));
  gboolean is_gpu = ordinal >= 0 && ordinal <= G_MAXUINT16;
  Context context = context_at(builder, event->thread, event->from);
  g_autofree char *name = is_gpu ? g_strdup_printf("cuda:%u", (guint)ordinal) : g_strdup("cpu");
  g_autofree char *owner =
      g_strconcat(pva_log_text(log, context.scope), pva_log_text(log, context.outer_operation), NULL);
  PvaLogAllocation change = {
      .in_use = pva_log_number(log, event, pva_log_key(log, "Total Allocated")),
      .bytes = pva_log_number(log, event, pva_log_key(log, "Bytes")),
      .address = pva_log_number(log, event, pva_log_key(log, "Addr")),
      .stated_peak = PVA_MISSING,
      .fragmentation = PVA_MISSING,
      .ordinal = is_gpu ? ordinal : PVA_NONE,
      .owner = pva_strings_add(builder->strings, owner),
  };
  pva_log_add_allocation(log, event, name, change);
}

/* Notes what each launch and allocation is in. The backward pass runs on a thread without Python, while the user's
 * waits in a call for it. */
static void follow_threads(Builder *builder, guint32 key) {
  PvaEventLog *log = builder->log;
  guint32 memory = pva_log_key(log, PYTORCH_MEMORY_EVENT);
  for (guint32 id = 0; id < log->events->len; id++) {
    const PvaLogEvent *event = pva_log_event(log, id);
    if (builder->roles[id] >= OPERATOR && builder->roles[id] <= PYTHON)
      enter(builder, id);
    if (event->name == memory)
      add_allocation(builder, event);
    if (builder->roles[id] != LAUNCH || pva_log_number(log, event, key) == PVA_MISSING)
      continue;
    Context context = context_at(builder, event->thread, event->from);
    guint32 python = builder->python_threads[pva_log_process_of(log, event->thread)->host];
    if (!context.line && python)
      context.line = context_at(builder, python - 1, event->from).line;
    *pva_key_map_at(&builder->launch_ids, correlation_of(log, event, key)) =
        g_array_append_val(builder->launches, context)->len - 1;
  }
}

static void add_python_line(Builder *builder, PvaLogEvent *event, guint32 line) {
  PvaArguments *arguments = &builder->log->trace->arguments;
  PvaArgument list[PVA_MAX_ARGUMENTS];
  guint n = pva_arguments_list(arguments, event->arguments, list);
  n = MIN(n, PVA_MAX_ARGUMENTS - 1);
  list[n] = (PvaArgument){pva_strings_add(builder->strings, "Python"), PVA_VALUE_TEXT, .integer = line};
  event->arguments = pva_arguments_add(arguments, event->name, list, n + 1);
}

static PvaStepKind kind_of(const Builder *builder, Role role, const char *name) {
  if (role == KERNEL || (role == OPERATOR && !builder->has_gpu))
    return pva_log_names_collective(name) ? PVA_STEP_GLOBAL_EXCHANGE : PVA_STEP_COMPUTE;
  return role == COPY ? PVA_STEP_STREAM_COPY : role == DEVICE_SUMMARY ? PVA_STEP_BLOCK : PVA_STEP_HOST;
}

/* A kernel's path is the annotations and the operator around its launch. */
static guint32 find_action(Builder *builder, guint32 id, guint32 correlation_key) {
  PvaEventLog *log = builder->log;
  PvaLogEvent *event = pva_log_event(log, id);
  Role role = builder->roles[id];
  guint32 launch = role == KERNEL || role == COPY
                       ? pva_key_map_get(&builder->launch_ids, correlation_of(log, event, correlation_key))
                       : PVA_NONE;
  Context context = launch == PVA_NONE ? (Context){0} : g_array_index(builder->launches, Context, launch);
  if (context.line)
    add_python_line(builder, event, context.line);
  guint32 *action = pva_key_map_at(&builder->actions, pva_key_mix(pva_key_mix(0, pva_key_pair(role, event->name)),
                                                                  pva_key_pair(context.scope, context.operation)));
  if (*action == PVA_NONE) {
    const char *name = pva_log_text(log, event->name);
    g_autofree char *path = g_strconcat(pva_log_text(log, context.scope), pva_log_text(log, context.operation),
                                        context.operation ? "/" : "", name, NULL);
    *action = pva_trace_add_action(log->trace, kind_of(builder, role, name), path, PVA_NONE,
                                   role == COPY ? PVA_STREAM_HOST : 0);
    const char *scopes = pva_log_text(log, context.scope);
    g_autofree char *scope = g_strndup(scopes, strlen(scopes) - (*scopes != 0));
    if (role == KERNEL || role == COPY || (role == OPERATOR && !builder->has_gpu))
      pva_trace_name_parts(log->trace, *action, name, pva_log_text(log, context.operation), scope);
  }
  return *action;
}

/* By the name of a step, its time on the rank where that is longest. */
static gint64 *time_steps(const PvaEventLog *log) {
  gint64 *longest = g_new0(gint64, pva_strings_count(log->trace->strings));
  for (guint32 id = 0; id < log->events->len; id++) {
    const PvaLogEvent *event = pva_log_event(log, id);
    if (event->lane != PVA_NONE && pva_trace_lane(log->trace, event->lane)->device == PVA_NONE)
      longest[event->name] = MAX(longest[event->name], event->to - event->from);
  }
  return longest;
}

/* A run is a step of the first rank's loop, with all that starts during it. It lasts as long as on the slowest. */
static void add_runs(PvaEventLog *log) {
  PvaTrace *trace = log->trace;
  g_autofree gint64 *longest = log->hosts->len > 1 ? time_steps(log) : NULL;
  for (guint32 n = 0, end = 0; n < trace->iterations->len; n++) {
    PvaIteration step = g_array_index(trace->iterations, PvaIteration, n);
    for (end = MAX(end, step.step); end < log->events->len && pva_log_event(log, end)->from < step.to;)
      end++;
    const char *name = pva_log_text(log, pva_log_event(log, step.step)->name);
    pva_runs_append(trace->runs, trace->strings,
                    (PvaRunSpan){n,
                                 name,
                                 step.from,
                                 step.to,
                                 step.from,
                                 {step.step, end},
                                 .device_time = longest ? longest[pva_log_event(log, step.step)->name] : 0});
  }
}

/* A stream's annotations get a lane of their own, since they are not work. */
static guint32 summary_thread(PvaEventLog *log, PvaKeyMap *threads, guint32 stream) {
  guint32 *thread = pva_key_map_at(threads, stream);
  if (*thread == PVA_NONE) {
    g_autofree char *name = g_strdup_printf(_("%s, annotations"), pva_log_thread(log, stream)->name);
    *thread = pva_log_add_thread(log, pva_log_thread(log, stream)->process);
    pva_log_thread(log, *thread)->name = pva_strings_keep(log->trace->strings, name);
    pva_log_thread(log, *thread)->is_summary = TRUE;
  }
  return *thread;
}

static void place_events(Builder *builder) {
  PvaEventLog *log = builder->log;
  guint32 device_key = pva_log_key(log, "device");
  guint32 correlation_key = pva_log_key(log, "correlation");
  g_auto(PvaKeyMap) summary_threads = {0};
  for (guint32 id = 0; id < log->events->len; id++)
    if (builder->roles[id] != DEVICE_SUMMARY)
      find_device(builder, id, device_key);
  for (guint32 id = 0; id < log->events->len; id++)
    if (builder->roles[id] == DEVICE_SUMMARY)
      find_device(builder, id, device_key);
  pva_log_number_devices(log);
  follow_threads(builder, correlation_key);
  for (guint32 id = 0; id < log->events->len; id++) {
    PvaLogEvent *event = pva_log_event(log, id);
    Role role = builder->roles[id];
    if (role == SCOPE && g_str_has_prefix(pva_log_text(log, event->name), STEP_PREFIX))
      pva_log_add_iteration(log, id, id);
    if (role == IGNORED) {
      event->lane = PVA_NONE;
      continue;
    }
    event->action = find_action(builder, id, correlation_key);
    guint32 thread = role == DEVICE_SUMMARY ? summary_thread(log, &summary_threads, event->thread) : event->thread;
    event->lane = pva_log_find_lane(log, find_device(builder, id, device_key), thread);
  }
}

PvaTrace *pytorch_build_trace(PvaEventLog *log, GError **error) {
  g_autofree guint8 *event_roles = g_new(guint8, log->events->len + 1);
  g_autofree guint32 *python_threads = g_new0(guint32, log->hosts->len);
  g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autoptr(GArray) launches = g_array_new(FALSE, FALSE, sizeof(Context));
  Builder builder = {log, log->trace->strings, event_roles, stacks, launches, .python_threads = python_threads};
  for (guint32 thread = 0; thread < log->threads->len; thread++)
    g_ptr_array_add(stacks, g_array_new(FALSE, FALSE, sizeof(Context)));
  find_roles(&builder);
  skip_warm_up(&builder);
  place_events(&builder);
  add_runs(log);
  pva_key_map_clear(&builder.launch_ids);
  pva_key_map_clear(&builder.actions);
  log->trace->device_kind = builder.has_gpu ? PVA_DEVICE_GPU : PVA_DEVICE_CPU;
  if (!builder.has_gpu) {
    log->trace->device_name = NULL;
    log->trace->device_bytes = PVA_MISSING;
  }
  return pva_log_finish(log, NULL, "correlation", error);
}
