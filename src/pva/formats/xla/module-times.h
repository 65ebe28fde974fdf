/* How long each module of a trace ran, without reading any of the modules. The code is in trace/. */
#pragma once

#include "pva/base/basics.h"

typedef struct {
  char *name;
  gint64 id; /* its number in the dump; missing where the trace does not say */
  gint64 nanoseconds;
  gint64 n_runs; /* may be missing */
} XlaModuleTime;

/* An array of XlaModuleTime; empty when the trace cannot be read. The thread's current GCancellable interrupts it. */
GArray *xla_time_modules(const char *path);

/* Whether an event's `program_id` is that of another module than the one with this number. A TPU's ids are hashes, and
 * say nothing of the number. */
static inline gboolean xla_is_other_compilation(gint64 number, gint64 program_id) {
  return number != PVA_MISSING && program_id >= 0 && program_id < 1000000 && program_id != number;
}
