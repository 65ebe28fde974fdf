/* Time means a run of the main program, and advice on it names the true cause. */
#include <json.h>

#include "pva/analysis/insights/changes.h"
#include "pva/analysis/insights/time-verdict.h"
#include "pva/analysis/trace/details.h"
#include "pva/analysis/trace/groups.h"
#include "pva/analysis/trace/savings.h"
#include "pva/model/index.h"
#include "support/support.h"

#define SMALL "tiles=64 width=32"

static const char *text_at(json_object *root, const char *pointer) {
  json_object *value = NULL;
  g_assert_cmpint(json_pointer_get(root, pointer, &value), ==, 0);
  return json_object_get_string(value);
}

static void test_real_runs_leave_out_the_dispatch(void) {
  static const struct {
    const char *sample;
    gint64 run, trace;
    const char *headline;
  } cases[] = {
      {"ipu/pi", 671147, 18285092, "in stream copies"},
      {"ipu/pi-earlier", 107901, 20869010, "in stream copies"},
      {"ipu/integrals", 715063, 17661972, "85.5% of it computing"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases) && test_sample(cases[i].sample); i++) {
    const char *path = test_sample(cases[i].sample);
    json_object *summary = test_cli_json("summary", path, NULL);
    json_object *insights = test_cli_json("insights", path, NULL);
    g_assert_cmpint(test_json_number(summary, "/run_cycles"), ==, cases[i].run);
    g_assert_cmpint(test_json_number(summary, "/cycles"), ==, cases[i].trace);
    g_assert_cmpint(test_json_number(insights, "/time/cycles"), ==, cases[i].trace);
    g_assert_cmpint(test_json_number(insights, "/time/outside_runs_cycles"), ==, cases[i].trace - cases[i].run);
    assert_contains(text_at(insights, "/time/headline"), cases[i].headline);
    g_assert_cmpint(pva_story_total(&pva_report_time_verdict(test_open(path), NULL)->story), ==, cases[i].run);
    g_assert_cmpint(test_json_number(test_cli_json("trace", path, "--run", "0", NULL), "/cycles"), ==, cases[i].run);
  }
}

static void test_real_regression_fails_the_check(void) {
  const char *before = test_sample("ipu/pi-earlier");
  const char *after = test_sample("ipu/pi");
  if (!before)
    return;
  json_object *diff = test_cli_json("diff", before, after, NULL);
  assert_contains(text_at(diff, "/headline"), "runs slower");
  g_assert_cmpint(test_json_number(diff, "/run_cycles/delta"), ==, 671147 - 107901);
  g_assert_cmpint(test_json_number(diff, "/cycles/delta"), ==, 18285092 - 20869010);
  g_assert_cmpint(test_cli("check", after, "--baseline", before, "--max-growth", "5", NULL).status, ==, 1);
  g_assert_cmpint(test_cli("check", before, "--baseline", after, "--max-growth", "5", NULL).status, ==, 0);
  static const char *const budgets[][3] = {{"--max-run-cycles", "671147", "671146"},
                                           {"--max-run-time", "363us", "0.362ms"}};
  for (guint i = 0; i < G_N_ELEMENTS(budgets); i++)
    for (int over = 0; over < 2; over++)
      g_assert_cmpint(test_cli("check", after, budgets[i][0], budgets[i][1 + over], NULL).status, ==, over);
  g_assert_cmpint(test_cli("check", after, "--max-run-time", "400", NULL).status, ==, 2);
}

/* The cache shows two dispatches, whose broadcasts end from cycles 487,265 and 1,820,489 on. */
static void test_real_cache_has_its_runs_inferred(void) {
  const char *path = test_sample("ipu/mnist-pipeline");
  if (!path)
    return;
  const PvaRuns *runs = pva_report_runs(test_open(path), NULL);
  g_assert_cmpuint(runs->spans->len, ==, 2);
  g_assert_cmpint(pva_runs_find(runs, 0)->start, ==, 487265);
  g_assert_cmpint(pva_runs_find(runs, 1)->start, ==, 1820489);
  g_assert_cmpint(pva_runs_find(runs, 1)->to, ==, 2540750);
}

