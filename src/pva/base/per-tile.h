/* One figure for each tile, kept as runs of equal values, so that work on it follows its packed size. */
#pragma once

#include "pva/base/id-set.h"

typedef struct {
  guint32 first;
  guint32 end;
  gint64 value;
} PvaSpan;

/* Start from {0}, and reuse it between reads. Tiles in no span hold 0. */
typedef struct {
  PvaSpan *spans; /* ascending */
  guint n_spans;
  guint capacity;
} PvaPerTile;

void pva_per_tile_clear(PvaPerTile *values);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaPerTile, pva_per_tile_clear)

/* `first` must not be below the end of the last span. */
void pva_per_tile_append(PvaPerTile *values, guint32 first, guint32 count, gint64 value);
/* Over `tiles`, or over all when that is NULL. */
gint64 pva_per_tile_sum(const PvaPerTile *values, const PvaIdSet *tiles);
gint64 pva_per_tile_sum_range(const PvaPerTile *values, guint32 first, guint32 end);
gint64 pva_per_tile_max(const PvaPerTile *values);
/* out[tile] += factor * value, for tiles below `n_tiles`. */
void pva_per_tile_add_to(const PvaPerTile *values, gint64 factor, gint64 *out, guint32 n_tiles);
