/* The cost of each operation: that it adds up in every layer and grouping, to figures from outside. */
#include <json.h>

#include "pva/analysis/operations/operations.h"
#include "pva/analysis/operations/table.h"
#include "pva/base/table-order.h"
#include "support/support.h"

#define SMALL "tiles=8 layers=2"

static PvaMatchedTable *summary_of(PvaReport *report, const char *layer, PvaGrouping grouping) {
  g_autoptr(PvaQuestion) question =
      pva_question_new(report, PVA_QUERY(.text = (char *)layer, .mode = grouping), NULL, NULL);
  g_autoptr(GError) error = NULL;
  PvaMatchedTable *summary = pva_operations_table(question, NULL, &error);
  g_assert_no_error(error);
  return summary;
}

static gint64 filtered_total(const PvaMatchedTable *summary, const char *key, const char *filter) {
  g_autoptr(PvaTableOrder) order = pva_table_order_new(summary->tables[0], &(PvaTableView){.filter = filter});
  guint column = pva_table_find_column(summary->tables[0], key);
  return column == PVA_NONE ? PVA_MISSING : order->totals[column];
}

static gint64 total(const PvaMatchedTable *summary, const char *key) {
  return filtered_total(summary, key, NULL);
}

static void assert_layers_agree(PvaReport *report) {
  static const char *const keys[] = {"code_bytes", "estimated_cycles", "cycles", "nanoseconds", "flops", "steps"};
  g_auto(GStrv) layers = pva_operation_layers(report);
  g_autoptr(PvaMatchedTable) first = summary_of(report, NULL, PVA_GROUP_FLAT);
  for (char **layer = layers; *layer; layer++)
    for (guint grouping = PVA_GROUP_FLAT; grouping <= PVA_GROUP_BY_TYPE; grouping++) {
      g_autoptr(PvaMatchedTable) other = summary_of(report, *layer, grouping);
      for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
        g_assert_cmpint(total(other, keys[i]), ==, total(first, keys[i]));
      if (!g_str_equal(*layer, PVA_STEPS_LAYER))
        g_assert_cmpint(total(other, "memory_bytes"), ==, total(first, "memory_bytes"));
    }
}

static void test_each_framework_has_its_layers(gconstpointer data) {
  g_auto(GStrv) words = g_strsplit(data, " ", -1);
  g_autofree char *settings = g_strdup_printf(SMALL " framework=%s", words[0]);
  const char *path = test_synthetic(settings);
  PvaReport *report = test_open(path);
  gint64 cycles = test_sql_number(test_path(path, "profile.pop"),
                                  "select sum(slowest) from (select max(cycles) slowest from steps s join steps_by_ipu "
                                  "on step_id = s.id where program is not null group by s.id)");
  for (char **title = words + 1; *title; title++) {
    g_autoptr(PvaMatchedTable) summary = summary_of(report, *title, PVA_GROUP_FLAT);
    g_assert_cmpuint(summary->tables[0]->n_rows, >, 10);
    g_assert_cmpint(total(summary, "cycles"), >=, cycles);
    g_assert_cmpint(filtered_total(summary, "flops", "layer_1"), >, 0);
    g_assert_cmpint(filtered_total(summary, "cycles", "(no operation)"), >, 0);
  }
  assert_layers_agree(report);
}

static void test_real_poplibs_calls_add_up(void) {
  const char *path = test_sample("ipu/qr");
  if (!path)
    return;
  PvaReport *report = test_open(path);
  g_autoptr(PvaMatchedTable) summary = summary_of(report, NULL, PVA_GROUP_FLAT);
  g_assert_cmpstr(test_table_text(summary->tables[0], summary->first_row, "layer"), ==, "poplibs");
  guint row = test_table_row(summary->tables[0], "reduceWithOutput");
  g_assert_cmpint(test_table_number(summary->tables[0], row, "code_bytes"), >, 0);
  g_assert_null(test_table_text(summary->tables[0], row, "source")); /* PopLibs called it */
  /* It is one compute set, and this report has estimates for exchanges alone. */
  g_assert_cmpint(test_table_number(summary->tables[0], row, "estimated_cycles"), ==, PVA_MISSING);
  assert_contains(summary->tables[0]->note, "leave out compute sets");
  g_assert_cmpint(total(summary, "cycles"), ==, PVA_MISSING);
  assert_layers_agree(report);
}

static void test_a_report_without_debug_information_has_its_steps(void) {
  const char *path = test_sample("ipu/pi");
  if (!path)
    return;
  const char *database = test_copy(test_path(path, "profile.pop"), test_folder(), "profile.pop");
  g_autoptr(PvaMatchedTable) summary = summary_of(test_open(database), NULL, PVA_GROUP_BY_TYPE);
  g_assert_cmpint(test_table_number(summary->tables[0], test_table_row(summary->tables[0], "OnTileExecute"), "cycles"),
                  ==,
                  test_sql_number(database, "select sum(cycles) from steps s join steps_by_ipu on step_id = s.id "
                                            "where type = 'OnTileExecute'"));
}

