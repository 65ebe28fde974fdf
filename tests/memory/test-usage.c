/* The Memory page's answers and `tilescope-cli memory`, against plain SQL and known figures. */
#include <json.h>

#include "checks.h"
#include "pva/analysis/memory/address-space.h"
#include "pva/analysis/memory/code.h"
#include "pva/analysis/memory/item-details.h"
#include "pva/analysis/memory/usage.h"
#include "pva/analysis/memory/variable-spread.h"
#include "pva/analysis/memory/variable-tables.h"

static gint64 tile_figure(const char *folder, const char *column, guint32 tile) {
  return test_sql_number(profile_in(folder), "SELECT %s FROM memory_by_tile WHERE tile = %u", column, tile);
}

static gint64 category_bytes(const char *folder, guint32 tile, const char *names) {
  return test_sql_number(profile_in(folder),
                         "SELECT sum(size_bytes) FROM vars_info JOIN var_categories c ON c.id = category "
                         "WHERE bitset & 1 AND tile = %u AND c.name IN (%s)",
                         tile, names);
}

static void test_breakdowns_reach_the_total(gconstpointer source) {
  const char *folder = folder_of(source);
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  for (guint mode = PVA_BREAKDOWN_NONE; mode <= PVA_BREAKDOWN_LIVENESS; mode++) {
    const PvaPlot *with = plot_of(pva_usage_plot, report, PVA_QUERY(.mode = mode));
    const PvaPlot *without = plot_of(pva_usage_plot, report, PVA_QUERY(.mode = mode, .flags = PVA_USAGE_WITHOUT_GAPS));
    g_assert_cmpint(plot_limit(with), ==, 638976);
    for (guint32 tile = 0; tile < with->n_points; tile += 1 + with->n_points / 9) {
      g_assert_cmpint(height_at(with, tile), ==, tile_figure(folder, "total_including_gaps", tile));
      g_assert_cmpint(height_at(without, tile), ==, tile_figure(folder, "total", tile));
    }
  }
}

static void test_ipus_in_order(void) {
  const char *folder = test_synthetic("ipus=4 tiles=16");
  const PvaPlot *plot =
      plot_of(pva_usage_plot, test_open(folder), PVA_QUERY(.flags = PVA_USAGE_BY_DEVICE, .ipu_order = "snake"));
  const guint32 snake[] = {0, 1, 3, 2};
  for (guint i = 0; i < G_N_ELEMENTS(snake); i++)
    g_assert_cmpint(height_at(plot, i), ==,
                    test_sql_number(profile_in(folder),
                                    "SELECT sum(total_including_gaps) FROM memory_by_tile WHERE tile / 16 = %u",
                                    snake[i]));
  g_assert_cmpint(plot_limit(plot), ==, (gint64)16 * 638976);
  plot = plot_of(pva_usage_plot, test_open(folder), PVA_QUERY(.ipu_order = "hoof"));
  g_assert_cmpuint(pva_plot_id(plot, 16), ==, 32);
  g_assert_cmpint(height_at(plot, 16), ==, tile_figure(folder, "total_including_gaps", 32));
}

static void test_physical_order(void) {
  const char *folder = test_sample("ipu/integrals");
  if (!folder)
    return;
  const PvaPlot *plot = plot_of(pva_usage_plot, test_open(folder), PVA_QUERY(.flags = PVA_USAGE_PHYSICAL_ORDER));
  /* Tiles run down a column in pairs, and back up beside them. */
  const guint32 first_row[] = {0, 90, 1, 91, 92};
  for (guint i = 0; i < G_N_ELEMENTS(first_row); i++)
    g_assert_cmpuint(pva_plot_id(plot, i), ==, first_row[i]);
  g_assert_cmpuint(pva_plot_id(plot, 64), ==, 2);
  g_assert_cmpint(height_at(plot, 0), ==, 32772);
}

