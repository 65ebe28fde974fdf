/* Live ranges for a buffer assignment that states none, as a protobuf's does not. A buffer lives from the step that
 * defines it to the last that holds or reads it. */
#include "pva/formats/xla/hlo/assignment.h"

/* The buffers in an instruction's result, as a tree of the same form. Results that hold the same share their subtrees.
 */
typedef struct Contents Contents;
struct Contents {
  guint32 buffer; /* of the array, or of the tuple's table of pointers; may be PVA_NONE */
  guint32 owner;  /* the instruction that made it, and alone may change it */
  guint32 end;    /* the step after the last that needs all of it */
  guint n_members;
  Contents *members[]; /* any may be NULL */
};

typedef struct {
  const HloModule *module;
  HloAssignment *assignment;
  GArray *steps;
  /* By instruction: */
  guint32 *step_of;
  guint32 *done_of; /* the instruction that ends an asynchronous operation that it starts or continues; or 0 */
  Contents **contents;
  /* By computation: */
  PvaRange *spans; /* its steps, with those of what it calls; `end` is 0 until it is reached */
  guint32 *starts; /* the asynchronous start that it runs under, or PVA_NONE */
  GPtrArray *all_contents;
} Schedule;

static void flatten(Schedule *schedule, guint32 computation, guint32 start) {
  const HloModule *module = schedule->module;
  PvaRange instructions = hlo_computation(module, computation)->instructions;
  guint32 first = schedule->steps->len;
  schedule->starts[computation] = start;
  for (guint32 id = instructions.first; id < instructions.end; id++) {
    const HloInstruction *instruction = hlo_instruction(module, id);
    for (guint32 c = instruction->calls.first; c < instruction->calls.end; c++)
      if (hlo_call(module, c)->kind >= PVA_CALL_BODY && schedule->spans[hlo_call(module, c)->computation].end == 0)
        flatten(schedule, hlo_call(module, c)->computation, hlo_is(instruction, "async-start") ? id : start);
    schedule->step_of[id] = schedule->steps->len;
    g_array_append_val(schedule->steps, id);
  }
  schedule->spans[computation] = (PvaRange){first, schedule->steps->len};
}

