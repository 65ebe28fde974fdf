#include "app/application.h"

#include "pva/base/loader.h"
#include "reports/pages.h"

struct _TsApplication {
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE(TsApplication, ts_application, ADW_TYPE_APPLICATION)

static void new_window(GSimpleAction *action, GVariant *unused, gpointer application) {
  gtk_window_present(GTK_WINDOW(ts_window_new(application, TRUE)));
}

static void about(GSimpleAction *action, GVariant *unused, gpointer application) {
  adw_show_about_window(gtk_application_get_active_window(application), "application-name", "Tilescope",
                        "application-icon", APP_ID, "version", PACKAGE_VERSION, "license-type", GTK_LICENSE_MIT_X11,
                        "comments", _("Analyse a Poplar report or an XLA dump, or compare two."), NULL);
}

static void close_windows(GSimpleAction *action, GVariant *unused, gpointer application) {
  for (GList *windows; (windows = gtk_application_get_windows(application));)
    gtk_window_destroy(windows->data);
}

static void add_shortcuts(GtkApplication *application) {
  static const char *const shortcuts[][4] = {
      {"app.new-window", "<Control>n"},
      {"app.quit", "<Control>q"},
      {"window.close", "<Control>w"},
      {"win.open", "<Control>o"},
      {"win.open-folder", "<Control><Shift>o"},
      {"win.open-location", "<Control>l"},
      {"win.compare", "<Control>d"},
      {"win.copy-screenshot", "<Control><Shift>c"},
      {"win.save-screenshot(1.0)", "<Control><Shift>s"},
      {"report.back", "<Alt>Left", "Back"},
      {"report.forward", "<Alt>Right", "Forward"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(shortcuts); i++)
    gtk_application_set_accels_for_action(application, shortcuts[i][0], &shortcuts[i][1]);
  for (guint i = 0; i < TS_N_PAGES; i++) {
    g_autofree char *action = g_strdup_printf("report.page::%s", ts_pages[i]->name);
    g_autofree char *key = g_strdup_printf("<Alt>%u", i + 1);
    gtk_application_set_accels_for_action(application, action, (const char *[]){key, NULL});
  }
}

static void startup(GApplication *application) {
  static const GActionEntry entries[] = {{"new-window", new_window}, {"about", about}, {"quit", close_windows}};
  G_APPLICATION_CLASS(ts_application_parent_class)->startup(application);
  g_action_map_add_action_entries(G_ACTION_MAP(application), entries, G_N_ELEMENTS(entries), application);
  add_shortcuts(GTK_APPLICATION(application));
  gtk_window_set_default_icon_name(APP_ID);
}

static void shutdown(GApplication *application) {
  close_windows(NULL, NULL, application);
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
