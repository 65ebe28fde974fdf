/* The manual in a window: its topics and a search down the side. The application has one at most. */
#pragma once

#include <adwaita.h>

#include "app/help/manual.h"

#define TS_TYPE_HELP_WINDOW (ts_help_window_get_type())
G_DECLARE_FINAL_TYPE(TsHelpWindow, ts_help_window, TS, HELP_WINDOW, AdwWindow)

TsHelpWindow *ts_help_show(GtkApplication *application, TsHelpTarget target);
