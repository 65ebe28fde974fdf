/* Turns XLA's events into a trace, joined to the open module if there is one. */
#include "pva/formats/xla/trace/execution.h"

/* Steps are numbered run by run, since runs can overlap in time. Returns each event's. */
static guint32 *add_runs(const XlaExecution *execution) {
  PvaEventLog *log = execution->log;
  PvaTrace *trace = log->trace;
  g_autofree guint32 *next = g_new0(guint32, execution->runs->len + 1);
  guint32 next_outside = 0;
  for (guint32 id = 0; id < execution->runs->len; id++) {
    const XlaRun *run = xla_run(execution, id);
    PvaRunSpan span = {trace->runs->len, NULL,      run->from,
                       run->to,          run->from, {next_outside, next_outside + run->n_events}};
    if (!run->is_listed)
      continue;
    span.device_time = run->time;
    if (!execution->join) {
      span.program = run->module;
      span.program_name = pva_log_text(log, xla_traced_module(execution, run->module)->name);
    }
    pva_runs_append(trace->runs, trace->strings, span);
    next[id] = span.steps.first;
    next_outside = span.steps.end;
  }
  guint32 *steps = g_new0(guint32, log->events->len + 1);
  for (guint32 id = 0; id < log->events->len; id++) {
    gboolean is_listed = xla_is_in_listed_run(execution, id);
    steps[id] = is_listed ? next[execution->run_ids[id]]++ : next_outside++;
    if (is_listed)
      pva_log_device(log, xla_operation(execution, id)->device)->goes_first = execution->join != NULL;
  }
  return steps;
}

/* The operation and the shape, as far as they are stated. XLA has several words for an operation that is not. */
static guint32 find_owner(PvaEventLog *log, const PvaLogEvent *event) {
  const char *operation = pva_log_text(log, pva_log_text_id(log, event, pva_log_key(log, "tf_op")));
  const char *shape = pva_log_text(log, pva_log_text_id(log, event, pva_log_key(log, "shape")));
  gboolean is_named = !g_strv_contains((const char *[]){"", "dummy", "(null)", NULL}, operation);
  g_autofree char *owner = g_strconcat(is_named ? operation : "", " ", g_str_equal(shape, "(null)") ? "" : shape, NULL);
  return pva_strings_add(log->trace->strings, g_strstrip(owner));
}

static gint64 find_fragmentation(const PvaEventLog *log, const PvaLogEvent *event) {
  PvaArgument argument =
      pva_arguments_find(&log->trace->arguments, event->arguments, pva_log_key(log, "fragmentation"));
  g_autofree char *text = pva_argument_text(log->trace->strings, argument);
  double share = g_ascii_strtod(text, NULL);
  return *text && share >= 0 && share <= 1 ? (gint64)(share * PVA_RATIO_ONE + 0.5) : PVA_MISSING;
}

/* A GPU's allocator has a name such as "GPU_0_bfc", and a TPU's the device's ordinal. */
static void add_allocation(PvaEventLog *log, const PvaLogEvent *event, gboolean hands_out) {
  const char *name = pva_log_text(log, pva_log_text_id(log, event, pva_log_key(log, "allocator_name")));
  gint64 ordinal = pva_log_number(log, event, pva_log_key(log, "index_on_host"));
  if (g_str_has_prefix(name, "GPU_") && g_ascii_isdigit(name[strlen("GPU_")]))
    ordinal = g_ascii_strtoll(name + strlen("GPU_"), NULL, 10);
  if (!*name && ordinal < 0)
    return;
  g_autofree char *numbered = *name ? NULL : g_strdup_printf("TPU_%u", (guint)ordinal);
  PvaLogAllocation change = {
      .in_use = pva_log_number(log, event, pva_log_key(log, "bytes_allocated")),
      .bytes = hands_out ? pva_log_number(log, event, pva_log_key(log, "allocation_bytes")) : 0,
      .address = pva_log_number(log, event, pva_log_key(log, "addr")),
      .stated_peak = pva_log_number(log, event, pva_log_key(log, "peak_bytes_in_use")),
      .fragmentation = find_fragmentation(log, event),
      .ordinal = ordinal >= 0 && ordinal <= G_MAXUINT16 ? ordinal : PVA_NONE,
      .owner = hands_out ? find_owner(log, event) : 0,
  };
  pva_log_add_allocation(log, event, *name ? name : numbered, change);
}

