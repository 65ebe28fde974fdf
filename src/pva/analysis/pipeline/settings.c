#include "pva/analysis/pipeline/settings.h"

#include <json.h>

#include "pva/model/debug/debug.h"

/* As JSON quotes it, which Python and C++ read alike. So no name can become code. */
static void append_quoted(GString *out, const char *text) {
  json_object *string = json_object_new_string(text);
  g_string_append(out, json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));
  json_object_put(string);
}

static void append_stages(GString *out, const PvaSplit *split, const char *opening, const char *brackets) {
  g_string_append_printf(out, "%s%c\n", opening, brackets[0]);
  for (guint32 s = 0; s < split->boundaries.n_stages; s++) {
    PvaRange layers = split->stages[s].layers;
    g_string_append_printf(out, "    %c", brackets[0]);
    for (guint32 n = layers.first; n < layers.end; n++)
      append_quoted(g_string_append(out, n > layers.first ? ", " : ""), split->layers->names[n]);
    g_string_append_printf(out, "%c,\n", brackets[1]);
  }
  g_string_append_printf(out, "%s\n", brackets + 1);
}

/* Twice the stages is enough to fill the pipeline in every framework, and TensorFlow takes only multiples of it. */
static guint count_micro_batches(const PvaSplit *split) {
  return 4 * split->boundaries.n_stages;
}

static const char *recomputation_type(const PvaSplit *split) {
  return !split->costs->may_recompute ? NULL : split->boundaries.recomputes ? "Pipeline" : "NoRecompute";
}

static void write_poptorch(GString *out, const PvaSplit *split) {
  for (guint32 s = 1; s < split->boundaries.n_stages; s++) {
    g_autofree char *module = g_strdup(split->layers->names[split->stages[s].layers.first]);
    append_quoted(g_string_append(out, "poptorch.BeginBlock(model.get_submodule("), g_strdelimit(module, "/", '.'));
    g_string_append_printf(out, "), ipu_id=%u)\n", s);
  }
  g_string_append(out, "opts.setExecutionStrategy(poptorch.PipelinedExecution(poptorch.AutoStage.SameAsIpu))\n");
  g_string_append_printf(out, "opts.%s(%u)\n",
                         split->layers->is_training ? "Training.gradientAccumulation" : "deviceIterations",
                         count_micro_batches(split));
  if (recomputation_type(split))
    g_string_append_printf(out, "opts._Popart.set(\"autoRecomputation\", int(popart.RecomputationType.%s))\n",
                           recomputation_type(split));
}

static void write_popart(GString *out, const PvaSplit *split) {
  append_stages(out, split, "stages = ", "[]");
  g_string_append(out, "for n, names in enumerate(stages):\n"
                       "    with builder.virtualGraph(n), builder.pipelineStage(n):\n"
                       "        for name in names:\n"
                       "            x = layers[name](x)\n"
                       "opts.virtualGraphMode = popart.VirtualGraphMode.Manual\n"
                       "opts.enablePipelining = True\n");
  if (split->layers->is_training)
    g_string_append_printf(out, "opts.enableGradientAccumulation = True\nopts.accumulationFactor = %u\n",
                           count_micro_batches(split));
  if (recomputation_type(split))
    g_string_append_printf(out, "opts.autoRecomputation = popart.RecomputationType.%s\n", recomputation_type(split));
}

static void write_tensorflow(GString *out, const PvaSplit *split) {
  append_stages(out, split, "stages = ", "[]");
  if (split->boundaries.recomputes)
    g_string_append(out, "config.allow_recompute = True\n");
  g_string_append_printf(out,
                         "def stage(names):\n"
                         "    return lambda x: functools.reduce(lambda y, name: layers[name](y), names, x)\n"
                         "ipu.pipelining_ops.pipeline(\n"
                         "    computational_stages=[stage(names) for names in stages],\n"
                         "    gradient_accumulation_count=%u,\n"
                         "    pipeline_schedule=ipu.pipelining_ops.PipelineSchedule.Grouped,\n"
                         "    infeed_queue=infeed, outfeed_queue=outfeed%s)\n",
                         count_micro_batches(split),
                         split->layers->is_training ? ", optimizer_function=optimizer_function" : "");
}

static void write_poplar(GString *out, const PvaSplit *split) {
  append_stages(out, split, "const std::vector<std::vector<std::string>> stages = ", "{};");
  g_string_append(out, "const unsigned tiles = graph.getTarget().getTilesPerIPU();\n"
                       "for (unsigned n = 0; n < stages.size(); n++) {\n"
                       "  poplar::Graph stage = graph.createVirtualGraph(n * tiles, (n + 1) * tiles);\n"
                       "  for (const auto &name : stages[n])\n"
                       "    x = layers.at(name)(stage, x);\n"
                       "}\n");
}

static void write_jax(GString *out, const PvaSplit *split) {
  append_stages(out, split, "stages = ", "[]");
  g_string_append_printf(
      out,
      "def stage(names, weights, x):\n"
      "    for name in names:\n"
      "        x = layers[name](weights[name], x)\n"
      "    return x\n"
      "devices = jax.devices()[:len(stages)]\n"
      "functions = [jax.jit(%s) for names in stages]\n"
      "placed = [jax.device_put({n: weights[n] for n in names}, d) for names, d in zip(stages, devices)]\n"
      "def forward(placed, x):\n"
      "    for function, own, device in zip(functions, placed, devices):\n"
      "        x = function(own, jax.device_put(x, device))\n"
      "    return x\n",
      split->boundaries.recomputes ? "jax.checkpoint(functools.partial(stage, names))"
                                   : "functools.partial(stage, names)");
}

typedef struct {
  const char *name;
  const char *debug_layer; /* that only it, and those before it here, write */
  void (*write)(GString *out, const PvaSplit *split);
} Framework;

static const Framework *find_framework(const PvaSplit *split) {
  static const Framework jax = {"JAX", NULL, write_jax};
  static const Framework of_ipu[] = {{"PopTorch", "poptorch", write_poptorch},
                                     {"PopART", "popart", write_popart},
                                     {"TensorFlow", "hloinstruction", write_tensorflow},
                                     {"Poplar", NULL, write_poplar}};
  const char *module = pva_report_overview(split->report)->module;
  if (split->layers->graph)
    return module && (g_str_has_prefix(module, "jit_") || g_str_has_prefix(module, "pjit_") ||
                      g_str_has_prefix(module, "pmap_"))
               ? &jax
               : NULL;
  const PvaDebug *debug = pva_report_peek(split->report, &pva_debug_part);
  const Framework *framework = of_ipu;
  while (framework->debug_layer && pva_debug_find_layer(debug, framework->debug_layer) == PVA_NONE)
    framework++;
  return debug ? framework : NULL;
}

const char *pva_split_framework(const PvaSplit *split) {
  const Framework *framework = find_framework(split);
  return framework ? framework->name : NULL;
}

char *pva_split_settings(const PvaSplit *split) {
  const Framework *framework = find_framework(split);
  if (!framework || split->boundaries.n_stages == 1)
    return NULL;
  GString *out = g_string_new(NULL);
  framework->write(out, split);
  return g_strchomp(g_string_free(out, FALSE));
}
