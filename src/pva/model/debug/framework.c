#include "pva/model/debug/framework.h"

#include <json.h>

static const char *read_text(const PvaReport *report, const char *key) {
  const GArray *files = pva_report_overview(report)->files;
  for (guint i = 0; i < files->len; i++) {
    const PvaSourceFile *file = &g_array_index(files, PvaSourceFile, i);
    json_object *value = json_object_object_get(json_object_object_get(file->json, "TensorFlow"), key);
    if (g_str_equal(file->role, "framework.json") && json_object_is_type(value, json_type_string))
      return *json_object_get_string(value) ? json_object_get_string(value) : NULL;
  }
  return NULL;
}

const char *pva_framework_cluster(const PvaReport *report) {
  return read_text(report, "Cluster");
}

const char *pva_framework_ipu_order(const PvaReport *report) {
  const char *order = read_text(report, "IpuSelectionOrder");
  return g_strcmp0(order, "SNAKE") == 0 ? "snake" : g_strcmp0(order, "HOOF") == 0 ? "hoof" : NULL;
}
