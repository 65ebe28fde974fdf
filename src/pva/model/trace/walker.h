/* Where each tile of a lane is in time. A tile's position before an event is the sum of its cycles in all earlier
 * events, so a walker that skips ahead only counts how often each array of cycles recurs, and adds each once.
 * Walkers leave checkpoints for one another. Use each from one thread. */
#pragma once

#include "pva/model/trace/tile-cycles.h"

typedef struct PvaWalker PvaWalker;

/* The lane must have tiles. */
PvaWalker *pva_walker_new(PvaReport *report, guint lane, GCancellable *cancellable, GError **error);
void pva_walker_free(PvaWalker *walker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaWalker, pva_walker_free)

/* The cycle at which each tile reaches an event; with the number of events, at which it ends. Valid until the walker
 * moves again. Moving forward is cheapest. After a failure the walker is of no further use. */
const gint64 *pva_walker_seek(PvaWalker *walker, guint32 event, GError **error);
/* Puts `walker` where `other`, a walker of the same lane, is. */
void pva_walker_follow(PvaWalker *walker, const PvaWalker *other);
