#include <json.h>

#include "pages/pages.h"
#include "pva/analysis/insights/changes.h"
#include "pva/analysis/insights/time-verdict.h"
#include "pva/model/index.h"
#include "support/support.h"
#include "widgets/paint/painter.h"

#define SMALL "tiles=64 width=32"

static PvaChanges *compare(const char *a, const char *b) {
  g_autoptr(GError) error = NULL;
  PvaChanges *changes = pva_changes_new(test_open(a), test_open(b), NULL, &error);
  g_assert_no_error(error);
  g_test_queue_destroy((GDestroyNotify)pva_changes_free, changes);
  return changes;
}

static void assert_sound(const char *a, const char *b) {
  const PvaChanges *same = compare(a, a);
  const PvaChanges *forth = compare(a, b);
  const PvaChanges *back = compare(b, a);
  g_autoptr(PvaTable) none = pva_changes_list(same);
  g_assert_cmpuint(none->n_rows + same->options->n_rows, ==, 0);
  g_assert_cmpstr(same->overall.headline, ==, "Nothing changed");
  for (guint kind = 0; kind < PVA_N_ACCOUNTS; kind++) {
    const PvaAccount *account = &forth->accounts[kind];
    const PvaTable *table = account->table;
    const PvaTable *swapped = back->accounts[kind].table;
    if (!account->applies)
      continue;
    g_assert_cmpuint(table->n_rows, >, kind != PVA_ACCOUNT_TRACE);
    g_assert_cmpuint(table->n_rows, ==, swapped->n_rows);
    gint64 sum = 0;
    for (guint row = 0; row < table->n_rows; row++) {
      gint64 delta = test_table_number(table, row, "delta");
      sum += delta;
      g_assert_cmpstr(test_table_text(table, row, "name"), ==, test_table_text(swapped, row, "name"));
      g_assert_cmpint(delta, ==, -test_table_number(swapped, row, "delta"));
      if (row > 0 && !g_str_equal(test_table_text(table, row, "kind"), "remainder"))
        g_assert_cmpint(ABS(delta), <=, ABS(test_table_number(table, row - 1, "delta")));
    }
    g_assert_cmpint(sum, ==, account->delta);
    g_assert_cmpint(pva_story_total(&account->story), ==, account->delta);
    g_assert_cmpint(back->accounts[kind].delta, ==, -account->delta);
  }
}

static void test_changes_are_ranked_add_up_and_negate(void) {
  assert_sound(test_synthetic(SMALL), test_synthetic(SMALL " batch=8 ipus=4 layers=5"));
}

static void test_changes_between_real_reports_add_up_and_negate(void) {
  if (!test_sample("ipu/pi"))
    return;
  assert_sound(test_sample("ipu/pi-earlier"), test_sample("ipu/pi"));
  assert_sound(test_sample("xla/transformer"), test_sample("xla/transformer-remat"));
}

static void test_inserted_layer_is_all_that_is_marked(void) {
  const PvaChanges *changes = compare(test_synthetic("width=128"), test_synthetic("width=128 insert-layer=1"));
  for (guint kind = 0; kind <= PVA_ACCOUNT_RUN; kind++) {
    const PvaTable *table = changes->accounts[kind].table;
    guint n_added = 0;
    for (guint row = 0; row < table->n_rows; row++) {
      const char *name = test_table_text(table, row, "name");
      if (!table->rows[row].marked)
        continue;
      g_assert_true(g_str_has_prefix(name, "adapter/"));
      g_assert_cmpstr(test_table_text(table, row, "status"), ==, "added");
      n_added++;
    }
    g_assert_cmpuint(n_added, >, 3);
    assert_contains(pva_story_finding(&changes->accounts[kind].story, kind == PVA_ACCOUNT_RUN ? 2 : 1)->text,
                    "adapter is only in B");
  }
}

static void test_real_variable_that_grew_is_growth(void) {
  if (!test_sample("ipu/pi"))
    return;
  const PvaChanges *changes = compare(test_sample("ipu/pi-earlier"), test_sample("ipu/pi"));
  const PvaTable *all = changes->accounts[PVA_ACCOUNT_MEMORY].table;
  const PvaTable *fullest = changes->accounts[PVA_ACCOUNT_WORST_TILE].table;
  g_assert_cmpint(test_table_number(all, test_table_row(all, "counts"), "a"), ==, 35328);
  g_assert_cmpint(test_table_number(all, test_table_row(all, "counts"), "b"), ==, 353280);
  g_assert_cmpint(test_table_number(fullest, test_table_row(fullest, "counts"), "delta"), >, 0);
}

