/* What the compiler did between two stages of one model. A graph lists its stages; each opens as a report. */
#pragma once

#include "pva/model/graph/graph.h"

typedef enum {
  PVA_PASS_KEPT,
  PVA_PASS_CHANGED, /* the same name, with another type, shape or operands */
  PVA_PASS_ADDED,
  PVA_PASS_REMOVED,
  PVA_PASS_FUSED,
  PVA_N_PASS_FATES,
} PvaPassFate;

/* Side 0 is the graph before, and side 1 the graph after. */
typedef struct {
  guint8 *fate[2]; /* PvaPassFate, by node */
  /* By node, the same node on the other side, or PVA_NONE. For one that is fused: on side 0 the fusion that took it in,
   * and on side 1, where it lies inside that fusion, the node that it was. */
  guint32 *partner[2];
  guint32 counts[PVA_N_PASS_FATES]; /* of the nodes that run, outside fusions and applied functions */
} PvaPassDiff;

/* Nodes are paired by name. Fusing renames them, so those are found by what they compute. */
PvaPassDiff *pva_pass_diff(const PvaGraph *before, const PvaGraph *after);
void pva_pass_diff_free(PvaPassDiff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaPassDiff, pva_pass_diff_free)
