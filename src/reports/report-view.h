/* A session's pages, with their list down the side. A link in any widget inside it opens a page.
 * Emits "page-used" when the user clicks, scrolls or types in a page. */
#pragma once

#include "reports/session.h"

#define TS_TYPE_REPORT_VIEW (ts_report_view_get_type())
G_DECLARE_FINAL_TYPE(TsReportView, ts_report_view, TS, REPORT_VIEW, GtkWidget)

TsReportView *ts_report_view_new(TsSession *session);
TsSession *ts_report_view_get_session(TsReportView *self);
/* See ts_link_menu_make(). */
GMenuModel *ts_report_view_make_menu(TsReportView *self, PvaLink link);
/* The actions under the prefix "report", for menus that are not inside the view. */
GActionGroup *ts_report_view_get_actions(TsReportView *self);
