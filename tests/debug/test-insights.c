#include <glib/gstdio.h>
#include <json.h>

#include "pva/analysis/insights/largest.h"
#include "pva/analysis/insights/peak.h"
#include "pva/analysis/insights/time-verdict.h"
#include "pva/analysis/insights/verdict.h"
#include "pva/analysis/plan/advice.h"
#include "support/support.h"

#define MK2_BYTES_PER_TILE 638976
#define OF_WORST_TILE "SELECT %s FROM memory_by_tile ORDER BY total_including_gaps DESC, rowid"

static const char *words_of(const PvaStory *story) {
  GString *words = g_string_new(story->headline);
  for (guint i = 0; i < story->findings->len; i++)
    g_string_append_printf(words, "\n%s", pva_story_finding(story, i)->text);
  g_test_queue_free(words->str);
  return g_string_free(words, FALSE);
}

static PvaTable *rank(PvaReport *report, const char *key, guint32 tile) {
  g_autoptr(PvaIdSet) tiles = tile == PVA_NONE ? NULL : pva_id_set_new_one(tile);
  g_autoptr(GError) error = NULL;
  PvaTable *table = pva_ranking_find(key)->func(report, PVA_QUERY(.tiles = tiles), NULL, &error);
  g_assert_no_error(error);
  g_test_queue_destroy((GDestroyNotify)pva_table_unref, table);
  return table;
}

static gint64 sum_column(const PvaTable *table, const char *key) {
  gint64 sum = 0;
  for (guint row = 0; row < table->n_rows; row++)
    sum = pva_add(sum, test_table_number(table, row, key));
  return sum;
}

/* The profiler's steps are the last but for an empty branch, and begin with its Sequence. */
static gint64 model_peak_by_sql(const char *profile, guint32 tile) {
  return test_sql_number(
      profile,
      "SELECT max((SELECT sum(bytes) FROM var_bytes_by_eq_class b JOIN unlowered_vars v ON v.id = unlowered_var_id "
      "JOIN eq_classes c ON c.id = b.eq_class_id WHERE tile = %u AND v.name != 'instrumentationResults' AND "
      "(is_always_live OR EXISTS (SELECT 1 FROM eq_class_step r WHERE r.eq_class_id = c.id AND step_id_from <= s.id "
      "AND s.id < step_id_to)))) FROM depth_first_steps s WHERE s.id < (SELECT d.id FROM depth_first_steps d "
      "JOIN programs p ON p.id = d.program_id WHERE p.name = 'instrumentation')",
      tile);
}

static void test_samples_fit_and_their_peak_is_the_profilers(void) {
  static const char *const samples[] = {"ipu/integrals", "ipu/pi", "ipu/qr"};
  for (guint i = 0; i < G_N_ELEMENTS(samples); i++) {
    const char *path = test_sample(samples[i]);
    if (!path)
      return;
    PvaReport *report = test_open(path);
    const PvaVerdict *verdict = pva_report_verdict(report, NULL);
    g_assert_cmpint(verdict->fit, ==, PVA_FIT_YES);
    g_assert_cmpint(
        verdict->bytes_with_gaps, ==,
        test_sql_number(test_path(path, "profile.pop"), "SELECT max(total_including_gaps) FROM memory_by_tile"));
    const char *words = words_of(&verdict->story);
    g_assert_true(verdict->peak_is_profiler);
    g_assert_true(strstr(words, "The model’s live memory peaks") < strstr(words, "The profiler adds"));
    g_assert_cmpint(verdict->model_peak_bytes, ==,
                    model_peak_by_sql(test_path(path, "profile.pop"), verdict->worst_tile));
    g_assert_cmpint(pva_story_total(&verdict->story), ==, verdict->bytes_with_gaps);
    for (guint n = 0; n < verdict->story.shares->len; n++)
      g_assert_null(strstr(pva_story_share(&verdict->story, n)->name, "instrumentation"));
    g_assert_cmpuint(pva_report_advice(report, NULL)->items->len, ==, 0);
  }
}

