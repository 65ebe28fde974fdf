/* Whether a report adds up: the six sums of docs/formats/poplar.md. */
#pragma once

#include "pva/analysis/query.h"

enum { PVA_SUM_KEY, PVA_SUM_RESULT, PVA_SUM_COMPARED, PVA_SUM_DIFFERENCES, PVA_SUM_DETAIL };

/* A row for each sum, marked if it found something. Its result is never translated: "passed", "failed", "damaged" (a
 * table that it needs cannot be read) or "skipped" (the report does not state those figures twice). Reads no field of
 * the query. */
PvaTable *pva_verify(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
