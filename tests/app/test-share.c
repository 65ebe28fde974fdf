/* HTML and Markdown, from the command line and from the window, and text that can be selected. */
#include <json.h>
#include <md4c.h>

#include "app/window/screenshot.h"
#include "app/window/share.h"
#include "support/gui.h"

#define SMALL "tiles=16 layers=2"
/* Whatever could be markup in either language. */
#define NAME "<script>a</script> <img src=x> \"&amp;\" *b* _c_ [d](e) `f` | ~~g~~ @h #1 :i: https://j.invalid a|@k $l$"

/* `page` may be NULL, as may `other`. */
static const char *exported(const char *name, const char *page, const char *report, const char *other) {
  const char *path = test_path(test_folder(), name);
  TestRun run = page ? test_cli("export", "--page", page, "-o", path, report, other, NULL)
                     : test_cli("export", "-o", path, report, other, NULL);
  if (run.status != 0)
    g_error("%s as %s: %s", page, name, run.err);
  return test_read(path);
}

static void test_a_report_has_its_verdict_advice_charts_and_tables(void) {
  const char *report = test_synthetic("plant=uneven");
  test_write(report, "model.py", "the_text_of_the_file = 1\n", -1);
  struct json_object *advice =
      json_object_array_get_idx(json_object_object_get(test_cli_json("insights", report, NULL), "advice"), 0);
  const char *const files[] = {exported("a.html", NULL, report, NULL), exported("a.md", NULL, report, NULL)};
  for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
    assert_contains(files[i], "Does not fit");
    assert_contains(files[i], "(synthetic)");
    assert_contains(files[i], json_object_get_string(json_object_object_get(advice, "title")));
    assert_contains(files[i], json_object_get_string(json_object_object_get(advice, "change")));
    assert_contains(strstr(files[i], i ? "## Source" : ">Source</h2>"), "model.py:17");
    g_assert_null(strstr(files[i], "the_text_of_the_file"));
  }
  assert_contains(files[0], "alt=\"Memory per tile\" src=\"data:image/");
  g_assert_cmpuint(strlen(files[1]), <, 65536); /* the most that GitHub takes in a comment */
}

static void test_two_reports_lead_with_what_changed(void) {
  const char *text = exported("a.md", NULL, test_synthetic(SMALL), test_synthetic(SMALL " insert-layer=1"));
  g_assert_true(g_str_has_prefix(strstr(text, "\n## "), "\n## What Changed"));
  assert_contains(text, "adapter is only in B");
  assert_contains(text, "## Insights on B");
  const char *variables = strstr(text, "#### Variables");
  g_assert_true(strstr(variables, "adapter") < strstr(variables, "These changed most"));
}

static void test_every_page_can_be_written(gconstpointer compares) {
  const char *report = test_synthetic(SMALL);
  const char *other = compares ? test_synthetic(SMALL " insert-layer=1") : NULL;
  const char *whole = exported("a.html", NULL, report, other);
  for (guint i = 0; i < TS_N_PAGES; i++) {
    g_autofree char *heading = g_strdup_printf(">%s</h2>", ts_pages[i]->titles[compares && ts_pages[i]->titles[1]]);
    assert_contains(whole, heading);
    assert_contains(exported("a.html", ts_pages[i]->name, report, other), heading);
    assert_contains(exported("a.md", ts_pages[i]->name, report, other), "\n|---");
  }
}

static void test_every_format_can_be_written(void) {
  static const char *const cases[][2] = {
      {"ipu/qr", "firehose_ipu.cpp:92"},
      {"ipu/mmcv-cache", ">Summary</h2>"},
      {"xla/transformer", "make-xla-report.py:69"},
      {"tpu/vllm-trace", "linear.py:57"},
      {"pytorch/h100-bert", "modeling_bert.py:364"},
      {"gpu/v100-tensorflow", ">Trace</h2>"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases) && test_sample(cases[i][0]); i++)
    assert_contains(exported("a.html", NULL, test_sample(cases[i][0]), NULL), cases[i][1]);
}

static const char *report_with_markup(void) {
  const char *report = test_synthetic("plant=uneven");
  test_sql_run(test_path(report, "profile.pop"),
               "UPDATE unlowered_vars SET name = '%s'; UPDATE programs SET name = '%s'", NAME, NAME);
  return report;
}

static void test_names_stay_text_in_html(void) {
  const char *html = exported("a.html", NULL, report_with_markup(), NULL);
  assert_contains(html, "&lt;script&gt;a&lt;/script&gt; &lt;img src=x&gt; &quot;&amp;amp;&quot;");
  assert_contains(html, "default-src 'none'");
  g_assert_null(strstr(html, "<script"));
  g_assert_null(strstr(html, "<img src=x"));
  g_assert_false(g_regex_match_simple("src=\"(?!data:image/)|href=\"(?!#)|url\\(|@import", html, 0, 0));
}

typedef struct {
  GString *all;
  GString *outside_code;
} Rendered;

static int pass(MD_BLOCKTYPE type, void *detail, void *data) {
  g_assert_cmpint(type, !=, MD_BLOCK_HTML);
  return 0;
}

static int check_span(MD_SPANTYPE type, void *detail, void *data) {
  g_assert_cmpint(type, ==, MD_SPAN_CODE);
  return 0;
}

static int keep_text(MD_TEXTTYPE type, const char *text, MD_SIZE length, void *data) {
  Rendered *rendered = data;
  g_assert_cmpint(type, !=, MD_TEXT_HTML);
  g_string_append_len(rendered->all, text, length);
  g_string_append_len(rendered->outside_code, text, type == MD_TEXT_CODE ? 0 : length);
  return 0;
}

