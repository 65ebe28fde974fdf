/* An execution, as a tree of tracks. The inner tracks are hosts, processes and devices. A leaf is a lane, whose events
 * say when steps ran, or a counter. Times count from 0, in `unit`.
 *
 * A lane has one of two shapes. Bulk-synchronous, for an IPU: its events are in step order, which is not start order,
 * and a step can have an event on every such lane. Nested, for a thread, a stream or a tile: its events are by start
 * and the longer first, one that lies within another is part of it, and each is a step of its own. */
#pragma once

#include "pva/model/index.h"
#include "pva/model/trace/arguments.h"

/* The first PVA_N_CYCLE_CLASSES are also the classes into which cycles are summed; see pva_step_class(). */
typedef enum {
  PVA_STEP_COMPUTE,
  PVA_STEP_INTERNAL_EXCHANGE,
  PVA_STEP_GLOBAL_EXCHANGE, /* between IPUs or devices */
  PVA_STEP_STREAM_COPY,
  PVA_STEP_STREAM_COPY_BEGIN,
  PVA_STEP_STREAM_COPY_END,
  PVA_STEP_SYNC,
  PVA_STEP_EXTERNAL_SYNC,
  PVA_STEP_SYNC_ANS,
  PVA_STEP_BLOCK, /* holds other steps: a profiled block, a loop, a call */
  PVA_STEP_FLUSH, /* of the profiler's buffer */
  PVA_STEP_BUFFER_OVERFLOW,
  PVA_STEP_HOST,
  PVA_STEP_COMPILER_PHASE,
  PVA_STEP_OTHER,
  PVA_N_STEP_KINDS,
} PvaStepKind;
#define PVA_N_CYCLE_CLASSES (PVA_STEP_SYNC + 1)

typedef struct {
  const char *key;
  const char *title; /* marked with N_() */
  PvaInk ink;
} PvaStepKindInfo;
extern const PvaStepKindInfo pva_step_kinds[PVA_N_STEP_KINDS];

static inline gboolean pva_step_is_sync(PvaStepKind kind) {
  return kind >= PVA_STEP_SYNC && kind <= PVA_STEP_SYNC_ANS;
}
static inline gboolean pva_step_is_copy(PvaStepKind kind) {
  return kind >= PVA_STEP_STREAM_COPY && kind <= PVA_STEP_STREAM_COPY_END;
}
/* Whether a tile that runs it is in use rather than waiting. */
static inline gboolean pva_step_is_work(PvaStepKind kind) {
  return kind <= PVA_STEP_STREAM_COPY;
}
/* The kind, with all syncs as one. */
static inline PvaStepKind pva_step_class(PvaStepKind kind) {
  return pva_step_is_sync(kind) ? PVA_STEP_SYNC : kind;
}

/* What a hardware counter reads once it has overflowed. */
#define PVA_COUNTER_OVERFLOW ((gint64)G_MAXUINT32)

/* What a step does. All executions of a program share one. */
typedef struct {
  guint32 name;       /* in `strings`; a path whose parts `/` divides */
  guint32 program;    /* may be PVA_NONE or unknown to programs.h */
  guint8 kind;        /* PvaStepKind */
  guint8 stream_ends; /* PvaStreamEnds; 0 when not recorded */
  /* For a device's work in a profile, the parts of `name`; 0 where it has none. */
  guint32 label;     /* the event's own name, such as a kernel's */
  guint32 operation; /* the operator or instruction that launched it */
  guint32 scope;
} PvaAction;

/* No time of a trace reaches this: 39 hours in nanoseconds. */
#define PVA_MAX_TIME ((gint64)1 << 47)

/* A step on one lane: from when its first tile starts to when its last ends. Events are most of a trace's memory, so
 * they are packed. Widen a time before multiplying it. */
typedef struct __attribute__((packed, aligned(4))) {
  gint64 from : 48;
  gint64 to : 48;
  guint32 step;
  guint32 tile_cycles; /* see tile-cycles.h; or PVA_NONE */
} PvaEvent;

