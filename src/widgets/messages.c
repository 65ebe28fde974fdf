#include "widgets/messages.h"

#include <glib/gi18n.h>

#define TOAST_SECONDS 3

void ts_toast(GtkWidget *widget, const char *message) {
  GtkWidget *overlay = gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY);
  if (!overlay)
    return;
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);
  AdwToast *toast = adw_toast_new(markup);
  adw_toast_set_timeout(toast, TOAST_SECONDS);
  adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), toast);
}

void ts_alert(GtkWidget *widget, const char *heading, const char *message) {
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(widget)), heading, valid);
  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  gtk_window_set_destroy_with_parent(GTK_WINDOW(dialog), TRUE);
  gtk_window_present(GTK_WINDOW(dialog));
}
