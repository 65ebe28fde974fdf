/* Reads a protocol buffer field by field. A profile can be gigabytes long, and protobuf-c would unpack it all at once.
 * The first failure sticks: all later calls find nothing. */
#pragma once

#include "pva/base/string-pool.h"
#include "pva/io/file.h"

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
  ProtoMessage buffered;
} ProtoScanner;

/* Start from {file}, which it borrows. The thread's current GCancellable interrupts the scanner. */
void proto_scanner_clear(ProtoScanner *scanner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProtoScanner, proto_scanner_clear)

static inline ProtoMessage proto_whole_file(const ProtoScanner *scanner) {
  return (ProtoMessage){0, pva_file_size(scanner->file)};
}
/* Moves past the message's next field, without reading what it holds. FALSE at the end. */
gboolean proto_next(ProtoScanner *scanner, ProtoMessage *message, ProtoField *field);
/* The last field with this number; all zero if there is none. */
ProtoField proto_find(ProtoScanner *scanner, ProtoMessage message, guint32 number);
char *proto_text(ProtoScanner *scanner, ProtoMessage text);
/* The id of a text among `strings`. */
guint32 proto_intern(ProtoScanner *scanner, ProtoMessage text, PvaStrings *strings);
