#include "synth/transformer.h"

#include "synth/operations.h"

/* One operation of a layer's forward pass. Each takes the result of the one before. */
typedef struct {
  const char *name;
  const char *output;
  SynthOperationKind kind;
  guint line;
  guint widths; /* columns of the output, in model widths */
  const char *weights;
  guint also_reads; /* the input of the operation this many places back, or 0 */
  SynthLowering lowering;
} Recipe;

static const Recipe embedding_recipes[] = {{"lookup", "output", SYNTH_OP_GATHER, 18, 1, "table"}, {NULL}};

static const Recipe layer_recipes[] = {
    {"attention/norm", "attention/normalised", SYNTH_OP_NORM, 31, 1},
    {"attention/qkv", "attention/qkv/output", SYNTH_OP_MATMUL, 33, 3, "attention/qkv/weights", 0, SYNTH_WITH_MESSAGE},
    {"attention/scores", "attention/scores", SYNTH_OP_MATMUL, 37, 4},
    {"attention/softmax", "attention/probabilities", SYNTH_OP_SOFTMAX, 38, 4},
    {"attention/context", "attention/context", SYNTH_OP_MATMUL, 40, 1, NULL, 2},
    {"attention/projection", "attention/output", SYNTH_OP_MATMUL, 42, 1, "attention/projection/weights", 5},
    {"feed_forward/norm", "feed_forward/normalised", SYNTH_OP_NORM, 51, 1},
    {"feed_forward/up", "feed_forward/hidden", SYNTH_OP_MATMUL, 52, 4, "feed_forward/up/weights", 0,
     SYNTH_WITH_MESSAGE},
    {"feed_forward/gelu", "feed_forward/activated", SYNTH_OP_GELU, 53, 4},
    {"feed_forward/down", "feed_forward/output", SYNTH_OP_MATMUL, 55, 1, "feed_forward/down/weights", 3,
     SYNTH_WITH_MESSAGE | SYNTH_WITH_PARTIALS},
    {NULL},
};

static const Recipe adapter_recipes[] = {
    {"up", "hidden", SYNTH_OP_MATMUL, 63, 2, "up/weights", 0, SYNTH_WITH_MESSAGE},
    {"gelu", "activated", SYNTH_OP_GELU, 64, 2},
    {"down", "output", SYNTH_OP_MATMUL, 65, 1, "down/weights", 2},
    {NULL},
};

static const Recipe head_recipes[] = {
    {"norm", "normalised", SYNTH_OP_NORM, 73, 1},
    {"logits", "logits", SYNTH_OP_MATMUL, 74, 8, "logits/weights", 0, SYNTH_WITH_MESSAGE},
    {"loss", "loss", SYNTH_OP_SOFTMAX, 77, 8},
    {NULL},
};

enum { VOCABULARY_WIDTHS = 24, STAGE_LINE = 88, OPTIMISER_LINE = 104 };

/* What the backward pass needs to know of a forward operation. */
typedef struct {
  const Recipe *recipe;
  SynthOperation *operation;
  SynthOperation *weights;
} TapeEntry;

typedef struct {
  SynthModel *model;
  SynthStage *stage;
  GArray *tape; /* TapeEntry, of this stage */
  guint64 tokens;
} Builder;

static SynthProgram *add_scope(SynthModel *model, SynthProgram *parent, guint ipu, const char *name) {
  SynthProgramType type = model->settings.lightweight ? SYNTH_BLOCK : SYNTH_SEQUENCE;
  return synth_model_add_program(model, parent, type, ipu, name);
}

/* An operation that runs no program and only stands for a tensor. */
static SynthOperation *add_source(Builder *builder, SynthOperationKind kind, const char *name, guint line, guint64 rows,
                                  guint64 columns, guint element_bytes) {
  SynthOperation fields = {.kind = kind, .name = name, .ipu = builder->stage->ipu, .line = line, .is_forward = TRUE};
  SynthOperation *source = synth_add_operation(builder->model, fields);
  synth_add_output(builder->model, source, name, rows, columns, element_bytes)->flags =
      kind == SYNTH_OP_PARAMETER ? SYNTH_ALWAYS_LIVE : SYNTH_CARRIED;
  return source;
}

