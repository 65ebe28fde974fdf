/* The cost of custom calls: cuBLAS, cuDNN, oneDNN, LAPACK, Pallas kernels, and the compiler's own markers. */
#pragma once

#include "pva/formats/xla/hlo/module.h"

typedef struct {
  gint64 flops;
  gint64 bytes_accessed;
} HloCallCost;

/* Missing for a target that is not known. */
HloCallCost hlo_custom_call_cost(const HloModule *module, const HloInstruction *instruction);
