#include "pva/io/text-file.h"

#include "pva/io/file.h"

static const struct {
  const char *bytes;
  gsize length;
  const char *encoding;
} marks[] = {
    {"\xff\xfe\0\0", 4, "UTF-32LE"}, {"\0\0\xfe\xff", 4, "UTF-32BE"}, {"\xff\xfe", 2, "UTF-16LE"},
    {"\xfe\xff", 2, "UTF-16BE"},     {"\xef\xbb\xbf", 3, "UTF-8"},
};

char *pva_text_read(const char *path, gsize *length, GError **error) {
  g_autoptr(PvaFile) file = pva_file_open(path, error);
  return pva_text_decode(file ? pva_file_read_all(file, length, error) : NULL, length);
}

char *pva_text_decode(char *contents, gsize *length) {
  g_autofree char *bytes = contents;
  if (!bytes)
    return NULL;
  const char *encoding = "WINDOWS-1252";
  gsize skip = 0;
  for (guint i = 0; !skip && i < G_N_ELEMENTS(marks); i++)
    if (*length >= marks[i].length && memcmp(bytes, marks[i].bytes, marks[i].length) == 0) {
      encoding = marks[i].encoding;
      skip = marks[i].length;
    }
  if (!skip && g_utf8_validate_len(bytes, *length, NULL))
    return g_steal_pointer(&bytes);
  char *text = g_convert(bytes + skip, *length - skip, "UTF-8", encoding, NULL, NULL, NULL);
  if (!text)
    text = g_utf8_make_valid(bytes + skip, *length - skip);
  *length = strlen(text);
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
