/* The parts of the time verdict that are about a GPU, a TPU or a CPU: how a step divides, why the device is idle, and
 * whom the devices wait for. */
#pragma once

#include "pva/analysis/insights/time-verdict.h"

/* Fills in `iteration`, and adds its findings. Where the program marks its steps, it also writes the headline.
 * `slowest` is from pva_say_collectives(). */
void pva_say_iteration(PvaReport *report, PvaTimeVerdict *verdict, guint32 slowest);
/* Returns whether the time in collectives is mostly waiting, and says so if that matters. `slowest` gets the number of
 * the device that holds up the others, or PVA_NONE. */
gboolean pva_say_collectives(PvaReport *report, PvaStory *story, guint32 *slowest);
