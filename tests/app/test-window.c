/* Opening, comparing, recent reports and what the window saves. */
#include <glib/gstdio.h>
#include <json.h>

#include "app/application.h"
#include "app/start/recent.h"
#include "app/window/export.h"
#include "app/window/screenshot.h"
#include "pages/pages.h"
#include "pva/model/trace/measured.h"
#include "support/gui.h"
#include "widgets/chart/chart-export.h"
#include "widgets/messages.h"

static const char *path_of(TsWindow *window, guint side) {
  return pva_report_overview(ts_session_get_report(ts_window_get_session(window), side))->path;
}

static void activate(TsWindow *window, const char *action) {
  g_assert_true(gtk_widget_activate_action(GTK_WIDGET(window), action, NULL));
  test_settle(window);
}

static void test_summary_of_a_real_report(void) {
  const char *report = test_sample("ipu/integrals");
  if (!report)
    return;
  TsWindow *window = test_window(report, NULL, NULL);
  g_assert_true(test_shows(window, "17,661,972"));
  g_assert_true(test_shows(window, "1,472"));
  g_assert_false(test_shows(window, "ynthetic"));
}

static void test_synthetic_is_labelled(void) {
  TsWindow *window = test_window(test_synthetic(""), NULL, "memory");
  assert_contains(gtk_window_get_title(GTK_WINDOW(window)), "synthetic");
  g_assert_true(test_shows(window, "ynthetic"));
}

static void test_controls_in_a_name_stay_inert(void) {
  static const char *const controls[] = {"\xc2\x9b", "\xe2\x80\xae"};
  g_autofree char *name = g_strjoin("x", "a", controls[0], controls[1], "z", NULL);
  const char *report =
      test_copy(test_path(test_synthetic(""), "profile.pop"), test_path(test_folder(), name), "profile.pop");
  test_sql_run(report, "UPDATE unlowered_vars SET name = '%s' || id; UPDATE programs SET name = '%s'", name, name);
  TsWindow *window = test_window(report, NULL, "insights");
  assert_contains(gtk_window_get_title(GTK_WINDOW(window)), "ax\\x9bx\\u202exz");
  g_assert_true(test_shows(test_find(window, TS_TYPE_REPORT_VIEW, 0), "ax\\x9bx\\u202exz"));
  for (guint page = 0; page < TS_N_PAGES; page++) {
    test_go(window, ts_pages[page]->name, PVA_NO_LINK);
    for (guint i = 0; i < G_N_ELEMENTS(controls); i++)
      g_assert_false(test_shows(window, controls[i]));
  }
  /* As a tooltip's label is: set again while it is on screen, with markup. */
  GtkLabel *label = test_find(window, GTK_TYPE_LABEL, 0);
  g_autofree char *markup = g_markup_printf_escaped("<b>%s</b> &amp;#x9b;", name);
  gtk_label_set_markup(label, markup);
  g_assert_cmpstr(gtk_label_get_text(label), ==, "ax\\x9bx\\u202exz &#x9b;");
}

static gint64 executions_counted(TsWindow *window) {
  const PvaMeasured *measured = pva_report_measured(ts_session_get_report(ts_window_get_session(window), 0), NULL);
  gint64 executions = 0;
  for (guint32 id = 0; id < measured->n_programs; id++)
    executions = pva_add(executions, pva_measured_get(measured, id).executions);
  return executions;
}

static void test_a_run_is_chosen_for_all_pages(void) {
  const char *one = test_synthetic("tiles=8 layers=1 runs=1");
  const char *three = test_synthetic("tiles=8 layers=1 runs=3");
  TsWindow *window = test_window(three, NULL, "operations");
  gint64 in_all = executions_counted(window);
  g_assert_true(test_shows(window, "Whole Trace"));
  g_assert_true(gtk_widget_activate_action(GTK_WIDGET(window), "win.choose-run", "u", 2));
  test_settle(window);
  g_assert_true(test_shows(window, "Run 2"));
  g_assert_cmpstr(ts_session_get_page(ts_window_get_session(window)), ==, "operations");
  g_assert_cmpint(executions_counted(window), >, 0);
  g_assert_cmpint(executions_counted(window), <=, in_all / 2); /* the first of the three only loads weights */
  activate(window, "win.reload");
  g_assert_true(test_shows(window, "Run 2"));
  g_assert_true(test_shows(test_window(one, three, NULL), "Typical Run"));
}

