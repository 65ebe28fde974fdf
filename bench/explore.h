/* Works the page that is in view as a user would, knowing nothing of it but its widgets. */
#pragma once

#include "driver.h"

/* Called in each state that a tab or a drop-down's entry leads to. `state` is "PAGE" or "PAGE, LABEL". */
typedef void (*StateFunc)(TsWindow *window, const char *state);

/* Prints "stall/STATE" and "wait/STATE" for getting there. Leaves the page as it was. */
void explore_states(TsWindow *window, const char *page, StateFunc func);
/* Clicks each chart, and sorts, filters and selects in each table, that it has not met yet. Prints stalls and waits. */
void explore_controls(TsWindow *window, const char *state);
/* Zooms each chart that it has not met yet all the way in and out, panning as it goes. Prints "frame/…", the 99th
 * percentile of the GTK thread's work for a frame, and "median-frame/…". */
void explore_charts(TsWindow *window, const char *state);
/* What GTK and the display alone take for a frame: the window's content becomes one rectangle, painted with cairo. */
void explore_plain_area(TsWindow *window);
