/* The groups of a flame graph: steps that follow one another on a bulk-synchronous lane, and whose names
 * start with the same path. Internal syncs between them belong to the group, and a SyncAns to none. An external sync
 * ends every group, so that none is drawn across a wait for another IPU. The phases of a stream copy are a group too.
 */
#pragma once

#include "pva/model/trace/trace.h"

/* The `length` of a stream copy's group. No path is that short. */
#define PVA_GROUP_OF_COPY 1

typedef struct {
  gint64 from;
  gint64 to;
  gint64 shown_from; /* later than `from` where the group before it in its row is still running */
  guint32 first;     /* events */
  guint32 last;
  guint32 longest;
  guint32 parent; /* a group, or PVA_NONE */
  guint32 length; /* of the path that its names share, in bytes, with the closing slash */
} PvaGroup;

/* Returns an array of PvaGroup, and sets `parents` to the innermost group of each event, or PVA_NONE. */
GArray *pva_lane_groups(const PvaTrace *trace, const PvaLane *lane, guint32 *parents);
/* The time of a group in which one of its steps goes on, and not a sync, a wait for the host or nothing. */
gint64 pva_group_work(const PvaTrace *trace, const PvaLane *lane, PvaRange events);
/* The group's path, from byte `offset` on. */
char *pva_group_name(const PvaTrace *trace, const PvaLane *lane, const PvaGroup *group, guint32 offset);
