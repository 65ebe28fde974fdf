#include "pva/formats/poplar/debug/cbor-stream.h"

#include <cbor.h>
#include <json.h>

#define INDEFINITE G_MAXUINT64
/* A head is a byte and a number of up to eight. */
#define MAX_TOKEN_BYTES (PVA_MAX_STRING_BYTES + 9)

/* libcbor has a callback for each width of each type. */
#define DEFINE_CALLBACK(name, Type, kind, field)                                                                       \
  static void name(void *data, Type value) {                                                                           \
    ((PopCbor *)data)->token = POP_TOKEN_##kind;                                                                       \
    ((PopCbor *)data)->field = value;                                                                                  \
  }
#define DEFINE_BARE_CALLBACK(name, kind)                                                                               \
  static void name(void *data) {                                                                                       \
    ((PopCbor *)data)->token = POP_TOKEN_##kind;                                                                       \
    ((PopCbor *)data)->number = INDEFINITE;                                                                            \
  }

/* The lengths were size_t until libcbor 0.9. */
#if CBOR_MAJOR_VERSION == 0 && CBOR_MINOR_VERSION < 9
typedef size_t Length;
#else
typedef uint64_t Length;
#endif

DEFINE_CALLBACK(on_uint8, uint8_t, UNSIGNED, number)
DEFINE_CALLBACK(on_uint16, uint16_t, UNSIGNED, number)
DEFINE_CALLBACK(on_uint32, uint32_t, UNSIGNED, number)
DEFINE_CALLBACK(on_uint64, uint64_t, UNSIGNED, number)
DEFINE_CALLBACK(on_negint8, uint8_t, NEGATIVE, number)
DEFINE_CALLBACK(on_negint16, uint16_t, NEGATIVE, number)
DEFINE_CALLBACK(on_negint32, uint32_t, NEGATIVE, number)
DEFINE_CALLBACK(on_negint64, uint64_t, NEGATIVE, number)
DEFINE_CALLBACK(on_array, Length, ARRAY, number)
DEFINE_CALLBACK(on_map, Length, MAP, number)
DEFINE_CALLBACK(on_tag, uint64_t, TAG, number)
DEFINE_CALLBACK(on_float, float, REAL, real)
DEFINE_CALLBACK(on_double, double, REAL, real)
DEFINE_CALLBACK(on_boolean, bool, BOOLEAN, number)
DEFINE_BARE_CALLBACK(on_open_array, ARRAY)
DEFINE_BARE_CALLBACK(on_open_map, MAP)
DEFINE_BARE_CALLBACK(on_chunks, CHUNKS)
DEFINE_BARE_CALLBACK(on_null, NULL)
DEFINE_BARE_CALLBACK(on_break, END)

static void on_text(void *data, cbor_data text, Length length) {
  PopCbor *cbor = data;
  cbor->token = POP_TOKEN_TEXT;
  cbor->text = (const char *)text;
  cbor->length = length;
}

static void on_bytes(void *data, cbor_data bytes, Length length) {
  on_text(data, bytes, length);
  ((PopCbor *)data)->token = POP_TOKEN_BYTES;
}

static const struct cbor_callbacks callbacks = {
    .uint8 = on_uint8,
    .uint16 = on_uint16,
    .uint32 = on_uint32,
    .uint64 = on_uint64,
    .negint8 = on_negint8,
    .negint16 = on_negint16,
    .negint32 = on_negint32,
    .negint64 = on_negint64,
    .byte_string_start = on_chunks,
    .byte_string = on_bytes,
    .string = on_text,
    .string_start = on_chunks,
    .indef_array_start = on_open_array,
    .array_start = on_array,
    .indef_map_start = on_open_map,
    .map_start = on_map,
    .tag = on_tag,
    .float2 = on_float,
    .float4 = on_float,
    .float8 = on_double,
    .undefined = on_null,
    .null = on_null,
    .boolean = on_boolean,
    .indef_break = on_break,
};

PopCbor *pop_cbor_new(PvaFile *file, gint64 offset, gsize buffer_bytes, GCancellable *cancellable) {
  PopCbor *cbor = g_new0(PopCbor, 1);
  cbor->file = file;
  cbor->cancellable = cancellable;
  cbor->buffer = g_malloc(buffer_bytes);
  cbor->capacity = buffer_bytes;
  cbor->buffer_offset = offset;
  cbor->chunks = g_string_new(NULL);
  cbor->end = pva_file_size(file);
  cbor->items_left[0] = INDEFINITE;
  return cbor;
}

void pop_cbor_free(PopCbor *cbor) {
  g_clear_error(&cbor->error);
  g_string_free(cbor->chunks, TRUE);
  g_free(cbor->buffer);
  g_free(cbor);
}

PopToken pop_cbor_stop(PopCbor *cbor, PopCborStatus status) {
  if (cbor->status == POP_CBOR_OK)
    cbor->status = status;
  return cbor->token = POP_TOKEN_STOP;
}

