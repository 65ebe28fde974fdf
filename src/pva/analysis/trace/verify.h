/* Whether a trace adds up: the two sums of docs/formats/poplar.md that concern the execution. */
#pragma once

#include "pva/model/trace/trace.h"

/* `timelines`: each tile's rebuilt timeline against every stated minimum, maximum and marker, and the end.
 * `totals`: tile-cycles by kind against the stated totals.
 * A sum does not apply where nothing was compared. Returns FALSE only when the report cannot be read. */
gboolean pva_trace_verify(PvaReport *report, PvaTraceCheck *timelines, PvaTraceCheck *totals, GCancellable *cancellable,
                          GError **error);
