#include "pva/formats/xla/trace/capture.h"

#include "pva/formats/events/capture.h"
#include "pva/formats/xla/trace/execution.h"

XlaCapture *xla_capture_open(const char *path, GError **error) {
  GPtrArray *files = pva_capture_open(path, error);
  if (!files)
    return NULL;
  XlaCapture *capture = g_atomic_rc_box_new0(XlaCapture);
  capture->files = files;
  capture->names = pva_strings_new();
  g_mutex_init(&capture->lock);
  return capture;
}

XlaCapture *xla_capture_ref(XlaCapture *capture) {
  return capture ? g_atomic_rc_box_acquire(capture) : NULL;
}

static void clear(gpointer data) {
  XlaCapture *capture = data;
  g_ptr_array_unref(capture->files);
  g_mutex_clear(&capture->lock);
  g_clear_pointer(&capture->log, pva_log_free);
  g_clear_pointer(&capture->times, g_array_unref);
  pva_strings_free(capture->names);
}

void xla_capture_unref(XlaCapture *capture) {
  if (capture)
    g_atomic_rc_box_release_full(capture, clear);
}

static void serialize_times(PvaIndex *index, GArray *times, PvaStrings *names) {
  pva_index_strings(index, names);
  pva_index_array(index, times);
  for (guint i = 0; i < times->len; i++)
    pva_index_text(index, names, &g_array_index(times, XlaModuleTime, i).name);
}

static void load_times(XlaCapture *capture) {
  PvaIndex *index = pva_capture_index(capture->files, PVA_MODULE_TIMES_INDEX, "", pva_report_open_index);
  if (!index)
    return;
  g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(XlaModuleTime));
  serialize_times(index, times, capture->names);
  if (pva_index_close(index))
    capture->times = g_steal_pointer(&times);
}

static void find_times(XlaCapture *capture) {
  g_auto(XlaExecution) execution = {capture->log};
  xla_find_operations(&execution);
  xla_find_ends(&execution);
  xla_find_runs(&execution);
  capture->times = g_array_new(FALSE, FALSE, sizeof(XlaModuleTime));
  for (guint32 id = 0; id < execution.modules->len; id++) {
    const XlaTracedModule *module = xla_traced_module(&execution, id);
    XlaModuleTime time = {pva_strings_keep(capture->names, pva_log_text(capture->log, module->name)), module->id};
    g_array_append_val(capture->times, time);
  }
  for (guint32 id = 0; id < execution.runs->len; id++) {
    const XlaRun *run = xla_run(&execution, id);
    XlaModuleTime *time = &g_array_index(capture->times, XlaModuleTime, run->module);
    time->nanoseconds = pva_add(time->nanoseconds, run->time);
    time->n_runs++;
  }
  PvaIndex *index = pva_capture_index(capture->files, PVA_MODULE_TIMES_INDEX, "", pva_report_create_index);
  if (index) {
    serialize_times(index, capture->times, capture->names);
    pva_index_close(index);
  }
}

const GArray *xla_capture_times(XlaCapture *capture) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&capture->lock);
  if (!capture->times)
    load_times(capture);
  if (!capture->times && (capture->log = pva_capture_read(capture->files, NULL, NULL)))
    find_times(capture);
  if (capture->was_taken)
    g_clear_pointer(&capture->log, pva_log_free);
  return capture->times;
}

PvaEventLog *xla_capture_take_log(XlaCapture *capture, PvaReport *report, GError **error) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&capture->lock);
  capture->was_taken = TRUE;
  if (!capture->log)
    return pva_capture_read(capture->files, report, error);
  capture->log->report = report;
  return g_steal_pointer(&capture->log);
}
