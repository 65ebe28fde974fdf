#include "app/remote/prompt.h"

#include <adwaita.h>

#include "pva/io/remote/askpass.h"
#include "widgets/controls.h"
#include "widgets/style.h"

/* It lives on the stack of the thread that connects, which waits until the dialog is done with it. */
typedef struct {
  const char *host;
  PvaPromptKind kind;
  const char *text;
  GCancellable *cancellable;
  GtkEditable *entry;
  GSource *cancellation;
  char *answer;
  GAsyncQueue *done;
} Prompt;

static void on_response(AdwMessageDialog *dialog, const char *response, Prompt *prompt) {
  g_autoptr(GAsyncQueue) done = g_async_queue_ref(prompt->done);
  g_signal_handlers_disconnect_by_data(dialog, prompt);
  gtk_window_set_focus(GTK_WINDOW(dialog), NULL); /* GTK 4.8 crashes on a password entry that dies with the focus */
  g_source_destroy(prompt->cancellation);
  g_source_unref(prompt->cancellation);
  if (g_str_equal(response, "connect"))
    prompt->answer = g_strdup(prompt->entry ? gtk_editable_get_text(prompt->entry) : "yes");
  g_async_queue_push(done, prompt);
}

static gboolean on_cancelled(GCancellable *cancellable, gpointer dialog) {
  adw_message_dialog_response(dialog, "cancel");
  gtk_window_destroy(dialog);
  return G_SOURCE_REMOVE;
}

/* A dialog that is open, such as the one in which a location is being typed, or else the active window. */
static GtkWindow *find_parent(void) {
  GListModel *windows = gtk_window_get_toplevels();
  for (guint i = g_list_model_get_n_items(windows); i-- > 0;) {
    g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
    if (gtk_window_get_modal(window) && gtk_widget_get_visible(GTK_WIDGET(window)))
      return window;
  }
  return gtk_application_get_active_window(GTK_APPLICATION(g_application_get_default()));
}

static GtkWidget *make_body(Prompt *prompt) {
  GtkWidget *text = ts_paragraph_new(prompt->text, NULL, "width-chars", 54, "max-width-chars", 54, NULL);
  GtkBox *box = ts_box_new(GTK_ORIENTATION_VERTICAL, 10, text, NULL);
  if (prompt->kind == PVA_PROMPT_SECRET) {
    prompt->entry = g_object_new(GTK_TYPE_PASSWORD_ENTRY, "activates-default", TRUE, "show-peek-icon", TRUE, NULL);
    ts_widget_set_accessible_name(GTK_WIDGET(prompt->entry), prompt->text);
    gtk_box_append(box, GTK_WIDGET(prompt->entry));
  }
  return GTK_WIDGET(box);
}

static gboolean show(gpointer data) {
  Prompt *prompt = data;
  gboolean is_key = prompt->kind == PVA_PROMPT_HOST_KEY;
  g_autofree char *heading = g_strdup_printf(is_key ? _("Trust %s?") : _("Log In to %s"), prompt->host);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
      find_parent(), heading,
      is_key ? _("Go on only if this is the fingerprint that the host’s administrator has given you.")
             : _("Your answer goes to ssh, and is not stored.")));
  adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "connect",
                                   is_key ? _("_Trust and Connect") : _("C_onnect"), NULL);
  adw_message_dialog_set_close_response(dialog, "cancel");
  adw_message_dialog_set_default_response(dialog, prompt->kind == PVA_PROMPT_SECRET ? "connect" : "cancel");
  adw_message_dialog_set_response_appearance(dialog, "connect", is_key ? ADW_RESPONSE_DEFAULT : ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_extra_child(dialog, make_body(prompt));
  g_signal_connect(dialog, "response", G_CALLBACK(on_response), prompt);
  prompt->cancellation = g_cancellable_source_new(prompt->cancellable);
  g_source_set_callback(prompt->cancellation, G_SOURCE_FUNC(on_cancelled), g_object_ref(dialog), g_object_unref);
  g_source_attach(prompt->cancellation, NULL);
  gtk_window_present(GTK_WINDOW(dialog));
  if (prompt->entry)
    gtk_widget_grab_focus(GTK_WIDGET(prompt->entry));
  return G_SOURCE_REMOVE;
}

static char *ask(const char *host, PvaPromptKind kind, const char *text, GCancellable *cancellable) {
  g_autoptr(GAsyncQueue) done = g_async_queue_new();
  Prompt prompt = {host, kind, text, cancellable, .done = done};
  g_idle_add_full(G_PRIORITY_DEFAULT, show, &prompt, NULL);
  g_async_queue_pop(done);
  return prompt.answer;
}

void ts_prompt_in_dialogs(void) {
  pva_askpass_set_prompter(ask);
}
