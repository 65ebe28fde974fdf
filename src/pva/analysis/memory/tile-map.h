/* One figure for each tile, and the scale that turns it into a colour. Built on one thread, then immutable. */
#pragma once

#include "pva/analysis/query.h"
#include "pva/model/memory.h"

/* A query's `mode` is a PvaMemoryMeasure or one of these. */
enum {
  PVA_TILE_MAP_IMBALANCE = PVA_N_MEMORY_MEASURES, /* see analysis/trace/imbalance.h */
  PVA_TILE_MAP_CATEGORY,                          /* the one that `text` names */
  PVA_TILE_MAP_SUBJECT,                           /* see pva_subject_spread(); `text` is its title */
};

/* A query's `flags`. */
typedef enum {
  PVA_SCALE_RELATIVE, /* from the least to the most */
  PVA_SCALE_ABSOLUTE, /* from nothing to the capacity */
  PVA_SCALE_RANKED,   /* by rank among the figures */
} PvaScale;

typedef struct {
  PvaReport *report;
  gint64 *values;          /* per tile; may be missing */
  float *shades;           /* from 0 to 1 on the scale, or -1 to 1 for a difference; NAN where missing */
  guint32 *devices;        /* in the order to show them */
  const PvaMemory *memory; /* may be NULL */
} PvaTileLayer;

typedef struct {
  char *title;
  char *note; /* why one of two reports is not shown; may be NULL */
  PvaUnit unit;
  PvaScale scale;
  gboolean is_difference; /* then the one layer is B less A, laid out as the report with more tiles */
  guint n_layers;
  PvaTileLayer layers[2];
  gint64 low, middle, high; /* the figures at the ends and in the middle of the scale */
} PvaTileMap;

/* Two reports share one scale. Reads `mode`, `flags`, `text`, `subject` and `ipu_order`. */
PvaTileMap *pva_tile_map_new(const PvaQuestion *question, gboolean as_difference, GError **error);
void pva_tile_map_free(PvaTileMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaTileMap, pva_tile_map_free)

/* pva_imbalance_table() of `tiles`; of all tiles, with a note, if nothing waited for those. */
PvaTable *pva_tile_map_waits(PvaReport *report, const PvaQuery *query, GCancellable *cancellable, GError **error);
/* The sorted names of the categories that take memory in any of the reports. */
GStrv pva_tile_map_categories(const PvaQuestion *question);
