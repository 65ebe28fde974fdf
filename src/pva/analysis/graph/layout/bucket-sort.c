#include "pva/analysis/graph/layout/bucket-sort.h"

PvaBuckets pva_buckets_make(guint32 n_buckets, const guint32 *first_key, gsize stride, guint32 n_members) {
  PvaBuckets buckets = {g_new0(guint32, (gsize)n_buckets + 2), g_new(guint32, (gsize)n_members + 1)};
  gsize step = stride / sizeof(guint32);
  for (guint32 i = 0; i < n_members; i++)
    if (first_key[i * step] != PVA_NONE)
      buckets.start[first_key[i * step] + 2]++;
  for (guint32 bucket = 0; bucket < n_buckets; bucket++)
    buckets.start[bucket + 2] += buckets.start[bucket + 1];
  for (guint32 i = 0; i < n_members; i++)
    if (first_key[i * step] != PVA_NONE)
      buckets.members[buckets.start[first_key[i * step] + 1]++] = i;
  return buckets;
}

void pva_buckets_clear(PvaBuckets *buckets) {
  g_clear_pointer(&buckets->start, g_free);
  g_clear_pointer(&buckets->members, g_free);
}
