#include "pva/base/quantities.h"

gboolean pva_parse_quantity(const char *text, const PvaSuffix *suffixes, double *figure) {
  g_autofree char *digits = g_strndup(text, strspn(text, "0123456789."));
  char *end;
  *figure = g_ascii_strtod(digits, &end);
  if (end == digits || *end)
    return FALSE;
  const char *rest = text + strlen(digits);
  rest += strspn(rest, " ");
  while (*suffixes->suffix && !g_str_equal(rest, suffixes->suffix))
    suffixes++;
  *figure *= suffixes->factor;
  return g_str_equal(rest, suffixes->suffix) && *figure < 0x1p62;
}

gboolean pva_parse_bytes(const char *text, gint64 *bytes) {
  static const PvaSuffix suffixes[] = {{"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}, {"kB", 1e3},
                                       {"MB", 1e6},     {"GB", 1e9},     {"TB", 1e12},    {"B", 1},        {"", 1}};
  double figure;
  if (!pva_parse_quantity(text, suffixes, &figure))
    return FALSE;
  *bytes = (gint64)figure;
  return TRUE;
}
