#include "app/window/prefetcher.h"

#include "pva/analysis/prefetch/prefetch.h"
#include "pva/base/loader.h"

struct TsPrefetcher {
  TsSession *session; /* until it has started */
  PvaSlot slots[PVA_N_PREFETCH_GROUPS];
  guint idle;
};

static gpointer load(gpointer data, GCancellable *cancellable, GError **error) {
  const PvaQuestion *question = data;
  pva_prefetch(question, question->queries[0].mode, cancellable);
  return data;
}

static void start(gpointer data) {
  static const PvaJob job = {load, NULL, (GDestroyNotify)pva_question_free, NULL};
  TsPrefetcher *prefetcher = data;
  prefetcher->idle = 0;
  if (pva_loader_is_busy_in_foreground())
    return;
  TsSession *session = g_steal_pointer(&prefetcher->session);
  for (guint group = 0; group < PVA_N_PREFETCH_GROUPS; group++)
    pva_ask(&prefetcher->slots[group], &job, ts_session_ask(session, PVA_QUERY(.mode = group)), NULL);
}

static void consider_starting(gpointer data) {
  TsPrefetcher *prefetcher = data;
  if (prefetcher->session && !prefetcher->idle && !pva_loader_is_busy_in_foreground())
    prefetcher->idle = g_timeout_add_once(0, start, prefetcher);
}

void ts_prefetcher_follow(TsPrefetcher *prefetcher, TsSession *session) {
  for (guint group = 0; group < PVA_N_PREFETCH_GROUPS; group++)
    pva_slot_drop(&prefetcher->slots[group]);
  g_clear_handle_id(&prefetcher->idle, g_source_remove);
  prefetcher->session = session;
  consider_starting(prefetcher);
}

TsPrefetcher *ts_prefetcher_new(void) {
  TsPrefetcher *prefetcher = g_new0(TsPrefetcher, 1);
  for (guint group = 0; group < PVA_N_PREFETCH_GROUPS; group++)
    prefetcher->slots[group].is_background = TRUE;
  pva_loader_watch(consider_starting, prefetcher);
  return prefetcher;
}

void ts_prefetcher_free(TsPrefetcher *prefetcher) {
  pva_loader_unwatch(consider_starting, prefetcher);
  ts_prefetcher_follow(prefetcher, NULL);
  g_free(prefetcher);
}
