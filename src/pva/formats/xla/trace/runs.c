/* Divides each module's operations into runs. JAX on the CPU numbers them. A TPU has an event for each, on each device.
 * Elsewhere a device starts a new one when an operation recurs: after the host has launched the module again, where the
 * trace shows that, and otherwise if the operation is not in a loop. */
#include "pva/base/names.h"
#include "pva/formats/xla/trace/execution.h"

/* One module on one device. */
typedef struct {
  guint32 run;
  guint32 first_operation; /* of that run */
  guint32 n_launches;      /* of the module by the host, before the last operation was launched */
} Progress;

typedef struct {
  XlaExecution *execution;
  PvaEventLog *log;
  guint32 run_key;
  guint32 correlation_key;
  PvaKeyMap numbered_runs;
  PvaKeyMap progress_ids;
  PvaKeyMap kernel_launches; /* by host and correlation id: the event */
  GArray *progress;
  GHashTable *module_launches; /* by the id of a module's name: a GArray of guint32, the events */
  guint32 *seen_in;            /* by operation: its last run + 1 */
} Divider;

static guint64 correlation_of(const Divider *divider, const PvaLogEvent *event) {
  gint64 id = pva_log_number(divider->log, event, divider->correlation_key);
  return id == PVA_MISSING ? 0 : pva_key_mix(pva_log_process_of(divider->log, event->thread)->host, id);
}

static void find_launches(Divider *divider) {
  const PvaEventLog *log = divider->log;
  guint32 module_key = pva_log_key(log, "module_name");
  for (guint32 id = 0; divider->correlation_key != PVA_NONE && id < log->events->len; id++) {
    const PvaLogEvent *event = pva_log_event(log, id);
    if (xla_operation(divider->execution, id)->role != XLA_ROLE_HOST)
      continue;
    if (correlation_of(divider, event))
      *pva_key_map_at(&divider->kernel_launches, correlation_of(divider, event)) = id;
    gpointer module = GUINT_TO_POINTER(pva_log_text_id(log, event, module_key));
    if (!module || !strstr(pva_log_text(log, event->name), "ExecuteThunks"))
      continue;
    if (!g_hash_table_contains(divider->module_launches, module))
      g_hash_table_insert(divider->module_launches, module, g_array_new(FALSE, FALSE, sizeof(guint32)));
    g_array_append_val(g_hash_table_lookup(divider->module_launches, module), id);
  }
}

static guint32 add_run(Divider *divider, guint32 module, guint32 device, gint64 from) {
  return g_array_append_vals(divider->execution->runs, &(XlaRun){module, device, from, from}, 1)->len - 1;
}

static gboolean runs_once(const XlaExecution *execution, guint32 instruction) {
  const HloModule *module = instruction == PVA_NONE ? NULL : execution->join->module;
  return module && hlo_instruction(module, instruction)->computation == module->entry;
}

static gboolean starts_again(Divider *divider, Progress *progress, guint32 id) {
  const XlaExecution *execution = divider->execution;
  const PvaLogEvent *event = pva_log_event(divider->log, id);
  const XlaOperation *operation = xla_operation(execution, id);
  if (operation->role == XLA_ROLE_RUN || divider->log->trace->device_kind == PVA_DEVICE_TPU)
    return operation->role == XLA_ROLE_RUN;
  gboolean recurs = divider->seen_in[event->action] == progress->run + 1;
  const GArray *launches = g_hash_table_lookup(divider->module_launches,
                                               GUINT_TO_POINTER(xla_traced_module(execution, operation->module)->name));
  guint32 launch = launches ? pva_key_map_get(&divider->kernel_launches, correlation_of(divider, event)) : PVA_NONE;
  if (launch == PVA_NONE)
    return event->action == progress->first_operation ||
           (recurs && divider->log->trace->device_kind != PVA_DEVICE_GPU &&
            runs_once(execution, operation->instruction));
  guint32 n_before = progress->n_launches;
  while (progress->n_launches < launches->len && g_array_index(launches, guint32, progress->n_launches) < launch)
    progress->n_launches++;
  return recurs && progress->n_launches > n_before;
}

static guint32 infer_run(Divider *divider, guint32 id) {
  const PvaLogEvent *event = pva_log_event(divider->log, id);
  const XlaOperation *operation = xla_operation(divider->execution, id);
  guint32 *index = pva_key_map_at(&divider->progress_ids, pva_key_pair(operation->module, operation->device));
  if (*index == PVA_NONE)
    *index = g_array_append_vals(divider->progress, &(Progress){PVA_NONE, PVA_NONE}, 1)->len - 1;
  Progress *progress = &g_array_index(divider->progress, Progress, *index);
  if (starts_again(divider, progress, id) || progress->run == PVA_NONE) {
    progress->run = add_run(divider, operation->module, operation->device, event->from);
    progress->first_operation = event->action;
  }
  divider->seen_in[event->action] = progress->run + 1;
  return progress->run;
}

static guint32 find_run(Divider *divider, guint32 id) {
  const PvaLogEvent *event = pva_log_event(divider->log, id);
  const XlaOperation *operation = xla_operation(divider->execution, id);
  /* A TPU counts the runs of each device apart. */
  gint64 number = divider->log->trace->device_kind == PVA_DEVICE_TPU
                      ? PVA_MISSING
                      : pva_log_number(divider->log, event, divider->run_key);
  if (number == PVA_MISSING)
    return infer_run(divider, id);
  guint32 *run = pva_key_map_at(&divider->numbered_runs, pva_key_mix(pva_key_mix(0, operation->module), number));
  if (*run == PVA_NONE)
    *run = add_run(divider, operation->module, PVA_NONE, event->from);
  return *run;
}

void xla_find_runs(XlaExecution *execution) {
  PvaEventLog *log = execution->log;
  g_autoptr(GArray) progress = g_array_new(FALSE, FALSE, sizeof(Progress));
  g_autoptr(GHashTable) launches = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  g_autofree guint32 *seen_in = g_new0(guint32, execution->operations->len + 1);
  Divider divider = {execution,
                     log,
                     pva_log_key(log, "run_id"),
                     pva_log_key(log, "correlation_id"),
                     .progress = progress,
                     .module_launches = launches,
                     .seen_in = seen_in};
  execution->runs = g_array_new(FALSE, FALSE, sizeof(XlaRun));
  execution->run_ids = g_new(guint32, log->events->len + 1);
  find_launches(&divider);
  for (guint32 id = 0; id < log->events->len; id++) {
    const XlaOperation *operation = xla_operation(execution, id);
    guint32 found = operation->module == PVA_NONE ? PVA_NONE : find_run(&divider, id);
    execution->run_ids[id] = operation->role == XLA_ROLE_WORK ? found : PVA_NONE;
    if (found == PVA_NONE)
      continue;
    XlaRun *run = xla_run(execution, found);
    run->to = MAX(run->to, execution->ends[id]);
    run->n_events += operation->role == XLA_ROLE_WORK;
  }
  xla_merge_runs(execution);
  pva_key_map_clear(&divider.numbered_runs);
  pva_key_map_clear(&divider.progress_ids);
  pva_key_map_clear(&divider.kernel_launches);
}
