#include "synth/pipeline.h"

#include "synth/mapping.h"
#include "synth/operations.h"
#include "synth/plants.h"
#include "synth/transformer.h"

static SynthProgram *add(SynthModel *model, SynthProgram *parent, SynthProgramType type, const char *name) {
  return synth_model_add_program(model, parent, type, SYNTH_ALL_IPUS, name);
}

/* A tensor of `bytes` on each tile from `first_tile` up to `end_tile`. */
static SynthTensor *add_buffer(SynthModel *model, const char *name, guint ipu, guint first_tile, guint end_tile,
                               guint bytes) {
  SynthTensor *tensor = synth_model_add_tensor(model, name, ipu, 0);
  for (guint tile = first_tile; tile < end_tile; tile++)
    tensor->bytes_by_tile[tile] = bytes;
  return tensor;
}

static void move_tensor(const SynthModel *model, SynthProgram *transfer, SynthTensor *tensor, gboolean is_sent) {
  guint32 *bytes_by_tile = is_sent ? transfer->sent_bytes_by_tile : transfer->received_bytes_by_tile;
  if (transfer->ipu == SYNTH_ALL_IPUS)
    bytes_by_tile += (gsize)tensor->ipu * model->tiles;
  for (guint tile = 0; tile < model->tiles; tile++)
    bytes_by_tile[tile] += tensor->bytes_by_tile[tile];
  g_ptr_array_add(is_sent ? transfer->reads : transfer->writes, tensor);
}

static SynthProgram *add_transfer(SynthModel *model, SynthProgram *parent, SynthProgramType type, guint ipu,
                                  const char *name) {
  const char *numbered = synth_model_format(model, "copy%u_%s", model->copies++, name);
  SynthProgram *transfer = synth_model_add_program(model, parent, type, ipu, numbered);
  synth_prepare_transfer(model, transfer);
  return transfer;
}

/* Adds the three phases of a copy and returns the first. */
static SynthProgram *add_stream_copy(SynthModel *model, SynthProgram *parent, guint ipu, const char *name,
                                     const SynthStream *streams, guint count) {
  SynthProgram *begin = synth_model_add_program(model, parent, SYNTH_STREAM_COPY_BEGIN, ipu, name);
  SynthProgram *mid = synth_model_add_program(model, parent, SYNTH_STREAM_COPY_MID, ipu, name);
  SynthProgram *end = synth_model_add_program(model, parent, SYNTH_STREAM_COPY_END, ipu, name);
  g_array_append_vals(mid->streams, streams, count);
  synth_prepare_transfer(model, mid);
  for (guint i = 0; i < count; i++)
    move_tensor(model, mid, streams[i].tensor, streams[i].to_host);
  synth_cost_transfer(model, mid, name != NULL ? name : streams[0].name);

  guint tiles = synth_program_tiles(model, mid);
  begin->cycles_by_tile = g_new0(guint32, tiles);
  end->cycles_by_tile = g_new0(guint32, tiles);
  for (guint tile = 0; tile < tiles; tile++) {
    if (mid->cycles_by_tile[tile] > 0) {
      begin->cycles_by_tile[tile] = 9000 + synth_chip_sync_delay_cycles(model->chip, model->tiles, tile % model->tiles);
      end->cycles_by_tile[tile] = 2400;
    }
  }
  return begin;
}

static void add_sitting_out(SynthModel *model, SynthProgram *parent, SynthProgramType type, guint first_tile,
                            guint end_tile) {
  SynthProgram *program = add(model, parent, type, NULL);
  program->first_tile = first_tile;
  program->end_tile = end_tile;
}

