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
    gboolean is_repeat = FALSE;
    for (guint earlier = 0; earlier < i; earlier++)
      is_repeat |= operation->operands[earlier] == operation->operands[i];
    if (!is_repeat)
      synth_cbor_put_text(writer, operand_name, "");
    g_string_append_printf(signature, "%s%s", i > 0 ? ", " : "", operand_shape);
    g_string_append_printf(line, "%s%s %%%s", i > 0 ? ", " : "", operand_shape, operand_name);
  }
  synth_cbor_close(writer);
  g_string_append_printf(signature, ") -> %s", shape);
  g_string_append_printf(line, "%s), metadata={op_type=\"%s\" op_name=\"%s\"}",
                         operation->kind == SYNTH_OP_PARAMETER ? "0" : "", kind_of(operation)->tensorflow_type,
                         operation->name);

  synth_cbor_put_text(writer, "category", "op");
  synth_cbor_put_text(writer, "computation", SYNTH_HLO_MODULE);
  synth_cbor_put_number(writer, "computation_id", 0);
  synth_cbor_put_text(writer, "debug_string", line->str);
  synth_cbor_put_number(writer, "hlo_id", operation->id);
  synth_cbor_put_text(writer, "hlo_name", name);
  synth_cbor_put_text(writer, "opcode", kind_of(operation)->hlo_opcode);
  synth_cbor_put_number(writer, "operand_count", count_operands(operation));
  synth_cbor_put_text(writer, "signature", signature->str);

  /* TensorFlow writes the instruction's own name here, not its users'. */
  synth_cbor_open_map(writer, "users");
  synth_cbor_put_text(writer, name, "");
  synth_cbor_close(writer);
}

static void put_poplar_driver(SynthCborWriter *writer, const SynthOperation *operation) {
  g_autofree char *class = g_strconcat(kind_of(operation)->onnx_type, "Op", NULL);
  synth_cbor_put_text(writer, "category", "op");
  synth_cbor_put_text(writer, "class", class);
}

static gboolean is_parameter(const SynthOperation *operation) {
  return operation->kind == SYNTH_OP_PARAMETER;
}

static char *tensor_name(const SynthOperation *operation) {
  return is_parameter(operation) ? g_strdup(operation->name) : g_strconcat(operation->name, ":0", NULL);
}

static void put_dataflow(SynthCborWriter *writer, const SynthOperation *operation, const char *inputs_key,
                         const char *outputs_key) {
  g_auto(GStrv) inputs = g_new0(char *, G_N_ELEMENTS(operation->operands) + 1);
  for (guint i = 0; i < count_operands(operation); i++)
    inputs[i] = tensor_name(operation->operands[i]);
  g_autofree char *output = tensor_name(operation);
  if (inputs_key != NULL)
    synth_cbor_put_texts(writer, inputs_key, inputs);
  synth_cbor_put_texts(writer, outputs_key, (char *[]){output, NULL});
}

static void put_poptorch(SynthCborWriter *writer, const SynthOperation *operation) {
  g_autofree char *type = g_strconcat("aten::", kind_of(operation)->torch_type, NULL);
  g_autofree char *schema = g_strconcat(type, "(Tensor self) -> Tensor", NULL);
  synth_cbor_put_text(writer, "op_name", operation->name);
  synth_cbor_put_text(writer, "op_type", type);
  synth_cbor_put_text(writer, "torch_schema", schema);
}

static void put_builder(SynthCborWriter *writer, const SynthOperation *operation) {
  g_autofree char *function = g_ascii_strdown(kind_of(operation)->onnx_type, -1);
  g_autofree char *api = g_strconcat("popart::AiOnnxOpset11::", function, NULL);
  synth_cbor_put_text(writer, "api", api);
  synth_cbor_open_map(writer, "attributes");
  synth_cbor_close(writer);
  synth_cbor_put_text(writer, "category", "api");
  put_dataflow(writer, operation, count_operands(operation) > 0 ? "inputs" : NULL, "outputs");
}

static void put_onnx(SynthCborWriter *writer, const SynthOperation *operation) {
  synth_cbor_open_map(writer, "attribute");
  synth_cbor_close(writer);
  synth_cbor_put_text(writer, "category", "op");
  synth_cbor_put_text(writer, "domain", "ai.onnx");
  synth_cbor_put_text(writer, "opName", operation->name);
  synth_cbor_put_text(writer, "opType", kind_of(operation)->onnx_type);
  put_dataflow(writer, operation, "input", "output");
}

static char *instance_id(const SynthOperation *operation) {
  return g_strdup_printf("%u", 100 + operation->id);
}

static void put_popart(SynthCborWriter *writer, const SynthOperation *operation) {
  g_autofree char *opid = g_strdup_printf("ai.onnx.%s:1", kind_of(operation)->onnx_type);
  g_autofree char *ipu = g_strdup_printf("%u", operation->ipu);
  g_autofree char *instance = instance_id(operation);
  synth_cbor_open_map(writer, "attributes");
  synth_cbor_put_text(writer, "__ipu_number", ipu);
  synth_cbor_put_text(writer, "scope", "");
  synth_cbor_close(writer);
  synth_cbor_put_text(writer, "category", "op");
  synth_cbor_put_number(writer, "discard", 0);
  synth_cbor_put_text(writer, "graphId", "");
  synth_cbor_put_text(writer, "instanceId", instance);
  synth_cbor_put_text(writer, "opid", opid);
  put_dataflow(writer, operation, "inputs", "outputs");
}

