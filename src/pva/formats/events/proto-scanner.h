/* Reads a protocol buffer field by field. A profile can be gigabytes long, and protobuf-c would unpack it all at once.
 * The first failure sticks: all later calls find nothing. */
#pragma once

#include "pva/base/string-pool.h"
#include "pva/io/file.h"

/* A key and a number take at most ten bytes each. So many zeros follow what is buffered. */
#define PROTO_MAX_FIELD_BYTES 20

enum { PROTO_VARINT = 0, PROTO_FIXED_64 = 1, PROTO_BYTES = 2, PROTO_FIXED_32 = 5 };

/* What is left of a message, as offsets in the file. */
typedef struct {
  gint64 at;
  gint64 end;
} ProtoMessage;

typedef struct {
  guint32 number;
  union {
    guint64 value; /* of a field that is a number */
    double real;
  };
  ProtoMessage inner; /* of one that is a message or a text; otherwise empty */
} ProtoField;

typedef struct {
  PvaFile *file;
  GError *error;
  /* Private: */
  guint8 *buffer;
  gsize capacity;
  ProtoMessage buffered; /* empty after a failure */
} ProtoScanner;

/* Start from {file}, which it borrows. The thread's current GCancellable interrupts the scanner. */
void proto_scanner_clear(ProtoScanner *scanner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProtoScanner, proto_scanner_clear)

static inline ProtoMessage proto_whole_file(const ProtoScanner *scanner) {
  return (ProtoMessage){0, pva_file_size(scanner->file)};
}
static inline guint64 proto_read_varint(const guint8 **at) {
  if (**at < 0x80)
    return *(*at)++;
  guint64 value = 0;
  for (guint shift = 0; shift < 64; shift += 7) {
    guint8 byte = *(*at)++;
    value |= (guint64)(byte & 0x7f) << shift;
    if (byte < 0x80)
      break;
  }
  return value;
}

/* A message's bytes if they are all buffered, and otherwise NULL. PROTO_MAX_FIELD_BYTES may be read past them. */
static inline const guint8 *proto_peek(const ProtoScanner *scanner, ProtoMessage message) {
  return message.at < message.end && message.at >= scanner->buffered.at && message.end <= scanner->buffered.end
             ? scanner->buffer + (message.at - scanner->buffered.at)
             : NULL;
}

gboolean proto_next_of_any_kind(ProtoScanner *scanner, ProtoMessage *message, ProtoField *field);

/* Moves past the message's next field, without reading what it holds. FALSE at the end. Nearly every field is buffered,
 * sound, has a number below 16, and is a varint or has a length; those take no call. */
G_ALWAYS_INLINE static inline gboolean proto_next(ProtoScanner *scanner, ProtoMessage *message, ProtoField *field) {
  if (message->at >= message->end)
    return FALSE;
  if (message->at < scanner->buffered.at || message->at + PROTO_MAX_FIELD_BYTES > scanner->buffered.end)
    return proto_next_of_any_kind(scanner, message, field);
  const guint8 *start = scanner->buffer + (message->at - scanner->buffered.at);
  const guint8 *at = start + 1;
  guint64 value = proto_read_varint(&at);
  gint64 after = message->at + (at - start);
  guint64 length = (*start & 7) == PROTO_BYTES ? value : 0;
  gboolean is_usual = *start >= 8 && *start < 0x80 && ((*start & 7) == PROTO_VARINT || (*start & 7) == PROTO_BYTES);
  if (!is_usual || after > message->end || length > (guint64)(message->end - after))
    return proto_next_of_any_kind(scanner, message, field);
  message->at = after + (gint64)length;
  *field = (ProtoField){*start >> 3, {value}, {after, message->at}};
  return TRUE;
}

/* The last field with this number; all zero if there is none. */
ProtoField proto_find(ProtoScanner *scanner, ProtoMessage message, guint32 number);
char *proto_text(ProtoScanner *scanner, ProtoMessage text);
/* The id of a text among `strings`. */
guint32 proto_intern(ProtoScanner *scanner, ProtoMessage text, PvaStrings *strings);
