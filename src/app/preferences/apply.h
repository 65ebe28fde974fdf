/* Makes the preferences that concern the whole program take effect, now and whenever they change. */
#pragma once

#include <adwaita.h>

/* Also adds the application's actions "text-larger", "text-smaller", "text-normal" and "clear-cache". */
void ts_preferences_apply(GtkApplication *application);
