/* The figures of a range, a step and a sync, and the command that prints them. */
#include <json.h>

#include "oracle.h"
#include "pva/analysis/trace/blocks.h"
#include "pva/analysis/trace/details.h"
#include "pva/analysis/trace/imbalance.h"
#include "pva/analysis/trace/stats.h"
#include "pva/analysis/trace/time-table.h"
#include "pva/model/index.h"
#include "pva/model/trace/measured.h"
#include "support/support.h"

#define PIPELINE "ipus=2 tiles=24 layers=3 runs=3 iterations=2"
#define N_RANGES 60

static const Oracle *read_oracle(const char *folder, PvaReport *report) {
  return oracle_read(folder, pva_report_target(report)->n_devices, pva_report_target(report)->tiles_per_device);
}

/* Near the start or the end of a step on some tile, since a wait takes nearly all of a real trace. */
static gint64 random_cycle(GRand *random, const Oracle *oracle) {
  const OracleStep *step = &g_array_index(oracle->steps, OracleStep, g_rand_int_range(random, 0, oracle->steps->len));
  guint32 tile = g_rand_int_range(random, 0, oracle->tiles_per_ipu);
  gint64 cycle = step->starts[tile] + (gint64)(step->cycles[tile] * g_rand_double(random));
  cycle += g_rand_int_range(random, -2, 3);
  return CLAMP(cycle, 0, oracle->duration - 1);
}

static PvaIdSet *random_tiles(GRand *random, guint32 n_tiles) {
  PvaRange ranges[3];
  guint n_ranges = g_rand_int_range(random, 0, G_N_ELEMENTS(ranges) + 1);
  for (guint i = 0; i < n_ranges; i++) {
    ranges[i].first = g_rand_int_range(random, 0, n_tiles);
    ranges[i].end = g_rand_boolean(random) ? ranges[i].first + 1
                                           : (guint32)g_rand_int_range(random, ranges[i].first + 1, n_tiles + 1);
  }
  return n_ranges ? pva_id_set_new(ranges, n_ranges) : NULL;
}

static void check_command(const char *folder, const PvaQuery *query, const gint64 *expected) {
  g_autofree char *from = g_strdup_printf("--from=%" G_GINT64_FORMAT, query->from);
  g_autofree char *to = g_strdup_printf("--to=%" G_GINT64_FORMAT, query->to);
  g_autofree char *tiles = pva_id_set_to_string(query->tiles);
  json_object *json = test_cli_json("trace", folder, from, to, "--tile", tiles, NULL);
  g_assert_cmpint(test_json_number(json, "/cycles"), ==, query->to - query->from);
  for (guint i = 0; i < ORACLE_N_CLASSES; i++) {
    g_autofree char *key = g_strconcat("/tile_cycles/", oracle_keys[i], NULL);
    g_assert_cmpint(test_json_number(json, key), ==, expected[i]);
  }
}

static void test_ranges_equal_a_plain_sum(gconstpointer name) {
  const char *folder = name ? test_sample(name) : test_synthetic(PIPELINE);
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const Oracle *oracle = read_oracle(folder, report);
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  for (guint n = 0, n_commands = 0; n < N_RANGES; n++) {
    gint64 ends[] = {random_cycle(random, oracle), random_cycle(random, oracle)};
    g_autoptr(PvaIdSet) tiles = random_tiles(random, oracle->n_ipus * oracle->tiles_per_ipu);
    PvaQuery query = {.tiles = tiles, .from = MIN(ends[0], ends[1]), .to = MAX(ends[0], ends[1]) + 1};
    gint64 expected[ORACLE_N_CLASSES] = {0};
    oracle_sum(oracle, query.from, query.to, tiles, expected);
    g_autoptr(PvaTraceStats) stats = pva_trace_stats_new(report, &query, NULL, NULL);
    gint64 all = 0;
    for (guint i = 0; i < ORACLE_N_CLASSES; i++) {
      g_assert_cmpint(stats->total.tile_cycles[i], ==, expected[i]);
      all += expected[i];
    }
    g_assert_cmpint(pva_tally_utilisation(&stats->total), ==,
                    pva_ratio(expected[0] + expected[1] + expected[2] + expected[3], all));
    if (tiles && n_commands++ < 2)
      check_command(folder, &query, expected);
  }
}

