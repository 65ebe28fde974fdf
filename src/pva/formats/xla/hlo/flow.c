#include "pva/formats/xla/hlo/flow.h"

#define MAX_MOVES 400

typedef struct {
  const HloModule *module;
  guint n_moves;
} Search;

static gboolean move_back(Search *search, HloValue *value);

static gboolean move_to(HloValue *value, guint32 instruction) {
  if (instruction != PVA_NONE)
    value->instruction = instruction;
  return instruction != PVA_NONE;
}

static guint32 root_of(const HloModule *module, guint32 computation) {
  return computation == PVA_NONE ? PVA_NONE : hlo_computation(module, computation)->root;
}

static gboolean is_parameter_of(const HloModule *module, guint32 instruction, guint32 computation) {
  return hlo_instruction(module, instruction)->computation == computation &&
         hlo_is(hlo_instruction(module, instruction), "parameter");
}

gboolean hlo_value_is_parameter(const HloModule *module, HloValue value, guint32 computation, HloValue path) {
  return is_parameter_of(module, value.instruction, computation) && value.depth == path.depth &&
         memcmp(value.path, path.path, path.depth * sizeof *path.path) == 0;
}

/* The loop whose variables an instruction holds, as its result or as a parameter; or NULL. */
static const HloInstruction *loop_of(const HloModule *module, const HloInstruction *instruction) {
  const HloComputation *computation = hlo_computation(module, instruction->computation);
  if (hlo_is(instruction, "parameter") && computation->caller != PVA_NONE && !computation->is_shared)
    instruction = hlo_instruction(module, computation->caller);
  return hlo_callee(module, instruction, PVA_CALL_BODY) != PVA_NONE ? instruction : NULL;
}

static gboolean is_invariant(Search *search, const HloInstruction *loop, HloValue variable) {
  guint32 body = hlo_callee(search->module, loop, PVA_CALL_BODY);
  HloValue next = hlo_value_at(variable, root_of(search->module, body));
  while (!is_parameter_of(search->module, next.instruction, body))
    if (!move_back(search, &next))
      return FALSE;
  return hlo_value_is_parameter(search->module, next, body, variable);
}

static gboolean enter_tuple(HloValue *value, guint32 tuple, gint64 index) {
  if (value->depth == HLO_MAX_PATH || !move_to(value, tuple))
    return FALSE;
  value->path[value->depth++] = MIN(index, PVA_NONE);
  return TRUE;
}

static gboolean move_back(Search *search, HloValue *value) {
  static const char *const copies[] = {"copy", "bitcast", "reshape", "opt-barrier", "add-dependency", "domain", NULL};
  const HloModule *module = search->module;
  const HloInstruction *instruction = hlo_instruction(module, value->instruction);
  const HloInstruction *loop = loop_of(module, instruction);
  guint32 operand = hlo_operand(module, instruction, 0);
  if (++search->n_moves > MAX_MOVES)
    return FALSE;
  if (loop)
    return is_invariant(search, loop, *value) && move_to(value, hlo_operand(module, loop, 0));
  if (hlo_is(instruction, "parameter"))
    return !hlo_computation(module, instruction->computation)->is_shared &&
           move_to(value, hlo_argument(module, instruction));
  if (hlo_is(instruction, "get-tuple-element"))
    return enter_tuple(value, operand, hlo_attribute_number(module, instruction, "index", PVA_NONE));
  if (hlo_is(instruction, "tuple") && value->depth &&
      move_to(value, hlo_operand(module, instruction, value->path[value->depth - 1]))) {
    value->depth--;
    return TRUE;
  }
  if (hlo_is(instruction, "fusion") || hlo_is(instruction, "call"))
    return move_to(value, root_of(module, hlo_callee(module, instruction, hlo_call_kind(instruction->opcode))));
  if (hlo_is(instruction, "copy-done") && operand != PVA_NONE && hlo_is(hlo_instruction(module, operand), "copy-start"))
    return move_to(value, hlo_operand(module, hlo_instruction(module, operand), 0));
  return g_strv_contains(copies, instruction->opcode) && move_to(value, operand);
}

HloValue hlo_find_definition(const HloModule *module, HloValue value) {
  Search search = {module};
  while (move_back(&search, &value))
    ;
  return value;
}

gboolean hlo_stacks_rounds(const HloInstruction *instruction) {
  const char *name = instruction->op_name;
  return hlo_is(instruction, "dynamic-update-slice") &&
         (!name || strstr(name, "body/dynamic_update_slice") || strstr(name, "body/jit(dynamic_update_index_in_dim)"));
}

/* Into a loop's body or a branch, and from a store or a change of type to what is stored. */
static gboolean move_to_contents(Search *search, HloValue *value) {
  const HloModule *module = search->module;
  const HloInstruction *instruction = hlo_instruction(module, value->instruction);
  const HloInstruction *loop = loop_of(module, instruction);
  if (search->n_moves > MAX_MOVES)
    return FALSE;
  if (loop)
    return move_to(value, root_of(module, hlo_callee(module, loop, PVA_CALL_BODY)));
  if (hlo_is(instruction, "conditional"))
    return move_to(value, root_of(module, hlo_callee(module, instruction, PVA_CALL_BRANCH)));
  if (hlo_stacks_rounds(instruction))
    return move_to(value, hlo_operand(module, instruction, 1));
  gboolean adds_dimension =
      hlo_is(instruction, "broadcast") &&
      hlo_shape_elements(hlo_operand_shape(module, instruction, 0)) == instruction->shape->elements;
  return (adds_dimension || hlo_is(instruction, "convert") || hlo_is(instruction, "transpose")) &&
         move_to(value, hlo_operand(module, instruction, 0));
}

guint32 hlo_find_writer(const HloModule *module, HloValue value) {
  Search search = {module};
  guint32 writer = PVA_NONE;
  do {
    const HloInstruction *instruction = hlo_instruction(module, value.instruction);
    if (hlo_names_place(instruction) && !instruction->shape->is_tuple && !hlo_is(instruction, "get-tuple-element"))
      writer = value.instruction;
  } while (move_back(&search, &value) || move_to_contents(&search, &value));
  return hlo_names_place(hlo_instruction(module, value.instruction)) ? value.instruction : writer;
}