static void test_a_filter_totals_what_matches_in_any_grouping(void) {
  PvaReport *report = test_open(test_synthetic(SMALL));
  g_autoptr(PvaMatchedTable) flat = summary_of(report, "poplibs", PVA_GROUP_FLAT);
  gint64 expected = 0;
  for (guint row = 0; row < flat->tables[0]->n_rows; row++)
    if (strstr(test_table_text(flat->tables[0], row, "name"), "layer_1/attention"))
      expected += test_table_number(flat->tables[0], row, "cycles");
  g_assert_cmpint(expected, >, 0);
  for (guint grouping = PVA_GROUP_FLAT; grouping <= PVA_GROUP_BY_TYPE; grouping++) {
    g_autoptr(PvaMatchedTable) summary = summary_of(report, "poplibs", grouping);
    g_assert_cmpint(filtered_total(summary, "cycles", "layer_1/attention"), ==, expected);
  }
}

static void test_flops_of_a_dump_are_near_the_compilers(gconstpointer name) {
  const char *path = test_sample(name);
  if (!path)
    return;
  json_object *expected = json_object_from_file(test_path(path, "expected.json"));
  double flops = json_object_get_double(json_object_object_get(expected, "flops"));
  json_object_put(expected);
  PvaReport *report = test_open(path);
  g_autoptr(PvaMatchedTable) summary = summary_of(report, "hlo", PVA_GROUP_FLAT);
  g_assert_cmpfloat_with_epsilon(total(summary, "flops") / flops, 1, 0.05);
  g_assert_cmpint(total(summary, "nanoseconds"), >, 0);
  g_assert_cmpint(total(summary, "cycles"), ==, PVA_MISSING);
  assert_layers_agree(report);
}

static void test_the_charts_of_an_operation_hold_its_cost(void) {
  PvaReport *report = test_open(test_synthetic(SMALL));
  g_autoptr(PvaMatchedTable) summary = summary_of(report, "poplibs", PVA_GROUP_FLAT);
  g_autoptr(PvaIdSet) members = pva_operations_of_row(summary, 0, summary->first_row);
  g_autoptr(PvaQuestion) question = pva_question_new(report, PVA_QUERY(.ids = members, .text = "poplibs"), NULL, NULL);
  g_autoptr(PvaTable) tree = pva_operations_ask_tree(question, NULL, NULL, NULL);
  gint64 cycles = 0;
  for (guint row = 0; row < tree->n_rows; row++)
    if (!pva_table_has_children(tree, row))
      cycles = pva_add(cycles, test_table_number(tree, row, "cycles"));
  g_assert_cmpint(cycles, ==, test_table_number(summary->tables[0], summary->first_row, "cycles"));
}

static void test_the_command_has_its_keys_and_names_the_layers(void) {
  const char *path = test_synthetic(SMALL " flops=0");
  json_object *json = test_cli_json("operations", path, "--layer", "PopLibs", NULL);
  g_assert_cmpint(test_json_number(json, "/operations/0/cycles"), >, 0);
  g_assert_cmpint(test_json_number(json, "/operations/0/code_bytes"), >=, 0);
  g_assert_cmpint(test_json_number(json, "/operations/0/flops"), ==, PVA_MISSING);
  TestRun wrong = test_cli("operations", path, "--layer", "caffe", NULL);
  g_assert_cmpint(wrong.status, ==, 2);
  assert_contains(wrong.err, "poplibs");
  g_assert_cmpint(test_cli("operations", path, "--group", "size", NULL).status, ==, 2);
  json = test_cli_json("operations", TESTS_DIR "/xla/loop", "--layer", "hlo", NULL);
  g_assert_cmpint(test_json_number(json, "/operations/0/cycles"), ==, PVA_MISSING);
  g_assert_cmpint(test_json_number(json, "/operations/0/flops"), >, 0);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_data_func("/operations/tensorflow", "tensorflow HLO xla_op PopLibs", test_each_framework_has_its_layers);
  g_test_add_data_func("/operations/popart", "popart PopART ONNX", test_each_framework_has_its_layers);
  g_test_add_data_func("/operations/poptorch", "poptorch PyTorch PopART", test_each_framework_has_its_layers);
  g_test_add_func("/operations/qr", test_real_poplibs_calls_add_up);
  g_test_add_func("/operations/no-debug", test_a_report_without_debug_information_has_its_steps);
  g_test_add_func("/operations/filter", test_a_filter_totals_what_matches_in_any_grouping);
  g_test_add_data_func("/operations/transformer", "xla/transformer", test_flops_of_a_dump_are_near_the_compilers);
  g_test_add_data_func("/operations/remat", "xla/transformer-remat", test_flops_of_a_dump_are_near_the_compilers);
  g_test_add_func("/operations/its-tree", test_the_charts_of_an_operation_hold_its_cost);
  g_test_add_func("/operations/command", test_the_command_has_its_keys_and_names_the_layers);
  return g_test_run();
}
