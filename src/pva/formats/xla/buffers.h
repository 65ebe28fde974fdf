/* What a buffer is to the user: its name, and the instruction that explains it. */
#pragma once

#include "pva/formats/xla/hlo/assignment.h"

/* By buffer: the user's name of an argument, such as "p['emb']", or else XLA's. The texts belong to the module and the
 * assignment. */
const char **xla_name_buffers(const HloModule *module, const HloAssignment *assignment);
gboolean xla_buffer_is_written_in_slices(const HloModule *module, const HloBuffer *buffer);
/* By buffer: a PvaTensor's `chain`. */
guint32 *xla_chain_buffers(const HloModule *module, const HloAssignment *assignment);
/* Whether the instruction that defines it does not describe it: it is an element of a tuple, or a loop stores in it. */
gboolean xla_buffer_needs_context(const HloModule *module, const HloBuffer *buffer);
