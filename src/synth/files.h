/* The writers of the files beside profile.pop. None closes its stream. */
#pragma once

#include "synth/model.h"

/* debug.cbor. It gives the model's programs and tensors their debug ids, so it comes before profile.pop. */
gboolean synth_write_debug(SynthModel *model, GOutputStream *stream, GCancellable *cancellable, GError **error);

gboolean synth_write_framework_json(SynthModel *model, GOutputStream *stream, GCancellable *cancellable,
                                    GError **error);
gboolean synth_write_app_json(SynthModel *model, GOutputStream *stream, GCancellable *cancellable, GError **error);

/* archive.a. Its sections hold no contents, only addresses and sizes. */
gboolean synth_write_archive(SynthModel *model, GOutputStream *stream, GCancellable *cancellable, GError **error);
