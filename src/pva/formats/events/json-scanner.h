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

/* For the next two. */
gboolean json_take_after_space(JsonScanner *scanner, char punctuation);
gboolean json_fail_to_find(JsonScanner *scanner, char punctuation);

/* Whether this character is next; if so, it is passed. */
static inline gboolean json_take(JsonScanner *scanner, char punctuation) {
  if (*scanner->at <= ' ' || scanner->error)
    return json_take_after_space(scanner, punctuation);
  gboolean is_next = *scanner->at == punctuation;
  scanner->at += is_next;
  return is_next;
}
static inline gboolean json_expect(JsonScanner *scanner, char punctuation) {
  return json_take(scanner, punctuation) || json_fail_to_find(scanner, punctuation);
}
/* In an array or an object that has been entered: moves to the next item, or past `closer` and returns FALSE. Chrome's
 * format allows a comma after the last. */
static inline gboolean json_next(JsonScanner *scanner, char closer, guint n_read) {
  return !json_take(scanner, closer) && (n_read == 0 || (json_expect(scanner, ',') && !json_take(scanner, closer))) &&
         !scanner->error;
}
/* Any value, arrays and objects too, whose insides are not checked. */
JsonValue json_read(JsonScanner *scanner);

static inline gboolean json_is(JsonValue value, const char *text) {
  return value.length == strlen(text) && memcmp(value.text, text, strlen(text)) == 0;
}

typedef struct {
  const char *text;
  guint32 length;
  guint32 id;
} JsonText;

/* A pool of strings, with those met lately at hand: a trace repeats the same few. Start from {strings}. */
typedef struct {
  PvaStrings *strings;
  JsonText recent[1024];
} JsonTexts;

/* The value's id in the pool. */
guint32 json_intern(JsonTexts *texts, JsonValue value);
