/* Reads JSON piece by piece, without building a tree or holding the file. The first failure sticks: all later calls
 * find nothing. */
#pragma once

#include "pva/base/string-pool.h"
#include "pva/io/file.h"

/* A value as it is written, valid until the scanner is used again. A string is without its quotes. */
typedef struct {
  char *text;
  gsize length;
  gboolean is_string;
} JsonValue;

typedef struct {
  PvaFile *file;
  GError *error;
  /* Private: */
  char *buffer;
  char *at;
  char *end; /* holds a NUL */
  gsize capacity;
  gint64 offset; /* of the buffer in the file */
  gboolean has_all;
} JsonScanner;

/* Borrows the file. The thread's current GCancellable interrupts the scanner. */
void json_scanner_init(JsonScanner *scanner, PvaFile *file);
void json_scanner_clear(JsonScanner *scanner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JsonScanner, json_scanner_clear)

/* Fails with the line and the column. Returns FALSE. */
gboolean json_fail(JsonScanner *scanner, PvaError code, const char *problem);
/* How much of the file has been read, from 0 to 1. */
double json_progress(const JsonScanner *scanner);

/* Whether this character is next; if so, it is passed. */
gboolean json_take(JsonScanner *scanner, char punctuation);
gboolean json_expect(JsonScanner *scanner, char punctuation);
/* In an array or an object that has been entered: moves to the next item, or past `closer` and returns FALSE. */
gboolean json_next(JsonScanner *scanner, char closer, guint n_read);
/* Any value, arrays and objects too, whose insides are not checked. */
JsonValue json_read(JsonScanner *scanner);

static inline gboolean json_is(JsonValue value, const char *text) {
  return value.length == strlen(text) && memcmp(value.text, text, strlen(text)) == 0;
}
guint32 json_intern(JsonValue value, PvaStrings *strings);
