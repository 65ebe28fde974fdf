/* What the files of this folder share while they turn XLA's events into a trace. */
#pragma once

#include "pva/formats/events/log.h"
#include "pva/formats/xla/reader.h"

/* What all the like events of one device stand for. */
typedef struct {
  guint32 name;        /* in the trace's strings; an operation's is its instruction's */
  guint32 module;      /* likewise; 0 unless it is an operation */
  guint32 device;      /* its ordinal; PVA_NONE for the host */
  guint32 instruction; /* of the open module, or PVA_NONE */
} XlaOperation;

typedef struct {
  const XlaDump *dump;
  const PvaGraph *graph;
  PvaEventLog *log;   /* until the lanes are made, an event's `action` is its index in `operations` */
  GArray *operations; /* XlaOperation */
  GArray *devices;    /* guint32: the ordinals of those that ran the module, ascending */
  gint64 *launched;   /* by event: where it ended as recorded, before an "end:" event made it longer */
} XlaExecution;

static inline const XlaOperation *xla_operation(const XlaExecution *execution, const PvaLogEvent *event) {
  return &g_array_index(execution->operations, XlaOperation, event->action);
}

/* Missing unless the argument is an integer. */
gint64 xla_event_number(const PvaEventLog *log, const PvaLogEvent *event, guint32 key);
/* By event: whether it has the open module's name, but its id or some operation of its run is not that module's. */
guint8 *xla_find_other_compilations(const XlaExecution *execution, guint32 module_key, guint32 operation_key);

/* The stages, in their order. */
void xla_find_operations(XlaExecution *execution);
void xla_pair_ends(XlaExecution *execution);
/* Adds the module's runs to the trace. Returns each event's step. */
guint32 *xla_add_runs(const XlaExecution *execution);
/* Gives each event its lane and its action. */
void xla_place_events(const XlaExecution *execution);
