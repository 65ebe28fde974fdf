/* Which layer each tensor belongs to, and what it is to a pipeline. Private to this folder. */
#pragma once

#include "pva/analysis/pipeline/layer-memory.h"
#include "pva/model/tensors.h"

typedef enum {
  PVA_HELD_IGNORED, /* a second name for a loop's variable; or code that grows with the layers, which names none */
  PVA_HELD_RESIDENT,
  PVA_HELD_TEMPORARY,
  PVA_HELD_STASH,
} PvaHeldKind;

typedef struct {
  guint32 group;       /* may be PVA_NONE */
  PvaRange life;       /* from its first live step to its last */
  gint64 bytes;        /* in one replica */
  guint8 kind;         /* PvaHeldKind */
  gboolean is_stacked; /* each layer of its group has a slice of it */
} PvaHeld;

/* By tensor. Fills in the `weights` and `shared` of each group, and `crossing`. */
PvaHeld *pva_assign_tensors(PvaReport *report, const PvaLayers *layers, PvaLayersMemory *memory);

/* What one replica holds. Devices without tiles all hold the same. */
static inline const PvaHolding *pva_replica_holdings(const PvaLayers *layers, const PvaTensors *tensors, guint *n) {
  return pva_tensors_holdings(tensors, layers->graph ? 0 : PVA_NONE, n);
}
