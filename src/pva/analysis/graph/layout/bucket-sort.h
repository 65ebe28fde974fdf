/* Numbers sorted into numbered buckets, in two flat arrays: the adjacency lists of the graph code. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  guint32 *start; /* bucket b is members[start[b]] up to, but without, members[start[b + 1]] */
  guint32 *members;
} PvaBuckets;

/* Puts each i below `n_members` in the bucket whose number is `i * stride` bytes after `first_key`, or in none for
 * PVA_NONE. A bucket's members ascend. */
PvaBuckets pva_buckets_make(guint32 n_buckets, const guint32 *first_key, gsize stride, guint32 n_members);
/* The same for a field of the structs in a GArray. */
#define PVA_BUCKETS_BY(n_buckets, array, Type, field)                                                                  \
  pva_buckets_make(n_buckets, (array)->len ? &g_array_index(array, Type, 0).field : NULL, sizeof(Type), (array)->len)
void pva_buckets_clear(PvaBuckets *buckets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaBuckets, pva_buckets_clear)

static inline guint32 pva_buckets_size(const PvaBuckets *buckets, guint32 bucket) {
  return buckets->start[bucket + 1] - buckets->start[bucket];
}

/* A loop in which `member` points at each member of a bucket. */
#define PVA_EACH_IN(member, buckets, bucket)                                                                           \
  for (const guint32 *(member) = (buckets).members + (buckets).start[bucket],                                          \
                     *member##_end = (buckets).members + (buckets).start[(bucket) + 1];                                \
       (member) < member##_end; (member)++)
