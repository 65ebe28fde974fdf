/* How the time of each GPU, TPU or CPU device divides, over all its lanes and all modules. Communication and copies
 * count only where they are exposed: where no computation, and for copies no communication, goes on beside them. */
#pragma once

#include "pva/analysis/trace/selection.h"

typedef struct {
  gint64 from;
  gint64 to;
} PvaInterval;

/* They add up to the time that is divided. */
typedef struct {
  gint64 compute;
  gint64 communication;
  gint64 copies;
  gint64 idle;
} PvaTimeSplit;

enum { PVA_BUSY_COMPUTING, PVA_BUSY_COMMUNICATING, PVA_BUSY_COPYING, PVA_BUSY_AT_ALL, PVA_N_BUSY_LEVELS };

typedef struct {
  guint32 device; /* as a lane's */
  PvaRange lanes;
  PvaInterval span; /* from its first event to its last */
  /* PvaInterval, in order and apart. Each level includes those before it. The last adds what loops and calls take
   * between their operations, which counts as compute. */
  GArray *busy[PVA_N_BUSY_LEVELS];
} PvaDeviceTime;

/* A PvaDeviceTime for each such device that did work. */
const GArray *pva_report_device_times(PvaReport *report, GError **error);
PvaTimeSplit pva_device_split(const PvaDeviceTime *device, PvaInterval range);
/* The index of the first interval that ends after `time`; it may be one past the last. */
guint pva_intervals_find(const GArray *intervals, gint64 time);
/* How much of a range they cover. */
gint64 pva_intervals_cover(const GArray *intervals, PvaInterval range);

/* For a scope: a row for each device, from its first event there to its last. docs/profiles.md has the keys. */
PvaTable *pva_devices_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
