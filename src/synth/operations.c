#include "synth/operations.h"

#include "synth/mapping.h"
#include "synth/random.h"

enum { SLOW_TILE = 37, MAX_STEP_CYCLES = 1 << 28 };

SynthOperation *synth_add_operation(SynthModel *model, SynthOperation fields) {
  SynthOperation *operation = g_memdup2(&fields, sizeof fields);
  operation->id = model->operations->len;
  operation->tensors = g_ptr_array_new();
  operation->programs = g_ptr_array_new();
  g_ptr_array_add(model->operations, operation);
  return operation;
}

static SynthTensor *add_tensor(SynthModel *model, SynthOperation *operation, const char *name, guint64 rows,
                               guint64 columns, guint element_bytes) {
  SynthTensor *tensor = synth_model_add_tensor(model, name, operation->ipu, 0);
  tensor->lowered_name = synth_model_format(model, "%s#", name);
  tensor->rows = rows;
  tensor->columns = columns;
  tensor->element_bytes = element_bytes;
  tensor->maker = operation;
  g_ptr_array_add(operation->tensors, tensor);

  g_autofree guint32 *shares = synth_shares_planned(model, operation->name);
  synth_map_tensor(model, tensor, shares);
  return tensor;
}

SynthTensor *synth_add_output(SynthModel *model, SynthOperation *operation, const char *name, guint64 rows,
                              guint64 columns, guint element_bytes) {
  operation->output = add_tensor(model, operation, name, rows, columns, element_bytes);
  return operation->output;
}

void synth_prepare_transfer(const SynthModel *model, SynthProgram *program) {
  program->sent_bytes_by_tile = g_new0(guint32, synth_program_tiles(model, program));
  program->received_bytes_by_tile = g_new0(guint32, synth_program_tiles(model, program));
}

void synth_cost_transfer(const SynthModel *model, SynthProgram *program, const char *key_name) {
  guint tiles = synth_program_tiles(model, program);
  gboolean is_internal = program->type == SYNTH_DO_EXCHANGE;
  guint latency_cycles = is_internal ? 70 : 1200;
  double cycles_per_byte = is_internal ? 0.5 : 4;
  guint64 key = synth_key(model->settings.seed, key_name);
  guint code_bytes = 4 * synth_random_between(key, tiles, 20, 90);

  program->cycles_by_tile = g_new0(guint32, tiles);
  program->estimated_cycles_by_tile = g_new0(guint32, tiles);
  program->code_bytes_by_tile = g_new0(guint32, tiles);
  for (guint tile = 0; tile < tiles; tile++) {
    guint bytes = MAX(program->sent_bytes_by_tile[tile], program->received_bytes_by_tile[tile]);
    if (bytes == 0)
      continue;
    /* The two tiles of a pair share their link to the exchange. */
    guint contention = synth_random_between(key, tile / 2, 0, 24);
    guint cycles = latency_cycles + MIN(bytes * cycles_per_byte, MAX_STEP_CYCLES);
    program->estimated_cycles_by_tile[tile] = cycles;
    program->cycles_by_tile[tile] = cycles + (guint64)cycles * contention / 200;
    program->code_bytes_by_tile[tile] = code_bytes + 4 * contention;
  }
}

static SynthProgram *add_leaf(SynthModel *model, SynthOperation *operation, SynthProgram *parent, SynthProgramType type,
                              const char *name) {
  SynthProgram *program = synth_model_add_program(model, parent, type, operation->ipu, name);
  program->spares_io_tiles = TRUE;
  g_ptr_array_add(operation->programs, program);
  return program;
}

/* The exchange that brings `bytes` to the compute set that is made next, `phase`. */
static SynthProgram *add_exchange(SynthModel *model, SynthOperation *operation, SynthProgram *parent, const char *phase,
                                  guint64 bytes) {
  g_autofree char *key_name = g_strdup_printf("%s/%s/ExchangePre", operation->name, phase);
  const char *name = operation->kind == SYNTH_OP_COPY
                         ? synth_model_format(model, "copy%u_Copy_%s/ExchangePre", model->copies, operation->name)
                         : synth_model_format(model, "cs%u_%s", model->compute_sets->len, key_name);
  model->copies++;

  SynthProgram *exchange = add_leaf(model, operation, parent, SYNTH_DO_EXCHANGE, name);
  g_autofree guint32 *senders = synth_shares_planned(model, key_name);
  g_autofree guint32 *receivers = synth_shares_planned(model, operation->name);
  synth_prepare_transfer(model, exchange);
  synth_split_bytes(model, senders, bytes, exchange->sent_bytes_by_tile);
  synth_split_bytes(model, receivers, bytes, exchange->received_bytes_by_tile);
  synth_cost_transfer(model, exchange, key_name);
  return exchange;
}

static double work_cycles(const SynthModel *model, const SynthOperation *operation, const SynthProgram *compute) {
  if (compute->vertex_type == SYNTH_VERTEX_CONVOLVE)
    return compute->flops / (model->chip->conv_units * (model->element_bytes == 2 ? 6.6 : 1.7));
  return compute->flops * model->element_bytes / 4.0 + operation->output->columns * model->settings.width / 2.0;
}

