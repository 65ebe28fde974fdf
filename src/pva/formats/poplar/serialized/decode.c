#include "pva/formats/poplar/serialized/decode.h"

#include "pva/base/key-map.h"
#include "pva/io/capnp.h"
#include "pva/io/file.h"

#define MAX_TILES_PER_IPU 1472

enum { GRAPH_VARIABLES, GRAPH_VERTEX_TYPES, GRAPH_COMPUTE_SETS, GRAPH_TARGET, GRAPH_COPIES };

static const struct {
  const char *name;
  gint64 bytes;
} element_types[] = {
    {"void", PVA_MISSING}, {"bool", 1},         {"char", 1},
    {"unsigned char", 1},  {"signed char", 1},  {"unsigned short", 2},
    {"short", 2},          {"unsigned int", 4}, {"int", 4},
    {"unsigned long", 4},  {"long", 4},         {"unsigned long long", 8},
    {"long long", 8},      {"quarter", 1},      {"quarter metadata", 1},
    {"half", 2},           {"float", 4},
};

typedef struct {
  guint32 name;
  guint8 access;
} Field;

typedef struct {
  guint32 name;
  PvaRange fields;
} VertexType;

typedef struct {
  CapnpMessage *message;
  PvaSerialized *graph;
  CapnpObject all_types;
  GArray *tensor_lists; /* PvaRange of tensors: a variable's id is a list and a position in it */
  GArray *types;        /* VertexType: those in use, of the thousands that are registered */
  GArray *fields;       /* Field */
  PvaKeyMap type_ids;
} Decoder;

static guint32 read_text(Decoder *d, CapnpObject owner, guint slot) {
  return pva_strings_add(d->graph->strings, capnp_text(d->message, owner, slot));
}

static guint32 read_tile(Decoder *d, CapnpObject owner, guint offset) {
  guint32 tile = capnp_number(d->message, owner, offset, 4);
  if (tile != PVA_NONE && tile >= PVA_MAX_IPUS * MAX_TILES_PER_IPU)
    capnp_set_fault(d->message, _("it names a tile beyond those of 1,024 IPUs"));
  else if (tile != PVA_NONE)
    d->graph->n_tiles_used = MAX(d->graph->n_tiles_used, tile + 1);
  return tile;
}

static PvaRange read_elements(Decoder *d, CapnpObject owner, guint slot, guint32 n_elements) {
  CapnpObject object = capnp_struct(d->message, owner, slot);
  PvaRange range = {capnp_number(d->message, object, 0, 4), capnp_number(d->message, object, 4, 4)};
  if (range.first > range.end || range.end > n_elements)
    capnp_set_fault(d->message, _("it names elements that their tensor does not have"));
  return range;
}

static void read_tensor(Decoder *d, CapnpObject variable) {
  guint type = capnp_number(d->message, variable, 6, 2);
  gboolean is_known = type < G_N_ELEMENTS(element_types);
  PvaMappedTensor tensor = {read_text(d, variable, 0),
                            is_known ? element_types[type].name : NULL,
                            is_known ? element_types[type].bytes : PVA_MISSING,
                            capnp_number(d->message, variable, 0, 4),
                            capnp_number(d->message, variable, 4, 1) & 1,
                            {d->graph->mappings->len}};
  CapnpObject mappings = capnp_list(d->message, variable, 1);
  for (guint32 i = 0; i < mappings.length && !d->message->fault; i++) {
    CapnpObject object = capnp_element(mappings, i);
    PvaMapping mapping = {read_tile(d, object, 0), read_elements(d, object, 0, tensor.n_elements)};
    if (mapping.tile != PVA_NONE && mapping.elements.first < mapping.elements.end)
      g_array_append_val(d->graph->mappings, mapping);
  }
  tensor.mappings.end = d->graph->mappings->len;
  g_array_append_val(d->graph->tensors, tensor);
}

static void read_tensors(Decoder *d, CapnpObject lists) {
  for (guint32 i = 0; i < lists.length && !d->message->fault; i++) {
    CapnpObject list = capnp_list(d->message, capnp_element(lists, i), 0);
    guint32 first = d->graph->tensors->len;
    for (guint32 j = 0; j < list.length && !d->message->fault; j++)
      read_tensor(d, capnp_element(list, j));
    g_array_append_vals(d->tensor_lists, &(PvaRange){first, d->graph->tensors->len}, 1);
  }
}

/* Only a field's C++ type has its direction. */
static guint8 access_of(const char *type) {
  return strstr(type, "InOut<")    ? PVA_ACCESS_READS | PVA_ACCESS_WRITES
         : strstr(type, "Output<") ? PVA_ACCESS_WRITES
         : strstr(type, "Input<")  ? PVA_ACCESS_READS
                                   : 0;
}

static VertexType read_type(Decoder *d, guint32 index) {
  if (index >= d->all_types.length) {
    capnp_set_fault(d->message, _("a vertex is of a type that is not listed"));
    return (VertexType){0};
  }
  guint32 *id = pva_key_map_at(&d->type_ids, index);
  if (*id != PVA_NONE)
    return g_array_index(d->types, VertexType, *id);
  CapnpObject object = capnp_element(d->all_types, index);
  CapnpObject fields = capnp_list(d->message, object, 1);
  VertexType type = {read_text(d, object, 0), {d->fields->len, d->fields->len + fields.length}};
  for (guint32 i = 0; i < fields.length; i++) {
    Field field = {read_text(d, capnp_element(fields, i), 0),
                   access_of(capnp_text(d->message, capnp_element(fields, i), 1))};
    g_array_append_val(d->fields, field);
  }
  *id = g_array_append_val(d->types, type)->len - 1;
  return type;
}

