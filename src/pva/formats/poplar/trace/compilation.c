/* The table `compilation_trace`: the compiler's phases, in microseconds of the host's clock. */
#include "pva/formats/poplar/profile/profile.h"
#include "pva/formats/poplar/trace/trace.h"

#define NANOSECONDS_PER_MICROSECOND 1000

PvaTrace *pop_load_compilation(PvaReport *report, GError **error) {
  PopDb *db = pop_profile_db(report);
  g_autoptr(PvaTrace) trace = pva_trace_new(PVA_UNIT_NANOSECONDS);
  guint lane = pva_trace_add_lane(
      trace, (PvaLane){_("Compiler"), .parent = PVA_NONE, .is_nested = TRUE, .device = PVA_NONE, .tile = PVA_NONE});
  g_autoptr(PopRows) rows = pop_db_scan(db, report, "compilation_trace", "ts,dur,name", "ORDER BY 1", NULL);
  gint64 origin = PVA_MISSING;
  gboolean is_sound = TRUE;
  while (pop_rows_next(rows)) {
    origin = origin == PVA_MISSING ? pop_rows_number(rows, 0) : origin;
    gint64 from = pva_multiply(pva_subtract(pop_rows_number(rows, 0), origin), NANOSECONDS_PER_MICROSECOND);
    gint64 length = pva_multiply(pop_rows_size(rows, 1), NANOSECONDS_PER_MICROSECOND);
    guint32 action = pva_trace_add_action(trace, PVA_STEP_COMPILER_PHASE, pop_rows_text(rows, 2), PVA_NONE, 0);
    is_sound &= length != PVA_MISSING && pva_trace_add_nested(trace, lane, action, from, pva_add(from, length));
  }
  if (!pop_rows_finish(rows, error))
    return NULL;
  if (!is_sound)
    pop_profile_warn_damaged(report, "compilation_trace");
  pva_trace_finish(trace);
  if (trace->n_events > 0)
    return g_steal_pointer(&trace);
  pva_fail(error, PVA_ERROR_NOT_RECORDED, _("This report does not hold the compiler’s timings."));
  return NULL;
}
