/* A trace set out in rows: on each lane, blocks that overlap in time are on separate rows. A block is an event, or a
 * group of them. Built on any thread, then immutable and reference counted. */
#pragma once

#include "pva/analysis/trace/groups.h"
#include "pva/analysis/trace/selection.h"

/* Beside PVA_TRACE_OF_COMPILER in a query's flags. Without groups; on a nested lane, only the innermost steps. */
#define PVA_TRACE_FLAT (1U << 1)
/* Leaves out the steps whose names do not hold the query's `text`. */
#define PVA_TRACE_ONLY_MATCHES (1U << 2)

#define PVA_MAX_ROWS 256
/* Set in the id of a block that is a group; the rest of an id is the index of the group or the event. */
#define PVA_BLOCK_GROUP (1U << 31)

/* A block in its row. It repeats what painting needs, since fetching that from the events would miss the processor's
 * cache at every pixel. */
typedef struct {
  gint64 from : 56;
  guint64 shade : 8; /* see pieces.h */
  guint32 length;    /* up to G_MAXUINT32 */
  guint32 id;
} PvaPlaced;

typedef struct {
  GArray *blocks;  /* PvaPlaced, by time */
  GArray *summary; /* private; see pieces.h */
} PvaBlockRow;

typedef struct {
  const PvaTrace *trace;
  const PvaLane *lane;
  GArray *groups;   /* PvaGroup, shown or not; NULL when steps are not grouped */
  guint32 *parents; /* the group of each event; likewise */
  GArray *rows;     /* PvaBlockRow */
} PvaLaneLayout;

typedef struct {
  PvaReport *report;
  const PvaTrace *trace;
  guint flags;
  guint inks;                 /* a bit for each PvaInk that the trace's steps have, shown or not */
  gsize n_left_out;           /* steps that would need more than PVA_MAX_ROWS */
  const PvaLaneLayout *lanes; /* as the trace's */
  struct PvaArrangement *own; /* private: holds the lanes, unless the report does */
} PvaTraceLayout;

/* A block of a layout. A `lane` of PVA_NONE is no block. */
typedef struct {
  guint32 lane;
  guint32 id;
} PvaBlock;
#define PVA_NO_BLOCK ((PvaBlock){PVA_NONE, PVA_NONE})

/* The rows of the flame graph with every step shown, which the layouts of such a query share. */
extern const PvaPart pva_plain_layout_part;

/* Reads `flags`, `text`, and `mode`, which has a bit for each PvaInk that is hidden. */
PvaTraceLayout *pva_trace_layout_new(PvaReport *report, const PvaQuery *query, GCancellable *cancellable,
                                     GError **error);
PvaTraceLayout *pva_trace_layout_ref(const PvaTraceLayout *layout);
void pva_trace_layout_unref(PvaTraceLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaTraceLayout, pva_trace_layout_unref)

static inline const PvaBlockRow *pva_layout_row(const PvaLaneLayout *lane, guint row) {
  return &g_array_index(lane->rows, PvaBlockRow, row);
}
static inline const PvaPlaced *pva_row_placed(const PvaBlockRow *row, guint32 position) {
  return &g_array_index(row->blocks, PvaPlaced, position);
}
static inline guint32 pva_row_block(const PvaBlockRow *row, guint32 position) {
  return pva_row_placed(row, position)->id;
}
/* NULL for an event. */
static inline PvaGroup *pva_block_group(const PvaLaneLayout *lane, guint32 id) {
  return id & PVA_BLOCK_GROUP && lane->groups ? &g_array_index(lane->groups, PvaGroup, id & ~PVA_BLOCK_GROUP) : NULL;
}
/* The event; of a group, its longest. */
static inline const PvaEvent *pva_block_event(const PvaLaneLayout *lane, guint32 id) {
  const PvaGroup *group = pva_block_group(lane, id);
  return pva_lane_event(lane->lane, group ? group->longest : id);
}
/* Where it is drawn. */
static inline gint64 pva_block_from(const PvaLaneLayout *lane, guint32 id) {
  const PvaGroup *group = pva_block_group(lane, id);
  return group ? group->shown_from : pva_lane_event(lane->lane, id)->from;
}
static inline gint64 pva_block_to(const PvaLaneLayout *lane, guint32 id) {
  const PvaGroup *group = pva_block_group(lane, id);
  return group ? group->to : pva_lane_event(lane->lane, id)->to;
}
static inline gint64 pva_placed_to(const PvaLaneLayout *lane, const PvaPlaced *placed) {
  return placed->length < G_MAXUINT32 ? (gint64)placed->from + placed->length : pva_block_to(lane, placed->id);
}
