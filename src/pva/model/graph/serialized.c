#include "pva/model/graph/serialized.h"

#include "pva/model/reader.h"

gboolean pva_report_has_serialized(const PvaReport *report) {
  const GArray *files = pva_report_overview(report)->files;
  for (guint i = 0; i < files->len; i++)
    if (g_str_equal(g_array_index(files, PvaSourceFile, i).role, PVA_SERIALIZED_FILE))
      return TRUE;
  return FALSE;
}

static gpointer load(PvaReport *report, GError **error) {
  if (pva_report_has_serialized(report))
    return pva_report_reader(report)->load_serialized(report, error);
  pva_fail(error, PVA_ERROR_NOT_RECORDED,
           _("This report has no serialized_graph.capnp. A Poplar program writes one with Graph::serialize(), in the "
             "binary format. Keep it beside profile.pop."));
  return NULL;
}

const PvaSerialized *pva_report_serialized(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Reading the serialized graph"), load, (GDestroyNotify)pva_serialized_unref,
                               .is_same_for_all_runs = TRUE};
  return pva_report_get(report, &part, error);
}

const char *pva_serialized_title(const PvaSerialized *graph, guint32 name) {
  return *pva_strings_get(graph->strings, name) ? pva_strings_get(graph->strings, name) : _("(unnamed)");
}

static PvaMapping *mapping_at(const PvaSerialized *graph, guint32 id) {
  return &g_array_index(graph->mappings, PvaMapping, id);
}

/* The elements on lower tiles, and those on this tile that come before `element`. */
static guint32 count_before(const PvaSerialized *graph, const PvaMappedTensor *tensor, guint32 tile, guint32 element) {
  PvaRange range = tensor->mappings;
  while (range.first < range.end) {
    guint32 middle = range.first + (range.end - range.first) / 2;
    const PvaMapping *mapping = mapping_at(graph, middle);
    if (mapping->tile < tile || (mapping->tile == tile && mapping->elements.end <= element))
      range.first = middle + 1;
    else
      range.end = middle;
  }
  if (range.first == tensor->mappings.end)
    return tensor->n_elements;
  const PvaMapping *next = mapping_at(graph, range.first);
  return next->n_before + (next->tile == tile && next->elements.first < element ? element - next->elements.first : 0);
}

gint64 pva_slice_count_off_tile(const PvaSerialized *graph, const PvaSlice *slice, guint32 tile) {
  const PvaMappedTensor *tensor = pva_serialized_tensor(graph, slice->tensor);
  if (!tensor->is_mapped || tile == PVA_NONE)
    return PVA_MISSING;
  guint32 n_here =
      count_before(graph, tensor, tile, slice->elements.end) - count_before(graph, tensor, tile, slice->elements.first);
  return slice->elements.end - slice->elements.first - n_here;
}

gint64 *pva_serialized_spread(const PvaSerialized *graph, guint32 tensor, guint32 n_tiles) {
  const PvaMappedTensor *own = pva_serialized_tensor(graph, tensor);
  gint64 *bytes = g_new0(gint64, n_tiles + 1);
  for (guint32 id = own->mappings.first; id < own->mappings.end; id++) {
    const PvaMapping *mapping = mapping_at(graph, id);
    if (mapping->tile < n_tiles)
      bytes[mapping->tile] = pva_add_known(
          bytes[mapping->tile], pva_multiply(mapping->elements.end - mapping->elements.first, own->element_bytes));
  }
  return bytes;
}

PvaSerialized *pva_serialized_new(void) {
  PvaSerialized *graph = g_atomic_rc_box_new(PvaSerialized);
  *graph = (PvaSerialized){g_array_new(FALSE, FALSE, sizeof(PvaMappedTensor)),
                           g_array_new(FALSE, FALSE, sizeof(PvaMapping)),
                           g_array_new(FALSE, FALSE, sizeof(PvaVertexSet)),
                           g_array_new(FALSE, FALSE, sizeof(PvaVertex)),
                           g_array_new(FALSE, FALSE, sizeof(PvaSlice)),
                           g_array_new(FALSE, FALSE, sizeof(PvaRange)),
                           .strings = pva_strings_new()};
  return graph;
}

static int by_element(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(((const PvaMapping *)a)->elements.first, ((const PvaMapping *)b)->elements.first);
}

static int by_tile(gconstpointer a, gconstpointer b) {
  int order = PVA_COMPARE(((const PvaMapping *)a)->tile, ((const PvaMapping *)b)->tile);
  return order ? order : by_element(a, b);
}

static void index_mappings(PvaMappedTensor *tensor, PvaMapping *mappings, guint32 count) {
  qsort(mappings, count, sizeof *mappings, by_element);
  tensor->is_mapped = mappings[count - 1].elements.end == tensor->n_elements;
  for (guint32 i = 0; i < count; i++)
    tensor->is_mapped &= mappings[i].elements.first == (i ? mappings[i - 1].elements.end : 0);
  qsort(mappings, count, sizeof *mappings, by_tile);
  guint32 n_so_far = 0;
  guint32 n_on_lower_tiles = 0;
  for (guint32 i = 0; i < count; i++) {
    mappings[i].n_before = n_so_far;
    n_so_far += mappings[i].elements.end - mappings[i].elements.first;
    if (i + 1 < count && mappings[i + 1].tile == mappings[i].tile)
      continue;
    guint32 n_here = n_so_far - n_on_lower_tiles;
    tensor->least_on_tile = tensor->n_tiles++ ? MIN(tensor->least_on_tile, n_here) : n_here;
    tensor->most_on_tile = MAX(tensor->most_on_tile, n_here);
    n_on_lower_tiles = n_so_far;
  }
}

void pva_serialized_finish(PvaSerialized *graph) {
  for (guint32 id = 0; id < graph->tensors->len; id++) {
    PvaMappedTensor *tensor = &g_array_index(graph->tensors, PvaMappedTensor, id);
    tensor->is_mapped = tensor->n_elements == 0;
    if (tensor->mappings.first < tensor->mappings.end)
      index_mappings(tensor, mapping_at(graph, tensor->mappings.first), tensor->mappings.end - tensor->mappings.first);
  }
}

PvaSerialized *pva_serialized_ref(PvaSerialized *graph) {
  return g_atomic_rc_box_acquire(graph);
}

static void clear(gpointer data) {
  PvaSerialized *graph = data;
  GArray *arrays[] = {graph->tensors, graph->mappings, graph->sets, graph->vertices, graph->slices, graph->copies};
  for (guint i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_array_unref(arrays[i]);
  pva_strings_free(graph->strings);
}

void pva_serialized_unref(PvaSerialized *graph) {
  g_atomic_rc_box_release_full(graph, clear);
}