/* Tile 0 of each IPU waits for the host to name a program, and tells the others. */
static SynthProgram *add_dispatch(SynthModel *model) {
  g_autofree SynthStream *streams = g_new0(SynthStream, model->ipus);
  for (guint ipu = 0; ipu < model->ipus; ipu++) {
    streams[ipu] = (SynthStream){"programId0", add_buffer(model, "programId0#", ipu, 0, model->tiles, 0)};
    streams[ipu].tensor->category = SYNTH_CATEGORY_CONTROL_ID;
    streams[ipu].tensor->pool = "programId0";
    streams[ipu].tensor->bytes_by_tile[0] = 4;
  }
  add_sitting_out(model, model->root, SYNTH_SANS, 1, model->tiles);
  add_stream_copy(model, model->root, SYNTH_ALL_IPUS, NULL, streams, model->ipus)->waits_for_host = TRUE;
  add_sitting_out(model, model->root, SYNTH_SYNC_ANS, 1, model->tiles);

  const char *name = "switchControlBroadcast/ExchangePre";
  SynthProgram *broadcast = add_transfer(model, model->root, SYNTH_DO_EXCHANGE, SYNTH_ALL_IPUS, name);
  SynthProgram *dispatch = add(model, model->root, SYNTH_ON_EVERY_TILE_SWITCH, NULL);
  for (guint ipu = 0; ipu < model->ipus; ipu++) {
    SynthTensor *copy = add_buffer(model, "broadcastProgramId#", ipu, 1, model->tiles, 4);
    copy->category = SYNTH_CATEGORY_CONTROL_ID;
    copy->pool = "controlId";
    move_tensor(model, broadcast, streams[ipu].tensor, TRUE);
    move_tensor(model, broadcast, copy, FALSE);
    g_ptr_array_add(dispatch->reads, copy);
  }
  synth_cost_transfer(model, broadcast, name);
  return dispatch;
}

/* Copies all weights to or from the host at once. */
static void add_weight_copy(SynthModel *model, SynthProgram *parent, const char *name, gboolean to_host) {
  g_autoptr(GArray) streams = g_array_new(FALSE, FALSE, sizeof(SynthStream));
  for (guint i = 0; i < model->operations->len; i++) {
    const SynthOperation *operation = model->operations->pdata[i];
    SynthStream stream = {operation->name, operation->output, to_host};
    if (operation->kind == SYNTH_OP_PARAMETER)
      g_array_append_val(streams, stream);
  }
  SynthProgram *sequence = add(model, parent, SYNTH_SEQUENCE, name);
  add_stream_copy(model, sequence, SYNTH_ALL_IPUS, name, (const SynthStream *)streams->data, streams->len);
}

static guint add_function(SynthModel *model, SynthProgram *body) {
  g_ptr_array_add(model->functions, body);
  return model->functions->len - 1;
}

static void add_call(SynthModel *model, SynthProgram *parent, guint function) {
  const SynthProgram *body = model->functions->pdata[function];
  synth_model_add_program(model, parent, SYNTH_CALL, body->ipu, body->name)->function = function;
}

/* A pass idles while the pipeline fills and drains. */
static void add_guarded_pass(SynthModel *model, SynthProgram *parent, SynthProgram *pass, guint first_iteration) {
  const char *name = synth_model_format(model, "%s/is_active", pass->name);
  SynthProgram *guard = synth_model_add_program(model, parent, SYNTH_IF_ELSE, pass->ipu, name);
  guard->first_iteration = first_iteration;
  guard->iterations = model->settings.iterations;
  add_call(model, guard, add_function(model, pass));
  synth_model_add_program(model, guard, SYNTH_SEQUENCE, pass->ipu, NULL);
}

/* The sender's bytes are spread by the receiver's name, so that they do not depend on which layer ends a stage. */
static void pass_between_stages(SynthModel *model, SynthProgram *exchange, const SynthOperation *receive) {
  SynthTensor *source = receive->operands[0]->output;
  move_tensor(model, exchange, receive->output, FALSE);
  g_ptr_array_add(exchange->reads, source);
  for (guint tile = 0; tile < model->tiles; tile++)
    exchange->sent_bytes_by_tile[source->ipu * model->tiles + tile] += receive->output->bytes_by_tile[tile];
}

static void add_stage_exchange(SynthModel *model, SynthProgram *parent, const SynthStage *stages) {
  const char *name = "Copy_pipeline/between_stages/GlobalPre";
  SynthProgram *exchange = add_transfer(model, parent, SYNTH_GLOBAL_EXCHANGE, SYNTH_ALL_IPUS, name);
  for (guint i = 1; i < model->ipus; i++) {
    pass_between_stages(model, exchange, stages[i].input);
    pass_between_stages(model, exchange, stages[i - 1].output_gradient);
  }
  synth_cost_transfer(model, exchange, name);
}

