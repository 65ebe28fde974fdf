#include "pva/analysis/trace/steps.h"

#include "pva/analysis/trace/blocks.h"
#include "pva/model/programs.h"
#include "pva/model/trace/tile-cycles.h"

gboolean pva_steps_init(PvaSteps *steps, PvaReport *report, const PvaQuery *query, GError **error) {
  const PvaTrace *trace = pva_report_choose_trace(report, query->flags, error);
  if (!trace)
    return FALSE;
  PvaBlock block =
      query->subject.kind == PVA_LINK_TRACE_STEP ? pva_trace_locate(report, trace, query->subject) : PVA_NO_BLOCK;
  if (block.lane == PVA_NONE) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED, _("No step or group is selected."));
    return FALSE;
  }
  const PvaLane *lane = pva_trace_lane(trace, block.lane);
  guint32 n_tiles = pva_report_target(report)->tiles_per_device;
  *steps = (PvaSteps){report,
                      trace,
                      lane,
                      g_array_new(FALSE, FALSE, sizeof(guint32)),
                      pva_id_set_count(query->ids) > 0 && !lane->is_nested,
                      lane->device * n_tiles,
                      n_tiles};
  guint32 end = steps->is_group ? pva_lane_count_before(lane, query->ids->ranges[0].end) : 0;
  for (guint32 i = steps->is_group ? pva_lane_count_before(lane, query->ids->ranges[0].first) : 0; i < end; i++)
    if (pva_event_action(trace, pva_lane_event(lane, i))->kind != PVA_STEP_SYNC_ANS)
      g_array_append_val(steps->events, i);
  if (steps->events->len == 0)
    g_array_append_val(steps->events, block.id);
  return TRUE;
}

void pva_steps_clear(PvaSteps *steps) {
  g_clear_pointer(&steps->events, g_array_unref);
}

/* From a program's id to how often the steps run it. */
static GHashTable *count_programs(const PvaSteps *steps) {
  GHashTable *counts = g_hash_table_new(NULL, NULL);
  const PvaPrograms *programs = pva_report_programs(steps->report, NULL);
  for (guint i = 0; i < steps->events->len; i++) {
    guint32 id = pva_event_action(steps->trace, pva_steps_event(steps, i))->program;
    if (pva_programs_get(programs, id))
      g_hash_table_insert(counts, GUINT_TO_POINTER(id),
                          GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, GUINT_TO_POINTER(id))) + 1));
  }
  return counts;
}

PvaIdSet *pva_steps_programs(const PvaSteps *steps) {
  g_autoptr(GHashTable) counts = count_programs(steps);
  guint n = 0;
  g_autofree gpointer *ids = g_hash_table_get_keys_as_array(counts, &n);
  g_autofree PvaRange *ranges = g_new(PvaRange, n);
  for (guint i = 0; i < n; i++)
    ranges[i] = (PvaRange){GPOINTER_TO_UINT(ids[i]), GPOINTER_TO_UINT(ids[i]) + 1};
  return n > 0 ? pva_id_set_new(ranges, n) : NULL;
}

gboolean pva_steps_sum_cycles(const PvaSteps *steps, guint inks, gint64 *cycles, GCancellable *cancellable,
                              GError **error) {
  PvaCyclesStore *store = pva_report_cycles_store(steps->report, error);
  for (guint i = 0; store && i < steps->events->len; i++) {
    const PvaEvent *event = pva_steps_event(steps, i);
    if (!(inks & 1U << pva_action_ink(pva_event_action(steps->trace, event))))
      continue;
    g_autoptr(PvaTileCycles) step = g_cancellable_set_error_if_cancelled(cancellable, error)
                                        ? NULL
                                        : pva_cycles_store_read(store, event->tile_cycles, error);
    if (!step)
      return FALSE;
    for (guint32 tile = 0; tile < steps->n_tiles; tile++)
      cycles[tile] = cycles[tile] == PVA_MISSING || step->cycles[tile] == PVA_COUNTER_OVERFLOW
                         ? PVA_MISSING
                         : pva_add(cycles[tile], step->cycles[tile]);
  }
  return store != NULL;
}

gint64 *pva_steps_sum_figure(const PvaSteps *steps, PvaFigure figure, GCancellable *cancellable) {
  g_autoptr(GHashTable) counts = count_programs(steps);
  const PvaPrograms *programs = pva_report_programs(steps->report, NULL);
  g_auto(PvaPerTile) values = {0};
  gint64 *sums = NULL;
  GHashTableIter iter;
  g_hash_table_iter_init(&iter, counts);
  for (gpointer key, count; g_hash_table_iter_next(&iter, &key, &count) && !g_cancellable_is_cancelled(cancellable);) {
    guint32 id = GPOINTER_TO_UINT(key);
    if (!pva_report_read_figure(steps->report, figure,
                                figure == PVA_FIGURE_FLOPS ? programs->programs[id].compute_set : id, &values, NULL))
      continue;
    sums = sums ? sums : g_new0(gint64, steps->n_tiles);
    for (const PvaSpan *span = values.spans; values.n_spans > 0 && span < values.spans + values.n_spans; span++)
      for (guint32 tile = MAX(span->first, steps->first_tile);
           tile < MIN(span->end, steps->first_tile + steps->n_tiles); tile++)
        sums[tile - steps->first_tile] =
            pva_add(sums[tile - steps->first_tile], pva_multiply(span->value, GPOINTER_TO_UINT(count)));
  }
  return sums;
}
