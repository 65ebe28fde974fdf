#include <json.h>

#include "pva/analysis/insights/time-verdict.h"
#include "pva/analysis/pipeline/settings.h"
#include "pva/model/memory.h"
#include "support/support.h"

static PvaSplit *split_of(const char *path, guint32 n_stages, gint64 capacity) {
  g_autoptr(GError) error = NULL;
  PvaSplit *split = pva_split_new(test_open(path), n_stages, capacity, &error);
  g_assert_no_error(error);
  return split;
}

typedef struct {
  gint64 time;  /* of the slowest stage of the quickest split that fits; G_MAXINT64 if none does */
  gint64 bytes; /* of the fullest stage of the smallest split */
} Best;

static gint64 fullest_of(const PvaStageCosts *costs, const PvaBoundaries *boundaries) {
  gint64 fullest = 0;
  for (guint32 n = 0; n < boundaries->n_stages; n++)
    fullest = MAX(fullest, pva_stage_bytes(costs, pva_boundaries_stage(boundaries, n)));
  return fullest;
}

/* Each bit of `cuts` is a boundary. */
static Best try_every_split(const PvaStageCosts *costs, guint32 n_stages, gint64 capacity) {
  Best best = {G_MAXINT64, G_MAXINT64};
  guint32 firsts[33] = {0};
  for (guint32 cuts = 0; cuts < 1U << (costs->n_layers - 1); cuts++) {
    PvaBoundaries boundaries = {0, firsts};
    for (guint32 n = 1; n <= costs->n_layers; n++)
      if (n == costs->n_layers || cuts >> (n - 1) & 1)
        firsts[++boundaries.n_stages] = n;
    for (; boundaries.n_stages == n_stages && boundaries.recomputes <= costs->may_recompute; boundaries.recomputes++) {
      best.bytes = MIN(best.bytes, fullest_of(costs, &boundaries));
      if (fullest_of(costs, &boundaries) <= capacity)
        best.time = MIN(best.time, pva_boundaries_slowest(costs, &boundaries));
    }
  }
  return best;
}

/* Returns for how many numbers of stages something fits. */
static guint assert_equals_exhaustive(const PvaStageCosts *costs, gint64 capacity) {
  guint32 least = 0;
  guint n_fitting = 0;
  for (guint32 n_stages = costs->n_layers; n_stages > 0; n_stages--) {
    Best best = try_every_split(costs, n_stages, capacity);
    g_auto(PvaBoundaries) found = pva_find_best_split(costs, n_stages, capacity);
    for (guint32 n = 0; n < n_stages; n++)
      g_assert_cmpuint(found.firsts[n], <, found.firsts[n + 1]);
    g_assert_cmpuint(found.firsts[n_stages], ==, costs->n_layers);
    if (best.time == G_MAXINT64) {
      g_assert_cmpint(fullest_of(costs, &found), ==, best.bytes);
      continue;
    }
    g_assert_cmpint(fullest_of(costs, &found), <=, capacity);
    g_assert_cmpint(pva_boundaries_slowest(costs, &found), ==, best.time);
    least = n_stages;
    n_fitting++;
  }
  g_assert_cmpuint(pva_find_least_stages(costs, capacity), ==, least);
  return n_fitting;
}

static void test_search_equals_an_exhaustive_one(void) {
  enum { MOST = 9, N_CASES = 400 };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  guint n_hopeless = 0;
  for (guint i = 0; i < N_CASES; i++) {
    gint64 time[MOST + 1] = {0};
    gint64 forward[MOST + 1] = {0};
    gint64 saved[MOST + 1] = {0};
    gint64 crossing[MOST + 1] = {0};
    gint64 own[MOST * MOST];
    guint32 n = g_rand_int_range(random, 2, MOST + 1);
    for (guint32 first = 0; first < n; first++) {
      forward[first + 1] = forward[first] + g_rand_int_range(random, 0, 30);
      time[first + 1] = time[first] + forward[first + 1] - forward[first] + g_rand_int_range(random, 1, 60);
      saved[first + 1] = saved[first] + g_rand_int_range(random, 0, 20);
      crossing[first] = first ? g_rand_int_range(random, 0, 15) : 0;
      for (guint32 last = first; last < n; last++)
        own[first * n + last] = 40 * (last - first) + g_rand_int_range(random, 1, 90);
    }
    PvaStageCosts costs = {n,
                           time,
                           forward,
                           .own = own,
                           .saved = saved,
                           .crossing = crossing,
                           .has_gradients = TRUE,
                           .whole = own[n - 1],
                           .per_later_stage = 1 + i % 2,
                           .most_in_flight = i % 3 ? G_MAXINT64 : 2,
                           .may_recompute = i % 5 > 1};
    n_hopeless += assert_equals_exhaustive(&costs, g_rand_int_range(random, 60, 450)) == 0;
  }
  g_assert_cmpuint(n_hopeless, >, N_CASES / 20);
  g_assert_cmpuint(n_hopeless, <, N_CASES / 2);
  g_autoptr(PvaSplit) split = split_of(test_synthetic("ipus=1 layers=8 insert-layer=2"), 1, 0);
  for (gint64 percent = 30; percent <= 110; percent += 10)
    assert_equals_exhaustive(split->costs, split->stages[0].bytes * percent / 100);
}

