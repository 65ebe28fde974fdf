#include "pva/analysis/graph/debug-graph.h"

#include <json.h>

#include "pva/model/debug/debug.h"
#include "pva/model/graph/scope.h"

#define MAIN_COMPUTATION "main"

/* An input, until every producer is known. The texts are in the graph's strings. */
typedef struct {
  guint32 node;
  const char *tensor;
  const char *shape;
} Use;

/* A call, until every computation is known. */
typedef struct {
  guint32 node;
  const char *computation;
  PvaCallKind kind;
} Callee;

typedef struct {
  const PvaDialect *dialect;
  const PvaDebug *debug;
  guint32 layer;
  PvaGraph *graph;
  GHashTable *tensors;      /* name to the context that gives its shape */
  GHashTable *producers;    /* "computation name" to node + 1 */
  GHashTable *computations; /* name to id + 1 */
  GArray *uses;             /* Use */
  GArray *callees;          /* Callee */
  GByteArray *is_named;     /* by node: its scope is its own */
} Reader;

static const char *text_at(json_object *object, const char *key) {
  json_object *value = json_object_object_get(object, key);
  return json_object_is_type(value, json_type_string) && *json_object_get_string(value) ? json_object_get_string(value)
                                                                                        : NULL;
}

/* The texts of an array. They belong to `list`. */
static GPtrArray *texts_in(json_object *list) {
  GPtrArray *texts = g_ptr_array_new();
  for (gsize i = 0; json_object_is_type(list, json_type_array) && i < json_object_array_length(list); i++) {
    json_object *value = json_object_array_get_idx(list, i);
    if (json_object_is_type(value, json_type_string) && *json_object_get_string(value))
      g_ptr_array_add(texts, (gpointer)json_object_get_string(value));
  }
  return texts;
}

/* "FLOAT16" and "[8 64]" give "float16[8,64]". */
static char *shape_of_tensor(const Reader *reader, const char *tensor) {
  PvaContext context = pva_debug_get(reader->debug, GPOINTER_TO_UINT(g_hash_table_lookup(reader->tensors, tensor)));
  if (!context.shape)
    return NULL;
  GString *shape = g_string_ascii_down(g_string_new(context.element_type));
  g_string_append(shape, context.shape);
  g_string_replace(shape, ", ", ",", 0);
  g_string_replace(shape, " ", ",", 0);
  return g_string_free(shape, FALSE);
}

static guint32 computation_named(Reader *reader, const char *name) {
  name = name ? name : MAIN_COMPUTATION;
  guint32 id = GPOINTER_TO_UINT(g_hash_table_lookup(reader->computations, name));
  if (id == 0) {
    id = pva_graph_add_computation(reader->graph, name) + 1;
    g_hash_table_insert(reader->computations, g_strdup(name), GUINT_TO_POINTER(id));
  }
  return id - 1;
}

static char *producer_key(const Reader *reader, guint32 node, const char *tensor) {
  return g_strdup_printf("%u %s", pva_graph_node(reader->graph, node)->computation, tensor);
}

static void add_use(Reader *reader, guint32 node, const char *tensor, const char *shape) {
  Use use = {node, pva_strings_keep(reader->graph->strings, tensor), pva_strings_keep(reader->graph->strings, shape)};
  g_array_append_val(reader->uses, use);
}

static void add_callee(Reader *reader, guint32 node, const char *computation, PvaCallKind kind) {
  Callee callee = {node, pva_strings_keep(reader->graph->strings, computation), kind};
  g_array_append_val(reader->callees, callee);
}

/* The name that starts here in a line of HLO, without its "%". */
static char *hlo_name_at(const char *text) {
  text += strspn(text, "% ");
  return g_strndup(text, strcspn(text, ",)} "));
}

/* The map has each operand once and in no order, so the line gives the order and the repeats. */
static void read_operands(Reader *reader, guint32 node, json_object *operands, const char *line) {
  if (!json_object_is_type(operands, json_type_object))
    return;
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (const char *at = line ? strchr(line, '(') : NULL; at && (at = strchr(at + 1, '%'));) {
    g_autofree char *name = hlo_name_at(at);
    if (at[-1] == '=' || !json_object_object_get_ex(operands, name, NULL))
      continue;
    add_use(reader, node, name, NULL);
    g_hash_table_add(seen, g_steal_pointer(&name));
  }
  json_object_iter entry;
  json_object_object_foreachC(operands, entry) {
    if (!g_hash_table_contains(seen, entry.key))
      add_use(reader, node, entry.key, NULL);
  }
}

