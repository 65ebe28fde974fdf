/* Which of a trace's operations and runs are those of the open module. */
#include "pva/formats/xla/trace/execution.h"

static gboolean is_command_buffer(const PvaEventLog *log, const XlaOperation *operation) {
  return g_str_has_prefix(pva_log_text(log, operation->name), "command_buffer");
}

/* A command buffer launches many instructions under its own name. Those that XLA compiled are known by their kernels.
 */
static GHashTable *list_kernels(const HloModule *module) {
  GHashTable *kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint32 id = 0; id < module->instructions->len; id++)
    if (hlo_is_scheduled(module, id))
      g_hash_table_insert(kernels, xla_kernel_name(hlo_instruction(module, id)->name), GUINT_TO_POINTER(id + 1));
  return kernels;
}

/* Only an operation that is not a GPU's kernel can hold others. */
static PvaStepKind kind_of(const XlaExecution *execution, const XlaOperation *operation) {
  const HloModule *module = execution->join->module;
  const HloInstruction *instruction = hlo_instruction(module, operation->instruction);
  if (execution->log->trace->device_kind == PVA_DEVICE_GPU || operation->kind == PVA_STEP_STREAM_COPY)
    return operation->kind;
  if (hlo_is_host_transfer(instruction->opcode))
    return PVA_STEP_STREAM_COPY;
  if (hlo_is_container(module, instruction))
    return PVA_STEP_BLOCK;
  gboolean is_stated =
      execution->log->trace->device_kind == PVA_DEVICE_TPU && operation->kind == PVA_STEP_GLOBAL_EXCHANGE;
  return is_stated || hlo_is_collective(instruction->opcode) ? PVA_STEP_GLOBAL_EXCHANGE : PVA_STEP_COMPUTE;
}

void xla_find_instructions(XlaExecution *execution) {
  const PvaEventLog *log = execution->log;
  const XlaJoin *join = execution->join;
  g_autoptr(GHashTable) kernels = NULL;
  for (guint32 id = 0; id < execution->modules->len; id++) {
    XlaTracedModule *module = xla_traced_module(execution, id);
    module->is_open = g_str_equal(pva_log_text(log, module->name), join->module->name) &&
                      !xla_is_other_compilation(join->program_id, module->id);
  }
  for (guint32 id = 0; id < execution->operations->len; id++) {
    XlaOperation *operation = &g_array_index(execution->operations, XlaOperation, id);
    if (operation->role != XLA_ROLE_WORK || operation->module == PVA_NONE ||
        !xla_traced_module(execution, operation->module)->is_open)
      continue;
    if (is_command_buffer(log, operation)) {
      g_autofree char *kernel = xla_kernel_name(pva_log_text(log, operation->kernel));
      kernels = kernels ? kernels : list_kernels(join->module);
      operation->instruction = GPOINTER_TO_UINT(g_hash_table_lookup(kernels, kernel)) - 1;
    }
    if (operation->instruction == PVA_NONE)
      operation->instruction = hlo_module_find(join->module, pva_log_text(log, operation->name));
    if (operation->instruction != PVA_NONE)
      operation->kind = kind_of(execution, operation);
  }
}

/* Where the ids do not tell, an operation that the module lacks shows that its run is of another compilation. */
static void drop_foreign_runs(XlaExecution *execution) {
  const XlaJoin *join = execution->join;
  guint n_dropped = 0;
  for (guint32 id = 0; id < execution->log->events->len; id++) {
    const XlaOperation *operation = xla_operation(execution, id);
    if (operation->instruction != PVA_NONE || !xla_is_in_listed_run(execution, id) ||
        is_command_buffer(execution->log, operation) ||
        (join->program_id != PVA_MISSING && xla_traced_module(execution, operation->module)->id == join->program_id))
      continue;
    xla_run(execution, execution->run_ids[id])->is_listed = FALSE;
    n_dropped++;
  }
  if (n_dropped)
    pva_log_warn(
        execution->log,
        ngettext("%u run in the trace has this module’s name, but is of another compilation. It is not counted.",
                 "%u runs in the trace have this module’s name, but are of another compilation. They are not counted.",
                 n_dropped),
        n_dropped);
}

guint xla_choose_runs(XlaExecution *execution) {
  const XlaJoin *join = execution->join;
  for (guint32 id = 0; id < execution->runs->len; id++)
    xla_run(execution, id)->is_listed = !join || xla_traced_module(execution, xla_run(execution, id)->module)->is_open;
  if (join && !hlo_module_has_unprinted(join->module))
    drop_foreign_runs(execution);
  guint n_listed = 0;
  gboolean is_ambiguous = FALSE;
  for (guint32 id = 0; id < execution->runs->len; id++) {
    const XlaRun *run = xla_run(execution, id);
    n_listed += run->is_listed;
    is_ambiguous |=
        join && run->is_listed &&
        (join->program_id == PVA_MISSING || xla_traced_module(execution, run->module)->id != join->program_id);
  }
  if (is_ambiguous && join->n_namesakes > 1)
    pva_log_warn(execution->log,
                 _("The dump has %u compilations of %s, and the trace does not say which of them ran. Its times may "
                   "be those of any; trace one shape at a time."),
                 join->n_namesakes, join->module->name);
  return n_listed;
}
