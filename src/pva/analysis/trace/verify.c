#include "pva/analysis/trace/verify.h"

#include "pva/analysis/trace/stats.h"

gboolean pva_trace_verify(PvaReport *report, PvaTraceCheck *timelines, PvaTraceCheck *totals, GCancellable *cancellable,
                          GError **error) {
  *timelines = *totals = (PvaTraceCheck){0};
  if (!pva_report_has(report, PVA_HAS_TRACE) || pva_report_target(report)->device.kind != PVA_DEVICE_IPU)
    return TRUE;
  const PvaTrace *trace = pva_report_trace(report, error);
  if (!trace || !trace->has_tiles)
    return trace != NULL;
  if (trace->source.check_timelines && !trace->source.check_timelines(report, timelines, cancellable, error))
    return FALSE;
  g_autoptr(PvaTraceStats) stats = pva_trace_stats_new(report, PVA_QUERY(0), cancellable, error);
  if (!stats)
    return FALSE;
  for (guint i = 0; i < PVA_N_CYCLE_CLASSES; i++)
    if (trace->stated_tile_cycles[i] != PVA_MISSING)
      pva_trace_check(totals, trace->stated_tile_cycles[i], stats->total.tile_cycles[i], _("Tile-cycles of kind %s"),
                      pva_step_kinds[i].key);
  return TRUE;
}
