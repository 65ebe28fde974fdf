/* The Preferences window. Its rows are bound to the settings; effects.h acts on them. */
#pragma once

#include <adwaita.h>

GtkWindow *ts_preferences_show(GtkWindow *parent);
