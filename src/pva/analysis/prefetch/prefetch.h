/* Loads what the pages will ask for, in their order, before they do. */
#pragma once

#include "pva/analysis/query.h"

/* The parts are in groups that hardly depend on each other, so each group may load on a thread of its own. */
#define PVA_N_PREFETCH_GROUPS 2

/* A part that fails here is reported by the page that needs it. */
void pva_prefetch(const PvaQuestion *question, guint group, GCancellable *cancellable);