/* The next micro-batch arrives on the I/O tiles while the compute tiles work on this one. */
static void add_loop(SynthModel *model, SynthProgram *parent, const SynthStage *stages) {
  SynthProgram *undefine = add(model, parent, SYNTH_WRITE_UNDEF, "pipeline/undefine");
  SynthProgram *loop = add(model, parent, SYNTH_REPEAT, "pipeline");
  SynthProgram *body = add(model, loop, SYNTH_SEQUENCE, "pipeline/step");
  guint last = model->ipus - 1;
  loop->iterations = model->settings.iterations + 2 * last;

  gboolean overlaps = model->compute_tiles < model->tiles;
  SynthTensor *tokens = stages[0].input->output;
  SynthStream infeed = {"infeed/tokens", synth_model_add_tensor(model, "input/prefetched", tokens->ipu, 0)};
  g_autofree guint32 *io_tiles = synth_shares_even(model, overlaps ? model->compute_tiles : 0, model->tiles);
  synth_split_bytes(model, io_tiles, synth_tensor_bytes(tokens) * 64, infeed.tensor->bytes_by_tile);
  if (overlaps)
    add_sitting_out(model, body, SYNTH_SANS, model->compute_tiles, model->tiles);
  add_stream_copy(model, body, tokens->ipu, "input/infeed", &infeed, 1);

  for (guint i = 0; i <= last; i++) {
    g_ptr_array_add(undefine->writes, stages[i].input->output);
    if (i < last)
      g_ptr_array_add(undefine->writes, stages[i].output_gradient->output);
    add_guarded_pass(model, body, stages[i].forward, i);
  }
  for (guint i = last + 1; i-- > 0;)
    add_guarded_pass(model, body, stages[i].backward, 2 * last - i);

  if (overlaps)
    add_sitting_out(model, body, SYNTH_SYNC_ANS, model->compute_tiles, model->tiles);
  const char *name = "Copy_input/tokens/ExchangePre";
  SynthProgram *handover = add_transfer(model, body, SYNTH_DO_EXCHANGE, tokens->ipu, name);
  move_tensor(model, handover, tokens, FALSE);
  synth_split_bytes(model, io_tiles, synth_tensor_bytes(tokens), handover->sent_bytes_by_tile);
  g_ptr_array_add(handover->reads, infeed.tensor);
  synth_cost_transfer(model, handover, name);
  if (last > 0)
    add_stage_exchange(model, body, stages);
}

static void add_all_reduce(SynthModel *model, SynthProgram *parent) {
  const char *name = "optimiser/all_reduce/GlobalPre";
  SynthProgram *exchange = add_transfer(model, parent, SYNTH_GLOBAL_EXCHANGE, SYNTH_ALL_IPUS, name);
  for (guint i = 0; i < model->tensors->len; i++) {
    SynthTensor *tensor = model->tensors->pdata[i];
    if (tensor->cloned_from != NULL) {
      move_tensor(model, exchange, tensor, TRUE);
      move_tensor(model, exchange, tensor, FALSE);
    }
  }
  synth_cost_transfer(model, exchange, name);
}

static SynthOperation *add_reduction(SynthModel *model, SynthProgram *parent, const char *name, guint line,
                                     SynthOperation *operand) {
  SynthOperation fields = {SYNTH_OP_REDUCE, .name = name, .ipu = operand->ipu, .line = line, .operands = {operand}};
  fields.flops = operand->output->rows * operand->output->columns;
  SynthOperation *reduction = synth_add_operation(model, fields);
  synth_add_output(model, reduction, name, 1, model->settings.width, 4);
  synth_lower_operation(model, reduction, parent, 0);
  return reduction;
}

static SynthOperation *find_operation(const SynthModel *model, const char *name) {
  for (guint i = 0; i < model->operations->len; i++) {
    SynthOperation *operation = model->operations->pdata[i];
    if (g_str_equal(operation->name, name))
      return operation;
  }
  g_assert_not_reached();
}

/* The optimiser keeps some state in a remote buffer, and measures the weights before and after it changes them. */
static void add_optimiser(SynthModel *model, SynthProgram *parent, const SynthStage *stages) {
  SynthOperation *weights = find_operation(model, "head/logits/weights");
  guint ipu = weights->ipu;
  SynthProgram *measure = synth_model_add_program(model, NULL, SYNTH_SEQUENCE, ipu, "optimiser/weight_norm");
  SynthTensor *norm = add_reduction(model, measure, "optimiser/weight_norm", 109, weights)->output;
  guint function = add_function(model, measure);
  SynthTensor *state = add_buffer(model, "optimiser/state", ipu, 0, model->compute_tiles, 1024);

  SynthProgram *sequence = add(model, parent, SYNTH_SEQUENCE, "optimiser");
  if (model->settings.replicas > 1)
    add_all_reduce(model, sequence);
  add_stream_copy(model, sequence, ipu, "optimiser/load", &(SynthStream){"optimiser/remote", state, FALSE, TRUE}, 1);
  add_call(model, sequence, function);
  for (guint i = 0; i < model->ipus; i++)
    g_ptr_array_add(sequence->children, stages[i].update);
  add_call(model, sequence, function);
  const SynthStream results[] = {{"optimiser/remote", state, TRUE, TRUE}, {"outfeed/weight_norm", norm, TRUE, FALSE}};
  add_stream_copy(model, sequence, ipu, "optimiser/store", results, G_N_ELEMENTS(results));
}

