#include "widgets/paint/printable.h"

#include "pva/base/table-text.h"

char *ts_printable(const char *text, gsize max_bytes) {
  gsize length = strnlen(text, max_bytes);
  while (length > 0 && (text[length] & 0xc0) == 0x80)
    length--;
  g_autofree char *start = g_strndup(text, length);
  GString *out = g_string_sized_new(length);
  for (const char *rest = start; *rest;) {
    g_autofree char *line = g_strndup(rest, strcspn(rest, "\n\r\t"));
    pva_append_printable(out, line);
    rest += strlen(line);
    if (*rest)
      g_string_append_c(out, *rest++);
  }
  return g_string_free(g_string_append(out, text[length] ? "…" : ""), FALSE);
}
