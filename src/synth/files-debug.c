#include "synth/files.h"

#include "synth/frameworks.h"

static const SynthLocation engine_location = {"model.py", "main", 131};

static const char *poplar_type(const SynthTensor *tensor) {
  return (tensor->flags & SYNTH_INDICES) ? "unsigned int" : synth_element_type(tensor->element_bytes);
}

static void put_tensor(SynthCborWriter *writer, const char *key, const SynthTensor *tensor) {
  char shape[48];
  g_snprintf(shape, sizeof shape, "[%" G_GUINT64_FORMAT ", %" G_GUINT64_FORMAT "]", tensor->rows, tensor->columns);
  synth_cbor_open_map(writer, key);
  synth_cbor_put_text(writer, "shape", shape);
  synth_cbor_put_text(writer, "type", poplar_type(tensor));
  synth_cbor_close(writer);
}

static guint write_variable(SynthCborWriter *writer, guint parent_id, const char *name, const SynthTensor *tensor,
                            SynthLocation location) {
  guint id = synth_cbor_take_id(writer);
  synth_cbor_open_context(writer, id, parent_id, "poplar", name, location);
  synth_cbor_put_text(writer, "category", "var");
  synth_cbor_put_number(writer, "mappingMethod", 0);
  synth_cbor_put_numbers(writer, "shape", (const guint64[]){tensor->rows, tensor->columns}, 2);
  synth_cbor_put_text(writer, "type", poplar_type(tensor));
  synth_cbor_close(writer);
  return id;
}

/* `type` is the class in Poplar's API that the user made, not the lowered program's. */
static guint write_program(SynthCborWriter *writer, guint parent_id, const char *name, const char *type,
                           SynthLocation location) {
  guint id = synth_cbor_take_id(writer);
  synth_cbor_open_context(writer, id, parent_id, "poplar", name, location);
  synth_cbor_put_text(writer, "category", "program");
  synth_cbor_put_text(writer, "type", type);
  synth_cbor_close(writer);
  return id;
}

/* An exchange shares the context of the Execute that it precedes. */
static void write_leaves(SynthCborWriter *writer, const SynthOperation *operation, guint parent_id,
                         SynthLocation location) {
  for (guint i = 0; i < operation->programs->len; i++) {
    SynthProgram *program = operation->programs->pdata[i];
    if (program->type != SYNTH_ON_TILE_EXECUTE)
      continue;
    program->compute_set_debug_id = synth_cbor_take_id(writer);
    synth_cbor_open_context(writer, program->compute_set_debug_id, parent_id, "poplar", program->name, location);
    synth_cbor_put_text(writer, "category", "computeSet");
    synth_cbor_close(writer);

    program->debug_id = write_program(writer, parent_id, NULL, "Execute", location);
    if (i > 0)
      ((SynthProgram *)operation->programs->pdata[i - 1])->debug_id = program->debug_id;
  }
}

static void write_call(SynthCborWriter *writer, guint id, guint parent_id, const char *name, const char *api,
                       const SynthOperation *operation, SynthLocation location) {
  static const char *const arguments[] = {"A", "B", "C"};
  synth_cbor_open_context(writer, id, parent_id, "poplibs", name, location);
  synth_cbor_put_text(writer, "api", api);
  synth_cbor_open_map(writer, "args");
  for (gsize i = 0; i < G_N_ELEMENTS(arguments) && operation->operands[i] != NULL; i++)
    put_tensor(writer, arguments[i], operation->operands[i]->output);
  synth_cbor_open_map(writer, "options");
  synth_cbor_close(writer);
  synth_cbor_close(writer);
  synth_cbor_open_map(writer, "outputs");
  put_tensor(writer, "output", operation->output);
  synth_cbor_close(writer);
  synth_cbor_close(writer);
}

/* Most of a real file is inner calls whose variables the compiler later removes. */
static void write_inner_calls(const SynthModel *model, SynthCborWriter *writer, const SynthOperation *operation,
                              guint parent_id, SynthLocation location) {
  for (guint i = 0; i < model->settings.debug_detail; i++) {
    char name[32];
    g_snprintf(name, sizeof name, "slice%u", i);
    guint id = synth_cbor_take_id(writer);
    write_variable(writer, id, name, operation->output, location);
    write_call(writer, id, parent_id, name, "createSliceableTensor", operation, location);
  }
}

static void write_operation(const SynthModel *model, SynthCborWriter *writer, const SynthOperation *operation) {
  const SynthOperationKindInfo *kind = &synth_operation_kinds[operation->kind];
  SynthLocation in_model = synth_operation_location(operation);
  SynthLocation in_library = {kind->poplibs_file, kind->poplibs_api, 200 + 37 * operation->kind};
  guint framework_id = synth_framework_take_ids(model, writer, operation);
  guint call_id = synth_cbor_take_id(writer);
  for (guint i = 0; i < operation->tensors->len; i++) {
    SynthTensor *tensor = operation->tensors->pdata[i];
    tensor->debug_id = write_variable(writer, call_id, tensor->name, tensor, in_model);
  }

  if (operation->kind == SYNTH_OP_MATMUL) {
    guint convolution_id = synth_cbor_take_id(writer);
    write_leaves(writer, operation, convolution_id, (SynthLocation){"poplin/Convolution.cpp", "convolution", 2140});
    write_call(writer, convolution_id, call_id, "Conv_1", "convolution", operation, in_library);
  } else {
    write_leaves(writer, operation, call_id, in_library);
  }
  write_inner_calls(model, writer, operation, call_id, in_library);
  write_call(writer, call_id, framework_id, operation->name, kind->poplibs_api, operation, in_model);
  synth_framework_write(model, writer, operation, framework_id);
}

gboolean synth_write_debug(SynthModel *model, GOutputStream *stream, GCancellable *cancellable, GError **error) {
  g_autoptr(SynthCborWriter) writer = synth_cbor_new(stream, cancellable);
  for (guint i = 0; i < model->operations->len && synth_cbor_is_ok(writer); i++)
    write_operation(model, writer, model->operations->pdata[i]);

  for (guint id = 0; id < model->programs->len; id++) {
    SynthProgram *program = model->programs->pdata[id];
    gboolean is_copy = program->cycles_by_tile != NULL;
    if (program->debug_id == 0 && program->name != NULL && program->type != SYNTH_ON_TILE_EXECUTE)
      program->debug_id = write_program(writer, 0, program->name,
                                        is_copy ? "Copy" : synth_program_types[program->type].name, engine_location);
  }

  model->root->debug_id = synth_cbor_take_id(writer);
  synth_cbor_open_context(writer, model->root->debug_id, 0, "poplar", NULL, engine_location);
  synth_cbor_put_text(writer, "category", "compilation");
  synth_cbor_close(writer);
  return synth_cbor_finish(writer, error);
}
