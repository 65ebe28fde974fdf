/* The memory that the compiler adds to a model's tensors: code, vertex state, stacks and counters. */
#pragma once

#include "synth/model.h"

/* Adds it as tensors, sized from the finished programs. */
void synth_add_runtime(SynthModel *model);

/* Adds a compute set's vertices to an array with an entry for each tile of the replica. */
void synth_count_vertices(const SynthModel *model, const SynthProgram *compute_set, guint32 *vertices_by_tile);
