/* Two reports' programs matched as a diff does, level by level, ignoring the counters in their names. Each result is an
 * array of PvaPair that lists everything of both reports once, in order. All block. What is costly is kept with each
 * report, so asking again takes time in proportion to the steps alone. */
#pragma once

#include "pva/analysis/program/outline.h"
#include "pva/base/align.h"

/* Of the liveness steps. */
GArray *pva_align_liveness(PvaReport *a, PvaReport *b, GError **error);
/* Of the nodes of two outlines. Paired nodes have paired parents. */
GArray *pva_align_outlines(PvaReport *const reports[2], const PvaOutline *const outlines[2], GError **error);