/* An instruction has a context only if it became programs of its own, so no callee here is fused into its caller. */
static void read_hlo_callees(Reader *reader, guint32 node, const char *line) {
  static const struct {
    const char *attribute;
    PvaCallKind kind;
  } attributes[] = {
      {", to_apply=", PVA_CALL_FUNCTION},          {", calls=", PVA_CALL_FUNCTION},
      {", condition=", PVA_CALL_CONDITION},        {", body=", PVA_CALL_BODY},
      {", true_computation=", PVA_CALL_BRANCH},    {", false_computation=", PVA_CALL_BRANCH},
      {", branch_computations=", PVA_CALL_BRANCH},
  };
  for (guint i = 0; line && i < G_N_ELEMENTS(attributes); i++) {
    const char *at = strstr(line, attributes[i].attribute);
    if (!at)
      continue;
    at += strlen(attributes[i].attribute);
    g_autofree char *list = *at == '{' ? g_strndup(at + 1, strcspn(at + 1, "}")) : hlo_name_at(at);
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (GStrv name = names; *name; name++)
      add_callee(reader, node, *name + strspn(*name, "% "), attributes[i].kind);
  }
}

static void read_inputs(Reader *reader, guint32 node, json_object *inputs) {
  g_autoptr(GPtrArray) names = texts_in(inputs);
  for (guint i = 0; i < names->len; i++) {
    g_autofree char *shape = shape_of_tensor(reader, names->pdata[i]);
    add_use(reader, node, names->pdata[i], shape);
  }
}

static guint32 add_operation(Reader *reader, guint32 id, json_object *keys, const char *first_output) {
  PvaContext context = pva_debug_get(reader->debug, id);
  const char *name = context.op_name ? context.op_name : context.name ? context.name : first_output;
  const char *path = name;
  const char *signature = text_at(keys, "signature");
  const char *result = signature ? g_strrstr(signature, "-> ") : NULL;
  if (reader->dialect->names_operands) {
    guint32 above = pva_debug_nearest_in(reader->debug, id, pva_debug_find_layer(reader->debug, "xla_op"));
    path = above ? pva_debug_get(reader->debug, above).op_name : context.name;
  }
  PvaDirection direction;
  g_autofree char *scope = pva_scope_from_name(path, &direction);
  const char *type = context.op_type;
  const char *computation = text_at(keys, reader->dialect->names_operands ? "computation" : "graphId");
  g_autofree char *shape = result         ? g_strdup(result + strlen("-> "))
                           : first_output ? shape_of_tensor(reader, first_output)
                                          : NULL;
  guint32 added =
      pva_graph_add_node(reader->graph, computation_named(reader, computation), name ? name : type, type, scope, shape);
  PvaNode *node = pva_graph_node(reader->graph, added);
  node->context = id;
  node->direction = first_output && g_str_has_prefix(first_output, "Gradient___") ? PVA_DIRECTION_BACKWARD : direction;
  if (type && g_ascii_strcasecmp(type, "parameter") == 0)
    node->kind = PVA_NODE_PARAMETER;
  else if (type && g_ascii_strcasecmp(type, "constant") == 0)
    node->kind = PVA_NODE_CONSTANT;
  g_byte_array_append(reader->is_named, &(guint8){*scope || g_str_equal(reader->dialect->layer, "popartbuilder")}, 1);
  return added;
}

static void read_operation(Reader *reader, guint32 id, json_object *keys) {
  const PvaDialect *dialect = reader->dialect;
  g_autoptr(GPtrArray) outputs =
      texts_in(dialect->outputs_key ? json_object_object_get(keys, dialect->outputs_key) : NULL);
  guint32 node = add_operation(reader, id, keys, outputs->len ? outputs->pdata[0] : NULL);
  if (!dialect->outputs_key)
    g_ptr_array_add(outputs, (gpointer)pva_graph_text(reader->graph, pva_graph_node(reader->graph, node)->name));
  for (guint i = 0; i < outputs->len; i++)
    g_hash_table_insert(reader->producers, producer_key(reader, node, outputs->pdata[i]), GUINT_TO_POINTER(node + 1));
  json_object *inputs = json_object_object_get(keys, dialect->inputs_key);
  if (dialect->names_operands) {
    read_operands(reader, node, inputs, text_at(keys, "debug_string"));
    read_hlo_callees(reader, node, text_at(keys, "debug_string"));
    return;
  }
  read_inputs(reader, node, inputs);
  const char *callee = text_at(json_object_object_get(keys, "attributes"), "callee");
  if (callee)
    add_callee(reader, node, callee, PVA_CALL_FUNCTION);
}

