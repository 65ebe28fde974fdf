/* For window tests of what happens in its own time: connections, dialogs and timers. */
#pragma once

#include "support/gui.h"

/* Runs the main loop until `condition` holds, and fails the test if that takes two minutes. */
#define WAIT_UNTIL(condition)                                                                                          \
  for (gint64 deadline = g_get_monotonic_time() + (gint64)120 * G_USEC_PER_SEC; !(condition);                          \
       g_main_context_iteration(NULL, FALSE) ? (void)0 : g_usleep(2000))                                               \
    if (g_get_monotonic_time() > deadline)                                                                             \
  g_error("%s: waited in vain for %s", G_STRLOC, #condition)

static inline void test_press(gpointer ancestor, const char *label) {
  g_signal_emit_by_name(test_find_named(ancestor, GTK_TYPE_BUTTON, label), "clicked");
}
