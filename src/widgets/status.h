/* What stands in place of a page, a chart or a table that has nothing to show: the platform's status page, which is
 * compact where there is little room. If the message names an option that records what is missing, the whole setting
 * is offered to copy. */
#pragma once

#include <adwaita.h>

#define TS_TYPE_STATUS (ts_status_get_type())
G_DECLARE_FINAL_TYPE(TsStatus, ts_status, TS, STATUS, GtkWidget)

/* `message` is plain text. That of a failure can be copied. */
GtkWidget *ts_status_new(const char *message, gboolean is_failure);
const char *ts_status_get_message(TsStatus *self);
