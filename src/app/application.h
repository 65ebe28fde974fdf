/* The application: what all windows share. Each launch is a process of its own. */
#pragma once

#include "app/window/window.h"

#define TS_TYPE_APPLICATION (ts_application_get_type())
G_DECLARE_FINAL_TYPE(TsApplication, ts_application, TS, APPLICATION, AdwApplication)

TsApplication *ts_application_new(void);
/* One that is not `is_interactive` loads only what its page needs, watches no files, and leaves the recent reports and
 * the saved size of the window alone. */
TsWindow *ts_application_new_window(GtkApplication *application, gboolean is_interactive);