static void test_tabs_of_a_tile(gconstpointer source) {
  const char *folder = folder_of(source);
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const PvaQuery *query = PVA_QUERY(.tiles = one_id(1));
  const char *allocated = "FROM vars_info WHERE bitset & 1 AND tile = 1";
  const PvaTable *variables = table_of(pva_variable_table, report, query);
  gint64 bytes = test_sql_number(profile_in(folder), "SELECT sum(size_bytes) %s", allocated);
  g_assert_cmpint(variables->n_rows, ==, test_sql_number(profile_in(folder), "SELECT count(*) %s", allocated));
  g_assert_cmpint(column_sum(variables, "bytes"), ==, bytes);
  g_assert_cmpint(test_table_number(variables, 0, "bytes"), ==,
                  test_sql_number(profile_in(folder), "SELECT max(size_bytes) %s", allocated));

  const PvaTable *details = table_of(pva_usage_details, report, query);
  g_assert_cmpint(row_bytes(details, "By category (data type)"), ==, bytes);
  g_assert_cmpint(row_bytes(details, "Gaps"), ==, tile_figure(folder, "total_including_gaps - total", 1));
  g_assert_cmpint(row_bytes(details, "Free"), ==, 638976 - tile_figure(folder, "total_including_gaps", 1));
  g_assert_cmpint(row_bytes(details, "Interleaved"), ==, tile_figure(folder, "interleaved", 1));
  g_assert_cmpint(row_bytes(details, "vertexCode"), ==, category_bytes(folder, 1, "'vertexCode'"));

  const PvaTable *sets = table_of(pva_compute_set_memory, report, query);
  const PvaTable *vertices = table_of(pva_vertex_memory, report, query);
  g_assert_cmpint(column_sum(sets, "vertex_data_bytes"), >, 0);
  g_assert_cmpint(column_sum(sets, "vertex_data_bytes"), ==, column_sum(vertices, "vertex_data_bytes"));
  g_assert_nonnull(test_table_text(vertices, 0, "language"));
  gint64 exchange_code = column_sum(table_of(pva_exchange_memory, report, query), "bytes");
  g_assert_cmpint(exchange_code, >, 0);
  g_assert_cmpint(exchange_code, <=,
                  category_bytes(folder, 1,
                                 "'internalExchangeCode', 'hostExchangeCode', 'globalExchangeCode', "
                                 "'hostExchangePacketHeader', 'globalExchangePacketHeader'"));
}

static void test_a_column_per_tile(void) {
  const char *folder = test_synthetic("tiles=16");
  PvaReport *report = test_open(folder);
  const PvaTableFunc funcs[] = {pva_variable_table, pva_compute_set_memory, pva_vertex_memory, pva_exchange_memory};
  for (guint i = 0; i < G_N_ELEMENTS(funcs); i++) {
    const PvaTable *both = table_of(funcs[i], report, PVA_QUERY(.tiles = ids_of("3,17")));
    g_assert_cmpint(column_sum(both, "tile_17"), ==,
                    column_sum(table_of(funcs[i], report, PVA_QUERY(.tiles = one_id(17))), "bytes"));
    g_assert_cmpint(column_sum(both, "bytes"), ==, column_sum(both, "tile_3") + column_sum(both, "tile_17"));
  }
  const PvaTable *many = table_of(pva_variable_table, report, PVA_QUERY(.tiles = ids_of("0-19")));
  g_assert_cmpuint(pva_table_find_column(many, "tile_3"), ==, PVA_NONE);
  g_assert_cmpint(
      column_sum(many, "bytes"), ==,
      test_sql_number(profile_in(folder), "SELECT sum(size_bytes) FROM vars_info WHERE bitset & 1 AND tile < 20"));
}

static void test_gaps_and_interference(gconstpointer source) {
  const char *folder = folder_of(source);
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const char *profile = profile_in(folder);
  guint32 id = test_sql_number(profile, "SELECT var_id FROM vars_info JOIN eq_classes c ON c.id = equivalence_class "
                                        "WHERE bitset & 1 AND tile = 0 AND NOT is_always_live "
                                        "ORDER BY size_bytes DESC LIMIT 1");
  const PvaQuery *query = PVA_QUERY(.subject = PVA_LINK_ON(VARIABLE, id, 0));
  g_autoptr(PvaAddressSpace) space = pva_address_space_new(report, query, NULL);
  gint64 gaps = 0;
  for (guint i = 0; i < space->gaps->len; i++)
    gaps += g_array_index(space->gaps, PvaGap, i).to - g_array_index(space->gaps, PvaGap, i).from;
  g_assert_cmpint(gaps, ==, tile_figure(folder, "total_including_gaps - total", 0));

  gint64 n_interfering = 0;
  for (guint i = 0; i < space->variables->variables->len; i++)
    n_interfering += (space->relations[i] & PVA_RELATION_INTERFERES) != 0;
  g_assert_cmpint(n_interfering, ==,
                  test_sql_number(profile,
                                  "SELECT count(*) FROM vars_info v JOIN eq_classes c ON c.id = v.equivalence_class "
                                  "WHERE v.bitset & 1 AND v.tile = 0 AND v.var_id != %u AND (c.is_always_live OR "
                                  "c.id IN (SELECT a.eq_class_id FROM eq_class_step a, eq_class_step b, vars_info s "
                                  "WHERE s.var_id = %u AND b.eq_class_id = s.equivalence_class AND "
                                  "a.step_id_from < b.step_id_to AND b.step_id_from < a.step_id_to))",
                                  id, id));
  g_assert_cmpint(table_of(pva_interference_table, report, query)->n_rows, >=, n_interfering);
}

