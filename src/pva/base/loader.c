#include "pva/base/loader.h"

#include <sys/resource.h>
#include <unistd.h>

/* More than one, so that a click is answered while another page waits for a long read. */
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

static guint n_open;
static guint n_ahead;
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

static void tell_watchers(void) {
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
    n_ahead -= request->slot->is_ahead;
    if (request->job->deliver)
      request->job->deliver(request->receiver, request->question, g_steal_pointer(&request->answer), request->error);
  }
  discard(request);
  g_clear_error(&request->error);
  g_object_unref(request->cancellable);
  g_free(request);
  n_running--;
  tell_watchers();
  return G_SOURCE_REMOVE;
}

static void run(gpointer data, gpointer unused) {
  Request *request = data;
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + NICENESS); /* of this thread alone */
  if (!g_cancellable_is_cancelled(request->cancellable))
    request->answer = request->job->compute(request->question, request->cancellable, &request->error);
  /* Freeing a large answer is slow work too. */
  if (g_cancellable_is_cancelled(request->cancellable))
    discard(request);
  g_idle_add_full(G_PRIORITY_DEFAULT, deliver, request, NULL);
}

static int newest_first(gconstpointer a, gconstpointer b, gpointer unused) {
  return PVA_COMPARE(((const Request *)b)->serial, ((const Request *)a)->serial);
}

void pva_ask(PvaSlot *slot, const PvaJob *job, gpointer question, gpointer receiver) {
  static GThreadPool *pool;
  static guint64 serial;
  if (!pool) {
    pool = g_thread_pool_new(run, NULL, N_THREADS, TRUE, NULL);
    g_thread_pool_set_sort_function(pool, newest_first, NULL);
  }
  pva_slot_drop(slot);
  slot->open = g_cancellable_new();
  Request *request = g_new(Request, 1);
  *request = (Request){job, ++serial, slot, receiver, g_object_ref(slot->open), question};
  n_open++;
  n_ahead += slot->is_ahead;
  n_running++;
  g_thread_pool_push(pool, request, NULL);
  tell_watchers();
}

void pva_slot_drop(PvaSlot *slot) {
  if (!slot->open)
    return;
  g_cancellable_cancel(slot->open);
  g_clear_object(&slot->open);
  n_open--;
  n_ahead -= slot->is_ahead;
}

gboolean pva_loader_is_busy(void) {
  return n_open > 0;
}

gboolean pva_loader_is_awaited(void) {
  return n_open > n_ahead;
}

void pva_loader_drain(void) {
  guint turns = 0;
  while (g_main_context_iteration(NULL, FALSE) && n_running == 0 && ++turns < 100)
    continue; /* an idle source may be about to ask */
  while (n_running > 0)
    g_main_context_iteration(NULL, TRUE);
}
