#include "app/preferences/dialog.h"

#include "widgets/settings.h"

static gboolean choice_to_position(GValue *position, GVariant *choice, gpointer choices) {
  for (guint i = 0; ((const char **)choices)[i]; i++)
    if (g_str_equal(((const char **)choices)[i], g_variant_get_string(choice, NULL))) {
      g_value_set_uint(position, i);
      return TRUE;
    }
  return FALSE;
}

static GVariant *position_to_choice(const GValue *position, const GVariantType *type, gpointer choices) {
  guint n = g_value_get_uint(position);
  return n < g_strv_length(choices) ? g_variant_new_string(((const char **)choices)[n]) : NULL;
}

/* The row has the key's name, and lists its entries in the order of the schema's choices. */
static void bind_choice(GtkBuilder *builder, const char *key) {
  g_autoptr(GSettingsSchema) schema = NULL;
  g_object_get(ts_settings(), "settings-schema", &schema, NULL);
  g_autoptr(GSettingsSchemaKey) entry = g_settings_schema_get_key(schema, key);
  g_autoptr(GVariant) range = g_settings_schema_key_get_range(entry);
  g_autoptr(GVariant) choices = NULL;
  g_variant_get(range, "(&sv)", NULL, &choices);
  g_settings_bind_with_mapping(ts_settings(), key, gtk_builder_get_object(builder, key), "selected",
                               G_SETTINGS_BIND_DEFAULT, choice_to_position, position_to_choice,
                               g_variant_dup_strv(choices, NULL), (GDestroyNotify)g_strfreev);
}

static void bind(GtkBuilder *builder, const char *key, const char *property) {
  g_settings_bind(ts_settings(), key, gtk_builder_get_object(builder, key), property, G_SETTINGS_BIND_DEFAULT);
}

GtkWindow *ts_preferences_show(GtkWindow *parent) {
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource("/org/tilescope/Tilescope/preferences/dialog.ui");
  GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "window"));
  bind_choice(builder, "theme");
  bind_choice(builder, "wheel");
  bind_choice(builder, "byte-units");
  bind(builder, "text-scale", "value");
  bind(builder, "cache-megabytes", "value");
  bind(builder, "explanations", "active");
  gtk_window_set_transient_for(window, parent);
  gtk_window_present(window);
  return window;
}
