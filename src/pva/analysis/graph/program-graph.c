#include "pva/analysis/graph/program-graph.h"

#include <json.h>

#include "pva/base/key-map.h"
#include "pva/model/debug/debug.h"
#include "pva/model/graph/scope.h"
#include "pva/model/graph/uses.h"
#include "pva/model/programs.h"
#include "pva/model/tensors.h"

/* The steps of one operation come in this order. */
typedef enum { EXCHANGE_BEFORE, ARRANGE_BEFORE, MAIN, ARRANGE_AFTER, EXCHANGE_AFTER } Phase;

enum { READS = 1, WRITES = 2 };

typedef struct {
  guint32 pieces; /* the first of the tensor's that the operation uses, preferring those that are not temporary */
  guint access;
} Access;

typedef struct {
  PvaReport *report;
  const PvaPrograms *programs;
  const PvaLiveness *liveness;
  const PvaTensors *tensors;
  const PvaDebug *debug; /* may be NULL */
  const PvaUses *uses;
  PvaGraph *graph;
  PvaKeyMap tensor_nodes;
  guint32 *scopes; /* by step, in the graph's strings: the user's program and the loops around what it holds */
  guint n_loops, n_branches;
  /* The operation that is being gathered: */
  GArray *steps; /* guint32 */
  GString *name;
  Phase phase;
} Builder;

static const PvaProgram *program_at(const Builder *b, guint32 step) {
  return step == PVA_NONE ? NULL : pva_programs_get(b->programs, b->liveness->steps[step].program);
}

static gboolean is_stream_copy(const PvaProgram *program) {
  return program->type >= PVA_PROGRAM_STREAM_COPY_BEGIN && program->type <= PVA_PROGRAM_STREAM_COPY_END;
}

/* What follows a prefix such as "cs12_", or NULL. */
static const char *skip_numbered(const char *name, const char *word) {
  gsize length = g_str_has_prefix(name, word) ? strlen(word) : 0;
  gsize n_digits = length ? strspn(name + length, "0123456789") : 0;
  return n_digits && name[length + n_digits] == '_' ? name + length + n_digits + 1 : NULL;
}

/* "cs8_dot/ExchangePre", "dot/PreArrange-0" and "dot" all belong to "dot". */
static char *operation_name(const Builder *b, const PvaProgram *program, Phase *phase) {
  static const struct {
    const char *suffix;
    Phase phase;
  } suffixes[] = {{"/ExchangePre", EXCHANGE_BEFORE},
                  {"/PreArrange", ARRANGE_BEFORE},
                  {"/OnTileCopy", MAIN},
                  {"/PostArrange", ARRANGE_AFTER},
                  {"/ExchangePost", EXCHANGE_AFTER}};
  const char *name = pva_strings_get(b->programs->strings, program->name);
  *phase = program->type == PVA_PROGRAM_STREAM_COPY_BEGIN ? EXCHANGE_BEFORE
           : program->type == PVA_PROGRAM_STREAM_COPY_END ? EXCHANGE_AFTER
                                                          : MAIN;
  if (is_stream_copy(program))
    return g_strdup("");
  if (program->compute_set == PVA_NONE && skip_numbered(name, "cs"))
    name = skip_numbered(name, "cs");
  const char *slash = strrchr(name, '/');
  for (guint i = 0; slash && i < G_N_ELEMENTS(suffixes); i++)
    if (g_str_has_prefix(slash, suffixes[i].suffix)) {
      *phase = suffixes[i].phase;
      return g_strndup(name, slash - name);
    }
  return g_strdup(name);
}

/* The step before a branch, or before what follows one, need not be the step that ran before it. */
static gboolean follows_previous_step(const Builder *b, guint32 step) {
  guint32 parent = b->liveness->steps[step].parent;
  if (!program_at(b, parent) || program_at(b, parent)->type != PVA_PROGRAM_SEQUENCE)
    return FALSE;
  for (guint32 id = step - 1; id != parent && program_at(b, id); id = b->liveness->steps[id].parent) {
    const PvaProgram *program = program_at(b, id);
    if (program->n_children && program->type != PVA_PROGRAM_SEQUENCE && program->type != PVA_PROGRAM_REPEAT)
      return FALSE;
  }
  return TRUE;
}

static gboolean becomes_live(const Builder *b, guint32 live_class, guint32 step) {
  return step > 0 && pva_liveness_is_live(b->liveness, live_class, step) &&
         !pva_liveness_is_live(b->liveness, live_class, step - 1) && follows_previous_step(b, step);
}

static const PvaPieces *pieces_of(const Builder *b, guint32 id) {
  return &g_array_index(b->uses->pieces, PvaPieces, id);
}

