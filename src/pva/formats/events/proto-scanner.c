#include "pva/formats/events/proto-scanner.h"

#include "pva/base/units.h"

#define BUFFER_BYTES ((gsize)128 << 10)

void proto_scanner_clear(ProtoScanner *scanner) {
  g_free(scanner->buffer);
  g_clear_error(&scanner->error);
}

static gboolean fail(ProtoScanner *scanner, gint64 at, gboolean is_cut_off) {
  scanner->buffered = (ProtoMessage){0};
  return pva_fail(&scanner->error, PVA_ERROR_DAMAGED,
                  is_cut_off ? _("The profile “%s” is cut off, so it cannot be read from byte %s on. Copy it again, or "
                                 "let the profiler finish.")
                             : _("The profile “%s” is damaged, and cannot be read from byte %s on."),
                  pva_file_name(scanner->file), pva_exact(PVA_UNIT_COUNT, at).text);
}

static guint8 *refill(ProtoScanner *scanner, ProtoMessage wanted) {
  gsize length = MAX((gsize)(wanted.end - wanted.at), BUFFER_BYTES);
  scanner->buffered = (ProtoMessage){0};
  if (g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), &scanner->error))
    return NULL;
  if (length > PVA_MAX_STRING_BYTES) {
    pva_fail(&scanner->error, PVA_ERROR_LIMIT, _("“%s” holds a text that is longer than 256 MB."),
             pva_file_name(scanner->file));
    return NULL;
  }
  if (length > scanner->capacity)
    scanner->buffer = g_realloc(scanner->buffer, (scanner->capacity = length) + PROTO_MAX_FIELD_BYTES);
  gssize got = pva_file_read(scanner->file, wanted.at, scanner->buffer, length, &scanner->error);
  if (got < 0 || (got < wanted.end - wanted.at && !fail(scanner, wanted.at, TRUE)))
    return NULL;
  memset(scanner->buffer + got, 0, PROTO_MAX_FIELD_BYTES);
  scanner->buffered = (ProtoMessage){wanted.at, wanted.at + got};
  return scanner->buffer;
}

/* NULL on failure. */
static inline guint8 *load(ProtoScanner *scanner, ProtoMessage wanted) {
  if (scanner->error)
    return NULL;
  if (scanner->buffer && wanted.at >= scanner->buffered.at && wanted.end <= scanner->buffered.end)
    return scanner->buffer + (wanted.at - scanner->buffered.at);
  return refill(scanner, wanted);
}

gboolean proto_next_of_any_kind(ProtoScanner *scanner, ProtoMessage *message, ProtoField *field) {
  if (message->at >= message->end)
    return FALSE;
  const guint8 *start =
      load(scanner, (ProtoMessage){message->at, MIN(message->at + PROTO_MAX_FIELD_BYTES, message->end)});
  const guint8 *at = start;
  if (!start)
    return FALSE;
  guint64 key = proto_read_varint(&at);
  guint type = key & 7;
  *field = (ProtoField){key >> 3};
  if (type == PROTO_VARINT || type == PROTO_BYTES) {
    field->value = proto_read_varint(&at);
  } else if (type == PROTO_FIXED_64) {
    memcpy(&field->value, at, sizeof field->value);
    field->value = GUINT64_FROM_LE(field->value);
    at += sizeof field->value;
  } else if (type == PROTO_FIXED_32) {
    at += sizeof(guint32);
  } else {
    return fail(scanner, message->at, FALSE);
  }
  gint64 after = message->at + (at - start);
  guint64 length = type == PROTO_BYTES ? field->value : 0;
  if (field->number == 0 || after > message->end || length > (guint64)(message->end - after))
    return fail(scanner, message->at, field->number != 0 && message->end == pva_file_size(scanner->file));
  message->at = after + (gint64)length;
  field->inner = (ProtoMessage){after, message->at};
  return TRUE;
}

ProtoField proto_find(ProtoScanner *scanner, ProtoMessage message, guint32 number) {
  ProtoField found = {0};
  for (ProtoField field; proto_next(scanner, &message, &field);)
    found = field.number == number ? field : found;
  return found;
}

char *proto_text(ProtoScanner *scanner, ProtoMessage text) {
  const char *bytes = text.at < text.end ? (const char *)load(scanner, text) : NULL;
  return bytes ? g_utf8_make_valid(bytes, text.end - text.at) : g_strdup("");
}

guint32 proto_intern(ProtoScanner *scanner, ProtoMessage text, PvaStrings *strings) {
  char *bytes = text.at < text.end ? (char *)load(scanner, text) : NULL;
  if (!bytes)
    return 0;
  char saved = bytes[text.end - text.at];
  bytes[text.end - text.at] = 0;
  guint32 id = pva_strings_add(strings, bytes);
  bytes[text.end - text.at] = saved;
  return id;
}