static void test_command_gives_the_stated_totals(void) {
  const char *folder = test_sample("ipu/integrals");
  if (!folder)
    return;
  const char *profile = test_path(folder, "profile.pop");
  json_object *json = test_cli_json("trace", folder, NULL);
  g_assert_cmpint(test_json_number(json, "/cycles"), ==, 17661972);
  g_assert_cmpint(test_json_number(json, "/tile_cycles/compute"), ==,
                  test_sql_number(profile, "SELECT sum(tile_cycles_compute) FROM execution_cycle_totals"));
  g_assert_cmpint(test_json_number(json, "/flops"), ==, PVA_MISSING);
  assert_contains(test_cli("trace", folder, NULL).out, "loopBody");
  assert_contains(test_cli("trace", folder, "--csv", NULL).out, "name,total");
  assert_contains(test_cli("trace", folder, "--compiler", NULL).out, "initTarget");
}

static void test_command_refuses_bad_ranges(void) {
  const char *folder = test_synthetic("ipus=1 tiles=4 layers=1");
  const char *cases[][3] = {{"--from=x", "--to=4", "whole number"},
                            {"--from=-1", "--to=4", "whole number"},
                            {"--from=9", "--to=4", "less than"},
                            {"--from=999999999999999", "--rows=1", "after the end"},
                            {"--tile=4", "--rows=1", "tile"}};
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    TestRun run = test_cli("trace", folder, cases[i][0], cases[i][1], NULL);
    g_assert_cmpint(run.status, ==, 2);
    assert_contains(run.err, cases[i][2]);
  }
  g_assert_cmpint(test_json_number(test_cli_json("trace", folder, "--to=0", NULL), "/tile_cycles/sync"), ==, 0);
}

static void test_a_report_that_never_ran_names_the_option(void) {
  const char *folder = test_synthetic("ipus=1 tiles=4 layers=1 execution=0");
  assert_contains(test_cli("trace", folder, NULL).out, "autoReport.outputExecutionProfile");
  g_assert_cmpint(test_json_number(test_cli_json("trace", folder, NULL), "/cycles"), ==, PVA_MISSING);
}

/* Each figure of a cut step is rounded once on each side of the cut. */
static void test_bytes_and_flops_add_up_across_a_cut(void) {
  PvaReport *report = test_open(test_synthetic(PIPELINE));
  const PvaTrace *trace = pva_report_trace(report, NULL);
  PvaBlock longest = pva_trace_longest_work(trace);
  const PvaEvent *event = pva_lane_event(pva_trace_lane(trace, longest.lane), longest.id);
  gint64 cut = (event->from + event->to) / 2;
  g_autoptr(PvaTraceStats) all = pva_trace_stats_new(report, PVA_QUERY(.from = 0), NULL, NULL);
  g_autoptr(PvaTraceStats) early = pva_trace_stats_new(report, PVA_QUERY(.to = cut), NULL, NULL);
  g_autoptr(PvaTraceStats) late = pva_trace_stats_new(report, PVA_QUERY(.from = cut), NULL, NULL);
  g_assert_cmpint(early->total.flops, >, 0);
  g_assert_cmpint(ABS(early->total.flops + late->total.flops - all->total.flops), <=, 4);
  for (PvaCopyKind kind = 0; kind <= PVA_COPY_HOST; kind++) {
    g_assert_cmpint(all->total.bytes_in[kind], >, 0);
    g_assert_cmpint(ABS(early->total.bytes_in[kind] + late->total.bytes_in[kind] - all->total.bytes_in[kind]), <=, 4);
  }
}

