/* The "win" actions behind a window's menus and buttons, and its handling of dropped files. */
#pragma once

#include "app/window/window.h"

void ts_window_add_actions(TsWindow *window);
