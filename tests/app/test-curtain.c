/* What the window shows and loads while it waits. */
#include "app/window/forerunner.h"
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
  for (run_frame(window); !ts_curtain_is_open(curtain); run_frame(window)) {
    g_autoptr(GBytes) meanwhile = picture_of(window);
    g_assert_true(g_bytes_equal(before, meanwhile));
  }
  g_autoptr(GBytes) after = picture_of(window);
  g_assert_false(g_bytes_equal(before, after));
  pva_slot_drop(&slot);
  pva_loader_drain();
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

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/curtain/a-page-shows-although-an-answer-never-comes",
                  test_a_page_shows_although_an_answer_never_comes);
  g_test_add_func("/curtain/loading-ahead-waits-for-the-page-in-view", test_loading_ahead_waits_for_the_page_in_view);
  return g_test_run();
}
