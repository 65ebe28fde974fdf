#include "pva/analysis/pipeline/program-times.h"

#include "pva/analysis/pipeline/schedule.h"
#include "pva/model/trace/measured.h"

#define MOST_RUNS 5

static int ascending(gconstpointer a, gconstpointer b, gpointer unused) {
  return PVA_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

/* Each program's median over the runs around the typical one, since one interruption would move a boundary. */
static void read_clocked(PvaReport *report, const PvaPrograms *programs, gint64 *times) {
  const PvaRunSpan *run = pva_report_judged_run(report);
  if (!run)
    return;
  const PvaRunGroup *group = pva_runs_group_of(pva_report_runs(report, NULL), run);
  gboolean is_chosen = pva_report_run_choice(report) < PVA_TYPICAL_RUN;
  guint n_runs = is_chosen ? 1 : MIN(group->n_runs, MOST_RUNS);
  g_autofree gint64 *samples = g_new0(gint64, (gsize)programs->n_programs * n_runs + 1);
  for (guint n = 0; n < n_runs; n++) {
    g_autoptr(PvaMeasured) measured =
        pva_measured_new(report, is_chosen ? run : group->by_time[(group->n_runs - n_runs) / 2 + n], NULL);
    for (guint32 id = 0; id < programs->n_programs; id++)
      if (programs->programs[id].n_children == 0 && programs->programs[id].callee == PVA_NONE)
        samples[(gsize)id * n_runs + n] = MAX(pva_measured_get(measured, id).self_time, 0);
  }
  for (guint32 id = 0; id < programs->n_programs; id++) {
    g_qsort_with_data(samples + (gsize)id * n_runs, (int)n_runs, sizeof *samples, ascending, NULL);
    times[id] = samples[(gsize)id * n_runs + (n_runs - 1) / 2];
  }
}

gint64 *pva_measure_programs(PvaReport *report, const PvaPrograms *programs, gboolean is_by_clock) {
  const PvaTrace *trace = pva_report_was_traced(report) ? pva_report_trace(report, NULL) : NULL;
  if (!trace)
    return NULL;
  g_autofree gint64 *times = g_new0(gint64, programs->n_programs + 1);
  const PvaSchedule *schedule = is_by_clock ? NULL : pva_report_schedule(report, NULL);
  for (guint32 action = 0; schedule && action < trace->actions->len; action++)
    times[MIN(pva_trace_action(trace, action)->program, programs->n_programs)] += schedule->work_by_action[action];
  if (is_by_clock)
    read_clocked(report, programs, times);
  for (guint32 id = 0; id < programs->n_programs; id++)
    if (times[id] > 0 && programs->programs[id].type == PVA_PROGRAM_ON_TILE_EXECUTE)
      return g_steal_pointer(&times);
  return NULL;
}
