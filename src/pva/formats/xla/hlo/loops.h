/* How often a loop goes round. */
#pragma once

#include "pva/formats/xla/hlo/module.h"

/* As the compiler has noted it, or as a counter with a constant start, step and limit implies; else missing. */
gint64 hlo_trip_count(const HloModule *module, const HloInstruction *loop);
