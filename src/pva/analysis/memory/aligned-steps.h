/* Two reports' liveness steps aligned as a diff would, and their curves over the aligned positions. */
#pragma once

#include "pva/analysis/query.h"
#include "pva/base/align.h"

typedef struct {
  GArray *pairs; /* PvaPair: the steps at each position */
  guint32 n_steps[2];
  guint32 *positions[2]; /* by step */
} PvaAlignedSteps;

PvaAlignedSteps *pva_aligned_steps_new(PvaReport *a, PvaReport *b, GError **error);
void pva_aligned_steps_free(PvaAlignedSteps *aligned);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaAlignedSteps, pva_aligned_steps_free)

/* A report's step at a position; where it has none there, its last before that, or else its first. */
guint32 pva_aligned_steps_at(const PvaAlignedSteps *aligned, guint side, guint32 position);
/* A new set of the positions of each report's first step in `steps`. */
PvaIdSet *pva_aligned_steps_positions(const PvaAlignedSteps *aligned, PvaIdSet *const steps[2]);

/* As pva_ask_overlaid() and pva_ask_difference(), for plots along the steps. The points are the positions,
 * and steps that only one report has are marked. If one report cannot answer, they are the other's steps, and without
 * the programs they are paired by number. */
PvaPlot *pva_ask_aligned(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error);
PvaPlot *pva_ask_aligned_difference(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable,
                                    GError **error);
/* The same for pva_live_steps_table(): a row for each position, with the steps and the live bytes of both reports. */
PvaTable *pva_ask_aligned_steps(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                                GError **error);
