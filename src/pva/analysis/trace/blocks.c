#include "pva/analysis/trace/blocks.h"

#include "pva/analysis/trace/pieces.h"
#include "pva/base/names.h"

char *pva_block_name(const PvaLaneLayout *lane, guint32 id) {
  const PvaGroup *group = pva_block_group(lane, id);
  return group ? pva_group_name(lane->trace, lane->lane, group, 0)
               : g_strdup(pva_action_name(lane->trace, pva_event_action(lane->trace, pva_block_event(lane, id))));
}

char *pva_block_label(const PvaLaneLayout *lane, guint32 id) {
  const PvaGroup *group = pva_block_group(lane, id);
  guint32 parent = group ? group->parent : lane->parents ? lane->parents[id] : PVA_NONE;
  const PvaGroup *outer = parent == PVA_NONE ? NULL : pva_block_group(lane, parent | PVA_BLOCK_GROUP);
  guint32 offset = outer ? outer->length : 0;
  if (group)
    return pva_group_name(lane->trace, lane->lane, group, offset);
  const PvaAction *action = pva_event_action(lane->trace, pva_block_event(lane, id));
  if (offset == PVA_GROUP_OF_COPY && pva_step_is_copy(action->kind))
    return g_strdup(action->kind == PVA_STEP_STREAM_COPY_BEGIN ? _("Begin")
                    : action->kind == PVA_STEP_STREAM_COPY     ? _("Copy")
                                                               : _("End"));
  if (action->label)
    return g_strndup(pva_strings_get(lane->trace->strings, action->label), 1024);
  return g_strndup(pva_action_name(lane->trace, action) + (pva_step_is_sync(action->kind) ? 0 : offset), 1024);
}

PvaRange pva_block_events(const PvaLaneLayout *lane, guint32 id) {
  const PvaGroup *group = pva_block_group(lane, id);
  return group ? (PvaRange){group->first, group->last + 1} : (PvaRange){id, id + 1};
}

