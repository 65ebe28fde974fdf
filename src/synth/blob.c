#include "synth/blob.h"

enum { MAX_VARINT_BYTES = 10 };

/* Big-endian, seven bits a byte, with the top bit set on the last. */
static guint8 *put_varint(guint8 *out, guint64 value) {
  for (guint shift = (g_bit_storage(value) - 1) / 7 * 7; shift > 0; shift -= 7)
    *out++ = value >> shift & 0x7f;
  *out++ = value | 0x80;
  return out;
}

void synth_blob_append(GByteArray *blob, guint64 value) {
  guint8 bytes[MAX_VARINT_BYTES];
  g_byte_array_append(blob, bytes, put_varint(bytes, value) - bytes);
}

GByteArray *synth_blob_plain(const guint64 *values, gsize count) {
  guint8 *bytes = g_malloc(count * MAX_VARINT_BYTES);
  guint8 *out = bytes;
  for (gsize i = 0; i < count; i++)
    out = put_varint(out, values[i]);
  return g_byte_array_new_take(bytes, out - bytes);
}

GByteArray *synth_blob_rle(const guint64 *values, gsize count) {
  guint8 *bytes = g_malloc(count * (MAX_VARINT_BYTES + 1));
  guint8 *out = bytes;
  for (gsize from = 0, to = 0; from < count; from = to) {
    while (to < count && values[to] == values[from])
      to++;
    if (to - from > 1) {
      out = put_varint(put_varint(out, 2 * (to - from)), values[from]);
      continue;
    }
    while (to < count && (to + 1 == count || values[to] != values[to + 1]))
      to++;
    out = put_varint(out, 2 * (to - from) + 1);
    for (gsize i = from; i < to; i++)
      out = put_varint(out, values[i]);
  }
  return g_byte_array_new_take(bytes, out - bytes);
}
