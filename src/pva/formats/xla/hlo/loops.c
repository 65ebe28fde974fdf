#include "pva/formats/xla/hlo/loops.h"

#include "pva/formats/xla/hlo/backend-config.h"
#include "pva/formats/xla/hlo/flow.h"

static HloValue find_operand(const HloModule *module, const HloInstruction *instruction, guint32 n) {
  return hlo_find_definition(module, (HloValue){hlo_operand(module, instruction, n)});
}

static gboolean is_binary(const HloInstruction *instruction, const char *opcode) {
  return hlo_is(instruction, opcode) && hlo_n_operands(instruction) == 2;
}

/* Missing unless it is a constant of an integer type. */
static gint64 constant_of(const HloModule *module, HloValue value) {
  const HloInstruction *instruction = hlo_instruction(module, value.instruction);
  const char *text = hlo_is(instruction, "constant") ? hlo_attribute(module, instruction, "value") : NULL;
  char type = instruction->shape->text[0];
  gint64 number;
  return text && (type == 's' || type == 'u') &&
                 g_ascii_string_to_signed(text, 10, -G_MAXINT64 / 4, G_MAXINT64 / 4, &number, NULL)
             ? number
             : PVA_MISSING;
}

/* What each round adds to the counter, or missing. */
static gint64 find_step(const HloModule *module, guint32 body, HloValue counter) {
  HloValue next = hlo_find_definition(module, hlo_value_at(counter, hlo_computation(module, body)->root));
  const HloInstruction *sum = hlo_instruction(module, next.instruction);
  guint n_sides = is_binary(sum, "add") ? 2 : is_binary(sum, "subtract");
  for (guint side = 0; side < n_sides; side++)
    if (hlo_value_is_parameter(module, find_operand(module, sum, side), body, counter))
      return pva_multiply(constant_of(module, find_operand(module, sum, !side)), n_sides == 2 ? 1 : -1);
  return PVA_MISSING;
}

/* The rounds for which `start + round * step` stands in that relation to 0. */
static gint64 count_rounds(const char *direction, gint64 start, gint64 step) {
  if (start == PVA_MISSING || step == PVA_MISSING || step == 0 || !direction)
    return PVA_MISSING;
  if (g_str_equal(direction, "NE"))
    return start % step == 0 && start / step <= 0 ? -start / step : PVA_MISSING;
  if (!g_strv_contains((const char *const[]){"LT", "LE", "GT", "GE", NULL}, direction))
    return PVA_MISSING;
  gint64 sign = direction[0] == 'L' ? 1 : -1;
  gint64 distance = -start * sign + (direction[1] == 'E');
  if (distance <= 0)
    return 0;
  return step * sign > 0 ? (distance - 1) / (step * sign) + 1 : PVA_MISSING;
}

static gint64 derive_trip_count(const HloModule *module, const HloInstruction *loop) {
  guint32 condition = hlo_callee(module, loop, PVA_CALL_CONDITION);
  guint32 body = hlo_callee(module, loop, PVA_CALL_BODY);
  if (condition == PVA_NONE || body == PVA_NONE || hlo_n_operands(loop) != 1)
    return PVA_MISSING;
  HloValue result = hlo_find_definition(module, (HloValue){hlo_computation(module, condition)->root});
  const HloInstruction *test = hlo_instruction(module, result.instruction);
  for (guint side = 0; is_binary(test, "compare") && side < 2; side++) {
    HloValue counter = find_operand(module, test, side);
    gint64 limit = constant_of(module, find_operand(module, test, !side));
    if (limit == PVA_MISSING || !hlo_value_is_parameter(module, counter, condition, counter))
      continue;
    gint64 start =
        constant_of(module, hlo_find_definition(module, hlo_value_at(counter, hlo_operand(module, loop, 0))));
    gint64 sign = side == 0 ? 1 : -1;
    gint64 step = find_step(module, body, counter);
    gint64 rounds = count_rounds(hlo_attribute(module, test, "direction"),
                                 pva_multiply(pva_subtract(start, limit), sign), pva_multiply(step, sign));
    /* An unsigned counter that would go below 0 wraps around instead. */
    gboolean is_unsigned = hlo_operand_shape(module, test, side)->text[0] == 'u';
    return is_unsigned && pva_add_known(start, pva_multiply(rounds, step)) < 0 ? PVA_MISSING : rounds;
  }
  return PVA_MISSING;
}

gint64 hlo_trip_count(const HloModule *module, const HloInstruction *loop) {
  g_autoptr(json_object) config = hlo_backend_config(module, loop);
  json_object *stated = hlo_config_find(config, "known_trip_count");
  /* A protobuf's JSON leaves out a 0. */
  gint64 count = stated ? hlo_config_number(stated, "n", 0) : derive_trip_count(module, loop);
  return pva_is_plausible(count) ? count : PVA_MISSING;
}
