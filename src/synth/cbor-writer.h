/* Streams debug.cbor: an open-ended array of contexts, then the table of the strings that they refer to.
 *
 * A context is a map, built key by key. Maps within it are opened and closed the same way. */
#pragma once

#include <gio/gio.h>

typedef struct SynthCborWriter SynthCborWriter;

typedef struct {
  const char *file;
  const char *function;
  guint line;
} SynthLocation;

SynthCborWriter *synth_cbor_new(GOutputStream *stream, GCancellable *cancellable);
void synth_cbor_free(SynthCborWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SynthCborWriter, synth_cbor_free)

/* Ids start at 1. A parent takes its id before its children and is written after them. */
guint synth_cbor_take_id(SynthCborWriter *writer);

/* Opens a context's map with the keys that all have. `parent_id` is 0 for none. */
void synth_cbor_open_context(SynthCborWriter *writer, guint id, guint parent_id, const char *layer, const char *name,
                             SynthLocation location);
void synth_cbor_open_map(SynthCborWriter *writer, const char *key);
void synth_cbor_close(SynthCborWriter *writer);

void synth_cbor_put_text(SynthCborWriter *writer, const char *key, const char *text);
void synth_cbor_put_number(SynthCborWriter *writer, const char *key, guint64 number);
void synth_cbor_put_numbers(SynthCborWriter *writer, const char *key, const guint64 *numbers, guint count);
void synth_cbor_put_texts(SynthCborWriter *writer, const char *key, char *const *texts);

/* False once a write has failed or been cancelled, after which nothing more is written. */
gboolean synth_cbor_is_ok(const SynthCborWriter *writer);
gboolean synth_cbor_finish(SynthCborWriter *writer, GError **error);
