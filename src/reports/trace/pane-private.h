/* What the files of TsTracePane share. */
#pragma once

#include "reports/trace/pane.h"
#include "widgets/paint/trace/timeline.h"
#include "widgets/pending.h"

struct _TsTracePane {
  AdwBin parent_instance;
  TsPending *frame;
  TsChart *chart;
  TsChart *bsp_chart;
  TsViewport *viewport;
  TsViewport *bsp_viewport;
  TsViewState *state;
  char *folds_key;
  PvaScene *scene;
  TsTraceSelection selection;
  gint64 marked_from;
  gint64 marked_to;
  PvaRange marked_positions;
  gboolean is_awaited; /* the selection is to be scrolled into view, once the pane has a size */
  guint n_ticks;       /* since it came on screen, or got its first scene */
  TsReveal awaited;
  gboolean is_ticking;
};

static inline TsTimeline *timeline_of(TsTracePane *self) {
  return (TsTimeline *)ts_viewport_get_painter(self->viewport);
}

/* After a lane was collapsed or expanded. */
void ts_trace_pane_rearrange(TsTracePane *self);
/* The selected run's index among the trace's, or PVA_NONE. */
guint32 ts_trace_pane_find_run(TsTracePane *self);
gboolean ts_trace_pane_get_selection_bounds(TsTracePane *self, TsView *bounds);
/* Puts off scrolling to the selection until the pane has been laid out again. */
void ts_trace_pane_await_layout(TsTracePane *self);
void ts_trace_pane_add_input(TsTracePane *self);
void ts_trace_pane_bind_folds(TsTracePane *self, TsViewState *state, guint number);
void ts_trace_pane_save_folds(TsTracePane *self);
void ts_trace_pane_restore_folds(TsTracePane *self, TsTimeline *timeline);
