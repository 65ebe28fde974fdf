/* Figures as text, for people. JSON and CSV hold the plain numbers instead. */
#pragma once

#include "pva/base/basics.h"

typedef enum {
  PVA_UNIT_TEXT,
  PVA_UNIT_ID, /* a number that names something: never grouped, summed or subtracted */
  PVA_UNIT_ADDRESS,
  PVA_UNIT_COUNT,
  PVA_UNIT_BYTES,
  PVA_UNIT_CYCLES,
  PVA_UNIT_NANOSECONDS,
  PVA_UNIT_HERTZ,
  PVA_UNIT_FLOPS,
  PVA_UNIT_FLOP_RATE, /* per second, as is the next */
  PVA_UNIT_BYTE_RATE,
  PVA_UNIT_DECIMAL, /* in millionths, as is the next */
  PVA_UNIT_RATIO,   /* shown as a percentage; see pva_ratio() */
} PvaUnit;

#define PVA_RATIO_ONE 1000000

/* part / whole as a PVA_UNIT_RATIO; missing when either is, or the whole is 0. */
gint64 pva_ratio(gint64 part, gint64 whole);

/* Whether figures in this unit can be added and subtracted. */
static inline gboolean pva_unit_is_quantity(PvaUnit unit) {
  return unit >= PVA_UNIT_COUNT;
}

static inline gboolean pva_unit_is_fraction(PvaUnit unit) {
  return unit >= PVA_UNIT_DECIMAL;
}
/* Whether its figures are quotients of others, of which less need not be better. */
static inline gboolean pva_unit_is_quotient(PvaUnit unit) {
  return unit >= PVA_UNIT_FLOP_RATE;
}

/* Whether two runs of the same program give the same figure. By the clock they do not. */
static inline gboolean pva_unit_is_repeatable(PvaUnit unit) {
  return unit != PVA_UNIT_NANOSECONDS;
}

/* For bytes or a time. The title of a column or an axis, marked with N_(): "Bytes", "Cycles" or "Time". */
const char *pva_unit_title(PvaUnit unit);
/* The same for a time that was measured and not estimated. */
const char *pva_unit_measured_title(PvaUnit unit);
/* Its name in a JSON key: "bytes", "cycles" or "nanoseconds". */
const char *pva_unit_key(PvaUnit unit);

typedef enum { PVA_BYTES_BINARY, PVA_BYTES_DECIMAL, PVA_BYTES_EXACT } PvaByteStyle;

/* How bytes are shortened from now on, in every thread: to KiB, to kB, or not at all. */
void pva_set_byte_style(PvaByteStyle style);
PvaByteStyle pva_byte_style(void);

/* Returned by value, so that `pva_short(unit, n).text` can be passed straight to printf. */
typedef struct {
  char text[80];
} PvaText;

/* Every digit: "32,772 B", "17,661,972". A missing figure is a dash in all of these. */
PvaText pva_exact(PvaUnit unit, gint64 value);
/* About three digits: "32.0 KiB", "17.7 M". */
PvaText pva_short(PvaUnit unit, gint64 value);
/* The same for a sentence, where a count needs its noun: "17.7 M cycles". */
PvaText pva_amount(PvaUnit unit, gint64 value);
/* The same with every digit of a count. */
PvaText pva_full_amount(PvaUnit unit, gint64 value);
/* As pva_short(), with a sign unless it is zero. */
PvaText pva_short_signed(PvaUnit unit, gint64 value);
/* "32,772 B (32.0 KiB)" where the short form helps; otherwise as pva_exact(). */
PvaText pva_full(PvaUnit unit, gint64 value);
/* As pva_exact(), or for bytes, a time or a frequency pva_short(), with a sign unless it is zero. */
PvaText pva_signed(PvaUnit unit, gint64 value);
/* A label on an axis whose ticks are `step` apart. The step alone chooses the unit, so all labels share it. */
PvaText pva_tick(PvaUnit unit, double value, double step);
