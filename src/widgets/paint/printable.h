/* Makes text from a report safe to show. All text in charts, tables and labels goes through here. */
#pragma once

#include <glib.h>

/* Valid UTF-8 in which control characters, other than line breaks and tabs, are written out as "\x9b" or "\u202e".
 * Text longer than `max_bytes` is cut, and ends with "…". */
char *ts_printable(const char *text, gsize max_bytes);
