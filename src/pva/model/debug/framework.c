#include "pva/model/debug/framework.h"

#include <json.h>

#include "pva/model/debug/debug.h"

static PvaFramework framework_of_module(const char *name) {
  static const struct {
    const char *prefix;
    PvaFramework framework;
  } prefixes[] = {
      {"jit_", PVA_FRAMEWORK_JAX},
      {"pjit_", PVA_FRAMEWORK_JAX},
      {"pmap_", PVA_FRAMEWORK_JAX},
      {"a_inference_", PVA_FRAMEWORK_TENSORFLOW},
      {"cluster_", PVA_FRAMEWORK_TENSORFLOW},
      {"SyncTensorsGraph", PVA_FRAMEWORK_PYTORCH_XLA},
  };
  for (guint i = 0; name && i < G_N_ELEMENTS(prefixes); i++)
    if (g_str_has_prefix(name, prefixes[i].prefix))
      return prefixes[i].framework;
  return PVA_FRAMEWORK_UNKNOWN;
}

PvaFramework pva_report_framework(PvaReport *report) {
  const PvaOverview *overview = pva_report_overview(report);
  if (overview->target.device.kind != PVA_DEVICE_IPU)
    return framework_of_module(overview->module);
  const PvaDebug *debug = pva_report_debug(report, NULL);
  if (pva_debug_find_layer(debug, "poptorch") != PVA_NONE)
    return PVA_FRAMEWORK_POPTORCH;
  if (pva_debug_find_layer(debug, "popart") != PVA_NONE || pva_debug_find_layer(debug, "popartbuilder") != PVA_NONE)
    return PVA_FRAMEWORK_POPART;
  return pva_debug_find_layer(debug, "hloinstruction") != PVA_NONE || pva_framework_cluster(report)
             ? PVA_FRAMEWORK_TENSORFLOW_IPU
             : PVA_FRAMEWORK_POPLAR;
}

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
