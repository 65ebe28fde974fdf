/* One report's trace: its timeline above its tiles' timelines, with one zoom and one selection.
 *
 * Signals:
 *   "picked" ()                     the user changed the selection
 *   "marked" (const TsView *range)  the user dragged a range; with NULL, dropped it
 *   "view-changed" ()
 */
#pragma once

#include "pva/analysis/trace/scene.h"
#include "widgets/chart/chart.h"

#define TS_TYPE_TRACE_PANE (ts_trace_pane_get_type())
G_DECLARE_FINAL_TYPE(TsTracePane, ts_trace_pane, TS, TRACE_PANE, AdwBin)

/* A block or a run; and a tile, which may be PVA_NONE. */
typedef struct {
  PvaBlock block;
  guint32 run;
  guint32 tile;
} TsTraceSelection;
#define TS_SELECT_BLOCK(block) ((TsTraceSelection){(block), PVA_NONE, PVA_NONE})

/* It is marked with its side of a comparison, unless that is PVA_NONE. */
TsTracePane *ts_trace_pane_new(guint side);
/* Each pane of the page has its own `number`. */
void ts_trace_pane_bind(TsTracePane *self, TsViewState *state, guint number);
/* Keeps the selection, the marked range and the collapsed lanes. With NULL for `scene`, shows `message`. */
void ts_trace_pane_show(TsTracePane *self, const PvaScene *scene, const char *message);
/* May be NULL. */
const PvaScene *ts_trace_pane_get_scene(TsTracePane *self);
TsZoom *ts_trace_pane_get_zoom(TsTracePane *self);
/* As ts_viewport_set_zoom(). */
void ts_trace_pane_set_zoom(TsTracePane *self, TsZoom *zoom);
/* Greys out the legend's entries of these names, for a picture that is saved. */
void ts_trace_pane_hide_entries(TsTracePane *self, const char *const *names);
void ts_trace_pane_collapse(TsTracePane *self, gboolean collapsed);

/* None of the rest emits "picked" or "marked". */
TsTraceSelection ts_trace_pane_get_selection(TsTracePane *self);
void ts_trace_pane_select(TsTracePane *self, TsTraceSelection selection);

typedef enum {
  TS_REVEAL_ROW,    /* only expands its lane and scrolls up or down */
  TS_REVEAL_PAN,    /* scrolls sideways too, but leaves the lane as it is */
  TS_REVEAL_AROUND, /* also zooms, if the selection is too narrow to make out */
  TS_REVEAL_FILL,
} TsReveal;
void ts_trace_pane_reveal(TsTracePane *self, TsReveal how);

/* `range` is in the chart's x coordinates (see folds.h), and in positions of tiles unless y0 equals y1. NULL drops the
 * mark. */
void ts_trace_pane_mark(TsTracePane *self, const TsView *range);
gboolean ts_trace_pane_is_marked(TsTracePane *self);

/* Sets `from`, `to` and `tiles` to the marked range, or else to what is in view. The caller clears the query. */
void ts_trace_pane_describe_range(TsTracePane *self, PvaQuery *query);
/* As pva_block_query(), for a run too. Without a selection the subject is no link. */
void ts_trace_pane_describe_selection(TsTracePane *self, PvaQuery *query);
