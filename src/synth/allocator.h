/* Places the variables of one IPU's tiles, a tile at a time. Variables that are live together never share a byte, and
 * what does not fit runs on past the end of the tile. */
#pragma once

#include "synth/model.h"

typedef struct {
  SynthTensor *tensor;
  guint64 offset;
  guint64 end_offset;
  gboolean is_overlapped; /* shares bytes with another variable */
} SynthVariable;

typedef struct {
  guint count;
  const SynthVariable *variables;        /* in the order of allocation: code, always-live data, the rest by size */
  const SynthVariable *const *by_offset; /* the same variables */
  guint64 end_offset;
  guint64 always_live_bytes;
  guint64 not_always_live_max_bytes;
} SynthTileLayout;

typedef struct SynthAllocator SynthAllocator;

enum { SYNTH_ALIGNMENT_BYTES = 8 };

SynthAllocator *synth_allocator_new(const SynthModel *model, guint ipu);
void synth_allocator_free(SynthAllocator *allocator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SynthAllocator, synth_allocator_free)

/* The layout points into the allocator, and holds until the next call. */
SynthTileLayout synth_allocator_place(SynthAllocator *allocator, guint tile);
