/* What each layer holds in memory, as compiled. Private to this folder. */
#pragma once

#include "pva/analysis/pipeline/layers.h"

/* A weight that an earlier layer reads too. A stage that lacks that layer needs a copy. */
typedef struct {
  guint32 earlier; /* the nearest such layer */
  gint64 bytes;
} PvaSharedWeight;

/* Of one layer of a group. */
typedef struct {
  guint32 device; /* where it lies now */
  /* By tile of that device: */
  gint64 *resident; /* throughout: weights, the optimiser's state, results */
  gint64 *saved;    /* from its forward pass until the backward pass returns to it */
  gint64 *peak;     /* at the step at which it has most live, without what is resident */
  /* On all tiles together: */
  gint64 kept;    /* from its backward pass until the update */
  gint64 weights; /* whose gradients a pipeline would have to add up in memory that the report does not have */
  gint64 stash;   /* of its own activations, in a report that is a pipeline already */
  GArray *shared; /* PvaSharedWeight */
} PvaLayerMemory;

typedef struct {
  guint32 n_tiles; /* of one device */
  guint32 n_groups;
  PvaLayerMemory *groups;
  gint64 *common;    /* by tile: what belongs to no layer, and so to every stage */
  gint64 *crossing;  /* by layer: what the forward pass hands to it and those after it, on all tiles together */
  gboolean is_split; /* over several IPUs already */
  gboolean has_stashes;
} PvaLayersMemory;

/* Notes that a group reads a weight that an earlier one does. In training, its copy has a gradient too. */
static inline void pva_share_weight(const PvaLayers *layers, PvaLayersMemory *memory, guint32 earlier, guint32 group,
                                    gint64 bytes) {
  PvaSharedWeight weight = {pva_layers_group(layers, earlier)->layers.end - 1,
                            pva_multiply(bytes, layers->is_training ? 2 : 1)};
  g_array_append_val(memory->groups[group].shared, weight);
}

/* Fails without liveness, and where layers are spread over several IPUs each. Blocks. */
PvaLayersMemory *pva_layers_memory_new(PvaReport *report, const PvaLayers *layers, GError **error);
void pva_layers_memory_free(PvaLayersMemory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaLayersMemory, pva_layers_memory_free)
