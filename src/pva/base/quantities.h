/* Figures with units, as people type them. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  const char *suffix;
  double factor;
} PvaSuffix;

/* Decimal digits with an optional point, then one of `suffixes`, the last of which is "". */
gboolean pva_parse_quantity(const char *text, const PvaSuffix *suffixes, double *figure);
/* "600000", "600KiB", "80 GB". */
gboolean pva_parse_bytes(const char *text, gint64 *bytes);
