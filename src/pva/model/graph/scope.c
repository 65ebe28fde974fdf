#include "pva/model/graph/scope.h"

#define POPART_GRADIENT "Gradient___"

/* What JAX wraps around the first scope inside a transformation. */
static const struct {
  const char *opening;
  PvaDirection direction;
} transformations[] = {
    {"transpose(", PVA_DIRECTION_BACKWARD},
    {"jvp(", PVA_DIRECTION_FORWARD},
    {"vmap(", PVA_DIRECTION_NONE},
};

static const char *const program_openings[] = {"jit(", "pjit(", "pmap("};
/* Parts that say how an operation was staged, not where it is in the model. */
static const char *const plumbing[] = {"", "jit(main)", "checkpoint", "rematted_computation", "closed_call", NULL};

/* The length of the text before the first of `stops` that lies outside brackets. */
static gsize span_outside_brackets(const char *text, const char *stops) {
  gsize length = 0;
  for (gsize depth = 0; text[length] && (depth || !strchr(stops, text[length])); length++)
    if (text[length] == '(' || text[length] == '[')
      depth++;
    else if (depth && (text[length] == ')' || text[length] == ']'))
      depth--;
  return length;
}

/* Strips the transformations in place. */
static char *unwrap(char *part, PvaDirection *direction) {
  char *end = part + strlen(part);
  for (guint i = 0; i < G_N_ELEMENTS(transformations);) {
    gsize length = strlen(transformations[i].opening);
    if (strncmp(part, transformations[i].opening, length) != 0 || end[-1] != ')') {
      i++;
      continue;
    }
    *direction = MAX(*direction, transformations[i].direction);
    *--end = 0;
    part += length;
    i = 0;
  }
  return part;
}

static gboolean names_program(const char *part) {
  for (guint i = 0; i < G_N_ELEMENTS(program_openings); i++)
    if (g_str_has_prefix(part, program_openings[i]))
      return TRUE;
  return FALSE;
}

static gboolean is_gradient_scope(const char *part) {
  return g_str_equal(part, "gradient_tape") || g_str_equal(part, "gradients") ||
         (g_str_has_prefix(part, "gradients_") && g_ascii_isdigit(part[strlen("gradients_")]));
}

/* PopART tells tensors of one name apart as "Conv:0", "Conv:0/1" and so on. `rest` follows the part. */
static gboolean is_numbered_tensor(const char *part, const char *rest) {
  const char *colon = strrchr(part, ':');
  return colon && g_ascii_isdigit(colon[1]) && rest[0] == '/' && g_ascii_isdigit(rest[1]);
}

/* Returns where the path ends: at a ";" or the end of the text. */
static const char *append_scope(GString *scope, const char *path, PvaDirection *direction) {
  for (const char *at = path;;) {
    gsize length = span_outside_brackets(at, "/;");
    gboolean is_first = at == path;
    g_autofree char *copy = g_strndup(at, length);
    at += length;
    if (is_numbered_tensor(copy, at))
      at += strcspn(at, ";");
    gboolean is_last = *at != '/';
    const char *part = unwrap(copy, direction);
    gboolean is_wrapped = part != copy;
    if (is_last && !is_wrapped)
      return at;
    if (is_gradient_scope(part))
      *direction = PVA_DIRECTION_BACKWARD;
    /* A recomputed layer is named twice: "transpose(jvp(layer_0))/jvp(layer_0)". */
    else if (!g_strv_contains(plumbing, part) && !(is_first && names_program(part)) &&
             !(is_wrapped && g_str_equal(part, scope->str)) &&
             !(*direction == PVA_DIRECTION_BACKWARD && g_str_has_suffix(part, "_grad")))
      g_string_append(scope->len ? g_string_append_c(scope, '/') : scope, part);
    if (is_last)
      return at;
    at++;
  }
}

char *pva_scope_from_name(const char *name, PvaDirection *direction) {
  GString *scope = g_string_new(NULL);
  *direction = PVA_DIRECTION_NONE;
  for (const char *at = name; at && *at && !scope->len; at += *at == ';') {
    gboolean is_gradient = g_str_has_prefix(at, POPART_GRADIENT);
    *direction = is_gradient ? PVA_DIRECTION_BACKWARD : PVA_DIRECTION_NONE;
    at = append_scope(scope, is_gradient ? at + strlen(POPART_GRADIENT) : at, direction);
  }
  return g_string_free(scope, FALSE);
}

typedef struct {
  PvaGraph *graph;
  guint8 *has_scope;
  guint32 *votes;           /* by scope and direction; all 0 between uses */
  guint32 *representatives; /* by computation: a node with its commonest scope, PVA_NONE, or UNCOUNTED */
} Inference;

#define UNCOUNTED (PVA_NONE - 1)

static void adopt(Inference *inference, guint32 id, guint32 source) {
  PvaNode *node = pva_graph_node(inference->graph, id);
  node->scope = pva_graph_node(inference->graph, source)->scope;
  node->direction = pva_graph_node(inference->graph, source)->direction;
  inference->has_scope[id] = TRUE;
}

