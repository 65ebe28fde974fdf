#include "synth/columns.h"

#include "synth/blob.h"

/* Both encodings can be joined end to end. */
static GByteArray *repeat_for_replicas(const SynthModel *model, GByteArray *one_replica) {
  GByteArray *blob = g_byte_array_sized_new(one_replica->len * model->settings.replicas);
  for (guint replica = 0; replica < model->settings.replicas; replica++)
    g_byte_array_append(blob, one_replica->data, one_replica->len);
  g_byte_array_unref(one_replica);
  return blob;
}

GByteArray *synth_column_plain(const SynthModel *model, const guint64 *values) {
  return repeat_for_replicas(model, synth_blob_plain(values, (gsize)model->ipus * model->tiles));
}

GByteArray *synth_column_rle(const SynthModel *model, const guint64 *values, gsize count) {
  return repeat_for_replicas(model, synth_blob_rle(values, count));
}

GByteArray *synth_column_of_ipu(const SynthModel *model, guint ipu, const guint32 *by_tile, guint factor) {
  gsize tiles = (gsize)model->ipus * model->tiles;
  gsize first_tile = ipu == SYNTH_ALL_IPUS ? 0 : (gsize)ipu * model->tiles;
  g_autofree guint64 *values = g_new0(guint64, tiles);
  for (gsize tile = 0; tile < (ipu == SYNTH_ALL_IPUS ? tiles : model->tiles); tile++)
    values[first_tile + tile] = (guint64)by_tile[tile] * factor;
  return synth_column_rle(model, values, tiles);
}

GByteArray *synth_column_cycle_ids(const SynthModel *model, SynthDatabase *database, const char *table,
                                   const SynthProgram *program, const guint32 *cycles_by_tile, guint replicas) {
  g_autofree guint64 *cycles = g_new0(guint64, model->tiles);
  g_autofree guint *ids = g_new(guint, model->ipus);
  guint idle_id = synth_database_intern_cycles(database, table, cycles, model->tiles);
  for (guint ipu = 0; ipu < model->ipus; ipu++) {
    const guint32 *values = synth_program_values_on_ipu(model, program, cycles_by_tile, ipu);
    for (guint tile = 0; values != NULL && tile < model->tiles; tile++)
      cycles[tile] = values[tile];
    ids[ipu] = values != NULL ? synth_database_intern_cycles(database, table, cycles, model->tiles) : idle_id;
  }

  GByteArray *blob = g_byte_array_new();
  for (guint replica = 0; replica < model->settings.replicas; replica++) {
    for (guint ipu = 0; ipu < model->ipus; ipu++)
      synth_blob_append(blob, replica < replicas ? ids[ipu] : idle_id);
  }
  return blob;
}
