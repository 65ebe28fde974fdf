#include "widgets/idle.h"

#include "pva/base/loader.h"

/* An answer can lead to another question a frame or two later, once its widget has been laid out. */
#define QUIET_FRAMES 4

typedef struct {
  TsIdleFunc callback;
  gpointer data;
  gboolean (*is_busy)(void);
  guint n_quiet;
  GtkWidget *widget;
} Wait;

static gboolean call_back(gpointer data) {
  g_autofree Wait *wait = data;
  g_autoptr(GtkWidget) widget = wait->widget;
  wait->callback(widget, wait->data);
  return G_SOURCE_REMOVE;
}

static gboolean on_tick(GtkWidget *widget, GdkFrameClock *clock, gpointer data) {
  Wait *wait = data;
  wait->n_quiet = wait->is_busy() ? 0 : wait->n_quiet + 1;
  if (wait->n_quiet < QUIET_FRAMES)
    return G_SOURCE_CONTINUE;
  wait->widget = g_object_ref(widget);
  g_idle_add(call_back, g_memdup2(wait, sizeof *wait));
  return G_SOURCE_REMOVE;
}

void ts_when_idle(GtkWidget *widget, TsIdleFunc callback, gpointer data) {
  gtk_widget_add_tick_callback(widget, on_tick, g_memdup2(&(Wait){callback, data, pva_loader_is_busy}, sizeof(Wait)),
                               g_free);
}

void ts_when_shown(GtkWidget *widget, TsIdleFunc callback, gpointer data) {
  gtk_widget_add_tick_callback(
      widget, on_tick, g_memdup2(&(Wait){callback, data, pva_loader_is_busy_in_foreground}, sizeof(Wait)), g_free);
}
