#include "synth/cbor-writer.h"

#include <cbor.h>

enum { MAX_DEPTH = 4, MAX_HEAD_BYTES = 9, MAX_SHORT_COUNT = 23, FLUSH_BYTES = 1 << 16 };

struct SynthCborWriter {
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;
  GString *buffer;
  GPtrArray *strings;
  GHashTable *string_indices;
  guint last_id;

  /* The open maps. Each has a head of one byte, which is filled in when its size is known. */
  guint depth;
  gsize head_offsets[MAX_DEPTH];
  guint key_counts[MAX_DEPTH];
};

static void put_head(SynthCborWriter *writer, size_t (*encode)(size_t, unsigned char *, size_t), gsize value) {
  unsigned char head[MAX_HEAD_BYTES];
  g_string_append_len(writer->buffer, (const char *)head, encode(value, head, sizeof head));
}

static void put_number(SynthCborWriter *writer, guint64 number) {
  unsigned char head[MAX_HEAD_BYTES];
  g_string_append_len(writer->buffer, (const char *)head, cbor_encode_uint(number, head, sizeof head));
}

static void put_mark(SynthCborWriter *writer, size_t (*encode)(unsigned char *, size_t)) {
  unsigned char mark = 0;
  g_string_append_len(writer->buffer, (const char *)&mark, encode(&mark, 1));
}

static void put_text(SynthCborWriter *writer, const char *text) {
  gsize length = strlen(text);
  put_head(writer, cbor_encode_string_start, length);
  g_string_append_len(writer->buffer, text, length);
}

static void put_key(SynthCborWriter *writer, const char *key) {
  writer->key_counts[writer->depth - 1]++;
  put_text(writer, key);
}

static void open_map(SynthCborWriter *writer) {
  g_assert(writer->depth < MAX_DEPTH);
  writer->head_offsets[writer->depth] = writer->buffer->len;
  writer->key_counts[writer->depth++] = 0;
  g_string_append_c(writer->buffer, 0);
}

static void flush(SynthCborWriter *writer) {
  if (writer->error == NULL)
    g_output_stream_write_all(writer->stream, writer->buffer->str, writer->buffer->len, NULL, writer->cancellable,
                              &writer->error);
  g_string_truncate(writer->buffer, 0);
}

static guint string_index(SynthCborWriter *writer, const char *text) {
  gpointer index = NULL;
  if (g_hash_table_lookup_extended(writer->string_indices, text, NULL, &index))
    return GPOINTER_TO_UINT(index);
  char *copy = g_strdup(text);
  g_hash_table_insert(writer->string_indices, copy, GUINT_TO_POINTER(writer->strings->len));
  g_ptr_array_add(writer->strings, copy);
  return writer->strings->len - 1;
}

SynthCborWriter *synth_cbor_new(GOutputStream *stream, GCancellable *cancellable) {
  SynthCborWriter *writer = g_new0(SynthCborWriter, 1);
  writer->stream = stream;
  writer->cancellable = cancellable;
  writer->buffer = g_string_new(NULL);
  writer->strings = g_ptr_array_new_with_free_func(g_free);
  writer->string_indices = g_hash_table_new(g_str_hash, g_str_equal);
  put_head(writer, cbor_encode_map_start, 2);
  put_text(writer, "contexts");
  put_mark(writer, cbor_encode_indef_array_start);
  return writer;
}

void synth_cbor_free(SynthCborWriter *writer) {
  g_hash_table_unref(writer->string_indices);
  g_ptr_array_unref(writer->strings);
  g_string_free(writer->buffer, TRUE);
  g_clear_error(&writer->error);
  g_free(writer);
}

guint synth_cbor_take_id(SynthCborWriter *writer) {
  return ++writer->last_id;
}

void synth_cbor_open_context(SynthCborWriter *writer, guint id, guint parent_id, const char *layer, const char *name,
                             SynthLocation location) {
  open_map(writer);
  synth_cbor_put_number(writer, "id", id);
  synth_cbor_put_text(writer, "layer", layer);
  synth_cbor_open_map(writer, "location");
  synth_cbor_put_number(writer, "fileName", string_index(writer, location.file));
  synth_cbor_put_number(writer, "functionName", string_index(writer, location.function));
  synth_cbor_put_number(writer, "lineNumber", location.line);
  synth_cbor_close(writer);
  synth_cbor_put_number(writer, "name", string_index(writer, name != NULL ? name : ""));
  if (parent_id != 0)
    synth_cbor_put_number(writer, "parentId", parent_id);
}

void synth_cbor_open_map(SynthCborWriter *writer, const char *key) {
  put_key(writer, key);
  open_map(writer);
}

void synth_cbor_close(SynthCborWriter *writer) {
  guint depth = --writer->depth;
  g_assert(writer->key_counts[depth] <= MAX_SHORT_COUNT);
  cbor_encode_map_start(writer->key_counts[depth], (unsigned char *)writer->buffer->str + writer->head_offsets[depth],
                        1);
  if (depth == 0 && writer->buffer->len >= FLUSH_BYTES)
    flush(writer);
}

void synth_cbor_put_text(SynthCborWriter *writer, const char *key, const char *text) {
  put_key(writer, key);
  put_text(writer, text);
}

void synth_cbor_put_number(SynthCborWriter *writer, const char *key, guint64 number) {
  put_key(writer, key);
  put_number(writer, number);
}

void synth_cbor_put_numbers(SynthCborWriter *writer, const char *key, const guint64 *numbers, guint count) {
  put_key(writer, key);
  put_head(writer, cbor_encode_array_start, count);
  for (guint i = 0; i < count; i++)
    put_number(writer, numbers[i]);
}

void synth_cbor_put_texts(SynthCborWriter *writer, const char *key, char *const *texts) {
  put_key(writer, key);
  put_head(writer, cbor_encode_array_start, g_strv_length((GStrv)texts));
  for (; *texts; texts++)
    put_text(writer, *texts);
}

gboolean synth_cbor_is_ok(const SynthCborWriter *writer) {
  return writer->error == NULL;
}

gboolean synth_cbor_finish(SynthCborWriter *writer, GError **error) {
  put_mark(writer, cbor_encode_break);
  put_text(writer, "stringTable");
  put_head(writer, cbor_encode_array_start, writer->strings->len);
  for (guint i = 0; i < writer->strings->len; i++)
    put_text(writer, writer->strings->pdata[i]);
  flush(writer);
  if (writer->error == NULL)
    return TRUE;
  g_propagate_error(error, g_error_copy(writer->error));
  return FALSE;
}
