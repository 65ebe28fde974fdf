#include "app/window/forerunner.h"

#include "pva/analysis/ahead.h"
#include "pva/base/loader.h"

/* Between the strands' starts. Until the first page is painted, one of two processors is left to that. */
#define STAGGER_MILLISECONDS 90

struct TsForerunner {
  TsSession *session;
  PvaSlot slots[PVA_N_STRANDS];
  guint n_started;
  guint timer;
};

static gpointer load(gpointer data, GCancellable *cancellable, GError **error) {
  const PvaQuestion *question = data;
  pva_load_ahead(question, question->queries[0].mode, cancellable);
  return data;
}

static void start_strand(gpointer data);

static void schedule(TsForerunner *forerunner, guint milliseconds) {
  forerunner->timer = g_timeout_add_once(milliseconds, start_strand, forerunner);
}

static void start_strand(gpointer data) {
  static const PvaJob job = {load, NULL, (GDestroyNotify)pva_question_free, NULL};
  TsForerunner *forerunner = data;
  forerunner->timer = 0;
  if (forerunner->n_started == 0 && pva_loader_is_busy_in_foreground())
    return;
  guint strand = forerunner->n_started++;
  pva_ask(&forerunner->slots[strand], &job, ts_session_ask(forerunner->session, PVA_QUERY(.mode = strand)), NULL);
  if (forerunner->n_started < PVA_N_STRANDS)
    schedule(forerunner, STAGGER_MILLISECONDS);
}

static void consider_starting(gpointer data) {
  TsForerunner *forerunner = data;
  if (forerunner->session && forerunner->n_started == 0 && !forerunner->timer && !pva_loader_is_busy_in_foreground())
    schedule(forerunner, 0);
}

void ts_forerunner_follow(TsForerunner *forerunner, TsSession *session) {
  for (guint strand = 0; strand < PVA_N_STRANDS; strand++)
    pva_slot_drop(&forerunner->slots[strand]);
  g_clear_handle_id(&forerunner->timer, g_source_remove);
  forerunner->session = session;
  forerunner->n_started = 0;
  consider_starting(forerunner);
}

TsForerunner *ts_forerunner_new(void) {
  TsForerunner *forerunner = g_new0(TsForerunner, 1);
  for (guint strand = 0; strand < PVA_N_STRANDS; strand++)
    forerunner->slots[strand].is_background = TRUE;
  pva_loader_watch(consider_starting, forerunner);
  return forerunner;
}

void ts_forerunner_free(TsForerunner *forerunner) {
  pva_loader_unwatch(consider_starting, forerunner);
  ts_forerunner_follow(forerunner, NULL);
  g_free(forerunner);
}
