/* What each instruction of a module costs, and how often it runs. */
#pragma once

#include "pva/formats/xla/hlo/module.h"

/* Sets the fields of instructions and computations that name it. */
void hlo_count_costs(HloModule *module);
/* Its opcode; for a fusion also its kind and its heaviest operation, and for a custom call its target:
 * "loop fusion (add)", "custom-call (__cublas$gemm)". The costs must have been counted. */
char *hlo_describe_type(const HloModule *module, const HloInstruction *instruction);
/* The array whose type it computes in: the first operand of its heaviest operation, or else the result. */
const HloShape *hlo_computed_shape(const HloModule *module, const HloInstruction *instruction);
