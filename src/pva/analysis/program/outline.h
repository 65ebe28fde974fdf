/* Programs laid out as a tree, in depth-first order. A program that is reached along two paths has two nodes. */
#pragma once

#include "pva/model/liveness.h"
#include "pva/model/programs.h"

/* An outline that would have more nodes than this lists what a program holds only where it first appears. */
#define PVA_MAX_OUTLINE_NODES 4000000

typedef enum { PVA_ROOT_NONE, PVA_ROOT_CONTROL, PVA_ROOT_FUNCTION, PVA_ROOT_UNREACHED } PvaRootKind;

typedef struct {
  guint32 program;  /* may be unknown only in an outline of liveness steps */
  guint32 end;      /* one past its last descendant */
  guint32 position; /* among its parent's children; of a root, its number as a control program or a function */
  guint16 depth;
  guint8 root; /* PvaRootKind */
} PvaOutlineNode;

typedef struct {
  GArray *nodes;
  gboolean is_abridged;
} PvaOutline;

static inline const PvaOutlineNode *pva_outline_node(const PvaOutline *outline, guint32 node) {
  return &g_array_index(outline->nodes, PvaOutlineNode, node);
}

/* The control programs, then the functions, then whatever neither reaches. Calls are followed. */
extern const PvaPart pva_outline_part;
const PvaOutline *pva_report_outline(PvaReport *report, GError **error);

/* Only the first node of each of some programs, under the nearest ancestor that is kept. */
PvaOutline *pva_outline_excerpt(const PvaOutline *whole, const PvaIdSet *programs);
/* The liveness step of each node, or PVA_NONE: the nth node of a program is its nth step. */
guint32 *pva_outline_number_steps(const PvaOutline *outline, const PvaLiveness *liveness, guint32 n_programs);
/* A node per liveness step. */
PvaOutline *pva_outline_of_liveness(const PvaLiveness *liveness);
void pva_outline_free(PvaOutline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaOutline, pva_outline_free)
