#include "pva/io/text-file.h"

#define UTF8_MARK "\xef\xbb\xbf"

char *pva_text_read(const char *path, gsize *length, GError **error) {
  g_autoptr(PvaFile) file = pva_file_open(path, error);
  return file ? pva_text_read_file(file, length, error) : NULL;
}

char *pva_text_read_file(PvaFile *file, gsize *length, GError **error) {
  g_autofree char *bytes = pva_file_read_all(file, length, error);
  if (!bytes)
    return NULL;
  gboolean is_utf16 = g_str_has_prefix(bytes, "\xff\xfe") || g_str_has_prefix(bytes, "\xfe\xff");
  gsize skip = strncmp(bytes, UTF8_MARK, strlen(UTF8_MARK)) == 0 ? strlen(UTF8_MARK) : 0;
  char *text = is_utf16 ? g_convert(bytes, *length, "UTF-8", "UTF-16", NULL, NULL, NULL)
                        : g_utf8_make_valid(bytes + skip, *length - skip);
  if (text)
    *length = strlen(text);
  else
    pva_fail(error, PVA_ERROR_DAMAGED, _("“%s” starts as UTF-16 text, but is damaged or cut off. Copy it again."),
             pva_file_name(file));
  return text;
}

void pva_text_locate(const char *text, gsize offset, guint *line, guint *column) {
  *line = *column = 1;
  for (gsize i = 0; i < offset; i++) {
    gboolean starts_character = (text[i] & 0xc0) != 0x80;
    *line += text[i] == '\n';
    *column = text[i] == '\n' ? 1 : *column + starts_character;
  }
}
