#include "pva/base/units.h"

#include <locale.h>
#include <math.h>

typedef struct {
  double factor;
  const char *suffixes[7];
} Scale;

static const Scale scales[] = {
    [PVA_UNIT_COUNT] = {1000, {"", " k", " M", " G", " T", " P", " E"}},
    [PVA_UNIT_BYTES] = {1024, {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"}},
    [PVA_UNIT_CYCLES] = {1000, {"", " k", " M", " G", " T", " P", " E"}},
    [PVA_UNIT_NANOSECONDS] = {1000, {" ns", " µs", " ms", " s"}},
    [PVA_UNIT_HERTZ] = {1000, {" Hz", " kHz", " MHz", " GHz"}},
    [PVA_UNIT_FLOPS] = {1000, {"", " k", " M", " G", " T", " P", " E"}},
    [PVA_UNIT_FLOP_RATE] = {1000, {" FLOP/s", " kFLOP/s", " MFLOP/s", " GFLOP/s", " TFLOP/s", " PFLOP/s", " EFLOP/s"}},
    [PVA_UNIT_BYTE_RATE] = {1000, {" B/s", " kB/s", " MB/s", " GB/s", " TB/s", " PB/s", " EB/s"}},
    [PVA_UNIT_RATIO] = {0},
};

static int byte_style;

void pva_set_byte_style(PvaByteStyle style) {
  g_atomic_int_set(&byte_style, style);
}

PvaByteStyle pva_byte_style(void) {
  return g_atomic_int_get(&byte_style);
}

static const Scale *scale_of(PvaUnit unit) {
  static const Scale decimal_bytes = {1000, {" B", " kB", " MB", " GB", " TB", " PB", " EB"}};
  static const Scale exact_bytes = {0, {" B"}};
  PvaByteStyle style = unit == PVA_UNIT_BYTES ? pva_byte_style() : PVA_BYTES_BINARY;
  return style == PVA_BYTES_DECIMAL ? &decimal_bytes : style == PVA_BYTES_EXACT ? &exact_bytes : &scales[unit];
}

static PvaText print(const char *format, ...) G_GNUC_PRINTF(1, 2);
static PvaText print(const char *format, ...) {
  PvaText out;
  va_list args;
  va_start(args, format);
  g_vsnprintf(out.text, sizeof out.text, format, args);
  va_end(args);
  return out;
}

/* The C locale has no separator, and nobody can read eleven digits without one. */
static PvaText grouped(gint64 value, const char *suffix) {
  const struct lconv *locale = localeconv();
  const char *separator = *locale->thousands_sep ? locale->thousands_sep : *locale->decimal_point == ',' ? "." : ",";
  PvaText digits = print("%" G_GINT64_FORMAT, ABS(value));
  PvaText out = print("%s", value < 0 ? "−" : "");
  for (const char *digit = digits.text; *digit; digit++) {
    g_strlcat(out.text, (char[]){*digit, 0}, sizeof out.text);
    if (digit[1] && strlen(digit + 1) % 3 == 0)
      g_strlcat(out.text, separator, sizeof out.text);
  }
  g_strlcat(out.text, suffix, sizeof out.text);
  return out;
}

/* Which suffix suits `value`; `divisor` gets its size. */
static int magnitude(const Scale *scale, double value, double *divisor) {
  int power = 0;
  *divisor = 1;
  while (scale->factor && power < 6 && scale->suffixes[power + 1] && fabs(value) >= *divisor * scale->factor) {
    *divisor *= scale->factor;
    power++;
  }
  return power;
}

static PvaText decimal(double value, int decimals, const char *suffix) {
  return print("%s%.*f%s", value < 0 ? "−" : "", decimals, fabs(value), suffix);
}

gint64 pva_ratio(gint64 part, gint64 whole) {
  if (part == PVA_MISSING || whole == PVA_MISSING || whole == 0)
    return PVA_MISSING;
  return llround(CLAMP((double)part / (double)whole * PVA_RATIO_ONE, -1e18, 1e18));
}

PvaText pva_exact(PvaUnit unit, gint64 value) {
  if (value == PVA_MISSING)
    return print("—");
  switch (unit) {
  case PVA_UNIT_TEXT:
  case PVA_UNIT_ID:
    return print("%" G_GINT64_FORMAT, value);
  case PVA_UNIT_ADDRESS:
    return print("0x%05" G_GINT64_MODIFIER "x", value);
  case PVA_UNIT_FLOP_RATE: /* a measured rate has no more digits that mean anything */
  case PVA_UNIT_BYTE_RATE:
    return ABS(value) < 1000 ? grouped(value, scales[unit].suffixes[0]) : pva_short(unit, value);
  case PVA_UNIT_DECIMAL:
    return decimal((double)value / PVA_RATIO_ONE, 2, "");
  case PVA_UNIT_RATIO:
    return value > 0 && value < 500 ? print("<%.1f%%", 0.1) : decimal(value * 100.0 / PVA_RATIO_ONE, 1, "%");
  default:
    return grouped(value, scales[unit].suffixes[0]);
  }
}

PvaText pva_short(PvaUnit unit, gint64 value) {
  double divisor;
  const Scale *scale = scale_of(unit);
  int power = value == PVA_MISSING ? 0 : magnitude(scale, value, &divisor);
  if (power == 0)
    return pva_exact(unit, value);
  double scaled = value / divisor;
  return decimal(scaled, fabs(scaled) < 10 ? 2 : fabs(scaled) < 100 ? 1 : 0, scale->suffixes[power]);
}

static PvaText with_noun(PvaText figure, PvaUnit unit, gint64 value) {
  return unit == PVA_UNIT_CYCLES ? print(ngettext("%s cycle", "%s cycles", (gulong)value), figure.text) : figure;
}

PvaText pva_amount(PvaUnit unit, gint64 value) {
  return with_noun(pva_short(unit, value), unit, value);
}

PvaText pva_full_amount(PvaUnit unit, gint64 value) {
  return with_noun(pva_full(unit, value), unit, value);
}

PvaText pva_short_signed(PvaUnit unit, gint64 value) {
  if (value == 0 || value == PVA_MISSING)
    return pva_short(unit, value);
  return print("%s%s", value > 0 ? "+" : "−", pva_short(unit, ABS(value)).text);
}

static const struct {
  const char *key, *title, *measured_title;
} names[] = {
    [PVA_UNIT_BYTES] = {"bytes", N_("Bytes")},
    [PVA_UNIT_CYCLES] = {"cycles", N_("Cycles"), N_("Measured cycles")},
    [PVA_UNIT_NANOSECONDS] = {"nanoseconds", N_("Time"), N_("Measured time")},
};

const char *pva_unit_title(PvaUnit unit) {
  return names[unit].title;
}

const char *pva_unit_measured_title(PvaUnit unit) {
  return names[unit].measured_title;
}

const char *pva_unit_key(PvaUnit unit) {
  return names[unit].key;
}

PvaText pva_full(PvaUnit unit, gint64 value) {
  if (unit == PVA_UNIT_NANOSECONDS || unit == PVA_UNIT_HERTZ)
    return pva_short(unit, value);
  if (unit != PVA_UNIT_BYTES || value == PVA_MISSING || ABS(value) < 10240 || pva_byte_style() == PVA_BYTES_EXACT)
    return pva_exact(unit, value);
  return print("%s (%s)", pva_exact(unit, value).text, pva_short(unit, value).text);
}

PvaText pva_signed(PvaUnit unit, gint64 value) {
  gboolean is_short = unit == PVA_UNIT_BYTES || unit == PVA_UNIT_NANOSECONDS || unit == PVA_UNIT_HERTZ;
  return print("%s%s", value > 0 ? "+" : "", (is_short ? pva_short : pva_exact)(unit, value).text);
}

PvaText pva_tick(PvaUnit unit, double value, double step) {
  /* An axis has no room for eight digits, even where bytes are to be exact. */
  const Scale *scale = pva_byte_style() == PVA_BYTES_EXACT && step > 1 << 18 ? &scales[unit] : scale_of(unit);
  double divisor;
  /* Steps of 200 µs read as 0.2 ms, and of 100 k as 0.1 M. Small counts need no prefix. */
  gboolean is_count = scale->factor && !*scale->suffixes[0];
  int power = magnitude(scale, step * (is_count ? 10 : scale->factor == 1000 ? 5 : 1), &divisor);
  if (power == 0 || (is_count && step < 1e4))
    return pva_exact(unit, llround(CLAMP(value, -9e18, 9e18)));
  if (value == 0)
    return print("0");
  gint64 tenths = llround(CLAMP(value / divisor * 10, -9e18, 9e18));
  if (step >= divisor)
    return grouped(tenths / 10, scale->suffixes[power]);
  PvaText fraction = print("%s%d%s", localeconv()->decimal_point, (int)(ABS(tenths) % 10), scale->suffixes[power]);
  return print("%s%s", tenths < 0 ? "−" : "", grouped(ABS(tenths) / 10, fraction.text).text);
}
