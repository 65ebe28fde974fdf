/* Floating-point operations from shapes, counted by the rules of XLA's own cost analysis. */
#pragma once

#include "pva/formats/xla/hlo/module.h"

/* Of one execution, without the bodies that it runs. `by_computation` has those of what it fuses or applies. Missing
 * for a custom call, and for an opcode that is not known. */
gint64 hlo_count_flops(const HloModule *module, const HloInstruction *instruction, const gint64 *by_computation);
/* The longest known opcode that `name` starts with, or NULL. */
const char *hlo_opcode_prefix(const char *name);
