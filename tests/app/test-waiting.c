/* What the window shows and loads while it waits. */
#include "app/window/forerunner.h"
#include "app/window/head-start.h"
#include "app/window/screenshot.h"
#include "pva/analysis/trace/layout.h"
#include "pva/base/loader.h"
#include "pva/model/debug/debug.h"
#include "support/gui.h"
#include "widgets/curtain.h"

static GBytes *picture_of(TsWindow *window) {
  g_autoptr(GdkTexture) texture = ts_screenshot_take(GTK_WIDGET(window), 1, NULL);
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

static void test_a_page_shows_although_an_answer_never_comes(void) {
  TsWindow *window = test_window(test_synthetic(""), NULL, "summary");
  TsCurtain *curtain = test_find(window, TS_TYPE_CURTAIN, 0);
  g_autoptr(GBytes) before = picture_of(window);
  PvaSlot slot = {0};
  ask_in_vain(&slot);
  ts_session_go(ts_window_get_session(window), "memory", PVA_NO_LINK);
  run_frame(window);
  g_assert_false(ts_curtain_is_open(curtain));
  for (; !ts_curtain_is_open(curtain); run_frame(window)) {
    g_autoptr(GBytes) meanwhile = picture_of(window);
    g_assert_true(g_bytes_equal(before, meanwhile));
  }
  g_autoptr(GBytes) after = picture_of(window);
  g_assert_false(g_bytes_equal(before, after));
  pva_slot_drop(&slot);
  pva_loader_drain();
}

/* Any warning is fatal here. */
static void test_a_window_closes_while_a_page_is_held_back(void) {
  TsWindow *window = ts_window_new(GTK_APPLICATION(g_application_get_default()), FALSE);
  ts_window_open(window, test_synthetic(""), NULL, "summary");
  gtk_window_present(GTK_WINDOW(window));
  test_settle(window);
  TsCurtain *curtain = test_find(window, TS_TYPE_CURTAIN, 0);
  PvaSlot slot = {0};
  ask_in_vain(&slot);
  ts_session_go(ts_window_get_session(window), "memory", PVA_NO_LINK);
  run_frame(window);
  g_assert_false(ts_curtain_is_open(curtain));
  g_object_add_weak_pointer(G_OBJECT(curtain), (gpointer *)&curtain);
  gtk_window_destroy(GTK_WINDOW(window));
  pva_slot_drop(&slot);
  pva_loader_drain();
  g_assert_null(curtain);
}

static void test_loading_ahead_waits_for_the_page_in_view(void) {
  g_autoptr(TsSession) session = ts_session_new(test_open(test_synthetic("")), NULL, NULL);
  PvaReport *report = ts_session_get_report(session, 0);
  TsWindow *window = test_window(NULL, NULL, NULL);
  TsForerunner *forerunner = ts_forerunner_new();
  PvaSlot slot = {0};
  ask_in_vain(&slot);
  ts_forerunner_follow(forerunner, session);
  for (guint frame = 0; frame < 10; frame++)
    run_frame(window);
  g_assert_null(pva_report_peek(report, &pva_trace_part));
  pva_slot_drop(&slot);
  while (!pva_report_peek(report, &pva_plain_layout_part) || !pva_report_peek(report, &pva_debug_part))
    run_frame(window);
  ts_forerunner_free(forerunner);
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

static void test_the_window_takes_the_report_that_was_opened_early(void) {
  const char *path = test_copy(test_path(test_synthetic(""), "profile.pop"), test_folder(), "profile.pop");
  ts_head_start_begin(path);
  pva_loader_drain();
  g_assert_cmpint(unlink(path), ==, 0);
  g_assert_true(test_shows(test_window(path, NULL, "insights"), "Fits"));
  g_assert_null(ts_window_get_session(test_window(path, NULL, NULL)));
}

static void test_a_failed_head_start_still_gives_the_reason(void) {
  const char *path = test_write(test_folder(), "profile.pop", "", 0);
  ts_head_start_begin(path);
  g_assert_true(test_shows(test_window(path, NULL, NULL), "is empty"));
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/waiting/a-page-shows-although-an-answer-never-comes",
                  test_a_page_shows_although_an_answer_never_comes);
  g_test_add_func("/waiting/a-window-closes-while-a-page-is-held-back", test_a_window_closes_while_a_page_is_held_back);
  g_test_add_func("/waiting/loading-ahead-waits-for-the-page-in-view", test_loading_ahead_waits_for_the_page_in_view);
  g_test_add_func("/waiting/a-screenshot-is-whole-while-a-redraw-is-pending",
                  test_a_screenshot_is_whole_while_a_redraw_is_pending);
  g_test_add_func("/waiting/loading-is-cancelled-and-resumed", test_loading_is_cancelled_and_resumed);
  g_test_add_func("/waiting/the-window-takes-the-report-that-was-opened-early",
                  test_the_window_takes_the_report_that_was_opened_early);
  g_test_add_func("/waiting/a-failed-head-start-still-gives-the-reason",
                  test_a_failed_head_start_still_gives_the_reason);
  return g_test_run();
}
