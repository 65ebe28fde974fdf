/* What each program adds to the work of one run. Private to this folder. */
#pragma once

#include "pva/model/programs.h"

/* By program, in the target's unit; NULL unless the trace measured the computing itself. `is_by_clock` is for a device
 * whose times differ from run to run. Blocks. */
gint64 *pva_measure_programs(PvaReport *report, const PvaPrograms *programs, gboolean is_by_clock);
