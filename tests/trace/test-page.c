/* The Trace page in the real window. */
#include "app/window/status-bar.h"
#include "pva/analysis/trace/blocks.h"
#include "reports/trace/bsp-chart.h"
#include "support/gui.h"
#include "widgets/facts-view.h"
#include "widgets/paint/trace/timeline.h"
#include "widgets/table/table-view.h"

#define PIPELINE "ipus=2 tiles=64 layers=4 runs=2 iterations=1"

static TsViewport *viewport_of(TsWindow *window, guint nth) {
  return test_find(window, TS_TYPE_VIEWPORT, nth);
}

static TsTimeline *timeline_of(TsWindow *window, guint nth) {
  return (TsTimeline *)ts_viewport_get_painter(viewport_of(window, nth));
}

static TsView view_of(TsWindow *window, guint nth) {
  TsFrame frame;
  g_assert_true(ts_viewport_get_frame(viewport_of(window, nth), &frame));
  return frame.view;
}

static PvaCell fact(TsWindow *window, const char *tab, const char *label) {
  const PvaFacts *facts = ts_facts_view_get_facts(test_find(test_open_tab(window, tab), TS_TYPE_FACTS_VIEW, 0));
  g_assert_nonnull(test_find_fact(facts, label));
  return test_find_fact(facts, label)->value;
}

static void set_option(TsWindow *window, const char *label, gboolean active) {
  gtk_check_button_set_active(test_find_named(window, GTK_TYPE_CHECK_BUTTON, label), active);
  test_settle(window);
}

static void press(TsWindow *window, const char *name) {
  g_signal_emit_by_name(test_find_named(window, GTK_TYPE_BUTTON, name), "clicked");
  test_settle(window);
}

static void test_zooming_and_marking_choose_the_statistics(void) {
  const char *folder = test_sample("ipu/integrals");
  if (!folder)
    return;
  TsWindow *window = test_window(folder, NULL, "trace");
  g_assert_cmpstr(fact(window, "Selection", "Name").text, ==, "loopBody");
  g_assert_cmpint(fact(window, "Statistics", "Cycles").number, ==, 17661972);
  g_assert_nonnull(timeline_of(window, 0)->axis.folds);
  set_option(window, "Fold waits", FALSE);
  g_assert_cmpfloat(view_of(window, 0).x1, ==, 17661972);

  /* Every tile computes throughout these cycles. */
  ts_viewport_set_view(viewport_of(window, 1), (TsView){17000000, 17001000, 10, 14});
  test_settle(window);
  g_assert_cmpint(fact(window, "Statistics", "Compute").number, ==, 4000);
  set_option(window, "Fold waits", TRUE);
  g_assert_cmpint(fact(window, "Statistics", "From").number, ==, 17000000);

  double left = view_of(window, 0).x0;
  g_signal_emit_by_name(viewport_of(window, 1), "range-picked", &(TsView){left + 100, left + 150, 11, 13});
  test_settle(window);
  g_assert_cmpint(fact(window, "Statistics", "Compute").number, ==, 100);
  press(window, "Drop the Marked Range");
  g_assert_cmpint(fact(window, "Statistics", "Compute").number, ==, 4000);

  test_go(window, "summary", PVA_NO_LINK);
  test_go(window, "trace", PVA_NO_LINK);
  g_assert_cmpfloat(view_of(window, 0).x0, ==, left);
}

static void test_both_views_share_the_selection(void) {
  TsWindow *window = test_window(test_synthetic(PIPELINE " plant=slow-tile"), NULL, "trace");
  test_select_row(test_open_tab(window, "Waited For"), 0);
  PvaLink cause = ts_session_get_selection(ts_window_get_session(window));
  g_assert_cmpuint(cause.tile, ==, 37);
  test_go(window, "trace", cause);
  assert_contains(fact(window, "Selection", "Name").text, "layer_2/feed_forward");
  g_assert_cmpint(fact(window, "Selection", "Slowest tile").number, ==, 37);

  /* Late in that step, the other tiles wait for it. */
  TsView place = ts_timeline_block_bounds(timeline_of(window, 0), timeline_of(window, 0)->selection);
  ts_viewport_set_view(viewport_of(window, 1), (TsView){place.x0, place.x1, 30, 40});
  test_settle(window);
  test_click(viewport_of(window, 1), place.x0 * 0.1 + place.x1 * 0.9, 36.5, 0);
  g_assert_cmpint(fact(window, "Selection", "Tile").number, ==, 37);
  PvaBlock block = timeline_of(window, 0)->selection;
  g_autofree char *name = pva_block_name(&timeline_of(window, 0)->layout->lanes[block.lane], block.id);
  assert_contains(name, "ync");
  g_assert_true(pva_id_set_contains(ts_session_get_tiles(ts_window_get_session(window)), 36));
}

