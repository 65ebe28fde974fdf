/* The user's preferences. The keys are in data/org.tilescope.Tilescope.gschema.xml. */
#pragma once

#include <gio/gio.h>

/* One object for the whole program, which belongs to this module. */
GSettings *ts_settings(void);
/* Whether a string key has this value. */
gboolean ts_settings_is(const char *key, const char *value);