/* A message is written on the way to a reader too, so only the tensor's own pieces show a direction. */
static guint access_of(const Builder *b, const PvaUse *use, guint32 step) {
  const PvaPieces *pieces = pieces_of(b, use->pieces);
  if (pieces->is_temporary && !use->stream)
    return 0;
  if (use->role != PVA_USE_UNKNOWN)
    return use->role == PVA_USE_SOURCE ? READS : WRITES;
  return !pieces->is_constant && becomes_live(b, pieces->live_class, step) ? WRITES : 0;
}

/* One Access for each tensor of the operation. Its streams' names are added to `streams`. */
static GArray *list_accesses(const Builder *b, GArray *streams) {
  GArray *accesses = g_array_new(FALSE, FALSE, sizeof(Access));
  g_auto(PvaKeyMap) positions = {0};
  g_auto(PvaKeyMap) listed_streams = {0};
  for (guint i = 0; i < b->steps->len; i++) {
    guint32 step = g_array_index(b->steps, guint32, i);
    PvaRange range = b->uses->of_program[b->liveness->steps[step].program];
    for (guint32 id = range.first; id < range.end; id++) {
      const PvaUse *use = &g_array_index(b->uses->uses, PvaUse, id);
      guint32 tensor = pieces_of(b, use->pieces)->tensor;
      if (pva_tensor_is_profilers(b->tensors, tensor))
        continue;
      guint32 *position = pva_key_map_at(&positions, tensor);
      if (*position == PVA_NONE)
        *position = g_array_append_vals(accesses, &(Access){use->pieces}, 1)->len - 1;
      Access *access = &g_array_index(accesses, Access, *position);
      access->access |= access_of(b, use, step);
      access->pieces = pieces_of(b, access->pieces)->is_temporary ? use->pieces : access->pieces;
      if (use->stream && pva_key_map_get(&listed_streams, use->stream) == PVA_NONE)
        *pva_key_map_at(&listed_streams, use->stream) = g_array_append_val(streams, use->stream)->len;
    }
  }
  return accesses;
}

static guint32 add_tensor(Builder *b, const PvaPieces *pieces, const char *scope, PvaDirection direction) {
  guint32 *id = pva_key_map_at(&b->tensor_nodes, pieces->tensor);
  if (*id != PVA_NONE)
    return *id;
  const PvaTensor *tensor = pva_tensors_get(b->tensors, pieces->tensor);
  gboolean is_listed = tensor && tensor->name;
  const char *piece = pva_strings_get(b->uses->strings, pieces->name);
  g_autofree char *name = is_listed ? g_strdup(tensor->name) : g_strndup(piece, strcspn(piece, "#"));
  PvaContext context = pva_debug_get(b->debug, is_listed ? tensor->context : 0);
  g_autofree char *shape =
      context.shape ? g_strconcat(context.element_type ? context.element_type : "", context.shape, NULL) : NULL;
  *id = pva_graph_add_node(b->graph, 0, *name ? name : _("(unnamed)"),
                           pieces->is_constant ? _("constant") : _("tensor"), scope, shape);
  PvaNode *node = pva_graph_node(b->graph, *id);
  node->kind = pieces->is_constant ? PVA_NODE_CONSTANT : PVA_NODE_TENSOR;
  node->direction = direction;
  node->tensor = pieces->tensor;
  node->is_unlisted = !is_listed;
  node->context = is_listed ? tensor->context : 0;
  node->output_bytes = is_listed ? tensor->bytes : PVA_MISSING;
  return *id;
}

/* Steps are named after a PopLibs call that has a name. This is the function of the outermost call if it has none. */
static const char *nameless_call(const PvaDebug *debug, guint32 context) {
  guint32 layer = pva_debug_find_layer(debug, "poplibs");
  guint32 outermost = 0;
  for (; context && layer != PVA_NONE; context = pva_debug_parent(debug, context))
    outermost = pva_debug_layer(debug, context) == layer ? context : outermost;
  PvaContext call = pva_debug_get(debug, outermost);
  return call.name ? NULL : call.op_type;
}

/* The PopLibs function that made a step, or NULL. */
static const char *innermost_call(const PvaDebug *debug, guint32 context) {
  guint32 layer = pva_debug_find_layer(debug, "poplibs");
  return layer == PVA_NONE ? NULL : pva_debug_get(debug, pva_debug_nearest_in(debug, context, layer)).op_type;
}

static void append_part(GString *path, const char *part) {
  if (part && *part)
    g_string_append(path->len ? g_string_append_c(path, '/') : path, part);
}

static char *scope_of(const Builder *b, guint32 step, PvaDirection *direction) {
  const char *copied = skip_numbered(b->name->str, "copy");
  /* The name of a copy that the user did not name is made of its tensors' names. */
  g_autofree char *named = pva_scope_from_name(!copied                             ? b->name->str
                                               : g_str_has_prefix(copied, "Copy_") ? NULL
                                                                                   : copied,
                                               direction);
  GString *scope = g_string_new(pva_graph_text(b->graph, b->scopes[step]));
  append_part(scope, nameless_call(b->debug, program_at(b, step)->context));
  append_part(scope, named);
  return g_string_free(scope, FALSE);
}

