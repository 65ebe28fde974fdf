#include "synth/frameworks.h"

typedef struct {
  const char *name;
  void (*put_keys)(SynthCborWriter *writer, const SynthOperation *operation);
  gboolean is_forward_only; /* PopART derives the backward pass itself, so no outer layer knows of it */
} Layer;

SynthLocation synth_operation_location(const SynthOperation *operation) {
  static const struct {
    guint first_line;
    const char *name;
  } functions[] = {{100, "train_step"},  {80, "pipeline"},  {70, "head"},    {60, "adapter"},
                   {48, "feed_forward"}, {28, "attention"}, {0, "embedding"}};
  gsize i = 0;
  while (operation->line < functions[i].first_line)
    i++;
  return (SynthLocation){"model.py", functions[i].name, operation->line};
}

static const SynthOperationKindInfo *kind_of(const SynthOperation *operation) {
  return &synth_operation_kinds[operation->kind];
}

static guint count_operands(const SynthOperation *operation) {
  guint count = 0;
  while (count < G_N_ELEMENTS(operation->operands) && operation->operands[count] != NULL)
    count++;
  return count;
}

static char *hlo_name(const SynthOperation *operation) {
  return g_strdup_printf("%s.%u", kind_of(operation)->hlo_opcode, operation->id);
}

static char *hlo_shape(const SynthTensor *tensor) {
  return g_strdup_printf("%c%u[%" G_GUINT64_FORMAT ",%" G_GUINT64_FORMAT "]",
                         (tensor->flags & SYNTH_INDICES) ? 'u' : 'f', 8 * tensor->element_bytes, tensor->rows,
                         tensor->columns);
}

static void put_xla_op(SynthCborWriter *writer, const SynthOperation *operation) {
  synth_cbor_put_text(writer, "category", "op");
  synth_cbor_put_text(writer, "op_name", operation->name);
  synth_cbor_put_text(writer, "op_type", kind_of(operation)->tensorflow_type);
  synth_cbor_put_text(writer, "sourcefile", synth_operation_location(operation).file);
  synth_cbor_put_number(writer, "sourceline", operation->line);
}

static void put_hlo_instruction(SynthCborWriter *writer, const SynthOperation *operation) {
  g_autofree char *name = hlo_name(operation);
  g_autofree char *shape = hlo_shape(operation->output);
  g_autoptr(GString) signature = g_string_new("(");
  g_autoptr(GString) line = g_string_new(NULL);
  g_string_printf(line, "%%%s = %s %s(", name, shape, kind_of(operation)->hlo_opcode);

  synth_cbor_open_map(writer, "operands");
  for (guint i = 0; i < count_operands(operation); i++) {
    g_autofree char *operand_name = hlo_name(operation->operands[i]);
    g_autofree char *operand_shape = hlo_shape(operation->operands[i]->output);
    synth_cbor_put_text(writer, operand_name, operand_shape);
    g_string_append_printf(signature, "%s%s", i > 0 ? ", " : "", operand_shape);
    g_string_append_printf(line, "%s%s %%%s", i > 0 ? ", " : "", operand_shape, operand_name);
  }
  synth_cbor_close(writer);
  g_string_append_printf(signature, ") -> %s", shape);
  g_string_append_printf(line, "%s), metadata={op_type=\"%s\" op_name=\"%s\"}",
                         operation->kind == SYNTH_OP_PARAMETER ? "0" : "", kind_of(operation)->tensorflow_type,
                         operation->name);

  synth_cbor_put_text(writer, "category", "op");
  synth_cbor_put_text(writer, "debug_string", line->str);
  synth_cbor_put_number(writer, "hlo_id", operation->id);
  synth_cbor_put_text(writer, "hlo_name", name);
  synth_cbor_put_text(writer, "opcode", kind_of(operation)->hlo_opcode);
  synth_cbor_put_text(writer, "signature", signature->str);

  /* TensorFlow writes the instruction's own name here, not its users'. */
  synth_cbor_open_map(writer, "users");
  synth_cbor_put_text(writer, name, shape);
  synth_cbor_close(writer);
}

static void put_poplar_driver(SynthCborWriter *writer, const SynthOperation *operation) {
  g_autofree char *class = g_strconcat(kind_of(operation)->onnx_type, "Op", NULL);
  synth_cbor_put_text(writer, "class", class);
}

/* A list is a map with the keys "0", "1" and so on, as in PopLibs' arguments. */
static void put_tensor_names(SynthCborWriter *writer, const char *key, const SynthOperation *const *producers,
                             guint count) {
  synth_cbor_open_map(writer, key);
  for (guint i = 0; i < count; i++) {
    g_autofree char *name = g_strconcat(producers[i]->name, ":0", NULL);
    synth_cbor_put_text(writer, (const char[]){'0' + i, '\0'}, name);
  }
  synth_cbor_close(writer);
}

