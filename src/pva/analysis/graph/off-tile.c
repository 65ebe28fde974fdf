#include "pva/analysis/graph/off-tile.h"

#include "pva/base/key-map.h"

/* The rows of the set that is being added. */
typedef struct {
  PvaKeyMap fields; /* numbers the pairs of a vertex type and a field */
  PvaKeyMap rows;
} RowIndex;

static PvaFieldEdges *row_for(PvaOffTile *result, RowIndex *index, PvaFieldEdges first) {
  guint32 *field = pva_key_map_at(&index->fields, pva_key_pair(first.vertex_type, first.field));
  *field = *field == PVA_NONE ? result->fields->len : *field;
  guint32 *row = pva_key_map_at(&index->rows, pva_key_pair(*field, first.tensor));
  if (*row == PVA_NONE)
    *row = g_array_append_val(result->fields, first)->len - 1;
  return &g_array_index(result->fields, PvaFieldEdges, *row);
}

static void add_vertex(PvaOffTile *result, RowIndex *index, guint32 set, const PvaVertex *vertex) {
  const PvaSerialized *graph = result->graph;
  gint64 n_elements = 0;
  gint64 n_off_tile = 0;
  for (guint32 id = vertex->slices.first; id < vertex->slices.end; id++) {
    const PvaSlice *slice = pva_serialized_slice(graph, id);
    n_elements += slice->elements.end - slice->elements.first;
    n_off_tile = pva_add_known(n_off_tile, pva_slice_count_off_tile(graph, slice, vertex->tile));
    if (id + 1 < vertex->slices.end && slice[1].edge == slice->edge && slice[1].tensor == slice->tensor)
      continue;
    PvaFieldEdges *row = row_for(
        result, index,
        (PvaFieldEdges){set, vertex->type, slice->field, slice->tensor, slice->access, .least_elements = n_elements});
    row->n_edges++;
    row->least_elements = MIN(row->least_elements, n_elements);
    row->most_elements = MAX(row->most_elements, n_elements);
    row->n_leaving = pva_add_known(row->n_leaving, n_off_tile == PVA_MISSING ? PVA_MISSING : n_off_tile > 0);
    row->bytes =
        pva_add_known(row->bytes, pva_multiply(n_off_tile, pva_serialized_tensor(graph, slice->tensor)->element_bytes));
    n_elements = n_off_tile = 0;
  }
}

static gpointer load(PvaReport *report, GError **error) {
  const PvaSerialized *graph = pva_report_serialized(report, error);
  if (!graph)
    return NULL;
  PvaOffTile *result = g_new(PvaOffTile, 1);
  *result =
      (PvaOffTile){graph, g_array_new(FALSE, FALSE, sizeof(PvaFieldEdges)), g_new0(PvaRange, graph->sets->len + 1)};
  for (guint32 set = 0; set < graph->sets->len; set++) {
    RowIndex index = {0};
    PvaRange vertices = pva_serialized_set(graph, set)->vertices;
    result->of_set[set].first = result->fields->len;
    for (guint32 id = vertices.first; id < vertices.end; id++)
      add_vertex(result, &index, set, &g_array_index(graph->vertices, PvaVertex, id));
    result->of_set[set].end = result->fields->len;
    pva_key_map_clear(&index.fields);
    pva_key_map_clear(&index.rows);
  }
  return result;
}

static void free_off_tile(gpointer data) {
  PvaOffTile *off_tile = data;
  g_array_unref(off_tile->fields);
  g_free(off_tile->of_set);
  g_free(off_tile);
}

const PvaOffTile *pva_report_off_tile(PvaReport *report, GError **error) {
  static const PvaPart part = {N_("Finding the edges that leave their tile"), load, free_off_tile,
                               .is_same_for_all_runs = TRUE};
  return pva_report_get(report, &part, error);
}

gint64 pva_off_tile_bytes(const PvaOffTile *off_tile, guint32 set) {
  gint64 bytes = 0;
  for (guint32 id = off_tile->of_set[set].first; id < off_tile->of_set[set].end; id++)
    if (!pva_serialized_tensor(off_tile->graph, pva_off_tile_field(off_tile, id)->tensor)->is_constant)
      bytes = pva_add_known(bytes, pva_off_tile_field(off_tile, id)->bytes);
  return bytes;
}

PvaTable *pva_off_tile_table(const PvaOffTile *off_tile) {
  static const char *const accesses[] = {NULL, "input", "output", "in-out"};
  static const PvaColumn columns[] = {
      {"compute_set", N_("Compute set"), PVA_UNIT_TEXT},
      {"vertex_type", N_("Vertex type"), PVA_UNIT_TEXT},
      {"field", N_("Field"), PVA_UNIT_TEXT},
      {"access", N_("Direction"), PVA_UNIT_TEXT},
      {"tensor", N_("Tensor"), PVA_UNIT_TEXT},
      {"tensor_kind", N_("Kind"), PVA_UNIT_TEXT},
      {"edges", N_("Edges"), PVA_UNIT_COUNT},
      {"edges_off_tile", N_("Off the tile"), PVA_UNIT_COUNT},
      {"bytes_off_tile", N_("Size"), PVA_UNIT_BYTES},
  };
  const PvaSerialized *graph = off_tile->graph;
  PvaTable *table = pva_table_new(columns, G_N_ELEMENTS(columns));
  for (guint32 id = 0; id < off_tile->fields->len; id++) {
    const PvaFieldEdges *row = pva_off_tile_field(off_tile, id);
    const PvaMappedTensor *tensor = pva_serialized_tensor(graph, row->tensor);
    PVA_TABLE_ADD(
        table, PVA_NO_LINK, 0, PVA_TEXT(pva_serialized_title(graph, pva_serialized_set(graph, row->set)->name)),
        PVA_TEXT(pva_serialized_title(graph, row->vertex_type)), PVA_TEXT(pva_serialized_title(graph, row->field)),
        PVA_TEXT(accesses[row->access]), PVA_TEXT(pva_serialized_title(graph, tensor->name)),
        PVA_TEXT(tensor->is_constant ? "constant" : "variable"), PVA_NUMBER(row->n_edges), PVA_NUMBER(row->n_leaving),
        PVA_NUMBER(row->bytes));
  }
  return table;
}

char *pva_count_range_text(gint64 least, gint64 most) {
  return least == most ? g_strdup(pva_exact(PVA_UNIT_COUNT, most).text)
                       : g_strdup_printf(_("%s to %s"), pva_exact(PVA_UNIT_COUNT, least).text,
                                         pva_exact(PVA_UNIT_COUNT, most).text);
}
