/* The details of a program, or of several, with the signatures of query.h.
 *
 * Each reads `subject`: a PVA_LINK_PROGRAM, a PVA_LINK_COMPUTE_SET, a PVA_LINK_LIVENESS_STEP, or a PVA_LINK_TRACE_STEP
 * for the measured cycles of that very execution. With `ids`, they are about those programs instead. Whatever the
 * programs hold or call is included, each once. Figures per tile are those of one execution of each program: the
 * first, unless a trace step is named. `tiles` narrows the facts and the vertices; `ipu_order` orders the plots. */
#pragma once

#include "pva/analysis/query.h"

typedef enum {
  PVA_DETAILS_ALONE = 1 << 0,    /* without what the programs hold or call */
  PVA_DETAILS_NO_DEBUG = 1 << 1, /* facts without the debug information */
} PvaDetailsFlags;

/* Type, time, tile balance, FLOPs, code, bytes moved and data balance, then the debug information. */
PvaFacts *pva_program_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);

/* A row per vertex type. */
PvaTable *pva_program_vertices(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* A row per exchanged variable and role. */
PvaTable *pva_program_transfers(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);

/* Per tile. They fail with PVA_ERROR_NOT_RECORDED, and a sentence to show, where there is nothing to plot. */

/* Measured cycles, stacked by program type, under a line of the estimates; or the estimates stacked. */
PvaPlot *pva_program_cycles_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* Bytes sent and received. */
PvaPlot *pva_program_data_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* Code, stacked by program type, and the code of the vertex types that they use. */
PvaPlot *pva_program_code_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
PvaPlot *pva_program_flops_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
