/* The strips under the header: the reports' warnings as they come, and offers. Each can be dismissed. */
#pragma once

#include "reports/session.h"

#define TS_TYPE_NOTICES (ts_notices_get_type())
G_DECLARE_FINAL_TYPE(TsNotices, ts_notices, TS, NOTICES, GtkBox)

TsNotices *ts_notices_new(void);
/* Removes every strip, and shows this session's warnings from now on. `session` may be NULL. */
void ts_notices_follow(TsNotices *self, TsSession *session);
/* Adds a strip with a control, which may be NULL. One with the same text is replaced. */
void ts_notices_offer(TsNotices *self, const char *text, GtkWidget *control);
/* Removes the strip with this text, if it is there. */
void ts_notices_withdraw(TsNotices *self, const char *text);
