#include "driver.h"

#include "app/application.h"
#include "app/display.h"
#include "pva/base/language.h"
#include "pva/base/loader.h"

/* An answer can lead to another question a frame or two later. Waiting to see that is not counted. */
#define QUIET_FRAMES 4

static TsWindow *window;
static gint64 woke, busy, stall;

static gint64 time_awake(void) {
  return measure_thread_now() - woke;
}

static int timed_poll(GPollFD *descriptors, guint n, int timeout) {
  gint64 awake = time_awake();
  busy += awake;
  stall = MAX(stall, awake);
  int result = g_poll(descriptors, n, timeout);
  woke = measure_thread_now();
  return result;
}

gint64 driver_busy(void) {
  return busy + time_awake();
}

gint64 driver_take_stall(void) {
  timed_poll(NULL, 0, 0);
  gint64 longest = stall;
  stall = 0;
  return longest;
}

static void on_failed(TsWindow *unused, const char *message) {
  g_printerr("%s\n", message);
  exit(2);
}

TsWindow *driver_open(void) {
  pva_language_init();
  if (!ts_open_display())
    on_failed(NULL, "Cannot open a display.");
  TsApplication *application = ts_application_new();
  g_application_register(G_APPLICATION(application), NULL, NULL);
  window = ts_application_new_window(GTK_APPLICATION(application), TRUE);
  gtk_window_set_default_size(GTK_WINDOW(window), 1920, 1080);
  g_signal_connect(window, "failed", G_CALLBACK(on_failed), NULL);
  g_main_context_set_poll_func(NULL, timed_poll);
  woke = measure_thread_now();
  return window;
}

static void set_flag(gboolean *flag) {
  *flag = TRUE;
}

void driver_frame(void) {
  GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
  gboolean is_painted = FALSE;
  gulong handler = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(set_flag), &is_painted);
  gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (!is_painted)
    g_main_context_iteration(NULL, TRUE);
  g_signal_handler_disconnect(clock, handler);
}

gint64 driver_settle(void) {
  gint64 start = measure_now();
  gint64 shown = start;
  for (guint n_quiet = 0; n_quiet < QUIET_FRAMES; n_quiet++) {
    if (pva_loader_is_busy())
      n_quiet = 0;
    while (pva_loader_is_busy())
      g_main_context_iteration(NULL, TRUE);
    driver_frame();
    if (n_quiet == 0)
      shown = measure_now();
  }
  return shown - start + (pva_loader_is_busy() ? driver_settle() : 0);
}

void driver_await_page(void) {
  do {
    while (pva_loader_is_busy_in_foreground())
      g_main_context_iteration(NULL, TRUE);
    driver_frame();
  } while (pva_loader_is_busy_in_foreground());
}

static void collect(GtkWidget *widget, GType type, GPtrArray *found) {
  if (!gtk_widget_get_mapped(widget))
    return;
  if (G_TYPE_CHECK_INSTANCE_TYPE(widget, type))
    g_ptr_array_add(found, g_object_ref(widget));
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child; child = gtk_widget_get_next_sibling(child))
    collect(child, type, found);
}

GPtrArray *driver_find(gpointer ancestor, GType type) {
  GPtrArray *found = g_ptr_array_new_with_free_func(g_object_unref);
  collect(ancestor, type, found);
  return found;
}
