/* Figures, labels and colours can be read, and mean the same everywhere. */
#include <math.h>

#include "pva/analysis/insights/verdict.h"
#include "pva/analysis/memory/category-inks.h"
#include "pva/analysis/memory/numbered-rows.h"
#include "pva/analysis/memory/variable-spread.h"
#include "pva/base/table-text.h"
#include "pva/model/categories.h"
#include "support/support.h"
#include "widgets/paint/canvas.h"
#include "widgets/paint/table/column-geometry.h"
#include "widgets/paint/trace/time-axis.h"

static void test_tables_follow_the_units(void) {
  static const PvaColumn columns[] = {{"bytes", "Bytes", PVA_UNIT_BYTES},
                                      {"delta", "Change", PVA_UNIT_BYTES, PVA_COLUMN_DELTA}};
  static const char *const expected[][2] = {[PVA_BYTES_BINARY] = {"2.47 GiB", "+1.50 KiB"},
                                            [PVA_BYTES_DECIMAL] = {"2.65 GB", "+1.54 kB"},
                                            [PVA_BYTES_EXACT] = {"2,647,497,380 B", "+1,536 B"}};
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  g_autoptr(GString) terminal = g_string_new("");
  PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_NUMBER(2647497380), PVA_NUMBER(1536));
  for (guint style = G_N_ELEMENTS(expected); style-- > 0;) {
    pva_set_byte_style(style);
    for (guint c = 0; c < 2; c++)
      g_assert_cmpstr(pva_table_format(table, 0, c, &(PvaText){0}), ==, expected[style][c]);
    g_assert_cmpstr(pva_signed(PVA_UNIT_BYTES, 1536).text, ==, expected[style][1]);
  }
  pva_table_write_plain(table, 0, terminal);
  assert_contains(terminal->str, "2,647,497,380 B");
}

