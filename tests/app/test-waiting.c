/* What the window shows and loads while it waits. */
#include "app/window/prefetcher.h"
#include "app/window/screenshot.h"
#include "pva/analysis/trace/layout.h"
#include "pva/base/loader.h"
#include "pva/model/debug/debug.h"
#include "support/gui.h"

static GBytes *picture_of(TsWindow *window) {
  g_autoptr(GdkTexture) texture = ts_screenshot_take(GTK_WIDGET(window), 1280, 800, NULL);
  return gdk_texture_save_to_tiff_bytes(texture);
}

static gpointer wait_for_cancellation(gpointer question, GCancellable *cancellable, GError **error) {
  while (!g_cancellable_set_error_if_cancelled(cancellable, error))
    g_usleep(1000);
  return NULL;
}

static void ask_in_vain(PvaSlot *slot) {
  static const PvaJob job = {wait_for_cancellation};
  pva_ask(slot, &job, NULL, NULL);
}

static void set_flag(gboolean *flag) {
  *flag = TRUE;
}

static void run_frame(TsWindow *window) {
  GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
  gboolean is_painted = FALSE;
  gulong handler = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(set_flag), &is_painted);
  gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (!is_painted)
    g_main_context_iteration(NULL, TRUE);
  g_signal_handler_disconnect(clock, handler);
}

static void test_prefetching_waits_for_the_page_in_view(void) {
  g_autoptr(TsSession) session = ts_session_new(test_open(test_synthetic("")), NULL, NULL);
  PvaReport *report = ts_session_get_report(session, 0);
  TsWindow *window = test_window(NULL, NULL, NULL);
  TsPrefetcher *prefetcher = ts_prefetcher_new();
  PvaSlot slot = {0};
  ask_in_vain(&slot);
  ts_prefetcher_follow(prefetcher, session);
  for (guint frame = 0; frame < 10; frame++)
    run_frame(window);
  g_assert_null(pva_report_peek(report, &pva_trace_part));
  pva_slot_drop(&slot);
  while (!pva_report_peek(report, &pva_plain_layout_part) || !pva_report_peek(report, &pva_debug_part))
    run_frame(window);
  ts_prefetcher_free(prefetcher);
  pva_loader_drain();
}

static void test_a_screenshot_is_whole_while_a_redraw_is_pending(void) {
  TsWindow *window = test_window(test_synthetic(""), NULL, "memory");
  g_autoptr(GBytes) settled = picture_of(window);
  gtk_widget_queue_draw(test_find(window, TS_TYPE_VIEWPORT, 0));
  g_autoptr(GBytes) pending = picture_of(window);
  g_assert_true(g_bytes_equal(settled, pending));
}

static gpointer load_until_cancelled(PvaReport *report, GError **error) {
  return wait_for_cancellation(NULL, pva_report_cancellable(report), error);
}

static gpointer get_endless_part(gpointer report, GCancellable *cancellable, GError **error) {
  static const PvaPart part = {"Reading for ever", load_until_cancelled, g_free};
  return (gpointer)pva_report_get(report, &part, error);
}

static void test_loading_is_cancelled_and_resumed(void) {
  static const PvaJob job = {get_endless_part};
  TsWindow *window = test_window(test_synthetic(""), NULL, "summary");
  PvaSlot slot = {0};
  pva_ask(&slot, &job, ts_session_get_report(ts_window_get_session(window), 0), NULL);
  while (!test_shows(window, "Reading for ever"))
    run_frame(window);
  g_signal_emit_by_name(test_find_named(window, GTK_TYPE_BUTTON, "Cancel"), "clicked");
  test_go(window, "insights", PVA_NO_LINK);
  g_assert_false(test_shows(window, "Fits"));
  g_signal_emit_by_name(test_find_named(window, GTK_TYPE_BUTTON, "Resume"), "clicked");
  test_settle(window);
  g_assert_true(test_shows(window, "Fits"));
  g_assert_false(test_shows(window, "Loading was cancelled."));
}

