#include "pva/formats/xla/hlo/proto-instruction.h"

#define TUPLE_TYPE 13
#define BUFFER_TYPE 34
#define MAX_SHOWN_BYTES 64

static void append_number(GString *text, const char *prefix, gint64 number) {
  g_string_append_printf(text, "%s%" G_GINT64_FORMAT, prefix, number);
}

void hlo_proto_append_list(GString *text, const int64_t *values, gsize n_values) {
  g_string_append_c(text, '{');
  for (gsize i = 0; i < n_values; i++)
    append_number(text, i ? "," : "", values[i]);
  g_string_append_c(text, '}');
}

static void append_layout_attribute(GString *text, const char *opening, gint64 value, gboolean is_present) {
  if (is_present)
    g_string_append_printf(text, "%s%" G_GINT64_FORMAT ")", opening, value);
}

static void append_layout(GString *text, const Pb__Layout *layout) {
  gsize start = text->len;
  hlo_proto_append_list(text, layout->order, layout->n_order);
  text->str[text->len - 1] = ':';
  for (gsize t = 0; t < layout->n_tiles; t++) {
    g_string_append(text, t ? "(" : "T(");
    for (gsize d = 0; d < layout->tiles[t]->n_values; d++)
      if (layout->tiles[t]->values[d] < 0)
        g_string_append(text, d ? ",*" : "*");
      else
        append_number(text, d ? "," : "", layout->tiles[t]->values[d]);
    g_string_append_c(text, ')');
  }
  append_layout_attribute(text, "L(", layout->alignment, layout->alignment > 1);
  append_layout_attribute(text, "E(", layout->element_bits, layout->element_bits > 0);
  append_layout_attribute(text, "S(", layout->memory_space, layout->memory_space > 0);
  g_string_append_c(g_string_truncate(text, text->len - (text->str[text->len - 1] == ':')), '}');
  if (text->len == start + strlen("{}"))
    g_string_truncate(text, start);
}

static void append_array(GString *text, const Pb__Shape *shape) {
  if (hlo_type_name(shape->type))
    g_string_append(text, hlo_type_name(shape->type));
  else
    append_number(text, "type", shape->type);
  g_string_append_c(text, '[');
  for (gsize i = 0; i < shape->n_sizes; i++) {
    g_string_append(text, i ? "," : "");
    if (shape->sizes[i] < 0)
      g_string_append_c(text, '?');
    else
      append_number(text, i < shape->n_is_dynamic && shape->is_dynamic[i] ? "<=" : "", shape->sizes[i]);
  }
  g_string_append_c(text, ']');
  if (shape->layout)
    append_layout(text, shape->layout);
}

static gboolean append_shape(GString *text, ProtobufCBinaryData bytes, guint depth) {
  HLO_UNPACK(Pb__Shape, shape, pb__shape__descriptor, bytes);
  if (!shape || depth > PVA_MAX_NESTING)
    return FALSE;
  if (shape->type == BUFFER_TYPE && shape->n_members == 1)
    return append_shape(text, shape->members[0], depth + 1);
  if (shape->type != TUPLE_TYPE) {
    append_array(text, shape);
    return TRUE;
  }
  g_string_append_c(text, '(');
  for (gsize i = 0; i < shape->n_members; i++)
    if (!append_shape(g_string_append(text, i ? ", " : ""), shape->members[i], depth + 1))
      return FALSE;
  g_string_append_c(text, ')');
  return TRUE;
}

/* Adds what has been written to `text`, if anything, and empties it. */
static void flush(HloModule *module, const char *key, GString *text) {
  if (text->len)
    hlo_module_add_attribute(module, key, text->str);
  g_string_truncate(text, 0);
}

