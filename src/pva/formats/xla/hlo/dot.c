/* XLA's drawing of a module. Nodes are instructions and clusters are computations; a fusion has only its cluster, and
 * its edges end inside it. Graphviz only parses the file here, so nothing that it names is ever fetched. */
#include <cgraph.h>

#include "pva/formats/xla/hlo/clean.h"
#include "pva/formats/xla/hlo/dot-label.h"
#include "pva/formats/xla/hlo/parse.h"
#include "pva/formats/xla/hlo/scanner.h"

typedef struct Cluster Cluster;

typedef struct {
  HloLabel label;
  const char *tooltip;
  Cluster *home;
  Cluster *fused;     /* what it holds, if it is a fusion */
  GPtrArray *callees; /* Cluster */
  GArray *inputs;     /* Input */
  gboolean is_visited;
  guint next_input;
  guint32 id; /* in the module, once it has been added */
} Box;

typedef struct {
  guint32 slot;
  Box *producer;
  const HloInlineOperand *inlined;
  guint32 id;
} Input;

struct Cluster {
  char *name;
  GPtrArray *boxes;
  Box *fusion; /* the box that it is the inside of, or NULL */
  Box *root;
  guint32 id;
};

typedef struct {
  HloModule *module;
  GPtrArray *clusters; /* inner ones first */
  GHashTable *boxes;   /* by Agnode_t */
  GHashTable *frames;
  gboolean is_too_deep;
} Parser;

static void free_box(gpointer data) {
  Box *box = data;
  hlo_label_clear(&box->label);
  g_ptr_array_unref(box->callees);
  g_array_unref(box->inputs);
  g_free(box);
}

static void free_cluster(gpointer data) {
  Cluster *cluster = data;
  g_free(cluster->name);
  g_ptr_array_unref(cluster->boxes);
  g_free(cluster);
}

static const char *get(gpointer object, const char *key) {
  const char *value = agget(object, (char *)key);
  return value ? value : "";
}

static Box *add_box(Cluster *home, GStrv lines, const char *tooltip) {
  Box *box = g_new(Box, 1);
  *box = (Box){.tooltip = tooltip,
               .home = home,
               .callees = g_ptr_array_new(),
               .inputs = g_array_new(FALSE, FALSE, sizeof(Input)),
               .id = PVA_NONE};
  hlo_label_parse(&box->label, lines);
  g_ptr_array_add(home->boxes, box);
  return box;
}

static int by_sequence(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE(AGSEQ(*(Agraph_t *const *)a), AGSEQ(*(Agraph_t *const *)b));
}

static Cluster *read_cluster(Parser *parser, Agraph_t *graph, Cluster *outer, guint depth) {
  g_auto(GStrv) lines = hlo_label_lines(get(graph, "label"));
  Cluster *cluster = g_new(Cluster, 1);
  *cluster = (Cluster){.boxes = g_ptr_array_new_with_free_func(free_box), .id = PVA_NONE};
  if (outer && *lines && g_str_has_prefix(*lines, "Fused expression")) {
    cluster->fusion = add_box(outer, lines, NULL);
    cluster->fusion->fused = cluster;
    cluster->name = g_strconcat(cluster->fusion->label.name, ".computation", NULL);
  } else {
    const char *name = *lines && lines[1] ? lines[1] : "";
    cluster->name = g_strdup(g_str_has_prefix(name, "Computation ") ? name + strlen("Computation ") : name);
  }
  g_autoptr(GPtrArray) inner = g_ptr_array_new();
  for (Agraph_t *subgraph = agfstsubg(graph); subgraph; subgraph = agnxtsubg(subgraph))
    g_ptr_array_add(inner, subgraph);
  g_ptr_array_sort(inner, by_sequence);
  parser->is_too_deep |= depth == PVA_MAX_NESTING;
  for (guint i = 0; i < inner->len && !parser->is_too_deep; i++)
    read_cluster(parser, inner->pdata[i], cluster, depth + 1);
  for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
    if (g_hash_table_contains(parser->boxes, node) || !g_str_has_prefix(get(node, "label"), "<b>"))
      continue;
    g_auto(GStrv) node_lines = hlo_label_lines(get(node, "label"));
    g_hash_table_insert(parser->boxes, node, add_box(cluster, node_lines, get(node, "tooltip")));
  }
  g_ptr_array_add(parser->clusters, cluster);
  return cluster;
}

/* The box in `home` that is `box`, or the fusion that holds it; or NULL. */
static Box *seen_from(Box *box, const Cluster *home) {
  while (box && box->home != home) {
    box->home->root = box;
    box = box->home->fusion;
  }
  return box;
}

static gboolean lies_within(const Box *box, const Cluster *cluster) {
  while (box && box->home != cluster)
    box = box->home->fusion;
  return box != NULL;
}

/* An edge's tooltip is "producer -> consumer", and the only place where a parameter has its name. */
static void name_parameter(Box *box, const char *name) {
  if (box->label.parameter == PVA_NONE || hlo_name_length(name) == 0)
    return;
  g_free(box->label.name);
  box->label.name = g_strndup(name, hlo_name_length(name));
}

