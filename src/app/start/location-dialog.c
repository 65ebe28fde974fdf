#include "app/start/location-dialog.h"

#include "widgets/choosers.h"
#include "widgets/style.h"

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

static void fill_in(GtkWidget *entry, GFile *file, gpointer unused) {
  g_autofree char *location = ts_location_of(file);
  g_autofree char *text = g_utf8_validate(location, -1, NULL) ? g_strdup(location) : g_file_get_uri(file);
  gtk_editable_set_text(GTK_EDITABLE(entry), text);
  gtk_editable_set_position(GTK_EDITABLE(entry), -1);
}

static void browse_files(GtkWidget *entry) {
  ts_choose_report(entry, FALSE, fill_in, NULL);
}

static void browse_folders(GtkWidget *entry) {
  ts_choose_report(entry, TRUE, fill_in, NULL);
}

static void add_browser(GtkBox *row, GtkWidget *entry, const char *icon, const char *label, GCallback browse) {
  GtkWidget *button = ts_icon_button_new(icon, label);
  g_signal_connect_swapped(button, "clicked", browse, entry);
  gtk_box_append(row, button);
}

static GtkWidget *make_row(Asking *asking, guint side, const char *name) {
  GtkBox *row = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "hexpand", TRUE, "width-chars", 48, "activates-default", TRUE,
                                  "placeholder-text", name, NULL);
  ts_widget_set_accessible_name(entry, name);
  asking->entries[side] = GTK_EDITABLE(entry);
  gtk_box_append(row, entry);
  add_browser(row, entry, "text-x-generic-symbolic", _("Choose a File"), G_CALLBACK(browse_files));
  add_browser(row, entry, "folder-symbolic", _("Choose a Folder"), G_CALLBACK(browse_folders));
  g_signal_connect_swapped(entry, "changed", G_CALLBACK(on_changed), asking);
  return GTK_WIDGET(row);
}

void ts_location_dialog_show(TsWindow *window, guint n_reports) {
  gboolean is_pair = n_reports == 2;
  GtkWidget *dialog =
      adw_message_dialog_new(GTK_WINDOW(window), is_pair ? _("Compare Two Reports") : _("Open Location"),
                             _("A report is its folder or any file in it."));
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
