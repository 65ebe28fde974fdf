/* The FLOPs and bytes of one run on one device, for a report whose graph has them. What runs a number of times that
 * depends on the data counts as often as the trace shows, on average; or else as PvaNode's `counted_executions`. */
#pragma once

#include "pva/model/graph/graph.h"

typedef struct {
  const PvaGraph *graph;
  double *traced_executions; /* by computation; negative where the trace is not needed, or does not say */
  /* Over what is known, as pva_add_bounded() adds: */
  gint64 flops;
  gint64 bytes_accessed;
  guint n_unknown; /* operations whose FLOPs are not known */
  gboolean uses_trace;
  gboolean has_guess; /* some work runs a number of times that neither the graph nor the trace gives */
} PvaWorkload;

/* NULL for any other report. Reads the trace only if a count depends on the data. Blocks. */
const PvaWorkload *pva_report_workload(PvaReport *report);
/* A node's figure for one execution, such as its FLOPs, as that of one run. `workload` may be NULL. */
gint64 pva_workload_total(const PvaWorkload *workload, const PvaNode *node, gint64 figure);
/* A sentence on how branches and loops are counted; NULL where the graph says how often all run. */
const char *pva_workload_note(const PvaWorkload *workload);
