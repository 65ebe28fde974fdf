#include "app/window/export.h"

#include "app/window/screenshot.h"
#include "widgets/choosers.h"
#include "widgets/settings.h"
#include "widgets/style.h"

static double screenshot_scale(GtkWidget *window) {
  return g_settings_get_double(ts_settings(), "screenshot-scale") * gtk_widget_get_scale_factor(window);
}

static void copy_screenshot(GSimpleAction *action, GVariant *unused, gpointer window) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GdkTexture) texture = ts_screenshot_take(window, screenshot_scale(window), &error);
  if (texture)
    gdk_clipboard_set_texture(gtk_widget_get_clipboard(window), texture);
  ts_window_toast(window, texture ? _("Screenshot copied") : error->message);
}

static void save_screenshot_to(GtkWidget *window, GFile *file, gpointer unused) {
  g_autoptr(GError) error = NULL;
  if (ts_screenshot_save(window, screenshot_scale(window), file, &error))
    ts_window_toast(TS_WINDOW(window), _("Screenshot saved"));
  else
    ts_window_alert(TS_WINDOW(window), _("Cannot Save the Screenshot"), error->message);
}

static const char *title_of(TsSession *session) {
  return pva_report_overview(ts_session_get_report(session, 0))->title;
}

static void save_screenshot(GSimpleAction *action, GVariant *unused, gpointer window) {
  TsSession *session = ts_window_get_session(window);
  g_autofree char *name = g_strdup_printf("%s-%s.png", title_of(session), ts_session_get_page(session));
  ts_choose_output(window, _("Save Screenshot"), name, save_screenshot_to, NULL, NULL);
}

static void on_session_changed(TsWindow *window) {
  TsSession *session = ts_window_get_session(window);
  ts_window_enable(window, "copy-screenshot", session != NULL);
  ts_window_enable(window, "save-screenshot", session != NULL);
}

static GtkWidget *make_scale_control(void) {
  GtkBox *row = g_object_new(GTK_TYPE_BOX, "spacing", 12, "margin-start", 12, "margin-end", 6, "margin-top", 4, NULL);
  GtkWidget *scale = gtk_spin_button_new_with_range(TS_MIN_SCREENSHOT_SCALE, TS_MAX_SCREENSHOT_SCALE, 0.25);
  g_settings_bind(ts_settings(), "screenshot-scale", scale, "value", G_SETTINGS_BIND_DEFAULT);
  ts_widget_set_accessible_name(scale, _("Scale"));
  gtk_box_append(row, g_object_new(GTK_TYPE_LABEL, "label", _("Scale"), "hexpand", TRUE, "xalign", 0.0, NULL));
  gtk_box_append(row, scale);
  return GTK_WIDGET(row);
}

void ts_window_add_export_actions(TsWindow *window, GtkPopoverMenu *menu) {
  static const GActionEntry entries[] = {{"copy-screenshot", copy_screenshot}, {"save-screenshot", save_screenshot}};
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
  gtk_popover_menu_add_child(menu, make_scale_control(), "scale");
  g_signal_connect(window, "session-changed", G_CALLBACK(on_session_changed), NULL);
  on_session_changed(window);
}
