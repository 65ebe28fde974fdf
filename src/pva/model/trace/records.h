/* What an IPU's profile states beyond the model, for callers that pass the file's own figures on, one row at a time. */
#pragma once

#include "pva/model/trace/trace.h"
#include "pva/model/variables.h"

typedef struct {
  guint32 program;    /* PVA_NONE for a sync that no program asked for */
  char sync_type[16]; /* may be empty */
} PvaStepRecord;

/* Over the tiles of one IPU, in cycles from the start of the execution. */
typedef struct {
  gint64 min;
  gint64 mean;
  gint64 max;
} PvaSpread;

/* One step on one IPU. What is not stated is 0. */
typedef struct {
  gint64 cycles; /* of the slowest tile */
  gint64 n_active_tiles;
  PvaSpread active_from;
  PvaSpread active_to;
  PvaSpread all_to;
  double tile_balance;
  double active_tile_balance;
  double thread_balance;
} PvaStepOnIpu;

/* Each call blocks, and fails with PVA_ERROR_NOT_RECORDED where the report lacks the row. */
typedef struct PvaRecords {
  /* 0 for a report without steps. */
  guint32 (*count_steps)(PvaReport *report);
  gboolean (*read_step)(PvaReport *report, guint32 id, PvaStepRecord *step, GError **error);

  gboolean (*read_step_on_ipu)(PvaReport *report, guint32 step, guint32 ipu, PvaStepOnIpu *figures, GError **error);
  /* Where all tiles of the IPU are when they reach the step. */
  gboolean (*read_step_start)(PvaReport *report, guint32 step, guint32 ipu, PvaSpread *all_from, GError **error);

  /* Tile-cycles over all runs: by class, and last the part of compute in which threads were active. */
  gboolean (*read_cycle_totals)(PvaReport *report, gint64 totals[PVA_N_CYCLE_CLASSES + 1], GError **error);
  /* The cycle counter of each IPU at both ends of a run. */
  gboolean (*read_run_cycles)(PvaReport *report, guint32 run, gint64 *starts, gint64 *ends, GError **error);

  gboolean (*read_sync_delay)(PvaReport *report, guint32 tile, gint64 *cycles, GError **error);
  /* An array of guint32. */
  GArray *(*read_region_offsets)(PvaReport *report, GError **error);
  /* Of a program that is a Sync or a GlobalExchange. */
  char *(*read_sync_type)(PvaReport *report, guint32 id, GError **error);
  /* One variable, by its id in the whole report. Its name is added to `strings`. */
  gboolean (*look_up_variable)(PvaReport *report, guint32 id, PvaStrings *strings, PvaVariable *variable, guint32 *tile,
                               GError **error);
} PvaRecords;

/* Fails with PVA_ERROR_NOT_RECORDED for any other kind of report. */
const PvaRecords *pva_report_records(const PvaReport *report, GError **error);
