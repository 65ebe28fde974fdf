/* What is live at the steps in a query's `ids`; with none, at the peak. The selection is read as in live-curves.h. */
#pragma once

#include "pva/analysis/query.h"

/* More steps than this get no column. */
#define PVA_MAX_STEP_COLUMNS 8

/* The variables of the PvaLiveKind in `mode`, the largest first. For one step the keys are name, those of
 * selected-tiles.h and share (of everything live). For several they are name, step_N and change (the last less the
 * first); it is then a comparison, in which rows that differ are marked. */
PvaTable *pva_live_variables(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* The first step's live bytes, its position in the program, and its program's details. */
PvaFacts *pva_live_step_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);

/* The first step at which the selection holds most; if `subject` is a tensor, the fullest of the steps at which
 * most of it is live. PVA_NONE on failure. */
guint32 pva_live_peak_step(PvaReport *report, const PvaQuery *query, GError **error);
