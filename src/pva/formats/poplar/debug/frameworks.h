/* PopART spreads what it knows of an operation or a tensor over several contexts. This brings it together. */
#pragma once

#include "pva/model/debug/debug.h"

/* For a finished `debug`: gives PopART's operations their readable names and plain types, and its tensors their
 * shapes. */
void pop_complete_popart_contexts(PvaDebug *debug);
