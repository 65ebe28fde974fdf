#include "pva/model/overview.h"

#include <json.h>

#include "pva/io/archive.h"

static void clear_file(gpointer file) {
  json_object_put(((PvaSourceFile *)file)->json);
}

void pva_overview_init(PvaOverview *overview) {
  *overview = (PvaOverview){
      .target =
          {
              .tiles_per_device = 1,
              .n_replicas = PVA_MISSING,
              .devices_per_replica = PVA_MISSING,
              .clock_hertz = PVA_MISSING,
              .base_address = PVA_MISSING,
              .interleaved_offset = PVA_MISSING,
              .bank_offsets = g_array_new(FALSE, FALSE, sizeof(gint64)),
              .time_unit = PVA_UNIT_CYCLES,
          },
      .target_properties = g_array_new(FALSE, FALSE, sizeof(PvaProperty)),
      .instruments_external_exchange = PVA_MISSING,
      .instruments_control_flow = PVA_MISSING,
      .n_compute_sets = PVA_MISSING,
      .n_vertices = PVA_MISSING,
      .n_edges = PVA_MISSING,
      .n_variables = PVA_MISSING,
      .duration = PVA_MISSING,
      .options = g_array_new(FALSE, FALSE, sizeof(PvaOption)),
      .runs = g_array_new(FALSE, FALSE, sizeof(PvaRun)),
      .files = g_array_new(FALSE, FALSE, sizeof(PvaSourceFile)),
      .siblings = g_array_new(FALSE, FALSE, sizeof(PvaSibling)),
      .extras = pva_facts_new(),
      .strings = pva_strings_new(),
  };
  pva_device_init(&overview->target.device);
  g_array_set_clear_func(overview->files, clear_file);
}

void pva_overview_clear(PvaOverview *overview) {
  pva_device_clear(&overview->target.device);
  g_array_unref(overview->target.bank_offsets);
  g_array_unref(overview->target_properties);
  g_array_unref(overview->options);
  g_array_unref(overview->runs);
  g_array_unref(overview->files);
  g_array_unref(overview->siblings);
  pva_archive_unref(overview->archive);
  pva_facts_unref(overview->extras);
  pva_strings_free(overview->strings);
}

void pva_overview_offer(PvaOverview *overview, PvaFeature feature, gboolean present, const char *how_to_record) {
  overview->features = present ? overview->features | feature : overview->features & ~feature;
  overview->absences[g_bit_nth_lsf(feature, -1)] = pva_strings_keep(overview->strings, how_to_record);
}

gboolean pva_overview_concerns(const PvaOverview *overview, PvaFeature feature) {
  return overview->features & feature || overview->absences[g_bit_nth_lsf(feature, -1)];
}

PvaSourceFile *pva_overview_add_file(PvaOverview *overview, const char *role, const char *path) {
  PvaStatus status;
  PvaSourceFile file = {pva_strings_keep(overview->strings, role), pva_strings_keep_path(overview->strings, path),
                        path && pva_path_status(path, &status) == 0 ? status.bytes : PVA_MISSING};
  g_array_append_val(overview->files, file);
  return &g_array_index(overview->files, PvaSourceFile, overview->files->len - 1);
}

const char *pva_overview_option(const PvaOverview *overview, const char *name) {
  for (guint i = 0; i < overview->options->len; i++) {
    const PvaOption *option = &g_array_index(overview->options, PvaOption, i);
    if (option->kind == PVA_OPTION_COMPILATION && g_str_equal(option->name, name))
      return option->value;
  }
  return NULL;
}
