#include "pva/formats/xla/hlo/backend-config.h"

json_object *hlo_backend_config(const HloModule *module, const HloInstruction *instruction) {
  const char *text = hlo_attribute(module, instruction, "backend_config");
  return text ? json_tokener_parse(text) : NULL;
}

json_object *hlo_config_find(json_object *config, const char *key) {
  if (!json_object_is_type(config, json_type_object))
    return NULL;
  json_object_object_foreach(config, name, value) {
    json_object *found = g_str_equal(name, key) ? value : hlo_config_find(value, key);
    if (found)
      return found;
  }
  return NULL;
}

static gint64 number_of(json_object *value) {
  gint64 number;
  return value && g_ascii_string_to_signed(json_object_get_string(value), 10, 0, G_MAXINT64, &number, NULL)
             ? number
             : PVA_MISSING;
}

gint64 hlo_config_number(json_object *config, const char *key, gint64 fallback) {
  json_object *value = hlo_config_find(config, key);
  return value ? number_of(value) : fallback;
}

guint hlo_config_list(json_object *config, const char *key, gint64 numbers[HLO_MAX_RANK]) {
  json_object *list = hlo_config_find(config, key);
  guint count = json_object_is_type(list, json_type_array) ? MIN(json_object_array_length(list), HLO_MAX_RANK) : 0;
  for (guint n = 0; n < count; n++)
    numbers[n] = number_of(json_object_array_get_idx(list, n));
  return count;
}
