/* A set of tiles, devices or steps, as people type it: "0-3,17". Immutable and reference counted. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  guint32 first;
  guint32 end; /* one past the last */
} PvaRange;

static inline gboolean pva_range_has(PvaRange range, guint32 id) {
  return id >= range.first && id < range.end;
}

typedef struct {
  guint32 n_ids;
  guint n_ranges;
  PvaRange *ranges; /* ascending, and not touching */
} PvaIdSet;

/* The ranges may overlap and come in any order. */
PvaIdSet *pva_id_set_new(const PvaRange *ranges, guint n_ranges);
PvaIdSet *pva_id_set_new_one(guint32 id);
/* Ids run from 0 to `count` - 1. `noun` is what they are called in an error, such as "tile". */
PvaIdSet *pva_id_set_parse(const char *text, guint32 count, const char *noun, GError **error);
/* A new set with `id` added, or removed if it was there. */
PvaIdSet *pva_id_set_toggle(const PvaIdSet *set, guint32 id);
/* Every function that takes a set takes NULL for the empty one. */
PvaIdSet *pva_id_set_ref(const PvaIdSet *set);
void pva_id_set_unref(PvaIdSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaIdSet, pva_id_set_unref)

static inline guint32 pva_id_set_count(const PvaIdSet *set) {
  return set ? set->n_ids : 0;
}
gboolean pva_id_set_contains(const PvaIdSet *set, guint32 id);
/* Whether it holds any id of the range. */
gboolean pva_id_set_overlaps(const PvaIdSet *set, PvaRange range);
/* The nth lowest id, or PVA_NONE. */
guint32 pva_id_set_nth(const PvaIdSet *set, guint32 n);
char *pva_id_set_to_string(const PvaIdSet *set);
/* The sum of `values` at the ids of the set that are below `n_values`. Here NULL stands for all of them. */
gint64 pva_id_set_sum(const PvaIdSet *set, const gint64 *values, guint32 n_values);