static void test_bank_constraints(void) {
  const char *folder = test_sample("ipu/qr");
  if (!folder)
    return;
  const char *constrained = "FROM vars_info WHERE bitset & 1 AND length(element_constraints) ORDER BY var_id LIMIT 1";
  PvaLink link = PVA_LINK_ON(VARIABLE, test_sql_number(profile_in(folder), "SELECT var_id %s", constrained),
                             test_sql_number(profile_in(folder), "SELECT tile %s", constrained));
  PvaReport *report = test_open(folder);
  const PvaTable *table = table_of(pva_interference_table, report, PVA_QUERY(.subject = link));
  gint64 bank = fact_named(facts_of(pva_subject_facts, report, PVA_QUERY(.subject = link)), "Bank")->value.number;
  guint n_apart = 0;
  for (guint row = 0; row < table->n_rows; row++) {
    if (!g_str_equal(test_table_text(table, row, "relation"), "Other bank"))
      continue;
    g_assert_cmpint(test_table_number(table, row, "bank"), !=, bank);
    n_apart++;
  }
  g_assert_cmpuint(n_apart, >, 0);
}

static void test_origin_of_a_real_variable(void) {
  const char *folder = test_sample("ipu/qr");
  if (!folder)
    return;
  PvaReport *report = test_open(folder);
  const PvaTable *table = table_of(pva_tensor_table, report, PVA_QUERY(0));
  guint row = test_table_row(table, "Consumption Tensor 0 of Set 0");
  g_assert_cmpint(test_table_number(table, row, "bytes"), ==, sizeof(float[3][3]));
  g_assert_cmpstr(test_table_text(table, row, "type"), ==, "float");
  g_assert_cmpstr(test_table_text(table, row, "shape"), ==, "[3, 3]");
  g_assert_cmpstr(test_table_text(table, row, "source"), ==, "firehose_ipu.cpp:92");
  PvaLink home = table->rows[row].link;
  g_assert_true(pva_subject_locate(report, &home, NULL));
  g_assert_cmpuint(home.kind, ==, PVA_LINK_VARIABLE);
  const PvaFacts *facts = facts_of(pva_subject_facts, report, PVA_QUERY(.subject = home));
  assert_contains(fact_named(facts, "Source line")->value.text, "firehose_ipu.cpp:92");
}

static void test_spread_shows_an_uneven_tensor(void) {
  const char *folder = test_synthetic("plant=uneven");
  PvaReport *report = test_open(folder);
  guint32 tensor = tensor_named(report, "embedding/table");
  const PvaPlot *sizes = plot_of(pva_spread_plot, report, PVA_QUERY(.ids = one_id(tensor)));
  guint32 most = pva_peak_of(series_named(sizes, "embedding/table"), sizes->n_points);
  g_assert_cmpint(height_at(sizes, most), ==,
                  test_sql_number(profile_in(folder),
                                  "SELECT max(bytes) FROM var_bytes_by_eq_class "
                                  "WHERE unlowered_var_id = %u AND tile IS NOT NULL",
                                  tensor));
  const PvaPlot *places =
      plot_of(pva_spread_plot, report, PVA_QUERY(.ids = one_id(tensor), .flags = PVA_USAGE_AT_ADDRESSES));
  const PvaSeries *band = pva_plot_series(places, 0);
  g_assert_cmpint(band->bases[most], ==,
                  test_sql_number(profile_in(folder),
                                  "SELECT offset FROM vars_info WHERE tile = %u ORDER BY size_bytes DESC LIMIT 1",
                                  most));
  g_assert_cmpint(band->values[most] - band->bases[most], ==, height_at(sizes, most));
  g_assert_cmpint(band->values[places->n_points - 1], ==, PVA_MISSING);
}

static void test_archive_alone(void) {
  const char *folder = test_synthetic("tiles=16 archive=1");
  const char *alone = archive_alone(folder);
  PvaReport *report = test_open(alone);
  const PvaPlot *plot = plot_of(pva_usage_plot, report, PVA_QUERY(0));
  g_assert_cmpuint(plot->n_points, ==, 32);
  for (guint32 tile = 0; tile < plot->n_points; tile++)
    g_assert_cmpint(height_at(plot, tile), ==, tile_figure(folder, "total_including_gaps", tile));
  const PvaTable *sections = table_of(pva_variable_table, report, PVA_QUERY(.tiles = one_id(5)));
  g_assert_cmpstr(sections->columns[0].title, ==, "Section");
  g_assert_cmpint(column_sum(sections, "bytes"), ==, tile_figure(folder, "total_including_gaps", 5));
  g_assert_cmpuint(plot->series->len, ==, 1);
  const PvaPlot *spread = plot_of(pva_spread_plot, report, PVA_QUERY(.text = (char *)pva_table_text(sections, 0, 0)));
  g_assert_cmpint(height_at(spread, 5), >=, test_table_number(sections, 0, "bytes"));

  g_autoptr(GError) error = NULL;
  g_assert_null(pva_usage_plot(report, PVA_QUERY(.mode = PVA_BREAKDOWN_CATEGORY), NULL, &error));
  assert_contains(error->message, "autoReport.all");
  g_assert_cmpint(test_json_number(test_cli_json("memory", alone, NULL), "/tiles/5/always_live"), ==, PVA_MISSING);
}

