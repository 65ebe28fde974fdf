/* Rules that hold for every widget, GTK's own included: a label shows only printable text, and a popover that leaves
 * the screen is closed. */
#pragma once

void ts_watch_all_widgets(void);
