/* The chips that a report can be for. Offsets are from the start of a tile's memory. */
#pragma once

#include "synth/settings.h"

typedef struct {
  const char *architecture;
  guint tiles;
  guint bytes_per_tile;
  guint interleaved_offset;
  guint base_address;
  guint clock_hertz;
  guint conv_units;
} SynthChip;

const SynthChip *synth_chip(SynthArch arch);

/* The bounds of the memory element (bank, or pair of interleaved banks) that holds `offset`. */
guint64 synth_chip_element_start(const SynthChip *chip, guint64 offset);
guint64 synth_chip_element_end(const SynthChip *chip, guint64 offset);

/* How many cycles after the first tile a sync releases `tile`, on an IPU of `tiles` tiles. */
guint synth_chip_sync_delay_cycles(const SynthChip *chip, guint tiles, guint tile);
