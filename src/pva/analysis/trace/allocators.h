/* What a profile's allocators had in use. */
#pragma once

#include "pva/analysis/query.h"

/* A row for each. Keys: name, device, peak_bytes. */
PvaTable *pva_allocators_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* Each at the moment when it has most in use during the trace, and below it what that was allocated for. */
PvaTable *pva_allocations_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