/* A part whose reading takes no notice of any cancellation, and ends only when the test says so. */
static gint is_stuck;
static gint n_started;
static gint n_returned;

static gpointer load_stuck(PvaReport *report, GError **error) {
  while (g_atomic_int_get(&is_stuck))
    g_usleep(1000);
  return g_strdup("inner");
}

static const PvaPart stuck_part = {"Stuck", load_stuck, g_free};

static gpointer load_outer(PvaReport *report, GError **error) {
  g_atomic_int_inc(&n_started);
  const char *inner = pva_report_get(report, &stuck_part, NULL);
  return g_strdup(inner ? inner : "hole");
}

static const PvaPart outer_part = {"Outer", load_outer, g_free};

static gpointer get_stuck(gpointer report, GCancellable *cancellable, GError **error) {
  g_atomic_int_inc(&n_started);
  gconstpointer value = pva_report_get(report, &stuck_part, error);
  g_atomic_int_inc(&n_returned);
  return (gpointer)value;
}

static gpointer get_outer(gpointer report, GCancellable *cancellable, GError **error) {
  return (gpointer)pva_report_get(report, &outer_part, error);
}

static void await_count(gint *count, gint wanted) {
  while (g_atomic_int_get(count) < wanted)
    g_usleep(1000);
}

/* The first slot's question reads the part, and the others wait for it. */
static void get_stuck_in(PvaReport *report, PvaSlot *slots, gint n_slots) {
  static const PvaJob job = {get_stuck, NULL, (GDestroyNotify)pva_report_unref};
  is_stuck = TRUE;
  n_started = n_returned = 0;
  for (gint i = 0; i < n_slots; i++) {
    slots[i] = (PvaSlot){.is_background = TRUE};
    pva_ask(&slots[i], &job, pva_report_ref(report), NULL);
    await_count(&n_started, i + 1);
    while (g_strcmp0(pva_report_progress(report, &(double){0}), "Stuck") != 0)
      g_usleep(1000);
  }
}

static void test_a_report_opens_while_the_old_one_loads(void) {
  TsWindow *window = test_window(test_synthetic(""), NULL, "summary");
  PvaSlot slots[8];
  get_stuck_in(ts_session_get_report(ts_window_get_session(window), 0), slots, G_N_ELEMENTS(slots));
  ts_window_open(window, test_synthetic("layers=2"), NULL, "insights");
  while (!test_shows(window, "Fits"))
    run_frame(window);
  g_assert_cmpint(g_atomic_int_get(&n_returned), ==, 0);
  g_atomic_int_set(&is_stuck, FALSE);
  pva_loader_drain();
}

static void test_a_dropped_question_stops_waiting(void) {
  static const PvaJob outer_job = {get_outer};
  PvaReport *report = test_open(test_synthetic(""));
  PvaSlot slots[2];
  PvaSlot outer = {0};
  get_stuck_in(report, slots, 2);
  pva_ask(&outer, &outer_job, report, NULL);
  await_count(&n_started, 3);
  pva_slot_drop(&outer);
  pva_slot_drop(&slots[1]);
  await_count(&n_returned, 1);
  g_assert_null(pva_report_peek(report, &stuck_part));
  g_atomic_int_set(&is_stuck, FALSE);
  pva_loader_drain();
  g_assert_cmpstr(pva_report_peek(report, &outer_part), ==, "inner");
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/waiting/prefetching-waits-for-the-page-in-view", test_prefetching_waits_for_the_page_in_view);
  g_test_add_func("/waiting/a-screenshot-is-whole-while-a-redraw-is-pending",
                  test_a_screenshot_is_whole_while_a_redraw_is_pending);
  g_test_add_func("/waiting/loading-is-cancelled-and-resumed", test_loading_is_cancelled_and_resumed);
  g_test_add_func("/waiting/a-report-opens-while-the-old-one-loads", test_a_report_opens_while_the_old_one_loads);
  g_test_add_func("/waiting/a-dropped-question-stops-waiting", test_a_dropped_question_stops_waiting);
  return g_test_run();
}
