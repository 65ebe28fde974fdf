/* Operations by their FLOPs per byte and the rate that they achieved, under the device's roofs. */
#pragma once

#include "pva/analysis/operations/rates.h"

typedef struct {
  const char *name; /* belongs to the report */
  PvaLink link;
  PvaRate rate;
} PvaRooflinePoint;

typedef struct {
  guint side;
  guint bits; /* of the numbers that it holds for; 0 for all */
  gint64 flops_per_second;
  gint64 bytes_per_second;
} PvaRoof;

/* Immutable once made. It holds its reports. */
typedef struct {
  PvaQuestion *question;
  GArray *points; /* PvaRooflinePoint: those with both FLOPs and bytes, the longest first */
  GArray *roofs;  /* PvaRoof: for the precisions that occur; none without the peaks */
} PvaRoofline;

/* Both read `text` (the layer), `tiles` and the peaks, and fail where no operation has FLOPs and a time. */
PvaRoofline *pva_roofline_new(const PvaQuestion *question, GError **error);
void pva_roofline_free(PvaRoofline *roofline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaRoofline, pva_roofline_free)

/* The operations that could gain most at their roofs first; without roofs, the longest. Its note names the peaks.
 * Keys: name, nanoseconds, bound, and those of pva_rate_columns. */
PvaTable *pva_roofline_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