static char *list_layers(const PvaLayers *layers) {
  GString *names = g_string_new(NULL);
  for (guint32 n = 0; n < layers->n_layers; n++)
    g_string_append(g_string_append(names, n ? " " : ""), layers->names[n]);
  return g_string_free(names, FALSE);
}

static void test_layers_of_real_models(void) {
  static const char *const cases[][2] = {
      {"xla/transformer", "layer_0 layer_1 layer_2 layer_3"},
      {"xla/transformer-remat", "layer_0 layer_1 layer_2 layer_3"},
      {"xla/rnn-loops", "layer_0 layer_1"},
      {"jax/lm", "Embed_0 Block_0 Block_1 Head"},
      {"jax/lm+micro", "Embed_0 Block_0 Block_1 Head"},
      {"jax/scan", "scan[0] scan[1] scan[2] scan[3] scan[4] scan[5] scan[6] scan[7] scan[8] scan[9] scan[10] scan[11]"},
      {"xla/tensorflow-cnn", "sequential_1/conv_a_1 sequential_1/average_pooling2d_1 sequential_1/conv_b_1 "
                             "sequential_1/head_1 SparseSoftmaxCrossEntropyWithLogits"}};
  for (guint i = 0; i < G_N_ELEMENTS(cases) && test_sample(cases[i][0]); i++) {
    const char *path = test_sample(cases[i][0]);
    g_autoptr(PvaSplit) whole = split_of(path, 1, 0);
    g_autofree char *names = list_layers(whole->layers);
    g_assert_cmpstr(names, ==, cases[i][1]);
    g_assert_cmpint(whole->layers->micro_batches, ==, strstr(path, "micro") ? 2 : 1);
    json_object *plan = test_cli_json("plan", path, "--stages", "2", NULL);
    g_assert_cmpint(whole->stages[0].bytes, ==, test_json_number(plan, "/bytes_before"));
    g_assert_cmpint(test_json_number(plan, "/stages/0/flops") + test_json_number(plan, "/stages/1/flops"), ==,
                    test_json_number(test_cli_json("summary", path, NULL), "/flops"));
  }
}

/* Its compiler has unrolled the loop over eight layers, and peeled rounds off it. The embedding is also the head. */
static void test_unrolled_loop_and_tied_weight(void) {
  const char *path = test_sample("gpu/h100-maxtext");
  if (!path)
    return;
  g_autoptr(PvaSplit) split = split_of(path, 11, 0);
  const gint64 table = (gint64)32000 * 2560 * 2;
  const gint64 logits = (gint64)2 * 2048 * 32000 * 2;
  const gint64 activations = (gint64)2 * 2048 * 2560 * 2;
  g_assert_cmpstr(split->layers->names[8], ==, "Transformer/decoder[7]");
  g_assert_cmpint(split->costs->crossing[10], ==, activations);
  g_assert_cmpint(split->stages[10].bytes, >, 2 * table + logits);
  g_assert_cmpint(split->stages[9].bytes - split->stages[9].stash_bytes, <, table);
}

static void test_module_without_buffers_has_no_bytes(void) {
  const char *path = test_sample("tpu/llama-step");
  if (!path)
    return;
  json_object *plan = test_cli_json("plan", path, "--stages", "34", NULL);
  g_assert_cmpint(test_json_number(plan, "/stages/0/bytes"), ==, PVA_MISSING);
  g_assert_null(json_object_object_get(plan, "fits"));
  /* The head multiplies by a matrix that is more than twice a layer's weights. */
  g_assert_cmpint(test_json_number(plan, "/stages/33/flops"), >, test_json_number(plan, "/stages/32/flops"));
  assert_contains(test_cli("plan", path, "--stages", "35", NULL).err, "only 34 layers");
}

static void test_refusals_name_their_cause(void) {
  const char *folder = test_synthetic("ipus=1 execution=0");
  for (const char *const *count = (const char *[]){"0", "-1", "two", "", NULL}; *count; count++)
    assert_contains(test_cli("plan", folder, "--stages", *count, NULL).err, "--stages takes a number");
  if (!test_sample("ipu/qr"))
    return;
  assert_contains(test_cli("plan", test_sample("ipu/qr"), "--stages", "2", NULL).err, "do not name layers");
  assert_contains(test_cli("plan", test_sample("jax/lm"), "--stages", "least", NULL).err, "--capacity");
  json_object *plan =
      test_cli_json("plan", test_sample("xla/transformer"), "--stages", "least", "--capacity", "30MiB", NULL);
  g_assert_cmpuint(json_object_array_length(json_object_object_get(plan, "stages")), ==, 2);
}

