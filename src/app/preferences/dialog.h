/* The Preferences window. Its rows are bound to the settings; apply.h puts them into effect. */
#pragma once

#include <adwaita.h>

void ts_preferences_show(GtkWindow *parent);