/* What is known of an array of cycles without reading it. */
typedef struct {
  gint64 longest;
  guint32 n_active; /* tiles that take part; PVA_NONE when not recorded */
  /* How far apart its tiles start, and end, at most. G_MAXUINT32 for further, or when not recorded. */
  guint32 start_spread;
  guint32 end_spread;
} PvaExtent;

/* The end of a stream copy on one IPU. Its first tile to start mostly waits for the others. */
typedef struct {
  guint32 step;
  guint32 start_spread;
} PvaCopyEnd;

typedef struct {
  const char *name;
  guint32 parent; /* an earlier track, or PVA_NONE */
} PvaTrack;

/* The thread of a profile that a lane's events are from. */
typedef struct {
  guint32 process; /* a number that no other process of the trace has */
  const char *process_name;
  gint64 pid; /* as the file states them; may be missing */
  gint64 tid;
} PvaLaneOrigin;

typedef struct {
  const char *name;
  const char *title; /* which also says where it is: "Device 0: Stream 7" */
  guint32 parent;    /* a track, or PVA_NONE */
  gboolean is_nested;
  gboolean is_summary; /* its events repeat or group the work of other lanes, so they count in no sum */
  guint32 device;      /* PVA_NONE for the host */
  guint32 tile;        /* PVA_NONE unless the lane is a single tile's */
  gboolean has_tiles;  /* every event has its cycles per tile */
  GArray *events;      /* PvaEvent */
  GArray *copy_ends;   /* PvaCopyEnd, where the start of each tile is recorded */
  GArray *chunks;      /* private: the bounds of runs of events */
  PvaLaneOrigin origin;
} PvaLane;

/* A counter keeps a value until its next sample. */
typedef struct {
  gint64 time;
  double value;
} PvaSample;

typedef struct {
  const char *name;
  guint32 parent;  /* a track, or PVA_NONE */
  PvaUnit unit;    /* bytes for what an allocator has in use, and otherwise a count */
  guint32 device;  /* the number of an allocator's; otherwise PVA_NONE */
  double peak;     /* an allocator's can date from before the trace */
  GArray *samples; /* PvaSample, by time */
  /* Of an allocator: */
  PvaSample highest;    /* during the trace */
  gint64 fragmentation; /* then, as a PVA_UNIT_RATIO; may be missing */
} PvaCounter;

/* What one allocator held for one owner when it had most in use. */
typedef struct {
  guint32 counter;
  guint32 owner; /* in the trace's strings */
  gint64 bytes;
  gint64 count;
} PvaAllocations;

/* One step set off another, as a launch does its kernel. */
typedef struct {
  guint32 from;
  guint32 to;
} PvaStepFlow;

/* A round of the program's main loop, such as a training step, that it marked on the host. */
typedef struct {
  gint64 from;
  gint64 to;
  guint32 step; /* of the mark */
} PvaIteration;

typedef struct PvaRunSpan {
  guint32 id; /* as in the overview's runs, which need not list it */
  const char *name;
  gint64 from; /* with the wait in which the device is told what to run */
  gint64 to;
  gint64 start;             /* of its program */
  PvaRange steps;           /* of its program */
  guint32 program;          /* any number that the runs of one program share */
  const char *program_name; /* NULL when not recorded */
  gint64 compute;           /* how much it computes, in a unit that the report's runs share */
  gint64 device_time;       /* where its devices need not start together, that of the slowest; otherwise 0 */
} PvaRunSpan;

/* Appends a run unless its times cannot be, and keeps its names in `strings`. One without a name is numbered. */
void pva_runs_append(GArray *runs, PvaStrings *strings, PvaRunSpan run);

/* The outcome of comparing what a report states with what its other tables imply. */
typedef struct {
  gint64 n_compared; /* 0 when the report states nothing of the kind */
  gint64 n_mismatches;
  char first_mismatch[256];
} PvaTraceCheck;

