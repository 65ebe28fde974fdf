/* What the trace says about each program: how often it ran and for how long, in the chosen run or else in all. */
#pragma once

#include "pva/model/trace/runs.h"

typedef struct {
  /* 0 if it never ran. Missing for a program that is no step itself, unless the report lists every program run. */
  gint64 executions;
  /* Over all executions, in the target's time unit; missing for a program that is no step. An execution counts as
   * long as its slowest tile on any IPU. On nested lanes these are the figures of the tile or device that spent
   * longest in the program, and they include what it holds. */
  gint64 time;
  gint64 self_time;    /* without the steps that it holds */
  guint32 first_step;  /* for a PVA_LINK_TRACE_STEP; or PVA_NONE */
  guint32 n_overflows; /* executions that are left out of the times, because a counter overflowed */
} PvaProgramTime;

typedef struct {
  guint32 n_programs;
  PvaProgramTime *programs;
} PvaMeasured;

extern const PvaPart pva_measured_part;
/* Needs PVA_HAS_TRACE and PVA_HAS_PROGRAMS. */
const PvaMeasured *pva_report_measured(PvaReport *report, GError **error);
/* The same for any run, or with NULL for the whole trace. */
PvaMeasured *pva_measured_new(PvaReport *report, const PvaRunSpan *run, GError **error);
void pva_measured_free(PvaMeasured *measured);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaMeasured, pva_measured_free)
/* Everything is missing for an unknown id, or when `measured` is NULL. */
PvaProgramTime pva_measured_get(const PvaMeasured *measured, guint32 program);

/* By step, its time on the bulk-synchronous lane where that is longest. It is missing for the steps of nested lanes,
 * and for those outside `run`, which may be NULL. */
gint64 *pva_trace_step_times(const PvaTrace *trace, const PvaRunSpan *run);
/* For each event of a nested lane, the innermost event that holds it, or PVA_NONE. */
guint32 *pva_lane_parents(const PvaLane *lane);
/* For each event of such a lane, the time between `from` and `to` that none of the events within it covers. */
gint64 *pva_lane_self_times(const PvaLane *lane, const guint32 *parents, gint64 from, gint64 to);

static inline gint64 pva_overlap(gint64 from, gint64 to, gint64 other_from, gint64 other_to) {
  return MAX(MIN(to, other_to) - MAX(from, other_from), 0);
}
