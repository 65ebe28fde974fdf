/* The details of one executed step, of a group of steps, or of a run, in the shapes of query.h.
 *
 * Each reads `subject`, a PVA_LINK_TRACE_STEP whose tile gives the lane, and PVA_TRACE_OF_COMPILER in `flags`. With
 * `ids`, they are about that lane's steps in that range, which `text` names. The facts also take a PVA_LINK_RUN. */
#pragma once

#include "pva/analysis/trace/selection.h"

/* When and how long, balance, whom a sync waited for; then the facts of the programs. */
PvaFacts *pva_step_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* For each tile of the IPU: the measured cycles stacked by kind, under a line of the estimates. */
PvaPlot *pva_step_cycles_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* For each tile of the IPU: bytes sent and received. */
PvaPlot *pva_step_data_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* A row for each step of a group, or for a step of a nested lane and those within it. */
PvaTable *pva_step_members(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* See analysis/program/details.h. */
PvaTable *pva_step_vertices(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
PvaTable *pva_step_transfers(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
