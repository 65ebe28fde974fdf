#include "pva/formats/poplar/serialized/serialized.h"

#include "pva/formats/poplar/serialized/decode.h"
#include "pva/io/path.h"
#include "pva/model/reader.h"

static PvaSerialized *share_graph(PvaReport *report, GError **error) {
  return pva_serialized_ref(pva_report_state(report));
}

static const PvaReader reader = {.load_serialized = share_graph, .free_state = (GDestroyNotify)pva_serialized_unref};

static void set_target(PvaReport *report, const PvaSerialized *graph) {
  PvaTarget *target = &pva_report_edit_overview(report)->target;
  target->device.kind = PVA_DEVICE_IPU;
  target->n_devices = MAX(graph->n_ipus, 1);
  target->tiles_per_device = MAX((MAX(graph->n_tiles_used, 1) - 1) / target->n_devices + 1, graph->tiles_per_ipu);
  target->n_tiles = target->n_devices * target->tiles_per_device;
  if (graph->bytes_per_tile)
    pva_device_space(&target->device, 0)->bytes_per_tile = graph->bytes_per_tile;
  if (target->tiles_per_device != graph->tiles_per_ipu)
    pva_report_warn(
        report, _("The graph does not say how many tiles an IPU has, so they are counted up to the highest in use."));
}

PvaReport *pop_serialized_open(const char *path, GError **error) {
  PvaSerialized *graph = pop_serialized_decode(path, g_cancellable_get_current(), error);
  if (!graph)
    return NULL;
  PvaReport *report = pva_report_new(&reader, graph);
  PvaOverview *overview = pva_report_edit_overview(report);
  overview->kind = _("Poplar serialized graph");
  overview->path = pva_strings_keep_path(overview->strings, path);
  overview->n_compute_sets = graph->sets->len;
  overview->n_vertices = graph->vertices->len;
  overview->n_edges = graph->n_edges;
  overview->n_variables = graph->tensors->len;
  overview->features |= PVA_IPU_FEATURES | PVA_HAS_GRAPH;
  pva_overview_add_file(overview, PVA_SERIALIZED_FILE, path);
  const PvaFeature absent[] = {PVA_HAS_MEMORY,   PVA_HAS_CATEGORIES, PVA_HAS_VARIABLES, PVA_HAS_LIVENESS,
                               PVA_HAS_PROGRAMS, PVA_HAS_DEBUG,      PVA_HAS_TRACE};
  for (guint i = 0; i < G_N_ELEMENTS(absent); i++)
    pva_overview_offer(
        overview, absent[i], FALSE,
        _("A serialized graph is not yet compiled, and holds only what the Graph page shows. For more, "
          "run with the engine option autoReport.all set to true, and open the profile.pop that it writes."));
  set_target(report, graph);
  return report;
}

void pop_attach_serialized(PvaReport *report, const char *folder) {
  g_autofree char *path = pva_path_find(folder, PVA_SERIALIZED_FILE);
  if (!path)
    return;
  pva_overview_add_file(pva_report_edit_overview(report), PVA_SERIALIZED_FILE, path);
  pva_overview_offer(pva_report_edit_overview(report), PVA_HAS_GRAPH, TRUE, NULL);
}

PvaSerialized *pop_load_serialized(PvaReport *report, GError **error) {
  const PvaSourceFile *file = (const PvaSourceFile *)pva_report_overview(report)->files->data;
  while (!g_str_equal(file->role, PVA_SERIALIZED_FILE))
    file++;
  return pop_serialized_decode(file->path, pva_report_cancellable(report), error);
}
