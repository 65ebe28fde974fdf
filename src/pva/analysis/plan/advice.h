/* Ways to need less memory: the plan's engine, run on one change at a time. All of it blocks. */
#pragma once

#include "pva/analysis/plan/request.h"

/* The best few. A report that fits with room to spare gets none, and the note tells its headroom. */
extern const PvaPart pva_advice_part;
const PvaAdviceList *pva_report_advice(PvaReport *report, GError **error);

/* All that is worth ticking in a plan, whether the report fits or not, best first. Each has `flags`, and no
 * `outcome`, which its plan gives. Of the request only the corrections and the capacity are read. Free it with
 * pva_advice_list_free(). */
PvaAdviceList *pva_plan_choices(PvaReport *report, const PvaPlanRequest *request, GCancellable *cancellable,
                                GError **error);
