/* The part of the pace that is about uneven work. Private to this folder. */
#pragma once

#include "pva/analysis/insights/pace.h"

/* Fills in `balance_saving` and `advice`, and adds findings. */
void pva_pace_add_balance(PvaReport *report, PvaPace *pace);
/* Of the program that an action of the trace runs. */
PvaOrigin pva_pace_origin(PvaReport *report, PvaPace *pace, guint32 action);
