#include "widgets/idle.h"

/* An answer can lead to another question a frame or two later, once its widget has been laid out. */
#define QUIET_FRAMES 4

typedef struct {
  TsIdleFunc callback;
  gpointer data;
  gboolean (*is_busy)(void);
  guint n_quiet;
  GtkWidget *widget; /* weak: a page that was closed must go at once, or its scrollers' timeouts still run */
} Wait;

static gboolean call_back(gpointer data) {
  g_autofree Wait *wait = data;
  GtkWidget *widget = wait->widget;
  g_clear_weak_pointer(&wait->widget);
  if (widget)
    wait->callback(widget, wait->data);
  return G_SOURCE_REMOVE;
}

static gboolean on_tick(GtkWidget *widget, GdkFrameClock *clock, gpointer data) {
  Wait *wait = data;
  wait->n_quiet = wait->is_busy() ? 0 : wait->n_quiet + 1;
  if (wait->n_quiet < QUIET_FRAMES)
    return G_SOURCE_CONTINUE;
  Wait *copy = g_memdup2(wait, sizeof *wait);
  g_set_weak_pointer(&copy->widget, widget);
  g_idle_add(call_back, copy);
  return G_SOURCE_REMOVE;
}

void ts_when_idle(GtkWidget *widget, gboolean (*is_busy)(void), TsIdleFunc callback, gpointer data) {
  gtk_widget_add_tick_callback(widget, on_tick, g_memdup2(&(Wait){callback, data, is_busy}, sizeof(Wait)), g_free);
}
