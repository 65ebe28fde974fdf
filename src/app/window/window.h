/* A window: the start page, a sweep, one report, or two that are compared.
 *
 * Signals:
 *   "failed" (const char *message)   a report could not be opened; the window says so too
 *   "session-changed" ()
 */
#pragma once

#include "app/sweep/sweep-view.h"
#include "app/window/notices.h"
#include "app/window/opening.h"
#include "pva/base/loader.h"
#include "reports/report-view.h"

#define TS_TYPE_WINDOW (ts_window_get_type())
G_DECLARE_FINAL_TYPE(TsWindow, ts_window, TS, WINDOW, AdwApplicationWindow)

/* Without its actions: see ts_application_new_window(). */
TsWindow *ts_window_new(GtkApplication *application, gboolean is_interactive);

/* Opens on the loader thread. What is on screen stays until that has worked. `other` and `page` may be NULL. */
void ts_window_open(TsWindow *self, const char *location, const char *other, const char *page);
void ts_window_open_demo(TsWindow *self, const char *page);
/* Opens another report for one side, and keeps the other side and the page. */
void ts_window_open_side(TsWindow *self, guint side, const char *location);
/* Shows reports that are open already. With a NULL `a`, the start page. */
void ts_window_show(TsWindow *self, PvaReport *a, PvaReport *b, const char *page);
/* Makes report A of B, and B of A. */
void ts_window_swap(TsWindow *self);
/* Builds the pages again, for the same reports, and keeps the view. */
void ts_window_refresh(TsWindow *self);
/* Opens new runs of the reports on screen, and keeps the view. Takes `opening`. */
void ts_window_reopen(TsWindow *self, TsOpening *opening);

/* Runs a job under a name in the status bar, where it can be cancelled. Takes `question`; the receiver is the window.
 */
void ts_window_run_task(TsWindow *self, const char *name, const PvaJob *job, gpointer question);
/* A job of ts_window_run_task() calls this when it delivers. */
void ts_window_end_task(TsWindow *self);

/* NULL on the start page and for a sweep. */
TsSession *ts_window_get_session(TsWindow *self);
/* NULL unless a sweep is on screen. */
TsSweepView *ts_window_get_shown_sweep(TsWindow *self);
TsNotices *ts_window_get_notices(TsWindow *self);
GtkPopoverMenu *ts_window_get_export_menu(TsWindow *self);
/* Turns one of the window's own actions on or off. */
void ts_window_enable(TsWindow *self, const char *action, gboolean is_enabled);
