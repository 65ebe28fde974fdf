/* Says which reports a window shows. */
#pragma once

#include "reports/session.h"

/* These two take NULL for the start page. */
char *ts_sources_describe(TsSession *session);
GtkWidget *ts_sources_make_title(TsSession *session);
/* For a comparison: both full paths, with buttons to swap them and to close one. */
GtkWidget *ts_sources_make_bar(TsSession *session);
/* For a sweep: its folder's name, and that with the path. */
char *ts_sources_describe_folder(const char *location);
GtkWidget *ts_sources_make_folder_title(const char *location);
