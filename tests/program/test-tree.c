/* The program tree and a program's details, against plain SQL. */
#include <json.h>

#include "pva/analysis/program/details.h"
#include "pva/analysis/program/tree.h"
#include "pva/model/programs.h"
#include "support/support.h"

#define SMALL "tiles=8 layers=2"

static PvaMatchedTable *tree_of(const char *path, const PvaQuery *query) {
  g_autoptr(PvaQuestion) question = pva_question_new(test_open(path), query, NULL, NULL);
  g_autoptr(GError) error = NULL;
  PvaMatchedTable *tree = pva_program_tree(question, NULL, &error);
  g_assert_no_error(error);
  return tree;
}

static guint row_of_type(const PvaTable *table, const char *type) {
  for (guint row = 0; row < table->n_rows; row++)
    if (g_str_equal(test_table_text(table, row, "type"), type))
      return row;
  g_error("the tree has no %s", type);
}

static void test_real_steps_have_the_cycles_of_the_trace(gconstpointer name) {
  const char *path = test_sample(name);
  if (!path)
    return;
  const char *database = test_path(path, "profile.pop");
  g_autoptr(PvaMatchedTable) tree = tree_of(path, NULL);
  const PvaTable *table = tree->tables[0];
  g_assert_cmpint(table->n_rows, ==, test_sql_number(database, "select count(*) from programs"));
  guint n_checked = 0;
  for (guint row = 0; row < table->n_rows; row++) {
    guint id = pva_matched_table_id(tree, 0, row);
    gint64 cycles = test_sql_number(
        database, "select sum(cycles) from steps s join steps_by_ipu on step_id = s.id where program = %u", id);
    if (cycles == PVA_MISSING || pva_table_has_children(table, row))
      continue;
    g_assert_cmpint(test_table_number(table, row, "cycles"), ==, cycles);
    g_assert_cmpint(test_table_number(table, row, "executions"), ==,
                    test_sql_number(database, "select count(*) from steps where program = %u", id));
    n_checked++;
  }
  g_assert_cmpuint(n_checked, >, 5);
}

static void test_a_report_that_never_ran_has_no_measured_column(void) {
  g_autoptr(PvaMatchedTable) tree = tree_of(test_synthetic(SMALL " execution=0 flops=0"), NULL);
  g_assert_cmpuint(pva_table_find_column(tree->tables[0], "cycles"), ==, PVA_NONE);
  g_assert_cmpuint(pva_table_find_column(tree->tables[0], "flops"), ==, PVA_NONE);
  g_assert_cmpint(test_table_number(tree->tables[0], 0, "estimated_cycles"), >, 0);
}

static void test_every_program_type_is_listed_and_coloured(void) {
  const char *path = test_synthetic(SMALL " all-programs=1");
  const char *database = test_path(path, "profile.pop");
  /* The 23rd is any that is not known. */
  test_sql_run(database, "insert into program_types values (999, 'Teleport', null);"
                         "update programs set variant = 999 where id = (select max(p.id) from programs p join "
                         "program_types t on t.id = variant where t.name = 'OnTileExecute')");
  g_autoptr(PvaMatchedTable) tree = tree_of(path, NULL);
  for (guint type = PVA_PROGRAM_UNKNOWN; type < PVA_N_PROGRAM_TYPES; type++) {
    guint row = row_of_type(tree->tables[0], type == PVA_PROGRAM_UNKNOWN ? "Teleport" : pva_program_type_name(type));
    g_assert_cmpuint(tree->tables[0]->rows[row].ink, !=, PVA_INK_NONE);
  }
}

static void test_a_repeat_shows_its_count_and_multiplies_its_body(void) {
  const char *path = test_synthetic(SMALL);
  test_sql_run(test_path(path, "profile.pop"), "update program_type_repeat set repeat_count = 37");
  g_autoptr(PvaMatchedTable) tree = tree_of(path, PVA_QUERY(.flags = PVA_TREE_LABELLED));
  const PvaTable *table = tree->tables[0];
  guint row = row_of_type(table, "Repeat");
  g_assert_true(g_str_has_suffix(test_table_text(table, row, "name"), "× 37"));
  g_assert_cmpint(test_table_number(table, row + 1, "flops"), >, 0);
  g_assert_cmpint(test_table_number(table, row, "flops"), ==, 37 * test_table_number(table, row + 1, "flops"));
}

