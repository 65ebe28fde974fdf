/* Asks for the location of one report, or of two to compare, typed or browsed for, and opens them. */
#pragma once

#include "app/window/window.h"

void ts_location_dialog_show(TsWindow *window, guint n_reports);
