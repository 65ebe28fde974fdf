/* The two encodings of Poplar's blobs. See docs/formats/poplar.md. */
#pragma once

#include "pva/base/per-tile.h"

typedef struct {
  const guint8 *data; /* NULL when the column is null or not a blob; an empty blob is not NULL */
  gsize length;
} PopBlob;

typedef enum {
  POP_PLAIN,
  POP_RLE,
  POP_EITHER, /* whichever yields the expected count, trying RLE first */
} PopEncoding;

/* Takes one varint off the front. FALSE at the end, and when it is cut short or does not fit 63 bits. */
static inline gboolean pop_blob_next(PopBlob *blob, gint64 *value) {
  guint64 sum = 0;
  for (gsize i = 0; i < MIN(blob->length, 9); i++) {
    sum = sum << 7 | (blob->data[i] & 0x7f);
    if (blob->data[i] & 0x80) {
      blob->data += i + 1;
      blob->length -= i + 1;
      *value = (gint64)sum;
      return TRUE;
    }
  }
  return FALSE;
}

/* Each returns FALSE for a blob that is absent or malformed, or holds the wrong number of values. None of them
 * does work or allocates beyond the count that it is given. */

/* Exactly `count` plausible values (see pva_is_plausible()), appended as the tiles from `first` on. */
gboolean pop_blob_append_spans(PopBlob blob, PopEncoding encoding, guint32 first, guint32 count, PvaPerTile *values);
/* Exactly `count` plausible values. */
gboolean pop_blob_decode(PopBlob blob, PopEncoding encoding, guint32 count, gint64 *values);
/* At most `limit` ids, appended to an array of guint32. With POP_RLE they are differences, and are summed. */
gboolean pop_blob_append_ids(PopBlob blob, PopEncoding encoding, guint32 limit, GArray *ids);
