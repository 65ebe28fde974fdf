#include "pva/base/loader.h"

#include <sys/resource.h>
#include <unistd.h>

/* The most threads that compute at one time. A thread that is blocked does not count. */
#define N_THREADS 4
/* So that drawing gets a processor first. */
#define NICENESS 5

typedef struct {
  const PvaJob *job;
  guint64 serial;
  PvaSlot *slot;
  gpointer receiver;
  GCancellable *cancellable;
  gpointer question;
  gpointer answer;
  GError *error;
} Request;

static GThreadPool *pool;
static _Thread_local gboolean is_pool_thread;
static _Thread_local guint blocking_depth;
static guint n_open;
static guint n_background;
static guint n_running;
static GHookList watchers;

void pva_loader_watch(GHookFunc watcher, gpointer data) {
  if (!watchers.is_setup)
    g_hook_list_init(&watchers, sizeof(GHook));
  GHook *hook = g_hook_alloc(&watchers);
  hook->func = watcher;
  hook->data = data;
  g_hook_append(&watchers, hook);
}

void pva_loader_unwatch(GHookFunc watcher, gpointer data) {
  g_hook_destroy_link(&watchers, g_hook_find_func_data(&watchers, TRUE, watcher, data));
}

static void notify_watchers(void) {
  if (watchers.is_setup)
    g_hook_list_invoke(&watchers, FALSE);
}

static void discard(Request *request) {
  if (request->answer && request->job->free_answer)
    request->job->free_answer(g_steal_pointer(&request->answer));
  if (request->question && request->job->free_question)
    request->job->free_question(g_steal_pointer(&request->question));
}

static gboolean deliver(gpointer data) {
  Request *request = data;
  if (!g_cancellable_is_cancelled(request->cancellable)) {
    g_clear_object(&request->slot->open);
    n_open--;
    n_background -= request->slot->is_background;
    if (request->job->deliver)
      request->job->deliver(request->receiver, request->question, g_steal_pointer(&request->answer), request->error);
  }
  discard(request);
  g_clear_error(&request->error);
  g_object_unref(request->cancellable);
  g_free(request);
  n_running--;
  notify_watchers();
  return G_SOURCE_REMOVE;
}

static void resize_pool(int change) {
  static GMutex lock;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  g_thread_pool_set_max_threads(pool, g_thread_pool_get_max_threads(pool) + change, NULL);
}

void pva_loader_begin_blocking(void) {
  if (is_pool_thread && blocking_depth++ == 0)
    resize_pool(1);
}

void pva_loader_end_blocking(void) {
  if (is_pool_thread && --blocking_depth == 0)
    resize_pool(-1);
}

static gpointer run(gpointer data) {
  Request *request = data;
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + NICENESS); /* of this thread alone */
  g_cancellable_push_current(request->cancellable);
  if (!g_cancellable_is_cancelled(request->cancellable))
    request->answer = request->job->compute(request->question, request->cancellable, &request->error);
  g_cancellable_pop_current(request->cancellable);
  /* Freeing a large answer is slow work too. */
  if (g_cancellable_is_cancelled(request->cancellable))
    discard(request);
  g_idle_add_full(G_PRIORITY_DEFAULT, deliver, request, NULL);
  return NULL;
}

static void run_in_pool(gpointer request, gpointer unused) {
  is_pool_thread = TRUE;
  run(request);
  is_pool_thread = FALSE;
}

static int newest_first(gconstpointer a, gconstpointer b, gpointer unused) {
  return PVA_COMPARE(((const Request *)b)->serial, ((const Request *)a)->serial);
}

void pva_ask(PvaSlot *slot, const PvaJob *job, gpointer question, gpointer receiver) {
  static guint64 serial;
  if (!pool) {
    pool = g_thread_pool_new(run_in_pool, NULL, N_THREADS, TRUE, NULL);
    g_thread_pool_set_sort_function(pool, newest_first, NULL);
  }
  pva_slot_drop(slot);
  slot->open = g_cancellable_new();
  Request *request = g_new(Request, 1);
  *request = (Request){job, ++serial, slot, receiver, g_object_ref(slot->open), question};
  n_open++;
  n_background += slot->is_background;
  n_running++;
  if (job->has_own_thread)
    g_thread_unref(g_thread_new("loader", run, request));
  else
    g_thread_pool_push(pool, request, NULL);
  notify_watchers();
}

void pva_slot_drop(PvaSlot *slot) {
  if (!slot->open)
    return;
  g_cancellable_cancel(slot->open);
  g_clear_object(&slot->open);
  n_open--;
  n_background -= slot->is_background;
}

static G_DEFINE_QUARK(pva_thousandths_done, thousandths)

                          gboolean pva_loader_advance(double fraction, GError **error) {
  GCancellable *current = g_cancellable_get_current();
  if (current)
    g_object_set_qdata(G_OBJECT(current), thousandths_quark(), GUINT_TO_POINTER((guint)(CLAMP(fraction, 0, 1) * 1000)));
  return !g_cancellable_set_error_if_cancelled(current, error);
}

double pva_slot_fraction(const PvaSlot *slot) {
  return slot->open ? GPOINTER_TO_UINT(g_object_get_qdata(G_OBJECT(slot->open), thousandths_quark())) / 1000.0 : 0;
}

gboolean pva_loader_is_busy(void) {
  return n_open > 0;
}

gboolean pva_loader_is_busy_in_foreground(void) {
  return n_open > n_background;
}

void pva_loader_drain(void) {
  guint turns = 0;
  while (g_main_context_iteration(NULL, FALSE) && n_running == 0 && ++turns < 100)
    continue; /* an idle source may be about to ask */
  while (n_running > 0)
    g_main_context_iteration(NULL, TRUE);
}