static SynthProgram *add_compute(SynthModel *model, SynthOperation *operation, SynthProgram *parent, const char *phase,
                                 SynthVertexType vertex_type, guint64 flops) {
  const char *name = synth_model_format(model, "%s/%s", operation->name, phase);
  SynthProgram *compute = add_leaf(model, operation, parent, SYNTH_ON_TILE_EXECUTE, name);
  compute->vertex_type = vertex_type;
  compute->flops = flops;
  compute->cycles_by_tile = g_new0(guint32, model->tiles);
  compute->estimated_cycles_by_tile = g_new0(guint32, model->tiles);

  g_autofree guint32 *shares = synth_shares_planned(model, operation->name);
  g_autofree guint64 *cycles = g_new(guint64, model->tiles);
  synth_split(model, shares, work_cycles(model, operation, compute), 6, cycles);
  guint64 key = synth_key(model->settings.seed, name);
  for (guint tile = 0; tile < model->tiles; tile++) {
    if (shares[tile] == 0)
      continue;
    guint estimate = 180 + MIN(cycles[tile], MAX_STEP_CYCLES / 16);
    compute->estimated_cycles_by_tile[tile] = estimate;
    compute->cycles_by_tile[tile] = estimate + estimate / 100 * synth_random_between(key, tile / 4, 1, 4);
  }

  if ((model->settings.plants & SYNTH_PLANT_SLOW_TILE) && g_str_has_prefix(name, "layer_2/feed_forward/")) {
    guint64 longest = 0;
    for (guint tile = 0; tile < model->tiles; tile++)
      longest = MAX(longest, compute->cycles_by_tile[tile]);
    compute->cycles_by_tile[SLOW_TILE] = longest * model->settings.slow_tile_percent / 100;
  }
  return compute;
}

static SynthTensor *add_message(SynthModel *model, const SynthOperation *operation, const SynthProgram *exchange) {
  const char *name = synth_model_format(model, "<message:%s>", operation->name);
  SynthTensor *message = synth_model_add_tensor(model, name, operation->ipu, SYNTH_INTERLEAVED);
  message->lowered_name = synth_model_format(model, "message-cs%u_%s-", model->compute_sets->len, operation->name);
  message->category = SYNTH_CATEGORY_MESSAGE;
  memcpy(message->bytes_by_tile, exchange->received_bytes_by_tile, model->tiles * sizeof(guint32));
  return message;
}

static void read_operands(const SynthOperation *operation, SynthProgram *program) {
  for (gsize i = 0; i < G_N_ELEMENTS(operation->operands) && operation->operands[i] != NULL; i++)
    g_ptr_array_add(program->reads, operation->operands[i]->output);
}

static void write_result(const SynthOperation *operation, SynthProgram *program, SynthTensor *result) {
  if (result->maker != operation && !g_ptr_array_find(program->reads, result, NULL))
    g_ptr_array_add(program->reads, result);
  g_ptr_array_add(program->writes, result);
}

static void reduce_partials(SynthModel *model, SynthOperation *operation, SynthProgram *parent, SynthTensor *partials) {
  SynthProgram *exchange = add_exchange(model, operation, parent, "Conv_1/Reduce0", synth_tensor_bytes(partials));
  g_ptr_array_add(exchange->reads, partials);
  g_ptr_array_add(exchange->writes, partials);
  SynthProgram *reduce =
      add_compute(model, operation, parent, "Conv_1/Reduce0", SYNTH_VERTEX_REDUCE, partials->rows * partials->columns);
  g_ptr_array_add(reduce->reads, partials);
  write_result(operation, reduce, operation->output);
}

void synth_lower_operation(SynthModel *model, SynthOperation *operation, SynthProgram *parent, SynthLowering lowering) {
  const SynthOperationKindInfo *kind = &synth_operation_kinds[operation->kind];
  SynthTensor *result = operation->output;
  if (operation->flops == 0)
    operation->flops = result->rows * result->columns * kind->flops_per_element;
  if (lowering & SYNTH_WITH_PARTIALS) {
    const char *name = synth_model_format(model, "%s/partials", operation->name);
    result = add_tensor(model, operation, name, result->rows, result->columns, 4);
  }

  SynthTensor *message = NULL;
  if (kind->exchanges) {
    guint64 bytes = synth_tensor_bytes(operation->operands[0]->output);
    SynthProgram *exchange = add_exchange(model, operation, parent, kind->compute_set, bytes);
    g_ptr_array_add(exchange->reads, operation->operands[0]->output);
    if (lowering & SYNTH_WITH_MESSAGE) {
      message = add_message(model, operation, exchange);
      g_ptr_array_add(exchange->writes, message);
    } else {
      write_result(operation, exchange, result);
    }
  }

  SynthProgram *compute = add_compute(model, operation, parent, kind->compute_set, kind->vertex_type, operation->flops);
  read_operands(operation, compute);
  if (message != NULL)
    g_ptr_array_add(compute->reads, message);
  else if (kind->exchanges)
    g_ptr_array_add(compute->reads, result);
  write_result(operation, compute, result);

  /* The matrix unit loads and stores in one cycle, which takes two memory elements. */
  if (message != NULL && result->maker == operation) {
    message->apart_from = result;
    result->apart_from = message;
  }
  if (lowering & SYNTH_WITH_PARTIALS)
    reduce_partials(model, operation, parent, result);
}
