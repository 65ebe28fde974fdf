#include "pva/formats/poplar/profile/replicas.h"

static guint32 count_replicas(const PvaReport *report) {
  const PvaTarget *target = pva_report_target(report);
  return target->n_replicas > 1 && target->n_devices % target->n_replicas == 0 ? target->n_replicas : 1;
}

guint32 pop_tiles_per_replica(const PvaReport *report) {
  return pva_report_target(report)->n_tiles / count_replicas(report);
}

gboolean pop_decode_for_replicas(const PvaReport *report, PopBlob blob, PopEncoding encoding, PvaPerTile *values) {
  guint32 n_tiles = pva_report_target(report)->n_tiles;
  guint32 count = pop_tiles_per_replica(report);
  if (pop_blob_append_spans(blob, encoding, 0, n_tiles, values))
    return TRUE;
  pva_per_tile_clear(values);
  for (guint32 first = 0; first < n_tiles; first += count)
    if (!pop_blob_append_spans(blob, encoding, first, count, values))
      return FALSE;
  return TRUE;
}

static gint64 sum_holdings(const GArray *holdings) {
  gint64 bytes = 0;
  for (guint i = 0; holdings && i < holdings->len; i++)
    bytes = pva_add(bytes, g_array_index(holdings, PvaHolding, i).bytes);
  return bytes;
}

void pop_repeat_holdings(const PvaReport *report, PvaTensors *tensors) {
  guint32 count = pop_tiles_per_replica(report);
  for (guint32 tile = count; tile < tensors->n_tiles; tile++)
    if (tensors->holdings[tile])
      return;
  if (count == 0 || count == tensors->n_tiles)
    return;
  gint64 first_bytes = 0;
  for (guint32 tile = 0; tile < count; tile++)
    first_bytes = pva_add(first_bytes, sum_holdings(tensors->holdings[tile]));
  for (guint32 tile = count; tile < tensors->n_tiles; tile++)
    tensors->holdings[tile] = tensors->holdings[tile % count] ? g_array_copy(tensors->holdings[tile % count]) : NULL;
  /* The totals may count all replicas already. */
  GArray *totals = tensors->holdings[tensors->n_tiles];
  if (!totals || sum_holdings(totals) != first_bytes)
    return;
  for (guint i = 0; i < totals->len; i++) {
    PvaHolding *total = &g_array_index(totals, PvaHolding, i);
    total->bytes = pva_multiply(total->bytes, count_replicas(report));
  }
}

void pop_repeat_liveness(const PvaReport *report, PvaLiveness *liveness) {
  guint32 n_replicas = count_replicas(report);
  guint32 n_ipus = pva_report_target(report)->n_devices / n_replicas;
  GArray *deltas = liveness->device_deltas;
  guint n_stated = deltas->len;
  for (guint i = 0; i < n_stated; i++)
    if (g_array_index(deltas, PvaLivenessDelta, i).device >= n_ipus)
      return;
  if (n_replicas == 1 || n_stated == 0)
    return;
  memset(liveness->not_always_live, 0, liveness->n_steps * sizeof *liveness->not_always_live);
  for (guint i = 0; i < n_stated; i++) {
    PvaLivenessDelta delta = g_array_index(deltas, PvaLivenessDelta, i);
    if (delta.step < liveness->n_steps)
      liveness->not_always_live[delta.step] =
          pva_add(liveness->not_always_live[delta.step], pva_multiply(delta.bytes, n_replicas));
    for (guint32 replica = 1; replica < n_replicas; replica++) {
      delta.device += n_ipus;
      g_array_append_val(deltas, delta);
    }
  }
}
