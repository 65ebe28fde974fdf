/* The runs of a trace, grouped by the program that each one ran, and the choice of one run for all that is counted.
 * A run's time is that of its program: it leaves out the wait before it, in which the device is told what to run. */
#pragma once

#include "pva/model/trace/trace.h"

/* The runs of one program. */
typedef struct {
  const char *name; /* NULL when the report does not tell programs apart */
  guint n_runs;
  gint64 time; /* of all its runs */
  gint64 compute;
  const PvaRunSpan *shortest;
  const PvaRunSpan *typical; /* the median by time; of two in the middle, the shorter */
  const PvaRunSpan *longest;
  const PvaRunSpan *const *by_time; /* all of them */
} PvaRunGroup;

typedef struct {
  GArray *spans;     /* PvaRunSpan, by start; empty when the report does not say where its runs lie */
  GArray *groups;    /* PvaRunGroup. The first is the main program, which is the one that computes most */
  GPtrArray *sorted; /* private */
  GArray *listed;    /* PvaRun, where the overview's `runs_need_trace` */
  gint64 time;       /* during which some run goes on */
  PvaStrings *strings;
} PvaRuns;

/* Fails without a trace. Where the format allows, the trace itself is not read. */
const PvaRuns *pva_report_runs(PvaReport *report, GError **error);

/* As PVA_HAS_TRACE, except for a trace that turns out to hold nothing of this report. May block. */
gboolean pva_report_was_traced(PvaReport *report);
/* Of the whole trace, as the report states it; missing if it does not. May block. */
gint64 pva_trace_length(PvaReport *report);
/* PvaRun: what the report states of each run. May block. */
const GArray *pva_report_listed_runs(PvaReport *report);

static inline const PvaRunGroup *pva_runs_group(const PvaRuns *runs, guint n) {
  return &g_array_index(runs->groups, PvaRunGroup, n);
}
static inline gint64 pva_run_time(const PvaRunSpan *run) {
  return !run ? PVA_MISSING : run->device_time ? run->device_time : run->to - run->start;
}
/* NULL for an unknown id, or when `runs` is NULL. */
const PvaRunSpan *pva_runs_find(const PvaRuns *runs, guint32 id);
const PvaRunGroup *pva_runs_group_of(const PvaRuns *runs, const PvaRunSpan *run);
/* Whether the runs of one group are longer than those of another, or shorter, more often than chance would explain. */
gboolean pva_run_groups_differ(const PvaRunGroup *a, const PvaRunGroup *b);

/* Replaces `*report` by one whose measured figures count a choice of pva_report_run_choice(). It fails for an id that
 * the report lacks; a report with no typical run goes on counting its whole trace. Blocks. */
gboolean pva_report_choose_run(PvaReport **report, guint32 choice, GError **error);
/* PVA_TYPICAL_RUN if sums over the two whole traces would differ for the mere number of their runs, and otherwise
 * PVA_WHOLE_TRACE. `b` may be NULL. Blocks. */
guint32 pva_reports_default_run(PvaReport *a, PvaReport *b);

/* The run that a verdict speaks of: the chosen one, or else the main program's typical run. NULL if there is none. */
const PvaRunSpan *pva_report_judged_run(PvaReport *report);
/* The same for two reports, such that both are runs of one program where they have one in common. */
void pva_reports_pair_runs(PvaReport *a, PvaReport *b, const PvaRunSpan *runs[2]);

/* Below, a NULL run is the whole trace. */
static inline gboolean pva_run_has_step(const PvaRunSpan *run, guint32 step) {
  return !run || pva_range_has(run->steps, step);
}
/* The events of a lane among which the run's lie. On a bulk-synchronous lane there are no others among them. */
PvaRange pva_run_events(const PvaRunSpan *run, const PvaLane *lane);
/* For the index of what is derived from the run. */
PvaText pva_run_variant(const PvaRunSpan *run);