static void add_rare_programs(SynthModel *model, SynthProgram *parent) {
  SynthProgram *block = add(model, parent, SYNTH_BLOCK, "housekeeping");
  add(model, block, SYNTH_SET_LOCAL_CONSENSUS, NULL);
  add(model, block, SYNTH_SYNC, NULL);
  add(model, block, SYNTH_GET_GLOBAL_CONSENSUS, NULL);
  SynthProgram *choice = synth_model_add_program(model, block, SYNTH_ON_TILE_SWITCH, 0, "housekeeping/select");
  SynthProgram *code_copy = synth_model_add_program(model, choice, SYNTH_CODE_COPY, 0, "housekeeping/load_code");
  synth_model_add_program(model, choice, SYNTH_SEQUENCE, 0, NULL);
  code_copy->estimated_cycles_by_tile = synth_shares_even(model, 0, model->tiles);

  /* One IPU has no stages to exchange between. */
  const char *name = "housekeeping/heartbeat/GlobalPre";
  SynthProgram *heartbeat = add_transfer(model, block, SYNTH_GLOBAL_EXCHANGE, SYNTH_ALL_IPUS, name);
  heartbeat->sent_bytes_by_tile[0] = 4;
  heartbeat->received_bytes_by_tile[synth_program_tiles(model, heartbeat) - 1] = 4;
  synth_cost_transfer(model, heartbeat, name);
}

/* The program with which the profiler fetches its counters. It is compiled in but never traced. */
static void add_instrumentation(SynthModel *model, SynthProgram *parent) {
  SynthProgram *sequence = add(model, parent, SYNTH_SEQUENCE, "instrumentation");
  SynthProgram *loop = add(model, sequence, SYNTH_REPEAT_WHILE, NULL);
  SynthProgram *condition = add(model, loop, SYNTH_SEQUENCE, NULL);
  add(model, condition, SYNTH_SET_LOCAL_CONSENSUS_FROM_VAR, NULL);
  add(model, condition, SYNTH_SYNC, NULL);
  SynthProgram *body = add(model, loop, SYNTH_SEQUENCE, NULL);

  SynthProgram *dump = add(model, body, SYNTH_ON_TILE_EXECUTE, "InstrumentationDumpStep");
  dump->vertex_type = SYNTH_VERTEX_DUMP;
  dump->estimated_cycles_by_tile = g_new(guint32, synth_program_tiles(model, dump));
  for (guint tile = 0; tile < synth_program_tiles(model, dump); tile++)
    dump->estimated_cycles_by_tile[tile] = 420;

  g_autofree SynthStream *streams = g_new0(SynthStream, model->ipus);
  for (guint ipu = 0; ipu < model->ipus; ipu++) {
    SynthTensor *buffer = add_buffer(model, "instrumentationStreamBuffer", ipu, 0, model->tiles, 512);
    buffer->pool = "<anon>";
    g_ptr_array_add(dump->writes, buffer);
    streams[ipu] = (SynthStream){synth_model_format(model, "timingInfoStream_ipu#%u", ipu), buffer, TRUE};
  }
  add_stream_copy(model, body, SYNTH_ALL_IPUS, NULL, streams, model->ipus);
}

void synth_build_pipeline(SynthModel *model) {
  g_autofree SynthStage *stages = synth_build_transformer(model);
  model->root = add(model, NULL, SYNTH_SEQUENCE, NULL);
  SynthProgram *dispatch = add_dispatch(model);

  add_weight_copy(model, dispatch, "load_weights", FALSE);
  SynthProgram *train = add(model, dispatch, SYNTH_SEQUENCE, "train");
  add_loop(model, train, stages);
  add_optimiser(model, train, stages);
  if (model->settings.all_programs)
    add_rare_programs(model, train);
  if (model->settings.plants & SYNTH_PLANT_LONG_LIVED)
    add_reduction(model, train, "summary/activations", 117, find_operation(model, SYNTH_LONG_LIVED_PRODUCER));
  add_weight_copy(model, dispatch, "save_weights", TRUE);
  add_instrumentation(model, dispatch);
  synth_model_number_programs(model);
}
