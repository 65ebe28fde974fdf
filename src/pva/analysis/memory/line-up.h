/* Two reports' liveness steps lined up as a diff would, and their curves along those places. */
#pragma once

#include "pva/analysis/query.h"
#include "pva/base/align.h"

typedef struct {
  GArray *pairs; /* PvaPair: the steps at each place */
  guint32 n_steps[2];
  guint32 *places[2]; /* by step */
} PvaLineUp;

PvaLineUp *pva_line_up_new(PvaReport *a, PvaReport *b, GError **error);
void pva_line_up_free(PvaLineUp *line_up);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaLineUp, pva_line_up_free)

/* A report's step at a place; where it has none there, its last before that, or else its first. */
guint32 pva_line_up_step(const PvaLineUp *line_up, guint side, guint32 place);
/* A new set of the places of each report's first step in `steps`. */
PvaIdSet *pva_line_up_places(const PvaLineUp *line_up, PvaIdSet *const steps[2]);

/* As pva_ask_overlaid() and pva_ask_difference(), for plots along the steps. The points are the places of the line-up,
 * and steps that only one report has are marked. If one report cannot answer, they are the other's steps, and without
 * the programs they are paired by number. */
PvaPlot *pva_ask_lined_up(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error);
PvaPlot *pva_ask_lined_up_difference(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable,
                                     GError **error);
/* The same for pva_live_steps_table(): a row for each place, with the steps and the live bytes of both reports. */
PvaTable *pva_ask_lined_up_steps(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                                 GError **error);