static void test_bad_input(void) {
  const char *file = test_write(test_folder(), "a <b> & c/profile.pop", "This is not a database, nor is it empty.", -1);
  TsWindow *window = test_window(file, NULL, NULL);
  g_assert_null(ts_window_get_session(window));
  g_assert_true(test_shows(window, file));
  g_assert_true(test_shows(window, "SQLite"));
  g_autoptr(GPtrArray) recent = ts_recent_list();
  g_assert_cmpuint(recent->len, ==, 0);
}

static void test_no_control_needs_a_report_while_the_first_opens(void) {
  GtkWindow *window = GTK_WINDOW(ts_application_new_window(GTK_APPLICATION(g_application_get_default()), FALSE));
  ts_window_open(TS_WINDOW(window), test_synthetic(""), NULL, "memory");
  gtk_window_present(window);
  g_assert_true(test_shows(window, "Open"));
  g_assert_false(test_shows(window, "Show in"));
  test_settle(window);
  g_assert_true(test_shows(window, "Show in"));
  gtk_window_destroy(window);
  pva_loader_drain();
}

static void test_failure_keeps_the_report(void) {
  const char *report = test_synthetic("");
  TsWindow *window = test_window(report, NULL, NULL);
  ts_window_open(window, test_path(test_folder(), "absent"), NULL, NULL);
  test_settle(window);
  assert_contains(path_of(window, 0), report);
}

static void test_missing_trace_names_the_option(void) {
  TsWindow *window = test_window(test_synthetic("execution=0"), NULL, "trace");
  g_assert_true(test_shows(window, "autoReport.outputExecutionProfile"));
}

static void test_compare_and_swap(void) {
  const char *a = test_synthetic("");
  const char *b = test_synthetic("layers=5");
  TsWindow *window = test_window(a, NULL, "liveness");
  ts_window_open_side(window, 1, b);
  test_settle(window);
  g_assert_true(test_shows(window, a) && test_shows(window, b));
  activate(window, "win.swap");
  assert_contains(path_of(window, 0), b);
  assert_contains(path_of(window, 1), a);
  g_assert_cmpstr(ts_session_get_page(ts_window_get_session(window)), ==, "liveness");
}

/* The smallest window that is promised, with the pair of reports that asks for the most controls. */
static void test_pages_fit_a_small_window(void) {
  const char *report = test_synthetic("ipus=4");
  const char *others[] = {NULL, test_synthetic("execution=0 tiles=32"), report};
  for (guint i = 0; i < G_N_ELEMENTS(others); i++) {
    TsWindow *window = test_window(report, others[i], NULL);
    for (guint page = 0; page < TS_N_PAGES; page++) {
      GtkRequisition least;
      test_go(window, ts_pages[page]->name, PVA_NO_LINK);
      gtk_widget_get_preferred_size(adw_application_window_get_content(ADW_APPLICATION_WINDOW(window)), &least, NULL);
      if (least.width > 1024 || least.height > 600)
        g_test_fail_printf("%s needs %dx%d with pair %u", ts_pages[page]->name, least.width, least.height, i);
    }
  }
}

static void test_recent(void) {
  const char *a = test_synthetic("");
  const char *b = test_synthetic("layers=5");
  TsWindow *window = test_window(a, NULL, NULL);
  ts_window_open(window, a, b, NULL);
  test_settle(window);
  activate(window, "win.close-report");
  g_assert_true(test_shows(window, b));

  gtk_widget_activate(test_find(window, ADW_TYPE_ACTION_ROW, 0));
  test_settle(window);
  assert_contains(path_of(window, 1), b);

  activate(window, "win.close-report");
  g_signal_emit_by_name(test_find_named(window, GTK_TYPE_BUTTON, "Remove from This List"), "clicked");
  g_autoptr(GPtrArray) recent = ts_recent_list();
  g_assert_cmpuint(recent->len, ==, 1);
  g_assert_null(((TsRecent *)recent->pdata[0])->locations[1]);
}

