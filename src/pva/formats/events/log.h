/* A profiler's events as its files hold them, on their way to a trace. A parser adds them and sorts them. The reader
 * that knows what they mean then gives each an action and a lane, and finishes the trace. Times are in nanoseconds. */
#pragma once

#include "pva/model/trace/trace.h"

typedef struct {
  gint64 from;
  gint64 to;
  guint32 name; /* in the trace's strings */
  union {
    guint32 thread;
    guint32 lane; /* once it has been placed; PVA_NONE leaves it out */
  };
  guint32 arguments; /* a row of the trace's */
  guint32 action;
} PvaLogEvent;

typedef struct {
  const char *name; /* "" when not recorded, here and below */
  guint32 device;   /* the number of the device that it stands for; PVA_NONE for a process of the host */
} PvaLogProcess;

typedef struct {
  const char *name;
  guint32 process;
} PvaLogThread;

typedef struct {
  PvaReport *report;
  PvaTrace *trace;
  GArray *events;    /* PvaLogEvent */
  GArray *processes; /* PvaLogProcess */
  GArray *threads;   /* PvaLogThread */
  guint n_unusable;  /* events whose times cannot be */
} PvaEventLog;

/* The report gets the warnings and the progress. */
PvaEventLog *pva_log_new(PvaReport *report);
void pva_log_free(PvaEventLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaEventLog, pva_log_free)

static inline PvaLogEvent *pva_log_event(const PvaEventLog *log, guint32 id) {
  return &g_array_index(log->events, PvaLogEvent, id);
}
static inline PvaLogThread *pva_log_thread(const PvaEventLog *log, guint32 id) {
  return &g_array_index(log->threads, PvaLogThread, id);
}
static inline PvaLogProcess *pva_log_process(const PvaEventLog *log, guint32 id) {
  return &g_array_index(log->processes, PvaLogProcess, id);
}
static inline const char *pva_log_text(const PvaEventLog *log, guint32 id) {
  return pva_strings_get(log->trace->strings, id);
}
static inline PvaArgument pva_log_argument(const PvaEventLog *log, const PvaLogEvent *event, guint32 key) {
  return pva_arguments_find(&log->trace->arguments, event->arguments, key);
}

/* For parsers. Each returns the new id. */
guint32 pva_log_add_process(PvaEventLog *log);
guint32 pva_log_add_thread(PvaEventLog *log, guint32 process);
/* A name such as "/device:GPU:0" also says which device it is. */
void pva_log_name_process(PvaEventLog *log, guint32 process, const char *name);
/* Orders the events by start, the longer first, and counts all times from the first. */
void pva_log_sort(PvaEventLog *log);

/* Takes the trace. `steps` has the step of each event. Events that agree in the argument `flow_key` are joined: that
 * of the host launched those of a device. */
PvaTrace *pva_log_finish(PvaEventLog *log, const guint32 *steps, const char *flow_key);
