/* tilescope-cli export. */
#include <cairo.h>
#include <glib/gstdio.h>
#include <json.h>
#include <signal.h>
#include <sys/resource.h>

#include "support/support.h"

static const char *const pages[] = {"summary", "insights",   "memory", "tile-map", "liveness",
                                    "program", "operations", "graph",  "trace"};

static const char *exported(const char *name, const char *page, const char *report, const char *other) {
  const char *path = test_path(test_folder(), name);
  TestRun run = test_cli("export", "--page", page, "-o", path, report, other, NULL);
  if (run.status != 0)
    g_error("%s as %s: %s", page, name, run.err);
  return path;
}

static void test_every_page_is_vector(gconstpointer compares) {
  const char *report = test_synthetic("");
  const char *other = compares ? test_synthetic("insert-layer=1") : NULL;
  for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
    const char *svg = test_read(exported("page.svg", pages[i], report, other));
    assert_contains(svg, "<path");
    if (strstr(svg, "<image"))
      g_test_fail_printf("%s holds pixels", pages[i]);
  }
}

static void test_every_page_has_a_table(gconstpointer compares) {
  const char *report = test_synthetic("");
  const char *other = compares ? test_synthetic("insert-layer=1") : NULL;
  for (guint i = 0; i < G_N_ELEMENTS(pages); i++)
    assert_contains(test_read(exported("page.csv", pages[i], report, other)), ",");
}

static char *words_in_pdf(const char *page, const char *report) {
  const char *argv[] = {"pdftotext", exported("page.pdf", page, report, NULL), "-", NULL};
  char *text = NULL;
  g_assert_true(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL, NULL, NULL));
  return text;
}

static void test_pdf_holds_its_words(void) {
  g_autofree char *text = words_in_pdf("memory", test_synthetic(""));
  assert_contains(text, "KiB");
  assert_contains(text, "(synthetic)");
}

/* Insights is a chart, and the program tree a table. */
static void test_controls_in_a_name_stay_inert(void) {
  const char *report = test_synthetic("");
  test_sql_run(test_path(report, "profile.pop"),
               "UPDATE unlowered_vars SET name = 'a' || char(155, 120, 8238) || 'z' || id;"
               "UPDATE programs SET name = 'a' || char(155, 120, 8238) || 'z'");
  for (const char *const *page = (const char *[]){"insights", "program", NULL}; *page; page++) {
    g_autofree char *text = words_in_pdf(*page, report);
    assert_contains(text, "a\\x9bx\\u202ez");
  }
}

static void assert_png_size(const char *path, int width, int height) {
  cairo_surface_t *picture = cairo_image_surface_create_from_png(path);
  g_assert_cmpint(cairo_image_surface_get_width(picture), ==, width);
  g_assert_cmpint(cairo_image_surface_get_height(picture), ==, height);
  cairo_surface_destroy(picture);
}

static void test_size_scale_and_theme(void) {
  const char *path = test_path(test_folder(), "liveness.png");
  TestRun run = test_cli("export", test_synthetic(""), "--page", "liveness", "-o", path, "--size", "700x450", "--scale",
                         "2", "--dark", NULL);
  g_assert_cmpint(run.status, ==, 0);
  assert_png_size(path, 1400, 900);
  cairo_surface_t *picture = cairo_image_surface_create_from_png(path);
  g_assert_cmpint(cairo_image_surface_get_data(picture)[1], <, 80);
  cairo_surface_destroy(picture);
}

static const char *exported_small(const char *name, const char *page, const char *report) {
  const char *path = test_path(test_folder(), name);
  TestRun run = test_cli("export", report, report, "--page", page, "-o", path, "--size", "330x200", NULL);
  g_assert_cmpint(run.status, ==, 0);
  return path;
}

static void test_a_size_that_is_too_small_is_kept(void) {
  const char *report = test_synthetic("layers=1 tiles=16");
  for (guint i = 0; i < G_N_ELEMENTS(pages); i++)
    assert_png_size(exported_small("page.png", pages[i], report), 330, 200);
  assert_contains(test_read(exported_small("page.svg", "trace", report)), "width=\"330px\" height=\"200px\"");
  const char *argv[] = {"pdfinfo", exported_small("page.pdf", "trace", report), NULL};
  g_autofree char *text = NULL;
  g_assert_true(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL, NULL, NULL));
  assert_contains(text, "330 x 200 pts");
}

