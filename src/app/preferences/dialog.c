#include "app/preferences/dialog.h"

#include <glib/gi18n.h>

#include "widgets/settings.h"

/* The schema gives each setting's type and range. */
typedef struct {
  const char *key;
  const char *title;
  const char *subtitle;
  const char *choices[4]; /* in the order of the schema's */
  double step;            /* of a number */
} Preference;

static const Preference preferences[] = {
    {"theme", N_("Theme"), .choices = {N_("As the desktop"), N_("Light"), N_("Dark")}},
    {"text-scale", N_("Text size"), N_("Charts included. Ctrl+plus and Ctrl+minus change it too."), .step = 0.1},
    {"wheel", N_("The wheel over a chart"), N_("With Ctrl it does the other."), {N_("Zooms"), N_("Scrolls")}},
    {"byte-units", N_("Units of memory"), .choices = {N_("KiB and MiB"), N_("kB and MB"), N_("Bytes only")}},
    {"explanations", N_("Explain terms"), N_("Tooltips for memory categories, metrics and engine options")},
    {"cache-megabytes", N_("Cache size in MiB"),
     N_("It makes large reports open faster the second time. 0 turns it off."), .step = 512},
};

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

/* The choices of a string, or the least and the greatest number. */
static GVariant *range_of(const char *key) {
  g_autoptr(GSettingsSchema) schema = NULL;
  g_object_get(ts_settings(), "settings-schema", &schema, NULL);
  g_autoptr(GSettingsSchemaKey) entry = g_settings_schema_get_key(schema, key);
  g_autoptr(GVariant) tagged = g_settings_schema_key_get_range(entry);
  GVariant *range;
  g_variant_get(tagged, "(&sv)", NULL, &range);
  return range;
}

static GtkWidget *make_choice_row(const Preference *preference) {
  g_autoptr(GVariant) choices = range_of(preference->key);
  g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
  for (const char *const *label = preference->choices; *label; label++)
    gtk_string_list_append(labels, _(*label));
  GtkWidget *row = g_object_new(ADW_TYPE_COMBO_ROW, "model", labels, NULL);
  g_settings_bind_with_mapping(ts_settings(), preference->key, row, "selected", G_SETTINGS_BIND_DEFAULT,
                               choice_to_position, position_to_choice, g_variant_dup_strv(choices, NULL),
                               (GDestroyNotify)g_strfreev);
  return row;
}

static double number_at(GVariant *range, guint index) {
  g_autoptr(GVariant) number = g_variant_get_child_value(range, index);
  return g_variant_is_of_type(number, G_VARIANT_TYPE_DOUBLE) ? g_variant_get_double(number)
                                                             : g_variant_get_int32(number);
}

/* With a spin button for a number, and otherwise a switch. */
static GtkWidget *make_control_row(const Preference *preference) {
  g_autoptr(GVariant) range = range_of(preference->key);
  gboolean is_number = preference->step > 0;
  GtkWidget *control = is_number
                           ? gtk_spin_button_new_with_range(number_at(range, 0), number_at(range, 1), preference->step)
                           : gtk_switch_new();
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "activatable-widget", control, NULL);
  gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix(ADW_ACTION_ROW(row), control);
  g_settings_bind(ts_settings(), preference->key, control, is_number ? "value" : "active", G_SETTINGS_BIND_DEFAULT);
  return row;
}

void ts_preferences_show(GtkWindow *parent) {
  gpointer window = g_object_new(ADW_TYPE_PREFERENCES_WINDOW, "transient-for", parent, "destroy-with-parent", TRUE,
                                 "search-enabled", FALSE, "default-height", 500, NULL);
  gpointer page = adw_preferences_page_new();
  gpointer group = adw_preferences_group_new();
  for (const Preference *each = preferences; each < preferences + G_N_ELEMENTS(preferences); each++) {
    GtkWidget *row = each->choices[0] ? make_choice_row(each) : make_control_row(each);
    g_object_set(row, "title", _(each->title), "subtitle", each->subtitle ? _(each->subtitle) : "", NULL);
    adw_preferences_group_add(group, row);
  }
  adw_preferences_page_add(page, group);
  adw_preferences_window_add(window, page);
  gtk_window_present(window);
}