static void add_forward(Builder *builder, const char *scope, const Recipe *recipe, SynthProgram *parent) {
  SynthModel *model = builder->model;
  guint64 width = model->settings.width;
  guint64 columns = recipe->widths * width;
  SynthOperation *input = builder->stage->output;
  SynthOperation fields = {.kind = recipe->kind,
                           .name = synth_model_format(model, "%s/%s", scope, recipe->name),
                           .scope = scope,
                           .ipu = builder->stage->ipu,
                           .line = recipe->line,
                           .is_forward = TRUE,
                           .operands = {input}};

  TapeEntry entry = {recipe};
  guint operands = 1;
  if (recipe->weights != NULL) {
    guint64 rows = recipe->kind == SYNTH_OP_GATHER ? VOCABULARY_WIDTHS * width : input->output->columns;
    const char *name = synth_model_format(model, "%s/%s", scope, recipe->weights);
    entry.weights =
        add_source(builder, SYNTH_OP_PARAMETER, name, recipe->line - 1, rows, columns, model->element_bytes);
    fields.operands[operands++] = entry.weights;
  }
  if (recipe->also_reads > 0) {
    const TapeEntry *earlier = &g_array_index(builder->tape, TapeEntry, builder->tape->len - recipe->also_reads);
    fields.operands[operands] = earlier->operation->operands[0];
  }
  if (recipe->kind == SYNTH_OP_MATMUL)
    fields.flops = builder->tokens * (entry.weights != NULL ? 2 * input->output->columns * columns : width * width);

  entry.operation = synth_add_operation(model, fields);
  synth_add_output(model, entry.operation, synth_model_format(model, "%s/%s", scope, recipe->output), builder->tokens,
                   columns, model->element_bytes);
  synth_lower_operation(model, entry.operation, parent, recipe->lowering);
  g_array_append_val(builder->tape, entry);
  builder->stage->output = entry.operation;
}

static void add_layer(Builder *builder, const char *scope, const Recipe *recipes) {
  SynthProgram *sequence = add_scope(builder->model, builder->stage->forward, builder->stage->ipu, scope);
  for (const Recipe *recipe = recipes; recipe->name != NULL; recipe++)
    add_forward(builder, scope, recipe, sequence);
}

/* The head counts as a layer. */
static guint stage_of_layer(const SynthModel *model, guint layer) {
  return layer * model->ipus / (model->settings.layers + 1);
}

/* A stage keeps the input of every micro-batch that is on its way to the last stage and back. */
static void add_stash(Builder *builder, guint stage) {
  SynthModel *model = builder->model;
  SynthOperation fields = {.kind = SYNTH_OP_COPY,
                           .name = synth_model_format(model, "stage_%u/stash", stage),
                           .ipu = builder->stage->ipu,
                           .line = STAGE_LINE + 2,
                           .operands = {builder->stage->output}};
  SynthOperation *stash = synth_add_operation(model, fields);
  guint64 depth = 2 * (model->ipus - 1 - stage) + 1;
  synth_add_output(model, stash, stash->name, depth * builder->tokens, model->settings.width, model->element_bytes)
      ->flags = SYNTH_ALWAYS_LIVE;
  synth_lower_operation(model, stash, builder->stage->forward, 0);
}

static void build_forward(Builder *builder, guint index) {
  SynthModel *model = builder->model;
  SynthStage *stage = builder->stage;
  stage->ipu = synth_model_ipu_of_stage(model, index);
  stage->forward = add_scope(model, NULL, stage->ipu, synth_model_format(model, "stage_%u/forward", index));
  if (index == 0) {
    stage->input = add_source(builder, SYNTH_OP_RECEIVE, "input/tokens", STAGE_LINE - 4, builder->tokens, 1, 4);
    stage->input->output->flags |= SYNTH_INDICES;
    stage->output = stage->input;
    add_layer(builder, "embedding", embedding_recipes);
  } else {
    stage->input = add_source(builder, SYNTH_OP_RECEIVE, synth_model_format(model, "stage_%u/input", index), STAGE_LINE,
                              builder->tokens, model->settings.width, model->element_bytes);
    stage->input->operands[0] = stage[-1].output;
    stage->output = stage->input;
  }
  add_stash(builder, index);

  for (guint layer = 0; layer < model->settings.layers; layer++) {
    if (stage_of_layer(model, layer) != index)
      continue;
    add_layer(builder, synth_model_format(model, "layer_%u", layer), layer_recipes);
    if (layer == model->settings.insert_layer)
      add_layer(builder, "adapter", adapter_recipes);
  }
  if (index + 1 == model->ipus)
    add_layer(builder, "head", head_recipes);
}

static SynthOperation *derive(Builder *builder, const SynthOperation *forward, const char *suffix) {
  SynthOperation fields = {.kind = forward->kind,
                           .name = synth_model_format(builder->model, "%s/%s", forward->name, suffix),
                           .scope = forward->scope,
                           .ipu = forward->ipu,
                           .line = forward->line,
                           .flops = forward->flops,
                           .operands = {builder->stage->input_gradient}};
  return synth_add_operation(builder->model, fields);
}

