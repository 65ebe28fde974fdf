/* Network simplex: gives each node a whole number so that every constraint holds and the weighted sum of their lengths
 * is least. It chooses both the layers and the positions within them (Gansner and others, 1993). */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  guint32 tail, head;
  gint32 length; /* value[head] - value[tail] is at least this, which may be negative */
  gint32 weight;
} PvaConstraint;

/* `constraints` form no cycle. Effort is bounded, so on a very large problem the values are valid but not the best.
 * Where a node, or a group that moves as one, has a range of equally good values, `centred` puts it in the middle.
 * Returns the values, of which the least is 0, or NULL when cancelled. */
gint32 *pva_simplex_solve(guint32 n_nodes, const GArray *constraints, gboolean centred, GCancellable *cancellable);
