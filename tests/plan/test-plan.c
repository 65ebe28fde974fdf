/* The plan's engine, held against what the compiler really allocated for the changed model. */
#include <json.h>

#include "pva/analysis/insights/peak.h"
#include "pva/analysis/plan/advice.h"
#include "pva/analysis/plan/plan.h"
#include "pva/model/index.h"
#include "pva/model/memory.h"
#include "support/support.h"

#define MIB ((gint64)1 << 20)

static PvaPlan *try_plan(PvaReport *report, const char *flags, gint64 capacity, GError **error) {
  g_auto(PvaPlanRequest) request = {.capacity = capacity};
  PvaPlan *plan =
      pva_plan_request_parse(&request, flags, error) ? pva_plan_new(report, &request, PVA_NONE, NULL, error) : NULL;
  if (plan)
    g_test_queue_destroy((GDestroyNotify)pva_plan_free, plan);
  return plan;
}

static PvaPlan *plan_for(PvaReport *report, const char *flags, gint64 capacity) {
  g_autoptr(GError) error = NULL;
  PvaPlan *plan = try_plan(report, flags, capacity, &error);
  g_assert_no_error(error);
  return plan;
}

static const PvaAdvice *find_advice(PvaReport *report, const char *kind) {
  const PvaAdviceList *list = pva_report_advice(report, NULL);
  for (guint n = 0; n < list->items->len; n++)
    if (g_str_equal(pva_advice_kind_key(pva_advice_nth(list, n)->kind), kind))
      return pva_advice_nth(list, n);
  return NULL;
}

/* By JAX's memory_analysis(). */
static gint64 compiled_bytes(const char *sample) {
  json_object *figures = json_object_from_file(test_path(test_sample(sample), "expected.json"));
  gint64 bytes = test_json_number(figures, "/argument_size_in_bytes") +
                 test_json_number(figures, "/output_size_in_bytes") + test_json_number(figures, "/temp_size_in_bytes") -
                 test_json_number(figures, "/alias_size_in_bytes");
  json_object_put(figures);
  return bytes;
}

static void test_promises_hold(void) {
  static const char *const pairs[][5] = {
      {"jax/adam", "jax/adam+donate", "donate", "Donate the arguments p, m, s",
       "donate_argnames=[\"p\", \"m\", \"s\"]"},
      {"jax/scan", "jax/scan-remat", "recompute", "Recompute Mlp", "cse_barrier_expander"},
      {"jax/lm", "jax/lm+micro", "micro_batch", "2 micro-batches", "jax.lax.scan"},
      {"jax/attn", "jax/attn-split", "split", "in 2 pieces", "jax.lax.map"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(pairs) && test_sample(pairs[i][0]); i++) {
    PvaReport *report = test_open(test_sample(pairs[i][0]));
    const PvaAdvice *advice = find_advice(report, pairs[i][2]);
    g_assert_true(advice == pva_advice_nth(pva_report_advice(report, NULL), 0));
    gint64 freed = compiled_bytes(pairs[i][0]) - compiled_bytes(pairs[i][1]);
    g_assert_cmpint(ABS(freed - advice->saving), <=, advice->saving / 4);
    assert_contains(advice->title, pairs[i][3]);
    assert_contains(advice->change, pairs[i][4]);
    const PvaPlan *plan = plan_for(report, advice->flags, 0);
    g_assert_cmpint(plan->bytes_before - plan->bytes_after, ==, advice->saving);
  }
}

static void test_what_would_not_help_is_not_advised(void) {
  static const char *const cases[][2] = {
      {"jax/dense", "halve"},        {"jax/attn", "halve"},           {"jax/adam", "offload"},
      {"jax/adam+donate", "donate"}, {"jax/scan-remat", "recompute"}, {"jax/adam", "micro_batch"},
      {"jax/two-shapes", "split"}, /* copies of the parts of its input and result would take what it frees */
      {"jax/scan", "donate"},      /* its results are gradients, in the weights' shapes */
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases) && test_sample(cases[i][0]); i++)
    g_assert_null(find_advice(test_open(test_sample(cases[i][0])), cases[i][1]));
  if (!test_sample("jax/dense"))
    return;
  const PvaPlan *plan = plan_for(test_open(test_sample("jax/dense")), "--half '*'", 0);
  g_assert_cmpint(plan->bytes_after, ==, plan->bytes_before);
  assert_contains(pva_advice_nth(plan->changes, 0)->reason, "frees nothing on the CPU");
}

