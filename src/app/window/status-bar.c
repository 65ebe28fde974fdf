#include "app/window/status-bar.h"

#include "app/window/prefetcher.h"
#include "pva/base/loader.h"
#include "widgets/controls.h"
#include "widgets/pending.h"
#include "widgets/simple-widget.h"

#define POLL_MILLISECONDS 200

struct _TsStatusBar {
  GtkBox parent_instance;
  GtkLabel *label;
  GtkProgressBar *bar;
  GtkButton *button;
  TsSession *session;
  const char *task;
  gboolean is_cancelled;
  TsPrefetcher *prefetcher;
  const PvaSlot *task_slot;
  guint poll;
  guint n_polls; /* since the loader was last idle */
};

static const char *find_activity(TsStatusBar *self, double *fraction) {
  const char *activity = self->task;
  *fraction = activity ? pva_slot_fraction(self->task_slot) : 0;
  for (guint side = 0; !activity && self->session && side < ts_session_count_reports(self->session); side++)
    activity = pva_report_progress(ts_session_get_report(self->session, side), fraction);
  return activity;
}

static void update(TsStatusBar *self) {
  double fraction = 0;
  gboolean is_paused = self->is_cancelled && !self->task;
  const char *activity = is_paused ? _("Loading was cancelled.") : find_activity(self, &fraction);
  gtk_widget_set_visible(GTK_WIDGET(self), activity != NULL);
  if (!activity)
    return;
  gtk_label_set_label(self->label, activity);
  gtk_button_set_label(self->button, is_paused ? _("Resume") : _("Cancel"));
  gtk_widget_set_opacity(GTK_WIDGET(self->bar), !is_paused);
  if (fraction > 0)
    gtk_progress_bar_set_fraction(self->bar, fraction);
  else if (!is_paused)
    gtk_progress_bar_pulse(self->bar);
}

static gboolean poll_progress(gpointer data) {
  TsStatusBar *self = data;
  /* Showing the bar resizes the page, which a short prefetch is not worth. */
  if (++self->n_polls > 2 || pva_loader_is_busy_in_foreground() || gtk_widget_get_visible(GTK_WIDGET(self)))
    update(self);
  if (!pva_loader_is_busy())
    self->poll = self->n_polls = 0;
  return self->poll != 0;
}

static void start_polling(gpointer data) {
  TsStatusBar *self = data;
  if (gtk_widget_get_visible(GTK_WIDGET(self)) && !pva_loader_is_busy())
    update(self);
  if (!self->poll)
    self->poll = g_timeout_add(POLL_MILLISECONDS, poll_progress, self);
}

static void set_cancelled(TsStatusBar *self, gboolean is_cancelled) {
  self->is_cancelled = is_cancelled;
  for (guint side = 0; self->session && side < ts_session_count_reports(self->session); side++)
    (is_cancelled ? pva_report_cancel : pva_report_resume)(ts_session_get_report(self->session, side));
}

void ts_status_bar_follow(TsStatusBar *self, TsSession *session, gboolean prefetches) {
  if (self->is_cancelled)
    set_cancelled(self, FALSE);
  self->session = session;
  self->task = NULL;
  ts_prefetcher_follow(self->prefetcher, prefetches ? session : NULL);
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
  start_polling(self);
}

void ts_status_bar_set_task(TsStatusBar *self, const char *task, const PvaSlot *slot) {
  self->task = task;
  self->task_slot = slot;
  if (!task)
    update(self);
}

static void on_clicked(TsStatusBar *self) {
  if (self->task) {
    self->task = NULL;
    g_signal_emit_by_name(self, "task-cancelled");
  } else if (self->is_cancelled) {
    set_cancelled(self, FALSE);
    ts_prefetcher_follow(self->prefetcher, self->session);
    start_polling(self);
    ts_pending_retry_all(gtk_widget_get_root(GTK_WIDGET(self)));
  } else {
    ts_prefetcher_follow(self->prefetcher, NULL);
    set_cancelled(self, TRUE);
  }
  update(self);
}

static void clear(TsStatusBar *self) {
  pva_loader_unwatch(start_polling, self);
  ts_prefetcher_free(self->prefetcher);
  g_clear_handle_id(&self->poll, g_source_remove);
}

TS_DEFINE_WIDGET(TsStatusBar, ts_status_bar, GTK_TYPE_BOX, clear, {"task-cancelled"})

TsStatusBar *ts_status_bar_new(void) {
  TsStatusBar *self = g_object_new(TS_TYPE_STATUS_BAR, NULL);
  self->prefetcher = ts_prefetcher_new();
  self->label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "width-chars", 28, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  self->button = GTK_BUTTON(ts_button_new("", NULL, G_CALLBACK(on_clicked), self));
  ts_box_append(self, self->label, self->bar, self->button, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self), "status-bar");
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
  pva_loader_watch(start_polling, self);
  return self;
}
