#include "pva/analysis/graph/serialized-graph.h"

#include "pva/analysis/graph/off-tile.h"
#include "pva/analysis/graph/serialized-match.h"
#include "pva/base/key-map.h"
#include "pva/model/graph/scope.h"

#define MAX_FIELDS_DESCRIBED 16

typedef struct {
  const PvaSerialized *source;
  const PvaSerializedMatch *match;
  gboolean has_profile;
  PvaGraph *graph;
  guint32 *tensor_nodes;
} Builder;

static guint32 add_tensor(Builder *b, guint32 id, const char *scope) {
  if (b->tensor_nodes[id] != PVA_NONE)
    return b->tensor_nodes[id];
  const PvaMappedTensor *tensor = pva_serialized_tensor(b->source, id);
  g_autofree char *shape =
      g_strdup_printf("%s[%u]", tensor->element_type ? tensor->element_type : "", tensor->n_elements);
  b->tensor_nodes[id] = pva_graph_add_node(b->graph, 0, pva_serialized_title(b->source, tensor->name),
                                           tensor->is_constant ? _("constant") : _("tensor"), scope, shape);
  PvaNode *node = pva_graph_node(b->graph, b->tensor_nodes[id]);
  node->kind = tensor->is_constant ? PVA_NODE_CONSTANT : PVA_NODE_TENSOR;
  node->tensor = id;
  node->is_unlisted = b->has_profile && !b->match->has_tensor[id];
  node->output_bytes = pva_multiply(tensor->n_elements, tensor->element_bytes);
  return b->tensor_nodes[id];
}

/* The tensors that it reads come before it, and the others after it. */
static PvaNode *add_operation(Builder *b, const char *name, const char *type, const char *scope, PvaRange slices) {
  g_auto(PvaKeyMap) joined = {0};
  for (guint32 i = slices.first; i < slices.end; i++)
    if (pva_serialized_slice(b->source, i)->access & PVA_ACCESS_READS)
      add_tensor(b, pva_serialized_slice(b->source, i)->tensor, scope);
  guint32 id = pva_graph_add_node(b->graph, 0, name, type, scope, NULL);
  for (guint32 i = slices.first; i < slices.end; i++) {
    const PvaSlice *slice = pva_serialized_slice(b->source, i);
    guint32 tensor = add_tensor(b, slice->tensor, scope);
    for (guint access = 0; access <= PVA_ACCESS_WRITES; access++) {
      if ((access ? !(slice->access & access) : slice->access) ||
          pva_key_map_get(&joined, pva_key_pair(tensor, access)) != PVA_NONE)
        continue;
      *pva_key_map_at(&joined, pva_key_pair(tensor, access)) = TRUE;
      if (!access)
        pva_graph_add_undirected_edge(b->graph, MIN(id, tensor), MAX(id, tensor));
      else
        pva_graph_add_edge(b->graph, access == PVA_ACCESS_READS ? tensor : id, access == PVA_ACCESS_READS ? id : tensor,
                           NULL);
    }
  }
  return pva_graph_node(b->graph, id);
}

static void add_copy(Builder *b, PvaRange slices) {
  if (slices.first == slices.end)
    return;
  guint32 destination = pva_serialized_slice(b->source, slices.end - 1)->tensor;
  guint32 beside = b->tensor_nodes[destination];
  g_autofree char *scope =
      beside == PVA_NONE ? NULL : g_strdup(pva_graph_text(b->graph, pva_graph_node(b->graph, beside)->scope));
  add_operation(b, _("Copy"), _("copy"), scope, slices);
}

gpointer pva_serialized_graph_load(PvaReport *report, GError **error) {
  const PvaSerializedMatch *match = pva_report_serialized_match(report, error);
  const PvaSerialized *source = match ? pva_report_serialized(report, error) : NULL;
  if (!source)
    return NULL;
  g_autofree guint32 *tensor_nodes = pva_nones_new(source->tensors->len);
  Builder b = {source, match, pva_report_has(report, PVA_HAS_LIVENESS), pva_graph_new(), tensor_nodes};
  PvaDirection direction;
  pva_graph_add_computation(b.graph, "");
  for (guint32 id = 0; id < source->sets->len; id++) {
    const char *name = pva_serialized_title(source, pva_serialized_set(source, id)->name);
    g_autofree char *scope = pva_scope_from_name(name, &direction);
    PvaNode *node = add_operation(&b, name, _("compute set"), scope, pva_serialized_set(source, id)->slices);
    node->vertex_set = id;
    node->program = match->programs[id];
  }
  for (guint32 id = 0; id < source->copies->len; id++)
    add_copy(&b, g_array_index(source->copies, PvaRange, id));
  for (guint32 id = 0; id < source->tensors->len; id++) {
    g_autofree char *scope =
        pva_scope_from_name(pva_serialized_title(source, pva_serialized_tensor(source, id)->name), &direction);
    add_tensor(&b, id, scope);
  }
  pva_graph_finish(b.graph);
  return b.graph;
}

