#include "pva/formats/executable/message.h"

#define WORD 8
#define MAX_MESSAGE_BYTES (64 << 20)
#define VISITS_PER_BYTE 4

enum { STRUCT, LIST, FAR };
enum { ELEMENT_BYTE = 2, ELEMENT_WORD = 5, ELEMENT_STRUCT = 7 };

static guint64 little_endian(const guint8 *bytes, guint n_bytes) {
  guint64 value = 0;
  memcpy(&value, bytes, n_bytes);
  return GUINT64_FROM_LE(value);
}

static ExeObject damaged(ExeMessage *message) {
  message->is_damaged = TRUE;
  return (ExeObject){message};
}

static gboolean is_inside(const ExeMessage *message, guint64 segment, gint64 start, gint64 n_bytes) {
  return segment < message->n_segments && start >= message->starts[segment] &&
         n_bytes <= message->starts[segment + 1] - start;
}

/* `pointer` gives the kind and size of what lies at `start`. */
static ExeObject place(ExeMessage *message, guint32 segment, gint64 start, guint64 pointer) {
  ExeObject object = {message, segment, start, (pointer >> 32 & 0xffff) * WORD, pointer >> 48, 1};
  guint element = pointer >> 32 & 7;
  if ((pointer & 3) == LIST && element == ELEMENT_STRUCT && is_inside(message, segment, start, WORD)) {
    guint64 tag = little_endian(message->bytes + start, WORD);
    object = (ExeObject){message, segment, start + WORD, (tag >> 32 & 0xffff) * WORD, tag >> 48, (guint32)tag >> 2};
  } else if ((pointer & 3) == LIST && element >= ELEMENT_BYTE && element <= ELEMENT_WORD) {
    object = (ExeObject){message, segment, start, 1U << (element - ELEMENT_BYTE), 0, pointer >> 35};
  } else if ((pointer & 3) != STRUCT) {
    return damaged(message);
  }
  gint64 n_bytes = (object.data_bytes + (gint64)object.n_pointers * WORD) * object.count;
  message->budget_bytes -= MAX(n_bytes, object.count);
  return is_inside(message, segment, object.start, n_bytes) && message->budget_bytes >= 0 ? object : damaged(message);
}

static ExeObject follow(ExeMessage *message, guint32 segment, gint64 at) {
  guint64 pointer = little_endian(message->bytes + at, WORD);
  if ((pointer & 3) == FAR) {
    gboolean is_double = (pointer & 4) != 0;
    segment = pointer >> 32;
    at = segment < message->n_segments ? message->starts[segment] + (gint64)((guint32)pointer >> 3) * WORD : 0;
    if (!is_inside(message, segment, at, is_double ? 2 * WORD : WORD))
      return damaged(message);
    pointer = little_endian(message->bytes + at, WORD);
    if (is_double && ((pointer & 7) != FAR || pointer >> 32 >= message->n_segments))
      return damaged(message);
    if (is_double)
      return place(message, pointer >> 32, message->starts[pointer >> 32] + (gint64)((guint32)pointer >> 3) * WORD,
                   little_endian(message->bytes + at + WORD, WORD));
  }
  gint64 n_words = (gint32)(pointer & 0xfffffffc) / 4;
  return pointer ? place(message, segment, at + (n_words + 1) * WORD, pointer) : (ExeObject){message};
}

ExeObject exe_message_read(ExeMessage *message, PvaFile *file, gint64 offset, gint64 end) {
  guint8 table[4 * (EXE_MAX_SEGMENTS + 1)] = {0};
  if (offset >= end || pva_file_read(file, offset, table, sizeof table, NULL) < WORD ||
      little_endian(table, 4) >= EXE_MAX_SEGMENTS)
    return damaged(message);
  guint32 n_segments = little_endian(table, 4) + 1;
  message->starts[0] = (gint64)(n_segments / 2 + 1) * WORD;
  for (gsize i = 0; i < n_segments; i++)
    message->starts[i + 1] = message->starts[i] + (gint64)little_endian(table + 4 * (i + 1), 4) * WORD;
  gint64 length = message->starts[n_segments];
  if (length > MIN(end - offset, MAX_MESSAGE_BYTES) || message->starts[1] == message->starts[0])
    return damaged(message);
  message->bytes = g_malloc(length);
  if (pva_file_read(file, offset, message->bytes, length, NULL) != length)
    return damaged(message);
  message->length = length;
  message->n_segments = n_segments;
  message->budget_bytes = length * VISITS_PER_BYTE;
  return follow(message, 0, message->starts[0]);
}

void exe_message_clear(ExeMessage *message) {
  g_free(message->bytes);
}

guint64 exe_number(ExeObject object, guint offset, guint n_bytes) {
  return object.count > 0 && offset + n_bytes <= object.data_bytes
             ? little_endian(object.message->bytes + object.start + offset, n_bytes)
             : 0;
}

ExeObject exe_child(ExeObject object, guint pointer) {
  return object.count > 0 && pointer < object.n_pointers
             ? follow(object.message, object.segment, object.start + object.data_bytes + (gint64)pointer * WORD)
             : (ExeObject){object.message};
}

ExeObject exe_element(ExeObject list, guint32 n) {
  list.start += (list.data_bytes + (gint64)list.n_pointers * WORD) * n;
  list.count = n < list.count;
  return list;
}

char *exe_text(ExeObject object, guint pointer) {
  ExeObject text = exe_child(object, pointer);
  return text.count > 0 && text.data_bytes == 1 ? g_strndup((char *)text.message->bytes + text.start, text.count)
                                                : g_strdup("");
}
