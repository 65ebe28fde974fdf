/* The tokens of HLO text. A function that fails keeps the first error in the scanner, with its line and column, and
 * returns FALSE or NULL. Space and comments before a token are skipped. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  const char *name; /* of the file, for messages */
  const char *text;
  const char *at;
  GString *token; /* the last text returned; valid until the next */
  GError *error;
  gsize length;
} HloScanner;

HloScanner hlo_scanner_start(const char *name, const char *text);
void hlo_scanner_clear(HloScanner *scanner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HloScanner, hlo_scanner_clear)

/* Notes how far it is. Fails when the thread's current GCancellable is cancelled. */
gboolean hlo_scan_advance(HloScanner *scanner);

/* Blames the next character. */
gboolean hlo_scan_fail(HloScanner *scanner, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean hlo_scan_fail_nesting(HloScanner *scanner);

/* The next character, which is NUL at the end. */
char hlo_scan_peek(HloScanner *scanner);
/* Takes this punctuation, or this whole word, if it comes next. Never fails. */
gboolean hlo_scan_take(HloScanner *scanner, const char *text);
gboolean hlo_scan_expect(HloScanner *scanner, const char *text);
/* The length of the name that `text` starts with. */
gsize hlo_name_length(const char *text);
/* A name, without any "%". `what` is for the error, such as "an opcode". */
const char *hlo_scan_name(HloScanner *scanner, const char *what);
/* A value as it is written, up to a space or a comma that is outside its brackets and strings. */
const char *hlo_scan_value(HloScanner *scanner);
/* A value, unquoted if it is a string. */
const char *hlo_scan_string(HloScanner *scanner);
/* The same for an instruction's attribute, which may have spaces: "s32[] 16", "mesh['x'=2] {'x'}". */
const char *hlo_scan_long_value(HloScanner *scanner);
/* The bracket that comes next, with all that it holds. */
const char *hlo_scan_group(HloScanner *scanner);
gboolean hlo_scan_is_at_shape(HloScanner *scanner);
/* A shape, in the form that hlo_shapes_get() takes. */
const char *hlo_scan_shape(HloScanner *scanner);
