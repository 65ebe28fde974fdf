/* Writes a file that the user asked for. It gets its name only once it is complete, so a failure leaves an existing
 * file whole and no part of a new one. The error names the file and the cause. */
#pragma once

#include "pva/base/basics.h"

typedef gboolean (*PvaWriter)(GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error);

/* Refuses to write the file at `path`, under any name, until its owner is released. Safe from any thread. */
void pva_output_protect(gconstpointer owner, const char *path);
void pva_output_release(gconstpointer owner);

gboolean pva_write_file(GFile *file, PvaWriter writer, gpointer data, GCancellable *cancellable, GError **error);
gboolean pva_write_bytes(GFile *file, GBytes *bytes, GError **error);
