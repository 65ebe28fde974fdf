/* The part of the time verdict that is about uneven work. Private to this folder. */
#pragma once

#include "pva/analysis/insights/time-verdict.h"

/* Fills in `balance_saving` and `advice`, and adds findings. */
void pva_advise_on_balance(PvaReport *report, PvaTimeVerdict *verdict);
/* Of the program that an action of the trace runs. */
PvaOrigin pva_action_origin(PvaReport *report, guint32 action, PvaStrings *strings);
