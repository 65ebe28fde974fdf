/* The layers whose operations are a profile's own events, and need no program: its kernels, the operators that launched
 * them, and the scopes around those. Private to this folder. */
#pragma once

#include "pva/analysis/operations/operations.h"

/* Appends the names of those that the report has. Never blocks. */
void pva_list_trace_layers(PvaReport *report, GPtrArray *names);
gboolean pva_is_trace_layer(PvaReport *report, const char *layer);
/* Fills `result`, which has only its layer and its strings. An operation's figures are those of the device that spent
 * longest in it, among `devices`, which may be NULL. */
gboolean pva_fill_trace_layer(PvaOperations *result, PvaReport *report, const PvaIdSet *devices, GError **error);
