#include "pva/analysis/trace/groups.h"

typedef struct {
  const PvaTrace *trace;
  const PvaLane *lane;
  GArray *groups;
  guint32 *parents;
  guint32 open; /* the innermost group that the next step may join */
} Grouping;

static int phase_of(PvaStepKind kind) {
  return kind == PVA_STEP_STREAM_COPY_BEGIN ? 0 : kind == PVA_STEP_STREAM_COPY ? 1 : 2;
}

static guint32 shared_length(const PvaTrace *trace, const PvaAction *a, const PvaAction *b) {
  if (pva_step_is_copy(a->kind) || pva_step_is_copy(b->kind))
    return pva_step_is_copy(a->kind) && pva_step_is_copy(b->kind) && phase_of(a->kind) < phase_of(b->kind)
               ? PVA_GROUP_OF_COPY
               : 0;
  const char *first = pva_action_name(trace, a);
  const char *second = pva_action_name(trace, b);
  guint32 length = 0;
  for (guint32 i = 0; first[i] && first[i] == second[i]; i++)
    length = first[i] == '/' && i > 0 ? i + 1 : length;
  return length;
}

static PvaGroup *group_at(const Grouping *grouping, guint32 index) {
  return &g_array_index(grouping->groups, PvaGroup, index);
}

static PvaGroup group_of_one(const Grouping *grouping, guint32 index) {
  const PvaEvent *event = pva_lane_event(grouping->lane, index);
  return (PvaGroup){event->from, event->to, event->from, index, index, index};
}

static void add_to_open(Grouping *grouping, PvaGroup member) {
  if (grouping->open == PVA_NONE)
    return;
  PvaGroup *group = group_at(grouping, grouping->open);
  const PvaEvent *longest = pva_lane_event(grouping->lane, group->longest);
  const PvaEvent *rival = pva_lane_event(grouping->lane, member.longest);
  group->from = group->shown_from = MIN(group->from, member.from);
  group->to = MAX(group->to, member.to);
  group->last = member.last;
  group->longest = rival->to - rival->from > longest->to - longest->from ? member.longest : group->longest;
}

/* Leaves open the group of `length` bytes that holds the event `previous`, making it if need be. */
static void open_group(Grouping *grouping, guint32 previous, guint32 length) {
  guint32 closed = PVA_NONE;
  while (grouping->open != PVA_NONE && group_at(grouping, grouping->open)->length > length) {
    closed = grouping->open;
    grouping->open = group_at(grouping, closed)->parent;
    add_to_open(grouping, *group_at(grouping, closed));
  }
  if (length == 0 || (grouping->open != PVA_NONE && group_at(grouping, grouping->open)->length == length))
    return;
  PvaGroup group = closed == PVA_NONE ? group_of_one(grouping, previous) : *group_at(grouping, closed);
  group.parent = grouping->open;
  group.length = length;
  grouping->open = g_array_append_val(grouping->groups, group)->len - 1;
  *(closed == PVA_NONE ? &grouping->parents[previous] : &group_at(grouping, closed)->parent) = grouping->open;
}

GArray *pva_lane_groups(const PvaTrace *trace, const PvaLane *lane, guint32 *parents) {
  Grouping grouping = {trace, lane, g_array_new(FALSE, FALSE, sizeof(PvaGroup)), parents, PVA_NONE};
  guint32 previous = PVA_NONE;
  for (guint32 i = 0; i < lane->events->len; i++) {
    const PvaAction *action = pva_event_action(trace, pva_lane_event(lane, i));
    parents[i] = PVA_NONE;
    if (action->kind == PVA_STEP_EXTERNAL_SYNC) {
      open_group(&grouping, previous, 0);
      previous = PVA_NONE;
    }
    if (pva_step_is_sync(action->kind))
      continue;
    if (previous != PVA_NONE) {
      open_group(&grouping, previous,
                 shared_length(trace, pva_event_action(trace, pva_lane_event(lane, previous)), action));
      add_to_open(&grouping, group_of_one(&grouping, i));
      for (guint32 member = previous + 1; member <= i; member++)
        if (pva_event_action(trace, pva_lane_event(lane, member))->kind != PVA_STEP_SYNC_ANS)
          parents[member] = grouping.open;
    }
    previous = i;
  }
  open_group(&grouping, previous, 0);
  return grouping.groups;
}

static int by_start(gconstpointer a, gconstpointer b) {
  return PVA_COMPARE((*(const PvaEvent *const *)a)->from, (*(const PvaEvent *const *)b)->from);
}

gint64 pva_group_work(const PvaTrace *trace, const PvaLane *lane, PvaRange events) {
  g_autoptr(GPtrArray) working = g_ptr_array_new();
  for (guint32 i = events.first; i < events.end; i++) {
    PvaStepKind kind = pva_event_action(trace, pva_lane_event(lane, i))->kind;
    if (!pva_step_is_sync(kind) && kind != PVA_STEP_STREAM_COPY_BEGIN)
      g_ptr_array_add(working, (gpointer)pva_lane_event(lane, i));
  }
  g_ptr_array_sort(working, by_start);
  gint64 work = 0;
  gint64 covered_to = 0;
  for (guint i = 0; i < working->len; i++) {
    const PvaEvent *event = working->pdata[i];
    work += MAX(event->to - MAX(event->from, covered_to), 0);
    covered_to = MAX(covered_to, event->to);
  }
  return work;
}

char *pva_group_name(const PvaTrace *trace, const PvaLane *lane, const PvaGroup *group, guint32 offset) {
  const char *name = pva_action_name(trace, pva_event_action(trace, pva_lane_event(lane, group->first)));
  if (group->length == PVA_GROUP_OF_COPY)
    return g_str_has_prefix(name, "StreamCopy") ? g_strconcat("StreamCopy", name + strcspn(name, " "), NULL)
                                                : g_strdup(name);
  return g_strndup(name + offset, group->length - 1 - offset);
}
