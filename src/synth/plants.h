/* Deliberate causes of running out of memory. Each resizes or remaps one tensor, according to the memory left free. */
#pragma once

#include "synth/model.h"

#define SYNTH_LONG_LIVED_PRODUCER "layer_0/feed_forward/up"

/* Needs the model's liveness, and leaves it as it is. */
void synth_apply_plants(SynthModel *model);

/* Whether more bytes are live at once on a well-filled tile of IPU 0 than it can hold. */
gboolean synth_first_ipu_overflows(const SynthModel *model);
