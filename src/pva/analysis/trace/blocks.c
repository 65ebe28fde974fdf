#include "pva/analysis/trace/blocks.h"

#include "pva/analysis/trace/pieces.h"
#include "pva/model/debug/debug.h"
#include "pva/model/programs.h"

char *pva_block_name(const PvaLaneLayout *lane, guint32 id) {
  const PvaGroup *group = pva_block_group(lane, id);
  return group ? pva_group_name(lane->trace, lane->lane, group, 0)
               : g_strdup(pva_action_name(lane->trace, pva_event_action(lane->trace, pva_block_event(lane, id))));
}

char *pva_block_label(const PvaLaneLayout *lane, guint32 id) {
  const PvaGroup *group = pva_block_group(lane, id);
  guint32 parent = group ? group->parent : lane->parents ? lane->parents[id] : PVA_NONE;
  guint32 offset = parent == PVA_NONE ? 0 : g_array_index(lane->groups, PvaGroup, parent).length;
  if (group)
    return pva_group_name(lane->trace, lane->lane, group, offset);
  const PvaAction *action = pva_event_action(lane->trace, pva_block_event(lane, id));
  if (offset == PVA_GROUP_OF_COPY && pva_step_is_copy(action->kind))
    return g_strdup(action->kind == PVA_STEP_STREAM_COPY_BEGIN ? _("Begin")
                    : action->kind == PVA_STEP_STREAM_COPY     ? _("Copy")
                                                               : _("End"));
  return g_strndup(pva_action_name(lane->trace, action) + (pva_step_is_sync(action->kind) ? 0 : offset), 1024);
}

PvaRange pva_block_events(const PvaLaneLayout *lane, guint32 id) {
  const PvaGroup *group = pva_block_group(lane, id);
  return group ? (PvaRange){group->first, group->last + 1} : (PvaRange){id, id + 1};
}

PvaLink pva_block_link(const PvaTraceLayout *layout, PvaBlock block) {
  const PvaLaneLayout *lane = &layout->lanes[block.lane];
  return pva_event_link(lane->lane, pva_block_event(lane, block.id), pva_report_target(layout->report)->tiles_per_ipu);
}

void pva_block_query(const PvaTraceLayout *layout, PvaBlock block, PvaQuery *query) {
  const PvaLaneLayout *lane = &layout->lanes[block.lane];
  const PvaGroup *group = pva_block_group(lane, block.id);
  *query = (PvaQuery){.subject = pva_block_link(layout, block), .flags = layout->flags & PVA_TRACE_OF_COMPILER};
  if (!group)
    return;
  query->ids = pva_id_set_new(
      &(PvaRange){pva_lane_event(lane->lane, group->first)->step, pva_lane_event(lane->lane, group->last)->step + 1},
      1);
  query->text = pva_block_name(lane, block.id);
}

guint pva_block_find(const PvaLaneLayout *lane, guint32 id, guint32 *position) {
  gint64 from = pva_block_from(lane, id);
  for (guint index = 0; index < lane->rows->len; index++) {
    const PvaBlockRow *row = pva_layout_row(lane, index);
    for (guint32 i = pva_row_seek(lane, row, 0, from);
         i < row->blocks->len && pva_block_from(lane, pva_row_block(row, i)) == from; i++) {
      if (pva_row_block(row, i) != id)
        continue;
      if (position)
        *position = i;
      return index;
    }
  }
  return PVA_NONE;
}

/* The row must have blocks. */
static guint32 nearest_block(const PvaLaneLayout *lane, const PvaBlockRow *row, gint64 time) {
  guint32 after = pva_row_seek(lane, row, 0, time);
  if (after == row->blocks->len || (after > 0 && time - pva_block_to(lane, pva_row_block(row, after - 1)) <
                                                     pva_block_from(lane, pva_row_block(row, after)) - time))
    after--;
  return pva_row_block(row, after);
}

PvaBlock pva_block_neighbour(const PvaTraceLayout *layout, const GArray *lanes, PvaBlock block, int dx, int dy) {
  const PvaLaneLayout *lane = &layout->lanes[block.lane];
  guint32 position = 0;
  gint64 row = pva_block_find(lane, block.id, &position);
  if (row != PVA_NONE && dy == 0) {
    const PvaBlockRow *blocks = pva_layout_row(lane, row);
    return (PvaBlock){block.lane, pva_row_block(blocks, CLAMP((gint64)position + dx, 0, blocks->blocks->len - 1))};
  }
  gint64 middle = (pva_block_from(lane, block.id) + pva_block_to(lane, block.id)) / 2;
  gint64 place = 0;
  while (place < lanes->len && g_array_index(lanes, guint, place) != block.lane)
    place++;
  int direction = dy < 0 && row != PVA_NONE ? -1 : 1;
  row = row == PVA_NONE ? 0 : row + direction;
  for (; place >= 0 && place<lanes->len; place += direction, row = direction> 0 ? 0 : PVA_MAX_ROWS) {
    guint index = g_array_index(lanes, guint, place);
    lane = &layout->lanes[index];
    row = direction > 0 ? row : MIN(row, (gint64)lane->rows->len - 1);
    for (; row >= 0 && row < lane->rows->len; row += direction)
      if (pva_layout_row(lane, row)->blocks->len > 0)
        return (PvaBlock){index, nearest_block(lane, pva_layout_row(lane, row), middle)};
  }
  return block;
}

typedef struct {
  const PvaTrace *trace;
  const guint32 *ranks; /* by IPU */
  guint32 n_ipus;
} Ranking;

