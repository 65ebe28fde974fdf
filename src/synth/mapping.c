#include "synth/mapping.h"

#include "synth/random.h"

enum { FULL_SHARE = 100, GRAIN_BYTES = 8 };

guint32 *synth_shares_planned(const SynthModel *model, const char *name) {
  static const guint percent_used[] = {100, 100, 100, 98, 96, 93, 89, 80, 71};
  guint64 key = synth_key(model->settings.seed, name);
  guint used = (model->compute_tiles * percent_used[synth_random(key, 0) % G_N_ELEMENTS(percent_used)] + 99) / 100;
  guint first_tile = synth_random(key, 1) % 4 == 0 ? model->compute_tiles - used : 0;
  guint tail_from = used * synth_random_between(key, 2, 55, 100) / 100;
  guint tail_share = synth_random_between(key, 3, 76, 96);
  guint group = 4U << synth_random(key, 4) % 4;
  guint last_in_group_cut = synth_random_between(key, 5, 0, 14);

  guint32 *shares = g_new0(guint32, model->tiles);
  for (guint i = 0; i < used; i++)
    shares[first_tile + i] = (i < tail_from ? FULL_SHARE : tail_share) - ((i + 1) % group == 0 ? last_in_group_cut : 0);
  return shares;
}

guint32 *synth_shares_even(const SynthModel *model, guint first_tile, guint end_tile) {
  guint32 *shares = g_new0(guint32, model->tiles);
  for (guint tile = first_tile; tile < end_tile; tile++)
    shares[tile] = FULL_SHARE;
  return shares;
}

void synth_split(const SynthModel *model, const guint32 *shares, guint64 total, guint grain, guint64 *by_tile) {
  guint64 all_shares = 0;
  for (guint tile = 0; tile < model->tiles; tile++)
    all_shares += shares[tile];
  g_assert(all_shares > 0);

  double grains_per_share = (double)total / grain / all_shares;
  guint64 left = total;
  for (guint tile = 0; tile < model->tiles; tile++) {
    by_tile[tile] = MIN(left, (guint64)(grains_per_share * shares[tile]) * grain);
    left -= by_tile[tile];
  }
  for (guint tile = 0; left > 0; tile = tile + 1 < model->tiles ? tile + 1 : 0) {
    guint64 extra = shares[tile] > 0 ? MIN(left, grain) : 0;
    by_tile[tile] += extra;
    left -= extra;
  }
}

void synth_split_bytes(const SynthModel *model, const guint32 *shares, guint64 bytes, guint32 *bytes_by_tile) {
  g_autofree guint64 *parts = g_new(guint64, model->tiles);
  synth_split(model, shares, bytes, GRAIN_BYTES, parts);
  for (guint tile = 0; tile < model->tiles; tile++)
    bytes_by_tile[tile] = parts[tile];
}

void synth_map_tensor(const SynthModel *model, SynthTensor *tensor, const guint32 *shares) {
  synth_split_bytes(model, shares, synth_tensor_bytes(tensor), tensor->bytes_by_tile);
}

guint64 synth_tensor_bytes(const SynthTensor *tensor) {
  return tensor->rows * tensor->columns * tensor->element_bytes;
}
