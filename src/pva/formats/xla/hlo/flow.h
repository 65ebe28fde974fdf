/* Follows a value back through the instructions that only hand it on: tuples, copies, calls and fusions. */
#pragma once

#include "pva/formats/xla/hlo/module.h"

#define HLO_MAX_PATH 8

/* An instruction's result, or an element of it. */
typedef struct {
  guint32 instruction;
  guint depth;
  guint32 path[HLO_MAX_PATH]; /* indices into tuples, the innermost first */
} HloValue;

/* The same element of another instruction's result. */
static inline HloValue hlo_value_at(HloValue value, guint32 instruction) {
  value.instruction = instruction;
  return value;
}
/* Whether it is the element `path` of a computation's parameter. */
gboolean hlo_value_is_parameter(const HloModule *module, HloValue value, guint32 computation, HloValue path);

/* Where the value is computed. That is a loop or its parameter for an element that changes from round to round. The
 * search gives up after some hundred instructions, and returns the one that it has reached. */
HloValue hlo_find_definition(const HloModule *module, HloValue value);
/* Whether it is the store with which a scan gathers the results of its rounds, and so says nothing of the model. */
gboolean hlo_stacks_rounds(const HloInstruction *instruction);
/* The instruction that says best where in the model a value comes from. For a loop's variable that is the one inside
 * the loop which computes what is stored in it. PVA_NONE if none on the way has a name. */
guint32 hlo_find_writer(const HloModule *module, HloValue value);