static void put_dataflow(SynthCborWriter *writer, const SynthOperation *operation, const char *inputs_key,
                         const char *outputs_key) {
  synth_cbor_put_text(writer, "category", "op");
  put_tensor_names(writer, inputs_key, (const SynthOperation *const *)operation->operands, count_operands(operation));
  put_tensor_names(writer, outputs_key, &operation, 1);
}

static void put_poptorch(SynthCborWriter *writer, const SynthOperation *operation) {
  g_autofree char *type = g_strconcat("aten::", kind_of(operation)->torch_type, NULL);
  g_autofree char *schema = g_strconcat(type, "(Tensor self) -> Tensor", NULL);
  synth_cbor_put_text(writer, "op_name", operation->name);
  synth_cbor_put_text(writer, "op_type", type);
  synth_cbor_put_text(writer, "torch_schema", schema);
}

static void put_builder(SynthCborWriter *writer, const SynthOperation *operation) {
  g_autofree char *api = g_ascii_strdown(kind_of(operation)->onnx_type, -1);
  synth_cbor_put_text(writer, "api", api);
  put_dataflow(writer, operation, "inputs", "outputs");
}

static void put_onnx(SynthCborWriter *writer, const SynthOperation *operation) {
  synth_cbor_open_map(writer, "attribute");
  synth_cbor_close(writer);
  synth_cbor_put_text(writer, "domain", "ai.onnx");
  synth_cbor_put_text(writer, "opName", operation->name);
  synth_cbor_put_text(writer, "opType", kind_of(operation)->onnx_type);
  put_dataflow(writer, operation, "input", "output");
}

static void put_popart(SynthCborWriter *writer, const SynthOperation *operation) {
  g_autofree char *opid = g_strdup_printf("ai.onnx.%s:1", kind_of(operation)->onnx_type);
  synth_cbor_open_map(writer, "attributes");
  synth_cbor_put_number(writer, "__ipu_number", operation->ipu);
  synth_cbor_close(writer);
  synth_cbor_put_text(writer, "graphId", "");
  synth_cbor_put_number(writer, "instanceId", 100 + operation->id);
  synth_cbor_put_text(writer, "opid", opid);
  put_dataflow(writer, operation, "inputs", "outputs");
}

/* By framework, from the innermost out. */
static const Layer layers[][5] = {
    [SYNTH_NO_FRAMEWORK] = {{NULL}},
    [SYNTH_TENSORFLOW] = {{"poplar_driver", put_poplar_driver},
                          {"hloinstruction", put_hlo_instruction},
                          {"xla_op", put_xla_op}},
    [SYNTH_POPART] = {{"popart", put_popart}, {"onnx", put_onnx, TRUE}, {"popartbuilder", put_builder, TRUE}},
    [SYNTH_POPTORCH] = {{"popart", put_popart},
                        {"onnx", put_onnx, TRUE},
                        {"popartbuilder", put_builder, TRUE},
                        {"poptorch", put_poptorch, TRUE}},
};

static guint count_layers(const SynthModel *model, const SynthOperation *operation) {
  const Layer *stack = layers[model->settings.framework];
  guint count = 0;
  while (stack[count].name != NULL && (operation->is_forward || !stack[count].is_forward_only))
    count++;
  return count;
}

guint synth_framework_take_ids(const SynthModel *model, SynthCborWriter *writer, const SynthOperation *operation) {
  guint id = 0;
  for (guint i = count_layers(model, operation); i > 0; i--)
    id = synth_cbor_take_id(writer);
  return id;
}

static void write_popart_tensor(SynthCborWriter *writer, const SynthOperation *operation, guint parent_id) {
  const SynthTensor *tensor = operation->output;
  g_autofree char *name = g_strconcat(operation->name, ":0", NULL);
  g_autofree char *shape =
      g_strdup_printf("[%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT "]", tensor->rows, tensor->columns);
  synth_cbor_open_context(writer, synth_cbor_take_id(writer), parent_id, "popart", name,
                          synth_operation_location(operation));
  synth_cbor_put_text(writer, "category", "variable");
  const char *float_type = tensor->element_bytes == 2 ? "FLOAT16" : "FLOAT";
  synth_cbor_put_text(writer, "elementType", (tensor->flags & SYNTH_INDICES) ? "UINT32" : float_type);
  synth_cbor_put_text(writer, "shape", shape);
  synth_cbor_put_text(writer, "tensorId", name);
  synth_cbor_close(writer);
}

void synth_framework_write(const SynthModel *model, SynthCborWriter *writer, const SynthOperation *operation,
                           guint innermost_id) {
  const Layer *stack = layers[model->settings.framework];
  if (stack[0].put_keys == put_popart)
    write_popart_tensor(writer, operation, innermost_id);
  for (guint i = 0, count = count_layers(model, operation); i < count; i++) {
    guint id = innermost_id - i;
    synth_cbor_open_context(writer, id, i + 1 < count ? id - 1 : 0, stack[i].name, operation->name,
                            synth_operation_location(operation));
    stack[i].put_keys(writer, operation);
    synth_cbor_close(writer);
  }
}
