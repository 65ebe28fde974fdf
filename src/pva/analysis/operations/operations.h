/* What each operation of one debug layer costs. Every program and every variable counts for exactly one operation, or
 * else for the rest, so that the figures add up to the report's.
 *
 * Where the calls of a layer nest, the outermost is the operation; but every node of the report's own graph is one. */
#pragma once

#include "pva/analysis/program/workload.h"
#include "pva/base/align.h"
#include "pva/model/debug/debug.h"

/* A layer that every report with programs has, even without debug information: the steps, by the stems of their names.
 */
#define PVA_STEPS_LAYER "steps"

/* Missing where the report does not record the figure at all; 0 where the operation has none of it. */
typedef struct {
  gint64 code_bytes;   /* control and exchange code; all vertex code, being shared, is with the rest */
  gint64 estimated;    /* cycles, in one pass through the program; see PvaProgramCost */
  gint64 time;         /* measured, over the whole trace, in the target's time unit */
  gint64 flops;        /* in one pass through the program */
  gint64 memory_bytes; /* of the variables that it made, on all tiles; on one device, where those have no tiles */
  gint64 n_steps;
  gint64 bytes_accessed; /* in one pass through the program */
  /* Some of these are not known. Where the rest add up to 0, the figure is missing. */
  gboolean lacks_flops, lacks_bytes_accessed;
} PvaOperationCost;

#define PVA_UNKNOWN_COST                                                                                               \
  { PVA_MISSING, PVA_MISSING, PVA_MISSING, PVA_MISSING, PVA_MISSING, PVA_MISSING, PVA_MISSING }

void pva_operation_cost_add(PvaOperationCost *sum, const PvaOperationCost *more);

/* Sums over the events of an operation that is known from a profile alone. Times are in nanoseconds. */
typedef struct {
  gint64 executions;
  gint64 self;
  gint64 total; /* with the events within them */
  gint64 longest;
  guint32 longest_step;
  gint64 rated; /* the time of those that state their FLOPs or bytes, and then what they state */
  double flops;
  double bytes;
} PvaEventSums;

typedef struct {
  guint32 context; /* 0 in PVA_STEPS_LAYER, and for the rest */
  guint32 program; /* its first program, or PVA_NONE */
  const char *name;
  const char *type;       /* may be NULL */
  const char *scope;      /* "layer_0/attention", or "" */
  guint64 key;            /* alike in two reports although counters have shifted; not unique */
  guint64 undirected_key; /* the same without forward or backward, which recomputation changes */
  PvaOperationCost cost;
  /* In the layers of a profile's events; otherwise 0: */
  PvaEventSums events;
  const char *source;
  const char *launch; /* the grid and block of a kernel's longest execution */
} PvaOperation;

typedef struct {
  const char *layer;
  guint32 n_operations;
  PvaOperation *operations; /* and at index `n_operations` the rest: what belongs to no operation */
  PvaOperationCost total;
  guint32 n_programs;
  guint32 *of_program; /* the index of each program's operation, or of the rest */
  guint32
      *of_action;    /* in the layers of a profile's events, the same for the trace's actions, or PVA_NONE; else NULL */
  guint n_overflows; /* executions that the times leave out */
  gboolean lacks_set_estimates; /* see PvaCosts */
  const PvaWorkload *workload;  /* may be NULL */
  const PvaDebug *debug;
  GHashTable *by_context;
  PvaStrings *strings;
} PvaOperations;

/* The names of the layers that have operations, the one closest to the user's model first. Blocks. */
GStrv pva_operation_layers(PvaReport *report);
/* "PopLibs" for "poplibs"; an unknown name as it is. */
const char *pva_layer_title(const char *layer);

/* A NULL `layer` is the first; its title will do as well as its name. The result belongs to the report. Blocks. */
const PvaOperations *pva_report_operations(PvaReport *report, const char *layer, GError **error);
/* A reference: with NULL `tiles` to the report's own; otherwise to figures for those tiles. The operations are the
 * same. It must not outlive the report. */
PvaOperations *pva_operations_for(PvaReport *report, const char *layer, const PvaIdSet *tiles, GError **error);
void pva_operations_unref(PvaOperations *operations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaOperations, pva_operations_unref)

/* The index of the operation that a context is, or lies below; else that of the rest. */
guint32 pva_operations_index(const PvaOperations *operations, guint32 context);
/* The same as an operation; NULL for the rest, or when `operations` is NULL. */
const PvaOperation *pva_operations_find(const PvaOperations *operations, guint32 context);
/* A PVA_LINK_CONTEXT, or for an operation without a context a PVA_LINK_PROGRAM or a PVA_LINK_TRACE_STEP. */
PvaLink pva_operation_link(const PvaOperation *operation);

/* A PvaPair of indices for every operation of both, without the rest: those of `a` in order, then those only in `b`. */
GArray *pva_operations_match(const PvaOperations *a, const PvaOperations *b);