static void read_slices(Decoder *d, CapnpObject owner, guint slot, Field field) {
  CapnpObject slices = capnp_list(d->message, owner, slot);
  for (guint32 i = 0; i < slices.length && !d->message->fault; i++) {
    CapnpObject id = capnp_struct(d->message, capnp_element(slices, i), 0);
    guint32 list = capnp_number(d->message, id, 0, 4);
    guint32 position = capnp_number(d->message, id, 4, 4);
    PvaRange tensors = list < d->tensor_lists->len ? g_array_index(d->tensor_lists, PvaRange, list) : (PvaRange){0};
    if (position >= tensors.end - tensors.first) {
      capnp_set_fault(d->message, _("it uses a tensor that is not listed"));
      return;
    }
    guint32 tensor = tensors.first + position;
    PvaSlice slice = {
        tensor, read_elements(d, capnp_element(slices, i), 1, pva_serialized_tensor(d->graph, tensor)->n_elements),
        field.name, d->graph->n_edges, field.access};
    g_array_append_val(d->graph->slices, slice);
  }
}

static void read_vertex(Decoder *d, CapnpObject object) {
  VertexType type = read_type(d, capnp_number(d->message, object, 0, 4));
  PvaVertex vertex = {type.name, read_tile(d, object, 4), {d->graph->slices->len}};
  CapnpObject edges = capnp_list(d->message, object, 0);
  for (guint32 i = 0; i < edges.length && !d->message->fault; i++, d->graph->n_edges++) {
    guint32 field = type.fields.first + capnp_number(d->message, capnp_element(edges, i), 0, 2);
    if (field < type.fields.end)
      read_slices(d, capnp_element(edges, i), 0, g_array_index(d->fields, Field, field));
    else
      capnp_set_fault(d->message, _("an edge is of a field that its vertex does not have"));
  }
  vertex.slices.end = d->graph->slices->len;
  g_array_append_val(d->graph->vertices, vertex);
}

static void read_set(Decoder *d, CapnpObject object) {
  PvaVertexSet set = {read_text(d, object, 0), {d->graph->vertices->len}, {d->graph->slices->len}};
  CapnpObject vertices = capnp_list(d->message, object, 1);
  for (guint32 i = 0; i < vertices.length && !d->message->fault; i++)
    read_vertex(d, capnp_element(vertices, i));
  set.vertices.end = d->graph->vertices->len;
  set.slices.end = d->graph->slices->len;
  g_array_append_val(d->graph->sets, set);
}

static void read_graph(Decoder *d, CapnpObject root, GCancellable *cancellable) {
  PvaSerialized *graph = d->graph;
  CapnpObject target = capnp_struct(d->message, root, GRAPH_TARGET);
  graph->n_ipus = capnp_number(d->message, target, 0, 4);
  graph->tiles_per_ipu = capnp_number(d->message, target, 4, 4);
  graph->bytes_per_tile = capnp_number(d->message, target, 8, 4);
  if (root.n_data_words != 0 || root.n_pointers <= GRAPH_TARGET)
    capnp_set_fault(d->message, _("it holds another kind of message"));
  if (graph->n_ipus > PVA_MAX_IPUS || graph->tiles_per_ipu > MAX_TILES_PER_IPU)
    capnp_set_fault(d->message, _("its target has more than 1,024 IPUs, or more tiles than an IPU has"));
  read_tensors(d, capnp_list(d->message, root, GRAPH_VARIABLES));
  d->all_types = capnp_list(d->message, root, GRAPH_VERTEX_TYPES);
  CapnpObject sets = capnp_list(d->message, root, GRAPH_COMPUTE_SETS);
  for (guint32 i = 0; i < sets.length && !d->message->fault && !g_cancellable_is_cancelled(cancellable); i++)
    read_set(d, capnp_element(sets, i));
  CapnpObject copies = capnp_list(d->message, root, GRAPH_COPIES);
  for (guint32 i = 0; i < copies.length && !d->message->fault; i++) {
    guint32 first = graph->slices->len;
    read_slices(d, capnp_element(copies, i), 0, (Field){0, PVA_ACCESS_READS});
    read_slices(d, capnp_element(copies, i), 1, (Field){0, PVA_ACCESS_WRITES});
    g_array_append_vals(graph->copies, &(PvaRange){first, graph->slices->len}, 1);
  }
}

PvaSerialized *pop_serialized_decode(const char *path, GCancellable *cancellable, GError **error) {
  gsize length;
  g_autoptr(PvaFile) file = pva_file_open(path, error);
  g_autofree char *data = file ? pva_file_read_all(file, &length, error) : NULL;
  if (!data || !pva_file_check(file, error))
    return NULL;
  g_auto(CapnpMessage) message = {0};
  g_autoptr(PvaSerialized) graph = pva_serialized_new();
  g_autoptr(GArray) tensor_lists = g_array_new(FALSE, FALSE, sizeof(PvaRange));
  g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(VertexType));
  g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(Field));
  Decoder decoder = {&message, graph, .tensor_lists = tensor_lists, .types = types, .fields = fields};
  read_graph(&decoder, capnp_open(&message, (const guint8 *)data, length), cancellable);
  pva_key_map_clear(&decoder.type_ids);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  if (message.fault) {
    pva_fail(error, PVA_ERROR_DAMAGED,
             _("“%s” cannot be read as a serialized graph: %s. Copy it again, or write it in the binary format."),
             pva_file_name(file), message.fault);
    return NULL;
  }
  pva_serialized_finish(graph);
  return g_steal_pointer(&graph);
}