/* A planted tensor draws every tile's peak away from the activations, which grow with the batch. */
static void test_variable_that_grew_is_no_saving_when_the_peak_moves(void) {
  const PvaChanges *changes =
      compare(test_synthetic("execution=0 width=64"), test_synthetic("execution=0 width=64 batch=8 plant=oversized"));
  for (guint kind = 0; kind <= PVA_ACCOUNT_MEMORY; kind++) {
    const PvaTable *table = changes->accounts[kind].table;
    g_assert_cmpuint(table->n_rows, >, 5);
    for (guint row = 0; row < table->n_rows; row++)
      if (test_table_number(table, row, "delta") < 0 && table->rows[row].marked)
        g_assert_null(strstr(test_table_text(table, row, "name"), "activated"));
  }
}

/* A parent folder with a report in each of the subfolders "training" and "inference". */
static const char *two_engines(const char *training, const char *inference) {
  const char *parent = test_folder();
  test_copy(test_path(test_synthetic(training), "profile.pop"), parent, "training/profile.pop");
  test_copy(test_path(test_synthetic(inference), "profile.pop"), parent, "inference/profile.pop");
  return parent;
}

static void test_check_judges_every_engine(void) {
  TestRun run = test_cli("check", two_engines("execution=0 oom=1", "execution=0"), NULL);
  g_assert_cmpint(run.status, ==, 1);
  assert_contains(run.out, "FAIL  training: Does not fit");
  assert_contains(run.out, "pass  inference: Fits");
}

static void test_check_judges_every_profile_of_a_folder(void) {
  const char *folder = test_synthetic("execution=0");
  test_copy(test_path(test_synthetic("execution=0 oom=1"), "profile.pop"), folder, "profile_a1b2c3d4.pop");
  TestRun run = test_cli("check", folder, "--baseline", test_synthetic("execution=0"), NULL);
  g_assert_cmpint(run.status, ==, 1);
  assert_contains(run.out, "FAIL  profile_a1b2c3d4.pop: Does not fit");
  assert_contains(run.out, "FAIL  profile_a1b2c3d4.pop: Total memory grew");
  assert_contains(run.out, "pass  profile.pop: Fits");
}

static void test_check_pairs_engines_by_name(void) {
  const char *before = two_engines(SMALL " batch=8", SMALL);
  g_assert_cmpint(test_cli("check", two_engines(SMALL " batch=8", SMALL), "--baseline", before, NULL).status, ==, 0);
  const char *after = two_engines(SMALL " batch=8", SMALL " batch=6");
  TestRun run = test_cli("check", after, "--baseline", before, NULL);
  g_assert_cmpint(run.status, ==, 1);
  assert_contains(run.out, "FAIL  inference: Total memory grew");
  g_assert_null(strstr(run.out, "FAIL  training"));
  g_assert_cmpint(test_cli("check", test_path(after, "inference"), "--baseline", before, NULL).status, ==, 1);
  g_assert_cmpint(test_cli("check", test_path(after, "training"), "--baseline", before, NULL).status, ==, 0);
  g_assert_cmpint(test_cli("check", after, "--baseline", test_synthetic(SMALL), NULL).status, ==, 2);
  test_write(after, "training/profile.pop", "not a database", -1);
  run = test_cli("check", after, NULL);
  g_assert_cmpint(run.status, ==, 2);
  assert_contains(run.err, "training");
}

static gint64 total_bytes(const char *folder) {
  return test_sql_number(test_path(folder, "profile.pop"), "SELECT sum(total) FROM memory_by_tile");
}

static gint64 fullest_tile(const char *folder) {
  return test_sql_number(test_path(folder, "profile.pop"), "SELECT max(total_including_gaps) FROM memory_by_tile");
}

