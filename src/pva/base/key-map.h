/* A map from 64-bit keys to ids, for the inner loops in which a GHashTable would allocate every key. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  struct PvaKeyMapEntry *entries;
  gsize capacity;
  gsize length;
} PvaKeyMap;

static inline guint64 pva_key_pair(guint32 high, guint32 low) {
  return (guint64)high << 32 | low;
}

/* Start from {0}. Returns where the key's id is, which holds PVA_NONE for a new key, and is valid until the next call.
 */
guint32 *pva_key_map_at(PvaKeyMap *map, guint64 key);
/* PVA_NONE for an unknown key. */
guint32 pva_key_map_get(const PvaKeyMap *map, guint64 key);
/* Leaves it empty. */
void pva_key_map_clear(PvaKeyMap *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PvaKeyMap, pva_key_map_clear)
