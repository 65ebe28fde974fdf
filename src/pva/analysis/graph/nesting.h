/* A graph's operations as a tree of things that can be expanded: scopes, operations, and what operations call.
 * A computation that is called from several places appears under each. */
#pragma once

#include "pva/analysis/graph/merge.h"

typedef enum {
  PVA_NEST_BY_SCOPE_AND_DIRECTION,
  PVA_NEST_BY_SCOPE,
  PVA_NEST_BY_NOTHING,
} PvaNestingRule;

typedef enum {
  PVA_ITEM_NODE,
  PVA_ITEM_SCOPE,
  PVA_ITEM_PART, /* a stretch of a scope that has too many operations to show at once */
  PVA_ITEM_COMPUTATION,
} PvaItemKind;

/* Items are in depth-first order, and item 0 is the whole graph. */
typedef struct {
  guint32 parent; /* PVA_NONE for item 0 */
  guint32 end;    /* its descendants are the items after it and before this */
  guint32 name;   /* in `strings` */
  guint32 node;   /* of the whole; PVA_NONE for a group */
  guint32 instance;
  PvaRange callees; /* instances */
  guint8 kind;      /* PvaItemKind */
  guint8 direction; /* PvaDirection */
  guint64 key;      /* equal to that of its counterpart in another nesting */
} PvaItem;

/* One appearance of a computation. */
typedef struct {
  guint32 computation;
  guint32 caller; /* an item, or PVA_NONE */
  PvaCallKind kind;
  guint32 first_slot;
  gboolean is_repeat; /* the computation has appeared before */
} PvaInstance;

typedef struct {
  GArray *items;       /* PvaItem */
  GArray *instances;   /* PvaInstance */
  GArray *slots;       /* guint32: items, by instance and then by `position` */
  guint32 *position;   /* by node: its position in its computation */
  guint32 *first_item; /* by node; PVA_NONE if it does not appear */
  PvaStrings *strings;
} PvaNesting;

PvaNesting *pva_nesting_new(const PvaMerge *merge, PvaNestingRule grouping);
void pva_nesting_free(PvaNesting *nesting);

static inline PvaItem *pva_nesting_item(const PvaNesting *nesting, guint32 id) {
  return &g_array_index(nesting->items, PvaItem, id);
}
static inline PvaInstance *pva_nesting_instance(const PvaNesting *nesting, guint32 id) {
  return &g_array_index(nesting->instances, PvaInstance, id);
}
/* The item of a node within an instance of its computation. */
static inline guint32 pva_nesting_find(const PvaNesting *nesting, guint32 instance, guint32 node) {
  return g_array_index(nesting->slots, guint32,
                       pva_nesting_instance(nesting, instance)->first_slot + nesting->position[node]);
}
static inline gboolean pva_nesting_can_open(const PvaNesting *nesting, guint32 id) {
  return pva_nesting_item(nesting, id)->end > id + 1;
}
/* Whether `inner` is `outer` or lies within it. */
static inline gboolean pva_nesting_holds(const PvaNesting *nesting, guint32 outer, guint32 inner) {
  return inner >= outer && inner < pva_nesting_item(nesting, outer)->end;
}
