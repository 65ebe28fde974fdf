/* Poplar makes some variables once for each tile, as broadcastProgramId#0 to #1470. */
#pragma once

#include "pva/analysis/query.h"

/* As pva_ask_matched_table(), but where many tensors' names differ only after a '#', they lie folded under one row that
 * has their sums and no link. */
PvaTable *pva_ask_folded_table(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                               GError **error);
