#include "app/application.h"

#include "app/help/help-window.h"
#include "app/help/shortcuts.h"
#include "app/preferences/apply.h"
#include "app/preferences/dialog.h"
#include "app/reload/watch.h"
#include "app/window/actions.h"
#include "app/window/export.h"
#include "pva/base/loader.h"
#include "pva/io/remote/host.h"
#include "widgets/term-tooltips.h"
#include "widgets/widget-hooks.h"

struct _TsApplication {
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE(TsApplication, ts_application, ADW_TYPE_APPLICATION)

TsWindow *ts_application_new_window(GtkApplication *application, gboolean is_interactive) {
  TsWindow *window = ts_window_new(application, is_interactive);
  ts_window_add_actions(window);
  ts_window_add_export_actions(window);
  if (is_interactive)
    ts_window_watch_files(window);
  return window;
}

static void new_window(GSimpleAction *action, GVariant *unused, gpointer application) {
  gtk_window_present(GTK_WINDOW(ts_application_new_window(application, TRUE)));
}

static void about(GSimpleAction *action, GVariant *unused, gpointer application) {
  adw_show_about_window(gtk_application_get_active_window(application), "application-name", "Tilescope",
                        "application-icon", APP_ID, "version", PACKAGE_VERSION, "license-type", GTK_LICENSE_MIT_X11,
                        "comments", _("Analyse a Poplar report, an XLA dump or a profile, or compare two."), NULL);
}

static void preferences(GSimpleAction *action, GVariant *unused, gpointer application) {
  ts_preferences_show(gtk_application_get_active_window(application));
}

static void shortcuts(GSimpleAction *action, GVariant *unused, gpointer application) {
  ts_shortcuts_show(gtk_application_get_active_window(application));
}

/* The term under the pointer, else the page in view, else the beginning. */
static void help(GSimpleAction *action, GVariant *unused, gpointer application) {
  GtkWindow *window = gtk_application_get_active_window(application);
  TsSession *session = TS_IS_WINDOW(window) ? ts_window_get_session(TS_WINDOW(window)) : NULL;
  TsHelpTarget target = ts_explained_term() ? ts_manual_find_term(ts_explained_term()) : (TsHelpTarget){0};
  if (!target.topic && session)
    target = ts_manual_resolve(NULL, ts_page_help(ts_page_find(ts_session_get_page(session)), session));
  ts_help_show(application, target.topic ? target : (TsHelpTarget){ts_manual_topics()->pdata[0], 0});
}

static void close_windows(GSimpleAction *action, GVariant *unused, gpointer application) {
  for (GList *windows; (windows = gtk_application_get_windows(application));)
    gtk_window_destroy(windows->data);
}

/* Without a compositor, as under VNC, whatever should be transparent around a popover is black. */
static void drop_shadows(GdkDisplay *display) {
  g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
  gtk_css_provider_load_from_data(provider,
                                  "popover.background { background: @popover_bg_color; }"
                                  "popover > contents, tooltip { box-shadow: none; border-radius: 0; }",
                                  -1);
  gtk_style_context_add_provider_for_display(display, GTK_STYLE_PROVIDER(provider),
                                             GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static void startup(GApplication *application) {
  static const GActionEntry entries[] = {{"new-window", new_window}, {"preferences", preferences},
                                         {"shortcuts", shortcuts},   {"help", help},
                                         {"about", about},           {"quit", close_windows}};
  G_APPLICATION_CLASS(ts_application_parent_class)->startup(application);
  g_action_map_add_action_entries(G_ACTION_MAP(application), entries, G_N_ELEMENTS(entries), application);
  ts_shortcuts_install(GTK_APPLICATION(application));
  ts_preferences_apply(GTK_APPLICATION(application));
  ts_explain_set_glossary(ts_manual_explain);
  ts_watch_all_widgets();
  gtk_window_set_default_icon_name(APP_ID);
  if (!gdk_display_is_composited(gdk_display_get_default()))
    drop_shadows(gdk_display_get_default());
}

static void shutdown(GApplication *application) {
  close_windows(NULL, NULL, application);
  pva_hosts_disconnect();
  pva_loader_drain();
  g_settings_sync();
  G_APPLICATION_CLASS(ts_application_parent_class)->shutdown(application);
}

static void ts_application_class_init(TsApplicationClass *klass) {
  G_APPLICATION_CLASS(klass)->startup = startup;
  G_APPLICATION_CLASS(klass)->shutdown = shutdown;
}

static void ts_application_init(TsApplication *self) {
  g_set_application_name("Tilescope");
}

TsApplication *ts_application_new(void) {
  return g_object_new(TS_TYPE_APPLICATION, "application-id", APP_ID, "flags", G_APPLICATION_NON_UNIQUE, NULL);
}
