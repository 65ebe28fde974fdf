/* The bytes that an instruction reads and writes, counted by the rules of XLA's own cost analysis. */
#pragma once

#include "pva/formats/xla/hlo/module.h"

/* By instruction: how much of its result its users read, if they are fused with it. */
gint64 *hlo_count_fused_reads(const HloModule *module);
/* Of one execution, without the bodies that it runs. The instructions that it fuses must have theirs already. */
gint64 hlo_count_bytes_accessed(const HloModule *module, const HloInstruction *instruction, const gint64 *fused_reads);