static void test_number_of_runs_changes_no_verdict(void) {
  const char *few = test_synthetic(SMALL " runs=1");
  const char *many = test_synthetic(SMALL " runs=6");
  json_object *diff = test_cli_json("diff", few, many, NULL);
  g_assert_cmpint(test_json_number(diff, "/run_cycles/delta"), ==, 0);
  g_assert_cmpint(test_json_number(diff, "/cycles/delta"), >, 0);
  assert_contains(text_at(diff, "/headline"), "no faster or slower");
  g_assert_cmpint(test_cli("check", many, "--baseline", few, NULL).status, ==, 0);
  g_assert_cmpint(test_cli("check", test_synthetic(SMALL " runs=1 iterations=5"), "--baseline", many, NULL).status, ==,
                  1);
  for (const char *const *command = (const char *[]){"program", "operations", NULL}; *command; command++)
    g_assert_cmpint(test_json_number(test_cli_json(*command, few, many, NULL), "/changed"), ==, 0);
}

static void test_other_programs_are_stated_apart(void) {
  const char *folder = test_synthetic(SMALL " runs=6");
  json_object *root = test_cli_json("insights", folder, NULL);
  assert_contains(text_at(root, "/time/headline"), "A run of train");
  assert_contains(text_at(root, "/time/findings"), "a run of load_weights");
  assert_contains(text_at(root, "/time/findings"), "a run of save_weights");
  g_assert_cmpint(test_json_number(root, "/time/runs"), ==, 4);
  g_assert_cmpint(
      4 * test_json_number(root, "/time/run_cycles") + test_json_number(root, "/time/other_programs_cycles") +
          test_json_number(root, "/time/outside_runs_cycles"),
      ==, test_sql_number(test_path(folder, "profile.pop"), "SELECT sum(cycles) FROM execution_cycle_totals"));
}

static gint64 executions_of(json_object *root, const char *name) {
  json_object *programs = json_object_object_get(root, "programs");
  for (gsize i = 0; i < json_object_array_length(programs); i++)
    if (strstr(text_at(json_object_array_get_idx(programs, i), "/name"), name))
      return test_json_number(json_object_array_get_idx(programs, i), "/executions");
  g_assert_not_reached();
}

static void test_chosen_run_is_all_that_counts(void) {
  const char *folder = test_synthetic(SMALL " runs=4");
  g_assert_cmpint(executions_of(test_cli_json("program", folder, NULL), "optimiser/load"), ==, 3);
  g_assert_cmpint(executions_of(test_cli_json("program", folder, "--run", "2", NULL), "optimiser/load"), ==, 1);
  g_assert_cmpint(executions_of(test_cli_json("program", folder, "--run", "2", NULL), "train"), ==, 1);
  g_assert_cmpint(executions_of(test_cli_json("program", folder, "--run", "0", NULL), "optimiser/load"), ==, 0);
  assert_contains(test_cli("insights", folder, "--run", "0", NULL).out, "Run 0, of load_weights, takes");
  TestRun run = test_cli("memory", folder, "--run", "4", NULL);
  g_assert_cmpint(run.status, ==, 2);
  assert_contains(run.err, "from 0 to 3");
}

static void test_index_of_one_run_is_not_used_for_another(void) {
  const char *folder = test_synthetic(SMALL " runs=2");
  pva_index_set_threshold(0);
  for (guint32 i = 0; i < 4; i++) {
    PvaReport *report = test_open(folder);
    g_assert_true(pva_report_choose_run(&report, i % 2, NULL));
    const PvaTimeVerdict *verdict = pva_report_time_verdict(report, NULL);
    guint n_named = 0;
    for (guint n = 0; n < verdict->story.findings->len; n++)
      n_named += strstr(pva_story_finding(&verdict->story, n)->text, "heaviest compute step") != NULL;
    g_assert_cmpuint(n_named, ==, i % 2);
    g_assert_cmpint(verdict->balance_saving > 0, ==, i % 2);
  }
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
}

