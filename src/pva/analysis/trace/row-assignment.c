#include "pva/analysis/trace/row-assignment.h"

#include "pva/analysis/trace/pieces.h"
#include "pva/model/trace/measured.h"

/* Earlier tiers get the upper rows; later ones fill the gaps that are left. A SyncAns keeps to rows of its own. */
enum { TIER_COMPUTE, TIER_DATA, TIER_SYNC, TIER_SYNC_ANS, N_TIERS, TIER_HIDDEN = N_TIERS };

typedef struct {
  PvaLaneLayout *lane;
  const guint8 *tiers; /* by action */
  guint16 *group_rows; /* PVA_MAX_ROWS until placed */
  gsize n_left_out;
} RowAssigner;

guint8 *pva_assign_tiers(const PvaTrace *trace, const PvaQuery *query) {
  guint8 *tiers = g_new(guint8, trace->actions->len);
  for (guint32 i = 0; i < trace->actions->len; i++) {
    const PvaAction *action = pva_trace_action(trace, i);
    gboolean is_hidden =
        query->mode & 1U << pva_action_ink(action) ||
        (query->flags & PVA_TRACE_ONLY_MATCHES && !pva_text_matches(pva_action_name(trace, action), query->text));
    tiers[i] = is_hidden                           ? TIER_HIDDEN
               : action->kind == PVA_STEP_COMPUTE  ? TIER_COMPUTE
               : action->kind == PVA_STEP_SYNC_ANS ? TIER_SYNC_ANS
               : pva_step_is_sync(action->kind)    ? TIER_SYNC
                                                   : TIER_DATA;
  }
  return tiers;
}

static guint8 tier_of(const RowAssigner *assigner, guint32 event) {
  return assigner->tiers[pva_event_action_id(assigner->lane->trace, pva_lane_event(assigner->lane->lane, event))];
}

static GArray *new_ids(guint reserved) {
  return g_array_sized_new(FALSE, FALSE, sizeof(guint32), reserved);
}

PvaBlockRow *pva_lane_make_row(PvaLaneLayout *lane, guint row) {
  while (lane->rows->len <= row)
    g_array_append_vals(lane->rows, &(PvaBlockRow){g_array_new(FALSE, FALSE, sizeof(PvaPlaced)), pva_row_summary_new()},
                        1);
  return &g_array_index(lane->rows, PvaBlockRow, row);
}

static PvaPlaced make_placed(const PvaLaneLayout *lane, guint32 id) {
  gint64 from = pva_block_from(lane, id);
  return (PvaPlaced){from, pva_block_shade(lane, id), MIN(pva_block_to(lane, id) - from, G_MAXUINT32), id};
}

static gboolean is_below_parent(const RowAssigner *assigner, guint32 id, guint row) {
  const PvaLaneLayout *lane = assigner->lane;
  guint32 parent = !lane->groups || !assigner->group_rows ? PVA_NONE
                   : id & PVA_BLOCK_GROUP                 ? pva_block_group(lane, id)->parent
                                                          : lane->parents[id];
  return parent == PVA_NONE || assigner->group_rows[parent] < row;
}

/* Tiles leave one group at different cycles, so neighbours overlap a little. That is no reason for another row. */
static gboolean start_after(PvaLaneLayout *lane, guint32 id, gint64 time) {
  PvaGroup *group = pva_block_group(lane, id);
  if (group && time > group->from && time - group->from <= (group->to - group->from) / 2)
    group->shown_from = time;
  return pva_block_from(lane, id) >= time;
}

/* Moves to a row those of `waiting`, which are by start, that fit between its blocks. */
static void fill_row(RowAssigner *assigner, guint index, GArray *waiting) {
  PvaLaneLayout *lane = assigner->lane;
  PvaBlockRow *row = pva_lane_make_row(lane, index);
  guint32 n_old = row->blocks->len;
  g_autofree PvaPlaced *merged = g_new(PvaPlaced, n_old + waiting->len);
  guint32 *ids = (guint32 *)waiting->data;
  guint32 n_merged = 0;
  guint32 n_waiting = 0;
  guint32 next = 0;
  gint64 free_from = 0;
  for (guint32 i = 0; i < waiting->len; i++) {
    guint32 id = ids[i];
    gboolean fits = is_below_parent(assigner, id, index) && start_after(lane, id, free_from);
    while (fits && next < n_old && pva_placed_to(lane, pva_row_placed(row, next)) <= pva_block_from(lane, id))
      merged[n_merged++] = *pva_row_placed(row, next++);
    if (!fits || (next < n_old && pva_row_placed(row, next)->from < pva_block_to(lane, id))) {
      ids[n_waiting++] = id;
      continue;
    }
    merged[n_merged++] = make_placed(lane, id);
    free_from = pva_block_to(lane, id);
    if (id & PVA_BLOCK_GROUP && assigner->group_rows)
      assigner->group_rows[id & ~PVA_BLOCK_GROUP] = index;
  }
  g_array_set_size(waiting, n_waiting);
  if (next > 0)
    g_array_remove_range(row->blocks, 0, next);
  g_array_prepend_vals(row->blocks, merged, n_merged);
}