static void read_host_events(const XlaExecution *execution, const guint32 *steps) {
  PvaEventLog *log = execution->log;
  guint32 allocation = pva_log_key(log, "MemoryAllocation");
  guint32 deallocation = pva_log_key(log, "MemoryDeallocation");
  guint32 step_key = pva_log_key(log, "step_num");
  for (guint32 id = 0; id < log->events->len; id++) {
    const PvaLogEvent *event = pva_log_event(log, id);
    if (event->name == allocation || event->name == deallocation)
      add_allocation(log, event, event->name == allocation);
    else if (step_key != PVA_NONE && xla_operation(execution, id)->role == XLA_ROLE_HOST &&
             pva_log_number(log, event, step_key) != PVA_MISSING)
      pva_log_add_iteration(log, id, steps[id]);
  }
}

static gboolean is_device_step(const XlaExecution *execution, guint32 id) {
  return xla_operation(execution, id)->role == XLA_ROLE_SUMMARY &&
         g_str_equal(pva_log_thread(execution->log, pva_log_event(execution->log, id)->thread)->name, "Steps");
}

/* TensorFlow's profiler can mark steps on each GPU and not on the host. Those of the GPU with the longest count, since
 * steps of one name on two GPUs need not be the same step. */
static void read_device_steps(const XlaExecution *execution, const guint32 *steps) {
  PvaEventLog *log = execution->log;
  const PvaLogEvent *longest = NULL;
  for (guint32 id = 0; id < log->events->len; id++) {
    const PvaLogEvent *event = pva_log_event(log, id);
    if (is_device_step(execution, id) && (!longest || event->to - event->from > longest->to - longest->from))
      longest = event;
  }
  for (guint32 id = 0; longest && id < log->events->len; id++)
    if (pva_log_event(log, id)->thread == longest->thread)
      pva_log_add_iteration(log, id, steps[id]);
}

static const char *write_note(const XlaExecution *execution) {
  const PvaEventLog *log = execution->log;
  gboolean has_ends = FALSE;
  for (guint32 id = 0; id < execution->operations->len; id++)
    has_ends |= g_array_index(execution->operations, XlaOperation, id).role == XLA_ROLE_END;
  if (log->trace->device_kind == PVA_DEVICE_CPU && !has_ends &&
      pva_log_key(log, "ThreadpoolListener::StartRegion") != PVA_NONE)
    return _("The trace does not say when an operation ends that goes on in a thread pool, so the device may compute "
             "for longer than is shown.");
  if (execution->has_guessed_ends)
    return _("The trace does not say on which device an operation ended. Ends are paired in time order, so times are "
             "estimates.");
  return NULL;
}

static PvaTrace *build(XlaExecution *execution, GError **error) {
  PvaEventLog *log = execution->log;
  xla_find_operations(execution);
  if (execution->join)
    xla_find_instructions(execution);
  xla_find_ends(execution);
  xla_find_runs(execution);
  if (g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error))
    return NULL;
  if (xla_choose_runs(execution) == 0 && execution->join && execution->join->must_have_run) {
    pva_pass_on_warnings(log->trace, log->report);
    pva_fail(error, PVA_ERROR_NOT_RECORDED,
             _("The trace beside this dump has no operation of this module. Run the module while the profiler is "
               "tracing."));
    return NULL;
  }
  if (log->trace->device_kind == PVA_DEVICE_UNKNOWN && log->devices->len > 0)
    log->trace->device_kind = PVA_DEVICE_CPU;
  log->trace->is_of_xla = TRUE;
  log->trace->note = pva_strings_keep(log->trace->strings, write_note(execution));
  g_autofree guint32 *steps = add_runs(execution);
  pva_log_number_devices(log);
  read_host_events(execution, steps);
  if (log->trace->iterations->len == 0 && log->trace->device_kind == PVA_DEVICE_GPU)
    read_device_steps(execution, steps);
  xla_place_events(execution);
  xla_execution_clear(execution);
  return pva_log_finish(log, steps, "correlation_id", error);
}

PvaTrace *xla_build_trace(PvaEventLog *log, const XlaJoin *join, GError **error) {
  g_auto(XlaExecution) execution = {log, join};
  return build(&execution, error);
}