static void append_window(GString *text, const Pb__Window *window) {
  static const struct {
    const char *label;
    gsize offset;
  } fields[] = {
      {"{size=", offsetof(Pb__WindowDimension, size)},
      {" stride=", offsetof(Pb__WindowDimension, stride)},
      {" pad=", offsetof(Pb__WindowDimension, padding_low)},
      {" lhs_dilate=", offsetof(Pb__WindowDimension, input_dilation)},
      {" rhs_dilate=", offsetof(Pb__WindowDimension, kernel_dilation)},
  };
  for (guint f = 0; f < G_N_ELEMENTS(fields); f++) {
    gboolean is_padding = fields[f].offset == offsetof(Pb__WindowDimension, padding_low);
    gboolean is_needed = f == 0;
    gsize start = text->len;
    for (gsize d = 0; d < window->n_dimensions; d++) {
      const Pb__WindowDimension *dimension = window->dimensions[d];
      gint64 value = G_STRUCT_MEMBER(int64_t, dimension, fields[f].offset);
      append_number(text, d ? "x" : fields[f].label, value);
      if (is_padding)
        append_number(text, "_", dimension->padding_high);
      is_needed |= is_padding ? value || dimension->padding_high : value != 1;
    }
    g_string_truncate(text, is_needed ? text->len : start);
  }
  g_string_append(text, text->len ? "}" : "");
}

/* "b01f": each dimension gets one of two letters, or its number among the spatial ones. */
static void append_labels(GString *text, const char *letters, gint64 first, gint64 second, const int64_t *spatial,
                          gsize n_spatial) {
  for (gint64 d = 0; d < (gint64)MIN(n_spatial + 2, HLO_MAX_RANK); d++) {
    char label = d == first ? letters[0] : d == second ? letters[1] : '?';
    for (gsize i = 0; i < MIN(n_spatial, 10); i++)
      label = spatial[i] == d ? (char)('0' + i) : label;
    g_string_append_c(text, label);
  }
}

static void append_convolution(GString *text, const Pb__Convolution *c) {
  append_labels(text, "bf", c->input_batch, c->input_feature, c->input_spatial, c->n_input_spatial);
  append_labels(g_string_append(text, "_"), "io", c->kernel_input, c->kernel_output, c->kernel_spatial,
                c->n_kernel_spatial);
  append_labels(g_string_append(text, "->"), "bf", c->output_batch, c->output_feature, c->output_spatial,
                c->n_output_spatial);
}

static void append_slices(GString *text, const Pb__Instruction *instruction) {
  for (gsize i = 0; i < instruction->n_slices; i++) {
    append_number(text, i ? ", [" : "{[", instruction->slices[i]->start);
    append_number(text, ":", instruction->slices[i]->limit);
    if (instruction->slices[i]->stride != 1)
      append_number(text, ":", instruction->slices[i]->stride);
    g_string_append(text, i + 1 < instruction->n_slices ? "]" : "]}");
  }
}

static void append_scalar(GString *text, ProtobufCBinaryData bytes) {
  if (bytes.len > MAX_SHOWN_BYTES)
    return;
  HLO_UNPACK(Pb__Literal, literal, pb__literal__descriptor, bytes);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  if (literal && literal->n_s32 + literal->n_s64 == 1)
    append_number(text, "", literal->n_s32 ? literal->s32[0] : literal->s64[0]);
  else if (literal && literal->n_u32 + literal->n_u64 == 1)
    g_string_append_printf(text, "%" G_GUINT64_FORMAT, literal->n_u32 ? literal->u32[0] : literal->u64[0]);
  else if (literal && literal->n_f32 + literal->n_f64 == 1)
    g_string_append(text,
                    g_ascii_formatd(digits, sizeof digits, "%g", literal->n_f32 ? literal->f32[0] : literal->f64[0]));
}

static void add_list(HloModule *module, const char *key, const int64_t *values, gsize n_values, GString *text) {
  if (n_values)
    hlo_proto_append_list(text, values, n_values);
  flush(module, key, text);
}

static void add_number(HloModule *module, const char *key, gint64 value, gboolean is_present, GString *text) {
  if (is_present)
    append_number(text, "", value);
  flush(module, key, text);
}

/* A field that the schema leaves out is kept under its number, as the bytes of its encoding. */
static void add_unknown_fields(HloModule *module, const ProtobufCMessage *message, GString *text) {
  for (guint i = 0; i < message->n_unknown_fields; i++) {
    const ProtobufCMessageUnknownField *field = &message->unknown_fields[i];
    if (field->len == 1 && field->data[0] == 0)
      continue;
    for (gsize b = 0; b < MIN(field->len, MAX_SHOWN_BYTES); b++)
      g_string_append_printf(text, b ? "%02x" : "0x%02x", field->data[b]);
    g_autofree char *key = g_strdup_printf("field_%u", field->tag);
    flush(module, key, g_string_append(text, field->len > MAX_SHOWN_BYTES ? "…" : ""));
  }
}

