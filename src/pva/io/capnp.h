/* Reads one unpacked Cap'n Proto message in memory. Every pointer is checked against its segment, and the words visited
 * are limited to a multiple of the size. After the first fault, everything reads as empty and `fault` says why. */
#pragma once

#include "pva/io/file.h"

typedef struct {
  const guint8 *words;
  guint32 n_words;
} CapnpSegment;

typedef struct {
  CapnpSegment *segments;
  guint32 n_segments;
  gint64 words_left;
  guint8 *bytes; /* those that capnp_read() has read */
  gint64 length;
  const char *fault; /* translated; NULL while the message is sound */
} CapnpMessage;

/* A struct, or a list of them. A list of pointers or of 64-bit numbers counts as one of structs with one such field
 * each. All zero is empty. */
typedef struct {
  guint32 segment;
  guint32 start; /* in words */
  guint16 n_data_words, n_pointers;
  guint32 length; /* of a list */
} CapnpObject;

/* Returns the root struct. `data` must outlive the message, which has to be cleared even after a fault. */
CapnpObject capnp_open(CapnpMessage *message, const guint8 *data, gsize length);
/* The same for a small message that starts at `offset` in a file and ends before `end`. */
CapnpObject capnp_read(CapnpMessage *message, PvaFile *file, gint64 offset, gint64 end);
void capnp_clear(CapnpMessage *message);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CapnpMessage, capnp_clear)
/* Keeps the first. */
void capnp_set_fault(CapnpMessage *message, const char *fault);

/* A little-endian field of `n_bytes` at a byte offset; 0 beyond the struct's data. */
guint64 capnp_number(const CapnpMessage *message, CapnpObject owner, guint offset, guint n_bytes);
/* These follow a struct's pointer. A null one, or a slot that the struct lacks, gives something empty. */
CapnpObject capnp_struct(CapnpMessage *message, CapnpObject owner, guint slot);
CapnpObject capnp_list(CapnpMessage *message, CapnpObject owner, guint slot);
/* Points into the message. Never NULL, and perhaps not UTF-8. */
const char *capnp_text(CapnpMessage *message, CapnpObject owner, guint slot);
/* `index` must be below the list's length. */
CapnpObject capnp_element(CapnpObject list, guint32 index);
