#include "pva/analysis/trace/matches.h"

static guint8 *mark_groups(const PvaLaneLayout *lane, const guint8 *actions) {
  guint8 *marks = g_new0(guint8, lane->groups ? lane->groups->len + 1 : 1);
  for (guint32 i = 0; lane->groups && i < lane->lane->events->len; i++) {
    guint32 group =
        actions[pva_event_action_id(lane->trace, pva_lane_event(lane->lane, i))] ? lane->parents[i] : PVA_NONE;
    for (; group != PVA_NONE && !marks[group]; group = g_array_index(lane->groups, PvaGroup, group).parent)
      marks[group] = TRUE;
  }
  return marks;
}

static void search_lane(PvaMatches *matches, const PvaTraceLayout *layout, guint index, const guint8 *actions) {
  const PvaLaneLayout *lane = &layout->lanes[index];
  g_autofree guint8 *groups = mark_groups(lane, actions);
  for (guint n = 0; n < lane->rows->len; n++) {
    const PvaBlockRow *row = pva_layout_row(lane, n);
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 position = 0; position < row->blocks->len; position++) {
      guint32 id = pva_row_block(row, position);
      if (id & PVA_BLOCK_GROUP ? !groups[id & ~PVA_BLOCK_GROUP]
                               : !actions[pva_event_action_id(lane->trace, pva_block_event(lane, id))])
        continue;
      g_array_append_val(positions, position);
      if (!(id & PVA_BLOCK_GROUP))
        g_array_append_vals(matches->steps, &(PvaBlock){index, id}, 1);
    }
    if (positions->len > 0)
      g_hash_table_insert(matches->rows, (gpointer)row, g_steal_pointer(&positions));
  }
}

static gint64 start_of(const PvaTraceLayout *layout, const PvaBlock *block) {
  return pva_block_from(&layout->lanes[block->lane], block->id);
}

static int first_started(gconstpointer a, gconstpointer b, gpointer layout) {
  gint64 difference = start_of(layout, a) - start_of(layout, b);
  return PVA_COMPARE(difference, 0);
}

PvaMatches *pva_matches_new(const PvaTraceLayout *layout, const GArray *lanes, const char *text,
                            GCancellable *cancellable, GError **error) {
  const PvaTrace *trace = layout->trace;
  g_autofree guint8 *actions = g_new(guint8, trace->actions->len);
  for (guint32 i = 0; i < trace->actions->len; i++)
    actions[i] = pva_text_matches(pva_action_name(trace, pva_trace_action(trace, i)), text);
  g_autoptr(PvaMatches) matches = g_atomic_rc_box_new(PvaMatches);
  *matches = (PvaMatches){g_array_new(FALSE, FALSE, sizeof(PvaBlock)),
                          g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
  for (guint i = 0; i < lanes->len; i++) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    search_lane(matches, layout, g_array_index(lanes, guint, i), actions);
  }
  g_array_sort_with_data(matches->steps, first_started, (gpointer)layout);
  return g_steal_pointer(&matches);
}

PvaMatches *pva_matches_ref(const PvaMatches *matches) {
  return g_atomic_rc_box_acquire((gpointer)matches);
}

static void clear_matches(gpointer data) {
  g_array_unref(((PvaMatches *)data)->steps);
  g_hash_table_unref(((PvaMatches *)data)->rows);
}

void pva_matches_unref(PvaMatches *matches) {
  if (matches)
    g_atomic_rc_box_release_full(matches, clear_matches);
}

const GArray *pva_matches_in_row(const PvaMatches *matches, const PvaBlockRow *row) {
  return g_hash_table_lookup(matches->rows, row);
}

gboolean pva_matches_among(const GArray *in_row, PvaRange positions) {
  for (guint low = 0, high = in_row ? in_row->len : 0; low < high;) {
    guint middle = low + (high - low) / 2;
    guint32 position = g_array_index(in_row, guint32, middle);
    if (position < positions.first)
      low = middle + 1;
    else if (position >= positions.end)
      high = middle;
    else
      return TRUE;
  }
  return FALSE;
}