/* Gradients gather in the momentum, which the update then applies. */
static void add_weight_gradient(Builder *builder, const TapeEntry *entry, SynthProgram *parent) {
  SynthModel *model = builder->model;
  SynthTensor *weights = entry->weights->output;
  SynthOperation *gradient = derive(builder, entry->operation, "weight_grad");
  gradient->operands[1] = entry->operation->operands[0];
  if (gradient->kind == SYNTH_OP_GATHER) {
    gradient->output = weights;
    synth_lower_operation(model, gradient, parent, 0);
    return;
  }

  const char *name = synth_model_format(model, "%s/momentum", entry->operation->name);
  SynthTensor *momentum = synth_add_output(model, gradient, name, weights->rows, weights->columns, 4);
  momentum->flags = SYNTH_ALWAYS_LIVE;
  momentum->cloned_from = weights;
  for (guint tile = 0; tile < model->tiles; tile++)
    momentum->bytes_by_tile[tile] = weights->bytes_by_tile[tile] * (4 / model->element_bytes);
  synth_lower_operation(model, gradient, parent, 0);

  SynthOperation *update = derive(builder, entry->operation, "update");
  update->kind = SYNTH_OP_UPDATE;
  update->line = OPTIMISER_LINE;
  update->flops = 0;
  update->operands[0] = entry->weights;
  update->operands[1] = gradient;
  update->output = weights;
  synth_lower_operation(model, update, builder->stage->update, 0);
}

static void add_input_gradient(Builder *builder, const TapeEntry *entry, SynthProgram *parent) {
  SynthModel *model = builder->model;
  SynthOperation *forward = entry->operation;
  SynthOperation *gradient = derive(builder, forward, "grad");
  gboolean spares_input =
      forward->kind == SYNTH_OP_SOFTMAX ||
      ((model->settings.plants & SYNTH_PLANT_LONG_LIVED) && g_str_equal(forward->name, "layer_0/feed_forward/gelu"));
  if (entry->weights != NULL)
    gradient->operands[1] = entry->weights;
  else
    gradient->operands[1] = spares_input ? forward : forward->operands[0];

  if (forward->kind == SYNTH_OP_MATMUL)
    synth_add_output(model, gradient, gradient->name, builder->tokens, forward->operands[0]->output->columns,
                     model->element_bytes);
  else
    gradient->output = gradient->operands[0]->output;
  synth_lower_operation(model, gradient, parent, entry->recipe->lowering & SYNTH_WITH_MESSAGE);
  builder->stage->input_gradient = gradient;
}

static void build_backward(Builder *builder, guint index) {
  SynthModel *model = builder->model;
  SynthStage *stage = builder->stage;
  stage->backward = add_scope(model, NULL, stage->ipu, synth_model_format(model, "stage_%u/backward", index));
  stage->update = add_scope(model, NULL, stage->ipu, synth_model_format(model, "stage_%u/update", index));
  stage->output_gradient = stage->output;
  if (index + 1 < model->ipus) {
    const char *name = synth_model_format(model, "stage_%u/output_grad", index);
    stage->output_gradient = add_source(builder, SYNTH_OP_RECEIVE, name, STAGE_LINE, builder->tokens,
                                        model->settings.width, model->element_bytes);
    stage->output_gradient->operands[0] = stage[1].input_gradient;
    stage->output_gradient->is_forward = FALSE;
  }
  stage->input_gradient = stage->output_gradient;

  const char *scope = NULL;
  SynthProgram *sequence = NULL;
  for (guint i = builder->tape->len; i-- > 0;) {
    const TapeEntry *entry = &g_array_index(builder->tape, TapeEntry, i);
    if (entry->operation->scope != scope) {
      scope = entry->operation->scope;
      sequence = add_scope(model, stage->backward, stage->ipu, synth_model_format(model, "%s/grad", scope));
    }
    if (entry->weights != NULL)
      add_weight_gradient(builder, entry, sequence);
    if (entry->operation->kind != SYNTH_OP_GATHER)
      add_input_gradient(builder, entry, sequence);
  }
}

SynthStage *synth_build_transformer(SynthModel *model) {
  SynthStage *stages = g_new0(SynthStage, model->ipus);
  g_autofree Builder *builders = g_new0(Builder, model->ipus);
  guint64 sequence_length = model->settings.width / 2;
  for (guint i = 0; i < model->ipus; i++) {
    GArray *tape = g_array_new(FALSE, FALSE, sizeof(TapeEntry));
    builders[i] = (Builder){model, &stages[i], tape, model->settings.batch * sequence_length};
    build_forward(&builders[i], i);
  }
  for (guint i = model->ipus; i-- > 0;) {
    build_backward(&builders[i], i);
    g_array_unref(builders[i].tape);
  }
  return stages;
}
