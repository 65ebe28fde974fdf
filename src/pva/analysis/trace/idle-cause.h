/* What the host was doing while a device was idle. */
#pragma once

#include "pva/analysis/trace/iterations.h"

typedef enum {
  PVA_IDLE_UNEXPLAINED,
  PVA_IDLE_INPUT,    /* the host is in its framework's input pipeline */
  PVA_IDLE_LAUNCHES, /* many short gaps, each of which ends as soon as the next kernel is launched */
  PVA_IDLE_HOST,     /* the host is in some other function */
} PvaIdleKind;

typedef struct {
  PvaIdleKind kind;
  gint64 time;   /* of the idle time, that it explains */
  guint32 step;  /* the longest call of the function */
  gint64 n_gaps; /* for launches */
} PvaIdleCause;

PvaIdleCause pva_find_idle_cause(const PvaTrace *trace, const PvaTypicalIteration *iteration);
