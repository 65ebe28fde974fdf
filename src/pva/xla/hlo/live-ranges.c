/* Live ranges for a buffer assignment that states none, as a protobuf's does not. A buffer lives from the step that
 * defines it to the last that holds or reads it. */
#include "pva/xla/hlo/assignment.h"

typedef struct {
  const HloModule *module;
  GArray *steps;
  guint32 *step_of; /* by instruction */
  PvaRange *spans;  /* by computation: its steps, with those of what it calls; `end` is 0 until it is reached */
} Schedule;

static void flatten(Schedule *schedule, guint32 computation) {
  const HloModule *module = schedule->module;
  PvaRange instructions = hlo_computation(module, computation)->instructions;
  guint32 first = schedule->steps->len;
  for (guint32 id = instructions.first; id < instructions.end; id++) {
    PvaRange calls = hlo_instruction(module, id)->calls;
    for (guint32 c = calls.first; c < calls.end; c++)
      if (hlo_call(module, c)->kind >= PVA_CALL_BODY && schedule->spans[hlo_call(module, c)->computation].end == 0)
        flatten(schedule, hlo_call(module, c)->computation);
    schedule->step_of[id] = schedule->steps->len;
    g_array_append_val(schedule->steps, id);
  }
  schedule->spans[computation] = (PvaRange){first, schedule->steps->len};
}

/* A loop has read its operand once its body has the parameter. */
static guint32 step_of_use(const Schedule *schedule, guint32 user) {
  const HloModule *module = schedule->module;
  guint32 body = hlo_callee(module, hlo_instruction(module, user), PVA_CALL_BODY);
  PvaRange inside = body == PVA_NONE ? (PvaRange){0} : hlo_computation(module, body)->instructions;
  for (guint32 id = inside.first; id < inside.end; id++)
    if (hlo_is(hlo_instruction(module, id), "parameter"))
      return schedule->step_of[id];
  return schedule->step_of[user];
}

/* By instruction, the last step that needs its output: at index 0 the whole, at 1 what it holds if it is a tuple. */
typedef guint32 LastSteps[2];

static LastSteps *find_last_steps(const Schedule *schedule) {
  const HloModule *module = schedule->module;
  LastSteps *last = g_new0(LastSteps, module->instructions->len);
  for (guint32 id = 0; id < module->instructions->len; id++) {
    const HloInstruction *user = hlo_instruction(module, id);
    if (!hlo_is_scheduled(module, id))
      continue;
    gboolean is_root = hlo_computation(module, user->computation)->root == id;
    last[id][0] = last[id][1] = is_root ? schedule->spans[user->computation].end : schedule->step_of[id];
    guint32 step = step_of_use(schedule, id);
    gboolean reads_contents = !hlo_is(user, "get-tuple-element") && !hlo_is(user, "copy");
    for (guint32 n = 0; n < hlo_n_operands(user); n++) {
      guint32 *steps = last[hlo_operand(module, user, n)];
      steps[0] = MAX(steps[0], step);
      steps[1] = MAX(steps[1], reads_contents ? step : 0);
    }
  }
  return last;
}

void hlo_assignment_derive_liveness(HloAssignment *assignment, const HloModule *module, const GArray *positions) {
  g_autofree guint32 *step_of = g_new0(guint32, module->instructions->len);
  g_autofree PvaRange *spans = g_new0(PvaRange, module->computations->len);
  Schedule schedule = {module, assignment->steps, step_of, spans};
  flatten(&schedule, module->entry);
  g_autofree LastSteps *last = find_last_steps(&schedule);
  guint32 n_steps = assignment->steps->len;
  for (guint i = 0; i < positions->len; i++) {
    const HloPosition *position = &g_array_index(positions, HloPosition, i);
    HloBuffer *buffer = hlo_buffer(assignment, position->buffer);
    if (buffer->instruction == PVA_NONE || !hlo_is_scheduled(module, buffer->instruction))
      continue;
    const HloInstruction *definition = hlo_instruction(module, buffer->instruction);
    gboolean is_parameter = hlo_is(definition, "parameter");
    gboolean is_read_only = is_parameter && definition->computation == module->entry &&
                            !hlo_allocation(assignment, buffer->allocation)->is_output;
    guint32 end = is_read_only ? n_steps : MIN(last[position->instruction][position->is_nested] + 1, n_steps);
    buffer->live = (PvaRange){is_parameter ? spans[definition->computation].first : step_of[buffer->instruction],
                              MAX(buffer->live.end, end)};
  }
  assignment->is_liveness_derived = TRUE;
}
