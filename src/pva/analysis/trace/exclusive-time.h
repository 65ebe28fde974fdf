/* Gives each moment of a lane to one step, so that times add up although steps overlap. On a nested lane that is the
 * innermost. Otherwise compute goes before exchanges, those before copies and those before syncs; then the earlier. */
#pragma once

#include "pva/model/trace/trace.h"

typedef void (*PvaExclusiveTimeFunc)(gpointer data, const PvaEvent *event, gint64 time);

/* Calls `func` for each stretch between `from` and `to` in which a step runs, in order. */
void pva_lane_divide_time(const PvaTrace *trace, const PvaLane *lane, gint64 from, gint64 to, PvaExclusiveTimeFunc func,
                          gpointer data);
