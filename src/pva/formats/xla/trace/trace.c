/* Joins a module to the profiler's events. */
#include "pva/formats/chrome/parse.h"
#include "pva/formats/xla/trace/execution.h"

PvaTrace *xla_load_trace(PvaReport *report, GError **error) {
  const PvaGraph *graph = pva_report_graph(report, error);
  g_autoptr(PvaEventLog) log = pva_log_new(report);
  if (!graph || !chrome_parse(xla_dump(report)->trace, log, error))
    return NULL;
  pva_log_sort(log);
  g_autoptr(GArray) operations = g_array_new(FALSE, FALSE, sizeof(XlaOperation));
  g_autoptr(GArray) devices = g_array_new(FALSE, FALSE, sizeof(guint32));
  XlaExecution execution = {xla_dump(report), graph, log, operations, devices};
  xla_find_operations(&execution);
  if (g_cancellable_set_error_if_cancelled(pva_report_cancellable(report), error))
    return NULL;
  if (devices->len == 0) {
    pva_fail(error, PVA_ERROR_NOT_RECORDED,
             _("The trace beside this dump has no operation of this module. Run the module while the profiler is "
               "tracing."));
    return NULL;
  }
  xla_pair_ends(&execution);
  g_autofree guint32 *steps = xla_add_runs(&execution);
  xla_place_events(&execution);
  g_free(execution.launched);
  return pva_log_finish(log, steps, "correlation_id");
}
