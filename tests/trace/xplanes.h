/* Writes small xplane.pb files. */
#pragma once

#include <glib.h>

/* A host that launches two kernels in a marked step, and GPU 3, where they take from 10 to 12 and from 20 to 25 µs.
 * Its lines count from `start`, in nanoseconds since 1970. */
GByteArray *small_xplane(guint64 start);
