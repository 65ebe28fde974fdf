/* The two encodings of lists of numbers in profile.pop: plain varints, and run-length groups of them. */
#pragma once

#include <glib.h>

void synth_blob_append(GByteArray *blob, guint64 value);

/* Both return a new blob. */
GByteArray *synth_blob_plain(const guint64 *values, gsize count);
GByteArray *synth_blob_rle(const guint64 *values, gsize count);
