/* Every program's compiled cost beside its measured time, for the whole model or for some tiles. */
#pragma once

#include "pva/analysis/program/costs.h"
#include "pva/model/trace/measured.h"

/* Times are over the whole trace, in the target's unit, and missing without one. */
typedef struct {
  gint64 executions;
  gint64 self; /* adds up over all programs; see pva_tree_times_self_time() */
  /* With all that it holds. A trace does not say which caller a function ran for, so its time is divided among them
   * by how often each ran. */
  gint64 total;
  double weight;     /* its executions, or failing that its passes */
  double references; /* the sum of the weights of the programs that hold or call it */
} PvaTimeInTree;

typedef struct {
  const PvaPrograms *programs;
  const PvaCosts *costs;
  PvaTimeInTree *times; /* per program */
  gint64 whole_time;    /* of all steps; more than the trace's length where steps overlap */
  guint n_overflows;    /* executions that the times leave out */
  PvaCosts *own_costs;
} PvaTreeTimes;

/* If the trace cannot be read, the times are missing and the report gets a warning. */
extern const PvaPart pva_tree_times_part;
const PvaTreeTimes *pva_report_tree_times(PvaReport *report, GError **error);

/* A reference: with NULL `tiles` to the report's own; otherwise to a new one, in which an execution counts as long as
 * the slowest of these tiles. It must not outlive the report. */
PvaTreeTimes *pva_tree_times_for(PvaReport *report, const PvaIdSet *tiles, GError **error);
void pva_tree_times_unref(PvaTreeTimes *tree_times);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaTreeTimes, pva_tree_times_unref)

/* Missing for a loop or a call on a device: what it holds may run on other threads, so its own part is not known. */
gint64 pva_tree_times_self_time(PvaReport *report, const PvaPrograms *programs, const PvaMeasured *measured,
                                guint32 id);
/* The part of the time of `child` that it spent under `parent`, from 0 to 1. */
double pva_tree_times_share(const PvaTreeTimes *tree_times, guint32 parent, guint32 child);
/* That part of a figure; exact when the share is 1. */
gint64 pva_scale(gint64 figure, double share);