static void read_edge(Parser *parser, Agedge_t *edge) {
  Box *from = g_hash_table_lookup(parser->boxes, agtail(edge));
  Box *to = g_hash_table_lookup(parser->boxes, aghead(edge));
  if (!from || g_str_equal(get(edge, "style"), "dotted"))
    return;
  if (!to || *get(edge, "ltail")) {
    while (from->home->fusion)
      from = seen_from(from, from->home->fusion->home);
    from->home->root = from;
    if (to)
      g_ptr_array_add(to->callees, from->home);
    return;
  }
  const char *arrow = strstr(get(edge, "tooltip"), "-> ");
  name_parameter(from, get(edge, "tooltip"));
  name_parameter(to, arrow ? arrow + strlen("-> ") : "");
  guint32 slot = g_ascii_strtoull(get(edge, "headlabel"), NULL, 10);
  if (to->label.parameter != PVA_NONE) {
    slot = to->label.parameter;
    to = to->home->fusion;
  }
  if (!to || !lies_within(from, to->home))
    return;
  from = seen_from(from, to->home);
  g_array_append_vals(to->inputs, &(Input){slot, from}, 1);
}

static int by_slot(gconstpointer left, gconstpointer right) {
  const Input *a = left;
  const Input *b = right;
  return a->slot != b->slot ? PVA_COMPARE(a->slot, b->slot) : PVA_COMPARE(!a->producer, !b->producer);
}

static void gather_inlined(Box *box, const Box *source) {
  for (guint i = 0; i < source->label.operands->len; i++) {
    const HloInlineOperand *operand = &g_array_index(source->label.operands, HloInlineOperand, i);
    g_array_append_vals(box->inputs, &(Input){source == box ? operand->slot : source->label.parameter, NULL, operand},
                        1);
  }
}

/* Adds the instruction that an operand without a node stands for. `tuple` is where its edge comes from. */
static guint32 add_inlined(HloModule *module, const Box *box, const Input *input, guint32 tuple) {
  const HloInlineOperand *operand = input->inlined;
  g_autofree char *name = g_strdup_printf("%s.operand.%u", box->label.name, input->slot);
  g_autofree char *index = g_strdup_printf("%" G_GINT64_FORMAT, operand->index);
  hlo_module_add_instruction(module, name, operand->value ? "constant" : "get-tuple-element",
                             hlo_shapes_get(module->shapes, operand->shape ? operand->shape : ""));
  hlo_module_add_attribute(module, operand->value ? "value" : "index", operand->value ? operand->value : index);
  if (!operand->value && tuple != PVA_NONE)
    hlo_module_add_operand(module, tuple);
  return module->instructions->len - 1;
}

static void resolve_inputs(HloModule *module, Box *box) {
  if (box->label.parameter == PVA_NONE)
    gather_inlined(box, box);
  for (guint i = 0; box->fused && i < box->fused->boxes->len; i++)
    if (((Box *)box->fused->boxes->pdata[i])->label.parameter != PVA_NONE)
      gather_inlined(box, box->fused->boxes->pdata[i]);
  g_array_sort(box->inputs, by_slot);
  Input *inputs = (Input *)box->inputs->data;
  for (guint i = 0; i < box->inputs->len; i++) {
    gboolean shares_slot = i > 0 && inputs[i - 1].slot == inputs[i].slot;
    inputs[i].id = inputs[i].producer ? inputs[i].producer->id
                                      : add_inlined(module, box, &inputs[i], shares_slot ? inputs[i - 1].id : PVA_NONE);
    if (shares_slot && inputs[i].inlined)
      inputs[i - 1].id = PVA_NONE;
  }
}

static const HloShape *root_shape(const HloModule *module, const Cluster *cluster) {
  return cluster->id == PVA_NONE ? hlo_shapes_get(module->shapes, "")
                                 : hlo_instruction(module, hlo_computation(module, cluster->id)->root)->shape;
}

static void add_call(Parser *parser, const Cluster *callee, PvaCallKind kind) {
  if (callee->id != PVA_NONE && !hlo_module_add_call(parser->module, callee->id, kind))
    parser->is_too_deep = TRUE;
}

static gboolean is_condition(const HloModule *module, const Box *box, const Cluster *callee) {
  return g_str_equal(box->label.opcode, "while") && g_str_equal(root_shape(module, callee)->text, "pred[]");
}

static void add_instruction(Parser *parser, Box *box) {
  HloModule *module = parser->module;
  const HloLabel *label = &box->label;
  resolve_inputs(module, box);
  const HloShape *shape =
      box->fused ? root_shape(module, box->fused) : hlo_shapes_get(module->shapes, label->shape ? label->shape : "");
  HloInstruction *instruction = hlo_module_add_instruction(module, label->name, label->opcode, shape);
  box->id = module->instructions->len - 1;
  hlo_tooltip_apply(module, instruction, box->tooltip, parser->frames);
  for (guint i = 0; i < box->inputs->len; i++)
    if (g_array_index(box->inputs, Input, i).id != PVA_NONE)
      hlo_module_add_operand(module, g_array_index(box->inputs, Input, i).id);
  for (guint i = 0; i < label->attributes->len; i += 2)
    hlo_module_add_attribute(module, label->attributes->pdata[i], label->attributes->pdata[i + 1]);
  if (box->fused)
    add_call(parser, box->fused, PVA_CALL_FUSION);
  for (guint i = 0; i < box->callees->len; i++)
    if (is_condition(module, box, box->callees->pdata[i]))
      add_call(parser, box->callees->pdata[i], PVA_CALL_CONDITION);
  for (guint i = 0; i < box->callees->len; i++)
    if (!is_condition(module, box, box->callees->pdata[i]))
      add_call(parser, box->callees->pdata[i], hlo_call_kind(label->opcode));
}