/* Counts one comparison; the arguments name the value. */
void pva_trace_check(PvaTraceCheck *check, gint64 stated, gint64 rebuilt, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* What stays in the file. Any function may be NULL. */
typedef struct {
  gboolean (*read_tile_cycles)(PvaReport *report, guint32 id, gint64 *cycles, GError **error);
  /* Adds to `counts` how often each program ran, those that hold others included. A NULL run is the whole trace. */
  gboolean (*count_programs)(PvaReport *report, const PvaRunSpan *run, gint64 *counts, guint32 n_programs,
                             GError **error);
  gboolean (*check_timelines)(PvaReport *report, PvaTraceCheck *check, GCancellable *cancellable, GError **error);
} PvaTraceSource;

typedef struct PvaTrace {
  PvaUnit unit;
  gint64 duration;
  const char *note;      /* a remark on the whole trace, in `strings`; may be NULL */
  GArray *warnings;      /* guint32, in `strings`: what its reader found wrong with the events */
  GArray *actions;       /* PvaAction; action 0 is a step that is not described */
  GArray *steps;         /* guint32: the action of each */
  GArray *tracks;        /* PvaTrack */
  GArray *lanes;         /* PvaLane, by device and tile, and the host's last */
  GArray *counters;      /* PvaCounter */
  GArray *flows;         /* PvaStepFlow */
  GArray *runs;          /* PvaRunSpan, by start */
  GArray *held_at_peaks; /* PvaAllocations, the largest first */
  GArray *iterations;    /* PvaIteration, one after another */
  GArray *extents;       /* PvaExtent, by `tile_cycles` */
  GArray *argument_rows; /* guint32, by step; empty where no step has arguments */
  PvaArguments arguments;
  PvaStrings *strings;
  /* What a profiler says of the devices: */
  GArray *device_numbers; /* guint32, by a lane's `device`; empty where that is the number */
  PvaDeviceKind device_kind;
  const char *device_name; /* may be NULL */
  gint64 device_bytes;     /* may be missing */
  guint32 n_ranks;         /* that it holds, of a job that has `n_job_ranks`; both 0 when not recorded */
  guint32 n_job_ranks;
  gboolean is_of_xla;
  PvaTraceSource source;
  gint64 stated_tile_cycles[PVA_N_CYCLE_CLASSES]; /* the report's own totals; may be missing */
  /* Set by pva_trace_finish(): */
  guint kinds;        /* a bit for each PvaStepKind that occurs */
  gboolean has_tiles; /* some lane has */
  gsize n_events;
  PvaKeyMap action_ids; /* private */
  PvaKeyMap track_ids;  /* private */
} PvaTrace;

extern const PvaPart pva_trace_part;
const PvaTrace *pva_report_trace(PvaReport *report, GError **error);

static inline const PvaLane *pva_trace_lane(const PvaTrace *trace, guint lane) {
  return &g_array_index(trace->lanes, PvaLane, lane);
}
static inline const PvaTrack *pva_trace_track(const PvaTrace *trace, guint32 track) {
  return &g_array_index(trace->tracks, PvaTrack, track);
}
static inline const PvaCounter *pva_trace_counter(const PvaTrace *trace, guint counter) {
  return &g_array_index(trace->counters, PvaCounter, counter);
}
/* What the user knows the device of a lane by. */
static inline guint32 pva_trace_device_number(const PvaTrace *trace, guint32 device) {
  return device < trace->device_numbers->len ? g_array_index(trace->device_numbers, guint32, device) : device;
}
static inline const PvaEvent *pva_lane_event(const PvaLane *lane, guint32 index) {
  return &g_array_index(lane->events, PvaEvent, index);
}
static inline const PvaAction *pva_trace_action(const PvaTrace *trace, guint32 action) {
  return &g_array_index(trace->actions, PvaAction, action);
}
static inline const PvaAction *pva_step_action(const PvaTrace *trace, guint32 step) {
  return pva_trace_action(trace, g_array_index(trace->steps, guint32, step));
}
static inline guint32 pva_event_action_id(const PvaTrace *trace, const PvaEvent *event) {
  return g_array_index(trace->steps, guint32, event->step);
}
static inline const PvaAction *pva_event_action(const PvaTrace *trace, const PvaEvent *event) {
  return pva_trace_action(trace, pva_event_action_id(trace, event));
}
static inline guint32 pva_step_argument_row(const PvaTrace *trace, guint32 step) {
  return step < trace->argument_rows->len ? g_array_index(trace->argument_rows, guint32, step) : 0;
}
static inline const char *pva_action_name(const PvaTrace *trace, const PvaAction *action) {
  return pva_strings_get(trace->strings, action->name);
}
/* The time of its slowest tile, or its length where tiles are not recorded. */
static inline gint64 pva_event_time(const PvaTrace *trace, const PvaEvent *event) {
  return event->tile_cycles == PVA_NONE ? event->to - event->from
                                        : g_array_index(trace->extents, PvaExtent, event->tile_cycles).longest;
}
/* How many tiles take part, or PVA_NONE. */
static inline guint32 pva_event_n_tiles(const PvaTrace *trace, const PvaEvent *event) {
  return event->tile_cycles == PVA_NONE ? PVA_NONE
                                        : g_array_index(trace->extents, PvaExtent, event->tile_cycles).n_active;
}
static inline gboolean pva_event_overflowed(const PvaTrace *trace, const PvaEvent *event) {
  return trace->unit == PVA_UNIT_CYCLES && pva_event_time(trace, event) == PVA_COUNTER_OVERFLOW;
}
PvaInk pva_action_ink(const PvaAction *action);
/* What steps of this ink are called, translated. */
const char *pva_ink_title(PvaInk ink);

/* The first event at or after `index` that has time between `from` and `to`, or PVA_NONE. */
guint32 pva_lane_next_between(const PvaLane *lane, guint32 index, gint64 from, gint64 to);
/* On a bulk-synchronous lane: the number of events that come before `step`. */
guint32 pva_lane_count_before(const PvaLane *lane, guint32 step);
/* The lane's event for a step, or PVA_NONE. */
guint32 pva_trace_find_event(const PvaTrace *trace, guint lane, guint32 step);

/* For readers: add actions, tracks, lanes, events and runs in any order, then finish. */
PvaTrace *pva_trace_new(PvaUnit unit);
/* Equal actions get equal ids. One without a name is called after its kind. */
guint32 pva_trace_add_action(PvaTrace *trace, PvaStepKind kind, const char *name, guint32 program, guint stream_ends);
/* The texts may be NULL. */
void pva_trace_name_parts(PvaTrace *trace, guint32 id, const char *label, const char *operation, const char *scope);
/* Equal names under one parent are one track. */
guint32 pva_trace_add_track(PvaTrace *trace, guint32 parent, const char *name);
/* Reads `name`, `parent`, `is_nested`, `is_summary`, `device` and `tile`. */
guint pva_trace_add_lane(PvaTrace *trace, PvaLane lane);
void pva_trace_add_counter(PvaTrace *trace, const char *name, PvaUnit unit);
/* Adds a new step and its event. This and the next return FALSE, adding nothing, for times that cannot be. */
gboolean pva_trace_add_nested(PvaTrace *trace, guint lane, guint32 action, gint64 from, gint64 to);
/* The step must have been set, and `tile_cycles`, unless PVA_NONE, must be in `extents`. */
gboolean pva_trace_add_event(PvaTrace *trace, guint lane, guint32 step, gint64 from, gint64 to, guint32 tile_cycles);
void pva_trace_set_step(PvaTrace *trace, guint32 step, guint32 action);
/* Drops the empty lanes, and orders the others, their events and the counters' samples. */
void pva_trace_finish(PvaTrace *trace);
/* For a PvaIndexedPart. A loaded trace has no `source` yet. */
gpointer pva_trace_serialize(PvaIndex *index, PvaReport *report, gpointer part);
/* For the index of what is derived from it: tells it from a trace of the same files that a read error left poorer. */
PvaText pva_trace_variant(const PvaTrace *trace);
void pva_trace_free(PvaTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaTrace, pva_trace_free)
