/* Live memory gathered by the part of the model that it belongs to. Private to this folder. */
#pragma once

#include "pva/analysis/insights/peak.h"
#include "pva/model/debug/debug.h"

typedef struct {
  const char *name; /* NULL for what has no scope; belongs to the debug information */
  guint32 n_tensors;
  gint64 bytes;
  guint32 largest; /* a tensor */
} PvaScopeSum;

/* An array of PvaScopeSum, largest first, from the bytes of each tensor. With `by_line`, a scope has one for each
 * source line. */
GArray *pva_sum_scopes(const PvaTensors *tensors, const PvaDebug *debug, const gint64 *bytes, gboolean by_line);
