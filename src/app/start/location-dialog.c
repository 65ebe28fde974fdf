#include "app/start/location-dialog.h"

#include "app/start/location-entry.h"

typedef struct {
  TsWindow *window;
  AdwMessageDialog *dialog;
  GtkEditable *entries[2];
} Asking;

static void on_changed(Asking *asking) {
  gboolean is_complete = TRUE;
  for (guint side = 0; side < 2 && asking->entries[side]; side++)
    is_complete &= *gtk_editable_get_text(asking->entries[side]) != '\0';
  adw_message_dialog_set_response_enabled(asking->dialog, "open", is_complete);
}

static void on_open(Asking *asking) {
  TsSession *session = ts_window_get_session(asking->window);
  const char *first = gtk_editable_get_text(asking->entries[0]);
  const char *second = asking->entries[1] ? gtk_editable_get_text(asking->entries[1]) : NULL;
  if (second && session && g_str_equal(first, pva_report_overview(ts_session_get_report(session, 0))->path))
    ts_window_open_side(asking->window, 1, second);
  else
    ts_window_open(asking->window, first, second, NULL);
}

static GtkWidget *make_row(Asking *asking, guint side, const char *name) {
  TsLocationEntry *row = ts_location_entry_new(name);
  asking->entries[side] = ts_location_entry_get_editable(row);
  g_signal_connect_swapped(asking->entries[side], "changed", G_CALLBACK(on_changed), asking);
  return GTK_WIDGET(row);
}

void ts_location_dialog_show(TsWindow *window, guint n_reports) {
  gboolean is_pair = n_reports == 2;
  GtkWidget *dialog =
      adw_message_dialog_new(GTK_WINDOW(window), is_pair ? _("Compare Two Reports") : _("Open Location"),
                             _("A report is its folder or any file in it. On another machine, write host:path or "
                               "sftp://host/path. Tab completes."));
  Asking *asking = g_memdup2(&(Asking){window, ADW_MESSAGE_DIALOG(dialog)}, sizeof(Asking));
  GtkWidget *rows = gtk_box_new(GTK_ORIENTATION_VERTICAL, 8);
  TsSession *session = ts_window_get_session(window);
  g_object_set_data_full(G_OBJECT(dialog), "ts-asking", asking, g_free);
  adw_message_dialog_add_responses(asking->dialog, "cancel", _("_Cancel"), "open", is_pair ? _("C_ompare") : _("_Open"),
                                   NULL);
  adw_message_dialog_set_response_appearance(asking->dialog, "open", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(asking->dialog, "open");
  gtk_box_append(GTK_BOX(rows), make_row(asking, 0, is_pair ? _("Report A: before") : _("Location")));
  if (is_pair)
    gtk_box_append(GTK_BOX(rows), make_row(asking, 1, _("Report B: after")));
  adw_message_dialog_set_extra_child(asking->dialog, rows);
  const char *open = is_pair && session ? pva_report_overview(ts_session_get_report(session, 0))->path : NULL;
  if (open && g_utf8_validate(open, -1, NULL))
    gtk_editable_set_text(asking->entries[0], open);
  on_changed(asking);
  g_signal_connect_swapped(dialog, "response::open", G_CALLBACK(on_open), asking);
  gtk_window_present(GTK_WINDOW(dialog));
  gtk_widget_grab_focus(GTK_WIDGET(asking->entries[open != NULL]));
}