static void test_self_times_add_up_to_the_trace(void) {
  const char *folder = test_sample("ipu/integrals");
  if (!folder)
    return;
  g_autoptr(PvaTable) table = pva_trace_time_table(test_open(folder), PVA_QUERY(.from = 0), NULL, NULL);
  gint64 sum = 0;
  for (guint row = 0; row < table->n_rows; row++)
    sum += test_table_number(table, row, "self");
  g_assert_cmpint(sum, ==, 17661972);
  g_assert_cmpint(test_table_number(table, test_table_row(table, "loopBody"), "total"), ==,
                  test_sql_number(test_path(folder, "profile.pop"),
                                  "SELECT active_cycles_to_max - active_cycles_from_min FROM steps_by_ipu "
                                  "JOIN steps ON id = step_id WHERE type = 'OnTileExecute'"));
}

static void test_a_planted_slow_tile_is_the_top_cause(void) {
  PvaReport *planted = test_open(test_synthetic("plant=slow-tile"));
  g_autoptr(PvaTable) causes = pva_imbalance_table(planted, PVA_QUERY(.from = 0), NULL, NULL);
  g_assert_cmpint(test_table_number(causes, 0, "tile"), ==, 37);
  assert_contains(test_table_text(causes, 0, "name"), "layer_2/feed_forward");
  const gint64 *by_tile = pva_report_imbalance(planted, NULL)->by_tile;
  for (guint32 tile = 0; tile < pva_report_target(planted)->n_tiles; tile++)
    g_assert_cmpint(by_tile[tile], <=, by_tile[37]);
  g_autoptr(PvaTable) usual = pva_imbalance_table(test_open(test_synthetic("")), PVA_QUERY(.from = 0), NULL, NULL);
  g_assert_cmpint(test_table_number(usual, 0, "tile"), !=, 37);
}

static void test_details_agree_with_the_stated_balance(void) {
  const char *folder = test_sample("ipu/integrals");
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const char *profile = test_path(folder, "profile.pop");
  const PvaQuery *compute = PVA_QUERY(.subject = PVA_LINK(TRACE_STEP, 9));
  g_autoptr(PvaFacts) facts = pva_step_facts(report, compute, NULL, NULL);
  g_assert_cmpint(test_find_fact(facts, "Most cycles")->value.number, ==,
                  test_sql_number(profile, "SELECT cycles FROM steps_by_ipu WHERE step_id = 9"));
  g_assert_cmpfloat_with_epsilon(
      test_find_fact(facts, "Tile balance")->value.number,
      test_sql_number(profile, "SELECT 1e6 * tile_balance FROM steps_by_ipu WHERE step_id = 9"), 1.5);
  g_assert_null(test_find_fact(facts, "Data balance"));
  g_assert_null(pva_step_data_plot(report, compute, NULL, NULL));
  g_autoptr(PvaPlot) plot = pva_step_cycles_plot(report, compute, NULL, NULL);
  g_assert_cmpmem(pva_plot_series(plot, 0)->values, 1472 * sizeof(gint64),
                  g_array_index(read_oracle(folder, report)->steps, OracleStep, 9).cycles, 1472 * sizeof(gint64));
  g_autoptr(PvaFacts) copy = pva_step_facts(report, PVA_QUERY(.subject = PVA_LINK(TRACE_STEP, 13)), NULL, NULL);
  g_assert_cmpint(test_find_fact(copy, "Data balance")->value.number, >, 0);
}

static void test_an_overflowed_counter_is_no_figure(void) {
  const char *folder = test_synthetic("ipus=1 tiles=8 layers=1 counter-overflow=1");
  PvaReport *report = test_open(folder);
  guint32 step = test_sql_number(test_path(folder, "profile.pop"),
                                 "SELECT min(step_id) FROM steps_by_ipu WHERE cycles = 4294967295");
  const PvaQuery *query = PVA_QUERY(.subject = PVA_LINK(TRACE_STEP, step));
  g_autoptr(PvaFacts) facts = pva_step_facts(report, query, NULL, NULL);
  g_autoptr(PvaPlot) plot = pva_step_cycles_plot(report, query, NULL, NULL);
  assert_contains(test_find_fact(facts, "Cycles")->value.text, "overflowed");
  g_assert_cmpint(pva_plot_series(plot, 0)->values[3], ==, PVA_MISSING);
  g_assert_true(test_has_warning(report, "overflowed"));
}