static void test_no_change_gives_the_report(void) {
  const char *paths[] = {test_synthetic("execution=0 oom=1"),
                         TESTS_DIR "/xla/loop",
                         test_sample("ipu/qr"),
                         test_sample("jax/scan"),
                         test_sample("jax/adam+donate"),
                         test_sample("jax/attn"),
                         test_sample("xla/transformer"),
                         test_sample("xla/rnn-loops")};
  for (guint i = 0; i < G_N_ELEMENTS(paths) && paths[i]; i++) {
    PvaReport *report = test_open(paths[i]);
    const PvaPlan *plan = plan_for(report, NULL, 0);
    const PvaMemory *memory = pva_report_memory(report, NULL);
    gsize size = memory->n_tiles * sizeof(gint64);
    g_assert_cmpmem(plan->bytes_by_tile, size, memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS], size);
    g_assert_cmpuint(plan->n_over_after, ==, memory->n_tiles_over);
    g_autoptr(PvaPeak) peak = pva_peak_new(report, plan->tile, NULL);
    const gint64 *curve = pva_plot_series(plan->curve, 0)->values;
    g_assert_cmpint(ABS(curve[pva_peak_of(curve, plan->curve->n_points)] - peak->bytes), <=, peak->bytes / 1000);
  }
}

static void test_profiler_off_leaves_the_models_peak(void) {
  if (!test_sample("ipu/pi"))
    return;
  PvaReport *report = test_open(test_sample("ipu/pi"));
  const PvaVerdict *verdict = pva_report_verdict(report, NULL);
  const PvaPlan *plan = plan_for(report, "--no-profiler", 0);
  g_assert_cmpint(verdict->bytes_with_gaps - plan->bytes_by_tile[verdict->worst_tile], ==,
                  verdict->peak_bytes - verdict->model_peak_bytes);
}

static void test_outcome_is_the_whole_models(void) {
  PvaReport *report = test_open(test_synthetic("preset=demo execution=0"));
  const PvaPlan *plan = plan_for(report, "--spread embedding/table", 0);
  /* With this much, the tile that was the worst just fits. */
  PvaPlanRequest request = {.capacity = plan->bytes_by_tile[plan->tile]};
  guint n_over = 0;
  for (guint32 tile = 0; tile < pva_report_target(report)->n_tiles; tile++)
    n_over += plan->bytes_by_tile[tile] > request.capacity;
  g_assert_cmpuint(n_over, >, 1);
  g_assert_cmpuint(plan_for(report, plan->flags, request.capacity)->n_over_after, ==, n_over);
  const PvaAdviceList *list = pva_report_advice(report, NULL);
  guint n_not_enough = 0;
  for (guint i = 0; i < list->items->len && pva_advice_nth(list, i)->outcome; i++) {
    const PvaAdvice *advice = pva_advice_nth(list, i);
    n_over = plan_for(report, advice->flags, 0)->n_over_after;
    g_autofree char *words = g_strdup_printf("Still %u tiles over", n_over);
    g_assert_cmpint(g_str_equal(advice->outcome, words), ==, n_over > 0);
    g_assert_cmpint(advice->is_enough, ==, n_over == 0);
    n_not_enough += n_over > 0;
  }
  g_assert_cmpuint(n_not_enough, >, 0);
}

