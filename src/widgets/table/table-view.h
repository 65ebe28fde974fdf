/* Shows the PvaTable that answers a question, flat or as a tree, with totals on top. Sorting, filtering and folding
 * happen on the loader thread. A row's link is followed on double-click and offered on right-click.
 *
 * Signals:
 *   "row-selected" (guint row)   the user moved to a row of the table
 *   "loaded" ()                  a new table is on screen
 * Actions: table.copy, table.copy-row, table.save, table.fold-all and table.unfold-all.
 */
#pragma once

#include <adwaita.h>

#include "pva/analysis/query.h"
#include "widgets/paint/table/row.h"
#include "widgets/view-state.h"

#define TS_TYPE_TABLE_VIEW (ts_table_view_get_type())
G_DECLARE_FINAL_TYPE(TsTableView, ts_table_view, TS, TABLE_VIEW, GtkBox)

TsTableView *ts_table_view_new(void);
/* Takes `question`. The sort order, the filter and the selected link are kept. */
void ts_table_view_ask(TsTableView *self, PvaTableFunc func, PvaQuestion *question);
/* Shows a table that is at hand. */
void ts_table_view_show(TsTableView *self, const PvaTable *table);
/* After ts_table_view_show(): how to make that table again, which is done to save it without translations. Takes
 * `question`. */
void ts_table_view_set_origin(TsTableView *self, PvaTableAsker asker, PvaQuestion *question);
/* Shows a message in place of the table. */
void ts_table_view_say(TsTableView *self, const char *message);
/* NULL until the first answer. */
const PvaTable *ts_table_view_get_table(TsTableView *self);
/* The row at a position of the list, or PVA_NONE past its end. */
guint ts_table_view_get_row_at(TsTableView *self, guint position);
/* PVA_NONE when there is none. */
guint ts_table_view_get_selected_row(TsTableView *self);

/* Unfolds the way to a row, selects it and scrolls to it. Emits nothing. */
void ts_table_view_select_row(TsTableView *self, guint row);
/* The same for the first row that stands for this thing, now or when the table has come. */
void ts_table_view_select_link(TsTableView *self, PvaLink link);
/* Selects the row at a position of the list, as a click does. */
void ts_table_view_move_to(TsTableView *self, guint position);
/* By the column with this key; with NULL, in the table's own order. */
void ts_table_view_sort(TsTableView *self, const char *key, gboolean descending);
void ts_table_view_show_column(TsTableView *self, const char *key, gboolean is_shown);
/* A view that asks with `asker`, which may be NULL, and is bound to `key`. */
TsTableView *ts_table_view_new_bound(TsViewState *state, const char *key, PvaTableAsker asker);
/* Keeps its sort order, filter and scroll under `key`, and saves its columns and "Only differences". Call it before
 * asking. */
void ts_table_view_bind(TsTableView *self, TsViewState *state, const char *key);
/* As CSV, in the background. */
void ts_table_view_save(TsTableView *self, GFile *file);
/* Tints the rows by a TsHighlight, one byte each; NULL for none. A new table clears it. */
void ts_table_view_set_highlights(TsTableView *self, GBytes *highlights);
void ts_table_view_fold_all(TsTableView *self, gboolean folded);
/* In a comparison, leaves out the rows that are equal. */
void ts_table_view_set_only_changes(TsTableView *self, gboolean only);
/* The toolbar has the filter, the table's note and the column chooser. */
void ts_table_view_hide_toolbar(TsTableView *self);
/* For a page that has a search of its own. */
void ts_table_view_hide_filter(TsTableView *self);
/* Makes two views whose tables have the same rows fold, sort, select and scroll as one; NULL frees them again. */
void ts_table_view_lock(TsTableView *self, TsTableView *twin);
/* Adds a control of the page's own to the toolbar. */
void ts_table_view_add_tool(TsTableView *self, GtkWidget *tool);
/* Moves the toolbar to the end of the page's own, to save a line. */
void ts_table_view_move_toolbar(TsTableView *self, GtkBox *box);
/* For a table among other things on a scrolling page: as tall as its rows, up to `max_pixels`. */
void ts_table_view_fit_height(TsTableView *self, int max_pixels);
