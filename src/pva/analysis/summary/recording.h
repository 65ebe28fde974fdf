/* What to set so that the next run records what a report lacks. */
#pragma once

#include "pva/base/basics.h"

/* For a message that names an engine option, a flag of XLA or JAX's profiler: the whole setting, ready to paste. Else
 * NULL. None of it is taken from the message, which may quote a report. */
char *pva_recording_setting(const char *message);
