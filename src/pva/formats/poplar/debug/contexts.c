#include "pva/formats/poplar/debug/contexts.h"

#include "pva/model/debug/describe.h"

#define N_RECENT 4096
#define MAX_DIMENSIONS 64
/* Ids count up from 1 and no context is this short, so a higher id is damage and must not size the columns. */
#define MIN_CONTEXT_BYTES 32
#define SPARE_IDS (1 << 20)

typedef enum {
  FIELD_OTHER,
  FIELD_ID,
  FIELD_PARENT,
  FIELD_ORIGIN,
  FIELD_LAYER,
  FIELD_CATEGORY,
  FIELD_NAME,
  FIELD_LOCATION,
  FIELD_FILE,
  FIELD_FUNCTION,
  FIELD_LINE,
  FIELD_USER_FILE,
  FIELD_USER_LINE,
  FIELD_SHAPE,
  FIELD_TYPE,
  FIELD_ELEMENT_TYPE,
  FIELD_OP_NAME,
  FIELD_OP_TYPE,
  FIELD_DISCARD,
  FIELD_OUTPUTS,
  FIELD_ATTRIBUTES,
  FIELD_SCOPE,
  FIELD_ONNX_TENSOR,
  N_FIELDS,
} Field;

static const struct {
  const char *key;
  Field field;
} fields[] = {
    {"id", FIELD_ID},
    {"parentId", FIELD_PARENT},
    {"layer", FIELD_LAYER},
    {"category", FIELD_CATEGORY},
    {"name", FIELD_NAME},
    {"location", FIELD_LOCATION},
    {"fileName", FIELD_FILE},
    {"functionName", FIELD_FUNCTION},
    {"lineNumber", FIELD_LINE},
    {"sourcefile", FIELD_USER_FILE},
    {"sourceline", FIELD_USER_LINE},
    {"shape", FIELD_SHAPE},
    {"type", FIELD_TYPE},
    {"elementType", FIELD_ELEMENT_TYPE},
    {"hlo_name", FIELD_OP_NAME},
    {"op_name", FIELD_OP_NAME},
    {"opName", FIELD_OP_NAME},
    {"tensorId", FIELD_OP_NAME},
    {"api", FIELD_OP_TYPE},
    {"opcode", FIELD_OP_TYPE},
    {"op_type", FIELD_OP_TYPE},
    {"opType", FIELD_OP_TYPE},
    {"opid", FIELD_OP_TYPE},
    {"class", FIELD_OP_TYPE},
    {"discard", FIELD_DISCARD},
    {"outputs", FIELD_OUTPUTS},
    {"output", FIELD_OUTPUTS},
    {"attributes", FIELD_ATTRIBUTES},
    {"scope", FIELD_SCOPE},
    {"tensorProto", FIELD_ONNX_TENSOR},
    {"valueInfoProto", FIELD_ONNX_TENSOR},
    {"dims", FIELD_SHAPE},
    {"shape_from_input", FIELD_SHAPE},
    {"dataType", FIELD_ELEMENT_TYPE},
};

/* A text that was seen lately. Keys and most values repeat in every context, and this saves looking them up in the
 * pool. */
typedef struct {
  const char *text;
  gsize length;
  guint32 id;
  Field field;
} Recent;

typedef struct {
  PopCbor *cbor;
  PvaDebug *debug;
  GString *scratch;
  Recent keys[N_RECENT];
  Recent values[N_RECENT];
} Scan;

static Field field_of(const char *key) {
  for (guint i = 0; i < G_N_ELEMENTS(fields); i++)
    if (g_str_equal(key, fields[i].key))
      return fields[i].field;
  return pva_debug_is_origin_key(key) ? FIELD_ORIGIN : FIELD_OTHER;
}

static const Recent *look_up(Scan *scan, Recent *cache, const char *text, gsize length) {
  guint32 hash = length;
  if (length >= 4) {
    guint32 words[3];
    memcpy(&words[0], text, 4);
    memcpy(&words[1], text + length / 2 - 2, 4);
    memcpy(&words[2], text + length - 4, 4);
    hash += words[0] * 31 + words[1] * 1021 + words[2] * 65599;
  } else if (length > 0) {
    hash += (guchar)text[0] * 31U + (guchar)text[length - 1] * 65599U;
  }
  Recent *recent = &cache[(hash * 0x9E3779B1U) / (G_MAXUINT32 / N_RECENT + 1)];
  if (recent->text && recent->length == length && memcmp(recent->text, text, length) == 0)
    return recent;
  g_autofree char *copy = g_strndup(text, length);
  recent->id = pva_strings_add(scan->debug->strings, copy);
  recent->text = pva_strings_get(scan->debug->strings, recent->id);
  recent->length = strlen(recent->text);
  recent->field = cache == scan->keys ? field_of(recent->text) : FIELD_OTHER;
  return recent;
}

