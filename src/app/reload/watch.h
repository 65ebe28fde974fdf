/* Watches the files of a window's reports, and offers to reload once a rerun has finished writing them.
 * Adds the actions "win.reload" and "win.compare-rerun". */
#pragma once

#include "app/window/window.h"

void ts_window_watch_files(TsWindow *window);
