/* Loads what the pages will ask for, in their order, before they do. */
#pragma once

#include "pva/analysis/query.h"

/* They need little of each other, so each may run on a thread of its own. */
#define PVA_N_STRANDS 2

/* A part that fails here is reported by the page that needs it. */
void pva_load_ahead(const PvaQuestion *question, guint strand, GCancellable *cancellable);