static void assert_top_finding(const char *settings, PvaAdviceKind kind, const char *tensor) {
  PvaReport *report = test_open(test_synthetic(settings));
  const PvaAdviceList *list = pva_report_advice(report, NULL);
  g_assert_cmpstr(pva_advice_nth(list, 0)->tensor, ==, tensor);
  guint n = 0;
  while (n + 1 < list->items->len && pva_advice_nth(list, n)->kind != kind)
    n++;
  const PvaAdvice *cure = pva_advice_nth(list, n);
  g_assert_cmpint(cure->kind, ==, kind);
  g_assert_cmpstr(cure->tensor, ==, tensor);
  g_assert_true(cure->is_enough);
  assert_contains(cure->origin.source, "model.py:");
  assert_contains(words_of(&pva_report_verdict(report, NULL)->story), tensor);
}

static void test_oversized_tensor_is_the_top_finding(void) {
  assert_top_finding("execution=0 plant=oversized", PVA_ADVICE_HALVE, "layer_1/attention/scores");
  assert_top_finding("execution=0 plant=oversized ipus=4 layers=8 seed=5", PVA_ADVICE_HALVE,
                     "layer_1/attention/scores");
}

static void test_uneven_mapping_is_the_top_finding(void) {
  assert_top_finding("execution=0 plant=uneven", PVA_ADVICE_SPREAD, "embedding/table");
  assert_top_finding("execution=0 plant=uneven ipus=1 framework=popart", PVA_ADVICE_SPREAD, "embedding/table");
}

static void test_long_lived_activation_is_the_top_finding(void) {
  assert_top_finding("execution=0 plant=long-lived", PVA_ADVICE_RECOMPUTE, "layer_0/feed_forward/hidden");
  assert_top_finding("execution=0 plant=long-lived ipus=1 seed=3", PVA_ADVICE_RECOMPUTE, "layer_0/feed_forward/hidden");
}

static void test_report_that_fits_invents_no_trouble(void) {
  const char *folder = test_synthetic("execution=0");
  PvaReport *report = test_open(folder);
  gint64 fullest =
      test_sql_number(test_path(folder, "profile.pop"), "SELECT max(total_including_gaps) FROM memory_by_tile");
  assert_contains(pva_report_verdict(report, NULL)->story.headline, PVA_SIZE(MK2_BYTES_PER_TILE - fullest));
  g_assert_cmpuint(pva_report_advice(report, NULL)->items->len, ==, 0);
}

static void test_verdict_counts_tiles_and_its_shares_add_up(void) {
  const char *folder = test_synthetic("execution=0 oom=1");
  const char *profile = test_path(folder, "profile.pop");
  const PvaVerdict *verdict = pva_report_verdict(test_open(folder), NULL);
  g_assert_cmpint(verdict->n_tiles_over, ==,
                  test_sql_number(profile, "SELECT count(*) FROM memory_by_tile WHERE total_including_gaps > %d",
                                  MK2_BYTES_PER_TILE));
  g_assert_cmpint(pva_story_total(&verdict->story), ==,
                  test_sql_number(profile, "SELECT max(total_including_gaps) FROM memory_by_tile"));
  assert_contains(verdict->story.headline, "Does not fit");
}

static void test_live_variables_add_up_to_what_the_report_states(void) {
  const char *paths[] = {test_synthetic("execution=0 oom=1"), test_sample("ipu/integrals"), test_sample("ipu/qr")};
  for (guint i = 0; i < G_N_ELEMENTS(paths) && paths[i]; i++) {
    PvaReport *report = test_open(paths[i]);
    const char *profile = test_path(paths[i], "profile.pop");
    guint32 tile = test_table_number(rank(report, "worst_tiles", PVA_NONE), 0, "tile");
    g_assert_cmpint(sum_column(rank(report, "always_live", tile), "bytes"), ==,
                    test_sql_number(profile, OF_WORST_TILE, "always_live_bytes"));
    const PvaTable *always = rank(report, "always_live", tile);
    gint64 counters = test_table_number(always, test_table_row(always, "instrumentationResults"), "bytes");
    g_assert_cmpint(sum_column(rank(report, "at_peak", tile), "bytes") + sum_column(always, "bytes") - counters, ==,
                    model_peak_by_sql(profile, tile));
    g_assert_cmpint(sum_column(rank(report, "always_live", PVA_NONE), "bytes"), ==,
                    test_sql_number(profile, "SELECT sum(always_live_bytes) FROM memory_by_tile"));
  }
}

