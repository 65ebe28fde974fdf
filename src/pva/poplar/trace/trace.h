/* Reads an execution: from profile.pop, or from PopVision's cache. */
#pragma once

#include "pva/model/reader.h"
#include "pva/open/place.h"

/* While a profile is being opened: offers PVA_HAS_TRACE. */
void pop_offer_trace(PvaReport *report);
PvaTrace *pop_load_trace(PvaReport *report, GError **error);
/* A profile.pop_cache as a report of its own; NULL without an error if the place has none. */
PvaReport *pop_find_cache(const PvaPlace *place, GError **error);
