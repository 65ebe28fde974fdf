/* The blocks of a layout as things to name, find and move between. */
#pragma once

#include "pva/analysis/trace/layout.h"

/* Its whole name, and what is left of it below its group. */
char *pva_block_name(const PvaLaneLayout *lane, guint32 id);
char *pva_block_label(const PvaLaneLayout *lane, guint32 id);
/* The events that it stands for. */
PvaRange pva_block_events(const PvaLaneLayout *lane, guint32 id);
/* A group's is that of its longest step. */
PvaLink pva_block_link(const PvaTraceLayout *layout, PvaBlock block);
/* Sets the fields of a query that details.h reads. The caller clears it. */
void pva_block_query(const PvaTraceLayout *layout, PvaBlock block, PvaQuery *query);

/* The row that shows a block, or PVA_NONE. `position` may be NULL. */
guint pva_block_find(const PvaLaneLayout *lane, guint32 id, guint32 *position);
/* The block `dx` further along its row, or the nearest one `dy` rows down, going on through `lanes` (see
 * pva_trace_order_lanes()); the block itself where there is none. */
PvaBlock pva_block_neighbour(const PvaTraceLayout *layout, const GArray *lanes, PvaBlock block, int dx, int dy);

/* The nearest to a time in the topmost row of `lanes`, or PVA_NO_BLOCK. */
PvaBlock pva_block_near(const PvaTraceLayout *layout, const GArray *lanes, gint64 time);

/* The indices, as guint, of the lanes in a query's `devices` and `lane_name`, in its `ipu_order`. The host's come last.
 */
GArray *pva_trace_order_lanes(PvaReport *report, const PvaTrace *trace, const PvaQuery *query);
/* The same work in another report: of the steps whose names differ only in their counters, the one that has as many
 * before it, on the same IPU if any runs there. PVA_NO_BLOCK if there is none. Takes time in proportion to both. */
PvaBlock pva_block_counterpart(const PvaTraceLayout *layout, PvaBlock block, const PvaTraceLayout *other);
/* The event of a PVA_LINK_TRACE_STEP: on the lane of its tile, or else where it takes longest; or PVA_NO_BLOCK. */
PvaBlock pva_trace_locate(PvaReport *report, const PvaTrace *trace, PvaLink link);
/* The longest step that does work, or else the longest of all. */
PvaBlock pva_trace_longest_work(const PvaTrace *trace);
