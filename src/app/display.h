/* Opens the display, choosing GTK's cairo renderer where OpenGL would be emulated (Xvfb, VNC, X forwarding): there it
 * is several times as fast. GSK_RENDERER overrides the choice. */
#pragma once

#include <glib.h>

/* Call before any thread starts, as it sets environment variables. FALSE when there is no display. */
gboolean ts_open_display(void);
