/* When each tensor is live, in depth-first steps. A Call is followed into its function. */
#pragma once

#include "synth/model.h"

/* Fills in the model's liveness steps and classes, and every tensor's ranges. */
void synth_analyse_liveness(SynthModel *model);

gboolean synth_tensors_interfere(const SynthTensor *a, const SynthTensor *b);

/* The bytes live at each step on one tile, leaving out `except`, which may be NULL. Free with g_free(). */
gint64 *synth_live_bytes_by_step(const SynthModel *model, guint ipu, guint tile, const SynthTensor *except);
