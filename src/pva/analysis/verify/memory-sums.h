/* The four sums of docs/formats/poplar.md that concern memory. Each adds to its checks, and fails with
 * PVA_ERROR_NOT_RECORDED where the report lacks a table that it needs. */
#pragma once

#include "pva/model/trace/trace.h"

/* Both come from one pass over the variables. */
gboolean pva_verify_variables(PvaReport *report, PvaTraceCheck *totals, PvaTraceCheck *categories,
                              GCancellable *cancellable, GError **error);
/* Both come from one pass over the classes of each tile. */
gboolean pva_verify_liveness(PvaReport *report, PvaTraceCheck *by_tile, PvaTraceCheck *by_step,
                             GCancellable *cancellable, GError **error);