static guint32 read_text(Scan *scan) {
  const PopCbor *cbor = scan->cbor;
  return cbor->token == POP_TOKEN_TEXT ? look_up(scan, scan->values, cbor->text, cbor->length)->id : 0;
}

static guint32 read_number(const PopCbor *cbor) {
  if (cbor->token == POP_TOKEN_TEXT)
    return cbor->length == 1 && cbor->text[0] == '1';
  gboolean is_number = cbor->token == POP_TOKEN_UNSIGNED || cbor->token == POP_TOKEN_BOOLEAN;
  return is_number && cbor->number < G_MAXINT32 ? cbor->number : 0;
}

/* An index in the string table, or the text itself. */
static guint32 read_late_text(Scan *scan) {
  const PopCbor *cbor = scan->cbor;
  return cbor->token == POP_TOKEN_UNSIGNED && cbor->number < G_MAXINT32 ? PVA_LATE_TEXT(cbor->number) : read_text(scan);
}

static guint32 read_shape(Scan *scan) {
  PopCbor *cbor = scan->cbor;
  if (cbor->token != POP_TOKEN_ARRAY)
    return read_text(scan);
  GString *text = g_string_append_c(g_string_truncate(scan->scratch, 0), '[');
  for (guint n = 0; pop_cbor_more(cbor); pop_cbor_skip(cbor)) {
    if (cbor->token != POP_TOKEN_UNSIGNED || n++ >= MAX_DIMENSIONS)
      continue;
    if (n > 1)
      g_string_append_c(g_string_append_c(text, ','), ' ');
    /* printf would take as long as all the rest of a context. */
    char digits[20];
    guint count = 0;
    for (guint64 rest = cbor->number; rest || count == 0; rest /= 10)
      digits[count++] = (char)('0' + rest % 10);
    while (count > 0)
      g_string_append_c(text, digits[--count]);
  }
  g_string_append_c(text, ']');
  return look_up(scan, scan->values, text->str, text->len)->id;
}

/* Of an array. It leaves the array's end as the last token. */
static guint32 read_first_text(Scan *scan) {
  guint32 first = 0;
  for (; pop_cbor_more(scan->cbor); pop_cbor_skip(scan->cbor))
    first = first ? first : read_text(scan);
  return first;
}

static void read_map(Scan *scan, guint32 *values);

/* Takes the few keys that count from a map whose others could be mistaken for the context's own. */
static void read_inner_map(Scan *scan, Field field, guint32 *values) {
  guint32 inner[N_FIELDS] = {0};
  read_map(scan, inner);
  if (field == FIELD_ATTRIBUTES) {
    values[FIELD_ATTRIBUTES] = inner[FIELD_SCOPE];
    return;
  }
  values[FIELD_SHAPE] = inner[FIELD_SHAPE];
  if (field == FIELD_ONNX_TENSOR) {
    values[FIELD_OP_NAME] = inner[FIELD_NAME] < PVA_LATE_TEXT(0) ? inner[FIELD_NAME] : 0;
    values[FIELD_ELEMENT_TYPE] = inner[FIELD_ELEMENT_TYPE];
  }
}

static void read_map(Scan *scan, guint32 *values) {
  PopCbor *cbor = scan->cbor;
  while (pop_cbor_more(cbor)) {
    Field field =
        cbor->token == POP_TOKEN_TEXT ? look_up(scan, scan->keys, cbor->text, cbor->length)->field : FIELD_OTHER;
    pop_cbor_skip(cbor);
    if (!pop_cbor_more(cbor))
      pop_cbor_stop(cbor, POP_CBOR_DAMAGED);
    switch (field) {
    case FIELD_OTHER:
      break;
    case FIELD_LOCATION:
      if (cbor->token == POP_TOKEN_MAP)
        read_map(scan, values);
      break;
    case FIELD_ATTRIBUTES:
    case FIELD_ONNX_TENSOR:
    case FIELD_TYPE:
      if (cbor->token == POP_TOKEN_MAP)
        read_inner_map(scan, field, values);
      else if (field == FIELD_TYPE)
        values[field] = read_text(scan);
      break;
    case FIELD_OUTPUTS:
      if (cbor->token == POP_TOKEN_ARRAY)
        values[field] = read_first_text(scan);
      break;
    case FIELD_ORIGIN:
      if (cbor->token == POP_TOKEN_UNSIGNED)
        values[field] = read_number(cbor);
      break;
    case FIELD_ID:
    case FIELD_PARENT:
    case FIELD_LINE:
    case FIELD_USER_LINE:
    case FIELD_DISCARD:
      values[field] = read_number(cbor);
      break;
    case FIELD_NAME:
    case FIELD_FILE:
    case FIELD_FUNCTION:
      values[field] = read_late_text(scan);
      break;
    case FIELD_SHAPE:
      values[field] = read_shape(scan);
      break;
    default:
      values[field] = read_text(scan);
    }
    pop_cbor_skip(cbor);
  }
}

