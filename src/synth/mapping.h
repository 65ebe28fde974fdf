/* How data and work are spread over an IPU's tiles. */
#pragma once

#include "synth/model.h"

/* A relative share for each tile, shaped like a planner's: a range of the compute tiles, a lighter tail, and a lighter
 * last member in each group. It depends only on the seed and `name`. Free with g_free(). */
guint32 *synth_shares_planned(const SynthModel *model, const char *name);

/* Equal shares for the tiles from `first_tile` up to `end_tile`. Free with g_free(). */
guint32 *synth_shares_even(const SynthModel *model, guint first_tile, guint end_tile);

/* Splits `total` by `shares` in whole grains, but for the remainder, so that `by_tile` adds up to it exactly. */
void synth_split(const SynthModel *model, const guint32 *shares, guint64 total, guint grain, guint64 *by_tile);

/* The same for bytes. */
void synth_split_bytes(const SynthModel *model, const guint32 *shares, guint64 bytes, guint32 *bytes_by_tile);

/* Sets the bytes of each tile from the tensor's shape. */
void synth_map_tensor(const SynthModel *model, SynthTensor *tensor, const guint32 *shares);

guint64 synth_tensor_bytes(const SynthTensor *tensor);
