/* The two pages as pictures, and how a table's columns share its width. */
#include "pages/pages.h"
#include "support/support.h"
#include "widgets/paint/figure.h"
#include "widgets/paint/table/column-geometry.h"

static void assert_vector_pictures(const char *a, const char *b, guint n_expected) {
  const TsPage *const pages[] = {&ts_program_page, &ts_operations_page};
  g_autoptr(PvaQuestion) question = pva_question_new(test_open(a), NULL, b ? test_open(b) : NULL, NULL);
  TsTheme theme = ts_theme_make(FALSE, FALSE);
  for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
    g_autoptr(GPtrArray) pictures = ts_page_charts(pages[i], question, NULL);
    g_assert_cmpuint(pictures->len, ==, n_expected);
    TsPanel panel = {pictures->pdata[0], NULL, ts_figure_natural_height(pictures->pdata[0], &theme, 1000, 300)};
    g_autoptr(GBytes) svg = ts_figure_render(&(TsFigure){&theme, NULL, 1000, 1, &panel, 1}, TS_FIGURE_SVG, NULL);
    g_autofree char *text = g_strndup(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
    g_auto(GStrv) glyphs = g_strsplit(text, "<use ", -1);
    g_assert_cmpuint(g_strv_length(glyphs), >, 200);
    g_assert_null(strstr(text, "<image"));
  }
}

static void test_pages_are_vector_pictures(void) {
  const char *path = test_synthetic("tiles=8 layers=2 width=64");
  assert_vector_pictures(path, NULL, 2);
  assert_vector_pictures(path, test_synthetic("tiles=8 layers=3 width=64"), 2);
  assert_vector_pictures(TESTS_DIR "/xla/loop", NULL, 1);
}

static void test_names_give_way_and_figures_do_not(void) {
  static const PvaColumn columns[] = {{"name", "Name", PVA_UNIT_TEXT, PVA_COLUMN_WIDE}, {"n", "N", PVA_UNIT_COUNT}};
  g_autoptr(PvaTable) table = pva_table_new(columns, G_N_ELEMENTS(columns));
  g_autoptr(GArray) places = ts_column_geometries_new();
  ts_column_geometries_match(places, table);
  TsColumnGeometry *name = ts_column_geometry(places, 0);
  TsColumnGeometry *figure = ts_column_geometry(places, 1);
  name->natural = 400;
  name->least = 150;
  name->squeezed = 120;
  figure->natural = figure->least = figure->squeezed = 100;
  /* Where even a squeezed name leaves no room for the figure, that starts at the edge. */
  static const int cases[][3] = {{900, 900, 800}, {300, 300, 200}, {230, 230, 130}, {200, 300, 200}, {100, 220, 120}};
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_assert_cmpint(ts_column_geometries_arrange(places, table, cases[i][0]), ==, cases[i][1]);
    g_assert_cmpint(figure->x, ==, cases[i][2]);
    g_assert_cmpint(figure->width, ==, 100);
  }
  name->chosen = 60;
  g_assert_cmpint(ts_column_geometries_arrange(places, table, 900), ==, 160);
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/pictures/vector", test_pages_are_vector_pictures);
  g_test_add_func("/pictures/widths", test_names_give_way_and_figures_do_not);
  return g_test_run();
}
