/* Makes the preferences that concern the whole program take effect, now and whenever they change. */
#pragma once

#include <adwaita.h>

/* Also adds the application's actions "text-larger", "text-smaller", "text-normal" and "clear-cache". */
void ts_preferences_apply(GtkApplication *application);
/* Those that reading a report depends on, which can begin before GTK has started. */
void ts_preferences_apply_to_reading(void);