PvaLink pva_block_link(const PvaTraceLayout *layout, PvaBlock block) {
  const PvaLaneLayout *lane = &layout->lanes[block.lane];
  return pva_event_link(lane->lane, pva_block_event(lane, block.id),
                        pva_report_target(layout->report)->tiles_per_device);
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
    for (guint32 i = pva_row_seek(row, 0, from);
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
  guint32 after = pva_row_seek(row, 0, time);
  if (after == row->blocks->len || (after > 0 && time - pva_block_to(lane, pva_row_block(row, after - 1)) <
                                                     pva_block_from(lane, pva_row_block(row, after)) - time))
    after--;
  return pva_row_block(row, after);
}

/* In the first row that has blocks, going from `row` of the nth of `lanes` down (1) or up (-1). */
static PvaBlock search_rows(const PvaTraceLayout *layout, const GArray *lanes, gint64 nth, gint64 row, int direction,
                            gint64 time) {
  for (; nth >= 0 && nth < lanes->len; nth += direction) {
    guint index = g_array_index(lanes, guint, nth);
    const PvaLaneLayout *lane = &layout->lanes[index];
    row = direction > 0 ? row : MIN(row, (gint64)lane->rows->len - 1);
    for (; row >= 0 && row < lane->rows->len; row += direction)
      if (pva_layout_row(lane, row)->blocks->len > 0)
        return (PvaBlock){index, nearest_block(lane, pva_layout_row(lane, row), time)};
    row = direction > 0 ? 0 : PVA_MAX_ROWS;
  }
  return PVA_NO_BLOCK;
}

PvaBlock pva_block_near(const PvaTraceLayout *layout, const GArray *lanes, gint64 time) {
  return search_rows(layout, lanes, 0, 0, 1, time);
}

PvaBlock pva_block_neighbour(const PvaTraceLayout *layout, const GArray *lanes, PvaBlock block, int dx, int dy) {
  const PvaLaneLayout *lane = &layout->lanes[block.lane];
  guint32 position = 0;
  gint64 row = pva_block_find(lane, block.id, &position);
  gint64 middle = (pva_block_from(lane, block.id) + pva_block_to(lane, block.id)) / 2;
  guint nth = 0;
  while (nth < lanes->len && g_array_index(lanes, guint, nth) != block.lane)
    nth++;
  PvaBlock found;
  if (nth == lanes->len || row == PVA_NONE) {
    found = search_rows(layout, lanes, nth < lanes->len ? nth : 0, 0, 1, middle);
  } else if (dy == 0) {
    const PvaBlockRow *blocks = pva_layout_row(lane, row);
    found = (PvaBlock){block.lane, pva_row_block(blocks, CLAMP((gint64)position + dx, 0, blocks->blocks->len - 1))};
  } else {
    found = search_rows(layout, lanes, nth, dy < 0 ? row - 1 : row + 1, dy < 0 ? -1 : 1, middle);
  }
  return found.lane == PVA_NONE ? block : found;
}

typedef struct {
  const PvaTrace *trace;
  const guint32 *ranks; /* by IPU */
  guint32 n_devices;
} Ranking;

static guint32 rank_of(const Ranking *ranking, gconstpointer lane) {
  guint32 device = pva_trace_lane(ranking->trace, *(const guint *)lane)->device;
  return device < ranking->n_devices ? ranking->ranks[device] : device;
}

/* "" unless the trace has several hosts. */
static const char *host_of(const Ranking *ranking, gconstpointer lane) {
  guint32 parent = pva_trace_lane(ranking->trace, *(const guint *)lane)->parent;
  guint32 host = parent == PVA_NONE ? PVA_NONE : pva_trace_track(ranking->trace, parent)->parent;
  return host == PVA_NONE ? "" : pva_trace_track(ranking->trace, host)->name;
}

/* "" unless it is one of a GPU's streams, which would otherwise come in the order of their first events. */
static const char *stream_of(const Ranking *ranking, gconstpointer index) {
  const PvaLane *lane = pva_trace_lane(ranking->trace, *(const guint *)index);
  return ranking->trace->device_kind == PVA_DEVICE_GPU && lane->device != PVA_NONE ? lane->name : "";
}

static int by_rank(gconstpointer a, gconstpointer b, gpointer ranking) {
  int order = pva_text_compare(host_of(ranking, a), host_of(ranking, b));
  order = order ? order : PVA_COMPARE(rank_of(ranking, a), rank_of(ranking, b));
  return order ? order : pva_text_compare(stream_of(ranking, a), stream_of(ranking, b));
}

GArray *pva_trace_order_lanes(PvaReport *report, const PvaTrace *trace, const PvaQuery *query) {
  const PvaTarget *target = pva_report_target(report);
  GArray *lanes = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    if ((!query->devices || query->flags & PVA_TRACE_OF_COMPILER ||
         pva_id_set_contains(query->devices, lane->device)) &&
        (!query->lane_name || pva_text_matches(lane->title, query->lane_name)))
      g_array_append_val(lanes, i);
  }
  g_autofree guint32 *order = pva_target_parse_ipu_order(target, query->ipu_order, NULL);
  g_autofree guint32 *ranks = g_new0(guint32, target->n_devices + 1);
  for (guint32 i = 0; i < target->n_devices; i++)
    ranks[order ? order[i] : i] = i;
  g_array_sort_with_data(lanes, by_rank, &(Ranking){trace, ranks, target->n_devices});
  return lanes;
}

PvaBlock pva_trace_locate(PvaReport *report, const PvaTrace *trace, PvaLink link) {
  guint32 tiles_per_device = pva_report_target(report)->tiles_per_device;
  PvaBlock best = PVA_NO_BLOCK;
  gint64 longest = -1;
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    guint32 event = pva_trace_find_event(trace, i, link.id);
    if (event == PVA_NONE)
      continue;
    if (lane->is_nested || (link.tile != PVA_NONE && lane->device == link.tile / tiles_per_device))
      return (PvaBlock){i, event};
    if (pva_event_time(trace, pva_lane_event(lane, event)) > longest) {
      longest = pva_event_time(trace, pva_lane_event(lane, event));
      best = (PvaBlock){i, event};
    }
  }
  return best;
}