static void test_diff_gives_null_for_what_one_report_lacks(void) {
  const char *a = test_synthetic(SMALL);
  const char *b = test_synthetic(SMALL " batch=8 execution=0");
  json_object *root = test_cli_json("diff", a, b, NULL);
  g_assert_cmpint(test_json_number(root, "/bytes/a"), ==, total_bytes(a));
  g_assert_cmpint(test_json_number(root, "/bytes/delta"), ==, total_bytes(b) - total_bytes(a));
  g_assert_cmpint(test_json_number(root, "/worst_tile/b"), ==, fullest_tile(b));
  g_assert_cmpint(test_json_number(root, "/cycles/a"), >, 0);
  g_assert_cmpint(test_json_number(root, "/cycles/b"), ==, PVA_MISSING);
  g_assert_cmpint(test_json_number(root, "/cycles/delta"), ==, PVA_MISSING);
  g_assert_cmpint(test_json_number(root, "/changes/0/delta"), >, 0);
}

static void test_diff_names_the_settings_that_differ(void) {
  TestRun run =
      test_cli("diff", test_synthetic(SMALL " execution=0"), test_synthetic(SMALL " execution=0 ipus=1"), NULL);
  assert_contains(run.out, "ipus went from 2 to 1");
}

static void test_second_open_tells_the_same_from_the_index(void) {
  const char *a = test_synthetic(SMALL);
  const char *b = test_synthetic(SMALL " batch=8");
  const PvaTimeVerdict *times[2];
  const PvaTable *tables[2];
  pva_index_set_threshold(0);
  for (guint i = 0; i < 2; i++) {
    times[i] = pva_report_time_verdict(test_open(a), NULL);
    tables[i] = compare(a, b)->accounts[PVA_ACCOUNT_MEMORY].table;
  }
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
  g_assert_cmpstr(times[0]->story.headline, ==, times[1]->story.headline);
  g_assert_cmpstr(pva_story_finding(&times[0]->story, 0)->text, ==, pva_story_finding(&times[1]->story, 0)->text);
  g_assert_cmpuint(tables[0]->n_rows, ==, tables[1]->n_rows);
  for (guint row = 0; row < tables[0]->n_rows; row++)
    g_assert_cmpint(test_table_number(tables[0], row, "delta"), ==, test_table_number(tables[1], row, "delta"));
}

static const char *figure(gint64 number) {
  char *text = g_strdup_printf("%" G_GINT64_FORMAT, number);
  g_test_queue_free(text);
  return text;
}

static void test_check_fails_a_report_that_does_not_fit(void) {
  TestRun run = test_cli("check", test_synthetic("execution=0 plant=oversized"), NULL);
  g_assert_cmpint(run.status, ==, 1);
  assert_contains(run.out, "layer_1/attention/scores");
}

static void test_check_passes_up_to_the_budget_and_no_further(void) {
  const char *folder = test_synthetic(SMALL);
  gint64 cycles = test_json_number(test_cli_json("summary", folder, NULL), "/cycles");
  g_assert_cmpint(test_cli("check", folder, NULL).status, ==, 0);
  for (int over = 0; over < 2; over++) {
    g_assert_cmpint(test_cli("check", folder, "--max-tile-bytes", figure(fullest_tile(folder) - over), NULL).status, ==,
                    over);
    g_assert_cmpint(test_cli("check", folder, "--max-cycles", figure(cycles - over), NULL).status, ==, over);
  }
  g_assert_cmpint(
      test_json_number(test_cli_json("check", folder, "--max-tile-bytes", "1.5MiB", NULL), "/checks/1/limit"), ==,
      1572864);
}

static void test_check_says_what_grew(void) {
  const char *before = test_synthetic(SMALL);
  const char *after = test_synthetic(SMALL " insert-layer=1");
  TestRun run = test_cli("check", after, "--baseline", before, "--max-growth", "0.5", NULL);
  g_assert_cmpint(run.status, ==, 1);
  assert_contains(run.out, "adapter is only in B");
  g_assert_cmpint(test_cli("check", before, "--baseline", after, NULL).status, ==, 0);
  g_assert_cmpint(test_cli("check", before, "--baseline", before, NULL).status, ==, 0);
  json_object *root = test_cli_json("check", after, "--baseline", before, "--max-growth", "50%", NULL);
  g_assert_cmpint(test_json_number(root, "/checks/2/limit"), ==, total_bytes(before) * 3 / 2);
}

