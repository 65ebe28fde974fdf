/* While GTK reads its style sheets, another processor loads the fonts and icons that the first frame needs. */
#pragma once

#include <glib.h>

/* Until ts_warm_up_finish(), the default font map belongs to that thread: nothing else may lay out text. */
GThread *ts_warm_up_start(void);
/* Call once the application has added its icons, which makes GTK forget the theme that it has read. */
void ts_warm_up_finish(GThread *thread);
