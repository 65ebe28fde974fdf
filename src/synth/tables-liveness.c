#include "synth/tables.h"

#include "synth/blob.h"
#include "synth/liveness.h"

static void write_unlowered(SynthModel *model, SynthDatabase *database) {
  g_autoptr(GHashTable) pools = g_hash_table_new(g_str_hash, g_str_equal);
  guint next_id = 0;
  for (guint i = 0; i < model->tensors->len; i++) {
    SynthTensor *tensor = model->tensors->pdata[i];
    const SynthTensor *sibling = tensor->pool != NULL ? g_hash_table_lookup(pools, tensor->pool) : NULL;
    if (sibling != NULL) {
      tensor->unlowered_id = sibling->unlowered_id;
      continue;
    }
    if (tensor->pool != NULL)
      g_hash_table_insert(pools, (gpointer)tensor->pool, tensor);

    tensor->unlowered_id = next_id++;
    guint64 debug_id = tensor->debug_id;
    SYNTH_INSERT(database, "unlowered_vars", V_INT(tensor->unlowered_id),
                 V_TEXT(tensor->pool != NULL ? tensor->pool : tensor->name));
    SYNTH_INSERT(database, "debug_ids", V_INT(tensor->unlowered_id), V_BLOB(synth_blob_plain(&debug_id, 1)));
  }
}

static void write_classes(const SynthModel *model, SynthDatabase *database) {
  SYNTH_INSERT(database, "equivalence_class_interference", V_INT(0), V_BLOB(g_byte_array_new()));
  for (guint i = 0; i < model->eq_classes->len && synth_database_is_ok(database); i++) {
    const SynthTensor *member = model->eq_classes->pdata[i];
    SYNTH_INSERT(database, "eq_classes", V_INT(member->eq_class), V_INT((member->flags & SYNTH_ALWAYS_LIVE) != 0));
    for (guint r = 0; r < member->ranges->len; r++) {
      const SynthRange *range = &g_array_index(member->ranges, SynthRange, r);
      SYNTH_INSERT(database, "eq_class_step", V_INT(member->eq_class), V_INT(range->from_step), V_INT(range->to_step));
    }

    GByteArray *others = g_byte_array_new();
    for (guint j = 0; j < model->eq_classes->len; j++) {
      if (synth_tensors_interfere(member, model->eq_classes->pdata[j]))
        synth_blob_append(others, j + 1);
    }
    SYNTH_INSERT(database, "equivalence_class_interference", V_INT(member->eq_class), V_BLOB(others));
  }
}

static gint64 bytes_on_ipu(const SynthModel *model, const SynthTensor *tensor) {
  gint64 bytes = 0;
  for (guint tile = 0; tile < model->tiles; tile++)
    bytes += tensor->bytes_by_tile[tile];
  return bytes;
}

static int compare_by_variable_and_class(gconstpointer a, gconstpointer b) {
  const SynthTensor *first = *(SynthTensor *const *)a;
  const SynthTensor *second = *(SynthTensor *const *)b;
  if (first->unlowered_id != second->unlowered_id)
    return (int)second->unlowered_id - (int)first->unlowered_id;
  return (int)first->eq_class - (int)second->eq_class;
}

/* A row for each run of tensors with one unlowered variable and class. A `tile` of -1 asks for the totals. */
static void write_class_bytes(const SynthModel *model, SynthDatabase *database, const GPtrArray *sorted, int tile) {
  guint tile_on_ipu = (guint)tile % model->tiles;
  gint64 bytes = 0;
  for (guint i = 0; i < sorted->len; i++) {
    const SynthTensor *tensor = sorted->pdata[i];
    bytes += tile < 0 ? bytes_on_ipu(model, tensor) * model->settings.replicas : tensor->bytes_by_tile[tile_on_ipu];
    if (i + 1 < sorted->len && compare_by_variable_and_class(&sorted->pdata[i], &sorted->pdata[i + 1]) == 0)
      continue;
    if (bytes > 0)
      SYNTH_INSERT(database, "var_bytes_by_eq_class", V_INT(tensor->unlowered_id), V_INT(tensor->eq_class),
                   V_INT(bytes), V_INT_IF(tile >= 0, tile));
    bytes = 0;
  }
}

/* Real files have the totals first, then the tiles in no dependable order. */
static void write_all_class_bytes(const SynthModel *model, SynthDatabase *database) {
  enum { PRIME_ABOVE_ANY_TILE_COUNT = 7919 };
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  g_ptr_array_extend(all, model->tensors, NULL, NULL);
  g_ptr_array_sort(all, compare_by_variable_and_class);
  write_class_bytes(model, database, all, -1);

  /* The constants that were never allocated have a total too, in a class that eq_classes lacks. */
  for (guint i = 0; i < all->len; i++) {
    const SynthTensor *tensor = all->pdata[i];
    if (tensor->category == SYNTH_CATEGORY_CONSTANT && tensor->ipu == 0)
      SYNTH_INSERT(database, "var_bytes_by_eq_class", V_INT(tensor->unlowered_id), V_INT(0), V_INT(0), V_NULL);
  }

  for (guint ipu = model->ipus * model->settings.replicas; ipu-- > 0;) {
    g_autoptr(GPtrArray) tensors = synth_model_tensors_on_ipu(model, ipu % model->ipus);
    g_ptr_array_sort(tensors, compare_by_variable_and_class);
    for (guint i = 1; i <= model->tiles && synth_database_is_ok(database); i++)
      write_class_bytes(model, database, tensors, ipu * model->tiles + i * PRIME_ABOVE_ANY_TILE_COUNT % model->tiles);
  }
}

static void write_deltas(const SynthModel *model, SynthDatabase *database, guint ipu) {
  guint steps = model->liveness_steps->len;
  gboolean is_total = ipu == SYNTH_ALL_IPUS;
  g_autofree gint64 *deltas = g_new0(gint64, steps + 1);
  for (guint i = 0; i < model->tensors->len; i++) {
    const SynthTensor *tensor = model->tensors->pdata[i];
    if ((tensor->flags & SYNTH_ALWAYS_LIVE) || (!is_total && tensor->ipu != ipu % model->ipus))
      continue;
    gint64 bytes = bytes_on_ipu(model, tensor) * (is_total ? model->settings.replicas : 1);
    for (guint r = 0; r < tensor->ranges->len; r++) {
      deltas[g_array_index(tensor->ranges, SynthRange, r).from_step] += bytes;
      deltas[g_array_index(tensor->ranges, SynthRange, r).to_step] -= bytes;
    }
  }
  for (guint step = 0; step < steps; step++) {
    if (deltas[step] != 0)
      SYNTH_INSERT(database, "memory_not_always_live_by_step_and_ipu", V_INT_IF(!is_total, ipu), V_INT(step),
                   V_INT(deltas[step]));
  }
}

void synth_write_liveness(SynthModel *model, SynthDatabase *database) {
  write_unlowered(model, database);
  write_classes(model, database);
  write_all_class_bytes(model, database);
  for (guint ipu = 0; ipu < model->ipus * model->settings.replicas; ipu++)
    write_deltas(model, database, ipu);
  write_deltas(model, database, SYNTH_ALL_IPUS);

  for (guint i = 0; i < model->liveness_steps->len; i++) {
    const SynthLivenessStep *step = &g_array_index(model->liveness_steps, SynthLivenessStep, i);
    SYNTH_INSERT(database, "depth_first_steps", V_INT(i), V_INT(step->program->id),
                 V_INT_IF(step->parent_step >= 0, step->parent_step));
  }
}