/* Newer versions keep it in a message, or in a table of the module. */
static void add_backend_config(HloModule *module, const Pb__Instruction *in, const Pb__Module *whole, GString *text) {
  ProtobufCBinaryData bytes = in->backend_config;
  if (in->payload && in->payload->n_value)
    bytes = in->payload->value[0];
  else if (in->payload && in->payload->n_id && (guint64)in->payload->id[0] < whole->n_payloads)
    bytes = whole->payloads[in->payload->id[0]];
  flush(module, "backend_config", g_string_append_len(text, (const char *)bytes.data, (gssize)bytes.len));
}

static void add_attributes(HloModule *module, const Pb__Instruction *in, GString *text) {
  static const char *const fft_types[] = {"FFT", "IFFT", "RFFT", "IRFFT"};
  const Pb__Dot *dot = in->ragged_dot ? in->ragged_dot->dot : in->dot;
  add_number(module, "number", in->parameter_number, g_str_equal(in->opcode, "parameter"), text);
  add_number(module, "index", in->tuple_index, g_str_equal(in->opcode, "get-tuple-element"), text);
  add_number(module, "channel_id", in->channel_id, in->channel_id > 0, text);
  add_number(module, "feature_group_count", in->feature_group_count, in->feature_group_count > 1, text);
  add_number(module, "batch_group_count", in->batch_group_count, in->batch_group_count > 1, text);
  add_list(module, "dimensions", in->dimensions, in->n_dimensions, text);
  add_list(module, "dynamic_slice_sizes", in->dynamic_slice_sizes, in->n_dynamic_slice_sizes, text);
  add_list(module, "fft_length", in->fft_length, in->n_fft_length, text);
  if (in->n_fft_length && (guint64)in->fft_type < G_N_ELEMENTS(fft_types))
    hlo_module_add_attribute(module, "fft_type", fft_types[in->fft_type]);
  if (dot) {
    add_list(module, "lhs_batch_dims", dot->lhs_batch, dot->n_lhs_batch, text);
    add_list(module, "lhs_contracting_dims", dot->lhs_contracting, dot->n_lhs_contracting, text);
    add_list(module, "rhs_batch_dims", dot->rhs_batch, dot->n_rhs_batch, text);
    add_list(module, "rhs_contracting_dims", dot->rhs_contracting, dot->n_rhs_contracting, text);
  }
  if (in->ragged_dot) {
    add_list(module, "lhs_ragged_dims", in->ragged_dot->lhs_ragged, in->ragged_dot->n_lhs_ragged, text);
    add_list(module, "rhs_group_dims", in->ragged_dot->rhs_group, in->ragged_dot->n_rhs_group, text);
  }
  if (in->window)
    append_window(text, in->window);
  flush(module, "window", text);
  if (in->convolution)
    append_convolution(text, in->convolution);
  flush(module, "dim_labels", text);
  append_slices(text, in);
  flush(module, "slice", text);
  append_scalar(text, in->literal);
  flush(module, "value", text);
  flush(module, "kind", g_string_assign(text, in->fusion_kind));
  flush(module, "direction", g_string_assign(text, in->direction));
  flush(module, "custom_call_target", g_string_assign(text, in->custom_call_target));
  add_unknown_fields(module, &in->base, text);
}

static const char *keep_unless_empty(HloModule *module, const char *text) {
  return *text ? pva_strings_keep(module->strings, text) : NULL;
}

gboolean hlo_proto_add_instruction(HloModule *module, const Pb__Instruction *instruction, const Pb__Module *in) {
  g_autoptr(GString) text = g_string_new(NULL);
  if (!append_shape(text, instruction->shape, 0))
    return FALSE;
  HloInstruction *added = hlo_module_add_instruction(module, instruction->name, instruction->opcode,
                                                     hlo_shapes_get(module->shapes, text->str));
  add_attributes(module, instruction, g_string_truncate(text, 0));
  add_backend_config(module, instruction, in, text);
  const Pb__Metadata *metadata = instruction->metadata;
  if (metadata) {
    added->op_name = keep_unless_empty(module, metadata->op_name);
    added->op_type = keep_unless_empty(module, metadata->op_type);
    added->source_file = keep_unless_empty(module, metadata->source_file);
    added->source_line = MAX(metadata->source_line, 0);
    added->frame = metadata->frame;
  }
  return TRUE;
}
