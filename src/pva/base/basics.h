/* What every part of the core shares: the two "absent" values, the limits and the error domain. */
#pragma once

#include <gio/gio.h>
#include <glib/gi18n.h>

/* A figure that the report does not hold. Missing is never zero. */
#define PVA_MISSING G_MININT64
/* An id that points at nothing. */
#define PVA_NONE G_MAXUINT32

#define PVA_MAX_IPUS 1024
#define PVA_MAX_DEVICES 65536 /* of those without tiles */
#define PVA_MAX_NESTING 1000
#define PVA_MAX_STRING_BYTES ((gsize)256 << 20)
#define PVA_MAX_INFLATION 1000

#define PVA_ERROR (pva_error_quark())
GQuark pva_error_quark(void);

/* Cancellation is G_IO_ERROR_CANCELLED. Every message names the cause and, where there is one, the way out. */
typedef enum {
  PVA_ERROR_UNREADABLE,   /* absent, forbidden or failing */
  PVA_ERROR_NOT_A_REPORT, /* readable, but something else, or empty */
  PVA_ERROR_DAMAGED,
  PVA_ERROR_NOT_RECORDED, /* a sound report that lacks this data; the message says how to record it */
  PVA_ERROR_CHANGED,      /* rewritten since it was opened */
  PVA_ERROR_LIMIT,
  PVA_ERROR_USAGE,        /* the question is wrong, such as a tile out of range */
  PVA_ERROR_DISCONNECTED, /* the connection to the report's host is lost */
} PvaError;

/* Sets `error` and returns FALSE. */
gboolean pva_fail(GError **error, PvaError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A sum in which a missing term counts for nothing; missing when both are. Saturates on absurd figures. */
static inline gint64 pva_add(gint64 a, gint64 b) {
  gint64 sum;
  if (a == PVA_MISSING || b == PVA_MISSING)
    return a == PVA_MISSING ? b : a;
  if (__builtin_add_overflow(a, b, &sum) || sum == PVA_MISSING)
    return a < 0 ? -G_MAXINT64 : G_MAXINT64;
  return sum;
}

/* a + b; missing when either is. Saturates. */
static inline gint64 pva_add_known(gint64 a, gint64 b) {
  return a == PVA_MISSING || b == PVA_MISSING ? PVA_MISSING : pva_add(a, b);
}

/* A lower bound for a sum of figures that cannot be negative. It is missing, and not 0, when one is and the other is 0.
 */
static inline gint64 pva_add_bounded(gint64 a, gint64 b) {
  gint64 sum = pva_add(a, b);
  return sum == 0 ? pva_add_known(a, b) : sum;
}

/* a - b; missing when either is. */
static inline gint64 pva_subtract(gint64 a, gint64 b) {
  return a == PVA_MISSING || b == PVA_MISSING ? PVA_MISSING : pva_add(a, -b);
}

/* a * b; missing when either is. Saturates. */
static inline gint64 pva_multiply(gint64 a, gint64 b) {
  gint64 product;
  if (a == PVA_MISSING || b == PVA_MISSING)
    return PVA_MISSING;
  if (__builtin_mul_overflow(a, b, &product) || product == PVA_MISSING)
    return (a < 0) != (b < 0) ? -G_MAXINT64 : G_MAXINT64;
  return product;
}

/* For comparison functions: -1, 0 or 1. */
#define PVA_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A new array of `n` missing figures. */
gint64 *pva_missing_new(gsize n);
/* A new array of `n` times PVA_NONE. */
guint32 *pva_nones_new(gsize n);

/* Whether a size or a count from a file can be believed. Readers let no other through, so that a few thousand of them
 * can be added without overflow. */
static inline gboolean pva_is_plausible(gint64 value) {
  return value >= 0 && value < (gint64)1 << 50;
}
