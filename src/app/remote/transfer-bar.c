#include "app/remote/transfer-bar.h"

#include "pva/base/loader.h"
#include "pva/io/path.h"
#include "pva/io/remote/host.h"
#include "pva/open/download.h"
#include "widgets/controls.h"
#include "widgets/messages.h"
#include "widgets/simple-widget.h"

#define POLL_MILLISECONDS 300

struct _TsTransferBar {
  GtkBox parent_instance;
  GtkWidget *icon;
  GtkLabel *label;
  GtkProgressBar *bar;
  GtkButton *button;
  PvaReport *reports[2]; /* NULL unless remote; the session keeps them */
  PvaDownload *transfers[2];
  PvaDownloadState total;
  gboolean is_paused;
  gboolean was_lost;
  PvaSlot connecting;
  guint poll;
};

/* The path of a report whose host cannot be reached, or NULL. */
static const char *find_lost(TsTransferBar *self) {
  for (guint side = 0; side < 2; side++)
    if (self->reports[side] && !pva_host_is_connected(pva_report_overview(self->reports[side])->path))
      return pva_report_overview(self->reports[side])->path;
  return NULL;
}

static void stop_transfers(TsTransferBar *self) {
  for (guint side = 0; side < 2; side++)
    g_clear_pointer(&self->transfers[side], pva_download_stop);
  self->total.is_running = FALSE;
  self->total.error = NULL;
}

static void update_transfers(TsTransferBar *self) {
  self->total = (PvaDownloadState){0};
  for (guint side = 0; side < 2; side++) {
    if (self->reports[side] && !self->transfers[side] && !pva_loader_is_busy_in_foreground())
      self->transfers[side] = pva_download_start(self->reports[side]);
    PvaDownloadState state = self->transfers[side] ? pva_download_state(self->transfers[side]) : (PvaDownloadState){0};
    self->total.bytes_held += state.bytes_held;
    self->total.bytes += state.bytes;
    self->total.is_running |= state.is_running;
    /* A rerun is announced with the offer to reload. */
    if (state.error && !g_error_matches(state.error, PVA_ERROR, PVA_ERROR_CHANGED))
      self->total.error = state.error;
  }
}

static void show(TsTransferBar *self, const char *text, const char *action, gboolean is_error) {
  gtk_label_set_label(self->label, text);
  gtk_button_set_label(self->button, action);
  gtk_widget_set_visible(self->icon, is_error);
  gtk_widget_set_opacity(GTK_WIDGET(self->bar), !is_error);
  (is_error ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self), "notice");
  gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
}

static void show_progress(TsTransferBar *self) {
  g_autofree char *text = g_strdup_printf(
      self->is_paused ? _("Fetching is paused at %s of %s") : _("Fetching the rest: %s of %s"),
      pva_short(PVA_UNIT_BYTES, self->total.bytes_held).text, pva_short(PVA_UNIT_BYTES, self->total.bytes).text);
  gtk_progress_bar_set_fraction(self->bar, (double)self->total.bytes_held / MAX(self->total.bytes, 1));
  show(self, text, self->is_paused ? _("Resume") : _("Pause"), FALSE);
}

static gboolean update(gpointer data) {
  TsTransferBar *self = data;
  const char *lost = find_lost(self);
  /* Another window may have connected again. */
  if (self->was_lost && !lost) {
    self->was_lost = FALSE;
    g_signal_emit_by_name(self, "reconnected");
    return G_SOURCE_CONTINUE;
  }
  self->was_lost = lost != NULL;
  if (!self->is_paused)
    update_transfers(self);
  if (lost) {
    g_autofree char *host = pva_host_name(lost);
    g_autofree char *text = g_strdup_printf(
        self->connecting.open ? _("Connecting to %s…") : _("The connection to %s was lost. What is loaded stays."),
        host);
    show(self, text, self->connecting.open ? _("Cancel") : _("Retry"), TRUE);
  } else if (self->total.error) {
    show(self, self->total.error->message, _("Retry"), TRUE);
  } else if (self->total.is_running || self->is_paused) {
    show_progress(self);
  } else {
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
  }
  return G_SOURCE_CONTINUE;
}

static gpointer reconnect(gpointer location, GCancellable *cancellable, GError **error) {
  return pva_host_connect(location, cancellable, error) ? location : NULL;
}

static void reconnected(gpointer self, gpointer location, gpointer answer, const GError *error) {
  if (error && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ts_alert(self, _("Cannot Connect"), error->message);
  update(self);
}

static void on_clicked(TsTransferBar *self) {
  static const PvaJob job = {reconnect, reconnected, g_free, NULL};
  const char *lost = find_lost(self);
  if (self->connecting.open) {
    pva_slot_drop(&self->connecting);
  } else if (lost) {
    pva_ask(&self->connecting, &job, g_strdup(lost), self);
  } else {
    self->is_paused = !self->is_paused && !self->total.error;
    stop_transfers(self);
  }
  update(self);
}

static void stop(TsTransferBar *self) {
  stop_transfers(self);
  pva_slot_drop(&self->connecting);
  g_clear_handle_id(&self->poll, g_source_remove);
}

void ts_transfer_bar_follow(TsTransferBar *self, TsSession *session) {
  stop(self);
  self->is_paused = self->was_lost = FALSE;
  for (guint side = 0; side < 2; side++) {
    PvaReport *report = session ? ts_session_get_report(session, side) : NULL;
    self->reports[side] = report && pva_path_is_remote(pva_report_overview(report)->path) ? report : NULL;
  }
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
  if (self->reports[0] || self->reports[1])
    self->poll = g_timeout_add(POLL_MILLISECONDS, update, self);
}

static void clear(TsTransferBar *self) {
  stop(self);
}

TS_DEFINE_WIDGET(TsTransferBar, ts_transfer_bar, GTK_TYPE_BOX, clear, {"reconnected"})

TsTransferBar *ts_transfer_bar_new(void) {
  TsTransferBar *self = g_object_new(TS_TYPE_TRANSFER_BAR, NULL);
  self->icon = gtk_image_new_from_icon_name("dialog-warning-symbolic");
  self->label =
      g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "width-chars", 36, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  self->bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  self->button = GTK_BUTTON(ts_button_new("", NULL, G_CALLBACK(on_clicked), self));
  ts_box_append(self, self->icon, self->label, self->bar, self->button, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self), "status-bar");
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
  return self;
}
