/* What each program costs, alone and with all that it holds. A figure that the report lacks is missing. */
#pragma once

#include "pva/model/programs.h"

typedef struct {
  gint64 code_bytes;    /* control and exchange code on all tiles; vertex code is shared, and so is not in here */
  gint64 estimated;     /* cycles of the slowest tile, in one execution */
  gint64 flops;         /* in one execution */
  gboolean lacks_flops; /* those of some operation are not known; if the rest have none, `flops` is missing */
} PvaCost;

typedef struct {
  PvaCost own;
  /* With its children, a repeat's multiplied; of the branches of a choice, the costliest runs. A call has its
   * function's cycles and FLOPs, but not its code. */
  PvaCost total;
  /* How often it runs in one pass through the control programs: every branch is taken, and a loop without a fixed
   * count goes round once. */
  gint64 passes;
} PvaProgramCost;

typedef struct {
  guint32 n_programs;
  PvaProgramCost *programs;
  guint32 *order;               /* every program, after all that it holds or calls */
  gboolean lacks_set_estimates; /* exchanges have estimates, but a compute set has none */
} PvaCosts;

/* Needs PVA_HAS_PROGRAMS, and does not read the trace. */
extern const PvaPart pva_costs_part;
const PvaCosts *pva_report_costs(PvaReport *report, GError **error);
/* The same on some tiles only, read afresh. */
PvaCosts *pva_costs_new(PvaReport *report, const PvaIdSet *tiles, GError **error);
void pva_costs_free(PvaCosts *costs);

/* A program's children, then its callee. */
static inline guint32 pva_program_n_below(const PvaProgram *program) {
  return program->n_children + (program->callee != PVA_NONE);
}
static inline guint32 pva_program_below(const PvaPrograms *programs, const PvaProgram *program, guint32 n) {
  return n < program->n_children ? pva_programs_child(programs, program, n) : program->callee;
}