static void test_check_never_passes_for_want_of_data(void) {
  static const char *const cases[][3] = {
      {"--max-cycles", "100", "autoReport"},
      {"--max-cycles", "-1", "takes a number"},
      {"--max-growth", "2", "--baseline"},
      {"--max-growth", "nan", "takes a number"},
      {"--max-tile-bytes", "6kb", "600KiB"},
      {"--max-tile-bytes", "", "600KiB"},
      {"--baseline", "no-such-report", "no-such-report"},
  };
  const char *folder = test_synthetic(SMALL " execution=0");
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    TestRun run = test_cli("check", folder, cases[i][0], cases[i][1], NULL);
    g_assert_cmpint(run.status, ==, 2);
    assert_contains(run.err, cases[i][2]);
  }
  test_sql_run(test_path(folder, "profile.pop"), "DROP TABLE memory_by_tile");
  g_assert_cmpint(test_cli("check", folder, NULL).status, ==, 2);
}

static void test_pictures_tell_the_page(void) {
  PvaReport *fitting = test_open(test_synthetic("execution=1"));
  PvaReport *over = test_open(test_synthetic("plant=uneven"));
  g_autoptr(PvaQuestion) one = pva_question_new(over, NULL, NULL, NULL);
  g_autoptr(PvaQuestion) two = pva_question_new(fitting, NULL, over, NULL);
  g_autoptr(GPtrArray) insights = ts_page_charts(&ts_insights_page, one, NULL);
  g_autoptr(GPtrArray) changes = ts_page_charts(&ts_insights_page, two, NULL);
  assert_contains(((TsPainter *)insights->pdata[0])->title, "Does not fit");
  assert_contains(((TsPainter *)changes->pdata[0])->title, "B no longer fits");
  TsTheme theme = ts_theme_make(FALSE, FALSE);
  TsFrame frame = ts_painter_frame(insights->pdata[1], &theme, 800, 600, NULL);
  g_auto(TsHit) hit = {0};
  for (int y = 0; y < 600 && !ts_painter_hit(insights->pdata[1], &frame, 400, y, &hit); y++)
    hit = (TsHit){0};
  g_assert_nonnull(hit.tooltip);
  assert_contains(hit.tooltip->str, "Spread embedding/table");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/changes/changes-are-ranked-add-up-and-negate", test_changes_are_ranked_add_up_and_negate);
  g_test_add_func("/changes/changes-between-real-reports-add-up-and-negate",
                  test_changes_between_real_reports_add_up_and_negate);
  g_test_add_func("/changes/inserted-layer-is-all-that-is-marked", test_inserted_layer_is_all_that_is_marked);
  g_test_add_func("/changes/diff-gives-null-for-what-one-report-lacks", test_diff_gives_null_for_what_one_report_lacks);
  g_test_add_func("/changes/diff-names-the-settings-that-differ", test_diff_names_the_settings_that_differ);
  g_test_add_func("/changes/check-fails-a-report-that-does-not-fit", test_check_fails_a_report_that_does_not_fit);
  g_test_add_func("/changes/check-passes-up-to-the-budget-and-no-further",
                  test_check_passes_up_to_the_budget_and_no_further);
  g_test_add_func("/changes/check-says-what-grew", test_check_says_what_grew);
  g_test_add_func("/changes/check-never-passes-for-want-of-data", test_check_never_passes_for_want_of_data);
  g_test_add_func("/changes/real-variable-that-grew-is-growth", test_real_variable_that_grew_is_growth);
  g_test_add_func("/changes/variable-that-grew-is-no-saving-when-the-peak-moves",
                  test_variable_that_grew_is_no_saving_when_the_peak_moves);
  g_test_add_func("/changes/check-judges-every-engine", test_check_judges_every_engine);
  g_test_add_func("/changes/check-judges-every-profile-of-a-folder", test_check_judges_every_profile_of_a_folder);
  g_test_add_func("/changes/check-pairs-engines-by-name", test_check_pairs_engines_by_name);
  g_test_add_func("/changes/pictures-tell-the-page", test_pictures_tell_the_page);
  g_test_add_func("/changes/second-open-tells-the-same-from-the-index", test_second_open_tells_the_same_from_the_index);
  return g_test_run();
}