static void find_ends_of_async(Schedule *schedule) {
  const HloModule *module = schedule->module;
  for (guint32 id = module->instructions->len; id-- > 0;) {
    const HloInstruction *instruction = hlo_instruction(module, id);
    if (hlo_continues_async(instruction->opcode) && hlo_n_operands(instruction) > 0)
      schedule->done_of[hlo_operand(module, instruction, 0)] = MAX(schedule->done_of[id], id);
  }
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

static Contents *member_of(const Contents *contents, guint64 n) {
  return contents && n < contents->n_members ? contents->members[n] : NULL;
}

static Contents *contents_of(const Schedule *schedule, guint32 instruction) {
  return instruction == PVA_NONE ? NULL : schedule->contents[instruction];
}

/* Makes `*place` the owner's to change, as a copy of what was there. */
static Contents *edit(Schedule *schedule, Contents **place, guint32 owner, const HloShape *shape) {
  const Contents *old = *place;
  if (old && old->owner == owner && old->n_members == shape->n_members)
    return *place;
  *place = g_malloc(sizeof(Contents) + shape->n_members * sizeof(Contents *));
  **place = (Contents){old ? old->buffer : PVA_NONE, owner, 0, shape->n_members};
  for (guint n = 0; n < shape->n_members; n++)
    (*place)->members[n] = member_of(old, n);
  g_ptr_array_add(schedule->all_contents, *place);
  return *place;
}

static void set_member(Contents *tuple, guint n, Contents *member) {
  if (n < tuple->n_members)
    tuple->members[n] = member;
}

static Contents *gather_operands(Schedule *schedule, guint32 id, const HloShape *shape) {
  const HloInstruction *instruction = hlo_instruction(schedule->module, id);
  Contents *tuple = NULL;
  if (!shape || !shape->is_tuple)
    return contents_of(schedule, hlo_operand(schedule->module, instruction, 0));
  edit(schedule, &tuple, id, shape);
  for (guint32 n = 0; n < hlo_n_operands(instruction); n++)
    set_member(tuple, n, contents_of(schedule, hlo_operand(schedule->module, instruction, n)));
  return tuple;
}

/* The start of an asynchronous operation holds on to its operands, and to the result of what it runs. */
static Contents *start_async(Schedule *schedule, guint32 id, Contents *result) {
  const HloInstruction *start = hlo_instruction(schedule->module, id);
  gboolean is_copy = hlo_is(start, "copy-start");
  Contents *tuple = NULL;
  edit(schedule, &tuple, id, start->shape);
  set_member(tuple, is_copy, gather_operands(schedule, id, hlo_shape_member(start->shape, is_copy)));
  set_member(tuple, !is_copy, result);
  return tuple;
}

/* What an instruction's result is made of, wherever it defines no buffer itself. */
static Contents *inherit(Schedule *schedule, guint32 id) {
  static const char *const forwarding[] = {
      "while", "copy", "bitcast", "opt-barrier", "add-dependency", "domain", "all-reduce-done", "async-update", NULL};
  const HloModule *module = schedule->module;
  const HloInstruction *instruction = hlo_instruction(module, id);
  Contents *operand = contents_of(schedule, hlo_operand(module, instruction, 0));
  Contents *called =
      hlo_is_container(module, instruction)
          ? contents_of(schedule,
                        hlo_computation(module, hlo_call(module, instruction->calls.first)->computation)->root)
          : NULL;
  if (g_strv_contains(forwarding, instruction->opcode))
    return operand;
  if (hlo_is(instruction, "tuple"))
    return gather_operands(schedule, id, instruction->shape);
  if (hlo_is(instruction, "get-tuple-element"))
    return member_of(operand, hlo_attribute_number(module, instruction, "index", 0));
  if (hlo_is(instruction, "parameter"))
    return contents_of(schedule, hlo_argument(module, instruction));
  if (hlo_is(instruction, "recv-done")) {
    Contents *tuple = NULL;
    set_member(edit(schedule, &tuple, id, instruction->shape), 0, member_of(operand, 0));
    return tuple;
  }
  if (hlo_continues_async(instruction->opcode))
    return hlo_is(instruction, "send-done") ? NULL : member_of(operand, !hlo_is(instruction, "copy-done"));
  if (hlo_is(instruction, "send") ||
      (g_str_has_suffix(instruction->opcode, "-start") && !hlo_is(instruction, "all-reduce-start")))
    return start_async(schedule, id, called);
  return called;
}

static void keep_buffer(Schedule *schedule, guint32 buffer, guint32 end) {
  PvaRange *live = buffer == PVA_NONE ? NULL : &hlo_buffer(schedule->assignment, buffer)->live;
  if (live)
    live->end = MAX(live->end, MIN(end, schedule->steps->len));
}

static void keep(Contents *contents, guint32 end) {
  if (contents)
    contents->end = MAX(contents->end, end);
}

static void define(Schedule *schedule, guint32 id) {
  const HloModule *module = schedule->module;
  HloBuffer *buffer = hlo_buffer(schedule->assignment, id);
  const HloInstruction *definition = hlo_instruction(module, buffer->instruction);
  const HloShape *shape = definition->shape;
  HloValue value = hlo_buffer_value(buffer);
  Contents *contents = edit(schedule, &schedule->contents[buffer->instruction], buffer->instruction, shape);
  while (value.depth > 0 && (shape = hlo_shape_member(shape, value.path[--value.depth])))
    contents = edit(schedule, &contents->members[value.path[value.depth]], buffer->instruction, shape);
  if (shape)
    contents->buffer = id;
  gboolean is_parameter = hlo_is(definition, "parameter");
  guint32 start = schedule->starts[definition->computation];
  buffer->live.first =
      is_parameter ? schedule->spans[definition->computation].first : schedule->step_of[buffer->instruction];
  keep_buffer(schedule, id, schedule->step_of[buffer->instruction] + 1);
  if (is_parameter && definition->computation == module->entry &&
      !hlo_allocation(schedule->assignment, buffer->allocation)->is_output)
    keep_buffer(schedule, id, schedule->steps->len);
  /* What runs asynchronously may use its buffers at any time until it is done. */
  if (start != PVA_NONE && schedule->done_of[start])
    keep_buffer(schedule, id, schedule->step_of[schedule->done_of[start]] + 1);
}

static void visit(Schedule *schedule, guint32 id) {
  const HloModule *module = schedule->module;
  const HloInstruction *user = hlo_instruction(module, id);
  gboolean is_root = hlo_computation(module, user->computation)->root == id;
  guint32 end = step_of_use(schedule, id) + 1;
  keep(schedule->contents[id], (is_root ? schedule->spans[user->computation].end : schedule->step_of[id]) + 1);
  /* A call's operands are needed only as long as its function needs them. */
  for (guint32 n = 0; !hlo_is(user, "call") && n < hlo_n_operands(user); n++) {
    Contents *operand = schedule->contents[hlo_operand(module, user, n)];
    if (!hlo_is(user, "get-tuple-element"))
      keep(operand, end);
    else if (operand)
      keep_buffer(schedule, operand->buffer, end);
  }
}

/* From whole results down to their buffers. A member is older than its tuple, unless they have the same owner. */
static void keep_members(Schedule *schedule, Contents *contents) {
  keep_buffer(schedule, contents->buffer, contents->end);
  for (guint n = 0; n < contents->n_members; n++) {
    Contents *member = contents->members[n];
    if (!member || member->end >= contents->end)
      continue;
    member->end = contents->end;
    if (member->owner == contents->owner)
      keep_members(schedule, member);
  }
}

/* The values of a loop's variable share one place, and each hands it to the next. */
static void hand_over(const HloAssignment *assignment) {
  g_autoptr(GPtrArray) buffers = hlo_assignment_sort_by_place(assignment);
  for (guint n = 1; n < buffers->len; n++) {
    HloBuffer *earlier = buffers->pdata[n - 1];
    HloBuffer *later = buffers->pdata[n];
    if (earlier->address != later->address || earlier->bytes != later->bytes || later->bytes == 0)
      continue;
    later->live.end = MAX(later->live.end, earlier->live.end);
    earlier->live.end = MIN(earlier->live.end, later->live.first + 1);
  }
}

static void follow_steps(Schedule *schedule) {
  const HloAssignment *assignment = schedule->assignment;
  /* Lists of each instruction's buffers, whose ids are counted from 1. */
  g_autofree guint32 *first = g_new0(guint32, schedule->module->instructions->len);
  g_autofree guint32 *next = g_new0(guint32, assignment->buffers->len + 1);
  for (guint32 id = 0; id < assignment->buffers->len; id++) {
    guint32 instruction = hlo_buffer(assignment, id)->instruction;
    if (instruction != PVA_NONE) {
      next[id + 1] = first[instruction];
      first[instruction] = id + 1;
    }
  }
  for (guint32 step = 0; step < schedule->steps->len; step++) {
    guint32 id = g_array_index(schedule->steps, guint32, step);
    schedule->contents[id] = inherit(schedule, id);
    for (guint32 buffer = first[id]; buffer; buffer = next[buffer])
      define(schedule, buffer - 1);
    visit(schedule, id);
  }
}

void hlo_assignment_derive_liveness(HloAssignment *assignment, const HloModule *module) {
  g_autofree guint32 *step_of = g_new0(guint32, module->instructions->len);
  g_autofree guint32 *done_of = g_new0(guint32, module->instructions->len);
  g_autofree Contents **contents = g_new0(Contents *, module->instructions->len);
  g_autofree PvaRange *spans = g_new0(PvaRange, module->computations->len);
  g_autofree guint32 *starts = g_new0(guint32, module->computations->len);
  g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
  Schedule schedule = {module, assignment, assignment->steps, step_of, done_of, contents, spans, starts, all};
  flatten(&schedule, module->entry, PVA_NONE);
  find_ends_of_async(&schedule);
  follow_steps(&schedule);
  for (guint n = all->len; n-- > 0;)
    keep_members(&schedule, all->pdata[n]);
  hand_over(assignment);
  assignment->is_liveness_derived = TRUE;
}
