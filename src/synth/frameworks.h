/* The debug contexts that a framework puts above an operation's PopLibs call. */
#pragma once

#include "synth/cbor-writer.h"
#include "synth/model.h"

/* The name of TensorFlow's module, and of its only computation. */
#define SYNTH_HLO_MODULE "train_step"

/* Where model.py makes the operation. */
SynthLocation synth_operation_location(const SynthOperation *operation);

/* Takes the ids of the operation's framework contexts and returns the innermost, or 0 when it has none. */
guint synth_framework_take_ids(const SynthModel *model, SynthCborWriter *writer, const SynthOperation *operation);

/* Writes those contexts, from the innermost out. */
void synth_framework_write(const SynthModel *model, SynthCborWriter *writer, const SynthOperation *operation,
                           guint innermost_id);
