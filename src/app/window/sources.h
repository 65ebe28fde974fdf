/* Says which reports a window shows. */
#pragma once

#include "reports/session.h"

/* These two take NULL for the start page. */
char *ts_sources_describe(TsSession *session);
GtkWidget *ts_sources_make_title(TsSession *session);
/* For a comparison: both full paths, with buttons to swap them and to close one. */
GtkWidget *ts_sources_make_bar(TsSession *session);
/* A button that offers the other reports at the same place as one side's; NULL when there are none. */
GtkWidget *ts_sources_make_picker(TsSession *session, guint side, const char *label);
