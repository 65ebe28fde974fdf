/* Memory and liveness of two reports. */
#include "checks.h"
#include "pva/analysis/memory/aligned-steps.h"
#include "pva/analysis/memory/code.h"
#include "pva/analysis/memory/compare.h"
#include "pva/analysis/memory/item-details.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/live-step.h"
#include "pva/analysis/memory/tile-map.h"
#include "pva/analysis/memory/usage.h"
#include "pva/analysis/memory/variable-tables.h"
#include "pva/model/tensors.h"

#define BASE "tiles=16 width=128 layers=3"

static const PvaTableFunc tables[] = {pva_variable_table,     pva_tensor_table,  pva_live_variables,
                                      pva_compute_set_memory, pva_vertex_memory, pva_exchange_memory};

/* `pair` is two sources with a '+' between them. */
static gboolean open_pair(const char *pair, PvaReport *reports[2]) {
  g_auto(GStrv) sources = g_strsplit(pair, "+", 2);
  for (guint side = 0; side < 2; side++) {
    const char *folder = folder_of(sources[side]);
    if (!folder)
      return FALSE;
    reports[side] = test_open(folder);
  }
  return TRUE;
}

static guint count_tables(PvaReport *report) {
  return pva_report_has(report, PVA_HAS_TILES) ? G_N_ELEMENTS(tables) : 3;
}

static PvaTable *compare_tables(PvaTableFunc func, PvaReport *a, PvaReport *b) {
  const PvaQuery *query = PVA_QUERY(.tiles = one_id(0), .mode = PVA_NOT_ALWAYS_LIVE);
  return pva_ask_matched_table(question_of(a, b, query), func, NULL, NULL);
}

static PvaPlot *memory_change(PvaReport *a, PvaReport *b) {
  return pva_ask_difference(question_of(a, b, PVA_QUERY(.flags = PVA_USAGE_ONE_SERIES)), pva_usage_plot, NULL, NULL);
}

static PvaPlot *live_change(PvaReport *a, PvaReport *b) {
  return pva_ask_aligned_difference(question_of(a, b, PVA_QUERY(.flags = PVA_LIVE_ONE_SERIES)), pva_live_plot, NULL,
                                    NULL);
}

static gint64 area_of(const PvaPlot *plot) {
  gint64 area = 0;
  for (guint32 i = 0; i < plot->n_points; i++)
    area = pva_add(area, height_at(plot, i));
  return area;
}

static void test_itself_shows_no_change(gconstpointer source) {
  const char *folder = folder_of(source);
  if (!folder)
    return;
  PvaReport *a = test_open(folder);
  PvaReport *b = test_open(folder);
  for (guint t = 0; t < count_tables(a); t++) {
    g_autoptr(PvaTable) table = compare_tables(tables[t], a, b);
    g_assert_cmpuint(table->n_rows, >, 0);
    for (guint row = 0; row < table->n_rows; row++)
      g_assert_false(table->rows[row].marked);
  }
  g_autoptr(PvaPlot) memory = memory_change(a, b);
  g_autoptr(PvaPlot) live = live_change(a, b);
  g_assert_cmpuint(live->n_points, ==, pva_report_liveness(a, NULL)->n_steps);
  for (guint32 i = 0; i < memory->n_points; i++)
    g_assert_cmpint(pva_add(height_at(memory, i), 0), ==, 0);
  for (guint32 i = 0; i < live->n_points; i++)
    g_assert_cmpint(pva_add(height_at(live, i), 0), ==, 0);
}