/* Adds a box after all that it depends on. An edge that would close a cycle is dropped. */
static void add_in_order(Parser *parser, Box *last) {
  g_autoptr(GPtrArray) stack = g_ptr_array_new();
  for (Box *next = last; next || stack->len;) {
    if (next && !next->is_visited) {
      next->is_visited = TRUE;
      g_ptr_array_add(stack, next);
    }
    Box *top = stack->len ? stack->pdata[stack->len - 1] : NULL;
    next = top && top->next_input < top->inputs->len ? g_array_index(top->inputs, Input, top->next_input++).producer
                                                     : NULL;
    if (top && !next)
      add_instruction(parser, g_ptr_array_steal_index(stack, stack->len - 1));
  }
}

static void add_computation(Parser *parser, Cluster *cluster, GHashTable *started, guint depth) {
  parser->is_too_deep |= depth == PVA_MAX_NESTING;
  if (parser->is_too_deep || !g_hash_table_add(started, cluster))
    return;
  for (guint i = 0; i < cluster->boxes->len; i++) {
    Box *box = cluster->boxes->pdata[i];
    if (box->fused)
      add_computation(parser, box->fused, started, depth + 1);
    for (guint c = 0; c < box->callees->len; c++)
      add_computation(parser, box->callees->pdata[c], started, depth + 1);
  }
  for (guint i = 0; i < cluster->boxes->len; i++)
    add_in_order(parser, cluster->boxes->pdata[i]);
  cluster->id = hlo_module_end_computation(parser->module, cluster->name, cluster->root ? cluster->root->id : PVA_NONE);
}

/* The title is the file's own name: "module_0007.jit_step.before_optimizations". */
static void name_module(HloModule *module, Agraph_t *graph) {
  g_auto(GStrv) lines = hlo_label_lines(get(graph, "label"));
  g_auto(GStrv) parts = g_strsplit(*lines ? *lines : "", ".", 3);
  if (g_strv_length(parts) == 3)
    module->name = pva_strings_keep(module->strings, parts[1]);
}

static HloModule *convert(Agraph_t *graph, const char *name, GError **error) {
  g_autoptr(HloModule) module = hlo_module_new();
  g_autoptr(GPtrArray) clusters = g_ptr_array_new_with_free_func(free_cluster);
  g_autoptr(GHashTable) boxes = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) started = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Parser parser = {module, clusters, boxes, frames};
  Cluster *entry = read_cluster(&parser, graph, NULL, 0);
  for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node))
    for (Agedge_t *edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge))
      read_edge(&parser, edge);
  add_computation(&parser, entry, started, 0);
  if (parser.is_too_deep) {
    pva_fail(error, PVA_ERROR_LIMIT, _("“%s” nests too deep. Tilescope reads up to 1,000 levels."), name);
    return NULL;
  }
  if (entry->id == PVA_NONE) {
    pva_fail(error, PVA_ERROR_NOT_A_REPORT,
             _("“%s” is a drawing, but not XLA’s of a module. Open the HLO text instead."), name);
    return NULL;
  }
  name_module(module, graph);
  hlo_module_finish(module);
  return g_steal_pointer(&module);
}

/* Graphviz keeps its parser's state, and its error handler, in globals. */
static GMutex graphviz_lock;
static GString *graphviz_message;

static int note_message(char *text) {
  if (graphviz_message->len < 300)
    g_string_append(graphviz_message, text);
  return 0;
}

HloModule *hlo_parse_dot(const char *name, const char *original, GError **error) {
  g_autofree char *text = hlo_text_clean(original);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&graphviz_lock);
  g_autoptr(GString) message = graphviz_message = g_string_new(NULL);
  agusererrf previous = agseterrf(note_message);
  agreadline(1);
  Agraph_t *graph = agmemread(text);
  g_autofree char *problem = g_utf8_make_valid(message->str, MIN(strcspn(message->str, "\n"), 300));
  /* What follows the graph on its last line would otherwise be read as the start of the next file. */
  for (Agraph_t *rest; (rest = agmemread("\n"));)
    agclose(rest);
  agseterrf(previous);
  if (!graph) {
    pva_fail(error, PVA_ERROR_DAMAGED, _("“%s” is not a sound Graphviz file (%s). Copy or dump it again."), name,
             *problem ? problem : _("it holds no graph"));
    return NULL;
  }
  HloModule *module = convert(graph, name, error);
  agclose(graph);
  return module;
}