static void test_an_axis_has_one_unit(void) {
  static const struct {
    PvaUnit unit;
    double first, step;
    const char *labels;
  } axes[] = {
      {PVA_UNIT_CYCLES, 17614000, 100, "17,614,000|17,614,100|17,614,200|"},
      {PVA_UNIT_CYCLES, 17600000, 20000, "17,600 k|17,620 k|17,640 k|"},
      {PVA_UNIT_CYCLES, 16900000, 100000, "16.9 M|17.0 M|17.1 M|"},
      {PVA_UNIT_CYCLES, 500000, 500000, "0.5 M|1.0 M|1.5 M|"},
      {PVA_UNIT_COUNT, -2e6, 2e6, "−2 M|0|2 M|"},
      {PVA_UNIT_COUNT, -400000, 200000, "−0.4 M|−0.2 M|0|"},
      {PVA_UNIT_BYTES, 524288, 524288, "512 KiB|1,024 KiB|1,536 KiB|"},
      {PVA_UNIT_NANOSECONDS, 999950000, 50000, "999,950 µs|1,000,000 µs|1,000,050 µs|"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(axes); i++) {
    g_autoptr(GString) labels = g_string_new("");
    for (guint n = 0; n < 3; n++)
      g_string_append_printf(labels, "%s|",
                             pva_tick(axes[i].unit, axes[i].first + n * axes[i].step, axes[i].step).text);
    g_assert_cmpstr(labels->str, ==, axes[i].labels);
  }
}

/* What is drawn, without the ellipsis' own characters. */
static char *visible_text(PangoLayout *layout) {
  GString *text = g_string_new("");
  for (GSList *run = pango_layout_get_line_readonly(layout, 0)->runs; run; run = run->next) {
    const PangoItem *item = ((PangoGlyphItem *)run->data)->item;
    if (item->analysis.flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS)
      g_string_append(text, "…");
    else
      g_string_append_len(text, pango_layout_get_text(layout) + item->offset, item->length);
  }
  return g_string_free(text, FALSE);
}

static void test_no_number_is_cut(void) {
  const char *whole = "layer_12 [24576, 1024] of 1,471.25";
  const char *const numbers[] = {"12", "24576", "1024", "1,471.25", NULL};
  TsTheme theme = ts_theme_make(FALSE, FALSE);
  g_auto(TsCanvas) canvas = ts_canvas_make(NULL, &theme);
  g_autoptr(GRegex) number = g_regex_new("\\d+([.,]\\d+)*", 0, 0, NULL);
  guint n_shortened = 0;
  for (int width = 20; width < 300; width++) {
    g_autoptr(GMatchInfo) match = NULL;
    ts_layout_set_text(canvas.layout, whole, 100, FALSE);
    ts_layout_shorten(canvas.layout, width, width % 2 ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE);
    g_autofree char *shown = visible_text(canvas.layout);
    n_shortened += strstr(shown, "…") != NULL;
    for (g_regex_match(number, shown, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
      g_autofree char *digits = g_match_info_fetch(match, 0);
      if (!g_strv_contains(numbers, digits))
        g_test_fail_printf("“%s” at %d pixels", shown, width);
    }
  }
  g_assert_cmpuint(n_shortened, >, 100);
}

static void test_a_shape_keeps_its_width(void) {
  static const PvaColumn columns[] = {{"name", "Name", PVA_UNIT_TEXT, PVA_COLUMN_WIDE},
                                      {"shape", "Shape", PVA_UNIT_TEXT},
                                      {"scope", "Scope", PVA_UNIT_TEXT}};
  const char *words = "a name so long that it has to give way to the figures beside it";
  TsTheme theme = ts_theme_make(FALSE, FALSE);
  g_auto(TsCanvas) canvas = ts_canvas_make(NULL, &theme);
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  PVA_TABLE_ADD(table, PVA_NO_LINK, 0, PVA_TEXT(words), PVA_TEXT("[8, 24576, 1024]"), PVA_TEXT(words));
  g_autoptr(PvaTableOrder) order = pva_table_order_new(table, &(PvaTableView){0});
  g_autoptr(GArray) places = ts_column_geometries_new();
  ts_column_geometries_match(places, table);
  ts_column_geometries_fit(places, order, PVA_NONE, canvas.layout);
  g_assert_cmpint(ts_column_geometries_arrange(places, table, 480), <=, 480);
  g_assert_cmpint(ts_column_geometry(places, 1)->width, >=,
                  ts_text_width(canvas.layout, "[8, 24576, 1024]", FALSE) + 2 * TS_CELL_PADDING);
}

/* Where the steps' labels lie, a fold only pales what is below it. */
static void test_a_fold_draws_no_line_over_labels(void) {
  enum { SIDE = 400 };
  TsTheme theme = ts_theme_make(FALSE, FALSE);
  g_autoptr(GArray) one = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(PvaFold)), &(PvaFold){100, 900, 100}, 1);
  TsTimeAxis axis = {PVA_UNIT_CYCLES, &(PvaFolds){one, 60}, 0, 2000};
  TsFrame frame = {&theme, SIDE, SIDE, {0, 0, SIDE, SIDE}, {0, SIDE, 0, 1}};
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, SIDE, SIDE);
  cairo_t *cr = cairo_create(image);
  g_auto(TsCanvas) canvas = ts_canvas_make(cr, &theme);
  ts_canvas_fill(&canvas, frame.area, ts_theme_ink(&theme, PVA_INK_COMPUTE));
  ts_paint_time_marks(&canvas, &frame, &axis, TRUE);
  cairo_destroy(cr);
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(image);
  g_assert_cmphex(pixels[130], !=, pixels[0]);
  for (gsize y = 0; y < SIDE / 2; y++)
    for (gsize x = 100; x < 160; x++)
      g_assert_cmphex(pixels[y * SIDE + x], ==, pixels[130]);
  cairo_surface_destroy(image);
}

static double distance(const TsTheme *theme, PvaInk first, PvaInk second) {
  TsColor a = ts_theme_ink(theme, first);
  TsColor b = ts_theme_ink(theme, second);
  return hypot(hypot(a.red - b.red, a.green - b.green), a.blue - b.blue);
}

