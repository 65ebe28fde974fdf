#include "widgets/view-state.h"

#include "widgets/settings.h"

#define SETTING "view-options"

struct _TsViewState {
  GObject parent_instance;
  GHashTable *values;
  GHashTable *held; /* keys */
};

G_DEFINE_FINAL_TYPE(TsViewState, ts_view_state, G_TYPE_OBJECT)

static gboolean ignores_settings;

void ts_view_state_ignore_settings(void) {
  ignores_settings = TRUE;
}

GVariant *ts_view_state_get(TsViewState *self, const char *key, const GVariantType *type) {
  GVariant *value = g_hash_table_lookup(self->values, key);
  if (value)
    return g_variant_is_of_type(value, type) ? g_variant_ref(value) : NULL;
  g_autoptr(GVariant) saved = ignores_settings ? NULL : g_settings_get_value(ts_settings(), SETTING);
  return saved ? g_variant_lookup_value(saved, key, type) : NULL;
}

void ts_view_state_set(TsViewState *self, const char *key, GVariant *value) {
  g_hash_table_insert(self->values, g_strdup(key), g_variant_ref_sink(value));
}

void ts_view_state_save(TsViewState *self, const char *key, GVariant *value) {
  ts_view_state_set(self, key, value);
  g_autoptr(GVariant) saved = g_settings_get_value(ts_settings(), SETTING);
  g_autoptr(GVariant) old = g_variant_lookup_value(saved, key, NULL);
  if (ignores_settings || (old && g_variant_equal(old, value)))
    return;
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(saved);
  g_variant_dict_insert_value(&options, key, value);
  g_settings_set_value(ts_settings(), SETTING, g_variant_dict_end(&options));
}

static void copy_value(gpointer key, gpointer value, gpointer self) {
  ts_view_state_set(self, key, value);
  g_hash_table_add(TS_VIEW_STATE(self)->held, g_strdup(key));
}

void ts_view_state_copy(TsViewState *self, TsViewState *other) {
  g_hash_table_foreach(other->values, copy_value, self);
}

gboolean ts_view_state_is_held(TsViewState *self, const char *key) {
  return g_hash_table_contains(self->held, key);
}

gboolean ts_view_state_restore(TsViewState *self, const char *page) {
  gboolean has_changed = FALSE;
  g_signal_emit_by_name(self, "restore", page, &has_changed);
  return has_changed;
}

gboolean ts_key_is_of_page(const char *key, const char *page) {
  return g_str_has_prefix(key, page) && key[strlen(page)] == '.';
}

static gboolean is_of_page(gpointer key, gpointer value, gpointer page) {
  return ts_key_is_of_page(key, page);
}

void ts_view_state_release(TsViewState *self, const char *page) {
  g_hash_table_foreach_remove(self->held, is_of_page, (gpointer)page);
}

static void finalize(GObject *object) {
  g_hash_table_unref(TS_VIEW_STATE(object)->values);
  g_hash_table_unref(TS_VIEW_STATE(object)->held);
  G_OBJECT_CLASS(ts_view_state_parent_class)->finalize(object);
}

static void ts_view_state_class_init(TsViewStateClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = finalize;
  g_signal_new("restore", TS_TYPE_VIEW_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_STRING,
               G_TYPE_POINTER);
}

static void ts_view_state_init(TsViewState *self) {
  self->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_variant_unref);
  self->held = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

TsViewState *ts_view_state_new(void) {
  return g_object_new(TS_TYPE_VIEW_STATE, NULL);
}
