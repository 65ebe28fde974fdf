/* What the time verdict says of a pipeline. Private to this folder. */
#pragma once

#include "pva/analysis/insights/time-verdict.h"

/* Adds nothing for a run that is none. */
void pva_say_pipeline(PvaReport *report, PvaTimeVerdict *verdict);