static void test_a_call_holds_its_function(void) {
  const char *path = test_synthetic(SMALL " all-programs=1");
  g_autoptr(PvaMatchedTable) tree = tree_of(path, NULL);
  guint row = row_of_type(tree->tables[0], "Call");
  g_assert_true(pva_table_has_children(tree->tables[0], row));
  g_assert_cmpint(pva_matched_table_id(tree, 0, row + 1), ==,
                  test_sql_number(test_path(path, "profile.pop"),
                                  "select f.program from programs p join program_type_call c on c.id = variant_index "
                                  "join function_programs f on f.id = function_id where p.id = %u",
                                  pva_matched_table_id(tree, 0, row)));
}

static void test_a_function_that_calls_itself_still_gives_a_tree(void) {
  const char *path = test_synthetic(SMALL " all-programs=1");
  test_sql_run(test_path(path, "profile.pop"),
               "update function_programs set program = (select min(program) from control_programs)");
  g_autoptr(PvaMatchedTable) tree = tree_of(path, NULL);
  row_of_type(tree->tables[0], "OnTileExecute");
  g_assert_cmpuint(tree->tables[0]->n_rows, <, 100000);
}

static void test_search_finds_names_and_types_in_any_case(void) {
  const char *path = test_sample("ipu/qr");
  if (!path)
    return;
  const char *database = test_path(path, "profile.pop");
  g_autoptr(PvaMatchedTable) tree = tree_of(path, NULL);
  g_autoptr(GArray) by_type = pva_tree_search(tree, "ontileEXECUTE");
  g_autoptr(GArray) by_name = pva_tree_search(tree, "ExchangePre");
  g_autoptr(GArray) none = pva_tree_search(tree, "no such step");
  g_assert_cmpint(by_type->len, ==, test_sql_number(database, "select count(*) from program_type_on_tile_execute"));
  g_assert_cmpint(by_name->len, ==,
                  test_sql_number(database, "select count(*) from programs where name like '%%ExchangePre%%'"));
  g_assert_cmpuint(by_name->len, >, 0);
  g_assert_cmpuint(none->len, ==, 0);
}

static void test_steps_of_one_call_are_marked_together(void) {
  const char *path = test_synthetic(SMALL);
  g_autoptr(PvaMatchedTable) tree = tree_of(path, NULL);
  const PvaTable *table = tree->tables[0];
  g_autoptr(GArray) matches = pva_tree_search(tree, "layer_1/attention/qkv");
  g_autofree guint8 *marks = g_new0(guint8, table->n_rows);
  guint chosen = g_array_index(matches, guint32, 0);
  g_assert_cmpuint(pva_tree_mark_call(tree, test_open(path), 0, chosen, "poplibs", marks), !=, 0);
  g_assert_true(marks[chosen]);
  guint n_marked = 0;
  for (guint row = 0; row < table->n_rows; row++) {
    n_marked += marks[row] && pva_matched_table_id(tree, 0, row) != pva_matched_table_id(tree, 0, chosen);
    if (marks[row] && g_str_equal(test_table_text(table, row, "type"), "OnTileExecute"))
      assert_contains(test_table_text(table, row, "name"), "layer_1/attention/qkv");
  }
  g_assert_cmpuint(n_marked, >, 0);
}

