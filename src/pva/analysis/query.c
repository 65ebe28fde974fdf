#include "pva/analysis/query.h"

#include "pva/base/table-join.h"

void pva_query_copy(PvaQuery *copy, const PvaQuery *query) {
  *copy = *query;
  copy->tiles = pva_id_set_ref(query->tiles);
  copy->devices = pva_id_set_ref(query->devices);
  copy->ids = pva_id_set_ref(query->ids);
  copy->text = g_strdup(query->text);
  copy->lane_name = g_strdup(query->lane_name);
  copy->ipu_order = g_strdup(query->ipu_order);
}

void pva_query_clear(PvaQuery *query) {
  pva_id_set_unref(query->tiles);
  pva_id_set_unref(query->devices);
  pva_id_set_unref(query->ids);
  g_free(query->text);
  g_free(query->lane_name);
  g_free(query->ipu_order);
  *query = (PvaQuery){0};
}

gboolean pva_reports_comparable(PvaReport *a, PvaReport *b, GError **error) {
  const PvaOverview *first = pva_report_overview(a);
  const PvaOverview *second = pva_report_overview(b);
  return (first->target.device.kind == PVA_DEVICE_IPU) == (second->target.device.kind == PVA_DEVICE_IPU) ||
         pva_fail(error, PVA_ERROR_USAGE,
                  _("“%s” (%s) cannot be compared with “%s” (%s). Compare Poplar with Poplar, or XLA with XLA."),
                  first->title, first->kind, second->title, second->kind);
}

PvaQuestion *pva_question_new(PvaReport *a, const PvaQuery *query_a, PvaReport *b, const PvaQuery *query_b) {
  static const PvaQuery empty;
  PvaQuestion *question = g_new(PvaQuestion, 1);
  *question = (PvaQuestion){b ? 2 : 1, {pva_report_ref(a), pva_report_ref(b)}};
  pva_query_copy(&question->queries[0], query_a ? query_a : &empty);
  pva_query_copy(&question->queries[1], query_b ? query_b : &question->queries[0]);
  return question;
}

void pva_question_free(PvaQuestion *question) {
  for (guint side = 0; side < 2; side++) {
    pva_report_unref(question->reports[side]);
    pva_query_clear(&question->queries[side]);
  }
  g_free(question);
}

PvaQuestion *pva_question_copy(const PvaQuestion *question) {
  return pva_question_new(question->reports[0], &question->queries[0], question->reports[1], &question->queries[1]);
}

static gboolean same_ids(const PvaIdSet *a, const PvaIdSet *b) {
  return a == b || (a && b && a->n_ranges == b->n_ranges &&
                    (a->n_ranges == 0 || memcmp(a->ranges, b->ranges, a->n_ranges * sizeof(PvaRange)) == 0));
}

static gboolean same_query(const PvaQuery *a, const PvaQuery *b) {
  return same_ids(a->tiles, b->tiles) && same_ids(a->devices, b->devices) && same_ids(a->ids, b->ids) &&
         pva_link_equal(a->subject, b->subject) && a->from == b->from && a->to == b->to &&
         a->peak_flops_per_second == b->peak_flops_per_second && a->peak_bytes_per_second == b->peak_bytes_per_second &&
         a->capacity == b->capacity && a->mode == b->mode && a->flags == b->flags && g_strcmp0(a->text, b->text) == 0 &&
         g_strcmp0(a->lane_name, b->lane_name) == 0 && g_strcmp0(a->ipu_order, b->ipu_order) == 0;
}

gboolean pva_question_replace(PvaQuestion **held, PvaQuestion *question) {
  g_autoptr(PvaQuestion) old = *held;
  *held = question;
  for (guint side = 0; old && side < 2; side++)
    if (old->reports[side] != question->reports[side] || !same_query(&old->queries[side], &question->queries[side]))
      return TRUE;
  return !old;
}

/* Whether there is something to show. If so and one side failed, `note` gets why. */
static gboolean check_failures(const GError *failure_a, const GError *failure_b, char **note, GError **error) {
  const GError *failure = failure_a ? failure_a : failure_b;
  if (failure && ((failure_a && failure_b) || g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))) {
    g_propagate_error(error, g_error_copy(failure));
    return FALSE;
  }
  *note = failure ? g_strdup_printf("%s: %s", failure_a ? "A" : "B", failure->message) : NULL;
  return TRUE;
}

/* Declares `a`, `b` and `note`, or returns early if there is only one report or both fail. */
#define ASK_BOTH(Type)                                                                                                 \
  if (question->n_sides == 1)                                                                                          \
    return func(question->reports[0], &question->queries[0], cancellable, error);                                      \
  g_autoptr(GError) failure_a = NULL;                                                                                  \
  g_autoptr(GError) failure_b = NULL;                                                                                  \
  g_autoptr(Type) a = func(question->reports[0], &question->queries[0], cancellable, &failure_a);                      \
  g_autoptr(Type) b = func(question->reports[1], &question->queries[1], cancellable, &failure_b);                      \
  g_autofree char *note = NULL;                                                                                        \
  if (!check_failures(failure_a, failure_b, &note, error))                                                             \
  return NULL

PvaTable *pva_question_table(const PvaQuestion *question, PvaTableFunc func, GCancellable *cancellable,
                             GError **error) {
  ASK_BOTH(PvaTable);
  PvaTable *joined = pva_table_join(a, b);
  if (note)
    pva_table_set_note(joined, "%s", note);
  return joined;
}

PvaPlot *pva_question_plot(const PvaQuestion *question, PvaPlotFunc func, GCancellable *cancellable, GError **error) {
  ASK_BOTH(PvaPlot);
  PvaPlot *both = pva_plot_overlay(a, b);
  both->note = pva_strings_keep(both->strings, note);
  return both;
}

PvaFacts *pva_question_facts(const PvaQuestion *question, PvaFactsFunc func, GCancellable *cancellable,
                             GError **error) {
  ASK_BOTH(PvaFacts);
  PvaFacts *joined = pva_facts_join(a, b);
  if (note)
    pva_facts_text(joined, NULL, note)->ink = PVA_INK_WARNING;
  return joined;
}