/* For each action, whether it does the same as `action` of another trace. */
static guint8 *mark_alike(const PvaTrace *trace, const PvaTrace *other, const PvaAction *action) {
  guint64 key = pva_name_key(pva_action_name(other, action));
  guint8 *marks = g_new(guint8, trace->actions->len);
  for (guint32 i = 0; i < trace->actions->len; i++) {
    const PvaAction *candidate = pva_trace_action(trace, i);
    marks[i] = candidate->kind == action->kind && pva_name_key(pva_action_name(trace, candidate)) == key;
  }
  return marks;
}

static gboolean is_same_hardware(const PvaLane *a, const PvaLane *b) {
  return a->device == b->device && a->tile == b->tile;
}

static int earlier_first(gconstpointer first, gconstpointer second, gpointer trace) {
  const PvaBlock *a = first;
  const PvaBlock *b = second;
  return PVA_COMPARE(pva_lane_event(pva_trace_lane(trace, a->lane), a->id)->from,
                     pva_lane_event(pva_trace_lane(trace, b->lane), b->id)->from);
}

/* The marked steps, by start, on all lanes of the device or tile of `like`; with NULL, everywhere. */
static GArray *list_marked(const PvaTrace *trace, const guint8 *marks, const PvaLane *like) {
  GArray *blocks = g_array_new(FALSE, FALSE, sizeof(PvaBlock));
  for (guint i = 0; i < trace->lanes->len; i++) {
    const PvaLane *lane = pva_trace_lane(trace, i);
    for (guint32 index = 0; (!like || is_same_hardware(lane, like)) && index < lane->events->len; index++)
      if (marks[pva_event_action_id(trace, pva_lane_event(lane, index))])
        g_array_append_vals(blocks, &(PvaBlock){i, index}, 1);
  }
  g_array_sort_with_data(blocks, earlier_first, (gpointer)trace);
  return blocks;
}

/* The group around a step that has this name; failing that, the step. */
static guint32 group_named(const PvaLaneLayout *lane, guint32 event, const char *name) {
  for (guint32 group = lane->groups ? lane->parents[event] : PVA_NONE; group != PVA_NONE;
       group = g_array_index(lane->groups, PvaGroup, group).parent) {
    g_autofree char *candidate = pva_block_name(lane, group | PVA_BLOCK_GROUP);
    if (pva_name_key(candidate) == pva_name_key(name))
      return group | PVA_BLOCK_GROUP;
  }
  return event;
}

PvaBlock pva_block_counterpart(const PvaTraceLayout *layout, PvaBlock block, const PvaTraceLayout *other) {
  const PvaLaneLayout *lane = &layout->lanes[block.lane];
  const PvaEvent *event = pva_block_event(lane, block.id);
  const PvaAction *action = pva_event_action(layout->trace, event);
  g_autofree guint8 *own_marks = mark_alike(layout->trace, layout->trace, action);
  g_autofree guint8 *marks = mark_alike(other->trace, layout->trace, action);
  g_autoptr(GArray) own = list_marked(layout->trace, own_marks, lane->lane);
  g_autoptr(GArray) here = list_marked(other->trace, marks, lane->lane);
  g_autoptr(GArray) found = here->len > 0 ? g_array_ref(here) : list_marked(other->trace, marks, NULL);
  if (found->len == 0)
    return PVA_NO_BLOCK;
  guint nth = 0;
  for (; nth + 1 < MIN(own->len, found->len); nth++) {
    PvaBlock step = g_array_index(own, PvaBlock, nth);
    if (pva_block_event(&layout->lanes[step.lane], step.id) == event)
      break;
  }
  PvaBlock counterpart = g_array_index(found, PvaBlock, nth);
  g_autofree char *name = pva_block_name(lane, block.id);
  if (pva_block_group(lane, block.id))
    counterpart.id = group_named(&other->lanes[counterpart.lane], counterpart.id, name);
  return counterpart;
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
