/* CBOR from a file, one token at a time, in constant memory. The first failure sticks: every later token is
 * POP_TOKEN_STOP, so that loops end by themselves and the caller looks at `status` once. */
#pragma once

#include "pva/io/file.h"

struct json_object;

typedef enum {
  POP_TOKEN_STOP,
  POP_TOKEN_END, /* of a map or an array */
  POP_TOKEN_MAP,
  POP_TOKEN_ARRAY,
  POP_TOKEN_TEXT,
  POP_TOKEN_BYTES,
  POP_TOKEN_UNSIGNED,
  POP_TOKEN_NEGATIVE, /* stands for -1 - number */
  POP_TOKEN_REAL,
  POP_TOKEN_BOOLEAN,
  POP_TOKEN_NULL,
  /* Never returned: */
  POP_TOKEN_TAG,
  POP_TOKEN_CHUNKS,
} PopToken;

typedef enum {
  POP_CBOR_OK,
  POP_CBOR_CUT_OFF,
  POP_CBOR_DAMAGED,
  POP_CBOR_TOO_DEEP,
  POP_CBOR_TOO_LONG,
  POP_CBOR_FAILED, /* see `error` */
} PopCborStatus;

typedef struct {
  /* The last token: */
  PopToken token;
  guint64 number;
  double real;
  const char *text; /* not terminated, and valid until the next token */
  gsize length;

  PopCborStatus status;
  GError *error;
  guint depth; /* how many maps and arrays are open */

  PvaFile *file;
  gint64 end; /* the file counts as cut off here */
  GCancellable *cancellable;
  guint8 *buffer;
  gsize capacity, position, filled;
  gint64 buffer_offset;
  GString *chunks;
  guint64 items_left[PVA_MAX_NESTING + 1]; /* by depth */
} PopCbor;

/* Borrows the file and the cancellable, which may be NULL. */
PopCbor *pop_cbor_new(PvaFile *file, gint64 offset, gsize buffer_bytes, GCancellable *cancellable);
void pop_cbor_free(PopCbor *cbor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PopCbor, pop_cbor_free)

PopToken pop_cbor_next(PopCbor *cbor);
/* Reads the next token, and returns FALSE if it ends the map or array, or the stream has stopped. */
static inline gboolean pop_cbor_more(PopCbor *cbor) {
  return pop_cbor_next(cbor) > POP_TOKEN_END;
}
/* If the last token opened a map or an array, passes over its contents. */
static inline void pop_cbor_skip(PopCbor *cbor) {
  if (cbor->token == POP_TOKEN_MAP || cbor->token == POP_TOKEN_ARRAY)
    for (guint depth = cbor->depth; cbor->depth >= depth && pop_cbor_next(cbor) != POP_TOKEN_STOP;) {
    }
}
/* Of the next token, in the file. */
static inline gint64 pop_cbor_offset(const PopCbor *cbor) {
  return cbor->buffer_offset + (gint64)cbor->position;
}
static inline gboolean pop_cbor_is(const PopCbor *cbor, const char *text) {
  return cbor->token == POP_TOKEN_TEXT && cbor->length == strlen(text) && memcmp(cbor->text, text, strlen(text)) == 0;
}
PopToken pop_cbor_stop(PopCbor *cbor, PopCborStatus status);
/* The value that the last token began. Values past the first `*budget` are left out. NULL is JSON's null. */
struct json_object *pop_cbor_to_json(PopCbor *cbor, guint *budget);
