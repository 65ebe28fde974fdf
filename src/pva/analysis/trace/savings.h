/* Turns the cycles that each IPU could save into the cycles by which a trace would be shorter. IPUs meet at external
 * syncs, and each of those ends sooner only by as much as the last IPU to come does. */
#pragma once

#include "pva/analysis/trace/imbalance.h"

typedef struct PvaRemedySums PvaRemedySums;

PvaRemedySums *pva_remedy_sums_new(void);
void pva_remedy_sums_free(PvaRemedySums *sums);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaRemedySums, pva_remedy_sums_free)

/* For one IPU after another: what it could save, then the step at which it next meets the others and when it gets
 * there, and so on. The end of the trace is the step PVA_NONE. */
void pva_remedy_sums_add(PvaRemedySums *sums, guint32 remedy, gint64 saving);
void pva_remedy_sums_arrive(PvaRemedySums *sums, guint32 step, gint64 time);

/* Fills `remedies` with each PvaRemedy that saves anything, the best first. Returns what all would save together. */
gint64 pva_remedy_sums_finish(PvaRemedySums *sums, GArray *remedies);
