#include "pva/io/capnp.h"

#define WORD 8
/* A sound message shares nothing between pointers, so each word is visited about once. */
#define VISITS_PER_WORD 4
/* Of a small message. */
#define MAX_SEGMENTS 512
#define MAX_BYTES (64 << 20)

enum { STRUCT, LIST, FAR };
enum { OF_BYTES = 2, OF_WORDS = 5, OF_POINTERS = 6, OF_STRUCTS = 7 };

/* Where a pointer leads, with the word that has its kind and size. */
typedef struct {
  guint32 segment;
  gint64 start;
  guint64 tag;
} Target;

static guint64 read_number(const guint8 *bytes, guint n_bytes) {
  guint64 value = 0;
  memcpy(&value, bytes, n_bytes);
  return GUINT64_FROM_LE(value);
}

void capnp_set_fault(CapnpMessage *message, const char *fault) {
  message->fault = message->fault ? message->fault : fault;
}

static gboolean visit(CapnpMessage *message, guint32 segment, gint64 start, gint64 n_words) {
  if (segment >= message->n_segments || start < 0 || start + n_words > message->segments[segment].n_words)
    capnp_set_fault(message, _("a pointer leads outside its segment"));
  else if ((message->words_left -= n_words) < 0)
    capnp_set_fault(message, _("its pointers lead to the same data again and again"));
  return !message->fault;
}

static guint64 word_at(const CapnpMessage *message, guint32 segment, gint64 index) {
  g_assert(message->segments[segment].words);
  return read_number(message->segments[segment].words + index * WORD, WORD);
}

static Target near_target(const CapnpMessage *message, guint32 segment, gint64 index) {
  guint64 pointer = word_at(message, segment, index);
  return (Target){segment, index + 1 + (gint32)(pointer & ~(guint64)3) / 4, pointer};
}

static Target far_target(guint64 pointer) {
  return (Target){pointer >> 32, (guint32)pointer >> 3};
}

/* FALSE for a null pointer, and on a fault. */
static gboolean follow(CapnpMessage *message, CapnpObject owner, guint slot, guint kind, Target *target) {
  if (message->fault || slot >= owner.n_pointers)
    return FALSE;
  *target = near_target(message, owner.segment, (gint64)owner.start + owner.n_data_words + slot);
  if (target->tag == 0)
    return FALSE;
  if ((target->tag & 3) == FAR) {
    gboolean is_double = (target->tag & 4) != 0;
    Target pad = far_target(target->tag);
    if (!visit(message, pad.segment, pad.start, 1 + is_double))
      return FALSE;
    *target = near_target(message, pad.segment, pad.start);
    if (is_double) {
      if ((target->tag & 7) != FAR)
        capnp_set_fault(message, _("a pointer is of the wrong kind"));
      *target = far_target(target->tag);
      target->tag = word_at(message, pad.segment, pad.start + 1);
    }
  }
  if ((target->tag & 3) != kind)
    capnp_set_fault(message, _("a pointer is of the wrong kind"));
  return !message->fault;
}

CapnpObject capnp_struct(CapnpMessage *message, CapnpObject owner, guint slot) {
  Target target;
  if (!follow(message, owner, slot, STRUCT, &target))
    return (CapnpObject){0};
  CapnpObject object = {target.segment, target.start, target.tag >> 32, target.tag >> 48};
  return visit(message, target.segment, target.start, object.n_data_words + object.n_pointers) ? object
                                                                                               : (CapnpObject){0};
}

CapnpObject capnp_list(CapnpMessage *message, CapnpObject owner, guint slot) {
  Target target;
  if (!follow(message, owner, slot, LIST, &target))
    return (CapnpObject){0};
  guint code = target.tag >> 32 & 7;
  guint32 n_words = target.tag >> 35;
  if (code < OF_WORDS)
    capnp_set_fault(message, _("a pointer is of the wrong kind"));
  if (!visit(message, target.segment, target.start, n_words + (code == OF_STRUCTS)))
    return (CapnpObject){0};
  if (code != OF_STRUCTS)
    return (CapnpObject){target.segment, target.start, code == OF_WORDS, code == OF_POINTERS, n_words};
  guint64 tag = word_at(message, target.segment, target.start);
  CapnpObject list = {target.segment, target.start + 1, tag >> 32, tag >> 48, (guint32)tag >> 2};
  if ((tag & 3) != STRUCT || (guint64)list.length * MAX(list.n_data_words + list.n_pointers, 1) > n_words)
    capnp_set_fault(message, _("a list is longer than its data"));
  return message->fault ? (CapnpObject){0} : list;
}

