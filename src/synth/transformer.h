/* The network: the forward pass, the backward pass and the weight update of each pipeline stage. */
#pragma once

#include "synth/model.h"

typedef struct {
  guint ipu;
  SynthOperation *input;           /* the tokens, or what the stage before sent */
  SynthOperation *output;          /* on the last stage, the loss */
  SynthOperation *output_gradient; /* what the stage after sent back; on the last stage, the loss */
  SynthOperation *input_gradient;
  SynthProgram *forward; /* the three are sequences that have no parent yet */
  SynthProgram *backward;
  SynthProgram *update;
} SynthStage;

/* Returns a stage for each IPU of a replica. Free with g_free(). */
SynthStage *synth_build_transformer(SynthModel *model);
