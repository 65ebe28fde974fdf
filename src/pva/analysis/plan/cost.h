/* What a change adds to a run. */
#pragma once

#include "pva/analysis/plan/effects.h"
#include "pva/analysis/plan/plan.h"

typedef struct PvaPricing PvaPricing;

/* Reads the costs of the steps, and the trace if there is one. It borrows the inventory. Blocks. */
PvaPricing *pva_pricing_new(const PvaInventory *inventory);
void pva_pricing_free(PvaPricing *pricing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaPricing, pva_pricing_free)

PvaPlanCost pva_pricing_cost(const PvaPricing *pricing, PvaEffects *const *changes, guint n_changes);
/* Of the whole run as it is, to set a cost against. Its `share` is 1. */
PvaPlanCost pva_pricing_whole(const PvaPricing *pricing);
