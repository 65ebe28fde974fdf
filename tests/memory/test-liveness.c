/* The Liveness page's answers and `tilescope-cli liveness`, against plain SQL and known figures. */
#include "checks.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/live-focus.h"
#include "pva/analysis/memory/live-step.h"
#include "pva/model/tensors.h"

/* From the variables themselves, a table that the curves never read. */
static gint64 live_by_sql(const char *folder, guint32 first_tile, guint32 last_tile, guint32 step) {
  return test_sql_number(profile_in(folder),
                         "SELECT sum(size_bytes) FROM vars_info WHERE bitset & 1 AND tile BETWEEN %u AND %u AND "
                         "equivalence_class IN (SELECT id FROM eq_classes WHERE is_always_live UNION "
                         "SELECT eq_class_id FROM eq_class_step WHERE step_id_from <= %u AND %u < step_id_to)",
                         first_tile, last_tile, step, step);
}

static void test_curves_and_lists(gconstpointer source) {
  const char *folder = folder_of(source);
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const PvaPlot *model = plot_of(pva_live_plot, report, PVA_QUERY(0));
  const PvaPlot *tile = plot_of(pva_live_plot, report, PVA_QUERY(.tiles = one_id(0)));
  g_assert_cmpint(plot_limit(tile), ==, 638976);
  for (guint32 step = 1; step < model->n_points; step += 1 + model->n_points / 6) {
    gint64 on_tile = live_by_sql(folder, 0, 0, step);
    g_assert_cmpint(height_at(model, step), ==, live_by_sql(folder, 0, G_MAXINT32, step));
    g_assert_cmpint(height_at(tile, step), ==, on_tile);
    g_autofree gint64 *by_tile = pva_live_bytes_by_tile(report, step, NULL);
    g_assert_cmpint(by_tile[0], ==, on_tile);
    gint64 listed = 0;
    for (guint kind = PVA_ALWAYS_LIVE; kind <= PVA_NOT_ALWAYS_LIVE; kind++)
      listed += column_sum(
          table_of(pva_live_variables, report, PVA_QUERY(.tiles = one_id(0), .ids = one_id(step), .mode = kind)),
          "bytes");
    g_assert_cmpint(listed, ==, on_tile);
  }
}

static void test_peak_is_the_profilers_buffer(gconstpointer source) {
  const char *folder = folder_of(source);
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  guint32 compiled = pva_report_liveness(report, NULL)->peak_step;
  g_assert_cmpuint(pva_live_peak_step(report, PVA_QUERY(0), NULL), !=, compiled);
  const PvaTable *table =
      table_of(pva_live_variables, report, PVA_QUERY(.ids = one_id(compiled), .mode = PVA_NOT_ALWAYS_LIVE));
  g_assert_cmpstr(test_table_text(table, 0, "name"), ==, "instrumentationStreamBuffer");
  g_assert_cmpint(test_table_number(table, 0, "bytes"), >, column_sum(table, "bytes") * 9 / 10);
}

static void test_several_places(void) {
  const char *folder = test_synthetic("ipus=4 tiles=16");
  PvaReport *report = test_open(folder);
  const PvaPlot *lines = plot_of(pva_live_plot, report, PVA_QUERY(.devices = ids_of("1-3"), .ipu_order = "snake"));
  g_assert_cmpuint(lines->series->len, ==, 3);
  g_assert_cmpstr(pva_plot_series(lines, 1)->name, ==, "IPU 3");
  g_assert_cmpint(series_named(lines, "IPU 2")[90], ==, live_by_sql(folder, 32, 47, 90));
  g_assert_cmpint(plot_limit(lines), ==, (gint64)16 * 638976);
  const PvaPlot *stack = plot_of(pva_live_plot, report, PVA_QUERY(.devices = ids_of("1-3"), .flags = PVA_LIVE_STACKED));
  g_assert_cmpuint(pva_plot_series(stack, 0)->stack, !=, 0);
  g_assert_cmpint(plot_limit(stack), ==, (gint64)48 * 638976);
  g_assert_cmpuint(plot_of(pva_live_plot, report, PVA_QUERY(.tiles = ids_of("0-39")))->series->len, ==, 40);

  const PvaPlot *worst = plot_of(pva_live_plot, report, PVA_QUERY(.flags = PVA_LIVE_WORST_TILES));
  guint32 tile =
      test_sql_number(profile_in(folder), "SELECT tile FROM memory_by_tile ORDER BY total_including_gaps DESC, tile");
  g_autofree char *name = g_strdup_printf("Tile %u", tile);
  g_assert_cmpuint(worst->series->len, ==, 5);
  g_assert_cmpint(series_named(worst, name)[40], ==, live_by_sql(folder, tile, tile, 40));
}

