/* Whether a debug.cbor was written for a profile. Neither names the other, so this looks at the contexts that the
 * profile's programs and compute sets point at. */
#pragma once

#include "pva/model/debug/debug.h"

/* Fails, saying why, if `debug` is of another program. `is_whole` says that no context is missing from it.
 * `max_rows` limits the programs and the compute sets that are looked at; -1 is all. */
gboolean pop_debug_check_match(PvaReport *report, const PvaDebug *debug, const char *file_name, gboolean is_whole,
                               int max_rows, GError **error);