/* Its runs 0 and 1 overlap in time, and each runs every instruction once on each device. */
static void test_xla_runs_are_told_apart(void) {
  const char *path = test_sample("xla/cnn-4-devices");
  if (!path)
    return;
  g_assert_cmpint(test_json_number(test_cli_json("summary", path, NULL), "/run_nanoseconds"), ==, 41341313 - 28881117);
  g_assert_cmpint(executions_of(test_cli_json("program", path, NULL), "convolution.7"), ==, 3);
  for (const char *const *id = (const char *[]){"0", "1", "2", NULL}; *id; id++)
    g_assert_cmpint(executions_of(test_cli_json("program", path, "--run", *id, NULL), "convolution.7"), ==, 1);
}

static void test_clock_noise_is_no_verdict(void) {
  if (!test_sample("xla/transformer"))
    return;
  json_object *diff = test_cli_json("diff", test_sample("xla/transformer"), test_sample("xla/transformer-remat"), NULL);
  g_assert_cmpstr(text_at(diff, "/headline"), ==, "B needs more memory");
}

static void test_no_tile_is_blamed_where_many_are_as_slow(void) {
  const char *path = test_sample("ipu/integrals");
  if (!path)
    return;
  PvaReport *report = test_open(path);
  g_assert_cmpuint(pva_report_time_verdict(report, NULL)->advice.items->len, ==, 0);
  g_assert_cmpint(test_json_number(test_cli_json("trace", path, NULL), "/waited_for/0/tile"), ==, PVA_MISSING);
  g_autoptr(PvaFacts) step = pva_step_facts(report, PVA_QUERY(.subject = PVA_LINK(TRACE_STEP, 9)), NULL, NULL);
  g_autoptr(PvaFacts) sync = pva_step_facts(report, PVA_QUERY(.subject = PVA_LINK(TRACE_STEP, 10)), NULL, NULL);
  g_assert_null(test_find_fact(step, "Slowest tile"));
  g_assert_null(test_find_fact(sync, "Tile"));
  g_assert_cmpint(test_find_fact(step, "Tiles within 1 percent of that")->value.number, >, 1000);
}

static void test_idle_tiles_are_told_from_a_slow_one(void) {
  const PvaAdviceList *advice = &pva_report_time_verdict(test_open(test_synthetic("preset=demo")), NULL)->advice;
  g_assert_cmpint(pva_advice_nth(advice, 0)->kind, ==, PVA_ADVICE_IDLE_TILES);
  assert_contains(pva_advice_nth(advice, 0)->reason, "320 of 1,472 tiles");
  guint n_slow = 0;
  for (guint i = 0; i < advice->items->len; i++) {
    if (pva_advice_nth(advice, i)->kind != PVA_ADVICE_BALANCE)
      continue;
    g_assert_cmpuint(pva_advice_nth(advice, i)->link.tile, ==, 1472 + 37);
    n_slow++;
  }
  g_assert_cmpuint(n_slow, ==, 1);
}

static gint64 run_cycles(const char *settings) {
  return pva_run_time(pva_report_judged_run(test_open(test_synthetic(settings))));
}

/* The report without the plant shows what relieving the tile really saves. */
static void test_promised_saving_comes_true(void) {
  const PvaAdvice *advice =
      pva_advice_nth(&pva_report_time_verdict(test_open(test_synthetic("plant=slow-tile")), NULL)->advice, 0);
  gint64 saved = run_cycles("plant=slow-tile") - run_cycles("");
  g_assert_cmpfloat_with_epsilon(advice->saving, saved, saved * 0.05);
}