static void describe_tensor(const PvaMappedTensor *tensor, PvaFacts *facts) {
  g_autofree char *each = pva_count_range_text(tensor->least_on_tile, tensor->most_on_tile);
  pva_facts_heading(facts, _("Mapping"));
  pva_facts_number(facts, _("Elements"), PVA_UNIT_COUNT, tensor->n_elements);
  pva_facts_number(facts, _("Tiles"), PVA_UNIT_COUNT, tensor->n_tiles);
  if (tensor->is_mapped)
    pva_facts_text(facts, _("Elements on each"), each);
  else
    pva_facts_text(facts, NULL, _("Not every element is mapped to one tile."));
}

static void describe_field(const PvaSerialized *graph, const PvaFieldEdges *row, PvaFacts *facts) {
  const char *verbs[] = {_("Uses"), _("Reads"), _("Writes"), _("Reads and writes")};
  const PvaMappedTensor *tensor = pva_serialized_tensor(graph, row->tensor);
  g_autofree char *each = pva_count_range_text(row->least_elements, row->most_elements);
  pva_facts_heading(facts, _("Field %s"), pva_serialized_title(graph, row->field));
  pva_facts_text(facts, _("Vertex type"), pva_serialized_title(graph, row->vertex_type));
  pva_facts_text(facts, verbs[row->access], pva_serialized_title(graph, tensor->name));
  pva_facts_number(facts, _("Edges"), PVA_UNIT_COUNT, row->n_edges);
  pva_facts_text(facts, _("Elements of each"), each);
  pva_facts_number(facts, _("Edges off the tile"), PVA_UNIT_COUNT, row->n_leaving);
  pva_facts_number(facts, _("Bytes off the tile"), PVA_UNIT_BYTES, row->bytes);
  if (tensor->is_constant && row->bytes > 0)
    pva_facts_text(facts, NULL, _("Not in the total: the compiler may copy a constant to each tile."));
}

static int most_bytes_first(gconstpointer a, gconstpointer b, gpointer graph) {
  const PvaFieldEdges *left = a;
  const PvaFieldEdges *right = b;
  int order = PVA_COMPARE(pva_serialized_tensor(graph, left->tensor)->is_constant,
                          pva_serialized_tensor(graph, right->tensor)->is_constant);
  return order ? order : PVA_COMPARE(right->bytes, left->bytes);
}

static void describe_set(const PvaOffTile *off_tile, guint32 set, PvaFacts *facts) {
  PvaRange vertices = pva_serialized_set(off_tile->graph, set)->vertices;
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(PvaFieldEdges));
  for (guint32 id = off_tile->of_set[set].first; id < off_tile->of_set[set].end; id++)
    g_array_append_vals(rows, pva_off_tile_field(off_tile, id), 1);
  g_array_sort_with_data(rows, most_bytes_first, (gpointer)off_tile->graph);
  pva_facts_heading(facts, _("Compute set"));
  pva_facts_number(facts, _("Vertices"), PVA_UNIT_COUNT, vertices.end - vertices.first);
  for (guint i = 0; i < MIN(rows->len, MAX_FIELDS_DESCRIBED); i++)
    describe_field(off_tile->graph, &g_array_index(rows, PvaFieldEdges, i), facts);
  if (rows->len > MAX_FIELDS_DESCRIBED)
    pva_facts_text(facts, NULL, _("“tilescope-cli graph --source serialized” lists the other fields."));
}

void pva_serialized_describe(PvaReport *report, const PvaNode *node, PvaFacts *facts) {
  const PvaOffTile *off_tile = pva_report_off_tile(report, NULL);
  if (off_tile && node->tensor != PVA_NONE)
    describe_tensor(pva_serialized_tensor(off_tile->graph, node->tensor), facts);
  else if (off_tile && node->vertex_set != PVA_NONE)
    describe_set(off_tile, node->vertex_set, facts);
}
