#include "app/window/export.h"

#include "app/window/screenshot.h"
#include "app/window/share.h"
#include "pva/analysis/trace/chrome.h"
#include "pva/base/language.h"
#include "widgets/controls.h"
#include "widgets/file-dialogs.h"
#include "widgets/messages.h"
#include "widgets/paint/figure.h"
#include "widgets/settings.h"
#include "widgets/style.h"

static GdkTexture *take_screenshot(GtkWidget *window, GError **error) {
  double scale = g_settings_get_double(ts_settings(), "screenshot-scale") * gtk_widget_get_scale_factor(window);
  return ts_screenshot_take_whole(window, scale, error);
}

static void copy_screenshot(GSimpleAction *action, GVariant *unused, gpointer window) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GdkTexture) texture = take_screenshot(window, &error);
  if (texture)
    gdk_clipboard_set_texture(gtk_widget_get_clipboard(window), texture);
  ts_toast(window, texture ? _("Screenshot copied") : error->message);
}

static void save_screenshot_to(GtkWidget *window, GFile *file, gpointer unused) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GdkTexture) texture = take_screenshot(window, &error);
  if (texture && ts_screenshot_save(texture, file, &error))
    ts_toast(window, _("Screenshot saved"));
  else
    ts_alert(window, _("Cannot Save the Screenshot"), error->message);
}

static const char *title_of(TsSession *session) {
  return pva_report_overview(ts_session_get_report(session, 0))->title;
}

static void save_screenshot(GSimpleAction *action, GVariant *unused, gpointer window) {
  TsSession *session = ts_window_get_session(window);
  g_autofree char *name = g_strdup_printf("%s-%s.png", title_of(session), ts_session_get_page(session));
  ts_choose_output(window, _("Save Screenshot"), name, save_screenshot_to, NULL, NULL);
}

typedef struct {
  PvaQuestion *question;
  GFile *file;
} TraceExport;

static void free_trace_export(gpointer data) {
  g_autofree TraceExport *export = data;
  pva_question_free(export->question);
  g_object_unref(export->file);
}

static gpointer write_trace(gpointer data, GCancellable *cancellable, GError **error) {
  const TraceExport *export = data;
  g_auto(PvaNeutral) neutral = pva_language_neutral_scope();
  return pva_trace_save_chrome(export->question, export->file, cancellable, error) ? data : NULL;
}

static void trace_written(gpointer window, gpointer question, gpointer answer, const GError *error) {
  ts_window_end_task(window);
  if (error)
    ts_alert(window, _("Cannot Save the Trace"), error->message);
  else
    ts_toast(window, _("Trace saved"));
}

void ts_window_save_trace(TsWindow *window, GFile *file) {
  static const PvaJob job = {write_trace, trace_written, free_trace_export, NULL};
  TraceExport export = {ts_session_ask(ts_window_get_session(window), NULL), g_object_ref(file)};
  ts_window_run_task(window, _("Saving the trace…"), &job, g_memdup2(&export, sizeof export));
}

static void save_trace_to(GtkWidget *window, GFile *file, gpointer unused) {
  ts_window_save_trace(TS_WINDOW(window), file);
}

static void save_trace(GSimpleAction *action, GVariant *unused, gpointer window) {
  g_autofree char *name = g_strdup_printf("%s-trace.json", title_of(ts_window_get_session(window)));
  ts_choose_output(window, _("Save Trace"), name, save_trace_to, NULL, NULL);
}

static void on_session_changed(TsWindow *window) {
  TsSession *session = ts_window_get_session(window);
  ts_window_enable(window, "copy-screenshot", session != NULL);
  ts_window_enable(window, "save-screenshot", session != NULL);
  ts_window_enable(window, "save-trace", session && ts_session_has(session, PVA_HAS_TRACE));
}

static GtkWidget *make_scale_control(void) {
  GtkBox *row = g_object_new(GTK_TYPE_BOX, "spacing", 12, "margin-start", 12, "margin-end", 6, "margin-top", 4, NULL);
  GtkWidget *scale = gtk_spin_button_new_with_range(TS_MIN_PICTURE_SCALE, TS_MAX_PICTURE_SCALE, 0.25);
  g_settings_bind(ts_settings(), "screenshot-scale", scale, "value", G_SETTINGS_BIND_DEFAULT);
  ts_widget_set_accessible_name(scale, _("Scale"));
  ts_box_append(row, ts_label_new(_("Scale"), NULL, "hexpand", TRUE, "xalign", 0.0, NULL), scale, NULL);
  return GTK_WIDGET(row);
}

void ts_window_add_export_actions(TsWindow *window) {
  static const GActionEntry entries[] = {
      {"copy-screenshot", copy_screenshot}, {"save-screenshot", save_screenshot}, {"save-trace", save_trace}};
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
  ts_window_add_share_actions(window);
  gtk_popover_menu_add_child(ts_window_get_export_menu(window), make_scale_control(), "scale");
  g_signal_connect(window, "session-changed", G_CALLBACK(on_session_changed), NULL);
  on_session_changed(window);
}