static void test_ipu_that_is_not_the_last_gains_nothing(void) {
  enum { FIRST, SECOND, BOTH };
  g_autoptr(PvaRemedySums) sums = pva_remedy_sums_new();
  pva_remedy_sums_add(sums, FIRST, 50);
  pva_remedy_sums_add(sums, BOTH, 30);
  pva_remedy_sums_arrive(sums, 7, 1000);
  pva_remedy_sums_add(sums, SECOND, 500);
  pva_remedy_sums_add(sums, BOTH, 30);
  pva_remedy_sums_arrive(sums, 7, 990);
  g_autoptr(GArray) remedies = g_array_new(FALSE, FALSE, sizeof(PvaRemedy));
  g_assert_cmpint(pva_remedy_sums_finish(sums, remedies), ==, 80);
  g_assert_cmpuint(remedies->len, ==, 2);
  g_assert_cmpuint(g_array_index(remedies, PvaRemedy, 0).id, ==, BOTH);
  g_assert_cmpint(g_array_index(remedies, PvaRemedy, 0).saving, ==, 30);
  g_assert_cmpint(g_array_index(remedies, PvaRemedy, 1).saving, ==, 10);
}

static void test_group_does_not_count_its_waits(void) {
  const PvaTrace *trace = pva_report_trace(test_open(test_synthetic(SMALL)), NULL);
  const PvaLane *lane = pva_trace_lane(trace, 0);
  g_autofree guint32 *parents = g_new(guint32, lane->events->len);
  g_autoptr(GArray) groups = pva_lane_groups(trace, lane, parents);
  for (guint32 i = 0; i < lane->events->len; i++)
    if (pva_event_action(trace, pva_lane_event(lane, i))->kind == PVA_STEP_EXTERNAL_SYNC)
      g_assert_cmpuint(parents[i], ==, PVA_NONE);
  const PvaGroup *copy = &g_array_index(groups, PvaGroup, parents[0]);
  g_assert_cmpint(pva_event_action(trace, pva_lane_event(lane, 0))->kind, ==, PVA_STEP_STREAM_COPY_BEGIN);
  g_assert_cmpint(pva_group_work(trace, lane, (PvaRange){copy->first, copy->last + 1}), ==,
                  copy->to - pva_lane_event(lane, 0)->to);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/runs/real-runs-leave-out-the-dispatch", test_real_runs_leave_out_the_dispatch);
  g_test_add_func("/runs/real-regression-fails-the-check", test_real_regression_fails_the_check);
  g_test_add_func("/runs/real-cache-has-its-runs-inferred", test_real_cache_has_its_runs_inferred);
  g_test_add_func("/runs/number-of-runs-changes-no-verdict", test_number_of_runs_changes_no_verdict);
  g_test_add_func("/runs/other-programs-are-stated-apart", test_other_programs_are_stated_apart);
  g_test_add_func("/runs/chosen-run-is-all-that-counts", test_chosen_run_is_all_that_counts);
  g_test_add_func("/runs/index-of-one-run-is-not-used-for-another", test_index_of_one_run_is_not_used_for_another);
  g_test_add_func("/runs/xla-runs-are-told-apart", test_xla_runs_are_told_apart);
  g_test_add_func("/runs/clock-noise-is-no-verdict", test_clock_noise_is_no_verdict);
  g_test_add_func("/runs/no-tile-is-blamed-where-many-are-as-slow", test_no_tile_is_blamed_where_many_are_as_slow);
  g_test_add_func("/runs/idle-tiles-are-told-from-a-slow-one", test_idle_tiles_are_told_from_a_slow_one);
  g_test_add_func("/runs/promised-saving-comes-true", test_promised_saving_comes_true);
  g_test_add_func("/runs/ipu-that-is-not-the-last-gains-nothing", test_ipu_that_is_not_the_last_gains_nothing);
  g_test_add_func("/runs/group-does-not-count-its-waits", test_group_does_not_count_its_waits);
  return g_test_run();
}
