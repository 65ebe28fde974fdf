#include "pva/model/memory.h"

#include "pva/model/reader.h"

const PvaName pva_memory_measures[] = {
    {"bytes", N_("Without gaps")},
    {"bytes_with_gaps", N_("With gaps")},
    {"non_interleaved", N_("Non-interleaved")},
    {"non_interleaved_with_gaps", N_("Non-interleaved with gaps")},
    {"interleaved", N_("Interleaved")},
    {"interleaved_with_gaps", N_("Interleaved with gaps")},
    {"overflowed", N_("Overflowed")},
    {"overflowed_with_gaps", N_("Overflowed with gaps")},
    {"always_live", N_("Always live")},
    {"not_always_live_peak", N_("Not always live, at its peak")},
};

PVA_DEFINE_READER_PART(PvaMemory, memory, PVA_HAS_MEMORY, N_("Reading tile memory"))

PvaMemory *pva_memory_new(const PvaTarget *target) {
  PvaMemory *memory = g_new0(PvaMemory, 1);
  memory->n_tiles = target->n_tiles;
  memory->capacity = pva_target_bytes_per_tile(target);
  for (guint m = 0; m < PVA_N_MEMORY_MEASURES; m++)
    memory->bytes[m] = pva_missing_new(target->n_tiles);
  return memory;
}

void pva_memory_free(PvaMemory *memory) {
  for (guint m = 0; m < PVA_N_MEMORY_MEASURES; m++)
    g_free(memory->bytes[m]);
  g_free(memory);
}

void pva_memory_finish(PvaMemory *memory) {
  for (guint m = 0; m < PVA_N_MEMORY_MEASURES; m++)
    memory->totals[m] = pva_memory_sum(memory, m, NULL);
  for (guint32 tile = 0; tile < memory->n_tiles; tile++)
    memory->n_tiles_over += pva_memory_is_over(memory, tile);
  pva_memory_worst_tiles(memory, &memory->worst_tile, 1);
}

gboolean pva_memory_is_over(const PvaMemory *memory, guint32 tile) {
  return memory->bytes[PVA_MEMORY_OVERFLOWED][tile] > 0 ||
         (memory->capacity != PVA_MISSING && memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS][tile] > memory->capacity);
}

gint64 pva_memory_sum(const PvaMemory *memory, PvaMemoryMeasure measure, const PvaIdSet *tiles) {
  return pva_id_set_sum(tiles, memory->bytes[measure], memory->n_tiles);
}

guint pva_memory_worst_tiles(const PvaMemory *memory, guint32 *tiles, guint n) {
  const gint64 *bytes = memory->bytes[PVA_MEMORY_TOTAL_WITH_GAPS];
  guint count = 0;
  for (guint32 tile = 0; tile < memory->n_tiles; tile++) {
    guint position = count;
    count += count < n;
    for (; position > 0 && bytes[tile] > bytes[tiles[position - 1]]; position--)
      if (position < n)
        tiles[position] = tiles[position - 1];
    if (position < n)
      tiles[position] = tile;
  }
  return count;
}
