/* The panes of one report or two, above their legend. Selecting in one pane selects the same work in the other.
 *
 * Signals:
 *   "loaded" ()                      new scenes are on screen
 *   "selected" (gboolean by_user)    the selection changed; `by_user` for a click or a key in a chart
 *   "marked" ()                      a range was marked
 *   "range-changed" ()               what ts_pane_group_ask_range() would ask may have changed
 */
#pragma once

#include "reports/session.h"
#include "reports/trace/pane.h"
#include "widgets/chart/legend.h"

#define TS_TYPE_PANE_GROUP (ts_pane_group_get_type())
G_DECLARE_FINAL_TYPE(TsPaneGroup, ts_pane_group, TS, PANE_GROUP, GtkBox)

/* `flags` is 0 or PVA_TRACE_OF_COMPILER, for all its life. */
TsPaneGroup *ts_pane_group_new(TsSession *session, guint flags);
/* Takes the view's options, as pva_scene_new() reads them; the legend adds what is hidden. */
void ts_pane_group_ask(TsPaneGroup *self, const PvaQuery *query);
/* The first scene that it shows, or NULL. */
const PvaScene *ts_pane_group_get_scene(TsPaneGroup *self);
/* Whether it has found that no report has a trace to show. */
gboolean ts_pane_group_is_empty(TsPaneGroup *self);
TsLegend *ts_pane_group_get_legend(TsPaneGroup *self);
void ts_pane_group_arrange(TsPaneGroup *self, gboolean is_stacked, gboolean is_locked);
void ts_pane_group_collapse(TsPaneGroup *self, gboolean collapsed);

/* Selects a step or a run, now or once the scenes have come. */
void ts_pane_group_reveal(TsPaneGroup *self, PvaLink link, TsReveal how);
/* What was selected last, or no link. */
PvaLink ts_pane_group_get_link(TsPaneGroup *self);
/* The tile that was selected with it, or PVA_NONE. */
guint32 ts_pane_group_get_tile(TsPaneGroup *self);

/* The matches of the search: report A's, then B's. PVA_NONE without a search. */
guint ts_pane_group_count_matches(TsPaneGroup *self);
void ts_pane_group_show_match(TsPaneGroup *self, guint match);

/* For stats.h and for details.h. */
PvaQuestion *ts_pane_group_ask_range(TsPaneGroup *self);
PvaQuestion *ts_pane_group_ask_selection(TsPaneGroup *self);
