/* A profiler's events as its files hold them, on their way to a trace. Parsers add them. The reader that knows what
 * they mean then gives each an action and a lane, and finishes the trace. Times are in nanoseconds. */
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
  guint32 host;
  guint32 ordinal; /* of the device that it stands for, on its host; PVA_NONE for a process of the host */
  gint64 pid;      /* may be missing */
} PvaLogProcess;

typedef struct {
  const char *name;
  guint32 process;
  gboolean is_summary; /* as its lanes will be */
  gint64 tid;          /* may be missing */
} PvaLogThread;

typedef struct {
  guint32 host;
  guint32 ordinal;
  gboolean goes_first; /* among the report's devices, as those do that ran the open module */
  guint32 index;       /* among those; set by pva_log_number_devices() */
} PvaLogDevice;

/* An allocator hands out memory, or takes it back. Each figure but the first may be missing. */
typedef struct {
  gint64 in_use; /* afterwards */
  gint64 bytes;  /* positive if it is handed out */
  gint64 address;
  gint64 stated_peak;
  gint64 fragmentation; /* a PVA_UNIT_RATIO */
  guint32 ordinal;      /* of the device; PVA_NONE for the host */
  guint32 owner;        /* in the trace's strings: what it is for */
  /* Private: */
  guint32 counter;
  gint64 time;
} PvaLogAllocation;

typedef struct {
  PvaReport *report; /* gets the progress, and in the end the warnings; may be NULL until then */
  PvaTrace *trace;
  GArray *events;    /* PvaLogEvent */
  GPtrArray *hosts;  /* their names: one for each file */
  GArray *processes; /* PvaLogProcess */
  GArray *threads;   /* PvaLogThread */
  GArray *devices;   /* PvaLogDevice */
  guint n_files;
  guint n_unusable;         /* events whose times cannot be */
  gboolean is_pytorch;      /* by the members around a Chrome trace's events */
  gboolean shows_processes; /* as tracks; otherwise a host's threads are all under one */
  /* Private: */
  GArray *allocations;       /* PvaLogAllocation */
  GArray *counter_processes; /* guint32, by counter of the trace */
  PvaKeyMap device_ids;
  PvaKeyMap lane_ids;
  PvaKeyMap counter_ids;
} PvaEventLog;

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
static inline PvaLogProcess *pva_log_process_of(const PvaEventLog *log, guint32 thread) {
  return pva_log_process(log, pva_log_thread(log, thread)->process);
}
static inline PvaLogDevice *pva_log_device(const PvaEventLog *log, guint32 id) {
  return &g_array_index(log->devices, PvaLogDevice, id);
}
static inline const char *pva_log_text(const PvaEventLog *log, guint32 id) {
  return pva_strings_get(log->trace->strings, id);
}
/* The id of a name or of an argument's key; PVA_NONE if no event has it. */
static inline guint32 pva_log_key(const PvaEventLog *log, const char *text) {
  return pva_strings_find(log->trace->strings, text);
}
/* Missing unless the argument is a whole number. */
static inline gint64 pva_log_number(const PvaEventLog *log, const PvaLogEvent *event, guint32 key) {
  if (key == PVA_NONE)
    return PVA_MISSING;
  PvaArgument argument = pva_arguments_find(&log->trace->arguments, event->arguments, key);
  if (argument.type == PVA_VALUE_REAL && ABS(argument.real) < 0x1p53 && argument.real == (double)(gint64)argument.real)
    return (gint64)argument.real;
  return argument.type == PVA_VALUE_INTEGER || argument.type == PVA_VALUE_UNSIGNED ? argument.integer : PVA_MISSING;
}
/* The id of the argument's text; 0, which is "", unless it is one. */
static inline guint32 pva_log_text_id(const PvaEventLog *log, const PvaLogEvent *event, guint32 key) {
  if (key == PVA_NONE)
    return 0;
  PvaArgument argument = pva_arguments_find(&log->trace->arguments, event->arguments, key);
  return argument.type == PVA_VALUE_TEXT ? argument.integer : 0;
}

/* Whether a kernel of this name is one of NVIDIA's or AMD's collectives. */
gboolean pva_log_names_collective(const char *kernel);
void pva_log_warn(PvaEventLog *log, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* To the report, as pva_log_finish() does. */
void pva_pass_on_warnings(const PvaTrace *trace, PvaReport *report);

/* For parsers. A process belongs to the host that was added last. */
guint32 pva_log_add_process(PvaEventLog *log);
guint32 pva_log_add_thread(PvaEventLog *log, guint32 process);
/* A name such as "/device:GPU:0" also says which device it is. */
void pva_log_name_process(PvaEventLog *log, guint32 process, const char *name);
/* The ordinal in such a name, or PVA_NONE. `kind` is set if it has one. */
guint32 pva_parse_device_name(const char *name, PvaDeviceKind *kind);
/* Returns the counter, which is valid until the next is added. */
PvaCounter *pva_log_add_sample(PvaEventLog *log, guint32 process, const char *name, PvaUnit unit, PvaSample sample);
/* `fraction` is of the file that is being read. */
void pva_log_set_progress(PvaEventLog *log, double fraction);
/* Orders the events by start, the longer first, and counts all times from the first. */
void pva_log_sort(PvaEventLog *log);
/* Counts them from a later time instead, before which no event is shown. */
void pva_log_start_at(PvaEventLog *log, gint64 origin);

/* For readers, in this order. A device is an id from the first of these, or PVA_NONE for the host. */
guint32 pva_log_find_device(PvaEventLog *log, guint32 host, guint32 ordinal);
void pva_log_number_devices(PvaEventLog *log);
guint pva_log_find_lane(PvaEventLog *log, guint32 device, guint32 thread);
/* Events come in their order. */
void pva_log_add_allocation(PvaEventLog *log, const PvaLogEvent *event, const char *allocator, PvaLogAllocation change);
/* For pva_log_finish(). */
void pva_log_find_peaks(PvaEventLog *log);
/* The program marked this event as one of its iterations. Events come in their order. */
void pva_log_add_iteration(PvaEventLog *log, guint32 id, guint32 step);
/* Takes the trace, unless that is empty. `steps` has the step of each event; with NULL, that is its index. Events of
 * one host that agree in the argument `flow_key` are joined: that of the host launched those of a device. */
PvaTrace *pva_log_finish(PvaEventLog *log, const guint32 *steps, const char *flow_key, GError **error);
