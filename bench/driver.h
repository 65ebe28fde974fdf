/* The real window at 1920x1080, with a stopwatch on the GTK thread. */
#pragma once

#include "app/window/window.h"
#include "measure.h"
#include "widgets/chart/viewport.h"

/* Opens the display. The window is not yet presented. */
TsWindow *driver_open(void);
/* Runs the main loop until one more frame has been painted. */
void driver_frame(void);
/* Runs it until nothing is loading and all is drawn. Returns how long it took until the frame that showed that. */
gint64 driver_settle(void);
/* Only until the page in view is whole, while prefetching goes on. */
void driver_await_page(void);

/* All the time that the GTK thread has spent outside poll(). */
gint64 driver_busy(void);
/* The longest stretch of that time since the last call. */
gint64 driver_take_stall(void);

/* The widgets of a type that are on screen inside `ancestor`, with a reference each. */
GPtrArray *driver_find(gpointer ancestor, GType type);
