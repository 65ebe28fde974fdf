/* The loader's threads, asking the pages' questions of shared reports. Most useful under ThreadSanitizer. */
#include "core/questions.h"
#include "pva/analysis/query.h"
#include "pva/base/loader.h"
#include "pva/model/index.h"
#include "support/support.h"

#define SMALL "tiles=8 layers=1 iterations=1"
#define N_ASKERS 8

typedef struct {
  PvaSlot slot;
  guint n_deliveries;
  char *answers;
} Asker;

static gpointer compute(gpointer data, GCancellable *cancellable, GError **error) {
  const PvaQuestion *question = data;
  char *answers;
  tour_questions(question->reports[0], question->reports[1], question->queries[0].mode, &answers);
  return answers;
}

static void deliver(gpointer receiver, gpointer question, gpointer answer, const GError *error) {
  Asker *asker = receiver;
  asker->n_deliveries++;
  asker->answers = answer;
}

static void ask(Asker *asker, PvaReport *report, PvaReport *other, guint turn) {
  static const PvaJob job = {compute, deliver, (GDestroyNotify)pva_question_free, g_free};
  pva_ask(&asker->slot, &job, pva_question_new(report, PVA_QUERY(.mode = turn), other, NULL), asker);
}

static void assert_answers_as_one_thread(const char *path, const char *other_path) {
  PvaReport *report = test_open(path);
  PvaReport *other = test_open(other_path);
  Asker askers[N_ASKERS] = {0};
  for (guint i = 0; i < N_ASKERS * 2; i++)
    ask(&askers[i % N_ASKERS], report, i % 2 ? other : NULL, i);
  pva_loader_drain();
  report = test_open(path);
  other = test_open(other_path);
  for (guint i = 0; i < N_ASKERS; i++) {
    g_assert_cmpuint(askers[i].n_deliveries, ==, 1);
    g_autofree char *answers = askers[i].answers;
    g_autofree char *expected = NULL;
    g_assert_cmpuint(tour_questions(report, i % 2 ? other : NULL, i + N_ASKERS, &expected), >, 5);
    g_assert_cmpstr(answers, ==, expected);
  }
}

static void test_profiles_answer_many_threads(void) {
  pva_index_set_threshold(0);
  assert_answers_as_one_thread(test_synthetic(SMALL), test_synthetic(SMALL " insert-layer=0"));
  pva_index_set_threshold(PVA_INDEX_DEFAULT_THRESHOLD);
}

static void test_dumps_answer_many_threads(void) {
  assert_answers_as_one_thread(TESTS_DIR "/xla/loop", TESTS_DIR "/xla/loop");
}

static void test_report_closed_while_asked_delivers_nothing(void) {
  const char *path = test_synthetic(SMALL);
  Asker askers[N_ASKERS] = {0};
  for (guint round = 0; round < 40; round++) {
    g_autoptr(PvaReport) report = pva_report_open(path, NULL, NULL);
    for (guint i = 0; i < 3; i++)
      ask(&askers[i], report, NULL, round + i);
    g_usleep((gulong)round * 400);
    pva_report_cancel(report);
    for (guint i = 0; i < 3; i++)
      pva_slot_drop(&askers[i].slot);
  }
  pva_loader_drain();
  for (guint i = 0; i < 3; i++)
    g_assert_cmpuint(askers[i].n_deliveries, ==, 0);
}

#ifdef __SANITIZE_THREAD__
static gpointer increment(gpointer counter) {
  ++*(guint *)counter;
  return NULL;
}

/* The wrappers and suppressions must not blind it. */
static void test_sanitizer_sees_a_race(void) {
  if (g_test_subprocess()) {
    guint counter = 0;
    GThread *thread = g_thread_new("race", increment, &counter);
    g_usleep(G_USEC_PER_SEC / 10);
    increment(&counter);
    g_thread_join(thread);
    return;
  }
  g_test_trap_subprocess(NULL, 0, 0);
  g_test_trap_assert_stderr("*data race*");
}
#endif

int main(int argc, char **argv) {
  test_init(&argc, &argv);
#ifdef __SANITIZE_THREAD__
  g_test_add_func("/threads/sanitizer-sees-a-race", test_sanitizer_sees_a_race);
#endif
  g_test_add_func("/threads/profiles-answer-many-threads", test_profiles_answer_many_threads);
  g_test_add_func("/threads/dumps-answer-many-threads", test_dumps_answer_many_threads);
  g_test_add_func("/threads/report-closed-while-asked-delivers-nothing",
                  test_report_closed_while_asked_delivers_nothing);
  return g_test_run();
}
