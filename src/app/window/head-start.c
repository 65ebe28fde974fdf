#include "app/window/head-start.h"

#include "pva/base/loader.h"
#include "pva/io/path.h"
#include "pva/model/memory.h"
#include "pva/open/open.h"

typedef struct {
  char *location;
  GCancellable *cancellable;
  GAsyncQueue *finished; /* gets one item when the members below are set */
  PvaReport *report;
  gboolean was_chosen;
} HeadStart;

static HeadStart *unclaimed;

static void clear(gpointer data) {
  HeadStart *start = data;
  g_free(start->location);
  g_object_unref(start->cancellable);
  g_async_queue_unref(start->finished);
  pva_report_unref(start->report);
}

static void release(gpointer start) {
  g_atomic_rc_box_release_full(start, clear);
}

static gpointer read_ahead(gpointer data, GCancellable *unused, GError **error) {
  HeadStart *start = data;
  g_cancellable_push_current(start->cancellable);
  start->report = pva_report_open(start->location, &start->was_chosen, NULL);
  g_cancellable_pop_current(start->cancellable);
  g_async_queue_push(start->finished, start);
  if (start->report)
    pva_report_memory(start->report, NULL);
  return start;
}

void ts_head_start_begin(const char *location) {
  static const PvaJob job = {read_ahead, NULL, release};
  static PvaSlot slot = {.is_ahead = TRUE};
  if (slot.open || pva_location_is_remote(location))
    return;
  HeadStart *start = g_atomic_rc_box_new(HeadStart);
  *start = (HeadStart){g_strdup(location), g_cancellable_new(), g_async_queue_new()};
  g_atomic_pointer_set(&unclaimed, g_atomic_rc_box_acquire(start));
  pva_ask(&slot, &job, start, NULL);
}

static void pass_on(GCancellable *source, gpointer target) {
  g_cancellable_cancel(target);
}

PvaReport *ts_head_start_take(const char *location, gboolean *was_chosen, GCancellable *cancellable) {
  HeadStart *start = g_atomic_pointer_exchange(&unclaimed, NULL);
  PvaReport *report = NULL;
  if (!start)
    return NULL;
  if (g_str_equal(location, start->location)) {
    gulong handler = g_cancellable_connect(cancellable, G_CALLBACK(pass_on), start->cancellable, NULL);
    g_async_queue_pop(start->finished);
    g_cancellable_disconnect(cancellable, handler);
    report = start->report ? pva_report_ref(start->report) : NULL;
    *was_chosen = start->was_chosen;
  }
  release(start);
  return report;
}
