/* Adds operations to a model and lowers them to exchanges and compute sets, with their costs. */
#pragma once

#include "synth/model.h"

typedef enum {
  SYNTH_WITH_MESSAGE = 1 << 0,  /* the exchange lands in a buffer of its own */
  SYNTH_WITH_PARTIALS = 1 << 1, /* float partial sums, and a second exchange and compute set to reduce them */
} SynthLowering;

/* Adds a copy of `fields`, whose strings must live as long as the model. */
SynthOperation *synth_add_operation(SynthModel *model, SynthOperation fields);

/* Makes the operation's output: a new tensor, spread as the operation's work is. */
SynthTensor *synth_add_output(SynthModel *model, SynthOperation *operation, const char *name, guint64 rows,
                              guint64 columns, guint element_bytes);

/* Appends the operation's programs to `parent`. It must have an output; if it did not make it, it works in place. */
void synth_lower_operation(SynthModel *model, SynthOperation *operation, SynthProgram *parent, SynthLowering lowering);

/* Gives an exchange or a stream copy arrays of zeros for its bytes. */
void synth_prepare_transfer(const SynthModel *model, SynthProgram *program);

/* Computes its cycles and code from the bytes, once they are filled in. `key_name` holds no counter. */
void synth_cost_transfer(const SynthModel *model, SynthProgram *program, const char *key_name);