/* The generator compiles the same model for one IPU and for several. */
static void test_split_foretells_the_compiled_pipeline(void) {
  static const guint32 firsts[] = {0, 3, 5, 7};
  const char *folder = test_synthetic("ipus=4 layers=7 width=224");
  const PvaMemory *memory = pva_report_memory(test_open(folder), NULL);
  const PvaSchedule *schedule = pva_report_schedule(test_open(folder), NULL);
  for (guint from_one = FALSE; from_one <= TRUE; from_one++) {
    g_autoptr(PvaSplit) split = split_of(from_one ? test_synthetic("ipus=1 layers=7 width=224") : folder, 4, 0);
    /* Each boundary cuts 448 tokens of 224 halves, and each layer's forward pass is about as long. */
    const gint64 *forward = split->costs->forward_time;
    for (guint32 n = 1; n < 8; n++) {
      g_assert_cmpint(split->costs->crossing[n], ==, 448 * 224 * 2 / 64);
      g_assert_cmpfloat_with_epsilon((double)(forward[n + 1] - forward[n]) / (forward[2] - forward[1]), 1, 0.1);
    }
    for (guint32 n = 0; n < 4; n++) {
      /* The generator's stages stash only their inputs. */
      PvaStageShape stage = {{firsts[n], n < 3 ? firsts[n + 1] : 9}, 3 - n, from_one};
      gint64 bytes = 0;
      for (guint32 tile = 0; tile < 64; tile++)
        bytes =
            MAX(bytes, memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][pva_schedule_stage(schedule, n)->device * 64 + tile]);
      g_assert_cmpfloat_with_epsilon((double)pva_stage_bytes(split->costs, stage) / bytes, 1, from_one ? 0.15 : 1e-9);
      stage.recomputes = FALSE;
      g_assert_cmpfloat_with_epsilon(
          (double)pva_stage_time(split->costs, stage) / pva_schedule_stage(schedule, n)->work, 1, 0.05);
    }
  }
}

static void test_stashes_decide_on_recomputation(void) {
  const char *folder = test_synthetic("ipus=1 layers=7 width=224 framework=popart");
  g_autoptr(PvaSplit) roomy = split_of(folder, 4, G_MAXINT32);
  g_autoptr(PvaSplit) tight = split_of(folder, 4, roomy->costs->whole / 2);
  g_assert_false(roomy->boundaries.recomputes);
  g_assert_cmpint(roomy->stages[0].stash_bytes, >, roomy->stages[2].stash_bytes);
  g_assert_true(tight->boundaries.recomputes);
  g_assert_false(pva_split_is_over(tight, tight->fullest));
  g_assert_cmpint(tight->best_time, >, roomy->best_time);
  g_autofree char *settings = pva_split_settings(tight);
  assert_contains(settings, "popart.RecomputationType.Pipeline");
}

/* The last layer is made to read a weight of the first. */
static void test_shared_weight_is_copied_to_a_later_stage(void) {
  const char *settings = "ipus=1 layers=4 width=224 framework=popart";
  const char *tied = test_synthetic(settings);
  g_autofree char *cbor = NULL;
  gsize length;
  g_assert_true(g_file_get_contents(test_path(tied, "debug.cbor"), &cbor, &length, NULL));
  const char *name = "layer_3/attention/qkv/weights";
  for (char *at = cbor; (at = memmem(at, cbor + length - at, name, strlen(name)));)
    at[strlen("layer_")] = '0';
  test_write(tied, "debug.cbor", cbor, (gssize)length);
  g_autoptr(PvaSplit) with = split_of(tied, 2, 0);
  g_autoptr(PvaSplit) without = split_of(test_synthetic(settings), 2, 0);
  const gint64 with_gradient_on_a_tile = (gint64)2 * 224 * 672 * 2 / 64;
  for (guint32 first = 1; first <= 2; first++) {
    PvaStageShape stage = {{first, 6}};
    g_assert_cmpint(pva_stage_bytes(with->costs, stage) - pva_stage_bytes(without->costs, stage), ==,
                    first == 2 ? with_gradient_on_a_tile : 0);
  }
}

static void test_settings_are_the_frameworks(void) {
  static const char *const cases[][2] = {
      {"poptorch", "poptorch.BeginBlock(model.get_submodule(\"layer_2\"), ipu_id=1)"},
      {"popart", "builder.pipelineStage(n)"},
      {"tensorflow", "ipu.pipelining_ops.pipeline("},
      {"none", "{\"embedding\", \"layer_0\", \"layer_1\"},"}};
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *wanted = g_strconcat("ipus=1 layers=3 execution=0 framework=", cases[i][0], NULL);
    g_autoptr(PvaSplit) split = split_of(test_synthetic(wanted), 2, 0);
    pva_split_move(split, 1, 3);
    g_autofree char *settings = pva_split_settings(split);
    assert_contains(settings, cases[i][1]);
  }
}

