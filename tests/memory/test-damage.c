/* Every answer and picture of these pages, from a profile with one thing wrong. */
#include "checks.h"
#include "pages/pages.h"
#include "pva/analysis/memory/aligned-steps.h"
#include "pva/analysis/memory/code.h"
#include "pva/analysis/memory/compare.h"
#include "pva/analysis/memory/item-details.h"
#include "pva/analysis/memory/live-curves.h"
#include "pva/analysis/memory/live-focus.h"
#include "pva/analysis/memory/live-step.h"
#include "pva/analysis/memory/tile-map.h"
#include "pva/analysis/memory/usage.h"
#include "pva/analysis/memory/variable-spread.h"
#include "pva/analysis/memory/variable-tables.h"
#include "pva/model/tensors.h"
#include "widgets/paint/painter.h"

/* The last two say whether the totals per tile, and the whole model's curve, are still to be had. */
static const struct {
  const char *sql;
  gboolean has_totals;
  gboolean has_curve;
} damages[] = {
    {"DROP TABLE memory_by_tile", FALSE, TRUE},
    {"DROP TABLE memory_by_category", TRUE, TRUE},
    {"DROP TABLE var_categories", TRUE, TRUE},
    {"DROP TABLE vars_info", TRUE, TRUE},
    {"DROP TABLE unlowered_vars", TRUE, TRUE},
    {"DROP TABLE var_bytes_by_eq_class", TRUE, TRUE},
    {"DROP TABLE programs", TRUE, TRUE},
    {"DROP TABLE compute_sets", TRUE, TRUE},
    {"DELETE FROM depth_first_steps", TRUE, FALSE},
    {"DELETE FROM memory_by_tile WHERE tile % 2", TRUE, TRUE},
    {"UPDATE memory_by_tile SET total = 'many', total_including_gaps = 1 << 49 WHERE tile = 1", TRUE, TRUE},
    {"UPDATE vars_info SET category = 999, equivalence_class = 1 << 30, unlowered_var_id = 1 << 30", TRUE, TRUE},
    {"UPDATE vars_info SET size_bytes = (1 << 49) * (var_id % 2), offset = (1 << 49) * (var_id % 3 = 0)", TRUE, TRUE},
    {"UPDATE vars_info SET name_suffix = CAST(x'ff23c3' AS TEXT), element_constraints = x'7f7f'", TRUE, TRUE},
    {"UPDATE var_bytes_by_eq_class SET bytes = (1 << 50) - 1", TRUE, TRUE},
    {"UPDATE eq_class_step SET step_id_to = 1 << 31", TRUE, TRUE},
    {"UPDATE depth_first_steps SET program_id = 1 << 30, parent_step_id = id WHERE id % 2", TRUE, TRUE},
    {"UPDATE memory_by_vertex_type SET code_bytes = x'0102'", TRUE, TRUE},
    {"UPDATE unlowered_vars SET name = ''", TRUE, TRUE},
};

/* Whether there was an answer. Without one, there must be a reason. */
static gboolean check(gpointer answer, GDestroyNotify release, GError **error) {
  g_assert_true((answer == NULL) == (*error != NULL));
  g_clear_error(error);
  if (answer)
    release(answer);
  return answer != NULL;
}

static void ask_about_places(const PvaQuestion *question) {
  static const PvaTableFunc tables[] = {pva_variable_table, pva_tensor_table,    pva_live_variables,
                                        pva_vertex_memory,  pva_exchange_memory, pva_compute_set_memory};
  GError *error = NULL;
  for (guint i = 0; i < G_N_ELEMENTS(tables); i++)
    check(pva_ask_matched_table(question, tables[i], NULL, &error), (GDestroyNotify)pva_table_unref, &error);
  check(pva_question_table(question, pva_usage_details, NULL, &error), (GDestroyNotify)pva_table_unref, &error);
  check(pva_question_table(question, pva_usage_table, NULL, &error), (GDestroyNotify)pva_table_unref, &error);
  check(pva_ask_aligned_steps(question, pva_live_steps_table, NULL, &error), (GDestroyNotify)pva_table_unref, &error);
  check(pva_question_facts(question, pva_live_step_facts, NULL, &error), (GDestroyNotify)pva_facts_unref, &error);
  check(pva_ask_difference(question, pva_usage_plot, NULL, &error), (GDestroyNotify)pva_plot_unref, &error);
}

