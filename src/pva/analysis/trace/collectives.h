/* How much of the time in collectives is waiting, and for whom. A collective ends on all its devices together, so the
 * device on which it is shortest came last, its time there is the transfer, and the rest is waiting. */
#pragma once

#include "pva/analysis/trace/device-time.h"

typedef struct {
  gint64 all_time; /* summed over devices, as are the next two */
  /* Of the collectives that two or more of them ran together: */
  gint64 time;
  gint64 waiting;
  guint32 last_device; /* as a lane's: that for which the others waited most; PVA_NONE if none waited */
  gint64 waiting_for_it;
  guint32 step; /* the longest wait */
} PvaCollectiveWaits;

PvaCollectiveWaits pva_find_collective_waits(const PvaTrace *trace, const GArray *devices, PvaInterval range);
