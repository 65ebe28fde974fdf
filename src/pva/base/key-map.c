#include "pva/base/key-map.h"

#include "pva/base/names.h"

typedef struct PvaKeyMapEntry {
  guint64 key;
  guint32 id;
  gboolean is_used;
} Entry;

static Entry *find(const PvaKeyMap *map, guint64 key) {
  gsize at = pva_key_mix(0, key) >> 32 & (map->capacity - 1);
  while (map->entries[at].is_used && map->entries[at].key != key)
    at = (at + 1) & (map->capacity - 1);
  return &map->entries[at];
}

static void grow(PvaKeyMap *map) {
  PvaKeyMap old = *map;
  map->capacity = MAX(old.capacity * 2, 16);
  map->entries = g_new0(Entry, map->capacity);
  for (gsize i = 0; i < old.capacity; i++)
    if (old.entries[i].is_used)
      *find(map, old.entries[i].key) = old.entries[i];
  g_free(old.entries);
}

guint32 *pva_key_map_at(PvaKeyMap *map, guint64 key) {
  if (map->length >= map->capacity / 4 * 3)
    grow(map);
  Entry *entry = find(map, key);
  if (!entry->is_used) {
    *entry = (Entry){key, PVA_NONE, TRUE};
    map->length++;
  }
  return &entry->id;
}

guint32 pva_key_map_get(const PvaKeyMap *map, guint64 key) {
  const Entry *entry = map->length ? find(map, key) : NULL;
  return entry && entry->is_used ? entry->id : PVA_NONE;
}

void pva_key_map_clear(PvaKeyMap *map) {
  g_free(map->entries);
  *map = (PvaKeyMap){0};
}