static guint32 *votes_for(Inference *inference, guint32 id) {
  const PvaNode *node = pva_graph_node(inference->graph, id);
  return &inference->votes[(gsize)node->scope * (PVA_DIRECTION_BACKWARD + 1) + node->direction];
}

static guint32 find_representative(Inference *inference, guint32 computation) {
  const PvaGraph *graph = inference->graph;
  guint32 *best = &inference->representatives[computation];
  if (*best != UNCOUNTED)
    return *best;
  PvaRange members = pva_graph_computation(graph, computation)->members;
  *best = PVA_NONE;
  for (guint32 m = members.first; m < members.end; m++) {
    guint32 id = graph->members[m];
    if (!inference->has_scope[id] || pva_graph_node(graph, id)->kind != PVA_NODE_OPERATION)
      continue;
    guint32 votes = ++*votes_for(inference, id);
    if (*best == PVA_NONE || votes >= *votes_for(inference, *best))
      *best = id;
  }
  for (guint32 m = members.first; m < members.end; m++)
    *votes_for(inference, graph->members[m]) = 0;
  return *best;
}

static void take_from_contents(Inference *inference, guint32 id) {
  PvaRange calls = pva_graph_node(inference->graph, id)->calls;
  for (guint32 c = calls.first; c < calls.end && !inference->has_scope[id]; c++) {
    const PvaCall *call = pva_graph_call(inference->graph, c);
    guint32 source = call->kind == PVA_CALL_APPLY ? PVA_NONE : find_representative(inference, call->computation);
    if (source != PVA_NONE)
      adopt(inference, id, source);
  }
}

/* Breadth first, so that the nearest node with a scope decides. */
static void spread(Inference *inference, gboolean to_producers) {
  const PvaGraph *graph = inference->graph;
  g_autofree guint32 *queue = g_new(guint32, graph->nodes->len + 1);
  guint32 n_queued = 0;
  for (guint32 id = 0; id < graph->nodes->len; id++)
    if (inference->has_scope[id])
      queue[n_queued++] = id;
  for (guint32 next = 0; next < n_queued; next++) {
    const PvaNode *node = pva_graph_node(graph, queue[next]);
    PvaRange range = to_producers ? node->inputs : node->outputs;
    for (guint32 i = range.first; i < range.end; i++) {
      guint32 other = to_producers ? pva_graph_edge(graph, i)->from : pva_graph_edge(graph, graph->outputs[i])->to;
      if (inference->has_scope[other] || (!to_producers && other == pva_graph_computation(graph, graph->entry)->root))
        continue;
      adopt(inference, other, queue[next]);
      queue[n_queued++] = other;
    }
  }
}

/* A weight belongs with the layer that reads it first, and not with the update that may be its nearest named user. */
static void follow_first_user(Inference *inference, guint32 id) {
  const PvaGraph *graph = inference->graph;
  PvaRange outputs = pva_graph_node(graph, id)->outputs;
  guint32 first = PVA_NONE;
  for (guint32 i = outputs.first; i < outputs.end; i++)
    first = MIN(first, pva_graph_edge(graph, graph->outputs[i])->to);
  if (first != PVA_NONE && inference->has_scope[first])
    adopt(inference, id, first);
}

static void take_from_caller(Inference *inference, guint32 id) {
  const PvaGraph *graph = inference->graph;
  guint32 caller = pva_graph_computation(graph, pva_graph_node(graph, id)->computation)->caller;
  if (inference->has_scope[id] || caller == PVA_NONE)
    return;
  take_from_caller(inference, caller);
  adopt(inference, id, caller);
}

void pva_graph_infer_scopes(PvaGraph *graph, const guint8 *is_named) {
  g_autofree guint8 *has_scope = g_memdup2(is_named, graph->nodes->len);
  g_autofree guint32 *votes = g_new0(guint32, (gsize)pva_strings_count(graph->strings) * (PVA_DIRECTION_BACKWARD + 1));
  g_autofree guint32 *representatives = g_new(guint32, graph->computations->len + 1);
  Inference inference = {graph, has_scope, votes, representatives};
  for (guint32 id = 0; id < graph->computations->len; id++)
    representatives[id] = UNCOUNTED;
  for (guint32 id = 0; id < graph->nodes->len; id++)
    take_from_contents(&inference, id);
  /* Consumers first: a weight, or a partial sum, belongs with what uses it. */
  spread(&inference, TRUE);
  spread(&inference, FALSE);
  spread(&inference, TRUE);
  for (guint32 id = 0; id < graph->nodes->len; id++)
    if (!is_named[id] && pva_graph_node(graph, id)->kind == PVA_NODE_PARAMETER)
      follow_first_user(&inference, id);
  for (guint32 id = 0; id < graph->nodes->len; id++)
    take_from_caller(&inference, id);
}