/* Users have files like this one: it must always open. */
static void test_recent_format_1(void) {
  test_write(g_get_user_state_dir(), "tilescope/recent.ini",
             "[Format]\nversion=1\n\n[Entry 1]\nlocation=/a%20b/profile.pop\nother=sftp://host/c\ntitle=a → c\n"
             "time-stamps=2024-01-02 03:04\nopened=1700000000\n",
             -1);
  g_autoptr(GPtrArray) list = ts_recent_list();
  g_assert_cmpuint(list->len, ==, 1);
  const TsRecent *recent = list->pdata[0];
  g_assert_cmpstr(recent->locations[0], ==, "/a b/profile.pop");
  g_assert_cmpstr(recent->locations[1], ==, "sftp://host/c");
  g_assert_cmpstr(recent->time_stamps, ==, "2024-01-02 03:04");
  g_assert_cmpint(recent->opened_epoch_seconds, ==, 1700000000);
}

static void test_screenshot_scale(void) {
  GtkWidget *window = GTK_WIDGET(test_window(test_synthetic(""), NULL, "memory"));
  g_autoptr(GFile) file = g_file_new_for_path(test_path(test_folder(), "window.png"));
  g_autoptr(GdkTexture) screenshot = ts_screenshot_take(window, 2560, 1600, NULL);
  g_assert_true(ts_screenshot_save(screenshot, file, NULL));
  g_autoptr(GdkTexture) picture = gdk_texture_new_from_file(file, NULL);
  g_assert_cmpint(gdk_texture_get_height(picture), ==, 1600);
}

static void test_a_toast_replaces_the_last(void) {
  GtkWidget *window = GTK_WIDGET(test_window(NULL, NULL, NULL));
  ts_toast(window, "First");
  ts_toast(window, "<b>Second</b>");
  test_settle(window);
  g_assert_false(test_shows(window, "First"));
  g_assert_true(test_shows(window, "<b>Second</b>"));
}

static void test_chart_is_saved_as_zoomed(void) {
  TsViewport *viewport = test_find(test_window(test_synthetic(""), NULL, "liveness"), TS_TYPE_VIEWPORT, 0);
  g_autoptr(GBytes) whole = ts_chart_export(viewport, TS_FIGURE_PNG, NULL);
  g_autoptr(GBytes) again = ts_chart_export(viewport, TS_FIGURE_PNG, NULL);
  ts_viewport_zoom_by(viewport, 4, 1);
  g_autoptr(GBytes) zoomed = ts_chart_export(viewport, TS_FIGURE_PNG, NULL);
  g_assert_true(g_bytes_equal(whole, again));
  g_assert_false(g_bytes_equal(whole, zoomed));
}

static void test_trace_is_saved(void) {
  const char *path = test_path(test_folder(), "trace.json");
  g_autoptr(GFile) file = g_file_new_for_path(path);
  TsWindow *window = test_window(test_synthetic(""), NULL, NULL);
  ts_window_save_trace(window, file);
  test_settle(window);
  json_object *trace = json_object_from_file(path);
  g_assert_cmpuint(json_object_array_length(json_object_object_get(trace, "traceEvents")), >, 100);
  json_object_put(trace);
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/window/summary-of-a-real-report", test_summary_of_a_real_report);
  g_test_add_func("/window/synthetic-is-labelled", test_synthetic_is_labelled);
  g_test_add_func("/window/controls-in-a-name-stay-inert", test_controls_in_a_name_stay_inert);
  g_test_add_func("/window/bad-input", test_bad_input);
  g_test_add_func("/window/no-control-needs-a-report-while-the-first-opens",
                  test_no_control_needs_a_report_while_the_first_opens);
  g_test_add_func("/window/failure-keeps-the-report", test_failure_keeps_the_report);
  g_test_add_func("/window/missing-trace-names-the-option", test_missing_trace_names_the_option);
  g_test_add_func("/window/compare-and-swap", test_compare_and_swap);
  g_test_add_func("/window/pages-fit-a-small-window", test_pages_fit_a_small_window);
  g_test_add_func("/window/recent", test_recent);
  g_test_add_func("/window/recent-format-1", test_recent_format_1);
  g_test_add_func("/window/screenshot-scale", test_screenshot_scale);
  g_test_add_func("/window/a-toast-replaces-the-last", test_a_toast_replaces_the_last);
  g_test_add_func("/window/chart-is-saved-as-zoomed", test_chart_is_saved_as_zoomed);
  g_test_add_func("/window/trace-is-saved", test_trace_is_saved);
  g_test_add_func("/window/a-run-is-chosen-for-all-pages", test_a_run_is_chosen_for_all_pages);
  return g_test_run();
}
