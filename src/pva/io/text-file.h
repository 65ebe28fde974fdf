/* Text files as people save them. */
#pragma once

#include "pva/base/basics.h"

/* The whole file as UTF-8 without a byte-order mark, followed by a NUL that `length` does not count. UTF-16 and UTF-32
 * with a mark are converted, and anything else that is not UTF-8 is taken as Windows-1252. */
char *pva_text_read(const char *path, gsize *length, GError **error);
/* The same from bytes that are followed by a NUL, which it takes. NULL stays NULL. */
char *pva_text_decode(char *contents, gsize *length);
/* The line and the column, both from 1, of a byte of `text`. */
void pva_text_locate(const char *text, gsize offset, guint *line, guint *column);
