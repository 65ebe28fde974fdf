/* Shows what is being loaded, with Cancel, once that has taken a moment; and prefetches what other pages will need.
 * Emits "task-cancelled". */
#pragma once

#include "pva/base/loader.h"
#include "reports/session.h"

#define TS_TYPE_STATUS_BAR (ts_status_bar_get_type())
G_DECLARE_FINAL_TYPE(TsStatusBar, ts_status_bar, TS, STATUS_BAR, GtkBox)

TsStatusBar *ts_status_bar_new(void);
/* `session` may be NULL. Prefetching starts when the page in view has what it needs. */
void ts_status_bar_follow(TsStatusBar *self, TsSession *session, gboolean prefetches);
/* Names work of the window's own, such as opening, and where it is asked; both NULL when that is over. */
void ts_status_bar_set_task(TsStatusBar *self, const char *task, const PvaSlot *slot);