static void test_names_stay_text_in_markdown(void) {
  const char *text = exported("a.md", NULL, report_with_markup(), NULL);
  g_autoptr(GString) all = g_string_new("");
  g_autoptr(GString) outside_code = g_string_new("");
  MD_PARSER parser = {0, MD_DIALECT_GITHUB | MD_FLAG_LATEXMATHSPANS, pass, pass, check_span, check_span, keep_text};
  g_assert_cmpint(md_parse(text, strlen(text), &parser, &(Rendered){all, outside_code}), ==, 0);
  assert_contains(all->str, NAME);
  assert_contains(text, "`a\\|@k`");
  g_assert_false(g_regex_match_simple("@|#1|:i:|://", outside_code->str, 0, 0));
}

static void test_what_has_no_effect_is_refused(void) {
  const char *report = test_synthetic(SMALL " execution=0");
  const char *path = test_path(test_folder(), "a.html");
  assert_contains(test_cli("export", report, "-o", path, "--tile", "3", NULL).err, "--tile has no effect on a whole");
  assert_contains(test_cli("export", report, "-o", path, "--table", "tiles", NULL).err, "--table has no effect");
  assert_contains(test_cli("export", report, "-o", path, "--page", "nothing", NULL).err, "--page takes");
  g_assert_cmpint(test_cli("export", report, "-o", path, "--page", "trace", NULL).status, ==, 2);
  g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void keep_clipboard(GObject *clipboard, GAsyncResult *result, gpointer text) {
  *(char **)text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
}

static void test_the_window_copies_and_saves(void) {
  TsWindow *window = test_window(test_synthetic(SMALL), NULL, "memory");
  g_autofree char *text = NULL;
  test_go(window, "memory", PVA_LINK(TILE, 5));
  gtk_widget_activate_action(GTK_WIDGET(window), "win.copy-page", NULL);
  test_settle(window);
  gdk_clipboard_read_text_async(gtk_widget_get_clipboard(GTK_WIDGET(window)), NULL, keep_clipboard, &text);
  while (!text)
    g_main_context_iteration(NULL, TRUE);
  assert_contains(text, "Tiles: 5\n");
  assert_contains(text, "## Memory\n");
  const char *path = test_path(test_folder(), "a.html");
  g_autoptr(GFile) file = g_file_new_for_path(path);
  ts_window_save_document(window, NULL, file);
  test_settle(window);
  assert_contains(test_read(path), ">Insights</h2>");
}

static void test_a_screenshot_goes_to_the_end_of_the_page(void) {
  TsWindow *window = test_window(test_synthetic("plant=uneven"), NULL, "insights");
  int height = gtk_widget_get_height(GTK_WIDGET(window));
  g_autoptr(GdkTexture) column = ts_screenshot_take_whole(GTK_WIDGET(window), 1, NULL);
  g_assert_cmpint(gdk_texture_get_height(column), >, height * 3 / 2);
  test_go(window, "memory", PVA_NO_LINK);
  g_autoptr(GdkTexture) panes = ts_screenshot_take_whole(GTK_WIDGET(window), 1, NULL);
  g_assert_cmpint(gdk_texture_get_height(panes), <=, height);
}

static void test_text_can_be_selected_and_controls_clicked(void) {
  TsWindow *window = test_window(test_synthetic("plant=uneven"), NULL, "insights");
  GtkWidget *headline = test_find_named(window, GTK_TYPE_LABEL, "Does not fit");
  g_assert_true(gtk_label_get_selectable(GTK_LABEL(headline)));
  g_assert_false(gtk_widget_get_focusable(headline));
  g_assert_true(gtk_label_get_selectable(test_find_named(window, GTK_TYPE_LABEL, "The worst, tile")));
  g_assert_false(gtk_label_get_selectable(test_find_named(window, GTK_TYPE_LABEL, "Tile Map")));
  g_assert_false(gtk_label_get_selectable(test_find_named(window, GTK_TYPE_LABEL, "Always Live")));
  test_go(window, "summary", PVA_NO_LINK);
  g_assert_true(gtk_label_get_selectable(test_find_named(window, GTK_TYPE_LABEL, "Architecture")));
  g_assert_false(gtk_label_get_selectable(test_find_named(window, GTK_TYPE_LABEL, "Overview")));
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/share/a-report-has-its-verdict-and-advice", test_a_report_has_its_verdict_advice_charts_and_tables);
  g_test_add_func("/share/two-reports-lead-with-what-changed", test_two_reports_lead_with_what_changed);
  g_test_add_data_func("/share/every-page/alone", NULL, test_every_page_can_be_written);
  g_test_add_data_func("/share/every-page/compared", "", test_every_page_can_be_written);
  g_test_add_func("/share/every-format", test_every_format_can_be_written);
  g_test_add_func("/share/names-stay-text/html", test_names_stay_text_in_html);
  g_test_add_func("/share/names-stay-text/markdown", test_names_stay_text_in_markdown);
  g_test_add_func("/share/what-has-no-effect-is-refused", test_what_has_no_effect_is_refused);
  g_test_add_func("/share/the-window-copies-and-saves", test_the_window_copies_and_saves);
  g_test_add_func("/share/a-screenshot-goes-to-the-end", test_a_screenshot_goes_to_the_end_of_the_page);
  g_test_add_func("/share/text-can-be-selected", test_text_can_be_selected_and_controls_clicked);
  return g_test_run();
}
