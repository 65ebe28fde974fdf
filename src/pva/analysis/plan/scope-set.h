/* The parts of a model that a change names. "layer_*" names each layer, "attention" each attention wherever it lies,
 * and "layer_0,layer_1" those two. A part is a scope with all that lies below it. */
#pragma once

#include "pva/analysis/plan/inventory.h"

typedef struct {
  guint32 *part_of; /* by scope: a part, or PVA_NONE */
  GPtrArray *parts; /* their paths, in the order of their names and numbers */
} PvaScopeSet;

/* Fails, and lists some that there are, when a name in the list matches nothing. "*" is the whole model too where it
 * has no scopes. */
PvaScopeSet *pva_scope_set_new(const PvaInventory *inventory, const char *list, GError **error);
void pva_scope_set_free(PvaScopeSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaScopeSet, pva_scope_set_free)

/* Patterns for the scopes that hold most of `bytes`, which is by item: at most `n`, largest first. Layers that differ
 * only in their numbers make one. */
GStrv pva_largest_scopes(const PvaInventory *inventory, const gint64 *bytes, guint n);
