#include "synth/plants.h"

#include "synth/liveness.h"
#include "synth/mapping.h"

static SynthTensor *find_tensor(const SynthModel *model, const char *name) {
  for (guint i = 0; i < model->tensors->len; i++) {
    SynthTensor *tensor = model->tensors->pdata[i];
    if (g_str_equal(tensor->name, name))
      return tensor;
  }
  g_assert_not_reached();
}

/* A tile that every planned mapping uses in full. */
static guint busy_tile(const SynthModel *model) {
  return model->compute_tiles / 3 / 4 * 4;
}

static gint64 peak_bytes(const SynthModel *model, guint ipu, SynthRange range, const SynthTensor *except) {
  g_autofree gint64 *bytes = synth_live_bytes_by_step(model, ipu, busy_tile(model), except);
  gint64 peak = 0;
  for (guint step = range.from_step; step < range.to_step; step++)
    peak = MAX(peak, bytes[step]);
  return peak;
}

/* The bytes that the tensor needs on a busy tile for that to overflow by `percent` of its capacity. */
static guint64 bytes_to_overflow(const SynthModel *model, const SynthTensor *tensor, guint percent) {
  gint64 capacity = model->chip->bytes_per_tile;
  gint64 free_bytes = capacity - peak_bytes(model, tensor->ipu, g_array_index(tensor->ranges, SynthRange, 0), tensor);
  return MAX(free_bytes, 0) + capacity * percent / 100;
}

static void grow_evenly(SynthModel *model, SynthTensor *tensor, guint percent) {
  guint64 row_bytes = tensor->columns * tensor->element_bytes;
  tensor->rows = bytes_to_overflow(model, tensor, percent) * model->tiles / row_bytes + 1;
  g_autofree guint32 *shares = synth_shares_even(model, 0, model->tiles);
  synth_map_tensor(model, tensor, shares);
}

static void pile_up(SynthModel *model, SynthTensor *tensor) {
  guint64 bytes_per_tile = bytes_to_overflow(model, tensor, 6);
  guint64 row_bytes = tensor->columns * tensor->element_bytes;
  if (synth_tensor_bytes(tensor) < bytes_per_tile)
    tensor->rows = bytes_per_tile / row_bytes + 1;
  guint tiles = MIN(synth_tensor_bytes(tensor) / bytes_per_tile, model->compute_tiles / 6);
  g_autofree guint32 *shares = synth_shares_even(model, busy_tile(model), busy_tile(model) + tiles);
  synth_map_tensor(model, tensor, shares);
}

void synth_apply_plants(SynthModel *model) {
  if (model->settings.plants & SYNTH_PLANT_OVERSIZED) {
    SynthTensor *scores = find_tensor(model, "layer_1/attention/scores");
    scores->element_bytes = 4;
    grow_evenly(model, scores, 8);
  }
  if (model->settings.plants & SYNTH_PLANT_LONG_LIVED)
    grow_evenly(model, find_tensor(model, "layer_0/feed_forward/hidden"), 2);
  if (model->settings.plants & SYNTH_PLANT_UNEVEN)
    pile_up(model, find_tensor(model, "embedding/table"));
}

gboolean synth_first_ipu_overflows(const SynthModel *model) {
  return peak_bytes(model, 0, (SynthRange){0, model->liveness_steps->len}, NULL) > model->chip->bytes_per_tile;
}
