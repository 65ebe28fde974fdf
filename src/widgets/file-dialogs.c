#include "widgets/file-dialogs.h"

#include <glib/gi18n.h>

#include "widgets/messages.h"
#include "widgets/paint/printable.h"

typedef struct {
  GtkWidget *owner;
  TsChosen chosen;
  gpointer data;
  GDestroyNotify destroy;
} Choice;

static void on_response(GtkFileChooser *dialog, int response, Choice *choice) {
  g_autoptr(GFile) file = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(dialog) : NULL;
  GtkWindow *window = gtk_native_dialog_get_transient_for(GTK_NATIVE_DIALOG(dialog));
  if (file && choice->owner && gtk_widget_get_root(choice->owner))
    choice->chosen(choice->owner, file, choice->data);
  else if (file && window)
    ts_alert(GTK_WIDGET(window), _("Nothing Was Saved"),
             _("The page was reloaded while you chose the file. Save it again."));
  if (choice->destroy)
    choice->destroy(choice->data);
  g_clear_weak_pointer(&choice->owner);
  g_free(choice);
  g_object_unref(dialog);
}

static GtkFileChooser *make_dialog(const char *title, GtkFileChooserAction action, Choice choice) {
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new(title, GTK_WINDOW(gtk_widget_get_root(choice.owner)), action, NULL, NULL);
  Choice *kept = g_memdup2(&choice, sizeof choice);
  g_object_add_weak_pointer(G_OBJECT(kept->owner), (gpointer *)&kept->owner);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
  g_signal_connect(dialog, "response", G_CALLBACK(on_response), kept);
  return GTK_FILE_CHOOSER(dialog);
}

void ts_choose_report(GtkWidget *owner, gboolean is_folder, TsChosen chosen, gpointer data) {
  GtkFileChooser *dialog = make_dialog(is_folder ? _("Open a Report’s Folder") : _("Open a Report’s File or Archive"),
                                       is_folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_OPEN,
                                       (Choice){owner, chosen, data});
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

void ts_choose_folder(GtkWidget *owner, const char *title, TsChosen chosen, gpointer data) {
  gtk_native_dialog_show(
      GTK_NATIVE_DIALOG(make_dialog(title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, (Choice){owner, chosen, data})));
}

void ts_choose_output(GtkWidget *owner, const char *title, const char *name, TsChosen chosen, gpointer data,
                      GDestroyNotify destroy) {
  GtkFileChooser *dialog = make_dialog(title, GTK_FILE_CHOOSER_ACTION_SAVE, (Choice){owner, chosen, data, destroy});
  g_autofree char *safe = g_strdelimit(ts_printable(name, G_MAXSIZE), "/:", '-');
  gtk_file_chooser_set_current_name(dialog, safe);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

char *ts_location_of(GFile *file) {
  return g_file_has_uri_scheme(file, "sftp") || !g_file_peek_path(file) ? g_file_get_uri(file) : g_file_get_path(file);
}
