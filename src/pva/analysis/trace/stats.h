/* Statistics for exactly the time and the tiles of a scope (see selection.h). docs/trace.md defines each figure. */
#pragma once

#include "pva/analysis/trace/selection.h"

typedef enum {
  PVA_COPY_INTERNAL_EXCHANGE,
  PVA_COPY_GLOBAL_EXCHANGE,
  PVA_COPY_HOST,
  PVA_COPY_REMOTE_BUFFER,
  PVA_COPY_MIXED,
  PVA_N_COPY_KINDS,
} PvaCopyKind;
extern const PvaStepKindInfo pva_copy_kinds[PVA_N_COPY_KINDS];

/* What the trace does not record is missing. */
typedef struct {
  guint lane;
  gint64 n_tiles;
  gint64 n_steps; /* counted on each lane */
  gint64 n_overflows;
  gint64 flops;
  gint64 slowest_work; /* the tile-cycles of work if every tile took as long as each step's slowest */
  gint64 tile_cycles[PVA_N_CYCLE_CLASSES];
  gint64 time[PVA_N_STEP_KINDS]; /* see exclusive-time.h */
  gint64 bytes_in[PVA_N_COPY_KINDS];
  gint64 bytes_out[PVA_N_COPY_KINDS];
} PvaTally;

typedef struct {
  const PvaTrace *trace;
  gint64 from;
  gint64 to;
  PvaTally total;
  GArray *lanes; /* PvaTally, for those in scope */
} PvaTraceStats;

PvaTraceStats *pva_trace_stats_new(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
void pva_trace_stats_free(PvaTraceStats *stats);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaTraceStats, pva_trace_stats_free)

/* Each is a PVA_UNIT_RATIO. */
gint64 pva_tally_utilisation(const PvaTally *tally);
gint64 pva_tally_balance(const PvaTally *tally);

PvaFacts *pva_trace_stats_describe(const PvaTraceStats *stats, PvaReport *report);
/* A row for each lane. */
PvaTable *pva_trace_stats_tabulate(const PvaTraceStats *stats);
/* The same two, as answers to a query. */
PvaFacts *pva_trace_stats_facts(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
PvaTable *pva_trace_stats_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);

/* Cycles as nanoseconds; missing when the report has no clock or does not count in cycles. */
gint64 pva_trace_nanoseconds(const PvaTrace *trace, const PvaReport *report, gint64 cycles);
