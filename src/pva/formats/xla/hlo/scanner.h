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
} HloScanner;

/* A copy of one of XLA's texts, with every line ending in "\n" alone, and with the no-break spaces of a paste and the
 * prefixes of a log turned into plain spaces. A terminal's colour codes are dropped. Lines and columns stay as
 * they looked. */
char *hlo_text_clean(const char *original);

HloScanner hlo_scanner_start(const char *name, const char *text);
void hlo_scanner_clear(HloScanner *scanner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HloScanner, hlo_scanner_clear)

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
/* An attribute's value as it is written, whatever brackets and strings it holds. */
const char *hlo_scan_value(HloScanner *scanner);
/* A value, unquoted if it is a string. */
const char *hlo_scan_string(HloScanner *scanner);
/* The bracket that comes next, with all that it holds. */
const char *hlo_scan_group(HloScanner *scanner);
/* A shape, in the form of shape.h. `layout`, unless NULL, gets an array's layout. */
const char *hlo_scan_shape(HloScanner *scanner, GString *layout);
