#include "widgets/settings.h"

#include "pva/base/language.h"

/* Beside the program first, so that it runs from its build folder and from any prefix. */
static GSettingsSchema *find_schema(void) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *bin = g_path_get_dirname(program ? program : ".");
  g_autofree char *folder = pva_build_folder("data");
  if (!folder)
    folder = g_build_filename(bin, "..", "share", "glib-2.0", "schemas", NULL);
  GSettingsSchemaSource *system = g_settings_schema_source_get_default();
  GSettingsSchemaSource *near = g_settings_schema_source_new_from_directory(folder, system, FALSE, NULL);
  GSettingsSchema *schema = near || system ? g_settings_schema_source_lookup(near ? near : system, APP_ID, TRUE) : NULL;
  g_clear_pointer(&near, g_settings_schema_source_unref);
  return schema;
}

GSettings *ts_settings(void) {
  static GSettings *settings;
  if (settings)
    return settings;
  g_autoptr(GSettingsSchema) schema = find_schema();
  if (!schema) {
    g_printerr("%s\n", _("Tilescope’s settings schema is missing. Install Tilescope again."));
    exit(2);
  }
  return settings = g_settings_new_full(schema, NULL, NULL);
}

gboolean ts_settings_is(const char *key, const char *value) {
  g_autofree char *actual = g_settings_get_string(ts_settings(), key);
  return g_str_equal(actual, value);
}
