/* The program tree of one report; or of two, as one list or as two that are locked together or free.
 *
 * Signals:
 *   "row-selected" (guint row, guint side)   the user moved to a row; `side` is that of the list
 *   "loaded" ()                              the rows of a new sheet are on screen
 */
#pragma once

#include "pva/analysis/program/matched-table.h"
#include "reports/session.h"
#include "widgets/table/table-view.h"

#define TS_TYPE_TREES (ts_trees_get_type())
G_DECLARE_FINAL_TYPE(TsTrees, ts_trees, TS, TREES, AdwBin)

TsTrees *ts_trees_new(TsSession *session);
/* The second is NULL for a single report. */
TsTableView *ts_trees_get_view(TsTrees *self, guint side);
void ts_trees_show(TsTrees *self, const PvaMatchedTable *matched, const PvaQuestion *question);
void ts_trees_arrange(TsTrees *self, GtkOrientation orientation, gboolean is_locked);
/* Whether two lists are on screen, each with a selection of its own. */
gboolean ts_trees_are_free(TsTrees *self);

/* These apply to every list. */
void ts_trees_select(TsTrees *self, guint row);

void ts_trees_set_highlights(TsTrees *self, GBytes *highlights);
