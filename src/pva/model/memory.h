/* How full each tile is. */
#pragma once

#include "pva/model/report.h"

typedef enum {
  PVA_MEMORY_TOTAL,
  PVA_MEMORY_TOTAL_WITH_GAPS, /* the end of the highest variable, not the sum of the regions */
  PVA_MEMORY_NON_INTERLEAVED,
  PVA_MEMORY_NON_INTERLEAVED_WITH_GAPS,
  PVA_MEMORY_INTERLEAVED,
  PVA_MEMORY_INTERLEAVED_WITH_GAPS,
  PVA_MEMORY_OVERFLOWED,
  PVA_MEMORY_OVERFLOWED_WITH_GAPS,
  PVA_MEMORY_ALWAYS_LIVE,
  PVA_MEMORY_NOT_ALWAYS_LIVE_PEAK,
  PVA_N_MEMORY_MEASURES,
} PvaMemoryMeasure;

typedef struct {
  const char *key;
  const char *title; /* marked with N_() */
} PvaName;

extern const PvaName pva_memory_measures[PVA_N_MEMORY_MEASURES];

typedef struct PvaMemory {
  guint32 n_tiles;
  gint64 *bytes[PVA_N_MEMORY_MEASURES]; /* per tile; may be missing */
  /* Set by pva_memory_finish(): */
  gint64 totals[PVA_N_MEMORY_MEASURES];
  gint64 capacity;
  guint32 worst_tile; /* most bytes with gaps; the lowest number in a tie */
  guint32 n_tiles_over;
} PvaMemory;

extern const PvaPart pva_memory_part;
const PvaMemory *pva_report_memory(PvaReport *report, GError **error);

gboolean pva_memory_is_over(const PvaMemory *memory, guint32 tile);
/* Over `tiles`, or over all when that is NULL. */
gint64 pva_memory_sum(const PvaMemory *memory, PvaMemoryMeasure measure, const PvaIdSet *tiles);
/* Fills `tiles` with the `n` fullest, worst first, and returns how many there are. */
guint pva_memory_worst_tiles(const PvaMemory *memory, guint32 *tiles, guint n);

/* For readers: every figure starts missing. */
PvaMemory *pva_memory_new(const PvaTarget *target);
void pva_memory_finish(PvaMemory *memory);
void pva_memory_free(PvaMemory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaMemory, pva_memory_free)
