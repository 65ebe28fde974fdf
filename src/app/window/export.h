/* The window's actions that save or copy what it shows. */
#pragma once

#include "app/window/window.h"

void ts_window_add_export_actions(TsWindow *window);
/* Saves the trace of the reports on screen as Chrome trace JSON, on the loader thread. */
void ts_window_save_trace(TsWindow *window, GFile *file);
