/* Live memory gathered by the part of the model that it belongs to. Private to this folder. */
#pragma once

#include "pva/analysis/insights/peak.h"
#include "pva/model/debug/debug.h"

typedef struct {
  const char *name; /* NULL for what has no scope, or is not gathered by it; belongs to the debug information */
  guint32 n_tensors;
  gint64 bytes;
  guint32 largest; /* a tensor */
} PvaScopeSum;

typedef enum { PVA_BY_SCOPE = 1, PVA_BY_LINE = 2, PVA_BY_SCOPE_AND_LINE = 3 } PvaGathering;

/* An array of PvaScopeSum, largest first, from the bytes of each tensor. */
GArray *pva_sum_scopes(const PvaTensors *tensors, const PvaDebug *debug, const gint64 *bytes, PvaGathering by);