static guint32 rank_of(const Ranking *ranking, gconstpointer lane) {
  guint32 ipu = pva_trace_lane(ranking->trace, *(const guint *)lane)->ipu;
  return ipu < ranking->n_ipus ? ranking->ranks[ipu] : ipu;
}

static int by_rank(gconstpointer a, gconstpointer b, gpointer ranking) {
  return PVA_COMPARE(rank_of(ranking, a), rank_of(ranking, b));
}

GArray *pva_trace_order_lanes(PvaReport *report, const PvaTrace *trace, const PvaQuery *query) {
  const PvaTarget *target = pva_report_target(report);
  GArray *lanes = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint i = 0; i < trace->lanes->len; i++)
    if (!query->ipus || query->flags & PVA_TRACE_OF_COMPILER ||
        pva_id_set_contains(query->ipus, pva_trace_lane(trace, i)->ipu))
      g_array_append_val(lanes, i);
  g_autofree guint32 *order = pva_target_parse_ipu_order(target, query->ipu_order, NULL);
  g_autofree guint32 *ranks = g_new0(guint32, target->n_ipus + 1);
  for (guint32 i = 0; i < target->n_ipus; i++)
    ranks[order ? order[i] : i] = i;
  g_array_sort_with_data(lanes, by_rank, &(Ranking){trace, ranks, target->n_ipus});
  return lanes;
}

/* The lane of the link's tile; failing that, the one on which the step takes longest. */
static PvaBlock locate_step(const PvaTrace *trace, PvaLink link, guint32 tiles_per_ipu) {
  PvaBlock best = PVA_NO_BLOCK;
  gint64 longest = -1;
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    guint32 event = pva_trace_find_event(trace, i, link.id);
    if (event == PVA_NONE)
      continue;
    if (trace->is_nested || (link.tile != PVA_NONE && lane->ipu == link.tile / tiles_per_ipu))
      return (PvaBlock){i, event};
    if (pva_event_time(trace, pva_lane_event(lane, event)) > longest) {
      longest = pva_event_time(trace, pva_lane_event(lane, event));
      best = (PvaBlock){i, event};
    }
  }
  return best;
}

static void mark_within(const PvaPrograms *programs, guint32 id, guint8 *marks) {
  const PvaProgram *program = pva_programs_get(programs, id);
  if (!program || marks[id])
    return;
  marks[id] = TRUE;
  mark_within(programs, program->callee, marks);
  for (guint i = 0; i < program->n_children; i++)
    mark_within(programs, pva_programs_child(programs, program, i), marks);
}

static gboolean comes_from(const PvaDebug *debug, guint32 context, guint32 ancestor) {
  for (guint depth = 0; context != 0 && context != ancestor && depth < PVA_MAX_NESTING; depth++)
    context = pva_debug_parent(debug, context);
  return context != 0 && context == ancestor;
}

static guint8 *mark_programs(PvaReport *report, const PvaPrograms *programs, PvaLink link) {
  guint8 *marks = g_new0(guint8, programs->n_programs + 1);
  const PvaDebug *debug = link.kind == PVA_LINK_CONTEXT ? pva_report_debug(report, NULL) : NULL;
  for (guint32 id = 0; id < programs->n_programs; id++) {
    const PvaProgram *program = &programs->programs[id];
    guint32 set = program->compute_set;
    if ((link.kind == PVA_LINK_PROGRAM && id == link.id) || (link.kind == PVA_LINK_COMPUTE_SET && set == link.id) ||
        (link.kind == PVA_LINK_CONTEXT &&
         (comes_from(debug, program->context, link.id) ||
          (set != PVA_NONE && comes_from(debug, programs->compute_sets[set].context, link.id)))))
      mark_within(programs, id, marks);
  }
  return marks;
}

PvaBlock pva_trace_locate(PvaReport *report, const PvaTrace *trace, PvaLink link) {
  guint32 tiles_per_ipu = pva_report_target(report)->tiles_per_ipu;
  if (link.kind == PVA_LINK_TRACE_STEP)
    return locate_step(trace, link, tiles_per_ipu);
  const PvaPrograms *programs = pva_report_programs(report, NULL);
  if (!programs)
    return PVA_NO_BLOCK;
  g_autofree guint8 *marks = mark_programs(report, programs, link);
  const PvaEvent *first = NULL;
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    for (const PvaEvent *event = pva_lane_event(lane, 0), *end = event + lane->events->len; event < end; event++) {
      if (marks[MIN(pva_event_action(trace, event)->program, programs->n_programs)]) {
        first = !first || event->from < first->from ? event : first;
        break;
      }
    }
  }
  return first ? locate_step(trace, PVA_LINK_ON(TRACE_STEP, first->step, link.tile), tiles_per_ipu) : PVA_NO_BLOCK;
}

PvaBlock pva_trace_longest_work(const PvaTrace *trace) {
  PvaBlock best = PVA_NO_BLOCK;
  gint64 most = -1;
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    for (guint32 index = 0; index < lane->events->len; index++) {
      const PvaEvent *event = pva_lane_event(lane, index);
      PvaStepKind kind = pva_event_action(trace, event)->kind;
      gint64 standing = kind == PVA_STEP_COMPUTE ? 2 : pva_step_is_work(kind);
      gint64 score = (standing << 52) + pva_event_time(trace, event);
      best = score > most ? (PvaBlock){i, index} : best;
      most = MAX(most, score);
    }
  }
  return best;
}
