#include "app/window/location-dialog.h"

#include "app/window/location-entry.h"

typedef struct {
  TsWindow *window;
  AdwMessageDialog *dialog;
  GtkEditable *entries[2];
} LocationDialog;

static void on_changed(LocationDialog *self) {
  gboolean is_complete = TRUE;
  for (guint side = 0; side < 2 && self->entries[side]; side++)
    is_complete &= *gtk_editable_get_text(self->entries[side]) != '\0';
  adw_message_dialog_set_response_enabled(self->dialog, "open", is_complete);
}

/* Two lists would not fit a small screen. */
static void hide_other_list(LocationDialog *self, GtkEditable *entry) {
  GtkEditable *other = self->entries[entry == self->entries[0]];
  if (other)
    ts_location_entry_hide_list(TS_LOCATION_ENTRY(gtk_widget_get_ancestor(GTK_WIDGET(other), TS_TYPE_LOCATION_ENTRY)));
}

static void on_open(LocationDialog *self) {
  TsSession *session = ts_window_get_session(self->window);
  const char *first = gtk_editable_get_text(self->entries[0]);
  const char *second = self->entries[1] ? gtk_editable_get_text(self->entries[1]) : NULL;
  if (second && session && g_str_equal(first, pva_report_overview(ts_session_get_report(session, 0))->path))
    ts_window_open_side(self->window, 1, second);
  else
    ts_window_open(self->window, first, second, NULL);
}

static GtkWidget *make_row(LocationDialog *self, guint side, const char *name) {
  TsLocationEntry *row = ts_location_entry_new(name);
  self->entries[side] = ts_location_entry_get_editable(row);
  g_signal_connect_swapped(self->entries[side], "changed", G_CALLBACK(on_changed), self);
  g_signal_connect_swapped(self->entries[side], "changed", G_CALLBACK(hide_other_list), self);
  return GTK_WIDGET(row);
}

void ts_location_dialog_show(TsWindow *window, guint n_reports) {
  gboolean is_pair = n_reports == 2;
  GtkWidget *dialog = adw_message_dialog_new(
      GTK_WINDOW(window), is_pair ? _("Compare Two Reports") : _("Open Location"),
      _("A report is its folder, one of its files, or an archive of it. On another machine, write host:path or "
        "sftp://host/path. Tab completes."));
  LocationDialog *self = g_memdup2(&(LocationDialog){window, ADW_MESSAGE_DIALOG(dialog)}, sizeof(LocationDialog));
  GtkWidget *rows = gtk_box_new(GTK_ORIENTATION_VERTICAL, 8);
  TsSession *session = ts_window_get_session(window);
  g_object_set_data_full(G_OBJECT(dialog), "ts-location-dialog", self, g_free);
  adw_message_dialog_add_responses(self->dialog, "cancel", _("_Cancel"), "open", is_pair ? _("C_ompare") : _("_Open"),
                                   NULL);
  adw_message_dialog_set_response_appearance(self->dialog, "open", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(self->dialog, "open");
  gtk_box_append(GTK_BOX(rows), make_row(self, 0, is_pair ? _("Report A: before") : _("Location")));
  if (is_pair)
    gtk_box_append(GTK_BOX(rows), make_row(self, 1, _("Report B: after")));
  adw_message_dialog_set_extra_child(self->dialog, rows);
  const char *open = is_pair && session ? pva_report_overview(ts_session_get_report(session, 0))->path : NULL;
  if (open && g_utf8_validate(open, -1, NULL))
    gtk_editable_set_text(self->entries[0], open);
  on_changed(self);
  g_signal_connect_swapped(dialog, "response::open", G_CALLBACK(on_open), self);
  gtk_window_present(GTK_WINDOW(dialog));
  gtk_widget_grab_focus(GTK_WIDGET(self->entries[open != NULL]));
}