static void test_headroom_is_the_same_from_the_index(void) {
  const char *folder = test_synthetic("execution=0");
  const char *note = pva_report_advice(test_open(folder), NULL)->note;
  assert_contains(note, "times as large would still fit");
  pva_index_set_threshold(0);
  for (guint i = 0; i < 2; i++)
    g_assert_cmpstr(pva_report_advice(test_open(folder), NULL)->note, ==, note);
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
}

static void test_offloading_leaves_room_for_the_update(void) {
  PvaReport *report = test_open(test_synthetic("execution=0 ipus=4 layers=8"));
  const PvaPlan *plan = plan_for(report, "--offload optimiser", 0);
  guint row = test_table_row(plan->roles, "Optimiser state");
  g_assert_cmpint(test_table_number(plan->roles, row, "bytes_after"), >, 0);
  g_assert_cmpint(test_table_number(plan->roles, row, "bytes_after"), <,
                  test_table_number(plan->roles, row, "bytes_before") / 2);
  g_assert_cmpint(plan->cost.host_bytes, >, 0);
}

static void test_spreading_moves_bytes_to_other_tiles(void) {
  PvaReport *report = test_open(test_synthetic("execution=0 plant=uneven ipus=1"));
  const PvaPlan *plan = plan_for(report, "--spread embedding/table", 0);
  const PvaMemory *memory = pva_report_memory(report, NULL);
  gint64 change = 0;
  for (guint32 tile = 0; tile < memory->n_tiles; tile++)
    change += plan->bytes_by_tile[tile] - memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][tile];
  g_assert_cmpint(change, >=, 0);
  g_assert_cmpint(change, <, memory->n_tiles);
  g_assert_cmpint(plan->fit, ==, PVA_FIT_YES);
}

static gint64 bytes_of_role(const PvaPlan *plan, const char *title) {
  return test_table_number(plan->roles, test_table_row(plan->roles, title), "bytes_before");
}

static void test_roles_and_batch_are_guessed_and_corrected(void) {
  if (!test_sample("jax/lm"))
    return;
  PvaReport *report = test_open(test_sample("jax/lm"));
  const PvaPlan *plan = plan_for(report, NULL, 0);
  /* Two tables of 2048 by 64, and two blocks of twelve squares of 64. Adam keeps two values for each. */
  gint64 weights = (gint64)4 * (2 * 2048 * 64 + 2 * 12 * 64 * 64);
  g_assert_cmpint(bytes_of_role(plan, "Weights"), ==, weights);
  g_assert_cmpint(bytes_of_role(plan, "Optimiser state"), ==, 2 * weights);
  g_assert_cmpint(bytes_of_role(plan, "Inputs"), ==, (gint64)4 * 8 * 128);
  g_assert_cmpint(plan->batch, ==, 8);
  plan = plan_for(report, "--role 'm[*=weights' --assume-batch 4", 0);
  g_assert_cmpint(bytes_of_role(plan, "Weights"), ==, 2 * weights);
  g_assert_cmpint(plan->batch, ==, 4);
  g_assert_cmpstr(plan->flags, ==, "--assume-batch 4 --role 'm[*=weights'");
}

static void test_headroom_is_the_largest_batch(void) {
  if (!test_sample("jax/train-3-steps"))
    return;
  /* The same step was compiled for 512 and for 4096. */
  gint64 capacity = plan_for(test_open(test_sample("jax/train-large-batch")), NULL, 0)->bytes_before;
  PvaReport *report = test_open(test_sample("jax/train-3-steps"));
  const PvaPlan *plan = plan_for(report, NULL, capacity);
  g_assert_cmpint(plan->batch, ==, 512);
  g_assert_cmpint(plan->largest_batch, <=, 4096);
  g_assert_cmpint(plan->largest_batch, >=, (gint64)4096 / 4 * 3);
  assert_contains(test_cli("insights", test_sample("jax/train-3-steps"), "--capacity", "1GiB", NULL).out,
                  "The largest batch that fits is about");
}

