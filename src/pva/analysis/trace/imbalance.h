/* Who keeps the others waiting: for each sync, the tile that came last and the step that held it.
 * docs/trace.md gives the definitions. All of this fails with PVA_ERROR_NOT_RECORDED for a trace without tiles. */
#pragma once

#include "pva/analysis/query.h"
#include "pva/model/trace/trace.h"

typedef struct {
  guint32 tile;  /* PVA_NONE when no tile had anything to do since the sync before, or a counter overflowed */
  guint32 event; /* on the sync's lane: the step that held the tile */
  gint64 saving; /* cycles, if the compute and exchanges since the sync before were spread evenly */
} PvaBlame;

/* `sync` is an internal or external sync of a lane with tiles. */
gboolean pva_blame_sync(PvaReport *report, const PvaLane *lane, guint32 sync, PvaBlame *blame, GError **error);

/* All the syncs at which one program held one tile. */
typedef struct {
  guint32 action; /* in the trace */
  guint32 tile;
  guint32 worst_step; /* the execution that cost most */
  gint64 worst_saving;
  gint64 n_syncs;
  gint64 saving;
} PvaCause;

typedef struct {
  GArray *causes;  /* PvaCause, the largest saving first */
  gint64 *by_tile; /* savings; missing on IPUs that were not profiled */
  /* IPUs run side by side, so their savings do not add up. These are of the IPU that would gain most. */
  guint32 worst_ipu;
  gint64 saving;
} PvaImbalance;

const PvaImbalance *pva_report_imbalance(PvaReport *report, GError **error);

/* The causes, ranked; reads `ipus` and `tiles`. Keys: name, tile, syncs, saving, share (of the whole trace). */
PvaTable *pva_imbalance_table(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* One series: `by_tile`. Reads nothing. */
PvaPlot *pva_imbalance_plot(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