static void test_details_of_real_steps_agree_with_the_profile(void) {
  const char *path = test_sample("ipu/integrals");
  if (!path)
    return;
  const char *database = test_path(path, "profile.pop");
  PvaReport *report = test_open(path);
  gint64 step = test_sql_number(database, "select s.id from steps s join steps_by_ipu on step_id = s.id "
                                          "where type = 'OnTileExecute' order by cycles desc");
  guint program = test_sql_number(database, "select program from steps where id = %d", (int)step);
  g_autoptr(PvaFacts) facts = pva_program_facts(report, PVA_QUERY(.subject = PVA_LINK(PROGRAM, program)), NULL, NULL);
  static const char *const pairs[][2] = {
      {"Measured cycles, slowest tile", "cycles"},
      {"Active tiles", "active_tiles"},
      {"Tile balance", "cast(round(tile_balance * 1e6) as integer)"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(pairs); i++) {
    gint64 expected =
        test_sql_number(database, "select %s from steps_by_ipu where step_id = %d", pairs[i][1], (int)step);
    g_assert_cmpint(ABS(test_find_fact(facts, pairs[i][0])->value.number - expected), <=, i == 2);
  }
  g_assert_null(test_find_fact(facts, "Data balance"));
}

static void test_vertices_of_the_whole_program_are_all_the_vertices(void) {
  PvaReport *report = test_open(test_synthetic(SMALL));
  guint n_programs = pva_report_programs(report, NULL)->n_programs;
  g_autoptr(PvaIdSet) all = pva_id_set_new(&(PvaRange){0, n_programs}, 1);
  g_autoptr(PvaTable) vertices = pva_program_vertices(report, PVA_QUERY(.ids = all), NULL, NULL);
  gint64 n_instances = 0;
  for (guint row = 0; row < vertices->n_rows; row++)
    n_instances += test_table_number(vertices, row, "instances");
  g_assert_cmpint(n_instances, ==, pva_report_overview(report)->n_vertices);
}

static void test_an_overflowed_counter_is_a_warning_and_no_figure(void) {
  g_autoptr(PvaMatchedTable) tree = tree_of(test_synthetic(SMALL " counter-overflow=1"), NULL);
  assert_contains(tree->tables[0]->note, "overflowed");
  for (guint row = 0; row < tree->tables[0]->n_rows; row++)
    if (g_str_equal(test_table_text(tree->tables[0], row, "type"), "OnTileExecute"))
      g_assert_cmpint(test_table_number(tree->tables[0], row, "cycles"), <, G_MAXUINT32);
}

static void test_the_schedule_of_a_dump_is_its_tree(void) {
  g_autoptr(PvaMatchedTable) tree = tree_of(TESTS_DIR "/xla/loop", NULL);
  const PvaTable *table = tree->tables[0];
  g_assert_true(pva_table_has_children(table, row_of_type(table, "while")));
  g_assert_cmpint(test_table_number(table, 0, "flops"), >, 0);
  for (guint c = 0; c < table->n_columns; c++)
    g_assert_cmpuint(table->columns[c].unit, !=, PVA_UNIT_CYCLES);
}

static void test_the_command_prints_the_tree_and_one_program(void) {
  const char *path = test_synthetic(SMALL " execution=0");
  json_object *json = test_cli_json("program", path, NULL);
  g_assert_cmpint(test_json_number(json, "/programs/0/depth"), ==, 0);
  g_assert_cmpint(test_json_number(json, "/programs/1/depth"), ==, 1);
  g_assert_cmpint(test_json_number(json, "/programs/0/cycles"), ==, PVA_MISSING);
  g_autofree char *id = g_strdup_printf("%d", (int)test_json_number(json, "/programs/0/id"));
  assert_contains(test_cli("program", path, NULL).out, "Control program 0");
  g_assert_true(g_str_has_prefix(test_cli("program", path, "--csv", NULL).out, "name,type,"));
  g_assert_cmpint(test_json_number(test_cli_json("program", path, "--id", id, NULL), "/vertices/0/instances"), >, 0);
  TestRun wrong = test_cli("program", path, "--id", "99999999", NULL);
  g_assert_cmpint(wrong.status, ==, 2);
  assert_contains(wrong.err, "99999999");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_data_func("/tree/cycles/integrals", "ipu/integrals", test_real_steps_have_the_cycles_of_the_trace);
  g_test_add_data_func("/tree/cycles/pi", "ipu/pi", test_real_steps_have_the_cycles_of_the_trace);
  g_test_add_func("/tree/never-ran", test_a_report_that_never_ran_has_no_measured_column);
  g_test_add_func("/tree/types", test_every_program_type_is_listed_and_coloured);
  g_test_add_func("/tree/repeat", test_a_repeat_shows_its_count_and_multiplies_its_body);
  g_test_add_func("/tree/call", test_a_call_holds_its_function);
  g_test_add_func("/tree/recursion", test_a_function_that_calls_itself_still_gives_a_tree);
  g_test_add_func("/tree/search", test_search_finds_names_and_types_in_any_case);
  g_test_add_func("/tree/same-call", test_steps_of_one_call_are_marked_together);
  g_test_add_func("/tree/details", test_details_of_real_steps_agree_with_the_profile);
  g_test_add_func("/tree/vertices", test_vertices_of_the_whole_program_are_all_the_vertices);
  g_test_add_func("/tree/overflow", test_an_overflowed_counter_is_a_warning_and_no_figure);
  g_test_add_func("/tree/xla", test_the_schedule_of_a_dump_is_its_tree);
  g_test_add_func("/tree/command", test_the_command_prints_the_tree_and_one_program);
  return g_test_run();
}
