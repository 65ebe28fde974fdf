/* A trace as Chrome trace JSON, which Perfetto, speedscope and chrome://tracing open. */
#pragma once

#include "pva/analysis/query.h"

/* Each lane is a process, and each row of its flat view a thread, since a thread's events may not overlap. In a nested
 * trace each lane is a thread. Times are in microseconds; without a clock, a cycle counts as a nanosecond. `b` may be
 * NULL. Blocks, and leaves the stream open. */
gboolean pva_trace_write_chrome(PvaReport *a, PvaReport *b, GOutputStream *stream, GCancellable *cancellable,
                                GError **error);
/* The same, of a question's reports, to a file; see io/output.h. */
gboolean pva_trace_save_chrome(const PvaQuestion *question, GFile *file, GCancellable *cancellable, GError **error);
