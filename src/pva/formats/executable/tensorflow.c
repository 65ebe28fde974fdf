#include "pva/formats/executable/tensorflow.h"

#include "pva/formats/events/proto-scanner.h"

/* As SDK 2.2 numbers them. SDK 1.4 has a file name first, so its numbers are higher by one. */
enum { REPLICAS = 1, INFEED, OUTFEED, OPTION, RUNTIME = 14 };
enum { RUNTIME_SIGNATURE = 1, RUNTIME_IPUS };
enum { SIGNATURE_INPUT = 1, SIGNATURE_OUTPUT };
enum { INPUT_SHAPE = 5, OUTPUT_SHAPE = 4 };
enum { FEED_CONFIGURATION = 1, FEED_SHAPE };
enum { CONFIGURATION_ID = 2 };
enum { SHAPE_TYPE = 2, SHAPE_DIMENSION, SHAPE_MEMBER };
#define TYPE_TUPLE 13
#define MAX_TUPLE_DEPTH 8
#define MAX_VARINT_BYTES 10

static const ExeElementType types[] = {
    {NULL},     {"bool", 1}, {"s8", 1},  {"s16", 2}, {"s32", 4}, {"s64", 8}, {"u8", 1},
    {"u16", 2}, {"u32", 4},  {"u64", 8}, {"f16", 2}, {"f32", 4}, {"f64", 8},
};

static gboolean is_number(ProtoField field) {
  return field.value > 0 && field.inner.at == field.inner.end;
}

static char *find_text(ProtoScanner *scanner, ProtoMessage message, guint32 number) {
  char *text = proto_text(scanner, proto_find(scanner, message, number).inner);
  return text ? text : g_strdup("");
}

/* They are packed. */
static guint read_dimensions(ProtoScanner *scanner, ProtoMessage packed, gint64 *dimensions) {
  guint8 bytes[(EXE_MAX_DIMENSIONS + 1) * MAX_VARINT_BYTES] = {0};
  gssize length = pva_file_read(scanner->file, packed.at, bytes,
                                MIN(packed.end - packed.at, (gint64)sizeof bytes - MAX_VARINT_BYTES), NULL);
  guint count = 0;
  for (const guint8 *at = bytes; at - bytes < length && count < EXE_MAX_DIMENSIONS;)
    dimensions[count++] = (gint64)proto_read_varint(&at);
  return count;
}

/* Each member of a tuple is a tensor of its own. */
static void add_shape(ExeDescription *description, ProtoScanner *scanner, PvaHostRole role, const char *name,
                      ProtoMessage shape, guint depth) {
  guint64 type = proto_find(scanner, shape, SHAPE_TYPE).value;
  if (type != TYPE_TUPLE && type != 0) {
    gint64 dimensions[EXE_MAX_DIMENSIONS];
    guint count = read_dimensions(scanner, proto_find(scanner, shape, SHAPE_DIMENSION).inner, dimensions);
    exe_add_tensor(description, role, name, types[type < G_N_ELEMENTS(types) ? type : 0], dimensions, count);
    return;
  }
  ProtoField field;
  for (guint n = 0; depth < MAX_TUPLE_DEPTH && proto_next(scanner, &shape, &field);) {
    g_autofree char *member = field.number == SHAPE_MEMBER ? g_strdup_printf("%.1000s.%u", name, n++) : NULL;
    if (member)
      add_shape(description, scanner, role, member, field.inner, depth + 1);
  }
}

static void read_runtime(ExeDescription *description, ProtoScanner *scanner, ProtoMessage runtime) {
  ProtoField field = proto_find(scanner, runtime, RUNTIME_IPUS);
  description->n_ipus = is_number(field) ? exe_count(field.value) : PVA_MISSING;
  for (ProtoMessage rest = proto_find(scanner, runtime, RUNTIME_SIGNATURE).inner; proto_next(scanner, &rest, &field);) {
    gboolean is_input = field.number == SIGNATURE_INPUT;
    if (!is_input && field.number != SIGNATURE_OUTPUT)
      continue;
    g_autofree char *name = find_text(scanner, field.inner, 1);
    add_shape(description, scanner, is_input ? PVA_HOST_INPUT : PVA_HOST_OUTPUT, name,
              proto_find(scanner, field.inner, is_input ? INPUT_SHAPE : OUTPUT_SHAPE).inner, 0);
  }
}

gboolean exe_read_tensorflow(ExeDescription *description, PvaFile *file, gint64 offset, gint64 end, GError **error) {
  g_auto(ProtoScanner) scanner = {file};
  ProtoMessage rest = {offset, end};
  guint shift = !is_number(proto_find(&scanner, rest, REPLICAS));
  ProtoField field = proto_find(&scanner, rest, REPLICAS + shift);
  if (!is_number(field))
    return exe_fail_damaged(file, offset, error);
  description->is_from_tensorflow = TRUE;
  description->n_replicas = exe_count(field.value);
  while (proto_next(&scanner, &rest, &field)) {
    guint32 number = field.number - shift;
    if (number == OPTION) {
      g_autofree char *name = find_text(&scanner, field.inner, 1);
      g_autofree char *value = find_text(&scanner, field.inner, 2);
      exe_add_option(description, PVA_OPTION_COMPILATION, name, value);
    } else if (number == INFEED || number == OUTFEED) {
      g_autofree char *name =
          find_text(&scanner, proto_find(&scanner, field.inner, FEED_CONFIGURATION).inner, CONFIGURATION_ID);
      add_shape(description, &scanner, number == INFEED ? PVA_HOST_INPUT : PVA_HOST_OUTPUT, name,
                proto_find(&scanner, field.inner, FEED_SHAPE).inner, 0);
    } else if (number == RUNTIME && !shift) {
      read_runtime(description, &scanner, field.inner);
    }
  }
  return !scanner.error || exe_fail_damaged(file, offset, error);
}