static void test_the_phases_of_a_copy_differ(void) {
  for (int is_dark = 0; is_dark < 2; is_dark++) {
    TsTheme theme = ts_theme_make(is_dark, FALSE);
    g_assert_cmpfloat(distance(&theme, PVA_INK_STREAM_BEGIN, PVA_INK_STREAM_END), >, 0.5);
    g_assert_cmpfloat(distance(&theme, PVA_INK_STREAM_BEGIN, PVA_INK_STREAM_HOST), >, 0.3);
    g_assert_cmpfloat(distance(&theme, PVA_INK_STREAM_END, PVA_INK_STREAM_HOST), >, 0.3);
  }
}

static void test_a_category_has_one_colour(void) {
  const char *path = test_sample("ipu/qr");
  if (!path)
    return;
  PvaReport *report = test_open(path);
  const PvaCategories *categories = pva_report_categories(report, NULL);
  for (guint a = 0; a < categories->n_categories; a++)
    for (guint b = 0; b < a; b++)
      if (pva_category_sum(&categories->categories[a], NULL) > 0 &&
          pva_category_sum(&categories->categories[b], NULL) > 0)
        g_assert_cmpuint(pva_category_ink(report, a), !=, pva_category_ink(report, b));
  const PvaStory *story = &pva_report_verdict(report, NULL)->story;
  guint n_categories = 0;
  for (guint i = 0; i < story->shares->len; i++) {
    guint32 category = pva_categories_find(categories, pva_story_share(story, i)->name);
    n_categories += category != PVA_NONE;
    if (category != PVA_NONE)
      g_assert_cmpuint(pva_story_share(story, i)->ink, ==, pva_category_ink(report, category));
    for (guint earlier = 0; earlier < i; earlier++)
      g_assert_cmpuint(pva_story_share(story, earlier)->ink, !=, pva_story_share(story, i)->ink);
  }
  g_assert_cmpuint(n_categories, >, 1);
  g_autoptr(PvaPlot) spread = pva_spread_plot(report, PVA_QUERY(.text = "vertexCode"), NULL, NULL);
  g_assert_cmpuint(pva_plot_series(spread, 0)->ink, ==,
                   pva_category_ink(report, pva_categories_find(categories, "vertexCode")));
}

static void test_numbered_rows_fold(void) {
  const char *path = test_sample("ipu/pi");
  if (!path)
    return;
  PvaReport *report = test_open(path);
  g_autoptr(PvaQuestion) question = pva_question_new(report, NULL, NULL, NULL);
  g_autoptr(PvaTable) table = pva_ask_folded_table(question, pva_spread_candidates, NULL, NULL);
  g_autofree guint8 *folded = pva_table_first_folds(table);
  g_autoptr(PvaTableOrder) order = pva_table_order_new(table, &(PvaTableView){.folded = folded});
  guint row = test_table_row(table, "broadcastProgramId#… (1,471)");
  g_assert_cmpuint(order->n_rows, <, 40);
  g_assert_cmpint(test_table_number(table, row, "bytes"), ==, 1471L * 4);
  g_autoptr(GArray) rows = g_array_append_val(g_array_new(FALSE, FALSE, sizeof(guint)), row);
  pva_spread_choose(question, table, rows);
  g_autoptr(PvaPlot) plot = pva_question_plot(question, pva_spread_plot, NULL, NULL);
  g_assert_cmpint(pva_id_set_sum(NULL, pva_plot_series(plot, 0)->values, plot->n_points), ==, 1471L * 4);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/legibility/units", test_tables_follow_the_units);
  g_test_add_func("/legibility/axes", test_an_axis_has_one_unit);
  g_test_add_func("/legibility/numbers", test_no_number_is_cut);
  g_test_add_func("/legibility/shapes", test_a_shape_keeps_its_width);
  g_test_add_func("/legibility/folds", test_a_fold_draws_no_line_over_labels);
  g_test_add_func("/legibility/copy-phases", test_the_phases_of_a_copy_differ);
  g_test_add_func("/legibility/categories", test_a_category_has_one_colour);
  g_test_add_func("/legibility/numbered-rows", test_numbered_rows_fold);
  return g_test_run();
}
