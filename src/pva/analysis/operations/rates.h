/* How fast operations ran, against the roof that their device's peaks set. docs/roofline.md defines the figures. */
#pragma once

#include "pva/analysis/operations/operations.h"
#include "pva/analysis/query.h"
#include "pva/model/peaks.h"

/* Sums over the executions that were timed, on one device. Start from {0}. */
typedef struct {
  gint64 executions;
  /* Of the steps that compute and whose FLOPs are known: */
  double seconds;
  double flops;
  double bytes; /* 0 where the report does not count them */
  /* What those would take at the peak rate of computing, and of the memory; 0 without both peaks. */
  double compute_seconds;
  double memory_seconds;
  double gain_seconds; /* if each step ran at its roof */
  guint precisions;    /* a bit for each PvaPrecision */
} PvaRate;

typedef enum {
  PVA_RATE_FLOPS,
  PVA_RATE_BYTES,
  PVA_RATE_INTENSITY,
  PVA_RATE_OF_ROOF,
  PVA_RATE_GAIN,
  PVA_N_RATE_FIGURES,
} PvaRateFigure;

/* Their titles are marked with N_(). */
extern const PvaColumn pva_rate_columns[PVA_N_RATE_FIGURES];

/* The report's device with the peaks that a query states in place of its own. It borrows from the report. */
PvaDevice pva_query_device(PvaReport *report, const PvaQuery *query);

/* One for each operation, then that of the rest, then their sum. Reads `tiles` and the peaks. Blocks. */
PvaRate *pva_rates_new(PvaReport *report, const PvaOperations *operations, const PvaQuery *query);
void pva_rate_add(PvaRate *sum, const PvaRate *more);
/* May be missing. */
gint64 pva_rate_figure(const PvaRate *rate, PvaRateFigure figure);
/* "compute" or "memory", never translated; NULL without a roof. */
const char *pva_rate_bound(const PvaRate *rate);
/* Appends those figures that are known, under a heading. */
void pva_rate_describe(const PvaRate *rate, PvaFacts *facts);

/* The measured time of the operations that compute a result again to save memory; missing where the report does not
 * mark those, or has no trace. Blocks. */
gint64 pva_recomputed_time(PvaReport *report);
