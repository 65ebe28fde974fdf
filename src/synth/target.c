#include "synth/target.h"

enum { BANK_BYTES = 16384, TILES_PER_ROW = 64 };

static const SynthChip chips[] = {
    [SYNTH_ARCH_IPU2] = {"ipu2", 1472, 638976, 212992, 0x4c000, 1850000000, 16},
    [SYNTH_ARCH_IPU1] = {"ipu1", 1216, 262144, 131072, 0x40000, 1600000000, 8},
};

const SynthChip *synth_chip(SynthArch arch) {
  return &chips[arch];
}

guint64 synth_chip_element_start(const SynthChip *chip, guint64 offset) {
  if (offset < chip->interleaved_offset)
    return offset - offset % BANK_BYTES;
  return offset - (offset - chip->interleaved_offset) % (2UL * BANK_BYTES);
}

guint64 synth_chip_element_end(const SynthChip *chip, guint64 offset) {
  return synth_chip_element_start(chip, offset) + (offset < chip->interleaved_offset ? BANK_BYTES : 2 * BANK_BYTES);
}

guint synth_chip_sync_delay_cycles(const SynthChip *chip, guint tiles, guint tile) {
  if (tiles != chip->tiles)
    return MIN(tile, tiles - 1 - tile) * 64 / tiles;

  guint rows = tiles / TILES_PER_ROW;
  guint pair = tile / 2;
  guint block = pair / rows;
  guint row = block % 2 == 0 ? pair % rows : rows - 1 - pair % rows;
  guint column = block / 2;
  return row + (column < 8 ? 4 * column : 68 - 4 * column);
}