static void test_planted_tensor(void) {
  const char *folder = test_synthetic("tiles=16 plant=oversized");
  PvaReport *report = test_open(folder);
  const char *name = "layer_1/attention/scores";
  const PvaTable *at_peak = table_of(pva_live_variables, report, PVA_QUERY(.mode = PVA_NOT_ALWAYS_LIVE));
  g_assert_cmpstr(test_table_text(at_peak, 0, "name"), ==, name);
  g_assert_cmpstr(test_table_text(at_peak, 0, "type"), ==, "float");
  assert_contains(test_table_text(at_peak, 0, "source"), "model.py:");

  const PvaPlot *alone = plot_of(pva_live_plot, report, PVA_QUERY(.subject = at_peak->rows[0].link));
  guint n_live = 0;
  for (guint32 step = 0; step < alone->n_points; step++)
    n_live += height_at(alone, step) > 0;
  g_assert_cmpuint(n_live, ==, 3);

  const PvaFacts *facts = facts_of(pva_live_step_facts, report, PVA_QUERY(0));
  guint32 peak = fact_named(facts, "Step")->value.number;
  guint32 fullest = fact_named(facts, "Fullest at this step")->link.tile;
  g_assert_cmpint(fact_named(facts, "Live on it")->value.number, ==, live_by_sql(folder, fullest, fullest, peak));
  g_assert_cmpint(fact_named(facts, "Tiles over capacity")->value.number, >, 0);

  g_autofree char *list = g_strdup_printf("0,%u", peak);
  const PvaTable *change =
      table_of(pva_live_variables, report, PVA_QUERY(.ids = ids_of(list), .mode = PVA_NOT_ALWAYS_LIVE));
  g_assert_cmpint(test_table_number(change, test_table_row(change, name), "change"), ==, row_bytes(at_peak, name));
  g_assert_cmpint(column_sum(change, "change"), ==,
                  live_by_sql(folder, 0, G_MAXINT32, peak) - live_by_sql(folder, 0, G_MAXINT32, 0));
}

static void test_filter(void) {
  const char *folder = test_sample("ipu/qr");
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const PvaQuery *query = PVA_QUERY(.text = "streamcopymid");
  const PvaTable *steps = table_of(pva_live_steps_table, report, query);
  g_assert_cmpint(steps->n_rows, ==,
                  test_sql_number(profile_in(folder), "SELECT count(*) FROM program_type_stream_copy_mid"));
  const PvaPlot *plot = plot_of(pva_live_plot, report, query);
  g_assert_cmpint(height_at(plot, 0), ==, PVA_MISSING);
  g_assert_cmpint(height_at(plot, steps->rows[0].link.id), ==, test_table_number(steps, 0, "live_bytes"));
  assert_contains(table_of(pva_live_steps_table, report, PVA_QUERY(.text = "no such step"))->note, "No step matches");
}