static void test_command(void) {
  const char *folder = test_sample("ipu/integrals");
  if (!folder)
    return;
  json_object *json = test_cli_json("memory", folder, NULL);
  g_assert_cmpuint(json_object_array_length(json_object_object_get(json, "tiles")), ==, 1472);
  g_assert_cmpint(test_json_number(json, "/tiles/0/bytes"), ==, 4308);
  g_assert_cmpint(test_json_number(json, "/tiles/0/bytes_with_gaps"), ==, 32772);
  assert_contains(test_cli("memory", folder, "--tile", "0", NULL).out, "32,772 B");
  assert_contains(test_cli("memory", folder, "--tile", "0", "--csv", NULL).out, "\n0,0,0,4308,32772,");
}

static void test_command_out_of_memory(void) {
  const char *folder = test_synthetic("tiles=16 oom=1");
  json_object *json = test_cli_json("memory", folder, "--ipu", "0", "--list", "vertices", NULL);
  gint64 n_over = test_sql_number(
      profile_in(folder), "SELECT count(*) FROM memory_by_tile WHERE tile < 16 AND total_including_gaps > 638976");
  g_assert_cmpint(n_over, >, 0);
  g_assert_cmpint(test_json_number(json, "/ipus/0/tiles_over"), ==, n_over);
  g_assert_cmpint(test_json_number(json, "/vertices/0/code_bytes"), >, 0);
  assert_contains(test_cli("memory", folder, NULL).out, "Over by");

  TestRun run = test_cli("memory", folder, "--tile", "32", NULL);
  g_assert_cmpint(run.status, ==, 2);
  assert_contains(run.err, "31");
  run = test_cli("memory", folder, "--list", "everything", NULL);
  g_assert_cmpint(run.status, ==, 2);
  assert_contains(run.err, "compute-sets");
}

static void test_devices(void) {
  const char *folder = test_sample("xla/transformer");
  if (!folder)
    return;
  /* The compiler's own figures, from expected.json and the buffer assignment. */
  const PvaFacts *facts = facts_of(pva_subject_facts, test_open(folder), PVA_QUERY(0));
  g_assert_cmpint(fact_named(facts, "parameter")->value.number, ==, 3407872);
  g_assert_cmpint(fact_named(facts, "temporary")->value.number, ==, 25501696);
  g_assert_cmpint(fact_named(facts, "Peak step")->value.number, ==, 182);
  g_assert_cmpint(test_json_number(test_cli_json("memory", folder, NULL), "/tiles/0/bytes_with_gaps"), ==, 32056476);
  const char *plain = test_cli("memory", folder, NULL).out;
  assert_contains(plain, "Device 0");
  g_assert_false(pva_text_matches(plain, "tile") || pva_text_matches(plain, "IPU"));
}

int main(int argc, char **argv) {
  const char *const sources[] = {"ipu/integrals", "ipu/qr", "tiles=16 oom=1", NULL};
  test_init(&argc, &argv);
  add_for_each("/usage/breakdowns-reach-the-total", test_breakdowns_reach_the_total, sources);
  add_for_each("/usage/tabs-of-a-tile", test_tabs_of_a_tile, sources);
  add_for_each("/usage/gaps-and-interference", test_gaps_and_interference, sources);
  g_test_add_func("/usage/ipus-in-order", test_ipus_in_order);
  g_test_add_func("/usage/physical-order", test_physical_order);
  g_test_add_func("/usage/a-column-per-tile", test_a_column_per_tile);
  g_test_add_func("/usage/bank-constraints", test_bank_constraints);
  g_test_add_func("/usage/origin-of-a-real-variable", test_origin_of_a_real_variable);
  g_test_add_func("/usage/spread-shows-an-uneven-tensor", test_spread_shows_an_uneven_tensor);
  g_test_add_func("/usage/archive-alone", test_archive_alone);
  g_test_add_func("/usage/command", test_command);
  g_test_add_func("/usage/command-out-of-memory", test_command_out_of_memory);
  g_test_add_func("/usage/devices", test_devices);
  return g_test_run();
}