static void test_vertices_and_exchanges_are_ranked(void) {
  static const char *const keys[][2] = {{"vertices", "bytes"}, {"exchanges", "code_bytes"}};
  PvaReport *report = test_open(test_synthetic("execution=0"));
  for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
    const PvaTable *table = rank(report, keys[i][0], PVA_NONE);
    g_assert_cmpuint(table->n_rows, >, 2);
    for (guint row = 1; row < table->n_rows; row++)
      g_assert_cmpint(test_table_number(table, row, keys[i][1]), <=, test_table_number(table, row - 1, keys[i][1]));
    g_assert_cmpint(sum_column(rank(report, keys[i][0], 3), keys[i][1]), <, sum_column(table, keys[i][1]));
  }
}

static void test_float32_list_has_the_plant_on_five_tiles(void) {
  const PvaTable *table = rank(test_open(test_synthetic("execution=0 plant=oversized")), "float32", PVA_NONE);
  for (guint row = 0; row < table->n_rows; row++) {
    g_assert_cmpstr(test_table_text(table, row, "type"), ==, "float");
    g_assert_cmpint(g_str_equal(test_table_text(table, row, "name"), "layer_1/attention/scores"), ==, row < 5);
  }
  g_assert_cmpuint(table->n_rows, >=, 5);
}

static void test_cause_is_named_without_debug_information(void) {
  const char *folder = test_synthetic("execution=0 plant=oversized");
  g_assert_cmpint(g_remove(test_path(folder, "debug.cbor")), ==, 0);
  const PvaAdviceList *advice = pva_report_advice(test_open(folder), NULL);
  assert_contains(pva_advice_nth(advice, 0)->reason, "layer_1/attention/scores");
  assert_contains(advice->note, "Without debug information");
}

static void test_archive_alone_gets_a_verdict(void) {
  const char *folder = test_synthetic("execution=0 oom=1 archive=1");
  PvaReport *report = test_open(test_copy(test_path(folder, "archive.a"), test_folder(), "archive.a"));
  g_assert_cmpint(pva_report_verdict(report, NULL)->fit, ==, PVA_FIT_NO);
  g_assert_cmpint(pva_report_verdict(report, NULL)->peak_step, ==, PVA_NONE);
}

static void test_slow_tile_is_the_top_cause(void) {
  static const char *const settings[] = {"plant=slow-tile", "plant=slow-tile ipus=1 seed=4 slow-tile-percent=250"};
  for (guint i = 0; i < G_N_ELEMENTS(settings); i++) {
    const PvaTimeVerdict *time = pva_report_time_verdict(test_open(test_synthetic(settings[i])), NULL);
    g_assert_cmpuint(pva_advice_nth(&time->advice, 0)->link.tile, ==, 37);
    assert_contains(words_of(&time->story), "The top cause is tile 37");
    assert_contains(words_of(&time->story), "above all in layer_2/feed_forward");
    g_assert_cmpint(time->balance_saving, >=, pva_advice_nth(&time->advice, 0)->saving);
  }
}

static void test_xla_peak_is_told_by_scope_and_line(void) {
  const char *path = test_sample("xla/transformer");
  if (!path)
    return;
  PvaReport *report = test_open(path);
  const PvaVerdict *verdict = pva_report_verdict(report, NULL);
  g_assert_cmpint(verdict->fit, ==, PVA_FIT_UNKNOWN);
  g_assert_cmpint(pva_story_total(&verdict->story), ==, verdict->bytes_with_gaps);
  assert_contains(pva_story_share(&verdict->story, 0)->name, "layer_");
  const PvaTable *lines = rank(report, "by_source", 0);
  assert_contains(test_table_text(lines, 0, "source"), "make-xla-report.py:");
  g_assert_cmpint(sum_column(lines, "bytes"), ==,
                  sum_column(rank(report, "at_peak", 0), "bytes") +
                      sum_column(rank(report, "always_live", 0), "bytes"));
  const char *words = test_cli("insights", path, NULL).out;
  assert_contains(words, "Recompute");
  g_assert_false(pva_text_matches(words, "tile") || pva_text_matches(words, "cycle"));
}

