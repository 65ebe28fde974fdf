/* Two program trees aligned, and two tables of operations joined. */
#include "pva/analysis/operations/table.h"
#include "pva/analysis/program/tree.h"
#include "support/support.h"

#define MODEL "tiles=8 layers=4 width=64"

typedef PvaMatchedTable *(*SheetFunc)(const PvaQuestion *question, GCancellable *cancellable, GError **error);

static const SheetFunc funcs[] = {pva_program_tree, pva_operations_table};

static PvaMatchedTable *compare(SheetFunc func, PvaReport *a, PvaReport *b, const PvaQuery *query) {
  g_autoptr(PvaQuestion) question = pva_question_new(a, query, b, NULL);
  g_autoptr(GError) error = NULL;
  PvaMatchedTable *matched = func(question, NULL, &error);
  g_assert_no_error(error);
  return matched;
}

static gboolean open_pair(const char *const *names, PvaReport *reports[2]) {
  for (guint side = 0; side < 2; side++) {
    const char *path = strchr(names[side], '=') ? test_synthetic(names[side]) : test_sample(names[side]);
    if (!path)
      return FALSE;
    reports[side] = test_open(path);
  }
  return TRUE;
}

static void test_a_report_against_itself_shows_no_change(gconstpointer names) {
  PvaReport *reports[2];
  const char *name = *(const char *const *)names;
  if (!open_pair((const char *[]){name, name}, reports))
    return;
  for (guint i = 0; i < G_N_ELEMENTS(funcs); i++) {
    g_autoptr(PvaMatchedTable) matched = compare(funcs[i], reports[0], reports[1], NULL);
    const PvaTable *table = matched->tables[0];
    g_assert_cmpuint(table->n_rows, >, 1);
    for (guint row = 0; row < table->n_rows; row++) {
      g_assert_false(table->rows[row].marked);
      for (guint c = 0; c < table->n_columns; c++)
        if (table->columns[c].flags & PVA_COLUMN_DELTA && table->cells[c][row] != PVA_MISSING)
          g_assert_cmpint(table->cells[c][row], ==, 0);
    }
  }
}

static guint find_mirror(const PvaMatchedTable *matched, guint row, const PvaMatchedTable *swapped, guint8 *is_taken) {
  for (guint other = 0; other < swapped->tables[0]->n_rows; other++)
    if (!is_taken[other] && pva_matched_table_id(swapped, 0, other) == pva_matched_table_id(matched, 1, row) &&
        pva_matched_table_id(swapped, 1, other) == pva_matched_table_id(matched, 0, row)) {
      is_taken[other] = TRUE;
      return other;
    }
  g_error("“%s” is paired otherwise once swapped", test_table_text(matched->tables[0], row, "name"));
}

static void test_swapping_negates_every_figure(gconstpointer names) {
  PvaReport *reports[2];
  if (!open_pair(names, reports))
    return;
  for (guint i = 0; i < G_N_ELEMENTS(funcs); i++) {
    g_autoptr(PvaMatchedTable) matched = compare(funcs[i], reports[0], reports[1], NULL);
    g_autoptr(PvaMatchedTable) swapped = compare(funcs[i], reports[1], reports[0], NULL);
    const PvaTable *table = matched->tables[0];
    g_autofree guint8 *is_taken = g_new0(guint8, table->n_rows);
    g_assert_cmpuint(swapped->tables[0]->n_rows, ==, table->n_rows);
    g_assert_cmpuint(matched->n_changes[PVA_ADDED], ==, swapped->n_changes[PVA_REMOVED]);
    g_assert_cmpuint(matched->n_changes[PVA_ADDED] + matched->n_changes[PVA_REMOVED], >, 0);
    for (guint row = 0; row < table->n_rows; row++) {
      guint mirror = find_mirror(matched, row, swapped, is_taken);
      for (guint c = 0; c < table->n_columns; c++)
        if (table->columns[c].flags & PVA_COLUMN_DELTA)
          g_assert_cmpint(test_table_number(swapped->tables[0], mirror, table->columns[c].key), ==,
                          pva_multiply(table->cells[c][row], -1));
    }
  }
}

static gboolean is_of_adapter(const PvaTable *table, guint row) {
  guint scope = pva_table_find_column(table, "scope");
  return strstr(pva_table_text(table, row, 0), "adapter") ||
         (scope != PVA_NONE && strstr(pva_table_format(table, row, scope, &(PvaText){0}), "adapter"));
}

static void test_an_inserted_layer_is_all_that_the_tree_marks(void) {
  PvaReport *a = test_open(test_synthetic(MODEL));
  PvaReport *b = test_open(test_synthetic(MODEL " insert-layer=0"));
  g_autoptr(PvaMatchedTable) tree = compare(pva_program_tree, a, b, NULL);
  const PvaTable *table = tree->tables[0];
  g_assert_cmpuint(tree->n_changes[PVA_REMOVED], ==, 0);
  guint n_shifted = 0;
  for (guint row = 0; row < table->n_rows; row++) {
    const char *type = test_table_text(table, row, "type");
    if (is_of_adapter(table, row))
      g_assert_cmpuint(table->rows[row].change, ==, PVA_ADDED);
    else if (g_str_equal(type, "StreamCopyMid") && g_str_has_suffix(pva_table_text(table, row, 0), "_weights"))
      g_assert_cmpuint(table->rows[row].change, ==, PVA_CHANGED); /* they carry the new layer's weights too */
    else
      g_assert_cmpuint(table->rows[row].change, ==, PVA_UNCHANGED);
    n_shifted += !table->rows[row].change && pva_matched_table_id(tree, 0, row) != pva_matched_table_id(tree, 1, row);
  }
  g_assert_cmpuint(tree->n_changes[PVA_ADDED], >, 0);
  g_assert_cmpuint(n_shifted, >, table->n_rows / 2);
  g_assert_cmpuint(table->rows[tree->first_row].change, ==, PVA_ADDED);
}

