/* A model's operations and the tensors between them, whichever framework described them. Flat and immutable.
 * Nodes belong to computations, and a node may call others: a fusion its contents, a loop its body. */
#pragma once

#include "pva/model/index.h"

typedef enum { PVA_NODE_OPERATION, PVA_NODE_PARAMETER, PVA_NODE_CONSTANT, PVA_NODE_TENSOR } PvaNodeKind;
typedef enum { PVA_DIRECTION_NONE, PVA_DIRECTION_FORWARD, PVA_DIRECTION_BACKWARD } PvaDirection;

typedef struct {
  guint32 name;         /* in `strings`, as are the next three */
  guint32 type;         /* "dot", "fusion", "MatMul" */
  guint32 scope;        /* "layer_0/attention" in either direction, without the operation's own name; see scope.h */
  guint32 shape;        /* of its output: "f32[8,128]" */
  guint8 kind;          /* PvaNodeKind */
  guint8 direction;     /* PvaDirection */
  guint8 precision;     /* PvaPrecision, of what it computes with */
  guint8 is_recomputed; /* it computes a result again, so that the first need not be kept */
  guint32 context;      /* its debug context, or 0; none inside a fusion */
  guint32 program;      /* the program that runs it, or PVA_NONE; none inside a fusion */
  guint32 tensor;       /* where tensors are nodes of their own, between the operations: its id; else PVA_NONE */
  gboolean is_unlisted; /* the other pages do not know that tensor */
  guint32 vertex_set;   /* in a serialized graph, its compute set; else PVA_NONE */
  guint32 computation;
  guint32 parameter; /* which of its caller's operands a parameter stands for; else PVA_NONE */
  /* Of one execution. They include what it fuses or applies, but not the bodies that it runs (PVA_CALL_BODY and later),
   * so flops * executions adds up over the nodes of the computations that are not `is_inner`. May be missing. */
  gint64 flops;
  gint64 bytes_accessed; /* read and written */
  /* As totals count them without a trace: a loop whose trip count is not known goes round once, and a conditional
   * takes its costliest branch. Missing in the other branches. */
  gint64 counted_executions;
  gint64 executions;   /* in one run of the entry; missing in a branch, or a loop whose trip count is not known */
  gint64 output_bytes; /* may be missing */
  /* Set by pva_graph_finish(): */
  PvaRange inputs;  /* in `edges`, in operand order */
  PvaRange outputs; /* in `outputs` */
  PvaRange calls;   /* in `calls` */
} PvaNode;

typedef struct {
  guint32 from;
  guint32 to;
  guint32 shape;          /* in `strings` */
  gboolean is_undirected; /* the report does not say which way the data goes; `from` only comes first in the program */
} PvaEdge;

/* One of the programs that an operation is made of. */
typedef struct {
  guint32 program;
  guint32 node;
} PvaNodeStep;

typedef enum {
  PVA_CALL_FUSION,
  PVA_CALL_APPLY, /* a function of scalars: what a reduction folds with, or a sort compares by */
  PVA_CALL_BODY,
  PVA_CALL_CONDITION,
  PVA_CALL_BRANCH,
  PVA_CALL_FUNCTION,
} PvaCallKind;

typedef struct {
  guint32 node;
  guint32 computation;
  PvaCallKind kind;
} PvaCall;

typedef struct {
  guint32 name; /* in `strings` */
  guint32 root; /* the node that gives its result, or PVA_NONE */
  /* Set by pva_graph_finish(): */
  guint32 caller;    /* the first node that calls it, or PVA_NONE; others may call it too */
  gboolean is_inner; /* it is fused or applied, or called from one that is: its cost is already its caller's */
  PvaRange members;  /* in `members` */
} PvaComputation;

/* The same model as the compiler dumped it at some point of its work. */
typedef struct {
  const char *title; /* names the pass that led to it */
  const char *path;  /* opens it as a report */
} PvaStage;

/* Once finished, every id is in range, an edge joins two different nodes of one computation, and calls form no cycle
 * and nest at most PVA_MAX_NESTING deep. Edges repeat when an operand does, and may form cycles in a damaged report. */
typedef struct PvaGraph {
  GArray *nodes;        /* PvaNode */
  GArray *edges;        /* PvaEdge, by consumer */
  GArray *calls;        /* PvaCall, by caller */
  GArray *computations; /* PvaComputation */
  guint32 entry;        /* the computation that a run starts in; PVA_NONE only when there is none at all */
  guint32 *outputs;     /* edge ids, by producer */
  guint32 *members;     /* node ids, by computation and then in the order they were added */
  GArray *steps;        /* PvaNodeStep; empty unless operations take several programs */
  GHashTable *by_program, *by_context;
  PvaStrings *strings;
  GArray *stages; /* PvaStage, in the compiler's order; empty unless there are several. See passes.h */
  guint32 stage;  /* which of them this is */
} PvaGraph;

/* The graph of a reader that has `load_graph`. Fails with PVA_ERROR_NOT_RECORDED for any other. */
extern const PvaPart pva_graph_part;
const PvaGraph *pva_report_graph(PvaReport *report, GError **error);

/* These take valid ids. A builder may write through them, until it adds the next of that kind. */
static inline PvaNode *pva_graph_node(const PvaGraph *graph, guint32 id) {
  return &g_array_index(graph->nodes, PvaNode, id);
}
static inline PvaEdge *pva_graph_edge(const PvaGraph *graph, guint32 id) {
  return &g_array_index(graph->edges, PvaEdge, id);
}
static inline PvaCall *pva_graph_call(const PvaGraph *graph, guint32 id) {
  return &g_array_index(graph->calls, PvaCall, id);
}
static inline PvaComputation *pva_graph_computation(const PvaGraph *graph, guint32 id) {
  return &g_array_index(graph->computations, PvaComputation, id);
}
static inline const char *pva_graph_text(const PvaGraph *graph, guint32 id) {
  return pva_strings_get(graph->strings, id);
}

/* The first node with this program or context, in constant time. NULL when there is none, or `graph` is NULL. */
const PvaNode *pva_graph_find_program(const PvaGraph *graph, guint32 program);
const PvaNode *pva_graph_find_context(const PvaGraph *graph, guint32 context);
static inline guint32 pva_graph_node_id(const PvaGraph *graph, const PvaNode *node) {
  return node - (const PvaNode *)graph->nodes->data;
}

/* For builders: add things in any order, then finish. The entry is the first computation unless it is set. */
PvaGraph *pva_graph_new(void);
guint32 pva_graph_add_computation(PvaGraph *graph, const char *name);
/* Texts may be NULL. The node starts as an operation whose figures are missing. Returns its id. */
guint32 pva_graph_add_node(PvaGraph *graph, guint32 computation, const char *name, const char *type, const char *scope,
                           const char *shape);
/* A NULL `shape` is the producer's. */
void pva_graph_add_edge(PvaGraph *graph, guint32 from, guint32 to, const char *shape);
void pva_graph_add_undirected_edge(PvaGraph *graph, guint32 from, guint32 to);
void pva_graph_add_call(PvaGraph *graph, guint32 node, guint32 computation, PvaCallKind kind);
/* Indexes the graph, drops the edges and calls that break the invariants of PvaGraph, and returns FALSE if it had
 * to. */
gboolean pva_graph_finish(PvaGraph *graph);
/* For a PvaIndexedPart. The stages are not kept. */
gpointer pva_graph_serialize(PvaIndex *index, PvaReport *report, gpointer part);
void pva_graph_free(PvaGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaGraph, pva_graph_free)
