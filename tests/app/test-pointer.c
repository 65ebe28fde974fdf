/* Drives the real window through the X server, with xdotool, on a display of its own. */
#include <math.h>

#include "support/gui.h"
#include "widgets/paint/split-painter.h"
#include "widgets/settings.h"
#include "widgets/table/table-view.h"

static void on_exited(GObject *process, GAsyncResult *result, gpointer has_exited) {
  g_assert_true(g_subprocess_wait_check_finish(G_SUBPROCESS(process), result, NULL));
  *(gboolean *)has_exited = TRUE;
}

/* xdotool has had the server's answer to its last event when it exits, so a round trip of ours follows them all. */
G_GNUC_PRINTF(2, 3) static void act(gpointer window, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *words = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *command = g_strconcat("xdotool ", words, NULL);
  g_auto(GStrv) argv = g_strsplit(command, " ", -1);
  g_autoptr(GSubprocess) process = g_subprocess_newv((const char **)argv, G_SUBPROCESS_FLAGS_NONE, NULL);
  gboolean has_exited = FALSE;
  g_assert_nonnull(process);
  g_subprocess_wait_check_async(process, NULL, on_exited, &has_exited);
  while (!has_exited)
    g_main_context_iteration(NULL, TRUE);
  gdk_display_sync(gdk_display_get_default());
  test_settle(window);
}

/* With no window manager, the window lies in the corner of the screen. */
static void point_at(gpointer widget, double x, double y) {
  GtkNative *window = gtk_widget_get_native(widget);
  double left;
  double top;
  gtk_native_get_surface_transform(window, &left, &top);
  g_assert_true(gtk_widget_translate_coordinates(widget, GTK_WIDGET(window), x, y, &x, &y));
  act(window, "mousemove %d %d", (int)(left + x), (int)(top + y));
}

static TsFrame frame_of(TsViewport *viewport) {
  TsFrame frame;
  g_assert_true(ts_viewport_get_frame(viewport, &frame));
  return frame;
}

static double span_of(TsViewport *viewport) {
  return frame_of(viewport).view.x1 - frame_of(viewport).view.x0;
}

static TsWindow *open_memory(const char *report, TsViewport **viewport) {
  TsWindow *window = test_window(report, NULL, "memory");
  gtk_window_set_title(GTK_WINDOW(window), "driven");
  test_settle(window);
  act(window, "search --sync --onlyvisible --name ^driven$ windowfocus --sync");
  *viewport = test_find(window, TS_TYPE_VIEWPORT, 0);
  TsRect area = frame_of(*viewport).area;
  point_at(*viewport, area.x + area.width / 2, area.y + area.height * 0.9);
  return window;
}

static void on_pasted(GObject *clipboard, GAsyncResult *result, gpointer texture) {
  *(GdkTexture **)texture = gdk_clipboard_read_texture_finish(GDK_CLIPBOARD(clipboard), result, NULL);
  g_assert_nonnull(*(GdkTexture **)texture);
}

static void drive(const char *report) {
  TsViewport *viewport;
  TsWindow *window = open_memory(report, &viewport);
  TsSession *session = ts_window_get_session(window);
  ts_session_set_ipu_order(session, NULL);
  test_settle(window);
  double whole = span_of(viewport);

  act(window, "click --repeat 24 --delay 10 4");
  g_assert_cmpfloat(span_of(viewport), <, whole / 8);

  TsFrame frame = frame_of(viewport);
  guint tile = floor((frame.view.x0 + frame.view.x1) / 2) + 1;
  point_at(viewport, ts_frame_x(&frame, tile + 0.5), frame.area.y + frame.area.height * 0.9);
  act(window, "click 1");
  g_assert_cmpuint(pva_id_set_count(ts_session_get_tiles(session)), ==, 1);
  g_assert_true(pva_id_set_contains(ts_session_get_tiles(session), tile));
  act(window, "key shift+Left");
  g_assert_true(pva_id_set_contains(ts_session_get_tiles(session), tile - 1));
  g_assert_cmpuint(pva_id_set_count(ts_session_get_tiles(session)), ==, 2);

  double start = frame_of(viewport).view.x0;
  act(window, "key d");
  g_assert_cmpfloat(frame_of(viewport).view.x0, >, start);
  start = frame_of(viewport).view.x0;
  act(window, "mousedown 1 mousemove_relative 60 0 mousemove_relative 60 0 mouseup 1");
  g_assert_cmpfloat(frame_of(viewport).view.x0, <, start);

  TsView left = frame_of(viewport).view;
  act(window, "key alt+1");
  g_assert_cmpstr(ts_session_get_page(session), ==, "summary");
  act(window, "key alt+Left");
  g_assert_cmpstr(ts_session_get_page(session), ==, "memory");
  g_assert_cmpfloat(span_of(viewport), ==, left.x1 - left.x0);

  gtk_widget_grab_focus(GTK_WIDGET(viewport));
  act(window, "key 0");
  g_assert_cmpfloat(span_of(viewport), ==, whole);

  g_autoptr(GdkTexture) picture = NULL;
  act(window, "key ctrl+shift+c");
  gdk_clipboard_read_texture_async(gtk_widget_get_clipboard(GTK_WIDGET(window)), NULL, on_pasted, &picture);
  while (!picture)
    g_main_context_iteration(NULL, TRUE);
  g_assert_cmpint(gdk_texture_get_width(picture), ==, gtk_widget_get_width(GTK_WIDGET(window)));
  gdk_clipboard_set_content(gtk_widget_get_clipboard(GTK_WIDGET(window)), NULL);
}

