/* The clock of each tile in a replica. Adding a step advances the clocks and writes steps_by_ipu and the markers, the
 * same for every profiled replica. A lightweight profile has only the clocks. */
#pragma once

#include "synth/database.h"
#include "synth/model.h"

typedef struct SynthTimeline SynthTimeline;

SynthTimeline *synth_timeline_new(const SynthModel *model, SynthDatabase *database);
void synth_timeline_free(SynthTimeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SynthTimeline, synth_timeline_free)

/* For each tile of the replica, the cycle at which its last step ended. It stays up to date. */
const guint64 *synth_timeline_clocks(const SynthTimeline *timeline);

/* Only the entries of `cycles_by_tile` for `ipu` are read, or all for SYNTH_ALL_IPUS. Returns their sum. */
guint64 synth_timeline_add_step(SynthTimeline *timeline, guint step, guint ipu, const guint64 *cycles_by_tile);