static char *name_streams(const Builder *b, const GArray *streams) {
  const char *first = pva_strings_get(b->uses->strings, g_array_index(streams, guint32, 0));
  return streams->len == 1 ? g_strdup(first)
                           : g_strdup_printf(ngettext("%s (and %u other)", "%s (and %u others)", streams->len - 1),
                                             first, streams->len - 1);
}

static guint32 add_operation_node(Builder *b, guint32 step, const GArray *streams, const char *scope) {
  const PvaProgram *program = program_at(b, step);
  const char *type = is_stream_copy(program)               ? _("stream copy")
                     : skip_numbered(b->name->str, "copy") ? _("copy")
                     : program->compute_set != PVA_NONE    ? _("compute set")
                                                           : _("exchange");
  g_autofree char *name = streams->len ? name_streams(b, streams) : g_strdup(b->name->str);
  const char *call = innermost_call(b->debug, program->context);
  guint32 id = pva_graph_add_node(b->graph, 0, *name ? name : call ? call : _("(unnamed)"), type, scope, NULL);
  pva_graph_node(b->graph, id)->program = b->liveness->steps[step].program;
  pva_graph_node(b->graph, id)->context = program->context;
  for (guint i = 0; i < b->steps->len; i++)
    g_array_append_vals(b->graph->steps,
                        &(PvaNodeStep){b->liveness->steps[g_array_index(b->steps, guint32, i)].program, id}, 1);
  return id;
}

static guint32 main_step(const Builder *b) {
  for (guint i = 0; i < b->steps->len; i++) {
    Phase phase;
    g_free(operation_name(b, program_at(b, g_array_index(b->steps, guint32, i)), &phase));
    if (phase == MAIN)
      return g_array_index(b->steps, guint32, i);
  }
  return g_array_index(b->steps, guint32, 0);
}

static gboolean lies_in(const PvaDebug *debug, guint32 context, guint32 call) {
  while (context && context != call)
    context = pva_debug_parent(debug, context);
  return context != 0;
}

static gboolean has_text(json_object *object, const char *key, const char *text) {
  return text && g_strcmp0(json_object_get_string(json_object_object_get(object, key)), text) == 0;
}

static gboolean lists_output(const Builder *b, guint32 call, PvaContext tensor) {
  json_object *keys = pva_report_read_context(b->report, call, NULL);
  json_object *outputs = json_object_object_get(keys, "outputs");
  gboolean is_listed = FALSE;
  if (json_object_is_type(outputs, json_type_object)) {
    json_object_iter output;
    json_object_object_foreachC(outputs, output) {
      is_listed |= has_text(output.val, "shape", tensor.shape) && has_text(output.val, "type", tensor.element_type);
    }
  }
  json_object_put(keys);
  return is_listed;
}

/* A call's outputs have only a shape and a type. A tensor of those that the call made is written by its first user, if
 * that is of the same call. */
static gboolean writes_output(const Builder *b, guint32 step, const PvaPieces *pieces) {
  const PvaTensor *tensor = pva_tensors_get(b->tensors, pieces->tensor);
  guint32 layer = pva_debug_find_layer(b->debug, "poplibs");
  if (!tensor || layer == PVA_NONE || pieces->is_constant || pieces->is_temporary ||
      pva_key_map_get(&b->tensor_nodes, pieces->tensor) != PVA_NONE)
    return FALSE;
  for (guint32 call = tensor->context; (call = pva_debug_nearest_in(b->debug, call, layer));
       call = pva_debug_parent(b->debug, call))
    if (lies_in(b->debug, program_at(b, step)->context, call) &&
        lists_output(b, call, pva_debug_get(b->debug, tensor->context)))
      return TRUE;
  return FALSE;
}

/* Nodes come in the order of the steps. A tensor lies in the scope of its first user, and after it unless it reads. */
static void add_operation(Builder *b) {
  guint32 step = main_step(b);
  g_autoptr(GArray) streams = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) accesses = list_accesses(b, streams);
  if (accesses->len == 0 && is_stream_copy(program_at(b, step)))
    return;
  PvaDirection direction;
  g_autofree char *scope = scope_of(b, step, &direction);
  for (guint i = 0; i < accesses->len; i++) {
    Access *access = &g_array_index(accesses, Access, i);
    if (!access->access && writes_output(b, step, pieces_of(b, access->pieces)))
      access->access = WRITES;
    if (access->access & READS || pieces_of(b, access->pieces)->is_constant)
      add_tensor(b, pieces_of(b, access->pieces), scope, direction);
  }
  guint32 id = add_operation_node(b, step, streams, scope);
  pva_graph_node(b->graph, id)->direction = direction;
  for (guint i = 0; i < accesses->len; i++) {
    const Access *access = &g_array_index(accesses, Access, i);
    guint32 tensor = add_tensor(b, pieces_of(b, access->pieces), scope, direction);
    if (access->access & READS)
      pva_graph_add_edge(b->graph, tensor, id, NULL);
    if (access->access & WRITES)
      pva_graph_add_edge(b->graph, id, tensor, NULL);
    if (!access->access)
      pva_graph_add_undirected_edge(b->graph, MIN(id, tensor), MAX(id, tensor));
  }
}

