/* Fetches the rest of a window's remote reports once the page in view has what it needs, and shows how far that is.
 * When a connection is lost it says so, and offers to retry. It is hidden otherwise.
 * Emits "reconnected", upon which the window must ask its questions again and have the bar follow anew. */
#pragma once

#include "reports/session.h"

#define TS_TYPE_TRANSFER_BAR (ts_transfer_bar_get_type())
G_DECLARE_FINAL_TYPE(TsTransferBar, ts_transfer_bar, TS, TRANSFER_BAR, GtkBox)

TsTransferBar *ts_transfer_bar_new(void);
/* `session` may be NULL. */
void ts_transfer_bar_follow(TsTransferBar *self, TsSession *session);