static const char *onnx_element_type(const SynthTensor *tensor) {
  return (tensor->flags & SYNTH_INDICES) ? "UINT32" : tensor->element_bytes == 2 ? "FLOAT16" : "FLOAT";
}

static void put_onnx_shape(SynthCborWriter *writer, const char *key, const SynthTensor *tensor) {
  g_autofree char *shape =
      g_strdup_printf("[%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT "]", tensor->rows, tensor->columns);
  synth_cbor_put_text(writer, key, shape);
}

/* The model's inputs are the only parameters that hold indices; the others are its weights. */
static gboolean is_input(const SynthOperation *operation) {
  return (operation->output->flags & SYNTH_INDICES) != 0;
}

static void put_inner_tensor(SynthCborWriter *writer, const SynthOperation *operation) {
  g_autofree char *name = tensor_name(operation);
  synth_cbor_put_text(writer, "category", "tensor");
  synth_cbor_put_text(writer, "tensorId", name);
  synth_cbor_put_text(writer, "type",
                      !is_parameter(operation) ? "ActGrad"
                      : is_input(operation)    ? "Stream"
                                               : "Variable");
}

static void put_outer_tensor(SynthCborWriter *writer, const SynthOperation *operation) {
  put_inner_tensor(writer, operation);
  if (!is_parameter(operation))
    return;
  synth_cbor_put_text(writer, "elementType", onnx_element_type(operation->output));
  put_onnx_shape(writer, "shape", operation->output);
}

static void put_onnx_variable(SynthCborWriter *writer, const SynthOperation *operation) {
  synth_cbor_put_text(writer, "category", "variable");
  synth_cbor_open_map(writer, is_input(operation) ? "valueInfoProto" : "tensorProto");
  synth_cbor_put_text(writer, "name", operation->name);
  if (is_input(operation)) {
    synth_cbor_open_map(writer, "type");
    put_onnx_shape(writer, "shape", operation->output);
    synth_cbor_close(writer);
  } else {
    synth_cbor_put_text(writer, "dataType", onnx_element_type(operation->output));
    put_onnx_shape(writer, "dims", operation->output);
  }
  synth_cbor_close(writer);
}

static void put_builder_variable(SynthCborWriter *writer, const SynthOperation *operation) {
  synth_cbor_put_text(writer, "api", is_input(operation) ? "addInputTensor" : "addInitializedInputTensor");
  synth_cbor_put_text(writer, "category", "variable");
  synth_cbor_put_text(writer, "tensorId", operation->name);
  if (!is_input(operation))
    return;
  put_onnx_shape(writer, "shape", operation->output);
  synth_cbor_put_text(writer, "type", onnx_element_type(operation->output));
}

/* To PopART, a weight or an input is a tensor and no operation. */
static const Layer popart_parameter[] = {{"popart", put_inner_tensor},
                                         {"popart", put_outer_tensor},
                                         {"onnx", put_onnx_variable},
                                         {"popartbuilder", put_builder_variable},
                                         {NULL}};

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

static const Layer *stack_of(const SynthModel *model, const SynthOperation *operation) {
  const Layer *stack = layers[model->settings.framework];
  return stack[0].put_keys == put_popart && is_parameter(operation) ? popart_parameter : stack;
}

static guint count_layers(const SynthModel *model, const SynthOperation *operation) {
  const Layer *stack = stack_of(model, operation);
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
  guint outer_id = synth_cbor_take_id(writer);
  SynthLocation location = synth_operation_location(operation);
  synth_cbor_open_context(writer, synth_cbor_take_id(writer), outer_id, "popart", NULL, location);
  put_inner_tensor(writer, operation);
  synth_cbor_close(writer);
  synth_cbor_open_context(writer, outer_id, parent_id, "popart", NULL, location);
  put_outer_tensor(writer, operation);
  synth_cbor_close(writer);
}

static char *context_name(const Layer *layer, const SynthOperation *operation) {
  if (layer->put_keys == put_popart)
    return instance_id(operation);
  gboolean is_unnamed = layer->put_keys == put_builder || layer->put_keys == put_inner_tensor ||
                        layer->put_keys == put_outer_tensor ||
                        (layer->put_keys == put_builder_variable && is_input(operation));
  return is_unnamed ? NULL : g_strdup(operation->name);
}

void synth_framework_write(const SynthModel *model, SynthCborWriter *writer, const SynthOperation *operation,
                           guint innermost_id) {
  const Layer *stack = stack_of(model, operation);
  if (stack[0].put_keys == put_popart)
    write_popart_tensor(writer, operation, innermost_id);
  for (guint i = 0, count = count_layers(model, operation); i < count; i++) {
    guint id = innermost_id - i;
    g_autofree char *name = context_name(&stack[i], operation);
    synth_cbor_open_context(writer, id, i + 1 < count ? id - 1 : 0, stack[i].name, name,
                            synth_operation_location(operation));
    stack[i].put_keys(writer, operation);
    synth_cbor_close(writer);
  }
}
