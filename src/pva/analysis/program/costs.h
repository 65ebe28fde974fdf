/* What each program costs, alone and with all that it holds. A figure that the report lacks is missing. */
#pragma once

#include "pva/model/programs.h"
#include "pva/model/trace/measured.h"

typedef struct {
  gint64 code_bytes; /* control and exchange code on all tiles; vertex code is shared, and so is not in here */
  gint64 estimated;  /* cycles of the slowest tile, in one execution */
  gint64 flops;      /* in one execution */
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
  guint32 *order; /* every program, after all that it holds or calls */
} PvaCosts;

/* Needs PVA_HAS_PROGRAMS, and does not read the trace. */
extern const PvaPart pva_costs_part;
const PvaCosts *pva_report_costs(PvaReport *report, GError **error);
/* The `own` of one program, without loading the part. Blocks. */
PvaCost pva_program_read_cost(PvaReport *report, const PvaPrograms *programs, guint32 id);

/* A program's children, then its callee. */
static inline guint32 pva_program_n_below(const PvaProgram *program) {
  return program->n_children + (program->callee != PVA_NONE);
}
static inline guint32 pva_program_below(const PvaPrograms *programs, const PvaProgram *program, guint32 n) {
  return n < program->n_children ? pva_programs_child(programs, program, n) : program->callee;
}

/* The measured time of every program with all that it holds. The trace does not say which caller a function ran for,
 * so its time is divided among them by how often each ran. */
typedef struct {
  const PvaMeasured *measured;
  gint64 *totals;     /* over the whole trace */
  double *weights;    /* how often each ran, or failing that its passes */
  double *references; /* the sum of the weights of the programs that hold or call it */
} PvaTimes;

extern const PvaPart pva_times_part;
const PvaTimes *pva_report_times(PvaReport *report, GError **error);
/* The part of the time of `child` that it spent under `parent`, from 0 to 1. */
double pva_times_share(const PvaTimes *times, guint32 parent, guint32 child);
/* Exact when the share is 1. */
gint64 pva_scale(gint64 figure, double share);