static void test_runs_lanes_and_arrow_keys(void) {
  TsWindow *window = test_window(test_synthetic(PIPELINE), NULL, "trace");
  TsTimeline *timeline = timeline_of(window, 0);
  const PvaRunSpan *run = &g_array_index(timeline->layout->trace->runs, PvaRunSpan, 0);
  double end = pva_folds_to_x(timeline->axis.folds, run->to);
  test_click(viewport_of(window, 0), (pva_folds_to_x(timeline->axis.folds, run->start) + end) / 2,
             view_of(window, 0).y0 - 1, TS_PICK_DOUBLE);
  g_assert_cmpstr(fact(window, "Selection", "Name").text, ==, "load_weights");
  g_assert_cmpfloat_with_epsilon(view_of(window, 0).x1, end, end / 10);
  g_signal_emit_by_name(viewport_of(window, 0), "stepped", 1, 0, 0);
  g_assert_cmpstr(fact(window, "Selection", "Name").text, ==, "train_1");
  g_signal_emit_by_name(viewport_of(window, 0), "stepped", 0, 1, 0);
  g_assert_cmpstr(fact(window, "Selection", "Lane").text, ==, "IPU 0");

  double height = timeline->base.extent.y1;
  TsView view = view_of(window, 0);
  test_click(viewport_of(window, 0), view.x0 - (view.x1 - view.x0) / 50, view.y0 + 1, 0);
  g_assert_cmpfloat(timeline->base.extent.y1, <, height);
  test_choose(window, "IPU", "IPU 1");
  g_assert_cmpuint(timeline_of(window, 0)->lanes->len, ==, 1);
  g_assert_cmpint(fact(window, "Statistics", "Tiles").number, ==, 64);
  test_choose(window, "View", "Flat");
  g_assert_null(timeline_of(window, 0)->layout->lanes[1].groups);
}

static void test_a_link_opens_the_page_at_its_step(void) {
  const char *folder = test_synthetic("ipus=16 tiles=4 layers=15 runs=1 iterations=1");
  guint32 step = test_sql_number(test_path(folder, "profile.pop"),
                                 "SELECT max(step_id) FROM steps_by_ipu JOIN steps ON id = step_id "
                                 "WHERE ipu = 14 AND active_tiles > 0 AND type = 'DoExchange'");
  TsWindow *window = test_window(folder, NULL, "summary");
  test_go(window, "trace", PVA_LINK_ON(TRACE_STEP, step, 14 * 4));
  TsTimeline *timeline = timeline_of(window, 0);
  TsView place = ts_timeline_block_bounds(timeline, timeline->selection);
  TsView view = view_of(window, 0);
  g_assert_cmpuint(timeline->selection.lane, ==, 14);
  g_assert_true(view.x0 <= place.x0 && place.x1 <= view.x1 && view.y0 <= place.y0 && place.y1 <= view.y1 + 0.01);
  g_assert_cmpfloat(place.x1 - place.x0, >, (view.x1 - view.x0) / 100);
}

static void test_search_steps_through_the_matches(void) {
  TsWindow *window = test_window(test_synthetic(PIPELINE), NULL, "trace");
  gtk_editable_set_text(test_find_named(window, GTK_TYPE_SEARCH_ENTRY, "Search"), "attention");
  test_settle(window);
  g_assert_true(test_shows(window, " matches"));
  press(window, "Next match");
  press(window, "Ten matches on");
  g_assert_true(test_shows(window, "11 of "));
  assert_contains(fact(window, "Selection", "Name").text, "attention");
  g_assert_cmpuint(timeline_of(window, 0)->selection.id, ==,
                   g_array_index(timeline_of(window, 0)->matches->steps, PvaBlock, 10).id);
}

static void test_the_legend_hides_a_kind(void) {
  TsWindow *window = test_window(test_synthetic(PIPELINE), NULL, "trace");
  guint n_rows = timeline_of(window, 0)->layout->lanes[0].rows->len;
  ts_legend_set_hidden(test_find(window, TS_TYPE_LEGEND, 0), "SyncAns", TRUE);
  test_settle(window);
  g_assert_cmpuint(timeline_of(window, 0)->layout->lanes[0].rows->len, <, n_rows);
  g_assert_cmpuint(ts_bsp_chart_get_painter(test_find(window, TS_TYPE_CHART, 1))->hidden_inks, ==,
                   1U << PVA_INK_SYNC_ANS);
}

static void test_a_report_that_never_ran_has_the_compilers_timings(void) {
  const char *folder = test_sample("ipu/qr");
  if (!folder)
    return;
  TsWindow *window = test_window(folder, NULL, "trace");
  g_assert_true(test_shows(window, "autoReport.outputExecutionProfile"));
  test_choose(window, "View", "Compiler");
  g_assert_cmpint(fact(window, "Statistics", "Steps").number, ==,
                  test_sql_number(test_path(folder, "profile.pop"), "SELECT count(*) FROM compilation_trace"));
}

