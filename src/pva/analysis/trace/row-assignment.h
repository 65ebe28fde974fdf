/* Decides the row of each block of a lane, for layout.h. */
#pragma once

#include "pva/analysis/trace/layout.h"

/* For each action, how far up its steps go, or that the query hides them. */
guint8 *pva_assign_tiers(const PvaTrace *trace, const PvaQuery *query);
/* Fills a lane that has no rows yet. Returns how many steps found no room. */
gsize pva_lane_assign_rows(PvaLaneLayout *lane, const guint8 *tiers, gboolean is_flat);
/* Adds empty rows until it has this one. */
PvaBlockRow *pva_lane_make_row(PvaLaneLayout *lane, guint row);
