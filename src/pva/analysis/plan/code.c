/* What to write for each change, in each framework. Nothing from a report gets into it but plain identifiers. */
#include "pva/analysis/plan/wording.h"
#include "pva/model/debug/framework.h"

/* "{n}" is the change's number. */
static const struct {
  PvaAdviceKind kind;
  PvaFramework framework;
  const char *code;
} recipes[] = {
    {PVA_ADVICE_RECOMPUTE, PVA_FRAMEWORK_JAX, "layer = jax.checkpoint(layer)  # in Flax: nn.remat(Layer)"},
    {PVA_ADVICE_RECOMPUTE, PVA_FRAMEWORK_TENSORFLOW, "y = tf.recompute_grad(layer)(x)"},
    {PVA_ADVICE_RECOMPUTE, PVA_FRAMEWORK_PYTORCH_XLA, "y = torch_xla.utils.checkpoint.checkpoint(layer, x)"},
    {PVA_ADVICE_RECOMPUTE, PVA_FRAMEWORK_TENSORFLOW_IPU,
     "config.allow_recompute = True\ny = ipu.pipelining_ops.recomputation_checkpoint(layer(x))  # in a pipeline stage"},
    {PVA_ADVICE_RECOMPUTE, PVA_FRAMEWORK_POPTORCH,
     "y = poptorch.recomputationCheckpoint(layer(x))  # in a pipeline stage"},
    {PVA_ADVICE_RECOMPUTE, PVA_FRAMEWORK_POPART,
     "builder.recomputeOutputInBackwardPass(y)  # for each operation but the layer's last"},
    {PVA_ADVICE_RECOMPUTE, PVA_FRAMEWORK_POPLAR,
     "auto f = graph.addFunction(forward);\nbackward.add(poplar::program::Call(f));  // before the layer's gradients"},

    {PVA_ADVICE_MICRO_BATCH, PVA_FRAMEWORK_JAX,
     "parts = jax.tree.map(lambda a: a.reshape({n}, -1, *a.shape[1:]), batch)\n"
     "def add(total, part):\n"
     "    return jax.tree.map(lambda t, g: t + g / {n}, total, jax.grad(loss)(params, part)), None\n"
     "grads, _ = jax.lax.scan(add, jax.tree.map(jnp.zeros_like, params), parts)"},
    {PVA_ADVICE_MICRO_BATCH, PVA_FRAMEWORK_TENSORFLOW,
     "dataset = dataset.rebatch(batch_size // {n})\noptimizer = "
     "keras.optimizers.Adam(gradient_accumulation_steps={n})"},
    {PVA_ADVICE_MICRO_BATCH, PVA_FRAMEWORK_PYTORCH_XLA,
     "for part in batch.chunk({n}):\n    (loss(part) / {n}).backward()\n    torch_xla.sync()"},
    {PVA_ADVICE_MICRO_BATCH, PVA_FRAMEWORK_TENSORFLOW_IPU,
     "dataset = dataset.batch(batch_size // {n}, drop_remainder=True)\n"
     "model.set_gradient_accumulation_options(gradient_accumulation_steps_per_replica=steps * {n})"},
    {PVA_ADVICE_MICRO_BATCH, PVA_FRAMEWORK_POPTORCH,
     "opts.Training.gradientAccumulation(steps * {n})\nloader = poptorch.DataLoader(opts, dataset, batch_size // {n})"},
    {PVA_ADVICE_MICRO_BATCH, PVA_FRAMEWORK_POPART,
     "opts.enableGradientAccumulation = True\nopts.accumulationFactor *= {n}  # and divide the inputs' batch by {n}"},
    {PVA_ADVICE_MICRO_BATCH, PVA_FRAMEWORK_POPLAR,
     "poplar::program::Repeat({n}, microBatch);  // with the batch divided by {n}"},

    {PVA_ADVICE_SPLIT, PVA_FRAMEWORK_JAX,
     "y = jax.lax.map(layer, x.reshape({n}, -1, *x.shape[1:]))\ny = y.reshape(-1, *y.shape[2:])"},
    {PVA_ADVICE_SPLIT, PVA_FRAMEWORK_TENSORFLOW,
     "y = tf.map_fn(layer, tf.stack(tf.split(x, {n})), parallel_iterations=1)\ny = tf.concat(tf.unstack(y), 0)"},
    {PVA_ADVICE_SPLIT, PVA_FRAMEWORK_PYTORCH_XLA, "y = torch.cat([layer(part) for part in x.chunk({n})])"},
    {PVA_ADVICE_SPLIT, PVA_FRAMEWORK_TENSORFLOW_IPU,
     "y = tf.concat([ipu.outlined_function(layer)(part) for part in tf.split(x, {n})], 0)"},
    {PVA_ADVICE_SPLIT, PVA_FRAMEWORK_POPTORCH, "y = torch.cat([layer(part) for part in x.chunk({n})])"},
    {PVA_ADVICE_SPLIT, PVA_FRAMEWORK_POPART,
     "y = builder.aiOnnx.concat([layer(part) for part in builder.aiOnnx.split([x], {n}, 0)], 0)"},
    {PVA_ADVICE_SPLIT, PVA_FRAMEWORK_POPLAR,
     "for (unsigned i = 0; i < {n}; i++)\n  layer(x.slice(i * x.dim(0) / {n}, (i + 1) * x.dim(0) / {n}), program);"},

    {PVA_ADVICE_DONATE, PVA_FRAMEWORK_JAX, "step = jax.jit(step, donate_argnames={arguments})"},
    {PVA_ADVICE_DONATE, PVA_FRAMEWORK_TENSORFLOW,
     "variable.assign(value)  # keep the state in tf.Variable, and return none"},

    {PVA_ADVICE_HALVE, PVA_FRAMEWORK_JAX, "y = layer(jax.tree.map(jnp.bfloat16, params), x.astype(jnp.bfloat16))"},
    {PVA_ADVICE_HALVE, PVA_FRAMEWORK_TENSORFLOW, "layer = Layer(dtype=\"mixed_bfloat16\")"},
    {PVA_ADVICE_HALVE, PVA_FRAMEWORK_PYTORCH_XLA,
     "with torch.autocast(\"xla\", dtype=torch.bfloat16):\n    y = layer(x)"},
    {PVA_ADVICE_HALVE, PVA_FRAMEWORK_TENSORFLOW_IPU, "layer = Layer(dtype=\"mixed_float16\")"},
    {PVA_ADVICE_HALVE, PVA_FRAMEWORK_POPTORCH, "y = layer.half()(x.half())"},
    {PVA_ADVICE_HALVE, PVA_FRAMEWORK_POPART, "x = builder.aiOnnx.cast([x], \"FLOAT16\")"},
    {PVA_ADVICE_HALVE, PVA_FRAMEWORK_POPLAR, "x = popops::cast(graph, x, poplar::HALF, program);"},

    {PVA_ADVICE_OFFLOAD, PVA_FRAMEWORK_JAX,
     "host = sharding.with_memory_kind(\"pinned_host\")\n"
     "state = jax.device_put(state, host)  # in the step, device_put it back before the update, and out after it"},
    {PVA_ADVICE_OFFLOAD, PVA_FRAMEWORK_TENSORFLOW_IPU,
     "model.set_pipelining_options(offload_weight_update_variables=True)"},
    {PVA_ADVICE_OFFLOAD, PVA_FRAMEWORK_POPTORCH,
     "opts.TensorLocations.setOptimizerLocation(poptorch.TensorLocationSettings().useOnChipStorage(False))"},
    {PVA_ADVICE_OFFLOAD, PVA_FRAMEWORK_POPART,
     "opts.optimizerStateTensorLocationSettings.location.storage = popart.TensorStorage.OffChip"},
    {PVA_ADVICE_OFFLOAD, PVA_FRAMEWORK_POPLAR,
     "auto buffer = graph.addRemoteBuffer(name, type, elements);  // Copy from and to it around the update"},

    {PVA_ADVICE_SHARD, PVA_FRAMEWORK_JAX,
     "parts = jax.NamedSharding(mesh, jax.P(\"data\"))\n"
     "step = jax.jit(step, in_shardings=(whole, parts, parts), out_shardings=(whole, parts))  # params, state, batch"},
    {PVA_ADVICE_SHARD, PVA_FRAMEWORK_TENSORFLOW_IPU,
     "model.set_pipelining_options(offload_weight_update_variables=True, replicated_optimizer_state_sharding=True)"},
    {PVA_ADVICE_SHARD, PVA_FRAMEWORK_POPTORCH,
     "opts.TensorLocations.setOptimizerLocation(poptorch.TensorLocationSettings().useReplicatedTensorSharding(True))"},
    {PVA_ADVICE_SHARD, PVA_FRAMEWORK_POPART,
     "opts.optimizerStateTensorLocationSettings.location.replicatedTensorSharding = "
     "popart.ReplicatedTensorSharding.On"},

    {PVA_ADVICE_SPREAD, PVA_FRAMEWORK_POPLAR, "poputil::mapTensorLinearly(graph, tensor);"},
    {PVA_ADVICE_PADDING, PVA_FRAMEWORK_JAX, "x = x.reshape(-1, 128)  # any shape whose last dimension fills the tile"},
    {PVA_ADVICE_PADDING, PVA_FRAMEWORK_PYTORCH_XLA,
     "x = x.reshape(-1, 128)  # any shape whose last dimension fills the tile"},
    {PVA_ADVICE_PADDING, PVA_FRAMEWORK_TENSORFLOW,
     "x = tf.reshape(x, [-1, 128])  # any shape whose last dimension fills the tile"},

    {PVA_ADVICE_MESSAGES, PVA_FRAMEWORK_POPLAR, "options.set(\"availableMemoryProportion\", \"0.2\");"},
    {PVA_ADVICE_MESSAGES, PVA_FRAMEWORK_TENSORFLOW_IPU,
     "config.matmuls.poplar_options[\"availableMemoryProportion\"] = \"0.2\""},
    {PVA_ADVICE_MESSAGES, PVA_FRAMEWORK_POPTORCH, "opts.setAvailableMemoryProportion({\"IPU0\": 0.2})"},
    {PVA_ADVICE_MESSAGES, PVA_FRAMEWORK_POPART, "builder.setAvailableMemoryProportion(y, 0.2)"},
};