/* `type` is the element type of something with a shape, and otherwise the class of a program. */
static PvaPackedContext pack(const PvaDebug *debug, const guint32 *values, gint64 offset) {
  PvaPackedContext context = {
      .kind = {.layer = values[FIELD_LAYER],
               .category = values[FIELD_CATEGORY],
               .op_type = values[FIELD_OP_TYPE],
               .op_name = values[FIELD_OP_NAME],
               .element_type = values[FIELD_ELEMENT_TYPE],
               .shape = values[FIELD_SHAPE],
               .file = values[FIELD_FILE],
               .function = values[FIELD_FUNCTION],
               .line = values[FIELD_LINE],
               .origin = values[FIELD_ORIGIN],
               .is_discarded = values[FIELD_DISCARD] != 0},
      .parent = values[FIELD_PARENT],
      .name = values[FIELD_NAME],
      .offset = offset,
  };
  guint32 *type = context.kind.shape ? &context.kind.element_type : &context.kind.op_type;
  if (!*type)
    *type = values[FIELD_TYPE];
  /* An operation of PopART that has no name goes by its first output, which carries its scope. */
  static const char *const popart_layers[] = {"popart", "popartbuilder", "onnx", NULL};
  if ((values[FIELD_OUTPUTS] || values[FIELD_ATTRIBUTES]) &&
      g_strv_contains(popart_layers, pva_strings_get(debug->strings, context.kind.layer))) {
    context.kind.op_name = context.kind.op_name ? context.kind.op_name : values[FIELD_OUTPUTS];
    context.kind.scope = values[FIELD_ATTRIBUTES];
  }
  if (values[FIELD_USER_FILE]) {
    context.kind.file = values[FIELD_USER_FILE];
    context.kind.function = 0;
    context.kind.line = values[FIELD_USER_LINE];
  }
  return context;
}

static void read_contexts(PvaReport *report, Scan *scan, PopContextCounts *counts) {
  PopCbor *cbor = scan->cbor;
  gint64 size = pva_file_size(cbor->file);
  for (gint64 offset = pop_cbor_offset(cbor); pop_cbor_more(cbor); offset = pop_cbor_offset(cbor)) {
    guint32 values[N_FIELDS] = {0};
    if (cbor->token == POP_TOKEN_MAP)
      read_map(scan, values);
    pop_cbor_skip(cbor);
    if (cbor->status != POP_CBOR_OK)
      return;
    if (values[FIELD_ID] == 0 || values[FIELD_ID] > size / MIN_CONTEXT_BYTES + SPARE_IDS) {
      counts->n_left_out++;
      continue;
    }
    PvaPackedContext context = pack(scan->debug, values, offset);
    pva_debug_add_packed(scan->debug, values[FIELD_ID], &context);
    if (++counts->n_read % 8192 == 0)
      pva_report_set_progress(report, (double)offset / (double)size);
  }
}

static void read_string_table(Scan *scan) {
  for (; pop_cbor_more(scan->cbor); pop_cbor_skip(scan->cbor)) {
    guint32 text = read_text(scan);
    g_array_append_val(scan->debug->late_texts, text);
  }
}

PopContextCounts pop_scan_contexts(PvaReport *report, PopCbor *cbor, PvaDebug *debug) {
  PopContextCounts counts = {0};
  g_autoptr(GString) scratch = g_string_new(NULL);
  g_autofree Scan *scan = g_new0(Scan, 1);
  scan->cbor = cbor;
  scan->debug = debug;
  scan->scratch = scratch;
  if (pop_cbor_next(cbor) != POP_TOKEN_MAP)
    pop_cbor_stop(cbor, POP_CBOR_DAMAGED);
  while (pop_cbor_more(cbor)) {
    gboolean is_contexts = pop_cbor_is(cbor, "contexts");
    gboolean is_string_table = pop_cbor_is(cbor, "stringTable");
    pop_cbor_skip(cbor);
    if (!pop_cbor_more(cbor))
      pop_cbor_stop(cbor, POP_CBOR_DAMAGED);
    else if (cbor->token == POP_TOKEN_ARRAY && is_contexts)
      read_contexts(report, scan, &counts);
    else if (cbor->token == POP_TOKEN_ARRAY && is_string_table)
      read_string_table(scan);
    pop_cbor_skip(cbor);
  }
  return counts;
}