static void test_code_is_found_under_its_category(void) {
  const char *folder = test_sample("ipu/qr");
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  guint32 id = test_sql_number(profile_in(folder), "SELECT var_id FROM vars_info JOIN var_categories c ON c.id = "
                                                   "category WHERE bitset & 1 AND tile = 0 AND name = 'vertexCode'");
  g_autoptr(PvaLiveFocus) focus =
      pva_live_focus_new(question_of(report, NULL, PVA_QUERY(.subject = PVA_LINK_ON(VARIABLE, id, 0))), NULL);
  g_assert_cmpuint(focus->subject.kind, ==, PVA_LINK_TENSOR);
  g_assert_cmpstr(pva_tensors_title(pva_report_tensors(report, NULL), focus->subject.id), ==, "vertexCode");
  g_assert_true(focus->is_always_live);
}

static void test_command(void) {
  const char *folder = test_sample("ipu/integrals");
  if (!folder)
    return;
  struct json_object *json = test_cli_json("liveness", folder, NULL);
  g_assert_cmpint(test_json_number(json, "/peak_step"), ==, 34);
  g_assert_cmpint(test_json_number(json, "/not_always_live/34"), ==, 759684);
  g_assert_cmpint(test_json_number(json, "/always_live"), ==,
                  test_sql_number(profile_in(folder), "SELECT sum(always_live_bytes) FROM memory_by_tile"));
  json = test_cli_json("liveness", folder, "--tile", "7", "--step", "34", NULL);
  g_assert_cmpint(test_json_number(json, "/always_live") + test_json_number(json, "/not_always_live/34"), ==,
                  live_by_sql(folder, 7, 7, 34));
  g_assert_cmpint(test_json_number(json, "/not_always_live_variables/0/bytes"), ==, 512);
  assert_contains(test_cli("liveness", folder, NULL).out, "759,684 B");
  TestRun run = test_cli("liveness", folder, "--step", "9999", NULL);
  g_assert_cmpint(run.status, ==, 2);
  assert_contains(run.err, "37");
}

static void test_devices(gconstpointer source) {
  const char *folder = folder_of(source);
  if (!folder)
    return;
  struct json_object *json = test_cli_json("liveness", folder, "--tile", "0", NULL);
  g_autofree char *at_peak = g_strdup_printf("/not_always_live/%u", (guint)test_json_number(json, "/peak_step"));
  gint64 live = test_json_number(json, "/always_live") + test_json_number(json, at_peak);
  gint64 allocated = test_json_number(test_cli_json("memory", folder, NULL), "/tiles/0/bytes_with_gaps");
  g_assert_cmpint(live, <=, allocated);
  g_assert_cmpint(live, >, allocated / 2);
  const PvaTable *buffers = table_of(pva_live_variables, test_open(folder), PVA_QUERY(.mode = PVA_NOT_ALWAYS_LIVE));
  g_assert_nonnull(test_table_text(buffers, 0, "shape"));
  const char *plain = test_cli("liveness", folder, NULL).out;
  assert_contains(plain, "make-xla-report.py:");
  g_assert_false(pva_text_matches(plain, "tile") || pva_text_matches(plain, "cycles"));
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  add_for_each("/liveness/curves-and-lists", test_curves_and_lists,
               (const char *[]){"ipu/integrals", "ipu/qr", "tiles=16 replicas=2", NULL});
  add_for_each("/liveness/peak-is-the-profilers-buffer", test_peak_is_the_profilers_buffer,
               (const char *[]){"ipu/integrals", "ipu/qr", NULL});
  add_for_each("/liveness/devices", test_devices,
               (const char *[]){"xla/transformer", "xla/rnn-loops", "xla/cnn-4-devices", "xla/mlp-passes", NULL});
  g_test_add_func("/liveness/several-places", test_several_places);
  g_test_add_func("/liveness/planted-tensor", test_planted_tensor);
  g_test_add_func("/liveness/filter", test_filter);
  g_test_add_func("/liveness/code-is-found-under-its-category", test_code_is_found_under_its_category);
  g_test_add_func("/liveness/command", test_command);
  return g_test_run();
}
