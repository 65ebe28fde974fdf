/* Text files as people save them. */
#pragma once

#include "pva/io/file.h"

/* The whole file as UTF-8 without a byte-order mark, followed by a NUL that `length` does not count. The file is UTF-8,
 * or UTF-16 with a mark. A byte that is not UTF-8 becomes U+FFFD. */
char *pva_text_read(const char *path, gsize *length, GError **error);
char *pva_text_read_file(PvaFile *file, gsize *length, GError **error);
/* The line and the column, both from 1, of a byte of `text`. */
void pva_text_locate(const char *text, gsize offset, guint *line, guint *column);
