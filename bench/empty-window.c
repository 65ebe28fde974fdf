/* An empty libadwaita window. Prints the time at which its first frame was painted, and exits. */
#include <adwaita.h>

#include "measure.h"

static void on_painted(GdkFrameClock *clock, GApplication *application) {
  measure_print(measure_now(), "first_chart");
  measure_print(measure_memory("VmHWM"), "peak_memory");
  g_signal_handlers_disconnect_by_data(clock, application);
  g_application_quit(application);
}

static void on_activate(GtkApplication *application) {
  GtkWidget *window = adw_application_window_new(application);
  gtk_window_set_default_size(GTK_WINDOW(window), 1920, 1080);
  gtk_window_present(GTK_WINDOW(window));
  g_signal_connect(gtk_widget_get_frame_clock(window), "after-paint", G_CALLBACK(on_painted), application);
}

int main(int argc, char **argv) {
  g_autoptr(AdwApplication) application = adw_application_new(APP_ID ".Baseline", G_APPLICATION_NON_UNIQUE);
  g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
  return g_application_run(G_APPLICATION(application), argc, argv);
}
