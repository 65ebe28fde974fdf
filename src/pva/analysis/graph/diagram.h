/* All that the graph page knows of one graph, or of two, before anything is expanded or laid out: the nesting, and
 * each item's costs and changes. Built on one thread, then immutable and reference counted. */
#pragma once

#include "pva/analysis/graph/nesting.h"
#include "pva/analysis/graph/sources.h"
#include "pva/model/graph/passes.h"

typedef enum {
  PVA_METRIC_TIME, /* measured: cycles or nanoseconds */
  PVA_METRIC_ESTIMATE,
  PVA_METRIC_FLOPS,
  PVA_METRIC_MEMORY,
  PVA_METRIC_CODE,
  PVA_METRIC_OUTPUT, /* the size of results, whether or not they are ever stored */
  /* Of a serialized graph: */
  PVA_METRIC_OFF_TILE,
  PVA_METRIC_TENSOR_SIZE,
  PVA_N_METRICS,
} PvaMetric;

typedef struct {
  guint8 sides;                   /* a bit for each side that has it */
  guint8 mark;                    /* PvaMark; a group that both sides have is changed if anything in it is marked */
  guint32 n_operations[2];        /* by side: itself or within it, leaving out what is fused into those */
  guint32 n_marked[PVA_N_MARKS];  /* of those operations, by mark */
  gint64 costs[2][PVA_N_METRICS]; /* by side: of it and all within it. May be missing */
} PvaItemSums;

/* What a node's edges say about its order in its computation. */
typedef struct {
  guint32 height;  /* the number of edges on the longest path from it */
  gboolean varies; /* it depends on a parameter */
} PvaNodeOrder;

typedef struct {
  PvaMerge *merge;
  PvaNesting *nesting;
  PvaItemSums *sums;            /* by item */
  PvaNodeOrder *node_orders[2]; /* by side and its node */
  /* The rest is set by pva_diagram_open(). By side: */
  PvaReport *reports[2];
  guint8 link_sides[2]; /* the side of the question that its ids belong to, or PVA_NOT_ASKED */
  char *titles[2];      /* NULL when a single graph needs no title */
  char *note;           /* why a comparison shows one graph */
  PvaGraphSource source;
  guint sources;     /* those that could be chosen, as bits */
  GArray *stages;    /* PvaStage: those that could be chosen; NULL when there are none */
  PvaPassDiff *pass; /* where the sides are the graph before and after a compiler pass */
  PvaReport *asked;  /* the question's first report, which `stages` belongs to */
} PvaDiagram;

#define PVA_NOT_ASKED 2

/* `b` and `match` are NULL for one graph. The graphs must outlive it. All costs are missing. */
PvaDiagram *pva_diagram_new(const PvaGraph *a, const PvaGraph *b, const PvaGraphMatch *match, PvaNestingRule grouping);
PvaDiagram *pva_diagram_ref(const PvaDiagram *diagram);
void pva_diagram_unref(PvaDiagram *diagram);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaDiagram, pva_diagram_unref)

static inline guint32 pva_diagram_count(const PvaDiagram *diagram) {
  return diagram->nesting->items->len;
}
static inline const PvaItem *pva_diagram_item(const PvaDiagram *diagram, guint32 item) {
  return pva_nesting_item(diagram->nesting, item);
}
static inline gboolean pva_diagram_has(const PvaDiagram *diagram, guint side, guint32 item) {
  return diagram->sums[item].sides >> side & 1;
}
/* The side's node for an item, or NULL. */
static inline const PvaNode *pva_diagram_node(const PvaDiagram *diagram, guint side, guint32 item) {
  guint32 node = pva_diagram_has(diagram, side, item) ? pva_diagram_item(diagram, item)->node : PVA_NONE;
  return pva_merge_node(diagram->merge, side, node);
}
/* What that side calls the item. */
const char *pva_diagram_name(const PvaDiagram *diagram, guint side, guint32 item);
/* The last part of that, for a box. */
const char *pva_diagram_label(const PvaDiagram *diagram, guint side, guint32 item);
/* An operation's type; a group's direction, or else its size. The result may point into `buffer`. */
const char *pva_diagram_caption(const PvaDiagram *diagram, guint side, guint32 item, PvaText *buffer);
/* Where an operation leads on other pages: to itself, or to the one that it is fused into. */
PvaLink pva_diagram_link(const PvaDiagram *diagram, guint side, guint32 item);
/* The item that a link to a context, a program or a tensor stands for, or PVA_NONE. Blocks. */
guint32 pva_diagram_find_link(const PvaDiagram *diagram, PvaLink link);
/* The first item with this key, or PVA_NONE. */
guint32 pva_diagram_find_key(const PvaDiagram *diagram, guint64 key);
/* The items, in order, whose name, type or shape contains `text`. */
GArray *pva_diagram_search(const PvaDiagram *diagram, const char *text);
/* Whether it is an operation that is not fused into another, nor applied by one. */
gboolean pva_diagram_is_outer(const PvaDiagram *diagram, guint32 item);
/* Translated: "Added". */
const char *pva_mark_title(PvaMark mark);
/* "+" and the like, so that colour is not the only sign. */
const char *pva_mark_sign(PvaMark mark);
PvaInk pva_mark_ink(PvaMark mark);
