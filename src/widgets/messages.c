#include "widgets/messages.h"

#include <glib/gi18n.h>

#define TOAST_SECONDS 3
#define TOAST "ts-toast"

/* Not an AdwToast: libadwaita 1.2 uses freed memory if one is dismissed before it has finished sliding in. */
typedef struct {
  GtkRevealer *revealer;
  GtkLabel *label;
  guint timeout;
} Toast;

static void free_toast(gpointer data) {
  g_autofree Toast *toast = data;
  g_clear_handle_id(&toast->timeout, g_source_remove);
  g_object_unref(toast->revealer);
}

static void hide_toast(gpointer data) {
  Toast *toast = data;
  toast->timeout = 0;
  gtk_revealer_set_reveal_child(toast->revealer, FALSE);
}

void ts_toast_attach(GtkWidget *window, GtkOverlay *overlay) {
  Toast *toast = g_new0(Toast, 1);
  toast->label = g_object_new(GTK_TYPE_LABEL, "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, "wrap", TRUE, "wrap-mode",
                              PANGO_WRAP_WORD_CHAR, "max-width-chars", 80, "css-classes",
                              (const char *[]){"osd", "toast", NULL}, NULL);
  toast->revealer = g_object_ref_sink(g_object_new(GTK_TYPE_REVEALER, "child", toast->label, "transition-type",
                                                   GTK_REVEALER_TRANSITION_TYPE_CROSSFADE, "halign", GTK_ALIGN_CENTER,
                                                   "valign", GTK_ALIGN_END, "can-target", FALSE, NULL));
  gtk_overlay_add_overlay(overlay, GTK_WIDGET(toast->revealer));
  g_object_set_data_full(G_OBJECT(window), TOAST, toast, free_toast);
}

void ts_toast(GtkWidget *widget, const char *message) {
  GtkRoot *window = gtk_widget_get_root(widget);
  Toast *toast = window ? g_object_get_data(G_OBJECT(window), TOAST) : NULL;
  if (!toast)
    return;
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  gtk_label_set_text(toast->label, valid);
  gtk_revealer_set_reveal_child(toast->revealer, TRUE);
  g_clear_handle_id(&toast->timeout, g_source_remove);
  toast->timeout = g_timeout_add_once(TOAST_SECONDS * 1000, hide_toast, toast);
}

void ts_alert(GtkWidget *widget, const char *heading, const char *message) {
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(widget)), heading, valid);
  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  gtk_window_set_destroy_with_parent(GTK_WINDOW(dialog), TRUE);
  gtk_window_present(GTK_WINDOW(dialog));
}
