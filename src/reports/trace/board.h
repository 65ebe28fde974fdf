/* The panes of one report or two, above their legend. Selecting in one pane selects the same work in the other.
 *
 * Signals:
 *   "loaded" ()                      new scenes are on screen
 *   "selected" (gboolean by_user)    the selection changed; `by_user` for a click or a key in a chart
 *   "marked" ()                      a range was marked
 *   "range-changed" ()               what ts_trace_board_ask_range() would ask may have changed
 */
#pragma once

#include "reports/session.h"
#include "reports/trace/pane.h"
#include "widgets/chart/legend.h"

#define TS_TYPE_TRACE_BOARD (ts_trace_board_get_type())
G_DECLARE_FINAL_TYPE(TsTraceBoard, ts_trace_board, TS, TRACE_BOARD, GtkBox)

/* `flags` is 0 or PVA_TRACE_OF_COMPILER, for all its life. */
TsTraceBoard *ts_trace_board_new(TsSession *session, guint flags);
/* Takes the view's options, as pva_scene_new() reads them; the legend adds what is hidden. */
void ts_trace_board_ask(TsTraceBoard *self, const PvaQuery *query);
/* The first scene that it shows, or NULL. */
const PvaScene *ts_trace_board_get_scene(TsTraceBoard *self);
/* Whether it has found that no report has a trace to show. */
gboolean ts_trace_board_is_empty(TsTraceBoard *self);
TsLegend *ts_trace_board_get_legend(TsTraceBoard *self);
void ts_trace_board_arrange(TsTraceBoard *self, gboolean is_stacked, gboolean is_locked);
void ts_trace_board_collapse(TsTraceBoard *self, gboolean collapsed);

/* Selects a step or a run, now or once the scenes have come. */
void ts_trace_board_reveal(TsTraceBoard *self, PvaLink link, TsReveal how);
/* What was selected last, or no link. */
PvaLink ts_trace_board_get_link(TsTraceBoard *self);
/* The tile that was selected with it, or PVA_NONE. */
guint32 ts_trace_board_get_tile(TsTraceBoard *self);

/* The matches of the search: report A's, then B's. PVA_NONE without a search. */
guint ts_trace_board_count_matches(TsTraceBoard *self);
void ts_trace_board_show_match(TsTraceBoard *self, guint match);

/* For stats.h and for details.h. */
PvaQuestion *ts_trace_board_ask_range(TsTraceBoard *self);
PvaQuestion *ts_trace_board_ask_selection(TsTraceBoard *self);
