/* Synthetic Poplar reports: a pipelined transformer's training step, written in the real file formats.
 *
 * docs/synthetic-reports.md lists the settings. The generator shares no code with the readers, so that it can serve as
 * their oracle. */
#pragma once

#include <gio/gio.h>

/* The `PRAGMA application_id` of every generated profile.pop. */
#define SYNTH_APPLICATION_ID 0x54535359

/* Writes a report into `folder`, which is made if need be. `settings` is NULL or space-separated key=value pairs, such
 * as "preset=demo" or "ipus=2 tiles=64 layers=4 plant=oversized"; equal settings give equal bytes.
 *
 * Files get their names only once all are complete, profile.pop last. Bad settings give G_IO_ERROR_INVALID_ARGUMENT.
 * Blocks, and may be called from any thread. */
gboolean synth_write_report(const char *folder, const char *settings, GCancellable *cancellable, GError **error);
