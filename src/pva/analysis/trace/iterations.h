/* The typical round of a program's main loop, such as a training step, and how one device spends it. */
#pragma once

#include "pva/analysis/trace/device-time.h"

typedef enum {
  PVA_ITERATIONS_MARKED, /* by the program */
  PVA_ITERATIONS_RUNS,   /* from the start of one run of the main program to the next */
  PVA_ITERATIONS_NONE,   /* so the time is the chosen run, or the device's from its first event to its last */
} PvaIterationSource;

typedef struct {
  PvaIterationSource source;
  PvaIteration typical; /* the median by time; of two in the middle, the shorter. Its `step` may be PVA_NONE */
  guint n_counted;
  gint64 shortest;
  gint64 longest;
  gint64 warm_up;              /* the time of the first, if that is so long that it is not counted; else missing */
  const PvaDeviceTime *device; /* that computes most in it */
  PvaTimeSplit split;
} PvaTypicalIteration;

/* FALSE where the trace has no such device. Blocks. */
gboolean pva_find_typical_iteration(PvaReport *report, PvaTypicalIteration *found);
