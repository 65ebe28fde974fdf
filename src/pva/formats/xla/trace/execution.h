/* What the files of this folder share while they turn XLA's events into a trace. Until the events are placed, the log
 * stays fit to be interpreted again, with another module or with none. */
#pragma once

#include "pva/formats/xla/trace/capture.h"

typedef enum {
  XLA_ROLE_HOST,
  XLA_ROLE_END,     /* the "end:" event of an operation on the CPU */
  XLA_ROLE_SUMMARY, /* on a device's line that repeats or groups its work */
  XLA_ROLE_RUN,     /* such an event that spans a run of a module */
  XLA_ROLE_WORK,
} XlaRole;

/* What all the like events of one device stand for. Texts are ids in the trace's strings. */
typedef struct {
  XlaRole role;
  guint32 name;   /* of an operation, its instruction's; of an end, its operation's */
  guint32 kernel; /* the event's own name */
  guint32 module; /* in `modules`, or PVA_NONE */
  guint32 device; /* in the log; PVA_NONE for the host */
  guint32 scope;  /* as the event states it */
  PvaStepKind kind;
  guint32 instruction; /* of the open module, or PVA_NONE */
} XlaOperation;

typedef struct {
  guint32 name;
  gint64 id;        /* may be missing */
  gboolean is_open; /* as far as its name and its id say */
} XlaTracedModule;

typedef struct {
  guint32 module;
  guint32 device; /* until the runs of devices are merged; PVA_NONE for all */
  gint64 from;
  gint64 to;
  gint64 time; /* on the device that takes longest */
  guint32 n_events;
  gboolean is_listed; /* among the trace's runs; set by xla_choose_runs() */
} XlaRun;

/* Start with the first two. */
typedef struct {
  PvaEventLog *log;    /* an event's `action` is its index in `operations` */
  const XlaJoin *join; /* NULL without an open module */
  GArray *operations;  /* XlaOperation */
  GArray *modules;     /* XlaTracedModule */
  gint64 *ends;        /* by event: when it really ended; missing for an "end:" event that has been used */
  GArray *runs;        /* XlaRun, by start */
  guint32 *run_ids;    /* by event; PVA_NONE outside any */
  gboolean has_guessed_ends;
} XlaExecution;

void xla_execution_clear(XlaExecution *execution);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(XlaExecution, xla_execution_clear)

static inline XlaOperation *xla_operation(const XlaExecution *execution, guint32 event) {
  return &g_array_index(execution->operations, XlaOperation, pva_log_event(execution->log, event)->action);
}
static inline XlaTracedModule *xla_traced_module(const XlaExecution *execution, guint32 id) {
  return &g_array_index(execution->modules, XlaTracedModule, id);
}
static inline XlaRun *xla_run(const XlaExecution *execution, guint32 id) {
  return &g_array_index(execution->runs, XlaRun, id);
}
static inline gboolean xla_is_in_listed_run(const XlaExecution *execution, guint32 event) {
  return execution->run_ids[event] != PVA_NONE && xla_run(execution, execution->run_ids[event])->is_listed;
}

/* The stages, in their order. The second is only for an open module. */
void xla_find_operations(XlaExecution *execution);
void xla_find_instructions(XlaExecution *execution);
void xla_find_ends(XlaExecution *execution);
void xla_find_runs(XlaExecution *execution);
void xla_merge_runs(XlaExecution *execution); /* which the last calls */
/* Lists the runs of the open module, or without one all. Returns how many. */
guint xla_choose_runs(XlaExecution *execution);
/* Gives each event its end, its lane and its action. */
void xla_place_events(const XlaExecution *execution);

/* An instruction's or a kernel's name as XLA would write it for a kernel. */
char *xla_kernel_name(const char *name);
