/* The writers of profile.pop's tables, in the order in which they must run: each uses ids that an earlier one gave. */
#pragma once

#include "synth/database.h"
#include "synth/model.h"

/* Target, versions, options and the compiler's timings. */
void synth_write_metadata(const SynthModel *model, SynthDatabase *database);

/* Unlowered variables, equivalence classes and liveness steps. */
void synth_write_liveness(SynthModel *model, SynthDatabase *database);

/* Lowered variables and the memory of each tile. */
void synth_write_memory(SynthModel *model, SynthDatabase *database);

/* Compute sets, vertices and the graph's counts. */
void synth_write_compute_sets(const SynthModel *model, SynthDatabase *database);

/* The program tree and its exchanges. */
void synth_write_programs(const SynthModel *model, SynthDatabase *database);

/* Runs the programs, and records the runs with their steps or blocks. */
void synth_write_execution(const SynthModel *model, SynthDatabase *database);
