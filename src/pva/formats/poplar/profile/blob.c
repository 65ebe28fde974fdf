#include "pva/formats/poplar/profile/blob.h"

typedef struct {
  PopBlob rest;
  gboolean is_rle;
  gint64 n_literals;
  gboolean is_broken;
} Cursor;

/* The next value and how often it repeats. */
static inline gboolean next_run(Cursor *cursor, gint64 *value, gint64 *count) {
  *count = 1;
  while (cursor->is_rle && cursor->n_literals == 0) {
    gint64 header;
    if (!pop_blob_next(&cursor->rest, &header)) {
      cursor->is_broken = cursor->rest.length > 0;
      return FALSE;
    }
    *count = header % 2 ? 1 : header / 2;
    cursor->n_literals = header % 2 ? header / 2 : 1;
  }
  if (!pop_blob_next(&cursor->rest, value)) {
    cursor->is_broken = cursor->is_rle || cursor->rest.length > 0;
    return FALSE;
  }
  cursor->n_literals--;
  cursor->is_broken = !pva_is_plausible(*value);
  return !cursor->is_broken;
}

static PopEncoding choose(PopBlob blob, PopEncoding encoding, guint32 count) {
  if (encoding != POP_EITHER)
    return encoding;
  Cursor cursor = {blob, TRUE};
  gint64 total = 0;
  gint64 value;
  gint64 repeats;
  while (total <= count && next_run(&cursor, &value, &repeats))
    total += repeats;
  return total == count && !cursor.is_broken ? POP_RLE : POP_PLAIN;
}

gboolean pop_blob_append_spans(PopBlob blob, PopEncoding encoding, guint32 first, guint32 count, PvaPerTile *values) {
  Cursor cursor = {blob, choose(blob, encoding, count) == POP_RLE};
  guint32 done = 0;
  gint64 value;
  for (gint64 repeats; next_run(&cursor, &value, &repeats); done += repeats) {
    if (repeats > count - done)
      return FALSE;
    pva_per_tile_append(values, first + done, repeats, value);
  }
  return blob.data && done == count && !cursor.is_broken;
}

gboolean pop_blob_decode(PopBlob blob, PopEncoding encoding, guint32 count, gint64 *values) {
  Cursor cursor = {blob, choose(blob, encoding, count) == POP_RLE};
  guint32 done = 0;
  gint64 value;
  for (gint64 repeats; next_run(&cursor, &value, &repeats);) {
    if (repeats > count - done)
      return FALSE;
    while (repeats-- > 0)
      values[done++] = value;
  }
  return blob.data && done == count && !cursor.is_broken;
}

gboolean pop_blob_append_ids(PopBlob blob, PopEncoding encoding, guint32 limit, GArray *ids) {
  Cursor cursor = {blob, encoding == POP_RLE};
  gint64 id = 0;
  gint64 value;
  for (gint64 repeats; next_run(&cursor, &value, &repeats); limit -= repeats) {
    if (repeats > limit)
      return FALSE;
    for (gint64 i = 0; i < repeats; i++) {
      id = cursor.is_rle ? id + value : value;
      if (id >= PVA_NONE)
        return FALSE;
      g_array_append_vals(ids, &(guint32){id}, 1);
    }
  }
  return blob.data && !cursor.is_broken;
}