static void test_table_holds_the_reports_figures(void) {
  const char *report = test_sample("ipu/integrals");
  if (!report)
    return;
  json_object *rows = json_object_from_file(exported("tiles.json", "memory", report, NULL));
  g_assert_cmpint(test_json_number(rows, "/0/bytes"), ==, 4308);
  g_assert_cmpint(test_json_number(rows, "/0/bytes_with_gaps"), ==, 32772);
  json_object_put(rows);
}

static void test_names_stay_text(void) {
  const char *report = test_synthetic("");
  const char *csv = test_path(test_folder(), "app.csv");
  test_write(report, "app.json", "{\"=SUM(A1)\": \"<b>\\\"x\\\", y</b>\"}", -1);
  g_assert_cmpint(test_cli("export", report, "--page", "summary", "--table", "app", "-o", csv, NULL).status, ==, 0);
  assert_contains(test_read(csv), "'=SUM(A1)");
  assert_contains(test_read(csv), "\"<b>\"\"x\"\", y</b>\"");
}

/* A limit on the size of files stands in for a full disk, and holds for root too. */
static void test_failed_write_keeps_the_old_file(void) {
  const char *report = test_synthetic("");
  const char *folder = test_folder();
  const char *path = test_write(folder, "trace.json", "old", -1);
  struct rlimit usual;
  g_assert_cmpint(getrlimit(RLIMIT_FSIZE, &usual), ==, 0);
  signal(SIGXFSZ, SIG_IGN);
  g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max}), ==, 0);
  TestRun run = test_cli("export", report, "--page", "trace", "-o", path, NULL);
  setrlimit(RLIMIT_FSIZE, &usual);
  g_assert_cmpint(run.status, ==, 2);
  assert_contains(run.err, path);
  assert_contains(run.err, "too large");
  g_assert_cmpstr(test_read(path), ==, "old");
  g_unlink(path);
  g_assert_cmpint(g_rmdir(folder), ==, 0);
}

static void test_report_is_not_overwritten(void) {
  const char *report = test_synthetic("");
  const char *path = test_write(report, "app.json", "{}", -1);
  TestRun run = test_cli("export", report, "--page", "summary", "-o", path, NULL);
  g_assert_cmpint(run.status, ==, 2);
  g_assert_cmpstr(test_read(path), ==, "{}");
}

static void test_bad_usage(void) {
  const char *report = test_synthetic("");
  const char *path = test_path(test_folder(), "out.png");
  assert_contains(test_cli("export", report, "-o", path, NULL).err, "tile-map");
  assert_contains(test_cli("export", report, "--page", "memory", NULL).err, ".svg");
  assert_contains(test_cli("export", report, "--page", "memory", "--table", "x", "-o", path, NULL).err, "vertices");
  assert_contains(test_cli("export", report, "--page", "memory", "--size", "9", "-o", path, NULL).err, "1440x900");
  g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_data_func("/export/every-page-is-vector/one", NULL, test_every_page_is_vector);
  g_test_add_data_func("/export/every-page-is-vector/two", "", test_every_page_is_vector);
  g_test_add_data_func("/export/every-page-has-a-table/one", NULL, test_every_page_has_a_table);
  g_test_add_data_func("/export/every-page-has-a-table/two", "", test_every_page_has_a_table);
  g_test_add_func("/export/pdf-holds-its-words", test_pdf_holds_its_words);
  g_test_add_func("/export/controls-in-a-name-stay-inert", test_controls_in_a_name_stay_inert);
  g_test_add_func("/export/size-scale-and-theme", test_size_scale_and_theme);
  g_test_add_func("/export/table-holds-the-reports-figures", test_table_holds_the_reports_figures);
  g_test_add_func("/export/names-stay-text", test_names_stay_text);
  g_test_add_func("/export/failed-write-keeps-the-old-file", test_failed_write_keeps_the_old_file);
  g_test_add_func("/export/report-is-not-overwritten", test_report_is_not_overwritten);
  g_test_add_func("/export/bad-usage", test_bad_usage);
  g_test_add_func("/export/a-size-that-is-too-small-is-kept", test_a_size_that_is_too_small_is_kept);
  return g_test_run();
}
