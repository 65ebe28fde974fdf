#include "pva/analysis/trace/selection.h"

#include "pva/model/trace/compilation.h"
#include "pva/model/trace/measured.h"

const PvaTrace *pva_report_choose_trace(PvaReport *report, guint flags, GError **error) {
  return flags & PVA_TRACE_OF_COMPILER ? pva_report_compilation(report, error) : pva_report_trace(report, error);
}

gboolean pva_scope_init(PvaScope *scope, PvaReport *report, const PvaQuery *query, GError **error) {
  const PvaTrace *trace = pva_report_choose_trace(report, query->flags, error);
  if (!trace)
    return FALSE;
  const PvaRunSpan *run =
      query->from || query->to || query->flags & PVA_TRACE_OF_COMPILER ? NULL : pva_report_chosen_run(report);
  gint64 from = CLAMP(run ? run->start : query->from, 0, trace->duration);
  gint64 to = run ? run->to : query->to;
  *scope = (PvaScope){trace, query, pva_report_target(report)->tiles_per_device, from,
                      to != 0 ? CLAMP(to, from, trace->duration) : trace->duration};
  return TRUE;
}

guint32 pva_scope_count_tiles(const PvaScope *scope, const PvaLane *lane) {
  const PvaIdSet *tiles = scope->query->tiles;
  if (scope->query->flags & PVA_TRACE_OF_COMPILER)
    return 1;
  if (lane->is_summary)
    return 0;
  if (lane->device == PVA_NONE)
    return !tiles && !scope->query->devices;
  if (scope->query->devices && !pva_id_set_contains(scope->query->devices, lane->device))
    return 0;
  if (lane->tile != PVA_NONE)
    return pva_scope_has_tile(scope, lane->tile);
  gint64 first = (gint64)lane->device * scope->tiles_per_device;
  guint32 count = tiles ? 0 : scope->tiles_per_device;
  for (guint i = 0; tiles && i < tiles->n_ranges; i++)
    count += pva_overlap(tiles->ranges[i].first, tiles->ranges[i].end, first, first + scope->tiles_per_device);
  return count;
}

PvaLink pva_event_link(const PvaLane *lane, const PvaEvent *event, guint32 tiles_per_device) {
  guint32 first_tile = lane->device == PVA_NONE ? PVA_NONE : lane->device * tiles_per_device;
  return PVA_LINK_ON(TRACE_STEP, event->step, lane->tile != PVA_NONE ? lane->tile : first_tile);
}
