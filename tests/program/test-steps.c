/* What the tree says of a step: its number, its streams, and that it has moved. */
#include <json.h>

#include "pva/analysis/memory/aligned-steps.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/program/tree.h"
#include "pva/model/liveness.h"
#include "pva/model/programs.h"
#include "support/support.h"

static PvaMatchedTable *ask_tree(PvaReport *a, PvaReport *b) {
  g_autoptr(PvaQuestion) question = pva_question_new(a, PVA_QUERY(.flags = PVA_TREE_LABELLED), b, NULL);
  return pva_program_tree(question, NULL, NULL);
}

static void test_every_step_has_its_row(gconstpointer name) {
  const char *path = strchr(name, '=') ? test_synthetic(name) : test_sample(name);
  if (!path)
    return;
  PvaReport *report = test_open(path);
  const PvaLiveness *liveness = pva_report_liveness(report, NULL);
  g_autoptr(PvaMatchedTable) tree = ask_tree(report, NULL);
  g_assert_cmpuint(liveness->n_steps, >, 10);
  for (guint32 step = 0; step < liveness->n_steps; step++) {
    guint row = pva_tree_find_step(tree, 0, step);
    g_assert_cmpuint(pva_matched_table_id(tree, 0, row), ==, liveness->steps[step].program);
    if (row != PVA_NONE)
      g_assert_cmpint(test_table_number(tree->tables[0], row, "step"), ==, step);
    /* Where a function is called twice, the step is that of the right call. */
    guint parent = pva_tree_find_step(tree, 0, liveness->steps[step].parent);
    for (guint between = parent + 1; parent != PVA_NONE && row != PVA_NONE && between <= row; between++)
      g_assert_cmpuint(tree->tables[0]->rows[between].depth, >, tree->tables[0]->rows[parent].depth);
  }
  g_autoptr(GArray) found = pva_tree_search(tree, "7");
  gboolean is_found = FALSE;
  for (guint i = 0; i < found->len; i++)
    is_found |= test_table_number(tree->tables[0], g_array_index(found, guint32, i), "step") == 7;
  g_assert_true(is_found);
}

static void test_a_copy_is_named_after_its_streams(void) {
  const char *path = test_sample("ipu/pi");
  if (!path)
    return;
  const PvaPrograms *programs = pva_report_programs(test_open(path), NULL);
  g_assert_cmpstr(pva_programs_title(programs, 13), ==, "StreamCopyBegin (FROM_IPU)");
  g_assert_cmpstr(pva_programs_title(programs, 14), ==, "StreamCopyMid (FROM_IPU)");
  g_assert_cmpstr(pva_programs_title(programs, 15), ==, "StreamCopyEnd (FROM_IPU)");
  g_assert_cmpstr(pva_programs_title(programs, 30), ==, "StreamCopyMid (timingInfoStream_ipu#0)");
  json_object *row =
      json_object_array_get_idx(json_object_object_get(test_cli_json("program", path, NULL), "programs"), 14);
  g_assert_cmpstr(json_object_get_string(json_object_object_get(row, "name")), ==, "StreamCopyMid");
  g_assert_cmpstr(json_object_get_string(json_object_object_get(row, "streams")), ==, "FROM_IPU");
  g_assert_cmpint(test_json_number(row, "/step"), ==, 14);
}

static const char *write_module(const char *instructions) {
  g_autofree char *text = g_strconcat("HloModule m, is_scheduled=true\n\nENTRY main {\n  p = f32[8] parameter(0)\n",
                                      instructions, "  ROOT t = (f32[8]) tuple(p)\n}\n", NULL);
  return test_write(test_folder(), "m.hlo", text, -1);
}

