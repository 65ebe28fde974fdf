/* What a plan knows of a report: for each tensor its life, shape, scope and role, and for each step its scope and pass.
 */
#pragma once

#include "pva/analysis/plan/request.h"
#include "pva/analysis/plan/roles.h"
#include "pva/model/debug/debug.h"
#include "pva/model/graph/graph.h"
#include "pva/model/memory.h"
#include "pva/model/programs.h"
#include "pva/model/tensors.h"

/* A tensor. Those that are one loop's variable make one item, and the others of them have no bytes. */
typedef struct {
  guint32 leader;           /* the tensor that stands for it: mostly itself */
  guint32 scope;            /* in `scopes` */
  PvaRange life;            /* from its first live step to its last */
  gint64 bytes;             /* on the device; where that has tiles, on all tiles of the model */
  gint64 elements, leading; /* its size, and that of its first dimension; missing when not known */
  guint64 shape_key;        /* the same for all orders of its dimensions; 0 when not known */
  guint32 loop;             /* in `loops`: the forward loop that it is a variable of, or PVA_NONE */
  guint32 updates;          /* of a result: the argument that it is the new value of, or PVA_NONE */
  guint8 kind;              /* PvaTensorKind */
  guint8 role;              /* PvaRole */
  guint8 is_users : 1;
  guint8 is_always_live : 1;
  guint8 is_backward : 1; /* the backward pass makes it */
  guint8 is_float32 : 1;
  guint8 is_integer : 1;
  guint8 is_updated : 1; /* an argument that has a new value among the results */
  guint8 is_donated : 1; /* that argument or that result, where the two share their memory already */
  guint8 is_stack : 1;
  guint8 is_handed_on : 1; /* an argument that a loop gets, and reads under another name */
  guint8 grows_with_batch : 1;
} PvaItem;

typedef struct {
  guint32 scope;
  guint8 does_work;   /* it is no container, and does not only give bytes another name */
  guint8 is_backward; /* it runs in the backward pass, whichever part of the model asked for it */
  PvaRange reads;     /* in `reads` */
} PvaPlanStep;

typedef struct PvaInventory {
  PvaReport *report;
  const PvaMemory *memory;
  const PvaLiveness *liveness;
  const PvaTensors *tensors;
  const PvaPrograms *programs;
  const PvaDebug *debug; /* may be NULL */
  const PvaGraph *graph; /* where steps are its nodes, and tensors their results; else NULL, and nothing has `reads` */
  guint32 n_items;
  PvaItem *items;
  guint32 n_steps;
  PvaPlanStep *steps;
  GArray *reads; /* guint32: items */
  GArray *loops; /* PvaRange: the steps of the outermost ones of the forward pass */
  PvaStrings *scopes;
  gboolean is_training;     /* it has a backward pass */
  gboolean is_accumulating; /* it already adds up gradients over micro-batches */
  gint64 batch;             /* may be missing */
  guint32 batch_input;      /* the item that the batch was read from, or PVA_NONE */
  gint64 capacity;          /* may be missing */
} PvaInventory;

/* Reads the request's corrections and capacity. Valid for the life of the report. Blocks. */
PvaInventory *pva_inventory_new(PvaReport *report, const PvaPlanRequest *request, GError **error);
void pva_inventory_free(PvaInventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaInventory, pva_inventory_free)

static inline guint32 pva_inventory_read(const PvaInventory *inventory, guint32 n) {
  return g_array_index(inventory->reads, guint32, n);
}
static inline PvaRange pva_inventory_loop(const PvaInventory *inventory, guint32 n) {
  return g_array_index(inventory->loops, PvaRange, n);
}
static inline const char *pva_item_name(const PvaInventory *inventory, guint32 id) {
  return pva_tensors_title(inventory->tensors, id);
}
/* Its sizes, an array of gint64; NULL when they are not known. */
GArray *pva_item_sizes(const PvaInventory *inventory, guint32 id);
/* An item's `shape_key` is 1 and the sum of this over its sizes. */
guint64 pva_size_key(gint64 size);
/* Whether it gathers a value from each round of a forward loop, for the backward pass. */
gboolean pva_item_is_stacked(const PvaInventory *inventory, const PvaItem *item);
/* Whether it is an activation that the program makes and drops again. */
static inline gboolean pva_item_is_temporary(const PvaItem *item) {
  return item->role == PVA_ROLE_ACTIVATIONS && item->bytes > 0 && !item->is_always_live &&
         item->kind != PVA_TENSOR_RESULT;
}

/* For inventory.c, in passes.c: fills in the steps but for their reads, the loops, and whether it trains. */
void pva_read_passes(PvaInventory *inventory);
/* The same: the scope of a Poplar name, and whether that is of the backward pass. */
guint32 pva_scope_of_path(PvaInventory *inventory, const char *path, gboolean *is_backward);
/* The same, in data-flow.c: fills in `reads`, and which results update which arguments. Needs `graph`. */
void pva_read_data_flow(PvaInventory *inventory);
