/* Floating-point operations from shapes, counted by the rules of XLA's own cost analysis. */
#pragma once

#include "pva/formats/xla/hlo/module.h"

/* Sets every instruction's `flops` and every computation's `executions`. */
void hlo_count_costs(HloModule *module);
/* How often a loop's body runs, where the compiler has noted it; else missing. */
gint64 hlo_trip_count(const HloModule *module, const HloInstruction *loop);
/* The longest known opcode that `name` starts with, or NULL. */
const char *hlo_opcode_prefix(const char *name);
