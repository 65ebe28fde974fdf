#include "widgets/pending.h"

#include "widgets/controls.h"
#include "widgets/status.h"
#include "widgets/style.h"

/* An answer that comes sooner than this replaces the last one without a flicker. */
#define SPINNER_DELAY_MILLISECONDS 250

struct _TsPending {
  GtkWidget parent_instance;
  GtkWidget *child;
  GtkWidget *message;
  GtkWidget *spinner;
  guint spinner_timeout;
  PvaSlot slot;
  struct Request *waiting; /* until the widget is mapped */
  struct Request *failed;
};

G_DEFINE_FINAL_TYPE(TsPending, ts_pending, GTK_TYPE_WIDGET)

static GQueue in_windows; /* every TsPending that has a root */

typedef struct Request {
  const PvaJob *job;
  gpointer question;
  gpointer receiver;
  gpointer answer;
} Request;

static void free_request(gpointer data) {
  Request *request = data;
  if (request->answer && request->job->free_answer)
    request->job->free_answer(request->answer);
  if (request->question && request->job->free_question)
    request->job->free_question(request->question);
  g_free(request);
}

static void stop_waiting(TsPending *self) {
  g_clear_handle_id(&self->spinner_timeout, g_source_remove);
  if (self->spinner)
    gtk_widget_unparent(g_steal_pointer(&self->spinner));
  if (self->child)
    gtk_widget_set_opacity(self->child, 1);
}

static void drop_question(TsPending *self) {
  pva_slot_drop(&self->slot);
  g_clear_pointer(&self->waiting, free_request);
  g_clear_pointer(&self->failed, free_request);
}

static void show(TsPending *self, const char *message, gboolean is_failure) {
  stop_waiting(self);
  if (self->message)
    gtk_widget_unparent(g_steal_pointer(&self->message));
  if (message) {
    self->message = ts_status_new(message, is_failure);
    gtk_widget_set_parent(self->message, GTK_WIDGET(self));
  }
  gtk_widget_set_visible(self->child, !message);
}

static gboolean show_spinner(gpointer data) {
  TsPending *self = data;
  self->spinner_timeout = 0;
  self->spinner = g_object_new(GTK_TYPE_SPINNER, "spinning", TRUE, "halign", GTK_ALIGN_CENTER, "valign",
                               GTK_ALIGN_CENTER, "width-request", 28, "height-request", 28, "can-target", FALSE, NULL);
  gtk_widget_set_parent(self->spinner, GTK_WIDGET(self));
  gtk_widget_set_opacity(self->child, 0.45);
  return G_SOURCE_REMOVE;
}

static gpointer compute(gpointer question, GCancellable *cancellable, GError **error) {
  Request *request = question;
  request->answer = request->job->compute(request->question, cancellable, error);
  return request->answer ? request : NULL;
}

static void deliver(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  Request *request = question;
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    show(receiver, _("Loading was cancelled."), FALSE);
  else
    show(receiver, error ? error->message : NULL,
         !g_error_matches(error, PVA_ERROR, PVA_ERROR_NOT_RECORDED) &&
             !g_error_matches(error, PVA_ERROR, PVA_ERROR_USAGE));
  if (answer) {
    request->job->deliver(request->receiver, request->question, g_steal_pointer(&request->answer), NULL);
  } else {
    TS_PENDING(receiver)->failed = g_memdup2(request, sizeof *request);
    request->question = NULL;
  }
}

static void ask_if_mapped(TsPending *self) {
  static const PvaJob job = {compute, deliver, free_request, NULL};
  if (!self->waiting || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  pva_ask(&self->slot, &job, g_steal_pointer(&self->waiting), self);
  if (!self->spinner_timeout && !self->spinner)
    self->spinner_timeout = g_timeout_add(SPINNER_DELAY_MILLISECONDS, show_spinner, self);
}

void ts_pending_ask(TsPending *self, const PvaJob *job, gpointer question, gpointer receiver) {
  drop_question(self);
  self->waiting = g_new(Request, 1);
  *self->waiting = (Request){job, question, receiver};
  ask_if_mapped(self);
}

void ts_pending_say(TsPending *self, const char *message) {
  drop_question(self);
  show(self, message, FALSE);
}

const char *ts_pending_get_message(TsPending *self) {
  return self->message ? ts_status_get_message(TS_STATUS(self->message)) : NULL;
}

void ts_pending_retry_all(GtkRoot *window) {
  for (GList *link = in_windows.head; link; link = link->next) {
    TsPending *self = link->data;
    if (self->failed && gtk_widget_get_root(link->data) == window) {
      self->waiting = g_steal_pointer(&self->failed);
      ask_if_mapped(self);
    }
  }
}

static void root(GtkWidget *widget) {
  GTK_WIDGET_CLASS(ts_pending_parent_class)->root(widget);
  g_queue_push_tail(&in_windows, widget);
}

static void map(GtkWidget *widget) {
  GTK_WIDGET_CLASS(ts_pending_parent_class)->map(widget);
  ask_if_mapped(TS_PENDING(widget));
}

/* Once the widget has left the window, the receiver may be destroyed at any time. */
static void unroot(GtkWidget *widget) {
  pva_slot_drop(&TS_PENDING(widget)->slot);
  g_queue_remove(&in_windows, widget);
  GTK_WIDGET_CLASS(ts_pending_parent_class)->unroot(widget);
}

static void dispose(GObject *object) {
  TsPending *self = TS_PENDING(object);
  drop_question(self);
  stop_waiting(self);
  self->child = self->message = NULL;
  ts_widget_unparent_children(GTK_WIDGET(self));
  G_OBJECT_CLASS(ts_pending_parent_class)->dispose(object);
}

static void ts_pending_class_init(TsPendingClass *klass) {
  G_OBJECT_CLASS(klass)->dispose = dispose;
  GTK_WIDGET_CLASS(klass)->map = map;
  GTK_WIDGET_CLASS(klass)->root = root;
  GTK_WIDGET_CLASS(klass)->unroot = unroot;
  gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(klass), GTK_TYPE_BIN_LAYOUT);
}

static void ts_pending_init(TsPending *self) {
  gtk_widget_set_hexpand(GTK_WIDGET(self), TRUE);
  gtk_widget_set_vexpand(GTK_WIDGET(self), TRUE);
}

TsPending *ts_pending_new(GtkWidget *child) {
  TsPending *self = g_object_new(TS_TYPE_PENDING, NULL);
  self->child = child;
  gtk_widget_set_parent(child, GTK_WIDGET(self));
  return self;
}
