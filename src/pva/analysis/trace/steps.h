/* The executed steps that a query of details.h is about, and their sums per tile. */
#pragma once

#include "pva/analysis/trace/selection.h"
#include "pva/model/figures.h"

typedef struct {
  PvaReport *report;
  const PvaTrace *trace;
  const PvaLane *lane;
  GArray *events; /* guint32; never empty */
  gboolean is_group;
  guint32 first_tile;
  guint32 n_tiles;
} PvaSteps;

/* Start from {0}. */
gboolean pva_steps_init(PvaSteps *steps, PvaReport *report, const PvaQuery *query, GError **error);
void pva_steps_clear(PvaSteps *steps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaSteps, pva_steps_clear)

static inline const PvaEvent *pva_steps_event(const PvaSteps *steps, guint n) {
  return pva_lane_event(steps->lane, g_array_index(steps->events, guint32, n));
}
/* The programs that they run; NULL for none. */
PvaIdSet *pva_steps_programs(const PvaSteps *steps);
/* Adds to `cycles`, per tile of the IPU, those of the steps with an ink among the bits of `inks`. A tile whose counter
 * overflowed becomes missing. */
gboolean pva_steps_sum_cycles(const PvaSteps *steps, guint inks, gint64 *cycles, GCancellable *cancellable,
                              GError **error);
/* The sum of a figure of their programs or compute sets over all executions, per tile of the IPU; or NULL if none of
 * them has it. */
gint64 *pva_steps_sum_figure(const PvaSteps *steps, PvaFigure figure, GCancellable *cancellable);