static void test_an_inserted_layer_is_all_that_the_operations_mark(void) {
  PvaReport *a = test_open(test_synthetic(MODEL));
  PvaReport *b = test_open(test_synthetic(MODEL " insert-layer=0"));
  static const char *const layers[] = {"HLO", "xla_op", "poplibs"};
  for (guint i = 0; i < G_N_ELEMENTS(layers); i++) {
    g_autoptr(PvaMatchedTable) summary = compare(pva_operations_table, a, b, PVA_QUERY(.text = (char *)layers[i]));
    const PvaTable *table = summary->tables[0];
    g_assert_cmpuint(summary->n_changes[PVA_ADDED], >, 0);
    for (guint row = 0; row < table->n_rows; row++)
      if (row != test_table_row(table, "(no operation)") &&
          table->rows[row].change != (is_of_adapter(table, row) ? PVA_ADDED : PVA_UNCHANGED))
        g_test_fail_printf("%s: %s is marked wrongly", layers[i], pva_table_text(table, row, 0));
  }
}

static void test_recomputed_operations_keep_their_partners(void) {
  PvaReport *reports[2];
  if (!open_pair((const char *[]){"xla/transformer", "xla/transformer-remat"}, reports))
    return;
  g_autoptr(PvaMatchedTable) summary = compare(pva_operations_table, reports[0], reports[1], NULL);
  guint n_checked = 0;
  for (guint row = 0; row < summary->tables[0]->n_rows; row++) {
    const char *name = pva_table_text(summary->tables[0], row, 0);
    if (g_str_has_prefix(name, "multiply_tanh_fusion") || g_str_has_prefix(name, "params_")) {
      g_assert_cmpuint(summary->tables[0]->rows[row].change, !=, PVA_REMOVED);
      n_checked++;
    }
  }
  g_assert_cmpuint(n_checked, >=, 20);
}

static void test_a_report_that_never_ran_changes_no_cycles(void) {
  PvaReport *a = test_open(test_synthetic(MODEL));
  PvaReport *b = test_open(test_synthetic(MODEL " execution=0"));
  for (guint i = 0; i < G_N_ELEMENTS(funcs); i++) {
    g_autoptr(PvaMatchedTable) matched = compare(funcs[i], a, b, NULL);
    g_assert_cmpint(test_table_number(matched->tables[0], matched->first_row, "cycles_a"), >, 0);
    for (guint row = 0; row < matched->tables[0]->n_rows; row++)
      g_assert_cmpint(test_table_number(matched->tables[0], row, "cycles_delta"), ==, PVA_MISSING);
  }
}

static void test_reports_of_other_machines_and_frameworks_compare(void) {
  PvaReport *a = test_open(test_synthetic(MODEL));
  PvaReport *b = test_open(test_synthetic("arch=ipu1 ipus=1 tiles=12 layers=2 framework=popart"));
  g_autoptr(PvaMatchedTable) tree = compare(pva_program_tree, a, b, PVA_QUERY(.flags = PVA_TREE_SPLIT));
  g_assert_cmpuint(tree->tables[0]->n_rows, ==, tree->tables[1]->n_rows);
  g_assert_cmpuint(tree->n_changes[PVA_CHANGED], >, 0);
  g_autoptr(PvaMatchedTable) shared = compare(pva_operations_table, a, b, NULL);
  g_assert_cmpstr(test_table_text(shared->tables[0], shared->first_row, "layer"), ==, "poplibs");
  g_autoptr(PvaMatchedTable) only_b = compare(pva_operations_table, a, b, PVA_QUERY(.text = "popart"));
  g_assert_true(g_str_has_prefix(only_b->tables[0]->note, "A: "));
}

int main(int argc, char **argv) {
  static const char *const pairs[][3] = {
      {MODEL, MODEL " insert-layer=1 seed=2", "synthetic"},
      {"ipu/pi-earlier", "ipu/pi", "pi"},
      {"xla/transformer", "xla/transformer-remat", "transformer"},
  };
  test_init(&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS(pairs); i++) {
    g_autofree char *itself = g_strconcat("/compare/itself/", pairs[i][2], NULL);
    g_autofree char *swapped = g_strconcat("/compare/swapped/", pairs[i][2], NULL);
    g_test_add_data_func(itself, pairs[i], test_a_report_against_itself_shows_no_change);
    g_test_add_data_func(swapped, pairs[i], test_swapping_negates_every_figure);
  }
  g_test_add_func("/compare/inserted/tree", test_an_inserted_layer_is_all_that_the_tree_marks);
  g_test_add_func("/compare/inserted/operations", test_an_inserted_layer_is_all_that_the_operations_mark);
  g_test_add_func("/compare/recomputed", test_recomputed_operations_keep_their_partners);
  g_test_add_func("/compare/never-ran", test_a_report_that_never_ran_changes_no_cycles);
  g_test_add_func("/compare/unlike", test_reports_of_other_machines_and_frameworks_compare);
  return g_test_run();
}