/* Makes `required` bytes available from the current position, or stops the stream. */
static void refill(PopCbor *cbor, gsize required) {
  gsize kept = cbor->filled - cbor->position;
  /* libcbor's sum wraps round for an absurd length, and then asks for what it already has. */
  if (required > MAX_TOKEN_BYTES || required <= kept) {
    pop_cbor_stop(cbor, POP_CBOR_TOO_LONG);
    return;
  }
  if (pop_cbor_offset(cbor) + (gint64)required > cbor->end) {
    pop_cbor_stop(cbor, POP_CBOR_CUT_OFF);
    return;
  }
  memmove(cbor->buffer, cbor->buffer + cbor->position, kept);
  cbor->buffer_offset += (gint64)cbor->position;
  cbor->position = 0;
  if (required > cbor->capacity) {
    cbor->buffer = g_realloc(cbor->buffer, required);
    cbor->capacity = required;
  }
  gssize got = g_cancellable_set_error_if_cancelled(cbor->cancellable, &cbor->error)
                   ? -1
                   : pva_file_read(cbor->file, cbor->buffer_offset + (gint64)kept, cbor->buffer + kept,
                                   cbor->capacity - kept, &cbor->error);
  cbor->filled = kept + MAX(got, 0);
  if (cbor->filled < required)
    pop_cbor_stop(cbor, got < 0 ? POP_CBOR_FAILED : POP_CBOR_CUT_OFF);
}

/* The next head that is not a tag. */
static inline PopToken decode(PopCbor *cbor) {
  while (cbor->status == POP_CBOR_OK) {
    if (cbor->position == cbor->filled) {
      refill(cbor, 1);
      continue;
    }
    struct cbor_decoder_result result =
        cbor_stream_decode(cbor->buffer + cbor->position, cbor->filled - cbor->position, &callbacks, cbor);
    if (result.status == CBOR_DECODER_NEDATA) {
      refill(cbor, result.required);
    } else if (result.status != CBOR_DECODER_FINISHED) {
      pop_cbor_stop(cbor, POP_CBOR_DAMAGED);
    } else {
      cbor->position += result.read;
      if (cbor->token != POP_TOKEN_TAG)
        return cbor->token;
    }
  }
  return cbor->token = POP_TOKEN_STOP;
}

static PopToken join_chunks(PopCbor *cbor) {
  g_string_truncate(cbor->chunks, 0);
  while (decode(cbor) == POP_TOKEN_TEXT || cbor->token == POP_TOKEN_BYTES) {
    if (cbor->chunks->len + cbor->length > PVA_MAX_STRING_BYTES)
      return pop_cbor_stop(cbor, POP_CBOR_TOO_LONG);
    g_string_append_len(cbor->chunks, cbor->text, (gssize)cbor->length);
  }
  if (cbor->token != POP_TOKEN_END)
    return pop_cbor_stop(cbor, POP_CBOR_DAMAGED);
  on_text(cbor, (cbor_data)cbor->chunks->str, cbor->chunks->len);
  return cbor->token;
}

static PopToken open_collection(PopCbor *cbor) {
  if (cbor->depth == PVA_MAX_NESTING)
    return pop_cbor_stop(cbor, POP_CBOR_TOO_DEEP);
  guint64 count = cbor->number;
  if (count != INDEFINITE)
    count = MIN(count, G_MAXINT64) * (cbor->token == POP_TOKEN_MAP ? 2 : 1);
  cbor->items_left[++cbor->depth] = count;
  return cbor->token;
}

PopToken pop_cbor_next(PopCbor *cbor) {
  guint64 *left = &cbor->items_left[cbor->depth];
  if (*left == 0 && cbor->status == POP_CBOR_OK) {
    cbor->depth--;
    return cbor->token = POP_TOKEN_END;
  }
  PopToken token = decode(cbor);
  if (token == POP_TOKEN_END) {
    if (*left != INDEFINITE || cbor->depth == 0)
      return pop_cbor_stop(cbor, POP_CBOR_DAMAGED);
    cbor->depth--;
    return token;
  }
  *left -= *left != INDEFINITE;
  if (token == POP_TOKEN_MAP || token == POP_TOKEN_ARRAY)
    return open_collection(cbor);
  return token == POP_TOKEN_CHUNKS ? join_chunks(cbor) : token;
}

static json_object *collection_to_json(PopCbor *cbor, guint *budget) {
  gboolean is_map = cbor->token == POP_TOKEN_MAP;
  json_object *collection = is_map ? json_object_new_object() : json_object_new_array();
  while (pop_cbor_more(cbor)) {
    if (*budget == 0) {
      pop_cbor_skip(cbor);
      continue;
    }
    json_object *first = pop_cbor_to_json(cbor, budget);
    if (!is_map) {
      json_object_array_add(collection, first);
      continue;
    }
    if (pop_cbor_more(cbor))
      json_object_object_add(collection, first ? json_object_get_string(first) : "null",
                             pop_cbor_to_json(cbor, budget));
    else
      pop_cbor_stop(cbor, POP_CBOR_DAMAGED);
    json_object_put(first);
  }
  return collection;
}

json_object *pop_cbor_to_json(PopCbor *cbor, guint *budget) {
  g_autofree char *text = NULL;
  *budget -= *budget > 0;
  switch (cbor->token) {
  case POP_TOKEN_MAP:
  case POP_TOKEN_ARRAY:
    return collection_to_json(cbor, budget);
  case POP_TOKEN_TEXT:
    text = g_utf8_make_valid(cbor->text, (gssize)cbor->length);
    return json_object_new_string(text);
  case POP_TOKEN_BYTES:
    text = g_base64_encode((const guchar *)cbor->text, cbor->length);
    return json_object_new_string(text);
  case POP_TOKEN_UNSIGNED:
    return cbor->number <= G_MAXINT64 ? json_object_new_int64((gint64)cbor->number)
                                      : json_object_new_uint64(cbor->number);
  case POP_TOKEN_NEGATIVE:
    return json_object_new_int64(-1 - (gint64)MIN(cbor->number, G_MAXINT64));
  case POP_TOKEN_REAL:
    return json_object_new_double(cbor->real);
  case POP_TOKEN_BOOLEAN:
    return json_object_new_boolean(cbor->number != 0);
  default:
    return NULL;
  }
}
