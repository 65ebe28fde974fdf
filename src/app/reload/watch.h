/* Watches the files of a window's reports, and offers to reload once a rerun has finished writing them.
 * Adds the actions "win.reload" and "win.compare-rerun". */
#pragma once

#include "app/window/notices.h"
#include "app/window/window.h"

typedef struct TsWatch TsWatch;

/* The window frees it, as it is disposed of. */
TsWatch *ts_watch_new(TsWindow *window, TsNotices *notices);
void ts_watch_free(TsWatch *watch);