static void test_fit_is_as_cheap_as_any_combination(void) {
  if (!test_sample("jax/lm"))
    return;
  static const char *const divisions[] = {"", "--micro-batches 2", "--micro-batches 4", "--micro-batches 8"};
  static const char *const others[] = {"--donate", "--recompute Block_0", "--recompute Block_1", "--split Head"};
  PvaReport *report = test_open(test_sample("jax/lm"));
  for (gint64 capacity = 12 * MIB; capacity < 70 * MIB; capacity *= 2) {
    double least = G_MAXDOUBLE;
    for (guint set = 0; set < G_N_ELEMENTS(divisions) << G_N_ELEMENTS(others); set++) {
      g_autoptr(GString) flags = g_string_new(divisions[set >> G_N_ELEMENTS(others)]);
      for (guint i = 0; i < G_N_ELEMENTS(others); i++)
        g_string_append_printf(flags, " %s", set >> i & 1 ? others[i] : "");
      const PvaPlan *plan = try_plan(report, flags->str, capacity, NULL);
      least = plan && plan->bytes_after <= capacity - capacity / 100 * 8 ? MIN(least, plan->cost.share) : least;
    }
    const PvaPlan *found = plan_for(report, "--fit", capacity);
    g_assert_cmpint(found->fit, ==, PVA_FIT_YES);
    g_assert_cmpfloat(found->cost.share, <=, least + 1e-9);
    g_assert_cmpint(plan_for(report, found->flags, capacity)->bytes_after, ==, found->bytes_after);
  }
  g_assert_cmpuint(plan_for(report, "--fit", 71 * MIB)->changes->items->len, ==, 0);
  assert_contains(plan_for(report, "--micro-batches 2", 40 * MIB)->story.headline, "Might just fit");
  assert_contains(plan_for(report, "--micro-batches 2", 50 * MIB)->story.headline, "Would fit");
  const PvaPlan *hopeless = plan_for(report, "--fit", 2 * MIB);
  g_assert_cmpint(hopeless->fit, ==, PVA_FIT_NO);
  assert_contains(hopeless->story.headline, "No combination");
}

static void test_fit_covers_every_tile(void) {
  PvaReport *report = test_open(test_synthetic("execution=0 oom=1 plant=uneven"));
  const PvaPlan *plan = plan_for(report, "--fit", 0);
  g_assert_cmpuint(plan->n_over_before, >, 1);
  for (guint32 tile = 0; tile < pva_report_target(report)->n_tiles; tile++)
    g_assert_cmpint(plan->bytes_by_tile[tile], <=, plan->capacity);
  g_autofree char *text = pva_plan_to_text(plan);
  assert_contains(text, plan->flags);
}

static void test_recomputing_costs_the_forward_pass(void) {
  if (!test_sample("jax/scan"))
    return;
  /* Twelve layers of two products of 1024 by 64 by 256, and a little for the rest. */
  gint64 products = (gint64)12 * 2 * 2 * 1024 * 64 * 256;
  gint64 flops = plan_for(test_open(test_sample("jax/scan")), "--recompute while/body", 0)->cost.flops;
  g_assert_cmpint(flops, >=, products);
  g_assert_cmpint(flops, <, products + products / 5);
}

static void test_code_is_in_the_models_framework(void) {
  static const char *const cases[][2] = {
      {"tensorflow", "allow_recompute"}, {"popart", "recomputeOutputInBackwardPass"}, {"poptorch", "poptorch."}};
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *settings = g_strconcat("execution=0 ipus=1 framework=", cases[i][0], NULL);
    const PvaPlan *plan = plan_for(test_open(test_synthetic(settings)), "--recompute 'layer_*'", 0);
    assert_contains(pva_advice_nth(plan->changes, 0)->change, cases[i][1]);
    g_assert_cmpstr(pva_advice_nth(plan->changes, 0)->members, ==, "layer_0\nlayer_1\nlayer_2\nlayer_3");
    g_assert_cmpint(plan->bytes_after, <, plan->bytes_before);
  }
}

