/* Tensors that lie idle across a tile's peak, and what dropping them between their uses would free. The report says
 * when a variable is live; when it is used has to be read from each step's compute set, exchange or operands. */
#pragma once

#include "pva/analysis/insights/peak.h"

typedef struct PvaIdle PvaIdle;

/* Borrows both. NULL when the report does not list the tile's variables or its programs. Blocks. */
PvaIdle *pva_idle_new(PvaReport *report, const PvaPeak *peak);
void pva_idle_free(PvaIdle *idle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaIdle, pva_idle_free)

/* Whether the tensor was computed long before it is last used, and is live but untouched at the peak. Weights, inputs
 * and results are not. `steps` gets the stretch in which it is live. */
gboolean pva_idle_is_recomputable(PvaIdle *idle, guint32 tensor, PvaRange *steps);
/* By how much the peak falls if these tensors are live only at the steps that use them. */
gint64 pva_idle_freed(PvaIdle *idle, const guint32 *tensors, guint n_tensors);