const char *capnp_text(CapnpMessage *message, CapnpObject owner, guint slot) {
  Target target;
  if (!follow(message, owner, slot, LIST, &target))
    return "";
  guint32 length = target.tag >> 35;
  if ((target.tag >> 32 & 7) != OF_BYTES)
    capnp_set_fault(message, _("a pointer is of the wrong kind"));
  if (!visit(message, target.segment, target.start, (length + WORD - 1) / WORD) || length == 0)
    return "";
  const char *text = (const char *)message->segments[target.segment].words + target.start * WORD;
  if (text[length - 1] || length >= PVA_MAX_STRING_BYTES)
    capnp_set_fault(message, _("a text has no end, or is too long"));
  return message->fault ? "" : text;
}

CapnpObject capnp_element(CapnpObject list, guint32 index) {
  return (CapnpObject){list.segment, list.start + index * (list.n_data_words + list.n_pointers), list.n_data_words,
                       list.n_pointers};
}

guint64 capnp_number(const CapnpMessage *message, CapnpObject owner, guint offset, guint n_bytes) {
  if (offset + n_bytes > (guint)owner.n_data_words * WORD)
    return 0;
  return read_number(message->segments[owner.segment].words + (gsize)owner.start * WORD + offset, n_bytes);
}

CapnpObject capnp_open(CapnpMessage *message, const guint8 *data, gsize length) {
  *message = (CapnpMessage){.words_left = length / WORD * VISITS_PER_WORD, .length = length};
  guint64 n_segments = length >= WORD ? read_number(data, 4) + 1 : 1;
  guint64 offset = (n_segments / 2 + 1) * WORD;
  if (offset > length) {
    capnp_set_fault(message, length ? _("it does not start as a binary Cap’n Proto message does") : _("it is empty"));
    return (CapnpObject){0};
  }
  message->segments = g_new0(CapnpSegment, n_segments);
  for (; message->n_segments < n_segments && offset <= length; message->n_segments++) {
    guint32 n_words = read_number(data + 4 + (gsize)4 * message->n_segments, 4);
    message->segments[message->n_segments] = (CapnpSegment){data + offset, n_words};
    offset += (guint64)n_words * WORD;
  }
  if (offset != length)
    capnp_set_fault(message,
                    offset > length ? _("it is shorter than its header says") : _("it is longer than its header says"));
  return visit(message, 0, 0, 1) ? capnp_struct(message, (CapnpObject){.n_pointers = 1}, 0) : (CapnpObject){0};
}

CapnpObject capnp_read(CapnpMessage *message, PvaFile *file, gint64 offset, gint64 end) {
  guint8 table[4 * (MAX_SEGMENTS + 1)] = {0};
  pva_file_read(file, offset, table, sizeof table, NULL);
  guint64 n_segments = read_number(table, 4) + 1;
  gint64 length = (gint64)(n_segments / 2 + 1) * WORD;
  for (gsize i = 0; i < n_segments && n_segments <= MAX_SEGMENTS; i++)
    length += (gint64)read_number(table + 4 * (i + 1), 4) * WORD;
  guint8 *bytes = n_segments <= MAX_SEGMENTS && length <= MIN(end - offset, MAX_BYTES) ? g_malloc(length) : NULL;
  gboolean is_read = bytes && pva_file_read(file, offset, bytes, length, NULL) == length;
  CapnpObject root = capnp_open(message, is_read ? bytes : table, is_read ? length : 0);
  message->bytes = bytes;
  return root;
}

void capnp_clear(CapnpMessage *message) {
  g_clear_pointer(&message->bytes, g_free);
  g_clear_pointer(&message->segments, g_free);
}