static const PvaTimeVerdict *verdict_of(const char *path) {
  return pva_report_time_verdict(test_open(path), NULL);
}

static gint64 share_of(const PvaTimeVerdict *verdict, const char *name) {
  for (guint i = 0; i < verdict->story.shares->len; i++)
    if (g_str_equal(pva_story_share(&verdict->story, i)->name, name))
      return pva_story_share(&verdict->story, i)->value;
  g_assert_not_reached();
}

static void test_insights_name_the_slowest_stage_and_the_move(void) {
  const char *folder = test_synthetic("ipus=2 layers=8 insert-layer=1");
  const PvaTimeVerdict *verdict = verdict_of(folder);
  g_assert_cmpuint(verdict->pipeline->slowest, ==, 0);
  g_assert_cmpstr(verdict->move.layer, ==, "layer_4");
  g_assert_cmpuint(verdict->move.stage, ==, 1);
  const char *text = test_cli("insights", folder, NULL).out;
  assert_contains(text, "The slowest is stage 0 (IPU 0: embedding to layer_4)");
  assert_contains(text, "Move layer_4 to stage 1");
  assert_contains(text, "External sync, in which");
}

/* With even stages, M micro-batches through N leave a bubble of (N - 1) / (M + N - 1). */
static void test_bubble_is_what_the_schedule_implies(void) {
  const PvaTimeVerdict *verdict = verdict_of(test_synthetic("ipus=4 layers=23 iterations=6"));
  const PvaSchedule *pipeline = verdict->pipeline;
  for (guint n = 0; n < 4; n++)
    g_assert_cmpuint(pva_schedule_stage(pipeline, n)->device, ==, ((guint32[]){0, 1, 3, 2})[n]);
  g_assert_cmpfloat_with_epsilon((double)pipeline->bubble / verdict->time, 3.0 / 9, 0.04);
  g_assert_cmpfloat_with_epsilon((double)(pipeline->bubble + pipeline->unevenness) / share_of(verdict, "External sync"),
                                 1, 0.05);
  g_assert_null(verdict->move.layer);
}

static void test_only_a_pipeline_is_called_one(void) {
  static const char *const others[] = {"ipus=1", "ipus=1 replicas=4", "ipus=4 layers=7 iterations=1"};
  for (guint i = 0; i < G_N_ELEMENTS(others); i++)
    g_assert_null(verdict_of(test_synthetic(others[i]))->pipeline);
  g_assert_cmpuint(verdict_of(test_synthetic("ipus=2 replicas=2"))->pipeline->stages->len, ==, 2);
  if (!test_sample("ipu/mnist-pipeline"))
    return;
  g_assert_cmpuint(verdict_of(test_sample("ipu/mnist-pipeline"))->pipeline->stages->len, ==, 2);
  g_assert_null(verdict_of(test_sample("xla/cnn-4-devices"))->pipeline);
  g_assert_null(verdict_of(test_sample("jax/shard"))->pipeline);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/pipeline/search-equals-an-exhaustive-one", test_search_equals_an_exhaustive_one);
  g_test_add_func("/pipeline/layers-of-real-models", test_layers_of_real_models);
  g_test_add_func("/pipeline/unrolled-loop-and-tied-weight", test_unrolled_loop_and_tied_weight);
  g_test_add_func("/pipeline/module-without-buffers-has-no-bytes", test_module_without_buffers_has_no_bytes);
  g_test_add_func("/pipeline/refusals-name-their-cause", test_refusals_name_their_cause);
  g_test_add_func("/pipeline/split-foretells-the-compiled-pipeline", test_split_foretells_the_compiled_pipeline);
  g_test_add_func("/pipeline/stashes-decide-on-recomputation", test_stashes_decide_on_recomputation);
  g_test_add_func("/pipeline/shared-weight-is-copied-to-a-later-stage", test_shared_weight_is_copied_to_a_later_stage);
  g_test_add_func("/pipeline/settings-are-the-frameworks", test_settings_are_the_frameworks);
  g_test_add_func("/pipeline/insights-name-the-slowest-stage-and-the-move",
                  test_insights_name_the_slowest_stage_and_the_move);
  g_test_add_func("/pipeline/bubble-is-what-the-schedule-implies", test_bubble_is_what_the_schedule_implies);
  g_test_add_func("/pipeline/only-a-pipeline-is-called-one", test_only_a_pipeline_is_called_one);
  return g_test_run();
}