static void test_real_report(void) {
  const char *report = test_sample("ipu/integrals");
  if (report)
    drive(report);
}

static void test_synthetic_report(void) {
  drive(test_synthetic("ipus=4"));
}

static void test_wheel_preference(void) {
  TsViewport *viewport;
  TsWindow *window = open_memory(test_synthetic("ipus=4"), &viewport);
  double whole = span_of(viewport);
  g_settings_set_string(ts_settings(), "wheel", "scroll");
  act(window, "click 4");
  g_assert_cmpfloat(span_of(viewport), ==, whole);
  act(window, "keydown ctrl click 4 keyup ctrl");
  g_assert_cmpfloat(span_of(viewport), <, whole);
  g_settings_reset(ts_settings(), "wheel");
}

static void reload(TsWindow *window) {
  gtk_widget_activate_action(GTK_WIDGET(window), "win.reload", NULL);
}

static void compare_with_itself(TsWindow *window) {
  ts_window_open_side(window, 1, pva_report_overview(ts_session_get_report(ts_window_get_session(window), 0))->path);
}

static void swap(TsWindow *window) {
  gtk_widget_activate_action(GTK_WIDGET(window), "win.swap", NULL);
}

static void leave_page(TsWindow *window) {
  ts_session_go(ts_window_get_session(window), "liveness", PVA_NO_LINK);
}

static void test_the_window_takes_input_after_a_rebuild(void) {
  const struct {
    GType type;
    const char *input;
    void (*rebuild)(TsWindow *window);
  } cases[] = {
      {TS_TYPE_VIEWPORT, "click 3", reload},
      {GTK_TYPE_DROP_DOWN, "click 1", compare_with_itself},
      {GTK_TYPE_MENU_BUTTON, "click 1", swap},
      {TS_TYPE_TABLE_VIEW, "click 3", leave_page},
      {TS_TYPE_VIEWPORT, "mousedown 1 mousemove_relative 30 0", swap},
  };
  TsViewport *viewport;
  TsWindow *window = open_memory(test_synthetic(""), &viewport);
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    test_go(window, "memory", PVA_NO_LINK);
    GtkWidget *target = test_find(test_find(window, TS_TYPE_REPORT_VIEW, 0), cases[i].type, 0);
    point_at(target, gtk_widget_get_width(target) / 2.0, gtk_widget_get_height(target) / 2.0);
    act(window, "%s", cases[i].input);
    if (g_str_has_prefix(cases[i].input, "click"))
      test_find(target, GTK_TYPE_POPOVER, 0);
    cases[i].rebuild(window);
    test_settle(window);
    act(window, "mouseup 1 key alt+1");
    g_assert_cmpstr(ts_session_get_page(ts_window_get_session(window)), ==, "summary");
    point_at(test_find_named(window, GTK_TYPE_TOGGLE_BUTTON, "Tile Map"), 10, 10);
    act(window, "click 1");
    g_assert_cmpstr(ts_session_get_page(ts_window_get_session(window)), ==, "tile-map");
  }
}

static void test_keys_reach_the_chart_of_a_new_page(void) {
  TsViewport *viewport;
  TsWindow *window = open_memory(test_synthetic("tiles=8 layers=2 width=64"), &viewport);
  act(window, "key alt+9");
  test_settle(window);
  viewport = test_find(window, TS_TYPE_VIEWPORT, 0);
  double whole = span_of(viewport);
  act(window, "key w");
  g_assert_cmpfloat(span_of(viewport), <, whole);
  act(window, "key ctrl+f");
  g_assert_nonnull(gtk_widget_get_ancestor(gtk_root_get_focus(GTK_ROOT(window)), GTK_TYPE_SEARCH_ENTRY));
  act(window, "key alt+9 key 0");
  g_assert_cmpfloat(span_of(viewport), ==, whole);
}

static void test_a_stage_boundary_is_dragged(void) {
  TsViewport *viewport;
  TsWindow *window = open_memory(test_synthetic("layers=7"), &viewport);
  test_go(window, "plan", PVA_NO_LINK);
  viewport = test_find(test_open_tab(window, "Pipeline"), TS_TYPE_VIEWPORT, 0);
  const PvaSplit *split = ((TsSplitPainter *)ts_viewport_get_painter(viewport))->split;
  TsFrame frame = frame_of(viewport);
  point_at(viewport, ts_frame_x(&frame, split->stages[1].layers.first), frame.height / 2);
  act(window, "mousedown 1");
  point_at(viewport, ts_frame_x(&frame, 2.2), frame.height / 2);
  act(window, "mouseup 1");
  g_assert_cmpuint(split->stages[1].layers.first, ==, 2);
  g_assert_true(test_shows(window, "Stage 1 is the slowest"));
  act(window, "key Right");
  g_assert_cmpuint(split->stages[1].layers.first, ==, 3);
}

int main(int argc, char **argv) {
  test_gui_init(&argc, &argv);
  g_test_add_func("/pointer/real-report", test_real_report);
  g_test_add_func("/pointer/synthetic-report", test_synthetic_report);
  g_test_add_func("/pointer/wheel-preference", test_wheel_preference);
  g_test_add_func("/pointer/the-window-takes-input-after-a-rebuild", test_the_window_takes_input_after_a_rebuild);
  g_test_add_func("/pointer/keys-after-a-new-page", test_keys_reach_the_chart_of_a_new_page);
  g_test_add_func("/pointer/a-stage-boundary-is-dragged", test_a_stage_boundary_is_dragged);
  return g_test_run();
}
