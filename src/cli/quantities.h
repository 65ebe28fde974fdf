/* Figures with units, as options take them. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  const char *suffix;
  double factor;
} TsSuffix;

/* Decimal digits with an optional point, then one of `suffixes`, the last of which is "". */
gboolean ts_parse_quantity(const char *text, const TsSuffix *suffixes, double *figure);
/* "600000", "600KiB", "80 GB". */
gboolean ts_parse_bytes(const char *text, gint64 *bytes);
