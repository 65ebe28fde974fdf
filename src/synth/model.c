#include "synth/model.h"

static void operation_free(gpointer data) {
  SynthOperation *operation = data;
  g_ptr_array_unref(operation->tensors);
  g_ptr_array_unref(operation->programs);
  g_free(operation);
}

static void tensor_free(gpointer data) {
  SynthTensor *tensor = data;
  g_free(tensor->bytes_by_tile);
  g_free(tensor->var_id_by_tile);
  g_array_unref(tensor->ranges);
  g_free(tensor);
}

static void program_free(gpointer data) {
  SynthProgram *program = data;
  g_ptr_array_unref(program->children);
  g_ptr_array_unref(program->reads);
  g_ptr_array_unref(program->writes);
  g_array_unref(program->streams);
  g_free(program->cycles_by_tile);
  g_free(program->estimated_cycles_by_tile);
  g_free(program->sent_bytes_by_tile);
  g_free(program->received_bytes_by_tile);
  g_free(program->code_bytes_by_tile);
  g_free(program);
}

SynthModel *synth_model_new(const SynthSettings *settings) {
  guint io_tiles = settings->tiles < 16 ? 0 : MAX(2, settings->tiles / 92 * 2);
  SynthModel *model = g_new(SynthModel, 1);
  *model = (SynthModel){
      .settings = *settings,
      .chip = synth_chip(settings->arch),
      .tiles = settings->tiles,
      .compute_tiles = settings->tiles - io_tiles,
      .ipus = settings->ipus,
      .element_bytes = settings->precision == SYNTH_PRECISION_HALF ? 2 : 4,
      .strings = g_string_chunk_new(16384),
      .operations = g_ptr_array_new_with_free_func(operation_free),
      .tensors = g_ptr_array_new_with_free_func(tensor_free),
      .programs = g_ptr_array_new_with_free_func(program_free),
      .compute_sets = g_ptr_array_new(),
      .functions = g_ptr_array_new(),
      .liveness_steps = g_array_new(FALSE, FALSE, sizeof(SynthLivenessStep)),
      .eq_classes = g_ptr_array_new(),
  };
  return model;
}

void synth_model_free(SynthModel *model) {
  g_string_chunk_free(model->strings);
  g_ptr_array_unref(model->operations);
  g_ptr_array_unref(model->tensors);
  g_ptr_array_unref(model->programs);
  g_ptr_array_unref(model->compute_sets);
  g_ptr_array_unref(model->functions);
  g_array_unref(model->liveness_steps);
  g_ptr_array_unref(model->eq_classes);
  g_free(model);
}

const char *synth_model_format(SynthModel *model, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return g_string_chunk_insert(model->strings, text);
}

guint synth_model_ipu_of_stage(const SynthModel *model, guint stage) {
  gboolean is_swapped = (stage & 2) != 0 && (stage | 1) < model->ipus;
  return is_swapped ? stage ^ 1 : stage;
}

SynthTensor *synth_model_add_tensor(SynthModel *model, const char *name, guint ipu, SynthTensorFlags flags) {
  SynthTensor *tensor = g_new(SynthTensor, 1);
  *tensor = (SynthTensor){
      .name = name,
      .lowered_name = name,
      .ipu = ipu,
      .flags = flags,
      .bytes_by_tile = g_new0(guint32, model->tiles),
      .var_id_by_tile = g_new0(guint32, model->tiles),
      .ranges = g_array_new(FALSE, FALSE, sizeof(SynthRange)),
  };
  g_ptr_array_add(model->tensors, tensor);
  return tensor;
}

SynthProgram *synth_model_add_program(SynthModel *model, SynthProgram *parent, SynthProgramType type, guint ipu,
                                      const char *name) {
  SynthProgram *program = g_new(SynthProgram, 1);
  *program = (SynthProgram){
      .type = type,
      .name = name,
      .ipu = ipu,
      .children = g_ptr_array_new(),
      .reads = g_ptr_array_new(),
      .writes = g_ptr_array_new(),
      .streams = g_array_new(FALSE, FALSE, sizeof(SynthStream)),
  };
  g_ptr_array_add(model->programs, program);
  if (parent != NULL)
    g_ptr_array_add(parent->children, program);
  if (type == SYNTH_ON_TILE_EXECUTE) {
    program->compute_set = model->compute_sets->len;
    g_ptr_array_add(model->compute_sets, program);
  }
  return program;
}

static guint number_tree(SynthModel *model, SynthProgram *program, guint next_id) {
  program->id = next_id++;
  model->programs->pdata[program->id] = program;
  for (guint i = 0; i < program->children->len; i++)
    next_id = number_tree(model, program->children->pdata[i], next_id);
  return next_id;
}

void synth_model_number_programs(SynthModel *model) {
  guint next_id = number_tree(model, model->root, 0);
  for (guint i = 0; i < model->functions->len; i++)
    next_id = number_tree(model, model->functions->pdata[i], next_id);
  g_assert(next_id == model->programs->len);
}

GPtrArray *synth_model_tensors_on_ipu(const SynthModel *model, guint ipu) {
  GPtrArray *tensors = g_ptr_array_new();
  for (guint i = 0; i < model->tensors->len; i++) {
    SynthTensor *tensor = model->tensors->pdata[i];
    if (tensor->ipu == ipu)
      g_ptr_array_add(tensors, tensor);
  }
  return tensors;
}

guint synth_program_tiles(const SynthModel *model, const SynthProgram *program) {
  return program->ipu == SYNTH_ALL_IPUS ? model->ipus * model->tiles : model->tiles;
}

const guint32 *synth_program_values_on_ipu(const SynthModel *model, const SynthProgram *program, const guint32 *by_tile,
                                           guint ipu) {
  if (by_tile != NULL && program->ipu == SYNTH_ALL_IPUS)
    return by_tile + (gsize)ipu * model->tiles;
  return program->ipu == ipu ? by_tile : NULL;
}

void synth_program_add_control_code(const SynthModel *model, const SynthProgram *program, guint32 *bytes_by_ipu) {
  guint bytes = synth_program_types[program->type].control_code_bytes;
  if (program->ipu != SYNTH_ALL_IPUS)
    bytes_by_ipu[program->ipu] += bytes;
  for (guint ipu = 0; program->ipu == SYNTH_ALL_IPUS && ipu < model->ipus; ipu++)
    bytes_by_ipu[ipu] += bytes;
  for (guint i = 0; i < program->children->len; i++)
    synth_program_add_control_code(model, program->children->pdata[i], bytes_by_ipu);
}

const char *synth_element_type(guint element_bytes) {
  return element_bytes == 2 ? "half" : "float";
}
