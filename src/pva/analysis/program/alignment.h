/* Two reports' programs matched as a diff does, level by level, ignoring the counters in their names. Each result is an
 * array of PvaPair that lists everything of both reports once. All block. What is costly is kept with each report, so
 * asking again takes time in proportion to the steps alone.
 *
 * A step has moved if it lies elsewhere among the same siblings, or if it has a name, holds nothing and lies under
 * another parent. With a NULL `moved`, both reports keep their order, so
 * such a step is listed twice, unpaired. Otherwise it is paired where B has it, and `moved` gets a byte for each step
 * of B, set if that is one; what it holds is not marked. */
#pragma once

#include "pva/analysis/program/outline.h"
#include "pva/base/align.h"

/* Of the liveness steps. */
GArray *pva_align_liveness(PvaReport *a, PvaReport *b, guint8 **moved, GError **error);
/* Of the nodes of two outlines. Paired nodes have paired parents, unless they have moved. */
GArray *pva_align_outlines(PvaReport *const reports[2], const PvaOutline *const outlines[2], guint8 **moved,
                           GError **error);
