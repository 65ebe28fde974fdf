/* Where the time of a run goes, in plain words, and how less of it could be spent waiting. */
#pragma once

#include "pva/analysis/insights/advice.h"
#include "pva/analysis/pipeline/schedule.h"
#include "pva/analysis/trace/iterations.h"

typedef struct {
  const char *layer; /* belongs to the report */
  guint32 stage;
  gint64 saving; /* with the other moves that go with it; below 0 for what a fit costs */
} PvaMove;

typedef struct {
  PvaStory story;        /* its shares are kinds of step; in a nested trace, the longest steps */
  const PvaRunSpan *run; /* pva_report_judged_run(); without one, the story is of the whole trace */
  gint64 time;           /* of what the story is about */
  gint64 balance_saving; /* cycles of that which perfect balance would save; missing without each tile's cycles */
  PvaAdviceList advice;
  PvaTypicalIteration iteration; /* its `device` is NULL unless the trace is of a GPU, a TPU or a CPU */
  const PvaSchedule *pipeline;   /* NULL unless the run is one */
  PvaMove move; /* that would shorten its slowest stage, or make it fit; its `layer` is NULL where none would */
} PvaTimeVerdict;

/* A device's loop or call lasts as long as its body, which may run on other lanes, so its time must not be added. */
static inline gboolean pva_action_runs_elsewhere(PvaReport *report, const PvaAction *action) {
  return action->kind == PVA_STEP_BLOCK && !pva_report_has(report, PVA_HAS_SERIAL_STEPS);
}

/* Fails as pva_report_trace() does. */
const PvaTimeVerdict *pva_report_time_verdict(PvaReport *report, GError **error);
