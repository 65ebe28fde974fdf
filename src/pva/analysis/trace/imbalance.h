/* What the syncs of a run or a trace waited for, summed by cause; see sync-cause.h. All of this fails with
 * PVA_ERROR_NOT_RECORDED for a trace without tiles. */
#pragma once

#include "pva/analysis/query.h"
#include "pva/analysis/trace/sync-cause.h"
#include "pva/model/trace/runs.h"

/* All the syncs of one IPU that one program held up in one way. */
typedef struct {
  guint32 action; /* in the trace */
  PvaCauseKind kind;
  guint32 tile;   /* the slowest of the slow tiles; for other kinds, the IPU's first */
  guint32 remedy; /* a PvaRemedy's `id` */
  gint64 n_syncs;
  gint64 saving;
  gint64 time; /* that the program took at those syncs */
  /* Of the execution that cost most: */
  guint32 worst_step;
  gint64 worst_saving;
  guint32 count; /* see PvaBlame */
} PvaCause;

/* What the trace would gain if one kind of cause were gone from every IPU, or one slow tile from every replica. */
typedef struct {
  guint32 id;
  gint64 saving; /* an IPU that is done sooner gains nothing while it has to wait for another */
} PvaRemedy;

typedef struct {
  GArray *causes;   /* PvaCause, the largest saving first */
  GArray *remedies; /* PvaRemedy, likewise */
  gint64 *by_tile;  /* the savings of slow tiles; missing on IPUs that were not profiled */
  gint64 saving;    /* of all remedies together */
} PvaImbalance;

/* Of the chosen run, or else the whole trace. */
const PvaImbalance *pva_report_imbalance(PvaReport *report, GError **error);
/* Of pva_report_judged_run(). */
const PvaImbalance *pva_report_run_imbalance(PvaReport *report, GError **error);

/* The causes, ranked; reads `devices` and `tiles`. Keys: name, cause, ipu, tile, tiles, syncs, saving, share. */
PvaTable *pva_imbalance_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