static void ask_about(PvaReport *report, PvaReport *other, PvaLink link) {
  GError *error = NULL;
  const PvaQuestion *question = question_of(
      report, other, PVA_QUERY(.subject = link, .ids = one_id(link.id), .mode = PVA_TILE_MAP_SUBJECT, .text = "title"));
  check(pva_ask_matched_facts(question, pva_subject_facts, NULL, &error), (GDestroyNotify)pva_facts_unref, &error);
  check(pva_tile_map_new(question, TRUE, &error), (GDestroyNotify)pva_tile_map_free, &error);
  check(pva_live_focus_new(question, &error), (GDestroyNotify)pva_live_focus_free, &error);
  check(pva_spread_plot(report, PVA_QUERY(.ids = one_id(link.id), .flags = PVA_USAGE_AT_ADDRESSES), NULL, &error),
        (GDestroyNotify)pva_plot_unref, &error);
  if (pva_subject_locate(report, &link, NULL))
    check(pva_interference_table(report, PVA_QUERY(.subject = link), NULL, &error), (GDestroyNotify)pva_table_unref,
          &error);
}

static gboolean paint_all(const TsPage *page, const PvaQuestion *question) {
  GError *error = NULL;
  GPtrArray *pictures = ts_page_charts(page, question, &error);
  TsTheme theme = ts_theme_make(FALSE, FALSE);
  for (guint i = 0; pictures && i < pictures->len; i++) {
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 400, 200);
    cairo_t *cr = cairo_create(image);
    TsFrame frame = ts_painter_frame(pictures->pdata[i], &theme, 400, 200, NULL);
    ts_painter_paint(pictures->pdata[i], cr, &frame);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_destroy(image);
  }
  return check(pictures, (GDestroyNotify)g_ptr_array_unref, &error);
}

static void test_costs_only_what_needs_it(void) {
  static const PvaLinkKind kinds[] = {PVA_LINK_CATEGORY,    PVA_LINK_TENSOR,      PVA_LINK_VARIABLE,
                                      PVA_LINK_COMPUTE_SET, PVA_LINK_VERTEX_TYPE, PVA_LINK_PROGRAM};
  const char *folder = test_synthetic("tiles=4 layers=2 execution=0");
  PvaReport *sound = test_open(folder);
  for (guint d = 0; d < G_N_ELEMENTS(damages); d++) {
    g_test_message("%s", damages[d].sql);
    const char *copy = test_copy(profile_in(folder), test_folder(), "profile.pop");
    test_sql_run(copy, "%s", damages[d].sql);
    PvaReport *report = test_open(copy);
    for (guint n_others = 0; n_others < 2; n_others++) {
      PvaReport *other = n_others ? sound : NULL;
      ask_about_places(question_of(report, other, PVA_QUERY(.tiles = one_id(1), .mode = PVA_NOT_ALWAYS_LIVE)));
      ask_about_places(question_of(report, other, PVA_QUERY(.devices = ids_of("0-1"), .mode = PVA_ANY_LIVE)));
      for (guint k = 0; k < G_N_ELEMENTS(kinds); k++)
        ask_about(report, other, (PvaLink){kinds[k], 0, 3, kinds[k] == PVA_LINK_VARIABLE ? 0 : PVA_NONE});
      const PvaQuestion *tile = question_of(report, other, PVA_QUERY(.tiles = one_id(0)));
      g_assert_cmpint(paint_all(&ts_memory_page, tile), ==, other || damages[d].has_totals);
      g_assert_cmpint(paint_all(&ts_tile_map_page, tile), ==, other || damages[d].has_totals);
      g_assert_cmpint(paint_all(&ts_liveness_page, question_of(report, other, NULL)), ==,
                      other || damages[d].has_curve);
    }
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/damage/costs-only-what-needs-it", test_costs_only_what_needs_it);
  return g_test_run();
}
