/* Lists of variables. All have the key `name`, and list the largest first. */
#pragma once

#include "pva/analysis/query.h"

/* What is allocated on the selected tiles, with the keys of selected-tiles.h; reads `tiles` and `devices`. One tile's
 * variables have `category`, `address`, `bank` and `live` too. Those of a few tiles share a row where their names
 * agree. For more tiles than get a column each, this is pva_tensor_table(). */
PvaTable *pva_variable_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* Variables as the user named them, with their bytes on the selection that live-curves.h describes. */
PvaTable *pva_tensor_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* The variables that constrain the address of `subject`, a variable. Keys: relation, bytes, address, bank, live. */
PvaTable *pva_interference_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);

/* "Variable" or "Buffer", translated. */
const char *pva_variable_noun(PvaReport *report);