static char *print_everything(const char *folder) {
  PvaReport *report = test_open(folder);
  const PvaTrace *trace = pva_report_trace(report, NULL);
  const PvaMeasured *measured = pva_report_measured(report, NULL);
  const PvaImbalance *imbalance = pva_report_imbalance(report, NULL);
  g_autoptr(PvaTraceStats) stats = pva_trace_stats_new(report, PVA_QUERY(.from = trace->duration / 2), NULL, NULL);
  GString *text = g_string_new(pva_trace_lane(trace, 1)->title);
  for (guint i = 0; i < trace->runs->len; i++)
    g_string_append(text, g_array_index(trace->runs, PvaRunSpan, i).name);
  for (guint32 i = 0; i < measured->n_programs; i++)
    g_string_append(text, pva_exact(PVA_UNIT_COUNT, measured->programs[i].time).text);
  for (guint i = 0; i < imbalance->causes->len; i++)
    g_string_append(text, pva_exact(PVA_UNIT_COUNT, g_array_index(imbalance->causes, PvaCause, i).saving).text);
  for (guint i = 0; i < PVA_N_CYCLE_CLASSES; i++)
    g_string_append(text, pva_exact(PVA_UNIT_COUNT, stats->total.tile_cycles[i]).text);
  g_autoptr(PvaTraceLayout) layout = pva_trace_layout_new(report, PVA_QUERY(.from = 0), NULL, NULL);
  for (guint n = 0; n < layout->lanes[1].rows->len; n++) {
    const PvaBlockRow *row = pva_layout_row(&layout->lanes[1], n);
    for (guint32 i = 0; i < row->blocks->len; i++) {
      g_autofree char *label = pva_block_label(&layout->lanes[1], pva_row_block(row, i));
      g_string_append(text, label);
    }
  }
  return g_string_free(text, FALSE);
}

static void test_the_index_gives_the_same_answers(void) {
  const char *folder = test_synthetic(PIPELINE);
  g_autofree char *plain = print_everything(folder);
  pva_index_set_threshold(0);
  g_autofree char *saved = print_everything(folder);
  g_autofree char *loaded = print_everything(folder);
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
  g_assert_cmpstr(saved, ==, plain);
  g_assert_cmpstr(loaded, ==, plain);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_data_func("/ranges/integrals", "ipu/integrals", test_ranges_equal_a_plain_sum);
  g_test_add_data_func("/ranges/pi", "ipu/pi", test_ranges_equal_a_plain_sum);
  g_test_add_data_func("/ranges/pi-earlier", "ipu/pi-earlier", test_ranges_equal_a_plain_sum);
  g_test_add_data_func("/ranges/pipeline", NULL, test_ranges_equal_a_plain_sum);
  g_test_add_func("/ranges/bytes-and-flops", test_bytes_and_flops_add_up_across_a_cut);
  g_test_add_func("/command/totals", test_command_gives_the_stated_totals);
  g_test_add_func("/command/bad-ranges", test_command_refuses_bad_ranges);
  g_test_add_func("/command/never-ran", test_a_report_that_never_ran_names_the_option);
  g_test_add_func("/time-table", test_self_times_add_up_to_the_trace);
  g_test_add_func("/slow-tile", test_a_planted_slow_tile_is_the_top_cause);
  g_test_add_func("/details/balance", test_details_agree_with_the_stated_balance);
  g_test_add_func("/details/overflow", test_an_overflowed_counter_is_no_figure);
  g_test_add_func("/index", test_the_index_gives_the_same_answers);
  return g_test_run();
}