static void end_operation(Builder *b) {
  if (b->steps->len > 0)
    add_operation(b);
  g_array_set_size(b->steps, 0);
}

static void take_step(Builder *b, guint32 step) {
  const PvaProgram *program = program_at(b, step);
  Phase phase;
  g_autofree char *name = operation_name(b, program, &phase);
  guint32 last = b->steps->len ? g_array_index(b->steps, guint32, b->steps->len - 1) : step;
  gboolean is_second = phase == MAIN && b->phase == MAIN && !skip_numbered(name, "copy");
  if (phase < b->phase || is_second || !g_str_equal(name, b->name->str) || b->scopes[last] != b->scopes[step] ||
      is_stream_copy(program) != is_stream_copy(program_at(b, last)))
    end_operation(b);
  g_string_assign(b->name, name);
  b->phase = phase;
  g_array_append_val(b->steps, step);
}

static void set_scope(Builder *b, guint32 step) {
  guint32 parent = b->liveness->steps[step].parent;
  const PvaProgram *program = program_at(b, step);
  g_autofree char *part = NULL;
  b->scopes[step] = parent < step ? b->scopes[parent] : 0;
  if (!program)
    return;
  if (program_at(b, parent) && b->liveness->steps[parent].program == b->uses->dispatcher) {
    const char *name = pva_strings_get(b->programs->strings, program->name);
    part = *name && program->n_children ? g_strdup(name) : g_strdup_printf(_("Program %u"), b->n_branches);
    b->n_branches++;
  } else if (program->type == PVA_PROGRAM_REPEAT || program->type == PVA_PROGRAM_REPEAT_WHILE) {
    part = g_strdup_printf(_("Loop %u"), ++b->n_loops);
  } else {
    return;
  }
  g_autoptr(GString) scope = g_string_new(pva_graph_text(b->graph, b->scopes[step]));
  append_part(scope, part);
  b->scopes[step] = pva_strings_add(b->graph->strings, scope->str);
}

/* What comes before the dispatcher only fetches the number of the program to run. A function is drawn once. */
static void walk_steps(Builder *b) {
  g_autofree guint8 *is_drawn = g_new0(guint8, b->programs->n_programs + 1);
  guint32 first = b->uses->dispatcher == PVA_NONE ? 0 : pva_liveness_find_program(b->liveness, b->uses->dispatcher);
  for (guint32 step = first == PVA_NONE ? 0 : first; step < b->liveness->n_steps; step++) {
    const PvaProgram *program = program_at(b, step);
    if (pva_range_has(b->liveness->profiler_steps, step))
      continue;
    set_scope(b, step);
    if (!program || is_drawn[b->liveness->steps[step].program])
      continue;
    is_drawn[b->liveness->steps[step].program] = TRUE;
    if (program->compute_set != PVA_NONE || is_stream_copy(program) || program->type == PVA_PROGRAM_DO_EXCHANGE ||
        program->type == PVA_PROGRAM_GLOBAL_EXCHANGE)
      take_step(b, step);
  }
  end_operation(b);
}

PvaGraph *pva_program_graph_new(PvaReport *report, GError **error) {
  const PvaLiveness *liveness = pva_report_liveness(report, error);
  const PvaTensors *tensors = liveness ? pva_report_tensors(report, error) : NULL;
  g_autoptr(PvaUses) uses = tensors ? pva_report_read_uses(report, error) : NULL;
  const PvaDebug *debug = uses ? pva_report_debug(report, NULL) : NULL;
  if (!uses || g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
    return NULL;
  g_autofree guint32 *scopes = g_new0(guint32, liveness->n_steps + 1);
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GString) name = g_string_new(NULL);
  Builder b = {report,          pva_report_programs(report, NULL),
               liveness,        tensors,
               debug,           uses,
               pva_graph_new(), .scopes = scopes,
               .steps = steps,  .name = name};
  pva_graph_add_computation(b.graph, "");
  walk_steps(&b);
  pva_key_map_clear(&b.tensor_nodes);
  pva_graph_finish(b.graph);
  return b.graph;
}
