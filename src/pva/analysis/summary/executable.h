/* The Summary's tables for a compiled executable. They are empty for any other report. */
#pragma once

#include "pva/analysis/query.h"

PvaTable *pva_summary_cache_entries(PvaReport *report, const PvaQuery *query, GCancellable *cancellable,
                                    GError **error);
PvaTable *pva_summary_host_tensors(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
