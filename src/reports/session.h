/* What the pages of one window share: the one or two reports, the selected tiles, the order of the IPUs, the view
 * state, and where the user is and has been. The reports never change: another report gets another session, and new
 * pages. Pages never call each other. Connect with g_signal_connect_object(), since a session outlives its pages.
 *
 * Signals:
 *   "reveal::PAGE" (const PvaLink *link)   that page is to show this thing; see TsPage.shows
 *   "tiles-changed" ()
 *   "ipu-order-changed" ()
 *   "page-maximized" ()
 *   "navigated" ()                         the page, its selection or the history changed
 *   "message" (const char *message)        for a toast
 */
#pragma once

#include <adwaita.h>

#include "pages/pages.h"
#include "widgets/view-state.h"

#define TS_TYPE_SESSION (ts_session_get_type())
G_DECLARE_FINAL_TYPE(TsSession, ts_session, TS, SESSION, GObject)

/* `b` may be NULL. It starts on `first_page`, or on the Summary if that is NULL or means nothing for these reports. */
TsSession *ts_session_new(PvaReport *a, PvaReport *b, const char *first_page);
TsViewState *ts_session_get_state(TsSession *self);
/* Takes over an earlier session's view state, and its tiles and order of IPUs if the target is as large. */
void ts_session_copy_view(TsSession *self, TsSession *earlier);
/* Side 0 is report A. Side 1 is B, or NULL. */
PvaReport *ts_session_get_report(TsSession *self, guint side);
guint ts_session_count_reports(TsSession *self);
/* Whether either report has all these PvaFeature. */
gboolean ts_session_has(TsSession *self, guint features);
/* Whether, for each of them, a report has it or could have had it. */
gboolean ts_session_concerns(TsSession *self, guint features);
/* Two reports that are compared use the same words. */
const char *ts_session_word(TsSession *self, PvaWord word);

/* A question to all the reports, and one to a single side. `query` may be NULL. */
PvaQuestion *ts_session_ask(TsSession *self, const PvaQuery *query);
PvaQuestion *ts_session_ask_side(TsSession *self, guint side, const PvaQuery *query);

/* NULL until a page selects some. */
PvaIdSet *ts_session_get_tiles(TsSession *self);
void ts_session_set_tiles(TsSession *self, const PvaIdSet *tiles);
/* As pva_target_parse_ipu_order() reads it; NULL for the order of their numbers. */
char *ts_session_get_ipu_order(TsSession *self);
void ts_session_set_ipu_order(TsSession *self, const char *order);
/* While a page is maximized, the window hides the list of pages. Escape, or leaving the page, ends it. */
gboolean ts_session_is_page_maximized(TsSession *self);
void ts_session_set_page_maximized(TsSession *self, gboolean is_maximized);
void ts_session_show_message(TsSession *self, const char *message);

/* Shows a page, and on it the counterpart of `link`, unless that is PVA_NO_LINK. With a NULL `page`, the one that
 * shows the link best. */
void ts_session_go(TsSession *self, const char *page, PvaLink link);
/* A page calls this whenever its selection changes, so that the window can offer the same thing on other pages, and
 * Back can return to it. It has no effect while that page is not the one in view. */
void ts_session_set_selection(TsSession *self, const char *page, PvaLink link);
const char *ts_session_get_page(TsSession *self);
PvaLink ts_session_get_selection(TsSession *self);
/* By the page's index. */
PvaLink ts_session_get_selection_on(TsSession *self, guint page);
/* Has the page in view select something again. It adds nothing to the history. */
void ts_session_reselect(TsSession *self, PvaLink link);
/* `direction` is -1 for Back and 1 for Forward. */
gboolean ts_session_can_move_in_history(TsSession *self, int direction);
void ts_session_move_in_history(TsSession *self, int direction);

/* Translated. */
const char *ts_page_title(const TsPage *page, TsSession *session);
const char *ts_page_help(const TsPage *page, TsSession *session);
/* Whether the page can show this link, and its report has the data. */
gboolean ts_page_offers(const TsPage *page, TsSession *session, PvaLink link);
/* The page that shows it best, or NULL. */
const TsPage *ts_page_for_link(TsSession *session, PvaLink link);