static void test_wrong_requests_are_refused(void) {
  static const char *const cases[][3] = {
      {"--recompute", "nothing", "The largest are: layer_*"},
      {"--micro-batches", "-2", "takes a number from 1"},
      {"--pieces", "2", "needs --split"},
      {"--batch", "4", "--assume-batch"},
      {"--role", "embedding/table=heavy", "NAME=ROLE"},
      {"--role", "nothing=weights", "No tensor is called"},
      {"--spread", "nothing", "No tensor is called"},
      {"--tile", "0-3", "one tile"},
  };
  const char *folder = test_synthetic("execution=0");
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    TestRun run = test_cli("plan", folder, cases[i][0], cases[i][1], NULL);
    g_assert_cmpint(run.status, ==, 2);
    assert_contains(run.err, cases[i][2]);
  }
  assert_contains(test_cli("plan", TESTS_DIR "/xla/loop", "--fit", NULL).err, "--capacity");
  assert_contains(test_cli("plan", folder, "--assume-batch", "6", "--micro-batches", "4", NULL).err, "equal parts");
}

static void test_command_gives_the_promised_keys(void) {
  const char *folder = test_synthetic("execution=0 plant=uneven");
  json_object *root = test_cli_json("plan", folder, "--fit", NULL);
  g_assert_true(json_object_get_boolean(json_object_object_get(root, "fits")));
  g_assert_cmpint(
      test_json_number(root, "/bytes_before"), ==,
      test_sql_number(test_path(folder, "profile.pop"), "SELECT max(total_including_gaps) FROM memory_by_tile"));
  g_assert_cmpint(test_json_number(root, "/bytes_after"), <=, test_json_number(root, "/bytes_per_tile"));
  g_assert_cmpint(test_json_number(root, "/changes/0/estimated_bytes"), >, 0);
  g_assert_cmpstr(json_object_get_string(json_object_object_get(root, "flags")), ==, "--spread embedding/table");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/plan/promises-hold", test_promises_hold);
  g_test_add_func("/plan/what-would-not-help-is-not-advised", test_what_would_not_help_is_not_advised);
  g_test_add_func("/plan/no-change-gives-the-report", test_no_change_gives_the_report);
  g_test_add_func("/plan/profiler-off-leaves-the-models-peak", test_profiler_off_leaves_the_models_peak);
  g_test_add_func("/plan/outcome-is-the-whole-models", test_outcome_is_the_whole_models);
  g_test_add_func("/plan/headroom-is-the-same-from-the-index", test_headroom_is_the_same_from_the_index);
  g_test_add_func("/plan/offloading-leaves-room-for-the-update", test_offloading_leaves_room_for_the_update);
  g_test_add_func("/plan/spreading-moves-bytes-to-other-tiles", test_spreading_moves_bytes_to_other_tiles);
  g_test_add_func("/plan/roles-and-batch-are-guessed-and-corrected", test_roles_and_batch_are_guessed_and_corrected);
  g_test_add_func("/plan/headroom-is-the-largest-batch", test_headroom_is_the_largest_batch);
  g_test_add_func("/plan/fit-is-as-cheap-as-any-combination", test_fit_is_as_cheap_as_any_combination);
  g_test_add_func("/plan/fit-covers-every-tile", test_fit_covers_every_tile);
  g_test_add_func("/plan/recomputing-costs-the-forward-pass", test_recomputing_costs_the_forward_pass);
  g_test_add_func("/plan/code-is-in-the-models-framework", test_code_is_in_the_models_framework);
  g_test_add_func("/plan/wrong-requests-are-refused", test_wrong_requests_are_refused);
  g_test_add_func("/plan/command-gives-the-promised-keys", test_command_gives_the_promised_keys);
  return g_test_run();
}