static void test_two_reports_zoom_together_or_apart(void) {
  TsWindow *window = test_window(test_synthetic(PIPELINE), test_synthetic(PIPELINE " plant=slow-tile"), "trace");
  g_assert_cmpuint(timeline_of(window, 2)->selection.id, ==, timeline_of(window, 0)->selection.id);
  ts_viewport_zoom_by(viewport_of(window, 0), 4, 1);
  g_assert_cmpfloat(view_of(window, 3).x0, >, 0);
  g_assert_cmpfloat(view_of(window, 3).x0, ==, view_of(window, 0).x0);
  set_option(window, "Lock zoom", FALSE);
  ts_viewport_reset(viewport_of(window, 0));
  g_assert_cmpfloat(view_of(window, 1).x0, ==, 0);
  g_assert_cmpfloat(view_of(window, 3).x0, >, 0);
  test_choose(window, "View", "Change by Name");
  g_assert_cmpstr(ts_viewport_get_painter(viewport_of(window, 0))->title, ==, "Change in time by name");
}

static void test_one_of_two_may_lack_an_execution(void) {
  TsWindow *window = test_window(test_synthetic(PIPELINE " execution=0"), test_synthetic(PIPELINE), "trace");
  g_assert_true(test_shows(window, "autoReport.outputExecutionProfile"));
  g_assert_cmpuint(ts_session_get_selection(ts_window_get_session(window)).side, ==, 1);
  g_assert_cmpint(fact(window, "Statistics", "Cycles").number, ==, PVA_MISSING);
}

static void test_a_dump_has_no_tiles_or_cycles(void) {
  const char *folder = test_sample("xla/cnn-4-devices");
  if (!folder)
    return;
  TsWindow *window = test_window(folder, NULL, "trace");
  test_choose(window, "Device", "Device 2");
  for (const char *const *tab = (const char *[]){"Selection", "Statistics", NULL}; *tab; tab++) {
    g_assert_cmpint(fact(window, *tab, "Time").number, >, 0);
    for (const char *const *word = (const char *[]){"Tile", "Cycles", "IPU", "BSP", NULL}; *word; word++)
      g_assert_false(test_shows(test_find(test_find(window, TS_TYPE_REPORT_VIEW, 0), GTK_TYPE_STACK, 0), *word));
  }
}

static void test_reload_keeps_folds_and_pins(void) {
  const char *folder = test_sample("pytorch/two-ranks");
  if (!folder)
    return;
  TsWindow *window = test_window(folder, NULL, "trace");
  TsTimeline *timeline = timeline_of(window, 0);
  guint last = timeline->strips->len - 1;
  guint pinned = ts_strip_lane(timeline, ts_timeline_strip(timeline, last));
  g_signal_emit_by_name(viewport_of(window, 0), "picked", &(TsHit){.index = TS_HIT_STRIP(last)}, TS_PICK_EXTEND);
  /* The tracks of both ranks, one of which holds the selection. */
  for (guint n = 1; n <= 2; n++)
    g_signal_emit_by_name(viewport_of(window, 0), "picked", &(TsHit){.index = TS_HIT_STRIP(n)}, 0);
  test_settle(window);
  g_assert_cmpuint(timeline->strips->len, ==, 3);
  for (guint n = 0; n < 2; n++) {
    g_action_group_activate_action(G_ACTION_GROUP(window), "reload", NULL);
    test_settle(window);
    g_assert_cmpuint(timeline_of(window, 0)->strips->len, ==, 3);
    g_assert_true(timeline_of(window, 0)->is_pinned[pinned]);
  }
}

static void note_report(TsWindow *window, GString *seen) {
  TsSession *session = ts_window_get_session(window);
  PvaReport *report = session ? ts_session_get_report(session, 0) : NULL;
  g_string_append(seen, !report                                    ? "none "
                        : pva_report_is_preview(report)            ? "preview "
                        : pva_report_peek(report, &pva_trace_part) ? "read "
                                                                   : "unread ");
}

static void open_and_expect(TsWindow *window, const char *path, const char *expected) {
  g_autoptr(GString) seen = g_string_new(NULL);
  gulong handler = g_signal_connect(window, "session-changed", G_CALLBACK(note_report), seen);
  ts_window_open(window, path, NULL, NULL);
  test_settle(window);
  g_signal_handler_disconnect(window, handler);
  g_assert_true(g_regex_match_simple(expected, seen->str, 0, 0));
}

