/* A capture of XLA's profiler, which is read once for both the times of its modules and the trace. Safe from any
 * thread. The thread's current GCancellable interrupts the reading. */
#pragma once

#include "pva/formats/events/log.h"
#include "pva/formats/xla/hlo/module.h"

typedef struct {
  const char *name;
  gint64 id;          /* the bits of its `program_id`; missing where the trace does not say */
  gint64 nanoseconds; /* of all its runs */
  gint64 n_runs;
} XlaModuleTime;

typedef struct XlaCapture {
  GPtrArray *files; /* see events/capture.h */
  /* Private: */
  GMutex lock;
  PvaEventLog *log;
  gboolean was_taken; /* so the log is not worth keeping */
  GArray *times;
  PvaStrings *names;
} XlaCapture;

/* Of a file and those that belong with it. It reads none. */
XlaCapture *xla_capture_open(const char *path, GError **error);
XlaCapture *xla_capture_ref(XlaCapture *capture);
void xla_capture_unref(XlaCapture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(XlaCapture, xla_capture_unref)

/* XlaModuleTime, which belong to the capture; NULL when it cannot be read. */
const GArray *xla_capture_times(XlaCapture *capture);
/* The events, which the caller then owns. */
PvaEventLog *xla_capture_take_log(XlaCapture *capture, PvaReport *report, GError **error);

/* The open module, whose instructions the trace's operations are matched to. */
typedef struct {
  const HloModule *module;
  const PvaGraph *graph;
  gint64 program_id;      /* may be missing */
  guint n_namesakes;      /* the modules of its name, itself included */
  gboolean must_have_run; /* a trace without it then counts as none */
} XlaJoin;

/* Takes what it needs from the log. The runs are the open module's, or with NULL for `join` those of all modules. */
PvaTrace *xla_build_trace(PvaEventLog *log, const XlaJoin *join, GError **error);

/* Whether a trace's `program_id` rules out the module with this id. A TPU's ids are hashes, which say nothing of a
 * module's number in a dump. */
static inline gboolean xla_is_other_compilation(gint64 id, gint64 program_id) {
  return id != PVA_MISSING && program_id != PVA_MISSING && id != program_id &&
         ((guint64)id < 1000000) == ((guint64)program_id < 1000000);
}
