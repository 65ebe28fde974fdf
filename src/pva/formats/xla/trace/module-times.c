#include "pva/formats/xla/module-times.h"

#include "pva/base/names.h"
#include "pva/formats/chrome/parse.h"
#include "pva/formats/xla/trace/execution.h"

/* The events of one run; or where the trace does not number its runs, those of one device. */
typedef struct {
  guint32 module; /* in the result */
  gboolean is_run;
  gint64 end;
  gint64 nanoseconds;
} Span;

static void clear_time(gpointer time) {
  g_free(((XlaModuleTime *)time)->name);
}

static void extend(Span *span, const PvaLogEvent *event) {
  gint64 from = span->is_run ? span->end : MAX(span->end, event->from);
  span->nanoseconds += MAX(event->to - from, 0);
  span->end = MAX(span->end, event->to);
}

static void add_up(const XlaExecution *execution, GArray *times) {
  const PvaEventLog *log = execution->log;
  guint32 run_key = pva_strings_find(log->trace->strings, "run_id");
  guint32 id_key = pva_strings_find(log->trace->strings, "program_id");
  g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
  g_auto(PvaKeyMap) modules = {0};
  g_auto(PvaKeyMap) span_ids = {0};
  for (guint32 i = 0; i < log->events->len; i++) {
    const PvaLogEvent *event = pva_log_event(log, i);
    const XlaOperation *operation = xla_operation(execution, event);
    if (!operation->module)
      continue;
    PvaArgument run = pva_log_argument(log, event, run_key);
    gint64 id = xla_event_number(log, event, id_key);
    guint32 *module = pva_key_map_at(&modules, pva_key_mix(pva_key_mix(0, operation->module), id));
    if (*module == PVA_NONE)
      *module = g_array_append_vals(
                    times, &(XlaModuleTime){g_strdup(pva_log_text(log, operation->module)), id, 0, PVA_MISSING}, 1)
                    ->len -
                1;
    gboolean is_run = run.type != PVA_VALUE_ABSENT;
    guint32 *span = pva_key_map_at(&span_ids, pva_key_mix(pva_key_mix(0, pva_key_pair(*module, is_run)),
                                                          is_run ? run.integer : operation->device));
    if (*span == PVA_NONE)
      *span = g_array_append_vals(spans, &(Span){*module, is_run, event->from}, 1)->len - 1;
    extend(&g_array_index(spans, Span, *span), event);
  }
  for (guint n = 0; n < spans->len; n++) {
    const Span *span = &g_array_index(spans, Span, n);
    XlaModuleTime *time = &g_array_index(times, XlaModuleTime, span->module);
    time->nanoseconds =
        span->is_run ? pva_add(time->nanoseconds, span->nanoseconds) : MAX(time->nanoseconds, span->nanoseconds);
    time->n_runs = span->is_run ? pva_add(time->n_runs, 1) : time->n_runs;
  }
}

GArray *xla_time_modules(const char *path) {
  static const PvaReader no_reader = {.free_state = g_free};
  GArray *times = g_array_new(FALSE, FALSE, sizeof(XlaModuleTime));
  g_array_set_clear_func(times, clear_time);
  /* It takes the warnings, which the open module's report gives when it reads the trace. */
  g_autoptr(PvaReport) scratch = pva_report_new(&no_reader, NULL);
  g_autoptr(PvaFile) file = pva_file_open_packed(path, NULL);
  g_autoptr(PvaEventLog) log = pva_log_new(scratch);
  gulong handler = xla_follow_cancellation(scratch);
  gboolean is_read = file && chrome_parse(file, log, NULL);
  g_cancellable_disconnect(g_cancellable_get_current(), handler);
  if (!is_read)
    return times;
  pva_log_sort(log);
  g_autoptr(HloModule) no_module = hlo_module_new();
  g_autoptr(GArray) operations = g_array_new(FALSE, FALSE, sizeof(XlaOperation));
  g_autoptr(GArray) devices = g_array_new(FALSE, FALSE, sizeof(guint32));
  XlaExecution execution = {&(XlaDump){no_module}, NULL, log, operations, devices};
  xla_find_operations(&execution);
  xla_pair_ends(&execution);
  g_free(execution.launched);
  add_up(&execution, times);
  return times;
}