static void test_command_gives_the_promised_keys(void) {
  const char *folder = test_synthetic("oom=1");
  const char *profile = test_path(folder, "profile.pop");
  json_object *root = test_cli_json("insights", folder, NULL);
  g_assert_cmpstr(json_object_get_string(json_object_object_get(root, "fits")), ==, "false");
  g_assert_cmpint(test_json_number(root, "/worst_tile/tile"), ==, test_sql_number(profile, OF_WORST_TILE, "tile"));
  g_assert_cmpint(test_json_number(root, "/worst_tile/bytes_with_gaps"), ==,
                  test_sql_number(profile, OF_WORST_TILE, "total_including_gaps"));
  g_assert_cmpint(test_json_number(root, "/worst_tile/peak_bytes"), ==,
                  test_sql_number(profile, OF_WORST_TILE, "always_live_bytes + not_always_live_max_bytes"));
  g_assert_cmpint(test_json_number(root, "/worst_tile/peak_step"), >, 0);
  g_assert_cmpint(test_json_number(root, "/advice/0/estimated_bytes"), >=,
                  test_json_number(root, "/advice/1/estimated_bytes"));
  g_assert_true(g_str_has_prefix(test_cli("insights", folder, NULL).out, "Does not fit"));
  g_assert_true(g_str_has_prefix(test_cli("insights", folder, "--csv", NULL).out, "kind,title,estimated_bytes"));
}

static void test_trace_alone_has_no_verdict_but_a_time(void) {
  const char *path = test_sample("ipu/mnist-pipeline");
  if (!path)
    return;
  json_object *root = test_cli_json("insights", path, NULL);
  g_assert_cmpint(test_json_number(root, "/fits"), ==, PVA_MISSING);
  g_assert_cmpint(test_json_number(root, "/worst_tile"), ==, PVA_MISSING);
  g_assert_cmpint(test_json_number(root, "/time/cycles"), ==, 2540750);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/insights/samples-fit-and-their-peak-is-the-profilers",
                  test_samples_fit_and_their_peak_is_the_profilers);
  g_test_add_func("/insights/oversized-tensor-is-the-top-finding", test_oversized_tensor_is_the_top_finding);
  g_test_add_func("/insights/uneven-mapping-is-the-top-finding", test_uneven_mapping_is_the_top_finding);
  g_test_add_func("/insights/long-lived-activation-is-the-top-finding", test_long_lived_activation_is_the_top_finding);
  g_test_add_func("/insights/report-that-fits-invents-no-trouble", test_report_that_fits_invents_no_trouble);
  g_test_add_func("/insights/verdict-counts-tiles-and-its-shares-add-up",
                  test_verdict_counts_tiles_and_its_shares_add_up);
  g_test_add_func("/insights/live-variables-add-up-to-what-the-report-states",
                  test_live_variables_add_up_to_what_the_report_states);
  g_test_add_func("/insights/vertices-and-exchanges-are-ranked", test_vertices_and_exchanges_are_ranked);
  g_test_add_func("/insights/float32-list-has-the-plant-on-five-tiles", test_float32_list_has_the_plant_on_five_tiles);
  g_test_add_func("/insights/cause-is-named-without-debug-information", test_cause_is_named_without_debug_information);
  g_test_add_func("/insights/archive-alone-gets-a-verdict", test_archive_alone_gets_a_verdict);
  g_test_add_func("/insights/slow-tile-is-the-top-cause", test_slow_tile_is_the_top_cause);
  g_test_add_func("/insights/xla-peak-is-told-by-scope-and-line", test_xla_peak_is_told_by_scope_and_line);
  g_test_add_func("/insights/command-gives-the-promised-keys", test_command_gives_the_promised_keys);
  g_test_add_func("/insights/trace-alone-has-no-verdict-but-a-time", test_trace_alone_has_no_verdict_but_a_time);
  return g_test_run();
}