static int ascending(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

static GArray *sorted_changes(const PvaTable *table, int sign) {
  GArray *changes = g_array_new(FALSE, FALSE, sizeof(gint64));
  for (guint row = 0; row < table->n_rows; row++)
    g_array_append_vals(changes, &(gint64){pva_multiply(test_table_number(table, row, "bytes_delta"), sign)}, 1);
  g_array_sort(changes, ascending);
  return changes;
}

static void test_swapping_negates(gconstpointer pair) {
  PvaReport *reports[2];
  if (!open_pair(pair, reports))
    return;
  for (guint t = 0; t < count_tables(reports[0]); t++) {
    g_autoptr(PvaTable) forth = compare_tables(tables[t], reports[0], reports[1]);
    g_autoptr(PvaTable) back = compare_tables(tables[t], reports[1], reports[0]);
    g_autoptr(GArray) changes = sorted_changes(forth, 1);
    g_autoptr(GArray) negated = sorted_changes(back, -1);
    g_assert_cmpmem(changes->data, changes->len * sizeof(gint64), negated->data, negated->len * sizeof(gint64));
    const PvaQuery *query = PVA_QUERY(.tiles = one_id(0), .mode = PVA_NOT_ALWAYS_LIVE);
    g_assert_cmpint(column_sum(forth, "bytes_delta"), ==,
                    column_sum(table_of(tables[t], reports[1], query), "bytes") -
                        column_sum(table_of(tables[t], reports[0], query), "bytes"));
  }
  PvaPlot *(*const plots[])(PvaReport *, PvaReport *) = {memory_change, live_change};
  for (guint p = 0; p < G_N_ELEMENTS(plots); p++) {
    g_autoptr(PvaPlot) forth = plots[p](reports[0], reports[1]);
    g_autoptr(PvaPlot) back = plots[p](reports[1], reports[0]);
    g_assert_cmpint(area_of(forth), !=, 0);
    g_assert_cmpint(area_of(forth), ==, -area_of(back));
  }
}

static void test_inserted_layer(void) {
  PvaReport *a = test_open(test_synthetic(BASE));
  PvaReport *b = test_open(test_synthetic(BASE " insert-layer=1"));
  g_autoptr(PvaTable) tensors = pva_ask_matched_table(question_of(a, b, NULL), pva_tensor_table, NULL, NULL);
  guint n_added = 0;
  for (guint row = 0; row < tensors->n_rows; row++) {
    const char *name = test_table_text(tensors, row, "name");
    if (g_str_has_prefix(name, "layer_"))
      g_assert_false(tensors->rows[row].marked);
    if (g_str_has_prefix(name, "adapter"))
      g_assert_cmpint(test_table_number(tensors, row, "bytes_a"), ==, PVA_MISSING);
    n_added += g_str_has_prefix(name, "adapter");
  }
  g_assert_cmpuint(n_added, >, 0);

  g_autoptr(PvaTable) steps = pva_ask_aligned_steps(question_of(a, b, NULL), pva_live_steps_table, NULL, NULL);
  g_assert_cmpuint(steps->n_rows, ==, pva_report_liveness(b, NULL)->n_steps);
  for (guint row = 0; row < steps->n_rows; row++) {
    const char *name = test_table_text(steps, row, "name");
    gboolean is_new = test_table_number(steps, row, "step_a") == PVA_MISSING;
    if (strstr(name, "adapter") || strstr(name, "layer_"))
      g_assert_cmpint(is_new, ==, strstr(name, "adapter") != NULL);
  }

  const char *late = "layer_2/attention/scores";
  g_assert_cmpuint(tensor_named(a, late), !=, tensor_named(b, late));
  g_assert_cmpuint(pva_counterpart(a, PVA_LINK(TENSOR, tensor_named(a, late)), b).id, ==, tensor_named(b, late));
}

static void test_one_variable_in_both(void) {
  PvaReport *a = test_open(test_synthetic(BASE));
  PvaReport *b = test_open(test_synthetic(BASE " precision=float"));
  PvaLink link = PVA_LINK(TENSOR, tensor_named(a, "embedding/table"));
  g_autoptr(PvaFacts) whole =
      pva_ask_matched_facts(question_of(a, b, PVA_QUERY(.subject = link)), pva_subject_facts, NULL, NULL);
  g_assert_cmpint(fact_named(whole, "On all tiles")->other.number, ==,
                  2 * fact_named(whole, "On all tiles")->value.number);
  g_assert_true(pva_subject_locate(a, &link, NULL));
  g_autoptr(PvaFacts) piece =
      pva_ask_matched_facts(question_of(a, b, PVA_QUERY(.subject = link)), pva_subject_facts, NULL, NULL);
  g_assert_cmpint(fact_named(piece, "Size")->other.number, >, fact_named(piece, "Size")->value.number);
  g_assert_cmpint(fact_named(piece, "Address")->other.number, >=, 0x4c000);
}

static void test_different_machines(void) {
  const char *small = test_synthetic("ipus=1 tiles=16 arch=ipu1");
  const char *large = test_synthetic("ipus=2 tiles=32");
  PvaReport *a = test_open(small);
  PvaReport *b = test_open(large);
  const char *sql = "SELECT total_including_gaps FROM memory_by_tile WHERE tile = 3";
  gint64 change = test_sql_number(profile_in(large), "%s", sql) - test_sql_number(profile_in(small), "%s", sql);
  g_autoptr(PvaPlot) plot = memory_change(a, b);
  g_assert_cmpuint(plot->n_points, ==, 64);
  g_assert_cmpint(height_at(plot, 3), ==, change);
  g_assert_cmpint(height_at(plot, 16), ==, PVA_MISSING);
  g_autoptr(PvaPlot) both = pva_ask_overlaid(question_of(a, b, NULL), pva_usage_plot, NULL, NULL);
  g_assert_cmpuint(both->limits->len, ==, 2);
  g_autoptr(PvaTileMap) map =
      pva_tile_map_new(question_of(a, b, PVA_QUERY(.mode = PVA_MEMORY_TOTAL_WITH_GAPS)), TRUE, NULL);
  g_assert_cmpint(map->layers[0].values[3], ==, change);
  g_assert_cmpint(map->layers[0].values[40], ==, PVA_MISSING);

  g_autoptr(PvaTable) only_b =
      pva_ask_matched_table(question_of(a, b, PVA_QUERY(.tiles = one_id(40))), pva_variable_table, NULL, NULL);
  assert_contains(only_b->note, "Tile 40 is not in this report");
  g_assert_cmpint(test_table_number(only_b, 0, "bytes_delta"), ==, PVA_MISSING);
}

static void test_two_archives(void) {
  const char *folders[] = {test_synthetic(BASE " archive=1"), test_synthetic(BASE " archive=1 batch=8")};
  PvaReport *a = test_open(archive_alone(folders[0]));
  PvaReport *b = test_open(archive_alone(folders[1]));
  g_autoptr(PvaPlot) of_archives = memory_change(a, b);
  g_autoptr(PvaPlot) of_profiles = memory_change(test_open(folders[0]), test_open(folders[1]));
  g_assert_cmpint(area_of(of_archives), >, 0);
  g_assert_cmpint(area_of(of_archives), ==, area_of(of_profiles));
  g_autoptr(PvaTable) sections = compare_tables(pva_variable_table, a, b);
  g_assert_cmpint(column_sum(sections, "bytes_delta"), >, 0);

  g_autoptr(PvaPlot) live = pva_ask_aligned(question_of(a, test_open(folders[1]), NULL), pva_live_plot, NULL, NULL);
  assert_contains(live->note, "autoReport.all");
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  add_for_each("/compare/itself-shows-no-change", test_itself_shows_no_change,
               (const char *[]){"ipu/qr", "xla/transformer", BASE, NULL});
  add_for_each("/compare/swapping-negates", test_swapping_negates,
               (const char *[]){"ipu/pi-earlier+ipu/pi", "xla/transformer+xla/transformer-remat",
                                BASE "+" BASE " insert-layer=0 batch=8", NULL});
  g_test_add_func("/compare/inserted-layer", test_inserted_layer);
  g_test_add_func("/compare/one-variable-in-both", test_one_variable_in_both);
  g_test_add_func("/compare/different-machines", test_different_machines);
  g_test_add_func("/compare/two-archives", test_two_archives);
  return g_test_run();
}