static int by_start(gconstpointer a, gconstpointer b, gpointer lane) {
  return PVA_COMPARE(pva_block_from(lane, *(const guint32 *)a), pva_block_from(lane, *(const guint32 *)b));
}

static void assign_rows(RowAssigner *assigner, GArray *ids, guint first_row) {
  for (guint32 i = 1; i < ids->len; i++) {
    if (by_start(&g_array_index(ids, guint32, i - 1), &g_array_index(ids, guint32, i), assigner->lane) > 0) {
      g_array_sort_with_data(ids, by_start, assigner->lane);
      break;
    }
  }
  for (guint row = first_row; ids->len > 0 && row < PVA_MAX_ROWS; row++)
    fill_row(assigner, row, ids);
}

/* Those that hold a step that is shown. */
static void assign_groups(RowAssigner *assigner) {
  PvaLaneLayout *lane = assigner->lane;
  g_autoptr(GArray) ids = new_ids(lane->groups->len);
  for (guint32 i = 0; i < lane->lane->events->len; i++) {
    guint32 group = tier_of(assigner, i) == TIER_HIDDEN ? PVA_NONE : lane->parents[i];
    for (; group != PVA_NONE && assigner->group_rows[group] == 0;
         group = g_array_index(lane->groups, PvaGroup, group).parent) {
      assigner->group_rows[group] = PVA_MAX_ROWS;
      g_array_append_vals(ids, &(guint32){group | PVA_BLOCK_GROUP}, 1);
    }
  }
  assign_rows(assigner, ids, 0);
}

static void assign_steps(RowAssigner *assigner, gboolean is_flat) {
  PvaLaneLayout *lane = assigner->lane;
  guint32 n_events = lane->lane->events->len;
  g_autofree guint16 *group_rows = NULL;
  if (!is_flat) {
    lane->parents = g_new(guint32, n_events);
    lane->groups = pva_lane_groups(lane->trace, lane->lane, lane->parents);
    assigner->group_rows = group_rows = g_new0(guint16, lane->groups->len + 1);
    assign_groups(assigner);
  }
  g_autoptr(GArray) ids = new_ids(n_events);
  for (guint tier = 0; tier < N_TIERS; tier++) {
    guint32 n = 0;
    g_array_set_size(ids, n_events);
    for (guint32 i = 0; i < n_events; i++)
      if (tier_of(assigner, i) == tier)
        g_array_index(ids, guint32, n++) = i;
    assign_rows(assigner, g_array_set_size(ids, n), tier == TIER_SYNC_ANS ? lane->rows->len : 0);
    assigner->n_left_out += ids->len;
  }
}

static void assign_nested(RowAssigner *assigner, gboolean is_flat) {
  PvaLaneLayout *lane = assigner->lane;
  guint32 n_events = lane->lane->events->len;
  g_autofree guint32 *parents = pva_lane_parents(lane->lane);
  g_autofree guint16 *rows_below = g_new(guint16, n_events); /* the first row for what each event holds */
  gint64 free_from[PVA_MAX_ROWS] = {0};
  for (guint32 i = 0; i < n_events; i++) {
    const PvaEvent *event = pva_lane_event(lane->lane, i);
    guint row = rows_below[i] = parents[i] < i ? rows_below[parents[i]] : 0;
    if (tier_of(assigner, i) == TIER_HIDDEN ||
        (is_flat && i + 1 < n_events && parents[i + 1] == i && tier_of(assigner, i + 1) != TIER_HIDDEN))
      continue;
    while (row < PVA_MAX_ROWS && free_from[row] > event->from)
      row++;
    if (row == PVA_MAX_ROWS) {
      assigner->n_left_out++;
      continue;
    }
    PvaPlaced placed = make_placed(lane, i);
    g_array_append_val(pva_lane_make_row(lane, row)->blocks, placed);
    free_from[row] = event->to;
    rows_below[i] = row + 1;
  }
}

gsize pva_lane_assign_rows(PvaLaneLayout *lane, const guint8 *tiers, gboolean is_flat) {
  RowAssigner assigner = {lane, tiers};
  (lane->lane->is_nested ? assign_nested : assign_steps)(&assigner, is_flat);
  for (guint row = 0; row < lane->rows->len; row++)
    pva_row_summarise(lane, pva_lane_make_row(lane, row));
  return assigner.n_left_out;
}