static void test_a_moved_step_is_one_row(void) {
  PvaReport *a = test_open(write_module("  e = f32[8] exponential(p)\n  s = f32[8] sine(p)\n  c = f32[8] cosine(p)\n"
                                        "  l = f32[8] log(p)\n"));
  PvaReport *b = test_open(write_module("  s = f32[8] sine(p)\n  c = f32[8] cosine(p)\n  e = f32[8] exponential(p)\n"
                                        "  n = f32[8] negate(p)\n"));
  g_autoptr(PvaMatchedTable) tree = ask_tree(a, b);
  const PvaTable *table = tree->tables[0];
  g_autofree char *changes = pva_matched_table_describe_changes(tree);
  g_assert_cmpstr(changes, ==, "Added: 1 · Removed: 1 · Changed: 0 · Moved: 1");
  g_assert_cmpstr(test_table_text(table, test_table_row(table, "e"), "change"), ==, "moved");
  g_assert_cmpuint(test_table_row(table, "e"), >, test_table_row(table, "c"));
}

#define CALLEE(instructions)                                                                                           \
  "HloModule m, is_scheduled=true\n\nf {\n  q = f32[8] parameter(0)\n" instructions                                    \
  "  ROOT r = f32[8] sine(q)\n}\n\nENTRY main {\n  p = f32[8] parameter(0)\n"
#define CALL "  ROOT c = f32[8] call(p), to_apply=f\n}\n"

static void test_a_step_is_followed_out_of_its_parent(void) {
  PvaReport *a = test_open(test_write(test_folder(), "m.hlo", CALLEE("  e = f32[8] exponential(q)\n") CALL, -1));
  PvaReport *b = test_open(test_write(test_folder(), "m.hlo", CALLEE("") "  e = f32[8] exponential(p)\n" CALL, -1));
  for (guint is_swapped = 0; is_swapped < 2; is_swapped++) {
    g_autoptr(PvaMatchedTable) tree = is_swapped ? ask_tree(b, a) : ask_tree(a, b);
    const PvaTable *table = tree->tables[0];
    g_assert_cmpuint(tree->n_changes[PVA_MOVED], ==, 1);
    g_assert_cmpuint(table->rows[test_table_row(table, "e")].change, ==, PVA_MOVED);
    g_assert_cmpuint(table->rows[test_table_row(table, "e")].depth, ==,
                     table->rows[test_table_row(table, is_swapped ? "r" : "c")].depth);
  }
}

/* Recomputation has XLA schedule many instructions elsewhere. */
static void test_liveness_knows_what_moved(void) {
  const char *path = test_sample("xla/transformer");
  if (!path)
    return;
  g_autoptr(PvaQuestion) question =
      pva_question_new(test_open(path), NULL, test_open(test_sample("xla/transformer-remat")), NULL);
  g_autoptr(PvaTable) steps = pva_ask_aligned_steps(question, pva_live_steps_table, NULL, NULL);
  g_autoptr(PvaPlot) plot = pva_ask_aligned(question, pva_live_plot, NULL, NULL);
  guint n_moved = 0;
  guint n_marked = 0;
  for (guint row = 0; row < steps->n_rows; row++) {
    if (steps->rows[row].change != PVA_MOVED)
      continue;
    g_assert_cmpint(test_table_number(steps, row, "step_a"), !=, PVA_MISSING);
    g_assert_cmpint(test_table_number(steps, row, "step_b"), !=, PVA_MISSING);
    n_moved++;
  }
  const PvaSeries *marks = pva_plot_series(plot, plot->series->len - 1);
  for (guint32 position = 0; position < plot->n_points; position++)
    n_marked += marks->values[position] != PVA_MISSING;
  g_assert_cmpstr(marks->name, ==, "Steps that moved");
  g_assert_cmpuint(n_moved, >, 0);
  g_assert_cmpuint(n_marked, ==, 2UL * n_moved);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_data_func("/steps/numbers/synthetic", "tiles=8 layers=4 width=64", test_every_step_has_its_row);
  g_test_add_data_func("/steps/numbers/poplar", "ipu/qr", test_every_step_has_its_row);
  g_test_add_data_func("/steps/numbers/xla", "xla/rnn-loops", test_every_step_has_its_row);
  g_test_add_func("/steps/streams", test_a_copy_is_named_after_its_streams);
  g_test_add_func("/steps/moved/tree", test_a_moved_step_is_one_row);
  g_test_add_func("/steps/moved/out-of-its-parent", test_a_step_is_followed_out_of_its_parent);
  g_test_add_func("/steps/moved/liveness", test_liveness_knows_what_moved);
  return g_test_run();
}
