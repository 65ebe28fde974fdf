/* Live ranges for a buffer assignment that states none, as a protobuf's does not. A buffer lives from the step that
 * defines it to the last that holds or reads it. */
#include "pva/formats/xla/hlo/assignment.h"

/* Tuples of tuples can double at every instruction. Real modules stay far below this. */
#define MAX_HOLDINGS (1 << 24)

/* A buffer in an instruction's output. */
typedef struct {
  const char *index; /* "2,0," within tuples; "" for the output itself */
  guint32 buffer;
} Holding;

typedef struct {
  const HloModule *module;
  HloAssignment *assignment;
  GArray *steps;
  guint32 *step_of; /* by instruction, as is the next */
  GArray **holdings;
  PvaRange *spans;  /* by computation: its steps, with those of what it calls; `end` is 0 until it is reached */
  guint32 *callers; /* by computation */
  GStringChunk *indices;
  guint n_holdings;
} Schedule;

static void flatten(Schedule *schedule, guint32 computation) {
  const HloModule *module = schedule->module;
  PvaRange instructions = hlo_computation(module, computation)->instructions;
  guint32 first = schedule->steps->len;
  for (guint32 id = instructions.first; id < instructions.end; id++) {
    PvaRange calls = hlo_instruction(module, id)->calls;
    for (guint32 c = calls.first; c < calls.end; c++)
      if (hlo_call(module, c)->kind >= PVA_CALL_BODY && schedule->spans[hlo_call(module, c)->computation].end == 0) {
        schedule->callers[hlo_call(module, c)->computation] = id;
        flatten(schedule, hlo_call(module, c)->computation);
      }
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

static void hold(Schedule *schedule, guint32 instruction, const char *prefix, Holding holding) {
  if (schedule->n_holdings == MAX_HOLDINGS)
    return;
  schedule->n_holdings++;
  g_autofree char *index = g_strconcat(prefix, holding.index, NULL);
  holding.index = g_string_chunk_insert_const(schedule->indices, index);
  if (!schedule->holdings[instruction])
    schedule->holdings[instruction] = g_array_new(FALSE, FALSE, sizeof(Holding));
  g_array_append_val(schedule->holdings[instruction], holding);
}

static guint count_holdings(const Schedule *schedule, guint32 instruction) {
  return instruction != PVA_NONE && schedule->holdings[instruction] ? schedule->holdings[instruction]->len : 0;
}

static Holding nth_holding(const Schedule *schedule, guint32 instruction, guint n) {
  return g_array_index(schedule->holdings[instruction], Holding, n);
}

/* Gives `to` what `from` holds below the index `inside`, at the index `prefix`, wherever it has nothing yet. */
static void pass_on(Schedule *schedule, guint32 from, const char *inside, guint32 to, const char *prefix) {
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint n = 0; !*prefix && n < count_holdings(schedule, to); n++)
    g_hash_table_add(taken, (gpointer)nth_holding(schedule, to, n).index);
  for (guint n = 0, count = count_holdings(schedule, from); n < count; n++) {
    Holding holding = nth_holding(schedule, from, n);
    if (!g_str_has_prefix(holding.index, inside))
      continue;
    holding.index += strlen(inside);
    if (!g_hash_table_contains(taken, holding.index))
      hold(schedule, to, prefix, holding);
  }
}

/* The caller's operand that a parameter stands for, or PVA_NONE. */
static guint32 argument_of(const Schedule *schedule, const HloInstruction *parameter) {
  const HloModule *module = schedule->module;
  if (parameter->computation == module->entry)
    return PVA_NONE;
  const HloInstruction *caller = hlo_instruction(module, schedule->callers[parameter->computation]);
  for (guint32 c = caller->calls.first; c < caller->calls.end; c++)
    if (hlo_call(module, c)->kind == PVA_CALL_BRANCH && hlo_call(module, c)->computation == parameter->computation)
      return hlo_operand(module, caller, c - caller->calls.first + 1);
  return hlo_operand(module, caller, hlo_attribute_number(module, parameter, "number", 0));
}

/* An instruction's output is made of the buffers that it defines, and elsewhere of those that it is handed. */
static void follow(Schedule *schedule, guint32 id) {
  const HloModule *module = schedule->module;
  const HloInstruction *instruction = hlo_instruction(module, id);
  char index[24] = "";
  if (hlo_is(instruction, "tuple")) {
    for (guint32 n = 0; n < hlo_n_operands(instruction); n++) {
      g_snprintf(index, sizeof index, "%u,", n);
      pass_on(schedule, hlo_operand(module, instruction, n), "", id, index);
    }
    return;
  }
  guint32 source = hlo_operand(module, instruction, 0);
  if (hlo_is(instruction, "get-tuple-element"))
    g_snprintf(index, sizeof index, "%u,", (guint)hlo_attribute_number(module, instruction, "index", 0));
  else if (hlo_is(instruction, "parameter"))
    source = argument_of(schedule, instruction);
  else if (hlo_is_container(module, instruction) && !hlo_is(instruction, "while"))
    source = hlo_computation(module, hlo_call(module, instruction->calls.first)->computation)->root;
  else if (count_holdings(schedule, id) && !hlo_is(instruction, "while") && !hlo_is(instruction, "copy"))
    return;
  pass_on(schedule, source, index, id, "");
}

static void keep_until(Schedule *schedule, guint32 instruction, guint32 step, gboolean with_contents) {
  for (guint n = 0; n < count_holdings(schedule, instruction); n++) {
    Holding holding = nth_holding(schedule, instruction, n);
    PvaRange *live = &hlo_buffer(schedule->assignment, holding.buffer)->live;
    if (with_contents || !*holding.index)
      live->end = MAX(live->end, MIN(step + 1, schedule->steps->len));
  }
}

static void define(Schedule *schedule, guint32 id) {
  const HloModule *module = schedule->module;
  HloBuffer *buffer = hlo_buffer(schedule->assignment, id);
  if (buffer->instruction == PVA_NONE || !hlo_is_scheduled(module, buffer->instruction))
    return;
  const HloInstruction *definition = hlo_instruction(module, buffer->instruction);
  const char *brace = strchr(buffer->name, '{');
  g_autofree char *index = g_strdelimit(g_strdup(brace ? brace + 1 : ""), "}", ',');
  hold(schedule, buffer->instruction, "", (Holding){index, id});
  gboolean is_parameter = hlo_is(definition, "parameter");
  buffer->live.first =
      is_parameter ? schedule->spans[definition->computation].first : schedule->step_of[buffer->instruction];
  if (is_parameter && definition->computation == module->entry &&
      !hlo_allocation(schedule->assignment, buffer->allocation)->is_output)
    buffer->live.end = schedule->steps->len;
}

static int by_place_and_start(gconstpointer first, gconstpointer second) {
  const HloBuffer *a = *(HloBuffer *const *)first;
  const HloBuffer *b = *(HloBuffer *const *)second;
  if (a->address != b->address)
    return PVA_COMPARE(a->address, b->address);
  return a->bytes != b->bytes ? PVA_COMPARE(a->bytes, b->bytes) : PVA_COMPARE(a->live.first, b->live.first);
}

/* The values of a loop's variable share one place, and each hands it to the next. */
static void hand_over(const HloAssignment *assignment) {
  g_autoptr(GPtrArray) buffers = g_ptr_array_new();
  for (guint32 id = 0; id < assignment->buffers->len; id++)
    if (hlo_buffer(assignment, id)->live.end)
      g_ptr_array_add(buffers, hlo_buffer(assignment, id));
  g_ptr_array_sort(buffers, by_place_and_start);
  for (guint n = 1; n < buffers->len; n++) {
    HloBuffer *earlier = buffers->pdata[n - 1];
    HloBuffer *later = buffers->pdata[n];
    if (earlier->address != later->address || earlier->bytes != later->bytes || later->bytes == 0)
      continue;
    later->live.end = MAX(later->live.end, earlier->live.end);
    earlier->live.end = MIN(earlier->live.end, later->live.first + 1);
  }
}

void hlo_assignment_derive_liveness(HloAssignment *assignment, const HloModule *module) {
  g_autofree guint32 *step_of = g_new0(guint32, module->instructions->len);
  g_autofree GArray **holdings = g_new0(GArray *, module->instructions->len);
  g_autofree PvaRange *spans = g_new0(PvaRange, module->computations->len);
  g_autofree guint32 *callers = g_new0(guint32, module->computations->len);
  g_autoptr(GStringChunk) indices = g_string_chunk_new(1024);
  Schedule schedule = {module, assignment, assignment->steps, step_of, holdings, spans, callers, indices};
  flatten(&schedule, module->entry);
  for (guint32 id = 0; id < assignment->buffers->len; id++)
    define(&schedule, id);
  for (guint32 step = 0; step < assignment->steps->len; step++) {
    guint32 id = g_array_index(assignment->steps, guint32, step);
    const HloInstruction *user = hlo_instruction(module, id);
    gboolean is_root = hlo_computation(module, user->computation)->root == id;
    follow(&schedule, id);
    keep_until(&schedule, id, is_root ? spans[user->computation].end : step, TRUE);
    for (guint32 n = 0; n < hlo_n_operands(user); n++)
      keep_until(&schedule, hlo_operand(module, user, n), step_of_use(&schedule, id),
                 !hlo_is(user, "get-tuple-element"));
  }
  for (guint32 id = 0; id < module->instructions->len; id++)
    g_clear_pointer(&holdings[id], g_array_unref);
  hand_over(assignment);
  assignment->is_liveness_derived = TRUE;
}
