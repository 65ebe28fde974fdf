/* Turns one replica's per-tile figures into blobs that cover the whole target. Each returns a new blob. */
#pragma once

#include "synth/database.h"
#include "synth/model.h"

/* `values` has an entry for each tile of a replica. */
GByteArray *synth_column_plain(const SynthModel *model, const guint64 *values);

/* `values` has `count` entries for a replica: one per tile, or one per IPU. */
GByteArray *synth_column_rle(const SynthModel *model, const guint64 *values, gsize count);

/* RLE per tile, of `factor` times `by_tile`, which covers `ipu`, or the replica for SYNTH_ALL_IPUS. */
GByteArray *synth_column_of_ipu(const SynthModel *model, guint ipu, const guint32 *by_tile, guint factor);

/* For each IPU, the id in `table` of its part of one of the program's arrays. Replicas from `replicas` on get zeros. */
GByteArray *synth_column_cycle_ids(const SynthModel *model, SynthDatabase *database, const char *table,
                                   const SynthProgram *program, const guint32 *cycles_by_tile, guint replicas);
