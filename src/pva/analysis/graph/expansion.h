/* Which items of a diagram are open: a byte for each, in a GBytes that is never changed. */
#pragma once

#include "pva/analysis/graph/diagram.h"

typedef enum {
  PVA_EXPAND_OVERVIEW, /* a few dozen boxes: what holds the model's layers is open, and the layers are not */
  PVA_EXPAND_NOTHING,
  PVA_EXPAND_SCOPES,
  PVA_EXPAND_CHANGES, /* the overview, and the ancestors of marked operations if those are few */
  PVA_EXPAND_ALL,
} PvaExpansion;

GBytes *pva_expansion_new(const PvaDiagram *diagram, PvaExpansion expansion);
/* Opens or closes an item, and opens its ancestors. Opening an item with a single child opens the child too. */
GBytes *pva_expansion_set(const PvaDiagram *diagram, GBytes *open, guint32 item, gboolean is_open);
/* Opens an item's ancestors. */
GBytes *pva_expansion_reveal(const PvaDiagram *diagram, GBytes *open, guint32 item);
/* The item itself, or the outermost closed one that it lies in. */
guint32 pva_expansion_shown_as(const PvaDiagram *diagram, GBytes *open, guint32 item);
/* Another diagram's overview, with the counterparts of the open items opened too. */
GBytes *pva_expansion_carry(const PvaDiagram *from, GBytes *open, const PvaDiagram *to);

static inline gboolean pva_expansion_has(GBytes *open, guint32 item) {
  return ((const guint8 *)g_bytes_get_data(open, NULL))[item];
}
