/* What profile.pop states beyond the model, for callers that pass the file's own figures on, one row at a time.
 * Each call blocks, and fails with PVA_ERROR_NOT_RECORDED for a report that lacks the row or is no profile. */
#pragma once

#include "pva/model/trace/trace.h"
#include "pva/model/variables.h"

gboolean pop_is_profile(const PvaReport *report);

typedef struct {
  guint32 program;    /* PVA_NONE for a sync that no program asked for */
  char sync_type[16]; /* may be empty */
} PopStep;

/* 0 for a report without steps. */
guint32 pop_count_steps(PvaReport *report);
gboolean pop_read_step(PvaReport *report, guint32 id, PopStep *step, GError **error);

/* Over the tiles of one IPU, in cycles from the start of the execution. */
typedef struct {
  gint64 min;
  gint64 mean;
  gint64 max;
} PopSpread;

/* One step on one IPU. What is not stated is 0. */
typedef struct {
  gint64 cycles; /* of the slowest tile */
  gint64 n_active_tiles;
  PopSpread active_from;
  PopSpread active_to;
  PopSpread all_to;
  double tile_balance;
  double active_tile_balance;
  double thread_balance;
} PopStepOnIpu;

gboolean pop_read_step_on_ipu(PvaReport *report, guint32 step, guint32 ipu, PopStepOnIpu *figures, GError **error);
/* Where all tiles of the IPU are when they reach the step. */
gboolean pop_read_step_start(PvaReport *report, guint32 step, guint32 ipu, PopSpread *all_from, GError **error);

/* Tile-cycles over all runs: by class, and last the part of compute in which threads were active. */
gboolean pop_read_cycle_totals(PvaReport *report, gint64 totals[PVA_N_CYCLE_CLASSES + 1], GError **error);
/* The cycle counter of each IPU at both ends of a run. */
gboolean pop_read_run_cycles(PvaReport *report, guint32 run, gint64 *starts, gint64 *ends, GError **error);

gboolean pop_read_sync_delay(PvaReport *report, guint32 tile, gint64 *cycles, GError **error);
/* An array of guint32. */
GArray *pop_read_region_offsets(PvaReport *report, GError **error);
/* Of a program that is a Sync or a GlobalExchange. */
char *pop_read_sync_type(PvaReport *report, guint32 id, GError **error);
/* One variable, by its id in the whole report. Its name is added to `strings`. */
gboolean pop_look_up_variable(PvaReport *report, guint32 id, PvaStrings *strings, PvaVariable *variable, guint32 *tile,
                              GError **error);