/* A tensor that no operation gives is an input or a weight, and gets a node of its own. */
static void join(Reader *reader) {
  PvaGraph *graph = reader->graph;
  for (guint i = 0; i < reader->uses->len; i++) {
    const Use *use = &g_array_index(reader->uses, Use, i);
    g_autofree char *key = producer_key(reader, use->node, use->tensor);
    guint32 producer = GPOINTER_TO_UINT(g_hash_table_lookup(reader->producers, key)) - 1;
    if (producer == PVA_NONE) {
      producer = pva_graph_add_node(graph, pva_graph_node(graph, use->node)->computation, use->tensor, _("input"), NULL,
                                    use->shape);
      pva_graph_node(graph, producer)->kind = PVA_NODE_PARAMETER;
      g_byte_array_append(reader->is_named, &(guint8){FALSE}, 1);
      g_hash_table_insert(reader->producers, g_steal_pointer(&key), GUINT_TO_POINTER(producer + 1));
    }
    pva_graph_add_edge(graph, producer, use->node, use->shape);
  }
  for (guint i = 0; i < reader->callees->len; i++) {
    const Callee *call = &g_array_index(reader->callees, Callee, i);
    guint32 callee = GPOINTER_TO_UINT(g_hash_table_lookup(reader->computations, call->computation)) - 1;
    if (callee != PVA_NONE && callee != pva_graph_node(graph, call->node)->computation)
      pva_graph_add_call(graph, call->node, callee, call->kind);
  }
}

/* PopART's main graph has no name. HLO does not mark its entry, which is the largest computation that none calls. */
static guint32 find_entry(const Reader *reader) {
  const PvaGraph *graph = reader->graph;
  guint32 entry = GPOINTER_TO_UINT(g_hash_table_lookup(reader->computations, MAIN_COMPUTATION));
  if (entry)
    return entry - 1;
  g_autofree guint32 *sizes = g_new0(guint32, graph->computations->len);
  for (guint32 id = 0; id < graph->nodes->len; id++)
    sizes[pva_graph_node(graph, id)->computation]++;
  for (guint32 id = 0; id < graph->calls->len; id++)
    sizes[pva_graph_call(graph, id)->computation] = 0;
  for (guint32 id = 1; id < graph->computations->len; id++)
    entry = sizes[id] > sizes[entry] ? id : entry;
  return entry;
}

static gboolean read_contexts(Reader *reader, PvaReport *report, GError **error) {
  const PvaDebug *debug = reader->debug;
  g_autoptr(GArray) operations = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 id = 1; id < debug->n_contexts; id++) {
    PvaContext context = pva_debug_get(debug, id);
    gboolean is_operation = g_strcmp0(context.category, "op") == 0 || g_strcmp0(context.category, "api") == 0;
    if (!is_operation && context.op_name && context.shape &&
        (context.element_type || !g_hash_table_contains(reader->tensors, context.op_name)))
      g_hash_table_insert(reader->tensors, (gpointer)context.op_name, GUINT_TO_POINTER(id));
    else if (is_operation && pva_debug_layer(debug, id) == reader->layer && !context.is_discarded)
      g_array_append_val(operations, id);
  }
  for (guint i = 0; i < operations->len; i++) {
    guint32 id = g_array_index(operations, guint32, i);
    if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
      return FALSE;
    json_object *keys = pva_report_read_context(report, id, error);
    if (!keys)
      return FALSE;
    read_operation(reader, id, keys);
    json_object_put(keys);
    pva_report_set_progress(report, (double)i / operations->len);
  }
  return operations->len > 0 ||
         pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The debug information has no operations in its layer “%s”."),
                  reader->dialect->layer);
}

PvaGraph *pva_graph_read_layer(PvaReport *report, const PvaDialect *dialect, GError **error) {
  const PvaDebug *debug = pva_report_debug(report, error);
  if (!debug)
    return NULL;
  g_autoptr(PvaGraph) graph = pva_graph_new();
  g_autoptr(GHashTable) tensors = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) producers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) computations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(Use));
  g_autoptr(GArray) callees = g_array_new(FALSE, FALSE, sizeof(Callee));
  g_autoptr(GByteArray) is_named = g_byte_array_new();
  Reader reader = {
      dialect, debug,   pva_debug_find_layer(debug, dialect->layer), graph, tensors, producers, computations, uses,
      callees, is_named};
  if (!read_contexts(&reader, report, error))
    return NULL;
  join(&reader);
  graph->entry = find_entry(&reader);
  pva_graph_finish(graph);
  pva_graph_infer_scopes(graph, is_named->data);
  return g_steal_pointer(&graph);
}
