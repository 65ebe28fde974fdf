#include "pva/formats/xla/device.h"

#include "pva/formats/xla/spaces.h"

/* What follows the first "key: " that starts a line of a protobuf's text form, or NULL. */
static const char *find_field(const char *text, const char *key) {
  gsize length = strlen(key);
  for (const char *line = text; line; line = strchr(line, '\n')) {
    line += strspn(line, " \t\n");
    if (strncmp(line, key, length) == 0 && line[length] == ':')
      return line + length + 1 + strspn(line + length + 1, " ");
  }
  return NULL;
}

/* A 0 or a -1 stands for a figure that XLA did not know. */
static void read_figure(const char *text, const char *key, gint64 *figure) {
  const char *field = find_field(text, key);
  gint64 number = field ? g_ascii_strtoll(field, NULL, 10) : 0;
  if (*figure == PVA_MISSING && number > 0 && pva_is_plausible(number))
    *figure = number;
}

static void read_description(PvaOverview *overview, const char *path) {
  PvaDevice *device = &overview->target.device;
  g_autofree char *text = xla_read_text(path, NULL);
  const char *name = find_field(text, "device_description_str");
  read_figure(text, "device_memory_size", &pva_device_space(device, 0)->bytes_per_tile);
  read_figure(text, "core_count", &device->n_cores);
  read_figure(text, "major", &device->generation);
  read_figure(text, "memory_bandwidth", &device->peak_bytes_per_second);
  if (name && name[0] == '"' && name[1] != '"') {
    g_autofree char *quoted = g_strndup(name + 1, strcspn(name + 1, "\"\n"));
    device->name = pva_strings_keep(overview->strings, quoted);
  }
}

void xla_describe_device(PvaOverview *overview, const PvaFolder *folder, const GPtrArray *catalog,
                         const XlaStage *stage, const HloModule *module) {
  static const char *const endings[] = {".gpu_target_config.pbtxt", ".hlo_module_config.txt"};
  PvaTarget *target = &overview->target;
  const char *back_end = xla_catalog_main_stage(catalog, stage->module)->back_end;
  g_autofree char *type = g_ascii_strup(back_end, -1);
  target->device.kind = xla_device_kind(back_end, hlo_module_has_tiled_layouts(module));
  target->type = pva_device_kind_name(target->device.kind);
  if (!target->type && *type)
    target->type = pva_strings_keep(overview->strings, type);
  if (g_str_has_suffix(back_end, "_gpu")) {
    g_autofree char *architecture = g_strndup(back_end, strlen(back_end) - strlen("_gpu"));
    target->architecture = pva_strings_keep(overview->strings, architecture);
  }
  for (guint i = 0; i < G_N_ELEMENTS(endings); i++) {
    g_autofree char *path = xla_catalog_find_companion(catalog, folder, stage, endings[i]);
    if (path)
      read_description(overview, path);
  }
}
