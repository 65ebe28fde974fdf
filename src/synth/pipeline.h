/* The control program round the network: run selection, host I/O, the pipeline's loop and the profiler's own code. */
#pragma once

#include "synth/model.h"

/* Fills an empty model with its operations, their tensors and all programs. */
void synth_build_pipeline(SynthModel *model);
