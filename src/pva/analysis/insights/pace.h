/* Where the time goes, in plain words, and which tiles to relieve so that less of it is spent waiting. */
#pragma once

#include "pva/analysis/insights/advice.h"
#include "pva/model/trace/trace.h"

typedef struct {
  PvaStory story; /* its shares are kinds of step; in a nested trace, the longest steps */
  gint64 duration;
  gint64 balance_saving; /* cycles that perfect balance would save; missing without each tile's cycles */
  PvaAdviceList advice;  /* an item for each of the tiles that others wait for most; its link has the tile */
} PvaPace;

/* A device's loop or call lasts as long as its body, which may run on other lanes, so its time must not be added. */
static inline gboolean pva_action_runs_elsewhere(PvaReport *report, const PvaAction *action) {
  return action->kind == PVA_STEP_BLOCK && !pva_report_has(report, PVA_HAS_TILES);
}

extern const PvaPart pva_pace_part;
/* Fails as pva_report_trace() does. */
const PvaPace *pva_report_pace(PvaReport *report, GError **error);