/* XLA's CPU compiler takes away the barrier that a checkpoint sets, and then merges the two computations again. */
#define KEEP_BARRIERS                                                                                                  \
  "os.environ[\"XLA_FLAGS\"] = os.getenv(\"XLA_FLAGS\", \"\") + \" --xla_disable_hlo_passes=cse_barrier_expander\"  "  \
  "# before the imports"

static const char *find_recipe(PvaAdviceKind kind, PvaFramework framework) {
  if (kind == PVA_ADVICE_PROFILER)
    return "POPLAR_ENGINE_OPTIONS='{\"autoReport.all\":\"true\", \"autoReport.outputExecutionProfile\":\"false\"}'";
  if (kind == PVA_ADVICE_SPREAD && framework != PVA_FRAMEWORK_POPLAR)
    return "poputil::mapTensorLinearly(graph, tensor);  // in a custom operation that allocates it";
  if (kind == PVA_ADVICE_CODE)
    return "POPLAR_ENGINE_OPTIONS='{\"opt.internalExchangeOptimisationTarget\":\"memory\"}'";
  for (guint i = 0; i < G_N_ELEMENTS(recipes); i++)
    if (recipes[i].kind == kind && recipes[i].framework == framework)
      return recipes[i].code;
  return NULL;
}

static char *write_names(const char *arguments) {
  g_auto(GStrv) names = g_strsplit(arguments ? arguments : "", "\n", -1);
  GString *list = g_string_new("[");
  for (guint i = 0; names[i]; i++)
    if (*names[i] && !names[i][strspn(names[i], G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")])
      g_string_append_printf(list, list->len > 1 ? ", \"%s\"" : "\"%s\"", names[i]);
  return g_string_free(g_string_append_c(list, ']'), FALSE);
}

char *pva_write_change(const PvaInventory *inventory, const PvaPlanChange *change, const char *arguments) {
  PvaFramework framework = pva_report_framework(inventory->report);
  PvaAdviceKind kind =
      change->kind == PVA_ADVICE_MICRO_BATCH && !inventory->is_training ? PVA_ADVICE_SPLIT : change->kind;
  gboolean is_of_activations = kind == PVA_ADVICE_OFFLOAD && !pva_change_is_of_optimiser(change);
  const char *recipe = is_of_activations ? NULL : find_recipe(kind, framework);
  if (is_of_activations && framework == PVA_FRAMEWORK_JAX)
    recipe = "policy = jax.checkpoint_policies.offload_dot_with_no_batch_dims(\"device\", \"pinned_host\")\n"
             "layer = jax.checkpoint(layer, policy=policy)";
  if (kind == PVA_ADVICE_SHARD && change->number == 0)
    recipe = framework == PVA_FRAMEWORK_JAX ? "w = jax.device_put(w, jax.NamedSharding(mesh, jax.P(None, \"model\")))"
                                            : NULL;
  if (!recipe || pva_change_is_futile(inventory, kind))
    return NULL;
  GString *code = g_string_new(NULL);
  if (kind == PVA_ADVICE_RECOMPUTE && pva_report_target(inventory->report)->device.kind == PVA_DEVICE_CPU)
    g_string_append(code, KEEP_BARRIERS "\n");
  /* Or the backward pass would keep every piece. */
  if (kind == PVA_ADVICE_SPLIT && inventory->is_training)
    g_string_append_printf(code, "%s\n", find_recipe(PVA_ADVICE_RECOMPUTE, framework));
  g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, change->number);
  g_autofree char *names = write_names(arguments);
  g_string_replace(g_string_append(code, recipe), "{n}", number, 0);
  g_string_replace(code, "{arguments}", names, 0);
  return g_string_free(code, FALSE);
}