static void test_summary_comes_before_the_events(void) {
  static const char *const samples[] = {"pytorch/two-ranks", "gpu/mi300-gemm", "jax/train-10-steps"};
  TsWindow *window = test_window(NULL, NULL, NULL);
  pva_index_set_threshold(0);
  for (guint i = 0; i < G_N_ELEMENTS(samples) && test_sample(samples[i]); i++) {
    open_and_expect(window, test_sample(samples[i]), "^preview read $");
    const PvaOverview *shown = pva_report_overview(ts_session_get_report(ts_window_get_session(window), 0));
    const PvaOverview *whole = pva_report_overview(test_open(test_sample(samples[i])));
    g_assert_cmpstr(shown->location, ==, whole->location);
    g_assert_cmpuint(shown->target.n_devices, ==, whole->target.n_devices);
    open_and_expect(window, test_sample(samples[i]), "^(un)?read $");
  }
  open_and_expect(window, test_write(test_folder(), "a.trace.json", "{\"traceEvents\": []}", -1), "^preview none $");
  g_assert_true(test_shows(window, "no events"));
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
}

/* Returns as soon as the preview is on screen, before the answer that replaces it can arrive. */
static TsWindow *open_preview(const char *sample) {
  const char *folder = test_folder();
  test_copy(test_sample(sample), folder, strrchr(sample, '/') + 1);
  TsWindow *window = test_window(NULL, NULL, NULL);
  ts_window_open(window, folder, NULL, NULL);
  while (!ts_window_get_session(window))
    g_main_context_iteration(NULL, TRUE);
  g_assert_true(pva_report_is_preview(ts_session_get_report(ts_window_get_session(window), 0)));
  return window;
}

/* It need not be on screen yet. */
static GtkWidget *status_bar_of(TsWindow *window) {
  GtkWidget *child = gtk_widget_get_first_child(adw_application_window_get_content(ADW_APPLICATION_WINDOW(window)));
  while (!TS_IS_STATUS_BAR(child))
    child = gtk_widget_get_next_sibling(child);
  return child;
}

static void assert_settles_on(TsWindow *window, guint n_reports, const char *page) {
  test_settle(window);
  TsSession *session = ts_window_get_session(window);
  g_assert_cmpuint(session ? ts_session_count_reports(session) : 0, ==, n_reports);
  for (guint side = 0; side < n_reports; side++)
    g_assert_true(pva_report_has(ts_session_get_report(session, side), PVA_HAS_TRACE));
  g_assert_cmpstr(session ? ts_session_get_page(session) : NULL, ==, page);
}

static void test_preview_can_be_interrupted(void) {
  static const char *const samples[] = {"gpu/mi300-gemm/host.xplane.pb", "pytorch/h100-bert/trace.json.gz"};
  pva_index_set_threshold(0);
  for (guint i = 0; i < G_N_ELEMENTS(samples) && test_sample(samples[i]); i++) {
    TsWindow *window = open_preview(samples[i]);
    ts_session_go(ts_window_get_session(window), "trace", PVA_NO_LINK);
    assert_settles_on(window, 1, "trace");
    window = open_preview(samples[i]);
    gtk_widget_activate_action(GTK_WIDGET(window), "win.reload", NULL);
    assert_settles_on(window, 1, "summary");
    window = open_preview(samples[i]);
    ts_window_open_side(window, 1, test_sample(samples[i]));
    assert_settles_on(window, 2, "summary");
    window = open_preview(samples[i]);
    ts_window_open_side(window, 1, test_folder());
    assert_settles_on(window, 1, "summary");
    window = open_preview(samples[i]);
    g_signal_emit_by_name(status_bar_of(window), "task-cancelled");
    assert_settles_on(window, 0, NULL);
  }
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/page/statistics", test_zooming_and_marking_choose_the_statistics);
  g_test_add_func("/page/selection", test_both_views_share_the_selection);
  g_test_add_func("/page/runs-and-lanes", test_runs_lanes_and_arrow_keys);
  g_test_add_func("/page/link", test_a_link_opens_the_page_at_its_step);
  g_test_add_func("/page/search", test_search_steps_through_the_matches);
  g_test_add_func("/page/legend", test_the_legend_hides_a_kind);
  g_test_add_func("/page/compiler", test_a_report_that_never_ran_has_the_compilers_timings);
  g_test_add_func("/page/comparison", test_two_reports_zoom_together_or_apart);
  g_test_add_func("/page/half-a-comparison", test_one_of_two_may_lack_an_execution);
  g_test_add_func("/page/xla", test_a_dump_has_no_tiles_or_cycles);
  g_test_add_func("/page/reload", test_reload_keeps_folds_and_pins);
  g_test_add_func("/page/preview", test_summary_comes_before_the_events);
  g_test_add_func("/page/preview-interrupted", test_preview_can_be_interrupted);
  return g_test_run();
}
